"""A test that opens, clears or closes a figure decides where the answer will draw."""

import functools
import sys
from typing import Any

from autograder.judge.namespace import Namespace
from autograder.judge.remote import Remote
from autograder.judge.snapshot import is_a
from autograder.wire.codec import other_than_data

# A test takes the current figure to clear it or to draw in it. Either way the answer starts afresh.
_FOR_THE_LEARNER = {name: name for name in ("figure", "clf", "cla", "close", "show")} | {
    "gcf": "figure"
}
_OPENERS = ("subplots", "subplot_mosaic")


def share_figure_commands(names: Namespace) -> None:
    pyplot = sys.modules.get("matplotlib.pyplot")

    def shared(name: str) -> Any:
        function = getattr(pyplot, name)

        @functools.wraps(function)
        def in_both_processes(*args: Any, **kwargs: Any) -> Any:
            is_learners = any(is_a(one, Remote) for one in args)
            is_the_tests_own = name == "close" and not is_learners and args not in ((), ("all",))
            caller = sys._getframe(1)
            # `plt.grid` asks for the current figure, and means the answer's.
            is_incidental = (
                caller.f_globals is vars(pyplot) and caller.f_code.co_name not in _OPENERS
            )
            is_looking = name == "gcf" and (not is_incidental or caller.f_code.co_name == "gca")
            if is_looking and names.session.patches.is_showing:
                names.session.refuse("the answer's figure inside a patch of `show`")
            names.session.uses_figure |= is_incidental
            if name == "show" and names.session.patches.is_showing:
                names.session.use_pyplot("close", ("all",), {})  # the learner's `show` is the patch
            elif names.in_test and not (is_the_tests_own or is_incidental):
                options = {} if other_than_data(kwargs) else kwargs
                names.session.use_pyplot(
                    _FOR_THE_LEARNER[name], args if name == "close" else (), options
                )
            return None if is_learners and name == "close" else function(*args, **kwargs)

        return in_both_processes

    for name in _FOR_THE_LEARNER if pyplot else ():
        setattr(pyplot, name, shared(name))

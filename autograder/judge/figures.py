"""A test that opens, clears or closes a figure decides where the answer will draw."""

import functools
import sys
from typing import Any

from autograder.judge.namespace import Namespace
from autograder.judge.remote import Remote
from autograder.judge.snapshot import is_a


def share_figure_commands(names: Namespace) -> None:
    pyplot = sys.modules.get("matplotlib.pyplot")

    def shared(name: str) -> Any:
        function = getattr(pyplot, name)

        @functools.wraps(function)
        def in_both_processes(*args: Any, **kwargs: Any) -> Any:
            is_learners = any(is_a(one, Remote) for one in args)
            if names.in_test and (is_learners or name != "close" or args in ((), ("all",))):
                names.session.use_pyplot(name, args if name == "close" else ())
            return None if is_learners and name == "close" else function(*args, **kwargs)

        return in_both_processes

    for name in ("figure", "clf", "close", "show") if pyplot else ():
        setattr(pyplot, name, shared(name))

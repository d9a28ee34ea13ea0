"""The globals of a test: the judge's own names, with all others fetched from the learner."""

import builtins
import contextlib
import inspect
from collections.abc import Set
from types import ModuleType
from typing import Any

from autograder.judge.remote import Remote
from autograder.judge.replacements import Replacements
from autograder.judge.session import Session
from autograder.judge.snapshot import ABSENT, is_a, is_fake
from autograder.notebooks.ownership import BUILTINS
from autograder.notebooks.plan import Plan
from autograder.wire.codec import other_than_data
from autograder.wire.streams import state_of

_BUILTINS = vars(builtins)


def _is_plain(value: object) -> bool:
    """A generator is shared in its own way."""
    return not (other_than_data(value) or state_of(value))


class Namespace(dict[str, Any]):
    session: Session

    def __init__(self, plan: Plan) -> None:
        super().__init__(__name__="__main__", __builtins__=builtins)
        self.claimed: set[str] = set()  # never fetched, even if binding them failed
        self.released: set[str] = set()
        self.forwarded, self._settable = plan.forwarded, plan.settable
        self.state: set[str] = set()  # variables that this test may reset, and answers then change
        self.replaced = Replacements(self)
        self.imported, self._library_names = plan.imported, plan.imported | BUILTINS
        self.built_ins: dict[str, Any] = {}  # that take the place of Python's
        self.in_test = False
        self._sent: set[str] = set()  # bound last by a test, for both processes
        self.newly_bound: set[str] = set()
        self.bound_by_tests: set[str] = set()  # last, and without the learner's being told

    def hand_over(self, released: set[str], claimed: set[str]) -> None:
        for name in released:
            self.pop(name, None)
        self.bound_by_tests -= released
        self.replaced.forget(released)
        self.claimed = self.claimed - released | claimed
        self.released = self.released - claimed | released

    def __missing__(self, name: str) -> Any:
        # A test's loops come here for every `len` and `range`, and raising would be slow.
        if name not in self.released:
            if name in self.built_ins:
                return self.built_ins[name]
            if name in _BUILTINS:
                return _BUILTINS[name]
        if not self._is_learners(name):
            raise KeyError(name)
        return self.session.fetch(name)

    def __contains__(self, name: object) -> bool:
        if super().__contains__(name):
            return True
        if not self._is_learners(str(name)):
            return False
        try:
            self.session.fetch(str(name))
        except NameError:
            return False
        return True

    def __setitem__(self, name: str, value: Any) -> None:
        self._sent.discard(name)
        if not self.in_test:
            self.replaced.forget({name})
            self.bound_by_tests.discard(name)
            super().__setitem__(name, value)
        elif self.replaced.is_undone_by(name, value):
            self.replaced.undo(name)
        else:
            self.assign_for_a_test(name, value)

    def assign_for_a_test(self, name: str, value: Any) -> None:
        """The value goes to the learner's process, to the judge, or to both."""
        self.newly_bound.add(name)
        if name in self._library_names and callable(value) and is_fake(value):
            self._replace_if_a_function(name)
        if name in self.state and _is_plain(value):
            self.released = self.released | {name}  # a bookmark holds the old set
            self._give_learner_alone(name, value)
        elif name in self.released and (name in self.replaced or isinstance(value, Remote)):
            self._give_learner_alone(name, value)
        elif (name in self.replaced or name in self.forwarded) and self._crosses(name, value):
            super().__setitem__(name, value)
            self.session.bind(name, value)
            self._sent.add(name)
        else:
            super().__setitem__(name, value)
            self.bound_by_tests.add(name)

    def _crosses(self, name: str, value: object) -> bool:
        """If a provided function makes an object anew, the learner goes on with their own."""
        objects = other_than_data(value) if name in self._settable else []
        is_lent = all(is_a(one, Remote | type) or inspect.isroutine(one) for one in objects)
        return is_lent and not is_a(value, ModuleType)

    def _give_learner_alone(self, name: str, value: Any) -> None:
        self.pop(name, None)
        self.session.bind(name, value)

    def __delitem__(self, name: str) -> None:
        if name in _BUILTINS and self.replaced.is_undone_by(name, ABSENT):
            self.replaced.undo(name)
            return
        if was_local := super().__contains__(name):
            if self.in_test and name in self.imported:
                self._replace_if_a_function(name)
            self.pop(name)
        if not was_local:
            self.session.unbind(name)
        elif self.in_test and (name in self.forwarded or name in self.replaced):
            with contextlib.suppress(NameError):
                self.session.unbind(name)

    def _replace_if_a_function(self, name: str) -> None:
        if callable(old := self.get(name, _BUILTINS.get(name))) and name not in self.replaced:
            self.replaced.begin(name, old)

    def outdated(self, names: set[str], besides: Set[str] = frozenset()) -> set[str]:
        """The learner's variables, and those `besides`, that have changed since a test set them."""
        sent = sorted(names & self._sent & (self.released | besides) & self.keys())
        plain = (name for name in sent if _is_plain(self[name]))
        return {name for name in plain if not self.session.holds_its_equal(name, self[name])}

    def learners_names(self) -> list[str]:
        return list(filter(self._is_learners, self.session.names()))

    def _is_learners(self, name: str) -> bool:
        if name in self.released:
            return True
        return not (name in self.claimed or name.startswith("__") or name in BUILTINS)

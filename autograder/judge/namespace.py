"""The globals of a test: the judge's own names, with all others fetched from the learner."""

import builtins
import contextlib
from types import ModuleType
from typing import Any

from autograder.judge.remote import Remote
from autograder.judge.session import Session
from autograder.judge.snapshot import is_a, is_fake
from autograder.notebooks.ownership import BUILTINS

_BUILTINS = vars(builtins)


class Namespace(dict[str, Any]):
    session: Session

    def __init__(self, forwarded: set[str], imported: set[str]) -> None:
        super().__init__(__name__="__main__", __builtins__=builtins)
        self.claimed: set[str] = set()  # never fetched, even if binding them failed
        self.released: set[str] = set()
        self.forwarded = forwarded
        self.replaced: set[str] = set()  # by a test, on purpose, and so for the learner too
        self._library_names = imported | BUILTINS
        self.built_ins: dict[str, Any] = {}  # that take the place of Python's
        self.in_test = False
        self.newly_bound: set[str] = set()
        self.bound_by_tests: set[str] = set()  # last, and without the learner's being told

    def hand_over(self, released: set[str], claimed: set[str]) -> None:
        for name in released:
            self.pop(name, None)
        self.bound_by_tests -= released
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
        self.newly_bound.add(name)
        if self.in_test and self._is_library_function(name) and callable(value) and is_fake(value):
            self.replaced.add(name)
        restores = name in self.released and isinstance(value, Remote)
        if restores:
            self.pop(name, None)
        else:
            super().__setitem__(name, value)
        if self.in_test and (
            restores or (self._is_forwarded(name) and not is_a(value, ModuleType))
        ):
            self.session.bind(name, value)
        elif self.in_test:
            self.bound_by_tests.add(name)
        else:
            self.bound_by_tests.discard(name)

    def __delitem__(self, name: str) -> None:
        was_local = super().__contains__(name)
        if self.in_test and was_local and self._is_library_function(name):
            self.replaced.add(name)
        self.pop(name, None)
        if not was_local:
            self.session.unbind(name)
        elif self.in_test and self._is_forwarded(name):
            with contextlib.suppress(NameError):
                self.session.unbind(name)

    def still_replaced(self) -> set[str]:
        return {name for name in self.replaced & self.keys() if is_fake(self[name])}

    def _is_forwarded(self, name: str) -> bool:
        return name in self.forwarded or name in self.replaced

    def _is_library_function(self, name: str) -> bool:
        return name in self._library_names and callable(self.get(name, _BUILTINS.get(name)))

    def learners_names(self) -> list[str]:
        return list(filter(self._is_learners, self.session.names()))

    def _is_learners(self, name: str) -> bool:
        if name in self.released:
            return True
        return not (name in self.claimed or name.startswith("__") or name in BUILTINS)

"""The judge's table of what crosses as a reference: the learner's objects, and tests' functions."""

import contextlib
import math
from collections.abc import Callable
from types import BuiltinFunctionType, ModuleType
from typing import Any, cast

import numpy as np

from autograder.judge.remote import Remote, RemoteCallable, RemoteFunction
from autograder.judge.snapshot import is_a
from autograder.limits import LimitPassed
from autograder.wire.codec import encode
lazy from autograder.judge.session import Session

# They keep no state, so the learner's own will do, and a million calls need no messages.
_OWN_FUNCTIONS = {
    id(function): (library.__name__, name)
    for library in (math, np)
    for name, function in vars(library).items()
    if isinstance(function, BuiltinFunctionType if library is math else np.ufunc)
}


class _Finder:
    def __init__(self) -> None:
        self.found: list[object] = []

    def refer(self, value: object) -> list[Any]:
        self.found.append(value)
        return []


def other_than_data(value: object) -> list[object]:
    """The parts of a value that would cross as references."""
    finder: Any = _Finder()
    with contextlib.suppress(LimitPassed):
        encode(value, finder)
    return list(finder.found)


class JudgeReferences:
    def __init__(self, session: Session) -> None:
        self.callbacks: dict[int, Callable[..., Any]] = {}
        self._session = session
        self._remotes: dict[int, Remote] = {}

    def can_refer(self, value: object) -> bool:
        if is_a(value, Remote):
            return cast(Remote, value)._session is self._session
        return callable(value) and not isinstance(value, ModuleType)

    def refer(self, value: object) -> list[Any]:
        if isinstance(value, Remote):
            if not self.can_refer(value):
                self._session.refuse("an object from before the learner's process was restarted")
            return ["learner", value._handle]
        if not self.can_refer(value):
            self._session.refuse(f"to hand the learner's code a {type(value).__name__} object")
        if library := _OWN_FUNCTIONS.get(id(value)):
            return ["library", *library]
        self.callbacks[id(value)] = cast(Callable[..., Any], value)
        return ["judge", id(value)]

    def resolve(self, *reference: Any) -> object:
        match reference:
            case ("judge", int(handle)):
                return self.callbacks[handle]
            case ("learner", int(handle), list(lineage), bool(is_callable)):
                if handle not in self._remotes:
                    kind = lineage[0].rpartition(".")[2] if lineage else "object"
                    # The name reaches the instructor's notes, so it must be only a name.
                    kind = kind[:40] if kind.isidentifier() else "unnamed"
                    stand_in = RemoteCallable if is_callable else Remote
                    if lineage == ["builtins.function"]:
                        stand_in = RemoteFunction
                    self._remotes[handle] = stand_in(self._session, handle, kind, lineage)
                return self._remotes[handle]
        raise ValueError("not a reference")

    def named(self, name: str) -> object:
        return dict.get(self._session.judge_names, name)

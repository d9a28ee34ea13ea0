"""The judge's table of what crosses as a reference: the learner's objects, and tests' functions."""

import inspect
import os
import sys
from annotationlib import Format
from collections.abc import Callable
from pathlib import PosixPath
from types import FunctionType, ModuleType
from typing import Any, cast

from autograder.judge.remote import Remote, give_specials, stand_in_type
from autograder.judge.snapshot import is_a
from autograder.learner.outputs import encodable
from autograder.wire.codec import is_primitive
from autograder.wire.specials import INHERITED
lazy from autograder.judge.session import Session

_CALLABLE_ITEM = "()"  # among the attributes that a test needs


def _place_in_a_library(value: Any) -> list[str] | None:
    """The learner can use their own, which is then the same `max`, and needs no messages."""
    module, name = getattr(value, "__module__", None), getattr(value, "__name__", None)
    scope = getattr(sys.modules.get(module or ""), "__dict__", {})
    is_the_assignments = module == "__main__" or str(scope.get("__file__")).startswith(os.getcwd())
    return [str(module), str(name)] if scope.get(name) is value and not is_the_assignments else None


def _plain_default(parameter: inspect.Parameter) -> list[object]:
    """Empty if there is none. One that is not a number or a text is shown as None."""
    value = parameter.default
    return [] if value is parameter.empty else [value if is_primitive(value) else None]


def _outline(value: Any) -> list[Any]:
    """Its name, docstring and parameters."""
    labels = [getattr(value, label, None) for label in ("__name__", "__doc__")]
    parameters = None
    if type(value) is FunctionType and not value.__dict__:
        signature = inspect.signature(value, annotation_format=Format.STRING)
        parameters = [
            (one.name, int(one.kind), _plain_default(one)) for one in signature.parameters.values()
        ]
    return [*(encodable(label) if type(label) is str else None for label in labels), parameters]


class JudgeReferences:
    def __init__(self, session: Session) -> None:
        self.callbacks: dict[int, Callable[..., Any]] = {}
        self._session = session
        self.lent_objects: set[str] = set()  # the types of those that the learner can only call
        self._outlines: dict[int, list[Any]] = {}  # of the callbacks
        self._remotes: dict[int, Remote] = {}
        self._types: dict[int, type[Remote]] = {}

    def can_refer(self, value: object) -> bool:
        if is_a(value, Remote):
            return cast(Remote, value)._session is self._session
        return type(value) is PosixPath or (callable(value) and not isinstance(value, ModuleType))

    def refer(self, value: object) -> list[Any]:
        if isinstance(value, Remote):
            if not self.can_refer(value):
                self._session.refuse("an object from before the learner's process was restarted")
            return ["learner", value._handle]
        if not self.can_refer(value):
            self._session.refuse(f"to hand the learner's code a {type(value).__name__} object")
        self.callbacks[id(value)] = cast(Callable[..., Any], value)
        # One way only: with a learner's path, a test's `.rename` or `.replace` would move a file.
        if type(value) is PosixPath:
            return ["judge", id(value), "path", os.fsencode(value)]
        if place := _place_in_a_library(value):
            return ["judge", id(value), "library", *place]
        if not inspect.isroutine(value):
            self.lent_objects.add(type(value).__name__)
        if id(value) not in self._outlines:
            self._outlines[id(value)] = _outline(value)
        return ["judge", id(value), "callback", *self._outlines[id(value)]]

    def resolve(self, *reference: Any) -> object:
        match reference:
            case ("judge", int(handle), *_):
                return self.callbacks[handle]
            case ("inherited", str(name)):
                return INHERITED[name]
            case ("learner", int(handle), int(key), list(lineage), bool(calls), dict(specials)):
                kind = lineage[0].rpartition(".")[2] if lineage else "object"
                # The name reaches the instructor's notes, so it must be only a name.
                kind = kind[:40] if kind.isidentifier() else "unnamed"
                if key not in self._types:
                    self._types[key] = stand_in_type(kind, lineage, calls)
                give_specials(self._types[key], specials)  # a later cell may have added one
                if handle not in self._remotes:
                    self._remotes[handle] = self._types[key](self._session, handle, kind, lineage)
                return self._remotes[handle]
        raise ValueError("not a reference")

    def named(self, name: str) -> object:
        return dict.get(self._session.judge_names, name)

    def note_method(self) -> None:
        self._session.require_attribute(
            _CALLABLE_ITEM, "a named tuple or a table that holds a function"
        )

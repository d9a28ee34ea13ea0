"""The learner's table of what crosses as a reference: its objects, and tests' functions."""

import importlib
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from autograder.learner.outputs import encodable
from autograder.wire.signatures import signature_from
from autograder.wire.specials import INHERITED, specials_of

_INHERITED = {id(method): name for name, method in INHERITED.items()}
CallBack = Callable[[int, tuple[Any, ...], dict[str, Any]], Any]


class LearnerReferences:
    def __init__(self, names: dict[str, Any], call_back: CallBack) -> None:
        self.objects: dict[int, object] = {}
        self._names, self._call_back = names, call_back
        self._one_at_a_time = threading.RLock()  # an answer's threads share one socket
        self._borrowed: dict[int, object] = {}  # by the judge's handle
        self._lent_as: dict[int, list[Any]] = {}  # by id, the reference that brought each

    def refer(self, value: object) -> list[Any]:
        if id(value) in self._lent_as:
            return self._lent_as[id(value)]
        if id(value) in _INHERITED:
            return ["inherited", _INHERITED[id(value)]]
        self.objects[id(value)] = value
        kind = type(value)
        lineage = [encodable(f"{k.__module__}.{k.__name__}") for k in kind.__mro__[:-1]]
        return ["learner", id(value), id(kind), lineage, callable(value), specials_of(kind)]

    def resolve(self, *reference: Any) -> object:
        owner, handle, *description = reference
        if owner == "learner":
            return self.objects[handle]
        if handle not in self._borrowed:
            match description:
                case ["library", module, name]:
                    value = getattr(importlib.import_module(module), name)
                case ["path", encoded]:
                    value = Path(os.fsdecode(encoded))
                case [_, *outline]:
                    value = self._callback(handle, *outline)
            self._borrowed[handle], self._lent_as[id(value)] = value, list(reference)
        return self._borrowed[handle]

    def named(self, name: str) -> object:
        return self._names.get(name)

    def note_method(self) -> None:
        """The judge is trusted."""

    def _callback(
        self, handle: int, name: str | None, doc: str | None, parameters: list[Any] | None
    ) -> Callable[..., Any]:
        def function_from_the_test(*args: Any, **kwargs: Any) -> Any:
            with self._one_at_a_time:
                return self._call_back(handle, args, kwargs)

        function: Any = function_from_the_test
        function.__name__ = function.__qualname__ = name or function.__name__
        function.__doc__ = doc
        if parameters is not None:  # `curve_fit` counts them
            parts = [(*one, {"default": given[0]} if given else {}) for *one, given in parameters]
            function.__signature__ = signature_from(parts, {})
        return function_from_the_test

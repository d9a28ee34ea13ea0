"""The learner's table of what crosses as a reference: its objects, and tests' functions."""

import importlib
from collections.abc import Callable
from typing import Any

from autograder.learner.outputs import encodable

CallBack = Callable[[int, tuple[Any, ...], dict[str, Any]], Any]


class LearnerReferences:
    def __init__(self, names: dict[str, Any], call_back: CallBack) -> None:
        self.objects: dict[int, object] = {}
        self._names, self._call_back = names, call_back
        self._callbacks: dict[int, Callable[..., Any]] = {}

    def refer(self, value: object) -> list[Any]:
        for handle, callback in self._callbacks.items():
            if callback is value:
                return ["judge", handle]
        self.objects[id(value)] = value
        lineage = [encodable(f"{k.__module__}.{k.__name__}") for k in type(value).__mro__[:-1]]
        return ["learner", id(value), lineage, callable(value)]

    def resolve(self, *reference: Any) -> object:
        match reference:
            case ("library", module, name):
                return getattr(importlib.import_module(module), name)
            case ("learner", handle):
                return self.objects[handle]
        return self._callbacks.setdefault(reference[1], self._callback(reference[1]))

    def named(self, name: str) -> object:
        return self._names.get(name)

    def _callback(self, handle: int) -> Callable[..., Any]:
        def function_from_the_test(*args: Any, **kwargs: Any) -> Any:
            return self._call_back(handle, args, kwargs)

        return function_from_the_test

"""Stand-ins for the learner's objects that are not data."""

import sys
from collections.abc import Callable
from types import new_class
from typing import Any, NoReturn, cast

lazy from autograder.judge.session import Session

# NumPy would take `__array_interface__` for an address in the judge's own memory.
_READABLE_SPECIALS = frozenset({"__name__", "__qualname__", "__doc__", "__module__", "__dict__"})
_OPERATORS = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor"
_REFUSED = """
    eq ne lt le gt ge hash bool len iter next reversed contains getitem setitem delitem neg pos abs
    invert int float complex index round floor ceil trunc enter exit reduce_ex
"""


class Remote:
    """Supports attributes. Comparing it, or anything else that it could fake, is refused."""

    __slots__ = ("_handle", "_kind", "_lineage", "_session")
    _session: Session
    _handle: int
    _kind: str
    _lineage: list[str]

    def __init__(self, session: Session, handle: int, kind: str, lineage: list[str]) -> None:
        for slot, value in zip(Remote.__slots__, (handle, kind, lineage, session), strict=True):
            object.__setattr__(self, slot, value)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """`isinstance(model, Ridge)` asks this. Compiled code goes by the real type."""
        return _known_class(self._lineage, self._session.judge_names) or type(self)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name not in _READABLE_SPECIALS:
            raise AttributeError(name)
        return self._session.get_attribute(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        self._session.set_attribute(self, name, value)

    def __repr__(self) -> str:
        return self._session.describe(self, as_text=False)

    def __str__(self) -> str:
        return self._session.describe(self, as_text=True)


class RemoteCallable(Remote):
    __slots__ = ()

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._session.call(self, args, kwargs)

    def __instancecheck__(self, instance: object) -> bool:
        return self._session.is_instance(instance, self)


class RemoteFunction(RemoteCallable):
    """A plain function has no operators to fake, and libraries ask whether it is a list."""

    __slots__ = ()
    __iter__ = None
    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__


def _known_class(lineage: list[str], judge_names: dict[str, Any]) -> type | None:
    """Descends from each of an object's classes that is a library's, or a provided cell's."""
    bases: list[type] = []
    for path in lineage:
        module, _, name = path.rpartition(".")
        library = getattr(sys.modules.get(module), "__dict__", {})
        kind = dict.get(judge_names if module == "__main__" else library, name)
        if issubclass(type(kind), type) and not any(kind in base.__mro__ for base in bases):
            bases.append(cast(type, kind))
    return new_class("Joined", tuple(bases)) if len(bases) > 1 else next(iter(bases), None)


def _refusal(operation: str) -> Callable[..., NoReturn]:
    def refuse(self: Remote, *_: object) -> NoReturn:
        self._session.refuse(f"`__{operation}__` on a {self._kind} object")

    return refuse


for _name in [*_REFUSED.split(), *_OPERATORS.split(), *(f"r{op}" for op in _OPERATORS.split())]:
    setattr(Remote, f"__{_name}__", _refusal(_name))
for _class in (Remote, RemoteCallable, RemoteFunction):
    # A class's own docstring would hide the learner's.
    _class.__doc__ = property(lambda self: self.__getattr__("__doc__"))  # type: ignore[assignment]

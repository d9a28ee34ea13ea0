"""Stand-ins for the learner's objects that are not data."""

import builtins
import sys
import types
from collections.abc import Callable
from inspect import Signature
from typing import Any, NoReturn, cast

from autograder.judge.failures import is_named
from autograder.wire.signatures import signature_from
from autograder.wire.specials import INHERITED, SPECIALS
lazy from autograder.judge.session import Session

# Of a function. Libraries look at them in passing, and none can pass for data.
_LABELS = """
    __name__ __qualname__ __doc__ __module__ __code__ __defaults__ __kwdefaults__ __annotations__
"""
LABELS = frozenset(_LABELS.split())
# NumPy would take `__array_interface__` for an address in the judge's own memory.
_READABLE_SPECIALS = LABELS | {"__dict__"}
_READ_OF_A_CLASS = SPECIALS - {"__array__"} | INHERITED.keys() | {"__call__", "__slots__"}
_ALWAYS_REFUSED = ("__reduce_ex__", "__delattr__", "__dir__")
# Some, such as that of a generator, have no name there.
_BUILT_IN_TYPES = {
    kind.__name__: kind
    for kind in (*vars(builtins).values(), *vars(types).values())
    if isinstance(kind, type) and kind.__module__ == "builtins"
}
del _BUILT_IN_TYPES["method"]  # `inspect.signature` would take one apart


class Remote:
    """Supports attributes. See `give_specials` for the rest."""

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
        if name == "co_filename":  # `inspect` would read whichever file it named
            self._session.refuse("the source of the learner's code")
        return self._session.get_attribute(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        self._session.set_attribute(self, name, value)

    def __repr__(self) -> str:
        return _described(self, "repr")

    def __str__(self) -> str:
        return _described(self, "str")

    def __format__(self, spec: str) -> str:
        return _described(self, "format", spec)


class RemoteCallable(Remote):
    __slots__ = ()

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._session.call(self, args, kwargs)

    @property
    def __signature__(self) -> Signature:
        parts = self._session.value_of("signature", self._handle)
        try:
            return signature_from(*parts)
        except Exception:
            self._session.refuse("a signature that could not be rebuilt")

    def __instancecheck__(self, instance: object) -> bool:
        check = self._session.value_of("getattr", self._handle, "__instancecheck__")
        return isinstance(instance, Remote) and check(instance) is True


class RemoteClass(RemoteCallable):
    __slots__ = ()

    def __mro_entries__(self, bases: object) -> NoReturn:
        self._session.refuse("a subclass of one of the learner's classes")

    def __getattribute__(self, name: str) -> Any:
        if name in _READ_OF_A_CLASS:
            return self._session.get_attribute(self, name)
        return object.__getattribute__(self, name)

    def __getattr__(self, name: str) -> Any:
        if name in _READ_OF_A_CLASS:  # it has just been asked for
            raise AttributeError(name)
        return Remote.__getattr__(self, name)


class _Module(str):
    """A stand-in class's `__module__`. An instance, such as a function, may have its own."""

    def __get__(self, instance: Remote | None, owner: type) -> Any:
        return self if instance is None else instance.__getattr__("__module__")


def stand_in_type(name: str, lineage: list[str], is_callable: bool) -> type[Remote]:
    """For one of the learner's types."""
    base = RemoteClass if "builtins.type" in lineage else RemoteCallable if is_callable else Remote
    members: dict[str, Any] = {special: _refusal(special) for special in _ALWAYS_REFUSED}
    # A class's own docstring would hide the learner's.
    members |= {"__slots__": (), "__doc__": property(lambda self: self.__getattr__("__doc__"))}
    members["__module__"] = _Module(next(iter(lineage), "builtins.").rpartition(".")[0])
    return type(name, (base,), members)


def give_specials(stand_in: type[Remote], specials: dict[str, bool]) -> None:
    """The same special methods as the learner's type has, each of which refuses.

    An object that disowns one gains nothing: it then acts as a plain `object()` would.
    """
    for special in SPECIALS.intersection(specials):
        if special not in vars(stand_in) or specials[special] != bool(vars(stand_in)[special]):
            setattr(stand_in, special, _refusal(special) if specials[special] else None)


def type_of(remote: Remote) -> object:
    """Never a library's class that the master does not name, which a test might then call."""
    session, path = remote._session, next(iter(remote._lineage), "builtins.object")
    kind = _class_at(path, session.judge_names)
    is_built_in = path.startswith("builtins.")
    if kind and (is_built_in or is_named(kind, session.judge_names, session.spelled)):
        return kind
    if path.startswith("__main__."):
        return session.value_of("getattr", remote._handle, "__class__")
    return type(remote)


def _described(remote: Remote, how: str, *spec: str) -> str:
    return str(remote._session.value_of("describe", remote._handle, how, *spec))


def _known_class(lineage: list[str], judge_names: dict[str, Any]) -> type | None:
    """Descends from each of an object's classes that is a library's, or a provided cell's."""
    bases: list[type] = []
    for path in lineage:
        kind = _class_at(path, judge_names)
        if kind and not any(kind in base.__mro__ for base in bases):
            bases.append(kind)
    return types.new_class("Joined", tuple(bases)) if len(bases) > 1 else next(iter(bases), None)


def _class_at(path: str, judge_names: dict[str, Any]) -> type | None:
    module, _, name = path.rpartition(".")
    own: dict[str, Any] = {"__main__": judge_names, "builtins": _BUILT_IN_TYPES}
    kind = dict.get(own.get(module, getattr(sys.modules.get(module), "__dict__", {})), name)
    return cast(type, kind) if issubclass(type(kind), type) else None


def _refusal(operation: str) -> Callable[..., NoReturn]:
    def refuse(self: Remote, *_: object, **__: object) -> NoReturn:
        self._session.refuse(f"`{operation}` on a {self._kind} object")

    return refuse

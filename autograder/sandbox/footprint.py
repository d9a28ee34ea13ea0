"""A digest of all that some names lead to, which tells whether it has changed in the meantime."""

import contextlib
import functools
import pickle
import random
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from types import (
    CellType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    ModuleType,
)
from typing import Any

import numpy as np
import xxhash

from autograder.notebooks.names import nested_code, operands
from autograder.sandbox.seeding import global_state
from autograder.sandbox.surroundings import surroundings
from autograder.wire.arrays import packed
from autograder.wire.codec import COMMON_SCALARS

UNKNOWN = b""
# Past these it gives up. They are sizes and not times, so that it does so on any machine.
_MOST_BYTES, _MOST_ARRAY_BYTES = 2**20, 2**27
_MOST_FILE_BYTES = 2**25
_TEXT_WEIGHT = 16  # a column of text is slower to read than an array of its size
_DEEPEST = 5_000  # pickle recurses in C, and a higher limit could overflow the stack

_READ_ANY_NAME = frozenset({"eval", "exec", "globals", "get_ipython"})
_NAME_IN_A_QUERY = re.compile(r"@(\w+)")
_USES_OF_GLOBALS = ("LOAD_GLOBAL", "STORE_GLOBAL", "DELETE_GLOBAL", "LOAD_NAME")
_BOOKKEEPING = ("__slotnames__", "_abc_impl", "__builtins__", "__loader__", "__spec__")
_PICKLING_HOOKS = {"__reduce__", "__reduce_ex__", "__getstate__", "__getattribute__"}
_CONTAINER_HOOKS = _PICKLING_HOOKS | {"__iter__", "items"}
# Many of SciPy's objects hold NumPy's. Their state is looked at apart.
_GLOBAL_GENERATORS = (random._inst, np.random.mtrand._rand)


class _OutOfSight(Exception):
    pass


@dataclass
class Reader:
    """Takes footprints at one moment. `home` holds the notebook's files.

    Given the type of its `stand_ins`, it reads the judge's data: it only notes which stand-in it
    meets, and does not follow a function to its globals.
    """

    home: str
    stand_ins: type | None = None
    looks_around: bool = True
    room: float = 1.0  # as a multiple of the usual limits
    stand_ins_met: list[Any] = field(default_factory=list)
    globals_met: set[str] = field(default_factory=set)

    def footprint(
        self,
        scope: dict[str, Any],
        names: Iterable[str],
        is_seeded: bool,
        objects: Iterable[object] = (),
    ) -> bytes:
        """`UNKNOWN` if something is too large, or cannot be looked into without running its code.

        Functions lead to the globals that they use. The global generators count only if
        `is_seeded`: until then, one state is as good as another.
        """
        if sys.getrecursionlimit() > _DEEPEST:
            return UNKNOWN
        digest = _Digest(self.room)
        try:
            streams = is_seeded and global_state()
            reached = _values(scope, names), list(objects), self._surroundings, streams
            _Walker(digest, self).dump(reached)
        except Exception:
            return UNKNOWN
        return digest.state.digest()

    @functools.cached_property
    def _surroundings(self) -> object:
        return self.looks_around and surroundings(self.home, _MOST_FILE_BYTES)


class _Digest:
    def __init__(self, room: float) -> None:
        self.state = xxhash.xxh3_128()
        self._room = room

    def write(self, content: Any) -> None:
        most = _MOST_BYTES if type(content) is bytes else _MOST_ARRAY_BYTES
        self.spend(memoryview(content).nbytes / most)
        self.state.update(content if type(content) is bytes else content.raw())

    def spend(self, room: float) -> None:
        self._room -= room
        if self._room < 0:
            raise _OutOfSight


class _Walker(pickle.Pickler):
    """Pickle knows its way through most objects. What it writes here is never read."""

    def __init__(self, digest: _Digest, reader: Reader) -> None:
        super().__init__(digest, protocol=5)
        self._digest, self._reader = digest, reader
        self._harmless: set[type] = set()

    def reducer_override(self, value: Any) -> Any:
        if type(value) in COMMON_SCALARS:  # lists of them are slow to pickle NumPy's way
            return type(value), (COMMON_SCALARS[type(value)](value),)
        parts = None if value is object else self._parts(value)
        # As state, which is written after the object is noted, so that it may lead back to it.
        return NotImplemented if parts is None else (object, (), parts)

    def _parts(self, value: Any) -> object:
        """None leaves it to pickle, which takes a library's function or class by its name."""
        kind = type(value)
        # Pickle would search every module for a ufunc. One from `frompyfunc` has no plain name.
        if kind is np.ufunc and value.__name__.isidentifier():
            return id(value)
        if kind is np.ndarray and value.dtype == object and value.size:
            return self._text_parts(value)
        if self._reader.stand_ins and issubclass(kind, self._reader.stand_ins):
            self._reader.stand_ins_met.append(value)
            return id(value)
        if kind is FunctionType:
            return self._function_parts(value)
        if issubclass(kind, type):
            return None if self._is_a_librarys(value) else (value.__bases__, self._members(value))
        if issubclass(kind, ModuleType):
            return _attributes(value) if self._is_own(vars(value)) else value.__name__
        if kind is CellType:
            with contextlib.suppress(ValueError):  # it may be empty
                return [value.cell_contents]
            return []
        if kind is property:
            return value.fget, value.fset, value.fdel
        if kind in (staticmethod, classmethod):
            return value.__wrapped__
        if kind is functools._lru_cache_wrapper:
            return value.__wrapped__, tuple(value.cache_info())
        if kind is getattr(sys.modules.get("sqlite3"), "Connection", None):
            # Its settings and functions cannot be read, and a hidden part may depend on them.
            return None if self._reader.looks_around else _databases(value)
        if kind is MappingProxyType:
            return dict(value)
        if kind in (GetSetDescriptorType, MemberDescriptorType):
            return value.__name__
        if kind not in self._harmless:
            self._require_no_hooks(kind)
        return "global" if any(value is one for one in _GLOBAL_GENERATORS) else None

    def _text_parts(self, array: Any) -> object:
        """Pickle would note each item, which is slow."""
        if not (run := packed(array.ravel().tolist())):
            return None
        _, _, content, *details = run
        self._digest.spend(_TEXT_WEIGHT * len(content) / _MOST_ARRAY_BYTES)
        return array.shape, xxhash.xxh3_128_digest(content), details

    def _members(self, kind: type) -> dict[str, object]:
        members = _attributes(kind)
        if self._reader.stand_ins:  # most methods hold nothing, and each would cost a visit
            members |= {name: id(one) for name, one in members.items() if _holds_nothing(one)}
        return members

    def _function_parts(self, function: FunctionType) -> object:
        is_own = self._is_own(function.__globals__)
        if not is_own and self._is_a_librarys(function):
            return None
        kept = _kept_by(function)
        if self._reader.stand_ins:
            return id(function), kept
        codes = [function.__code__, *nested_code(function.__code__)]
        names = _global_names(codes) if is_own else set()
        self._reader.globals_met |= names
        return list(map(_instructions, codes)), _values(function.__globals__, names), kept

    def _require_no_hooks(self, kind: type) -> None:
        """Pickle would call them, and they could change the object."""
        hooks = _CONTAINER_HOOKS if issubclass(kind, list | dict | set) else _PICKLING_HOOKS
        for base in kind.__mro__:
            if not hooks.isdisjoint(vars(base)) and not self._is_a_librarys(base):
                raise _OutOfSight
        self._harmless.add(kind)

    def _is_a_librarys(self, definition: Any) -> bool:
        module = sys.modules.get(definition.__module__)
        return not (module is None or self._is_own(vars(module)) or "<" in definition.__qualname__)

    def _is_own(self, scope: dict[str, Any]) -> bool:
        path = dict.get(scope, "__file__") or ""
        return scope.get("__name__") == "__main__" or path.startswith(self._reader.home)


def _values(scope: dict[str, Any], names: Iterable[str]) -> dict[str, object]:
    if not _READ_ANY_NAME.isdisjoint(names := sorted(names)):
        raise _OutOfSight
    return {name: scope[name] for name in names if name in scope}


def _databases(connection: Any) -> list[object]:
    sqlite3, contents = sys.modules["sqlite3"], list[object]()
    for name in ("main", "temp"):
        try:
            contents.append(pickle.PickleBuffer(connection.serialize(name=name)))
        except sqlite3.OperationalError:  # it is empty
            contents.append(None)
        except sqlite3.ProgrammingError:
            contents.append("closed")
    return contents


def _attributes(owner: object) -> dict[str, object]:
    return {name: value for name, value in vars(owner).items() if name not in _BOOKKEEPING}


def _holds_nothing(member: object) -> bool:
    return type(member) is FunctionType and not any(_kept_by(member))


def _kept_by(function: FunctionType) -> tuple[object, ...]:
    return function.__defaults__, function.__kwdefaults__, function.__closure__, vars(function)


def _instructions(code: CodeType) -> str:
    """Alike for every copy of a function, since learners paste one helper into many answers."""
    constants = [one for one in code.co_consts if type(one) is not CodeType]
    parts = code.co_code, constants, code.co_names, code.co_varnames, code.co_exceptiontable
    return repr(parts)  # pickle and marshal would record which objects are shared


def _global_names(codes: list[CodeType]) -> set[str]:
    named = operands(codes)
    texts = " ".join(one for code in codes for one in code.co_consts if type(one) is str)
    return set(_NAME_IN_A_QUERY.findall(texts)).union(*(named[kind] for kind in _USES_OF_GLOBALS))

"""A digest of all that some names lead to, which tells whether it has changed in the meantime."""

import contextlib
import decimal
import dis
import functools
import hashlib
import marshal
import os
import pickle
import random
import sys
import warnings
from collections.abc import Iterable, Iterator
from types import (
    CellType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

import numpy as np

from autograder.notebooks.names import nested_code

UNKNOWN = b""
_READ_ANY_NAME = frozenset({"eval", "exec", "globals", "get_ipython"})
# By how many bits each instruction's argument is shifted from the index of its name.
_NAME_SHIFTS = {dis.opmap[f"{verb}_GLOBAL"]: verb == "LOAD" for verb in ("LOAD", "STORE", "DELETE")}
_NAME_SHIFTS[dis.opmap["LOAD_NAME"]] = False
_BOOKKEEPING = ("__slotnames__", "_abc_impl", "__builtins__", "__loader__", "__spec__")
# Their state is meant to be arbitrary. Many of SciPy's objects hold NumPy's.
_GLOBAL_GENERATORS = (random._inst, np.random.mtrand._rand)


def footprint(
    scope: dict[str, Any],
    names: Iterable[str],
    objects: Iterable[object],
    home: str,
    opaque: type | None = None,
) -> bytes:
    """`UNKNOWN` if something cannot be looked into. `home` holds the notebook's files.

    Functions lead to the globals that they use. Of the libraries, only a few settings count, and
    of an object of the type `opaque`, only which one it is.
    """
    digest = hashlib.sha1(usedforsecurity=False)
    try:
        reached = _values(scope, names), list(objects), _settings(), sorted(_files(home))
        _Walker(digest, home, opaque).dump(reached)
    except Exception:
        return UNKNOWN
    return digest.digest()


class _Walker(pickle.Pickler):
    """Pickle knows its way through most objects. What it writes here is never read."""

    def __init__(self, digest: Any, home: str, opaque: type | None) -> None:
        super().__init__(SimpleNamespace(write=digest.update), protocol=5)
        self._home, self._opaque = home, opaque

    def reducer_override(self, value: Any) -> Any:
        parts = self._parts(value)
        # As state, which is written after the object is noted, so that it may lead back to it.
        return NotImplemented if parts is None else (object, (), parts)

    def _parts(self, value: Any) -> object:
        """None leaves it to pickle, which takes a library's function or class by its name."""
        kind = type(value)
        if kind is FunctionType:
            is_own = self._is_own(value.__globals__)
            if not is_own and self._is_a_librarys(value):
                return None
            codes = [value.__code__, *nested_code(value.__code__)]
            used = _values(value.__globals__, _global_names(codes) if is_own else ())
            defaults = value.__defaults__, value.__kwdefaults__
            return list(map(_instructions, codes)), used, defaults, value.__closure__, vars(value)
        if issubclass(kind, type):
            return None if self._is_a_librarys(value) else (value.__bases__, _attributes(value))
        if issubclass(kind, ModuleType):
            return _attributes(value) if self._is_own(vars(value)) else value.__name__
        if kind is CellType:
            with contextlib.suppress(ValueError):  # it may be empty
                return [value.cell_contents]
            return []
        if kind is property:
            return value.fget, value.fset, value.fdel
        if kind in (staticmethod, classmethod, functools._lru_cache_wrapper):
            return value.__wrapped__
        if kind is MappingProxyType:
            return dict(value)
        if kind in (GetSetDescriptorType, MemberDescriptorType):
            return value.__name__
        # Pickle would search every module for a ufunc. One from `frompyfunc` has no plain name.
        if kind is self._opaque or (kind is np.ufunc and value.__name__.isidentifier()):
            return id(value)
        return "global" if any(value is one for one in _GLOBAL_GENERATORS) else None

    def _is_a_librarys(self, definition: Any) -> bool:
        module = sys.modules.get(definition.__module__)
        return not (module is None or self._is_own(vars(module)) or "<" in definition.__qualname__)

    def _is_own(self, scope: dict[str, Any]) -> bool:
        path = scope.get("__file__") or ""
        return scope.get("__name__") == "__main__" or path.startswith(self._home)


def _values(scope: dict[str, Any], names: Iterable[str]) -> dict[str, object]:
    """Asks `dict` itself, since the judge's scope would fetch a name that it lacks."""
    if not _READ_ANY_NAME.isdisjoint(names := sorted(names)):
        raise LookupError
    return {name: dict.__getitem__(scope, name) for name in names if dict.__contains__(scope, name)}


def _attributes(owner: object) -> dict[str, object]:
    return {name: value for name, value in vars(owner).items() if name not in _BOOKKEEPING}


def _instructions(code: CodeType) -> bytes:
    """Alike for every copy of a function, since learners paste one helper into many answers."""
    constants = [one for one in code.co_consts if type(one) is not CodeType]
    parts = code.co_code, constants, code.co_names, code.co_varnames, code.co_exceptiontable
    return marshal.dumps(parts, 2)  # later versions record which objects are shared


def _global_names(codes: list[CodeType]) -> Iterator[str]:
    """`dis` would take longer than all the rest."""
    for code in codes:
        if len(code.co_names) > 127:  # an index may then take two instructions
            yield from code.co_names
            continue
        for operation, argument in zip(code.co_code[::2], code.co_code[1::2], strict=True):
            if operation in _NAME_SHIFTS:
                yield code.co_names[argument >> _NAME_SHIFTS[operation]]


def _settings() -> str:
    errors = [rule for rule in warnings.filters if rule[0] == "error"]
    context = decimal.getcontext()
    numpy = np.geterr(), np.get_printoptions()
    return repr(
        (errors, context.prec, context.rounding, numpy, sys.getrecursionlimit(), os.getcwd())
    )


def _files(folder: str) -> Iterator[tuple[str, int, int]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from _files(entry.path)
            else:
                yield entry.path, entry.stat().st_size, entry.stat().st_mtime_ns

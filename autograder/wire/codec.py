"""Turns data into trees of plain values and back, keeping its type.

A tree is a primitive, or a list whose first item names the type. Decoding calls only the
constructors in this package, so a tree from the learner can describe data and nothing else.
"""

import contextlib
import enum
import itertools
import math
import sys
from collections.abc import Callable, Iterable
from typing import Any, Protocol, Self

import msgspec
import numpy as np
import xxhash

from autograder.limits import NESTING, LimitPassed
from autograder.wire import named
from autograder.wire.arrays import (
    PLAIN_ARRAYS,
    PLAIN_DTYPE,
    packed,
    plain_array,
    plain_dtype,
    unpacked,
)
from autograder.wire.recipes import RECIPES

_NUMPY_VALUES = (np.ndarray, np.generic)
COMMON_SCALARS: dict[type, type] = {np.float64: float, np.int64: int, np.bool_: bool}
_NUMPY_TWINS = {plain: kind for kind, plain in COMMON_SCALARS.items()}
# `in` and a list's `==` know these by their identity.
_NANS = {"numpy": np.nan, "math": math.nan}
_TYPES = {kind.__name__: kind for kind in (bool, int, float, complex, str, list, tuple, dict, set)}

_CHANGEABLE = frozenset(
    {"list", "set", "dict", "OrderedDict", "Counter", "defaultdict", "deque", "bytearray"}
    | {"array", "matrix", "object array", "pandas.DataFrame", "pandas.Series"}
    | {"Generator", "RandomState", *named.BUNCHES}
)


class References(Protocol):
    """How one side stands in for whatever is not data."""

    def refer(self, value: object) -> list[Any]: ...

    def resolve(self, *reference: Any) -> object: ...

    def named(self, name: str) -> object:
        """This side's own global of that name, if it has one."""

    def note_method(self) -> None:
        """A value holds a callable that can be read as an attribute, and so pass for a method."""


class Seen:
    """The changeable objects met so far, which both sides number alike.

    One that is met again crosses as its number, so `[row] * 3` is still one row three times.
    With `lends`, a tree shares its arrays' memory, and must be used before they can change. Both
    sides already have the `known` objects.
    """

    def __init__(self, lends: bool = False, known: Iterable[object] = ()) -> None:
        self.lends = lends
        self.objects: list[Any] = list(known)
        self.numbers = {id(one): number for number, one in enumerate(self.objects)}
        self.arrays: dict[int, list[Any]] = {}  # the tree of each plain one, by its id
        self.flattened: set[type] = set()  # subclasses that crossed as their base
        self.earlier: dict[int, Any] = {}  # by number, copies to use again if they are still equal

    def note(self, value: object, tree: list[Any]) -> None:
        if _is_changeable(tree):
            self.numbers[id(value)] = len(self.objects)
            self.objects.append(value)
            if tree[0] == "array":
                self.arrays[id(value)] = tree

    def without_trees(self) -> Self:
        """For keeping: they are as large as the arrays."""
        self.arrays.clear()
        return self


def _is_changeable(tree: list[Any]) -> bool:
    return (tree[1] if tree[0] == "primitives" else tree[0]) in _CHANGEABLE


def is_primitive(value: Any) -> bool:
    """Whether it is its own tree."""
    kind = type(value)
    if kind is int:
        return bool(abs(value) < 2**63)
    return value is None or kind in (bool, float, bytes) or (kind is str and value.isascii())


def encode(value: Any, references: References, seen: Seen | None = None, depth: int = 0) -> Any:
    kind = type(value)
    if kind is float and value != value:
        return next((["nan", name] for name, nan in _NANS.items() if value is nan), value)
    if is_primitive(value):
        return value
    if kind in COMMON_SCALARS:
        return ["number", COMMON_SCALARS[kind](value)]
    seen = seen or Seen()
    if id(value) in seen.numbers:
        return ["seen", seen.numbers[id(value)]]
    tree = encode_contents(value, references, seen, depth)
    seen.note(value, tree)
    return tree


def encode_contents(value: Any, references: References, seen: Seen, depth: int = 0) -> list[Any]:
    _check_depth(depth)
    kind = type(value)
    if kind in (list, tuple) and len(value) > 4 and (run := packed(value)):
        return run
    if issubclass(kind, _NUMPY_VALUES) and (plain := plain_array(value, seen.lends)):
        return plain
    described = _describe(value, kind, seen)
    if described is None:
        return ["reference", *references.refer(value)]
    name, parts = described
    # A frame's arrays are its own: it changes as a whole.
    inner = None if name.startswith("pandas.") else seen
    return [name, *[encode(part, references, inner, depth + 1) for part in parts]]


def decode(tree: Any, references: References, seen: Seen | None = None, depth: int = 0) -> Any:
    if type(tree) is not list:
        if tree is None or type(tree) in (bool, int, float, str, bytes):
            return tree
        raise ValueError("not a tree of plain values")
    if tree[:1] == ["number"]:
        return _NUMPY_TWINS[type(tree[1])](tree[1])
    seen = seen or Seen()
    if tree[:1] == ["seen"]:
        return seen.objects[tree[1]]
    value = decode_contents(tree, references, seen, depth)
    if len(seen.objects) in seen.earlier and _is_changeable(tree):
        earlier = seen.earlier[len(seen.objects)]
        if comparable(encode(earlier, references)) == comparable(encode(value, references)):
            value = earlier
    seen.note(value, tree)
    return value


def decode_contents(tree: Any, references: References, seen: Seen, depth: int = 0) -> Any:
    _check_depth(depth)
    name, *parts = tree
    if name == "reference":
        return references.resolve(*parts)
    if name == "primitives":
        return unpacked(*parts)
    if name in PLAIN_ARRAYS:
        return PLAIN_ARRAYS[name](*parts)
    if name.startswith("pandas."):
        from autograder.wire import frames

        values = [decode(part, references, None, depth + 1) for part in parts]
        columns = [one for one in values if type(one) is np.ndarray and one.dtype == object]
        runs = [one for one in values if type(one) is tuple]
        _note_methods(references, itertools.chain(values, *runs, *(one.flat for one in columns)))
        return frames.BUILDERS[name](*values)
    values = [decode(part, references, seen, depth + 1) for part in parts]
    _note_methods(references, named.attributes(name, values))
    if name in named.OF_A_NAMED_CLASS:
        return named.OF_A_NAMED_CLASS[name](references.named(values[0]), *values)
    return _BUILDERS[name](*values)


def _note_methods(references: References, items: Iterable[object]) -> None:
    if any(map(callable, items)):
        references.note_method()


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
        encode(value, finder, Seen(lends=True))
    return list(finder.found)


def comparable(tree: Any) -> object:
    """Equal for equal data. Trees are not: NaN differs from itself, and 1 equals True."""
    if type(tree) is list and tree[0] == "array":  # spares a copy of what may be megabytes
        return tree[1], tuple(tree[2]), tree[3]
    return msgspec.msgpack.encode(tree)


def fingerprint(tree: Any) -> bytes:
    """Of `comparable`, so that the two sides can compare data without sending it."""
    digest, content = xxhash.xxh3_128(), comparable(tree)
    if type(content) is tuple:
        *layout, content = content
        digest.update(repr(layout).encode())
    digest.update(content)  # type: ignore[arg-type]
    return digest.digest()


def fingerprint_of(value: object, references: References, seen: Seen | None = None) -> bytes:
    return fingerprint(encode(value, references, seen or Seen(lends=True)))


def _describe(value: Any, kind: type, seen: Seen) -> tuple[str, Any] | None:
    if kind in RECIPES:
        return kind.__name__, RECIPES[kind][0](value)
    if issubclass(kind, _NUMPY_VALUES):
        array = np.asarray(value)
        return ("object array", (array.shape, tuple(array.flat))) if array.dtype == object else None
    if issubclass(kind, np.dtype) and PLAIN_DTYPE.fullmatch(value.str):
        return "dtype", [value.str]
    if kind is type and value in list(_TYPES.values()):
        return "type", [value.__name__]
    if kind is type and value in np.sctypeDict.values():
        return "numpy type", [value.__name__]
    if "pandas" in sys.modules:
        from autograder.wire import frames

        if described := frames.describe(value):
            return described
    if described := named.described(value, kind):
        return described
    if not (base := next(filter(RECIPES.__contains__, kind.__mro__), None)):
        return None
    if str(kind.__module__).startswith("scipy.sparse"):  # one layout is a `dict` in name only
        return None
    parts = RECIPES[base][0](value)
    if issubclass(kind, enum.Enum):
        return "member", (kind.__name__, value._name_, RECIPES[base][1](*parts))
    seen.flattened.add(kind)
    return base.__name__, parts


def _object_array(shape: tuple[int, ...], items: tuple[object, ...]) -> Any:
    return np.fromiter(items, object, len(items)).reshape(shape)


_BUILDERS: dict[str, Callable[..., Any]] = {
    **{kind.__name__: build for kind, (_, build) in RECIPES.items()},
    "object array": _object_array,
    "dtype": plain_dtype,
    "nan": _NANS.__getitem__,
    **named.BUILDERS,
    "type": _TYPES.__getitem__,
    "numpy type": np.sctypeDict.__getitem__,
}


def _check_depth(depth: int) -> None:
    if depth > NESTING:
        raise LimitPassed(f"the limit of {NESTING} levels of nesting in one value")

"""Turns data into trees of plain values and back, keeping its type.

A tree is a primitive, or a list whose first item names the type. Decoding calls only the
constructors in this module, so a tree from the learner can describe data and nothing else.
"""

import collections
import datetime
import functools
import re
import sys
import zoneinfo
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any, Protocol, Self

import msgspec
import numpy as np

from autograder.limits import NESTING, LimitPassed
from autograder.wire import generators

_PLAIN_DTYPE = re.compile(r"[<>|][biufcSUmM]\d+(\[\w+\])?")
_WORTH_LENDING = 2**15  # bytes
_NUMPY_VALUES = (np.ndarray, np.generic)
COMMON_SCALARS: dict[type, type] = {np.float64: float, np.int64: int, np.bool_: bool}
_NUMPY_TWINS = {plain: kind for kind, plain in COMMON_SCALARS.items()}
_TYPES = {kind.__name__: kind for kind in (bool, int, float, complex, str, list, tuple, dict, set)}

# The parts of a value of each type, and how to rebuild it from them. A learner's subclass crosses
# as the nearest type here, which leaves its own methods, such as a generous __eq__, behind.
_Recipe = tuple[Callable[[Any], Any], Callable[..., Any]]
_RECIPES: dict[type, _Recipe] = {
    list: (list.copy, lambda *items: list(items)),
    tuple: (tuple.__iter__, lambda *items: items),
    set: (set.__iter__, lambda *items: set(items)),
    frozenset: (frozenset.__iter__, lambda *items: frozenset(items)),
    dict: (dict.items, lambda *pairs: dict(pairs)),
    frozendict: (frozendict.items, lambda *pairs: frozendict(pairs)),
    collections.OrderedDict: (lambda d: d.items(), lambda *pairs: collections.OrderedDict(pairs)),
    collections.Counter: (dict.items, lambda *pairs: collections.Counter(dict(pairs))),
    collections.defaultdict: (
        lambda d: (d.default_factory, *d.items()),
        lambda factory, *pairs: collections.defaultdict(factory, pairs),
    ),
    collections.deque: (lambda d: (list(d), d.maxlen), collections.deque),
    type({}.keys()): (iter, lambda *keys: dict.fromkeys(keys).keys()),
    type({}.values()): (iter, lambda *values: dict(enumerate(values)).values()),
    type({}.items()): (iter, lambda *pairs: dict(pairs).items()),
    int: (lambda n: [int.__format__(n, "x")], lambda digits: int(digits, 16)),
    float: (lambda x: [float.hex(x)], float.fromhex),
    complex: (lambda z: (z.real, z.imag), complex),
    str: (
        lambda s: [str.encode(s, errors="surrogatepass")],
        lambda encoded: bytes.decode(encoded, errors="surrogatepass"),
    ),
    bytearray: (lambda b: [bytes(b)], bytearray),
    Fraction: (Fraction.as_integer_ratio, Fraction),
    Decimal: (lambda d: [Decimal.__str__(d)], Decimal),
    range: (lambda r: (r.start, r.stop, r.step), range),
    slice: (lambda s: (s.start, s.stop, s.step), slice),
    type(...): (lambda _: (), lambda: ...),
    datetime.date: (lambda d: (d.year, d.month, d.day), datetime.date),
    datetime.time: (lambda t: [t.isoformat()], datetime.time.fromisoformat),
    datetime.datetime: (lambda t: (*t.timetuple()[:6], t.microsecond, t.tzinfo), datetime.datetime),
    datetime.timedelta: (lambda t: (t.days, t.seconds, t.microseconds), datetime.timedelta),
    datetime.timezone: (lambda zone: [zone.utcoffset(None)], datetime.timezone),
    zoneinfo.ZoneInfo: (lambda zone: [zone.key], zoneinfo.ZoneInfo),
    np.random.Generator: (generators.generator_parts, generators.generator),
    np.random.RandomState: (generators.random_state_parts, generators.random_state),
}

_CHANGEABLE = frozenset(
    {"list", "set", "dict", "OrderedDict", "Counter", "defaultdict", "deque", "bytearray"}
    | {"array", "matrix", "object array", "pandas.DataFrame", "pandas.Series"}
    | {"Generator", "RandomState"}
)


class References(Protocol):
    """How one side stands in for whatever is not data."""

    def refer(self, value: object) -> list[Any]: ...

    def resolve(self, *reference: Any) -> object: ...

    def named(self, name: str) -> object:
        """This side's own global of that name, if it has one."""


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


def encode(value: Any, references: References, seen: Seen | None = None, depth: int = 0) -> Any:
    kind = type(value)
    if value is None or kind in (bool, float, bytes):
        return value
    if (kind is int and abs(value) < 2**63) or (kind is str and value.isascii()):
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
    if kind in (list, tuple) and len(value) > 4 and (packed := _packed(value)):
        return packed
    if issubclass(kind, _NUMPY_VALUES) and (plain := _plain_array(value, seen.lends)):
        return plain
    described = _describe(value, kind)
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
        return _unpacked(*parts)
    if name in _PLAIN_ARRAYS:
        return _PLAIN_ARRAYS[name](*parts)
    if name.startswith("pandas."):
        from autograder.wire import frames

        return frames.BUILDERS[name](*(decode(part, references, None, depth + 1) for part in parts))
    values = [decode(part, references, seen, depth + 1) for part in parts]
    return _namedtuple(references, *values) if name == "namedtuple" else _BUILDERS[name](*values)


def comparable(tree: Any) -> object:
    """Equal for equal data. Trees are not: NaN differs from itself, and 1 equals True."""
    if type(tree) is list and tree[0] == "array":  # spares a copy of what may be megabytes
        return tree[1], tuple(tree[2]), tree[3]
    return msgspec.msgpack.encode(tree)


def still_holds(array: Any, before: Any) -> bool:
    """Whether an array is as `comparable` found it. Unlike that, this makes no copy."""
    match _plain_array(array, lends=True), before:
        case ["array", code, shape, content], (old_code, old_shape, bytes(old)):
            # `==` would take a view's bytes one at a time.
            return (code, shape) == (old_code, old_shape) and old.startswith(content)
    return False


def _packed(items: list[Any] | tuple[Any, ...]) -> list[Any] | None:
    """Long runs of one kind of number are common, and slow to take one at a time."""
    kind, *others = set(map(type, items))
    if others or not (kind in (bool, int, float) or issubclass(kind, np.number | np.bool_)):
        return None
    array = np.array(items)
    if array.dtype.kind not in "biufc" or (kind is int and array.dtype.kind == "f"):
        return None
    is_numpy = issubclass(kind, np.generic)
    return ["primitives", type(items).__name__, is_numpy, array.dtype.str, array.tobytes()]


def _unpacked(container: str, is_numpy: bool, code: str, content: bytes) -> Any:
    array = np.frombuffer(content, _dtype(code))
    return {"list": list, "tuple": tuple}[container](array if is_numpy else array.tolist())


def _describe(value: Any, kind: type) -> tuple[str, Any] | None:
    if kind in _RECIPES:
        return kind.__name__, _RECIPES[kind][0](value)
    if issubclass(kind, _NUMPY_VALUES):
        array = np.asarray(value)
        return ("object array", (array.shape, *array.flat)) if array.dtype == object else None
    if issubclass(kind, np.dtype) and _PLAIN_DTYPE.fullmatch(value.str):
        return "dtype", [value.str]
    if kind is type and value in list(_TYPES.values()):
        return "type", [value.__name__]
    if kind is type and value in np.sctypeDict.values():
        return "numpy type", [value.__name__]
    if "pandas" in sys.modules:
        from autograder.wire import frames

        if described := frames.describe(value):
            return described
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return "namedtuple", (kind.__name__, tuple(kind._fields), *tuple.__iter__(value))
    for base in kind.__mro__:
        if base in _RECIPES:
            return base.__name__, _RECIPES[base][0](value)
    return None


def _plain_array(value: Any, lends: bool) -> list[Any] | None:
    array = np.asarray(value)
    if not _PLAIN_DTYPE.fullmatch(code := array.dtype.str):
        return None
    # Without its mask it is another value, and with it `assert_allclose` would pass on anything.
    if array is not value and "numpy.ma" in sys.modules and np.ma.is_masked(value):
        return None
    name = "matrix" if isinstance(value, np.matrix) else "array"
    is_lent = lends and array.nbytes >= _WORTH_LENDING
    content = array.ravel().view(np.uint8).data if is_lent else array.tobytes()
    return ["scalar" if isinstance(value, np.generic) else name, code, array.shape, content]


@functools.lru_cache
def _dtype(code: str) -> np.dtype[Any]:
    if not _PLAIN_DTYPE.fullmatch(code):
        raise ValueError("not a plain dtype")
    return np.dtype(code)


def _array(code: str, shape: tuple[int, ...], content: bytes) -> Any:
    return np.frombuffer(content, _dtype(code)).reshape(shape).copy()


def _object_array(shape: tuple[int, ...], *items: object) -> Any:
    return np.fromiter(items, object, len(items)).reshape(shape)


def _namedtuple(references: References, name: str, fields: tuple[str, ...], *items: object) -> Any:
    own: Any = references.named(name)
    is_tuple = issubclass(type(own), type) and issubclass(own, tuple)
    if is_tuple and getattr(own, "_fields", None) == fields:
        return own._make(items)
    kind: Any = collections.namedtuple(name, fields, rename=True)  # type: ignore[misc]
    return kind(*items)


_PLAIN_ARRAYS: dict[str, Callable[..., Any]] = {
    "array": _array,
    "scalar": lambda *parts: _array(*parts)[()],
    "matrix": lambda *parts: _array(*parts).view(np.matrix),
}
_BUILDERS: dict[str, Callable[..., Any]] = {
    **{kind.__name__: build for kind, (_, build) in _RECIPES.items()},
    "object array": _object_array,
    "dtype": _dtype,
    "type": _TYPES.__getitem__,
    "numpy type": np.sctypeDict.__getitem__,
}


def _check_depth(depth: int) -> None:
    if depth > NESTING:
        raise LimitPassed(f"the limit of {NESTING} levels of nesting in one value")

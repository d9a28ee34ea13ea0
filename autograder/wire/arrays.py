"""Arrays of plain numbers or text, and long lists of numbers or text, as bytes."""

import functools
import re
import sys
from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np

PLAIN_DTYPE = re.compile(r"[<>|][biufcSUmM]\d+(\[\w+\])?")
_WORTH_LENDING = 2**15  # bytes
_PLAIN_KINDS = frozenset({str, int, float, bool, type(None)})
_mixed_items = msgspec.msgpack.Decoder(list[str | int | float | bool | None])


def still_holds(array: Any, before: Any) -> bool:
    """Whether an array is as `comparable` found it. Unlike that, this makes no copy."""
    match plain_array(array, lends=True), before:
        case ["array", code, shape, content, _], (old_code, old_shape, bytes(old)):
            # `==` would take a view's bytes one at a time.
            return (code, shape) == (old_code, old_shape) and old.startswith(content)
    return False


def packed(items: list[Any] | tuple[Any, ...]) -> list[Any] | None:
    """Long runs of numbers or text are common, and slow to take one at a time."""
    kinds = set(map(type, items))
    run = _numbers(items, *kinds) if len(kinds) == 1 else None
    if not run and kinds <= _PLAIN_KINDS:
        run = _mixed(items, has_floats=float in kinds)
    return run and ["primitives", type(items).__name__, *run]


def _numbers(items: list[Any] | tuple[Any, ...], kind: type) -> list[Any] | None:
    if not (kind in (bool, int, float) or issubclass(kind, np.number | np.bool_)):
        return None
    array = np.array(items)
    if array.dtype.kind not in "biufc" or (kind is int and array.dtype.kind == "f"):
        return None
    if kind is float and np.isnan(array).any():
        return None
    return [array.tobytes(), array.dtype.str, issubclass(kind, np.generic)]


def _mixed(items: list[Any] | tuple[Any, ...], has_floats: bool) -> list[Any] | None:
    # `in` and a list's `==` know a NaN by its identity.
    nans = {id(one) for one in items if one != one} if has_floats else set()
    try:
        return [msgspec.msgpack.encode(items), bool(nans)] if nans <= {id(np.nan)} else None
    except OverflowError, UnicodeEncodeError:
        return None


def unpacked(container: str, *run: Any) -> Any:
    match run:
        case content, code, is_numpy:
            array = np.frombuffer(content, plain_dtype(code))
            items = array if is_numpy else array.tolist()
        case _:
            content, has_nans = run
            items = _mixed_items.decode(content)
            if has_nans:
                items = [one if one == one else np.nan for one in items]
    return {"list": list, "tuple": tuple}[container](items)


def plain_array(value: Any, lends: bool) -> list[Any] | None:
    array = np.asarray(value)
    if not PLAIN_DTYPE.fullmatch(code := array.dtype.str):
        return None
    # Without its mask it is another value, and with it `assert_allclose` would pass on anything.
    if array is not value and "numpy.ma" in sys.modules and np.ma.is_masked(value):
        return None
    name = "matrix" if isinstance(value, np.matrix) else "array"
    is_lent = lends and array.nbytes >= _WORTH_LENDING
    content = array.ravel().view(np.uint8).data if is_lent else array.tobytes()
    order = "F" if array.flags.fnc else "C"  # which decides whether `ravel` gives a view
    return ["scalar" if isinstance(value, np.generic) else name, code, array.shape, content, order]


@functools.lru_cache
def plain_dtype(code: str) -> np.dtype[Any]:
    if not PLAIN_DTYPE.fullmatch(code):
        raise ValueError("not a plain dtype")
    return np.dtype(code)


def _array(code: str, shape: tuple[int, ...], content: bytes, order: Any) -> Any:
    return np.frombuffer(content, plain_dtype(code)).reshape(shape).copy(order)


PLAIN_ARRAYS: dict[str, Callable[..., Any]] = {
    "array": _array,
    "scalar": lambda *parts: _array(*parts)[()],
    "matrix": lambda *parts: _array(*parts).view(np.matrix),
}

"""The parts of pandas objects, for the codec. Imported only where pandas is in use."""

import contextlib
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks

# pandas serves labels as attributes, and NumPy would take these for an address in this process.
for _table in (pd.Series, pd.DataFrame):
    _table._internal_names_set |= {"__array_interface__", "__array_struct__"}
_MASKED = (pd.arrays.IntegerArray, pd.arrays.FloatingArray, pd.arrays.BooleanArray)
_texts = msgspec.msgpack.Encoder(enc_hook=lambda item: None if item is pd.NA else str(item))


def describe(value: Any) -> tuple[str, Any] | None:
    # By type, since `isinstance` would ask a remote object for its class.
    kind = type(value)
    if value is pd.NA or value is pd.NaT:
        return "pandas.missing", [value is pd.NA]
    if issubclass(kind, pd.DataFrame):
        columns = (_values(column) for _, column in value.items())
        return "pandas.DataFrame", (
            value.index,
            value.columns,
            _blocks(value),
            value.attrs,
            *columns,
        )
    if issubclass(kind, pd.Series):
        return "pandas.Series", (_values(value), value.index, value.name)
    if issubclass(kind, pd.RangeIndex):
        return "pandas.RangeIndex", (value.start, value.stop, value.step, value.name)
    if issubclass(kind, pd.MultiIndex):
        return "pandas.MultiIndex", (list(value.levels), list(value.codes), list(value.names))
    if issubclass(kind, pd.Index):
        frequency = (
            value.freqstr if issubclass(kind, pd.DatetimeIndex | pd.TimedeltaIndex) else None
        )
        return "pandas.Index", (_values(value), value.name, frequency)
    if issubclass(kind, pd.Categorical):
        return "pandas.Categorical", (value.codes, value.categories, value.ordered)
    if issubclass(kind, pd.api.extensions.ExtensionArray):
        return "pandas.array", (str(value.dtype), *_bulk_of(value))
    if issubclass(kind, pd.api.extensions.ExtensionDtype):
        return "pandas.dtype", [str(value)]
    if issubclass(kind, pd.Timestamp):
        return "pandas.Timestamp", (value.to_datetime64(), value.tz and str(value.tz))
    if issubclass(kind, pd.Timedelta):
        return "pandas.Timedelta", [value.to_timedelta64()]
    if issubclass(kind, pd.Interval):
        return "pandas.Interval", (value.left, value.right, value.closed)
    if issubclass(kind, pd.Period):
        return "pandas.Period", (value.ordinal, value.freqstr)
    return None


def _values(column: Any) -> Any:
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def _bulk_of(array: Any) -> tuple[Any, Any]:
    """Its items, and where they are missing if they cannot say so. Iterating is slow."""
    kind = type(array)
    if kind in _MASKED:
        return array.to_numpy(array.dtype.numpy_dtype, na_value=0), array.isna()
    if kind is pd.arrays.DatetimeArray and array.tz:
        return array.tz_convert(None).to_numpy(), None
    if isinstance(array.dtype, pd.StringDtype):
        with contextlib.suppress(UnicodeEncodeError):
            return _texts.encode(np.asarray(array, object).tolist()), None
    return tuple(array), None


def _array(dtype: Any, items: Any, missing: Any) -> Any:
    if type(items) is bytes:
        items = tuple(msgspec.msgpack.decode(items, type=list[str | float | None]))
    if type(items) not in (tuple, np.ndarray):  # the codec looks for functions in these alone
        raise ValueError("not the items of an array")
    if isinstance(dtype := pd.api.types.pandas_dtype(dtype), pd.DatetimeTZDtype):
        return pd.array(items).tz_localize("UTC").astype(dtype)
    array = pd.array(list(items) if type(items) is tuple else items, dtype=dtype)
    if missing is not None:
        array[missing] = pd.NA
    return array


def _blocks(frame: Any) -> list[int]:
    """Which columns are stored together, which decides whether `to_numpy()` is read-only."""
    firsts: dict[int, int] = {}
    return [firsts.setdefault(block, at) for at, block in enumerate(frame._mgr.blknos.tolist())]


def _frame(index: Any, columns: Any, blocks: list[int], attrs: Any, *values: Any) -> Any:
    # pandas takes blocks on trust, and these may be a learner's.
    parts = [_values(pd.Series(part, range(len(index)), part.dtype)) for part in values]
    groups = defaultdict(list)
    for at, part, block in zip(range(len(columns)), parts, blocks, strict=True):
        groups[(block, part.dtype) if type(part) is np.ndarray else at].append(at)
    stored = [
        (parts[key] if type(key) is int else np.stack([parts[at] for at in group]), np.array(group))
        for key, group in groups.items()
    ]
    frame = create_dataframe_from_blocks(stored, _as_index(index), _as_index(columns))
    frame.attrs = attrs
    return frame


def _as_index(labels: Any) -> Any:
    if not issubclass(type(labels), pd.Index):
        raise ValueError("not an index")
    return labels


def _index(values: Any, name: Any, frequency: str | None) -> Any:
    index = pd.Index(values, dtype=values.dtype, name=name, tupleize_cols=False)
    return type(index)(index, freq=frequency) if frequency else index


def _timestamp(instant: Any, zone: str | None) -> Any:
    return pd.Timestamp(instant, tz="UTC").tz_convert(zone) if zone else pd.Timestamp(instant)


# Each names its parts, since a further one could switch off a check.
BUILDERS: dict[str, Callable[..., Any]] = {
    "pandas.missing": lambda is_na: pd.NA if is_na else pd.NaT,
    "pandas.DataFrame": _frame,
    "pandas.Series": lambda values, index, name: pd.Series(values, index, values.dtype, name),
    "pandas.RangeIndex": lambda start, stop, step, name: pd.RangeIndex(
        start, stop, step, name=name
    ),
    "pandas.MultiIndex": lambda levels, codes, names: pd.MultiIndex(levels, codes, names=names),
    "pandas.Index": _index,
    "pandas.Categorical": lambda codes, categories, ordered: pd.Categorical.from_codes(
        codes, categories, ordered
    ),
    "pandas.array": _array,
    "pandas.dtype": pd.api.types.pandas_dtype,
    "pandas.Timestamp": _timestamp,
    "pandas.Timedelta": lambda length: pd.Timedelta(length),
    "pandas.Interval": lambda left, right, closed: pd.Interval(left, right, closed),
    "pandas.Period": lambda ordinal, frequency: pd.Period(ordinal=ordinal, freq=frequency),
}

import datetime
import math

import msgspec
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays, floating_dtypes, integer_dtypes

from autograder.store.folder import safe_name
from autograder.wire.codec import decode, encode

hashable = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.complex_numbers(),
    st.text(st.characters()),
    st.binary(),
    st.fractions(),
    st.decimals(allow_nan=False),
    st.dates(),
    st.datetimes(timezones=st.just(datetime.UTC)).map(lambda time: time.replace(fold=0)),
    st.timedeltas(),
)
numeric = arrays(floating_dtypes() | integer_dtypes(), array_shapes(min_dims=0, min_side=0))
data = st.recursive(
    st.lists(st.integers(), min_size=5)
    | st.lists(st.floats().map(np.float64), min_size=5)
    | st.lists(st.none() | st.booleans() | st.integers() | st.floats() | st.text(), min_size=5)
    | hashable
    | numeric
    | numeric.map(np.sum)
    | numeric.map(np.any),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


def crossed(value):
    sent = msgspec.msgpack.encode(encode(value, None))
    return decode(msgspec.msgpack.decode(sent), None)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@given(data)
def test_data_crosses_by_value_in_its_exact_type(value):
    assert repr(crossed(value)) == repr(value)


@pytest.mark.parametrize("last", [np.nan, math.nan, 2**64, "\ud800", -0.0])
def test_a_long_list_keeps_an_awkward_item(last):
    items = ["a", "é", None, True, 1, 1.0, last]
    assert crossed(items) == items and repr(crossed(items)) == repr(items)


@pytest.mark.parametrize("rows", [0, 1, 8])
@pytest.mark.parametrize(
    ("dtype", "item"),
    [
        *((dtype, "é") for dtype in ("str", "string", "object", "category")),
        ("str", "\ud800"),
        ("str", np.str_("a")),
        ("Int64", 2**62 + 1),
        ("UInt8", 255),
        ("Float32", 0.1),
        ("boolean", True),
        ("datetime64[ns, Europe/Paris]", pd.Timestamp("2020-10-25 00:30:00.000000001", tz="UTC")),
        ("datetime64[s, UTC+02:00]", pd.Timestamp("2020-01-01", tz="UTC")),
        ("period[M]", "2020-01"),
    ],
)
def test_a_column_crosses_with_its_type_and_its_gaps(dtype, item, rows):
    column = pd.Series([item, None] * 4, dtype=dtype)[:rows]
    pd.testing.assert_series_equal(crossed(column), column, check_exact=True)


@pytest.mark.parametrize(
    "tree",
    [
        ["array", "|O8", ["tuple", 1], b"\1" * 8, "C"],
        ["pandas.DataFrame", *[["pandas.RangeIndex", 0, 2, 1, None]] * 2, ["list"], ["dict"]],
        ["pandas.DataFrame", ["list"], ["list"], ["list"], ["dict"]],
        ["Bunch", ["tuple", encode(np.str_("__array_interface__"), None), 1]],
        ["pandas.Categorical", encode(np.array([5]), None), ["list", 1.0], False],
        ["pandas.array", "object", ["list", 1], None],
        ["type", "type"],
        ["eval", "1"],
        ["number", "1"],
        ["number", [1.0]],
        {"a": 1},
        [],
    ],
)
def test_a_forged_tree_builds_nothing(tree):
    with pytest.raises((ValueError, KeyError)):
        decode(tree, None)


def test_a_forged_tree_cannot_switch_off_a_check():
    codes = encode(np.array([5]), None)
    with pytest.raises(TypeError):
        decode(["pandas.Categorical", codes, ["list", 1.0], None, None, False], None)


@given(st.lists(st.text(min_size=1, max_size=200), unique=True))
def test_any_id_becomes_one_plain_folder_name_of_its_own(ids):
    names = [safe_name(student) for student in ids]
    assert len(set(names)) == len(ids)
    for name in names:
        assert len(name.encode()) <= 128
        assert not set(name) & set("/\\*?[]{}<>\"'%\0") and name[0] != "."

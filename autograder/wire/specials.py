"""The special methods through which an object could decide a test's outcome for itself."""

_OPERATORS = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor"
_OTHERS = """
    eq ne lt le gt ge hash bool len iter next reversed contains getitem setitem delitem neg pos abs
    invert int float complex index round floor ceil trunc enter exit bytes fspath array
"""
SPECIALS = frozenset(
    [f"__{side}{name}__" for name in _OPERATORS.split() for side in ("", "r", "i")]
    + [f"__{name}__" for name in _OTHERS.split()]
)
_MAKE_AN_ARRAY = frozenset({"__array_interface__", "__array_struct__", "__buffer__"})
# A test may ask whether a class has its own, as in `V.__repr__ is not object.__repr__`.
INHERITED = {
    name: method
    for name, method in vars(object).items()
    if name in SPECIALS | {"__init__", "__repr__", "__str__"}
}


def specials_of(kind: type) -> dict[str, bool]:
    """Those that it does not leave to `object`. False for one that it sets to None."""
    found: dict[str, bool] = {}
    for members in map(vars, reversed(kind.__mro__[:-1])):
        found |= {name: members[name] is not None for name in SPECIALS.intersection(members)}
        if not _MAKE_AN_ARRAY.isdisjoint(members):
            found["__array__"] = True
    return found

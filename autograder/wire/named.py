"""Data whose parts have names: named tuples, members of an enum, and libraries' results."""

import collections
import enum
import functools
import sys
from collections.abc import Callable
from typing import Any

# Dictionaries whose keys are also attributes, with the module of each.
BUNCHES = {"Bunch": "sklearn.utils", "OptimizeResult": "scipy.optimize"}
_SOLVERS_OWN = ("hess_inv", "sol")  # which may be callable


def described(value: Any, kind: type) -> tuple[str, Any] | None:
    module = str(kind.__module__)
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        parts = kind.__name__, tuple(kind._fields), *tuple.__iter__(value)
        # A statistical test's result has more fields than it unpacks into.
        own = getattr(value, "__dict__", {}) if module.startswith("scipy.") else {}
        if more := {name: one for name, one in own.items() if not name.startswith("_")}:
            return "extended tuple", (tuple(more), *more.values(), *parts)
        return "namedtuple", parts
    if issubclass(kind, dict) and module.startswith(("scipy.", "sklearn.")):
        for name, home in BUNCHES.items():
            if issubclass(kind, getattr(sys.modules.get(home), name, ())):
                return name, dict.items(value)
    return None


def attributes(name: str, parts: list[Any]) -> list[object]:
    """The parts of a value of that type which could pass for the methods of another."""
    if name in BUNCHES:
        return [one for key, one in parts if not (type(key) is str and key in _SOLVERS_OWN)]
    return parts if name in ("namedtuple", "extended tuple") else []


def _bunch(name: str, *pairs: tuple[object, object]) -> Any:
    _require_no_special([key for key, _ in pairs])
    bunch: Any = getattr(sys.modules.get(BUNCHES[name]), name, dict)()
    bunch.update(pairs)
    return bunch


def _extended_tuple(more: tuple[str, ...], *values: Any) -> Any:
    _require_no_special(more)
    plain = _namedtuple(None, *values[len(more) :])
    extended = type(type(plain).__name__, (type(plain),), {"__module__": "scipy.stats"})(*plain)
    vars(extended).update(zip(more, values, strict=False))
    return extended


def _require_no_special(names: Any) -> None:
    if any(issubclass(type(name), str) and str(name).startswith("__") for name in names):
        raise ValueError("NumPy would take `__array_interface__` for an address")


def _member(own: Any, name: str, member: str, plain: object) -> Any:
    """Of an `IntEnum`, say. Where this side has no such member, its plain value."""
    found = own.__members__.get(member) if type(own) is enum.EnumType else None
    return found if found is not None and found == plain else plain


def _namedtuple(own: Any, name: str, fields: tuple[str, ...], *items: object) -> Any:
    is_tuple = issubclass(type(own), type) and issubclass(own, tuple)
    if is_tuple and getattr(own, "_fields", None) == fields:
        return own._make(items)
    kind: Any = collections.namedtuple(name, fields, rename=True)  # type: ignore[misc]
    return kind(*items)


OF_A_NAMED_CLASS: dict[str, Callable[..., Any]] = {"namedtuple": _namedtuple, "member": _member}
BUILDERS: dict[str, Callable[..., Any]] = {
    "extended tuple": _extended_tuple,
    **{name: functools.partial(_bunch, name) for name in BUNCHES},
}

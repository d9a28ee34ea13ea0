"""An exception as data, and back."""

import builtins
import contextlib
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from autograder.wire.codec import other_than_data

Contents = tuple[tuple[object, ...], dict[str, object]]


def lineage_of(error: BaseException) -> list[tuple[str, str]]:
    """The module and the name of its class, and then of its bases."""
    return [(str(kind.__module__), kind.__name__) for kind in type(error).__mro__]


def contents_of_error(error: BaseException) -> Contents:
    args = (str(error),) if other_than_data(error.args) else error.args
    return args, {name: one for name, one in vars(error).items() if not other_than_data(one)}


def known_classes(
    lineage: list[tuple[str, str]], names: dict[str, Any]
) -> Iterator[type[Exception]]:
    """Those that this process has, among its global `names` or in its libraries."""
    for module, name in lineage:
        library = {} if module == "__main__" else getattr(sys.modules.get(module), "__dict__", {})
        found: list[Any] = [library.get(name), dict.get(names, name), vars(builtins).get(name)]
        for kind in found:
            if issubclass(type(kind), type) and issubclass(kind, Exception):
                yield kind


def rebuilt(
    kinds: Iterable[type[Exception]],
    name: str,
    message: str,
    args: Any,
    attributes: Mapping[str, Any],
) -> Exception:
    """An instance of all these classes, for one of the class `name`. No constructor is run."""
    bases: list[type[Exception]] = []
    for kind in kinds:
        if not any(issubclass(base, kind) for base in bases):
            bases.append(kind)
    if bases[0].__name__ == name:
        for contents in (args, (message,)):
            with contextlib.suppress(Exception):
                if str(error := _bare(bases[0], contents, attributes)) == message:
                    return error
    nearest = type(name, tuple(bases), {"__module__": __name__, "__str__": lambda _: message})
    return _bare(nearest, args, attributes)


def known_name(error: BaseException) -> str:
    """Never one that the other side chose, which could spell out a hidden input."""
    return next(kind.__name__ for kind in type(error).__mro__ if kind.__module__ != __name__)


def _bare(kind: type[Exception], args: Any, attributes: Mapping[str, Any]) -> Exception:
    error = kind.__new__(kind)
    error.args = args
    for name, value in attributes.items():
        if not (name.startswith("_") or callable(value) or callable(getattr(kind, name, None))):
            vars(error)[name] = value
    return error

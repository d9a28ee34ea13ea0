"""The built-ins with which a test looks at the notebook itself, as they behave in one kernel."""

import builtins
import contextlib
import sys
from collections.abc import Iterator, MutableMapping
from types import ModuleType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from autograder.judge.link import LearnerLost
from autograder.judge.namespace import Namespace
from autograder.judge.remote import Remote, type_of
from autograder.judge.snapshot import ABSENT, is_a
from autograder.limits import LimitPassed
from autograder.notebooks.plan import REAL_TYPE


class _Globals(MutableMapping[str, Any], dict):  # type: ignore[type-arg,misc,metaclass]
    """The names of both processes. It is a `dict` only because `eval` takes nothing else."""

    def __init__(self, names: Namespace, kernels_own: dict[str, Any]) -> None:
        self._names, self._kernels_own = names, kernels_own

    def __getitem__(self, name: str) -> Any:
        try:
            return self._names[name] if name in self._names else self._kernels_own[name]
        except LimitPassed:  # as in `format(**locals())`, it may have nothing to do with the test
            self._names.session.trouble = None
            self._names.session.refuse("every variable, and one of them is too large")

    def __setitem__(self, name: str, value: Any) -> None:
        self._names[name] = value

    def __delitem__(self, name: str) -> None:
        del self._names[name]

    def __contains__(self, name: object) -> bool:
        return name in self._kernels_own or name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(sorted({*self._kernels_own, *self._names, *self._names.learners_names()}))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def copy(self) -> dict[str, Any]:
        return {name: self[name] for name in self}


def _is_unchanging(value: object) -> bool:
    return value is None or callable(value) or is_a(value, str | int | float)


def _as_a_module(names: Namespace, everything: Any) -> type[ModuleType]:
    """The class of `__main__`, through which `mock.patch` reaches a notebook's names."""

    class Main(ModuleType):
        def __getattr__(self, name: str) -> Any:
            with contextlib.suppress(KeyError, LearnerLost):
                return everything[name]
            raise AttributeError(f"module '__main__' has no attribute {name!r}")

        def __setattr__(self, name: str, value: object) -> None:
            if not names.in_test or names.replaced.is_undone_by(name, value):
                names[name] = value
                return
            # Either process could change other data without the other's seeing it.
            if not all(map(_is_unchanging, (value, dict.get(names, name)))):
                names.session.refuse(f"a patch of `{name}` with more than functions and scalars")
            names.replaced.begin(name, getattr(self, name, ABSENT))
            with contextlib.suppress(LearnerLost):
                names.assign_for_a_test(name, value)

        def __delattr__(self, name: str) -> None:
            if name in names.replaced:
                names.replaced.undo(name)
            else:
                del names[name]

        def __dir__(self) -> list[str]:
            return list(everything)

    return Main


def _real_type(called: Any, value: Any) -> Any:
    return type_of(value) if called is type and is_a(value, Remote) else called(value)


def reflect(names: Namespace) -> None:
    """The kernel's names are the judge's, or a learner could turn off a test that they guard."""
    shell = InteractiveShell.instance()
    everything: Any = _Globals(names, shell.user_ns)
    shell.user_ns = everything
    sys.modules["__main__"].__class__ = _as_a_module(names, everything)

    def callers_globals() -> Any:
        scope = sys._getframe(1).f_globals
        return everything if scope is names else scope

    def callers_locals() -> Any:
        scope = sys._getframe(2).f_locals
        return everything if scope is names else dict(scope)

    setattr(builtins, REAL_TYPE, _real_type)  # where a class body finds it too
    names.built_ins |= {
        "get_ipython": shell.get_ipython,
        "globals": callers_globals,
        "locals": lambda: callers_locals(),
        "vars": lambda *one: vars(*one) if one else callers_locals(),
        "dir": lambda *one: dir(*one) if one else sorted(callers_locals()),
    }

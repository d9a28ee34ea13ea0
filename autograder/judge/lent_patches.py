"""The few library functions whose patch by a test is repeated for the answer that it calls."""

import builtins
import contextlib
import sys
from collections.abc import Iterator
from typing import Any

SHOW = "matplotlib.pyplot.show"
_normal = {"input": input, "print": print}  # a judge's process lasts for one sitting
CONSOLE = tuple(f"builtins.{name}" for name in _normal)


@contextlib.contextmanager
def in_both_processes() -> Iterator[None]:
    """Around a provided cell, whose patches the learner has too."""
    before = {name: getattr(builtins, name) for name in _normal}
    yield
    _normal.update(
        {name: now for name in before if (now := getattr(builtins, name)) is not before[name]}
    )


class LentPatches:
    def __init__(self) -> None:
        self.is_showing = False
        self._show = self._call_patched_show  # one object, which the learner may keep

    def in_force(self) -> dict[str, object]:
        """By the target, as `mock.patch` takes it."""
        found: dict[str, object] = {
            f"builtins.{name}": now
            for name, original in _normal.items()
            if (now := getattr(builtins, name)) is not original
        }
        pyplot = sys.modules.get("matplotlib.pyplot")
        if pyplot and getattr(pyplot.show, "__module__", None) != pyplot.__name__:
            found[SHOW] = self._show
        return found

    def _call_patched_show(self, *args: Any, **kwargs: Any) -> None:
        self.is_showing = True
        try:
            sys.modules["matplotlib.pyplot"].show(*args, **kwargs)
        finally:
            self.is_showing = False

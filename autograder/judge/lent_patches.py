"""The few library functions whose patch by a test is repeated for the answer that it calls."""

import builtins
import sys
from typing import Any

SHOW = "matplotlib.pyplot.show"
_CONSOLE_NAMES = ("input", "print")
CONSOLE = tuple(f"builtins.{name}" for name in _CONSOLE_NAMES)


class LentPatches:
    def __init__(self) -> None:
        self.is_showing = False
        self._show = self._call_patched_show  # one object, which the learner may keep
        self.begin_step()

    def begin_step(self) -> None:
        """A provided cell's patch has been made in both processes."""
        self._originals = {name: getattr(builtins, name) for name in _CONSOLE_NAMES}

    def in_force(self) -> dict[str, object]:
        """By the target, as `mock.patch` takes it."""
        found: dict[str, object] = {
            f"builtins.{name}": now
            for name, original in self._originals.items()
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

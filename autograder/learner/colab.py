"""`google.colab` does nothing for code that needs it, and is absent for code that looks for it."""

import builtins
import dis
import sys
from types import FrameType, ModuleType
from typing import Any


class _Anything(ModuleType):
    """`drive.mount(...)`, `files.download(...)` and the rest."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        return None


def stub_colab() -> None:
    """It stays out of `sys.modules`, where a notebook looks to learn whether it is on Colab."""
    stub, real_import = _Anything("google.colab"), builtins.__import__

    def import_or_stub(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        is_colab = name.startswith("google.colab") or (name, fromlist) == ("google", ("colab",))
        if is_colab and not _is_inside_try(sys._getframe(1)):
            return stub
        return real_import(name, globals, locals, fromlist, level)

    builtins.__import__ = import_or_stub


def _is_inside_try(frame: FrameType) -> bool:
    handlers = dis.Bytecode(frame.f_code).exception_entries  # type: ignore[attr-defined]
    # `lasti` marks those that only clean up, as for `with`.
    return any(not one.lasti and one.start <= frame.f_lasti < one.end for one in handlers)

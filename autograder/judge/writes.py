"""Has the interpreter say which dictionaries are written to. Comparing them all is far slower."""

import ctypes
from collections.abc import Mapping
from typing import Any

_Callback = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_int, *[ctypes.c_void_p] * 3)
_add_watcher = ctypes.PYFUNCTYPE(ctypes.c_int, _Callback)(("PyDict_AddWatcher", ctypes.pythonapi))
_watch = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_int, ctypes.py_object)(
    ("PyDict_Watch", ctypes.pythonapi)
)


class Writes:
    """Must last as long as its process, since the interpreter goes on calling it."""

    def __init__(self) -> None:
        self.written: set[int] = set()  # by id
        self._callback = _Callback(self._note)
        self._watcher = _add_watcher(self._callback)

    def watch(self, dictionary: Mapping[str, Any]) -> None:
        _watch(self._watcher, dictionary)

    def _note(self, event: int, dictionary: int, key: int, value: int) -> int:
        self.written.add(dictionary)
        return 0

"""Has the interpreter say which dictionaries are written to. Comparing them all is far slower."""

import ctypes
import functools
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

_Callback = ctypes.PYFUNCTYPE(
    ctypes.c_int, ctypes.c_int, ctypes.c_void_p
)  # the event, the dictionary
_add_watcher = ctypes.PYFUNCTYPE(ctypes.c_int, _Callback)(("PyDict_AddWatcher", ctypes.pythonapi))
_watch = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_int, ctypes.py_object)(
    ("PyDict_Watch", ctypes.pythonapi)
)


class Writes:
    """Must last as long as its process, since the interpreter goes on calling it."""

    def __init__(self) -> None:
        self._noted: defaultdict[int, int] = defaultdict(int)
        # Notes both arguments and returns the event, with no Python frame. A function of ours would
        # fail in a test that is at the recursion limit, and take the interpreter down.
        self._callback = _Callback(functools.partial(min, key=self._noted.__getitem__))
        self._watcher = _add_watcher(self._callback)

    def watch(self, dictionary: Mapping[str, Any]) -> None:
        _watch(self._watcher, dictionary)

    def take(self) -> set[int]:
        """The ids of those written to since the last time, among other numbers."""
        noted = set(self._noted)
        self._noted.clear()
        return noted

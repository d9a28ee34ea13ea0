"""Spaces out a check that is too slow for every turn of a test's loop."""

import sys
from collections import Counter
from typing import Any

from autograder.notebooks.plan import TEST_FILE


class Places(Counter[tuple[object, ...]]):
    def is_due(self) -> bool:
        """On the 1st, 2nd, 4th... time that it is asked from one place in the test."""
        frame: Any = sys._getframe()
        place: tuple[object, ...] = ()
        while frame := frame.f_back:
            if frame.f_code.co_filename == TEST_FILE:
                place += id(frame.f_code), frame.f_lasti
        self[place] += 1
        return self[place].bit_count() == 1

"""Catches a test that reads the judge's older copy of a file which an answer has since written.

Every notebook would pass it. Without that copy the reference fails, and the master is refused.
"""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from autograder.sandbox.scratch import GIVEN_AT
from autograder.sandbox.surroundings import files_in


class StaleFiles:
    def __init__(self, own_folder: str) -> None:
        self.dropped: set[str] = set()
        self._own_folder = Path(own_folder).resolve()

    @contextlib.contextmanager
    def watching(self, learners_folder: str, in_test: bool) -> Iterator[None]:
        """Around a piece of the reference solution."""
        before = _stamps(learners_folder)
        try:
            yield
        finally:
            for path, *_ in _stamps(learners_folder) - before:
                name = os.path.relpath(path, learners_folder)
                own = self._own_folder / name
                if not own.parent.resolve().is_relative_to(self._own_folder):
                    continue  # a provided cell has linked one of the instructor's folders
                if own.is_file() and (in_test or not _is_made_again(own, Path(path))):
                    own.unlink()
                    self.dropped.add(name)


def _is_made_again(own: Path, learners: Path) -> bool:
    """Provided code made it for both, and an answer's cell has only repeated that."""
    return own.stat().st_mtime != GIVEN_AT and own.read_bytes() == learners.read_bytes()


def _stamps(folder: str) -> set[tuple[str, int, int]]:
    return {(one.path, one.stat().st_mtime_ns, one.stat().st_size) for one in files_in(folder)}

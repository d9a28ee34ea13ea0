"""Catches a test that reads the judge's older copy of a file which an answer has since written.

Every notebook would pass it. Without that copy the reference fails, and the master is refused.
"""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from autograder.sandbox.surroundings import files_in


@contextlib.contextmanager
def dropping_stale_files(learners_folder: str, own_folder: str) -> Iterator[None]:
    """Around a piece of the reference solution."""
    before = _stamps(learners_folder)
    try:
        yield
    finally:
        for path, *_ in _stamps(learners_folder) - before:
            stale = Path(own_folder, os.path.relpath(path, learners_folder))
            if stale.is_file():
                stale.unlink()


def _stamps(folder: str) -> set[tuple[str, int, int]]:
    return {(one.path, one.stat().st_mtime_ns, one.stat().st_size) for one in files_in(folder)}

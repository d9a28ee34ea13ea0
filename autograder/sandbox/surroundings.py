"""What code depends on without naming it: files, the notebook's own modules, and settings."""

import decimal
import os
import sys
import warnings
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from autograder.sandbox.scratch import GIVEN_AT


def surroundings(home: str, most_bytes: int) -> object:
    """Raises OSError if the notebook has written, in `home`, more than `most_bytes`."""
    files = sorted((entry.path, entry.stat()) for entry in files_in(home))
    written = {path: status.st_size for path, status in files if status.st_mtime != GIVEN_AT}
    if sum(written.values()) > most_bytes:
        raise OSError("too much to read")
    # By content, because the clock that stamps files is too coarse to tell two writes apart.
    contents = {path: path in written and zlib.crc32(Path(path).read_bytes()) for path, _ in files}
    tops = {path[len(home) + 1 :].partition("/")[0].removesuffix(".py") for path in contents}
    modules = [sys.modules.get(name) for name in sorted(tops)]
    return contents, modules, _settings()


def files_in(folder: str) -> Iterator[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from files_in(entry.path)
            elif entry.is_file(follow_symlinks=False):
                yield entry


def _settings() -> str:
    context, pandas, sklearn = decimal.getcontext(), *map(sys.modules.get, ("pandas", "sklearn"))
    return repr(
        (
            [rule for rule in warnings.filters if rule[0] == "error"],
            (sys.getrecursionlimit(), os.getcwd(), context.prec, context.rounding),
            (np.geterr(), np.get_printoptions()),
            pandas and vars(pandas.options),
            sklearn and sklearn.get_config(),
        )
    )

"""Leaves the warm process so that its forks have fewer caches to fill and fewer pages to copy."""

import copy
import os
from typing import Any

import numpy as np

from autograder.notebooks.names import loosely_bound, words
from autograder.sandbox.footprint import Reader
from autograder.wire.codec import comparable, decode, encode

_SOURCE = "def f(x):\n    return [np.sum(x)]"
# Python specialises a function's bytecode, in place, once it has run several times.
_TIMES = 10


def rehearse() -> None:
    """Runs what every notebook does, on values that no notebook will see."""
    no_references: Any = None
    scope: dict[str, Any] = {"__name__": "__main__", "np": np}
    exec(_SOURCE, scope)
    for _ in range(_TIMES):
        loosely_bound(_SOURCE), words(_SOURCE)
        Reader(os.getcwd()).footprint(scope, ["f"], is_seeded=False)
        rng = np.random.default_rng(0)
        sample = rng.normal(size=(2, 3))
        values = (rng, copy.deepcopy(sample), [sample.mean(), 1], {"x": sample > 0})
        comparable(encode(decode(encode(values, no_references), no_references), no_references))
        np.allclose(sample, np.sqrt(np.abs(sample)).sum(axis=0)), np.isfinite(sample).all()

"""Makes unseeded code repeatable, so that one submission always gets one score."""

import random
import tempfile
from typing import Any

import numpy as np

_seed_python_generator = random.Random.seed
ENTROPY = random.Random()  # the source of the seeds that are not given


def make_repeatable(seed: int) -> None:
    ENTROPY.seed(seed)

    def seed_from_entropy(self: random.Random, a: Any = None, version: int = 2) -> None:
        _seed_python_generator(self, ENTROPY.getrandbits(128) if a is None else a, version)

    random.Random.seed = seed_from_entropy  # type: ignore[method-assign]
    random.seed = random._inst.seed
    # Every NumPy generator that is given no seed draws one from here.
    np.random.bit_generator.randbits = ENTROPY.getrandbits  # type: ignore[attr-defined]
    # Every judge would otherwise try the same few names for a semaphore.
    tempfile._Random = random.SystemRandom  # type: ignore[attr-defined]
    random.seed()
    np.random.seed(ENTROPY.getrandbits(32))  # noqa: NPY002


def global_state() -> Any:
    return random.getstate(), np.random.get_state()  # noqa: NPY002

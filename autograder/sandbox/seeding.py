"""Makes unseeded code repeatable, so that one submission always gets one score."""

import random
from typing import Any

import numpy as np

_seed_python_generator = random.Random.seed


def make_repeatable(seed: int) -> random.Random:
    """Returns the source of the seeds that are not given."""
    entropy = random.Random(seed)

    def seed_from_entropy(self: random.Random, a: Any = None, version: int = 2) -> None:
        _seed_python_generator(self, entropy.getrandbits(128) if a is None else a, version)

    random.Random.seed = seed_from_entropy  # type: ignore[method-assign]
    random.seed = random._inst.seed
    # Every NumPy generator that is given no seed draws one from here.
    np.random.bit_generator.randbits = entropy.getrandbits  # type: ignore[attr-defined]
    random.seed()
    np.random.seed(entropy.getrandbits(32))  # noqa: NPY002
    return entropy


def global_state() -> Any:
    return random.getstate(), np.random.get_state()  # noqa: NPY002

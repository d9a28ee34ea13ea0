"""NumPy's random generators as text, and back."""

import json
import zlib
from typing import Any

import numpy as np

_BIT_GENERATORS = {
    name: getattr(np.random, name) for name in ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")
}
_as_text = json.JSONEncoder(default=lambda numbers: numbers.tolist()).encode


def generator_parts(rng: np.random.Generator) -> list[str]:
    return [_as_text(rng.bit_generator.state)]


def random_state_parts(rng: np.random.RandomState) -> list[str]:
    return [_as_text(rng.get_state(legacy=False))]


def generator(text: str) -> np.random.Generator:
    return np.random.Generator(_bit_generator(text))


def random_state(text: str) -> np.random.RandomState:
    rng = np.random.RandomState(_bit_generator(text))
    rng.set_state(json.loads(text))
    return rng


def _bit_generator(text: str) -> Any:
    state = json.loads(text)
    # NumPy uses these as indices without checking them.
    if not (0 <= state["state"].get("pos", 0) <= 624 and 0 <= state.get("buffer_pos", 0) <= 4):
        raise ValueError("not a generator's state")
    # The seed is overwritten at once, but `spawn` draws its children from it.
    bits = _BIT_GENERATORS[state["bit_generator"]](zlib.crc32(text.encode()))
    bits.state = state
    return bits

"""The two global random generators. Both are Mersenne Twisters, so one form of state serves."""

import random
import struct
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from autograder.wire.messages import State, Stream

BLOCK = 624  # words
WORDS = struct.Struct(f"={BLOCK}I")
_numpy: Any = np.random.mtrand._rand


def states(streams: Iterable[Stream]) -> dict[Stream, State]:
    found: dict[Stream, State] = {}
    for stream in streams:
        if stream == "random":
            _, words, spare = random.getstate()
            found[stream] = WORDS.pack(*words[:-1]), words[-1], spare
        elif _numpy_has_its_twister():
            _, key, place, has_spare, spare = _numpy.get_state()
            found[stream] = key.tobytes(), place, spare if has_spare else None
    return found


def set_states(given: Mapping[Stream, State | None]) -> None:
    for stream, state in given.items():
        if state is None:
            continue
        words, place, spare = WORDS.unpack(state[0]), state[1], state[2]
        if stream == "random":
            random.setstate((random.Random.VERSION, (*words, place), spare))
        elif _numpy_has_its_twister():
            _numpy.set_state(("MT19937", words, place, spare is not None, spare or 0.0))


def _numpy_has_its_twister() -> bool:
    return type(_numpy._bit_generator) is np.random.MT19937

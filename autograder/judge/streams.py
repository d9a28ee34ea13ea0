"""Once the master seeds a global generator, both processes draw from one stream, as in a notebook.

Each would otherwise draw the same numbers, and a guess would match the labels that it guesses.
"""

import random
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.wire.messages import State, Stream
from autograder.wire.streams import BLOCK, WORDS, set_states, states

_BLOCKS_SEARCHED = (4, 60, 1_616)  # in turn, and about a million words in all
_seed_numpy = np.random.seed


class SharedStreams:
    """Notices seeding from the moment that it is made."""

    def __init__(self) -> None:
        self.seedings = 0
        self.names: set[Stream] = set()
        self._seed: dict[Stream, Callable[..., None]] = {
            "random": random.seed,
            "numpy": _seed_numpy,
        }
        random.seed, np.random.seed = self._noticing("random"), self._noticing("numpy")

    def offer(self) -> dict[Stream, State]:
        return states(self.names)

    def catch_up(self, reported: dict[Stream, State]) -> None:
        """Only as far as drawing leads, since a chosen state could make a test's data all zero."""
        for stream, ours in self.offer().items():
            theirs = reported.get(stream)
            if theirs == ours:
                continue
            if theirs and _leads_to(ours, theirs):
                set_states({stream: theirs})
            else:
                # The learner has seeded it, or drawn very many. From here they are independent.
                self.names.remove(stream)
                self._seed[stream](WORDS.unpack(ours[0])[-1])

    def _noticing(self, stream: Stream) -> Callable[..., None]:
        def seed(*args: Any, **kwargs: Any) -> None:
            self._seed[stream](*args, **kwargs)
            self.seedings += 1
            self.names.add(stream)

        return seed


def _leads_to(ours: State, theirs: State) -> bool:
    if len(theirs[0]) != WORDS.size or not 0 <= theirs[1] <= BLOCK:
        return False
    if theirs[0] == ours[0]:
        return theirs[1] >= ours[1]
    wanted, ahead = _twister(theirs[0], 0).random_raw(BLOCK), _twister(ours[0], BLOCK)
    return any(
        (ahead.random_raw((blocks, BLOCK)) == wanted).all(axis=1).any()
        for blocks in _BLOCKS_SEARCHED
    )


def _twister(words: bytes, place: int) -> Any:
    bits: Any = np.random.MT19937(0)
    bits.state = {"bit_generator": "MT19937", "state": {"key": WORDS.unpack(words), "pos": place}}
    return bits

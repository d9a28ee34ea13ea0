"""Both processes draw from one stream of each generator that the master seeds, as in a notebook.

Each would otherwise draw the same numbers, and a guess would match the labels that it guesses.
"""

import zlib
from collections.abc import Set
from typing import Any

import numpy as np

from autograder.wire.messages import Reply, State
from autograder.wire.streams import (
    BLOCK,
    GLOBALS,
    PCG_BYTES,
    WORDS,
    after_each_seeding,
    drawing_alike,
    set_state,
    state_of,
)

_BLOCKS_SEARCHED = (4, 60, *[1_000] * 50)  # in turn, and about 30 million words in all
_LARGEST_NORMAL = 10
_ours, _theirs = np.random.MT19937(0), np.random.MT19937(0)  # making one is slow


class SharedStreams:
    """Notices seeding from the moment that it is made."""

    def __init__(self) -> None:
        self.seedings = 0
        self.have_parted = False
        self.generators: dict[str, Any] = {}
        self.agreed: dict[str, State] = {}  # what the learner is known to have
        # Where the learner last was in each global generator that they have seeded.
        self.seeded_by_learner: dict[str, int | State] = {}
        after_each_seeding(self._notice)

    def share(self, name: str, value: object) -> bool:
        self.generators.pop(name, None)
        if state := state_of(value):
            self.generators[name], self.agreed[name] = value, state
        return bool(state)

    def states(self) -> dict[str, State]:
        return {name: state for name, rng in self.generators.items() if (state := state_of(rng))}

    def offer(self) -> dict[str, State | None]:
        """None for each one that the judge has not moved."""
        before, self.agreed = self.agreed, self.states()
        return {name: None if now == before.get(name) else now for name, now in self.agreed.items()}

    def catch_up(self, reply: Reply) -> None:
        """Only as far as drawing leads, since a chosen state could make a test's data all zero."""
        for name, rng in list(self.generators.items()):
            theirs = reply.streams.get(name)
            if theirs and theirs == self.agreed.get(name):
                continue
            seed = reply.seeds.get(name) if name in GLOBALS else None
            if seed is not None:
                rng.seed(seed % 2**32)
            ours = state_of(rng)
            is_lost = seed is None and name in reply.seeds  # it is no use searching
            if ours and theirs and (ours == theirs or (not is_lost and _leads_to(ours, theirs))):
                set_state(rng, theirs)
                self.agreed[name] = theirs
                continue
            self.agreed.pop(name, None)
            del self.generators[name]  # from here on they are independent
            self.have_parted = True
            if ours and len(ours[0]) == WORDS.size:
                rng.seed(zlib.crc32(ours[0]))

    def note_seeds(self, reply: Reply) -> None:
        for name in reply.seeds.keys() & GLOBALS:
            if (seed := reply.seeds[name]) is None:
                self.seeded_by_learner.pop(name, None)
            else:
                self.seeded_by_learner[name] = seed % 2**32

    def follow_learners_seeds(self, names: Set[str], reply: Reply) -> dict[str, State]:
        """The states that they report, where drawing leads there from the seed that they gave."""
        states = {}
        for name in names:
            with drawing_alike({name: self.seeded_by_learner.pop(name)}, ()):
                ours, theirs = state_of(GLOBALS[name]), reply.streams.get(name)
            if ours and theirs and _leads_to(ours, theirs):
                states[name] = self.seeded_by_learner[name] = theirs
        return states

    def _notice(self, name: str, seed: int | None) -> None:
        self.seedings += 1
        self.generators[name] = GLOBALS[name]


def _leads_to(ours: State, theirs: State) -> bool:
    numbers, place, spare = theirs
    if len(numbers) != len(ours[0]):
        return False
    if len(numbers) == 2 * PCG_BYTES:  # any state will do, if its increment is odd
        return numbers[-1] % 2 == 1 and place in (0, 1) and 0 <= (spare or 0) < 2**32
    # A spare that is NaN or huge would swamp the data, and no normal draw is either.
    if not (0 <= place <= BLOCK and abs(spare or 0) < _LARGEST_NORMAL):
        return False
    if numbers == ours[0]:
        return place >= ours[1]
    wanted, ahead = _at(_theirs, numbers, 0).random_raw(BLOCK), _at(_ours, ours[0], BLOCK)
    return any(
        (ahead.random_raw((blocks, BLOCK)) == wanted).all(axis=1).any()
        for blocks in _BLOCKS_SEARCHED
    )


def _at(bits: Any, words: bytes, place: int) -> Any:
    bits.state = {"bit_generator": "MT19937", "state": {"key": WORDS.unpack(words), "pos": place}}
    return bits

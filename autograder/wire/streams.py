"""The state of a generator from which both processes draw: a global one, or a provided variable."""

import contextlib
import random
import struct
import zlib
from collections.abc import Callable, Container, Iterator, Mapping
from typing import Any

import numpy as np

from autograder.sandbox.seeding import ENTROPY
from autograder.wire.messages import State

# Under names that no variable can have.
GLOBALS: dict[str, Any] = {"<random>": random._inst, "<numpy>": np.random.mtrand._rand}
NEW_SEEDS = "<entropy>"
SOURCES = GLOBALS | {NEW_SEEDS: ENTROPY}  # of all that unseeded code draws
BLOCK = 624  # the words of a Mersenne Twister
WORDS = struct.Struct(f"={BLOCK}I")
PCG_BYTES = 16  # for its state, and again for its increment


def state_of(rng: Any) -> State | None:
    """None if it is no generator of the usual kinds."""
    if _is_pythons(rng):
        _, words, spare = rng.getstate()
        return WORDS.pack(*words[:-1]), words[-1], spare
    if _is_twister(rng):
        state = rng.get_state()
        return state[1].tobytes(), state[2], state[4] if state[3] else None
    if _is_pcg(rng):
        state = rng.bit_generator.state
        numbers = b"".join(state["state"][part].to_bytes(PCG_BYTES) for part in ("state", "inc"))
        return numbers, state["has_uint32"], float(state["uinteger"])
    return None


def set_state(rng: Any, state: State) -> None:
    """Does nothing to a generator of another kind."""
    numbers, place, spare = state
    if _is_pythons(rng):
        rng.setstate((rng.VERSION, (*WORDS.unpack(numbers), place), spare))
    elif _is_twister(rng) and len(numbers) == WORDS.size:
        rng.set_state(("MT19937", WORDS.unpack(numbers), place, spare is not None, spare or 0.0))
    elif _is_pcg(rng) and len(numbers) == 2 * PCG_BYTES:
        position, step = map(int.from_bytes, (numbers[:PCG_BYTES], numbers[PCG_BYTES:]))
        rng.bit_generator.state = {
            "bit_generator": "PCG64",
            "state": {"state": position, "inc": step},
            "has_uint32": place,
            "uinteger": int(spare or 0),
        }


@contextlib.contextmanager
def drawing_alike(
    starts: Mapping[str, int | State | None], seeded: Container[str]
) -> Iterator[dict[str, int]]:
    """Gives the `SOURCES` these seeds or states for one cell, which both processes then run alike.

    Each goes back to its own stream afterwards, unless the cell has put it among the `seeded`. One
    with None never leaves it. What this yields then has a checksum of each that the cell drew from.
    """
    before = {name: state_of(SOURCES[name]) for name in starts}
    for name, start in starts.items():
        if isinstance(start, int):
            SOURCES[name].seed(start)
        elif start:
            set_state(SOURCES[name], start)
    begun = {name: state_of(SOURCES[name]) for name in starts}
    ends: dict[str, int] = {}
    try:
        yield ends
    finally:
        for name, state in before.items():
            if state and name not in seeded:
                if (end := state_of(SOURCES[name])) and end != begun[name]:
                    ends[name] = zlib.crc32(end[0], end[1])
                if starts[name] is not None:
                    set_state(SOURCES[name], state)


def _is_pythons(rng: object) -> bool:
    return rng is GLOBALS["<random>"] or rng is ENTROPY


def _is_twister(rng: object) -> bool:
    return type(rng) is np.random.RandomState and type(rng._bit_generator) is np.random.MT19937


def _is_pcg(rng: object) -> bool:
    return type(rng) is np.random.Generator and type(rng.bit_generator) is np.random.PCG64


def after_each_seeding(notice: Callable[[str, int | None], None]) -> None:
    """`notice` is given a global generator's name, and the seed if it is an ordinary number."""

    def noticing(name: str) -> Callable[..., None]:
        def seed(*args: Any, **kwargs: Any) -> None:
            GLOBALS[name].seed(*args, **kwargs)
            match [*args, *kwargs.values()]:
                case [int() | np.integer() as number] if 0 <= number < 2**32:
                    notice(name, int(number))
                case _:
                    notice(name, None)

        return seed

    random.seed, np.random.seed = map(noticing, GLOBALS)

"""Gives a test one copy for one object of the learner's, so that `is` answers as in a notebook."""

import numpy as np

from autograder.wire.codec import Seen
from autograder.wire.holding import drop_the_unheld
from autograder.wire.messages import Reply


class Identities:
    """A copy is used again only for a value that equals it, so a false origin gains nothing."""

    def __init__(self) -> None:
        self._copies: dict[int, object] = {}
        self._provided: dict[str, list[object]] = {}

    @property
    def provided_arrays(self) -> list[object]:
        return [one for held in self._provided.values() for one in held if type(one) is np.ndarray]

    def forget_the_unheld(self) -> None:
        drop_the_unheld(self._copies)

    def expect(self, reply: Reply, seen: Seen) -> None:
        known = self._copies
        seen.earlier = {n: known[origin] for n, origin in reply.origins.items() if origin in known}

    def note(self, reply: Reply, seen: Seen) -> None:
        for number, origin in reply.origins.items():
            if 0 <= number < len(seen.objects):
                self._copies[origin] = seen.objects[number]

    def note_provided(self, name: str, reply: Reply, seen: Seen) -> None:
        self._provided[name] = seen.objects
        self.note(reply, seen)

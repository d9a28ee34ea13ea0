"""Provided data, of which a test uses the master's copy while an answer uses the learner's."""

import contextlib
import random
from collections.abc import Iterator, Set
from types import FunctionType
from typing import Any

from autograder.judge.link import LearnerLost
from autograder.judge.namespace import Namespace
from autograder.judge.session import Unsupported
from autograder.judge.streams import SharedStreams
from autograder.limits import LimitPassed
from autograder.notebooks.plan import Test
from autograder.wire.codec import encode
from autograder.wire.streams import GLOBALS, state_of


class _Finder:
    """Collects the parts of a value that are not data."""

    def __init__(self) -> None:
        self.found: list[object] = []

    def refer(self, value: object) -> list[Any]:
        self.found.append(value)
        return []


class Provided:
    """`mentioned` are the words of the learner's code. `entropy` seeds what is given no seed."""

    def __init__(self, names: Namespace, mentioned: set[str], entropy: random.Random) -> None:
        self._entropy = entropy
        self._is_unseeded = False  # some of it was drawn differently in the two processes
        self.stand_ins: set[str] = set()  # objects that the learner can only call
        self._names, self._mentioned = names, mentioned
        self._objects: set[str] = set()  # not data, so the two cannot be compared

    @contextlib.contextmanager
    def being_made(self, streams: SharedStreams) -> Iterator[None]:
        def states() -> dict[str, object]:
            unshared = GLOBALS.keys() - streams.generators.keys()
            return {"": self._entropy.getstate()} | {n: state_of(GLOBALS[n]) for n in unshared}

        before = states()
        yield
        self._is_unseeded |= any(now != before.get(name) for name, now in states().items())

    def to_offer(self, names: Set[str]) -> set[str]:
        """An object would reach the learner as a bare function, so theirs stays if it can."""
        offered = set()
        for name in names & self._names.keys():
            finder: Any = _Finder()
            with contextlib.suppress(LimitPassed):
                encode(self._names[name], finder)
            objects = finder.found
            (self._objects.add if objects else self._objects.discard)(name)
            self.stand_ins.discard(name)
            is_stand_in = all(callable(one) and not isinstance(one, type) for one in objects)
            if not objects or (self._is_unseeded and is_stand_in):
                offered.add(name)
                if any(type(one) is not FunctionType for one in objects):
                    self.stand_ins.add(name)
        return offered

    def used_by_both(self, test: Test) -> set[str]:
        """A generator is left out: it may move on for one side alone."""
        names = test.provided_data & self._mentioned
        return {name for name in names if not state_of(self._names.get(name))}

    def changed_by_learner(self, names: Set[str], tracks: bool = False) -> set[str]:
        """With `tracks`, the test will know the others when an answer hands them back."""
        session, changed = self._names.session, set()
        for name in sorted(names & self._names.keys() - self._objects):
            session.begin_step(tracks=tracks)
            with contextlib.suppress(Unsupported, LearnerLost, LimitPassed):
                if not session.holds_provided(name, self._names[name]):
                    changed.add(name)
        return changed

"""Provided data, of which a test uses the master's copy while an answer uses the learner's."""

import contextlib
import math
import os
import random
from collections.abc import Iterator, Set
from types import FunctionType

import numpy as np

from autograder.judge.exchange import Unsupported
from autograder.judge.link import LearnerLost
from autograder.judge.namespace import Namespace
from autograder.judge.remote import Remote
from autograder.judge.results import Verdict
from autograder.judge.streams import SharedStreams
from autograder.limits import LimitPassed
from autograder.notebooks.plan import Step, Test
from autograder.sandbox.footprint import UNKNOWN, Reader
from autograder.sandbox.surroundings import files_in
from autograder.wire.codec import other_than_data
from autograder.wire.streams import GLOBALS, state_of


def digest_of(names: Namespace, name: str) -> bytes:
    reader = Reader(os.getcwd(), stand_ins=Remote, looks_around=False, room=math.inf)
    return reader.footprint(names, [name], is_seeded=False)


def _file_times() -> set[tuple[str, int]]:
    return {(file.name, file.stat().st_mtime_ns) for file in files_in(os.curdir)}


def _is_scalar(value: object) -> bool:
    return value is None or isinstance(value, str | int | float)


class Provided:
    """`mentioned` are the words of the learner's `own_code`. `entropy` seeds the unseeded."""

    def __init__(
        self, names: Namespace, own_code: str, mentioned: set[str], entropy: random.Random
    ) -> None:
        self._names, self._own_code, self._entropy = names, own_code, entropy
        self._mentioned = mentioned
        # Of the last cell:
        self._may_differ = False  # its results, by draws that were made apart or by a setting
        self._drew_apart = False  # in spite of the same seeds
        self._made: set[str] = set()  # or changed
        self._reached: set[str] = set()  # views of that, which the learner may have as copies
        self._learner_changed: set[str] = set()  # among its inputs
        self._aliases: dict[str, set[str]] = {}  # of each input, which the learner has too
        # Of all so far:
        self._has_differed = False  # later cells may get those draws from a file or a class
        self._from_changed_data: set[str] = set()  # so the learner's copy was left alone
        self._overwritten: set[str] = set()  # though it came from data that they had changed
        self._drawn_files: set[str] = set()  # of which the learner has another
        self._objects: set[str] = set()  # not data, so the two cannot be compared
        self._stand_ins: set[str] = set()  # objects that the learner can only call
        self._apart: set[str] = set()  # may differ, and cannot be handed over

    def compare_inputs(self, step: Step, has_answered: bool) -> None:
        """Before the learner's process runs the cell."""
        inputs = step.inputs & self._names.keys() - self._apart
        self._aliases = {name: self._other_names_of(name) for name in inputs}
        suspects = {*filter(self._can_be_changed, inputs.union(*self._aliases.values()))}
        suspects |= inputs & step.settable
        changed = self.changed_by_learner(suspects) if has_answered else set()
        self._aliases = {name: others - changed for name, others in self._aliases.items()}
        self._learner_changed = changed & inputs
        self._from_changed_data |= changed

    def _can_be_changed(self, name: str) -> bool:
        if _is_scalar(value := self._names[name]):
            is_own_folder = type(value) is str and os.getcwd() in value
            return not is_own_folder and name in self._mentioned | self._from_changed_data
        return name in self._objects or not (state_of(value) or other_than_data(value))

    def _other_names_of(self, name: str) -> set[str]:
        """With its views, which a change in place also reaches. A test's own may be secret."""
        value = self._names[name]
        return {
            other
            for other, one in self._names.items()
            if other not in self._names.bound_by_tests
            and not _is_scalar(one)
            and (
                one is value
                or (type(one) is type(value) is np.ndarray and np.may_share_memory(one, value))
            )
        }

    @contextlib.contextmanager
    def being_made(self, step: Step, streams: SharedStreams) -> Iterator[None]:
        def states() -> dict[str, object]:
            unshared = GLOBALS.keys() - streams.generators.keys()
            return {"": self._entropy.getstate()} | {n: state_of(GLOBALS[n]) for n in unshared}

        before, files = states(), _file_times()
        digests = {name: digest_of(self._names, name) for name in step.handled & self._names.keys()}
        self._drew_apart = False
        yield
        drew = self._drew_apart or any(now != before.get(name) for name, now in states().items())
        # Another seed or size does no harm once the data is replaced, but a new column would go.
        kinds = {_is_scalar(self._names.get(name)) for name in self._learner_changed}
        self._may_differ = (
            drew or streams.have_parted or bool(step.inputs & self._apart) or kinds == {True}
        )
        self._made = set(step.made)
        self._reached = set()
        for name, digest in digests.items():
            if digest == UNKNOWN or digest != digest_of(self._names, name):
                self._made |= self._aliases.get(name, set()) | {name}
                self._reached |= self._aliases.get(name, set()) - {name}
        if self._may_differ:
            # A cell such as `print(df.sample(3))` leaves nothing behind.
            made_a_generator = self._entropy.getstate() != before[""]
            self._has_differed |= bool(
                self._made or step.capturing or step.has_effect or made_a_generator
            )
            self._apart |= step.capturing | step.released
            self._drawn_files |= {name for name, _ in _file_times() - files}

    def confirm_alike(self, step: Step, drew_as_much: bool) -> None:
        """The learner may have their own `random`, or their own version of a provided function."""
        names = set() if self._learner_changed else (step.made | step.handled) & self._names.keys()
        data = {name for name in names if not other_than_data(self._names[name])}
        self._drew_apart = not drew_as_much or bool(self.changed_data(data))

    def to_offer(self, step: Step, edited: bool) -> set[str]:
        """What the learner should take in place of their own results of the cell."""
        offered = self._worth_offering(step)
        self._overwritten -= step.made
        if edited:
            self._apart |= self._made if self._may_differ else set()
            return set()
        if self._learner_changed and self._may_differ:
            self._overwritten |= offered
        elif self._learner_changed:
            self._from_changed_data |= self._made
            return {name for name in offered if state_of(self._names[name])}
        return offered

    def _worth_offering(self, step: Step) -> set[str]:
        """An object would reach the learner as a bare function, so theirs stays if it can."""
        offered = {name for name in step.read_later & step.made if state_of(self._names.get(name))}
        candidates = self._made if self._has_differed else step.shared | self._reached
        for name in candidates & self._names.keys():
            objects = other_than_data(self._names[name])
            (self._objects.add if objects else self._objects.discard)(name)
            self._stand_ins.discard(name)
            self._apart.discard(name)
            can_stand_in = all(callable(one) and not isinstance(one, type) for one in objects)
            if not objects or (self._has_differed and can_stand_in):
                offered.add(name)
                if any(type(one) is not FunctionType for one in objects):
                    self._stand_ins.add(name)
            elif self._has_differed and not all(isinstance(one, type) for one in objects):
                self._apart.add(name)
        return offered

    def vacuous_check(self, test: Test) -> str:
        if test.learner_names and (names := test.told_apart & test.provided_data & self._objects):
            return f"the test needs `is not` on the provided `{min(names)}`, which is not data"
        return ""

    def doubt_on(self, failure: Verdict, test: Test) -> str:
        """Why the failure may come from the two sides' having different data."""
        is_misused = failure.error not in ("AssertionError", "NotImplementedError")
        if is_misused and (names := self._stand_ins & self._mentioned):
            return (
                f"the provided `{min(names)}` is made of unseeded draws, so it can only be called"
            )
        if failure.error == "NotImplementedError":
            return ""
        if self._overwritten:
            return f"the provided `{min(self._overwritten)}` lacks the learner's changes"
        if names := {name for name in self._drawn_files if name in self._own_code}:
            return f"the provided file `{min(names)}` is drawn unseeded, and differs for the test"
        if failure.unanswered:
            return ""
        if test.provided_data and (names := self._apart & (self._mentioned | test.learner_names)):
            return (
                f"the provided `{min(names)}` is made of unseeded draws, which differ for the test"
            )
        names = self.changed_by_learner(self.used_by_both(test))
        return (
            f"the learner changed the provided `{min(names)}`, which the test uses" if names else ""
        )

    def note_objects(self, step: Step) -> None:
        renewed = step.made | (step.handled - self._learner_changed)
        for name in sorted(renewed & self._objects & self._mentioned):
            self._names.session.digests[name] = self._digest(name)

    def used_by_both(self, test: Test) -> set[str]:
        """A generator is left out: it may move on for one side alone."""
        names = test.provided_data & (self._mentioned | self._from_changed_data)
        return {name for name in names if not state_of(self._names.get(name))}

    def changed_data(self, names: Set[str], tracks: bool = False) -> set[str]:
        """With `tracks`, the test will know the others when an answer hands them back."""
        session, changed = self._names.session, set()
        for name in sorted(names & self._names.keys() - self._objects):
            session.begin_step(tracks=tracks)
            with contextlib.suppress(Unsupported, LearnerLost, LimitPassed):
                if not session.holds_provided(name, self._names[name]):
                    changed.add(name)
        return changed

    def changed_by_learner(self, names: Set[str]) -> set[str]:
        digests = self._names.session.digests
        objects = sorted(names & self._objects & digests.keys())
        return self.changed_data(names) | {n for n in objects if self._digest(n) != digests[n]}

    def _digest(self, name: str) -> object:
        self._names.session.begin_step()
        with contextlib.suppress(Unsupported, LearnerLost):
            return self._names.session.ask("digest", name).value
        return UNKNOWN

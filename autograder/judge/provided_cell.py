"""One provided cell, run in both processes, and which of its results the learner must be given."""

import contextlib
import math
import os
from collections.abc import Iterator
from types import FunctionType

import numpy as np

from autograder.judge.namespace import Namespace
from autograder.judge.provided import Provided
from autograder.judge.remote import Remote
from autograder.judge.streams import SharedStreams
from autograder.notebooks.plan import Step
from autograder.sandbox.footprint import UNKNOWN, Reader
from autograder.sandbox.surroundings import files_in
from autograder.wire.codec import other_than_data
from autograder.wire.streams import NEW_SEEDS, SOURCES, state_of


def digest_of(names: Namespace, name: str) -> bytes:
    reader = Reader(os.getcwd(), stand_ins=Remote, looks_around=False, room=math.inf)
    return reader.footprint(names, [name], is_seeded=False)


def _file_times() -> set[tuple[str, int]]:
    return {(file.name, file.stat().st_mtime_ns) for file in files_in(os.curdir)}


def _is_scalar(value: object) -> bool:
    return value is None or isinstance(value, str | int | float)


class ProvidedCell:
    """Made before the learner's process runs the cell, while its inputs can still be compared."""

    def __init__(self, step: Step, provided: Provided, has_answered: bool) -> None:
        self._step, self._provided, self._names = step, provided, provided.names
        self._may_differ = False  # its results, by draws that were made apart or by a setting
        self._drew_apart = False  # in spite of the same seeds
        self._made = set(step.made)  # or changed
        self._reached: set[str] = set()  # views of that, which the learner may have as copies

        inputs = step.inputs & self._names.keys() - provided.apart
        aliases = {name: self._other_names_of(name) for name in inputs}
        suspects = {*filter(self._can_be_changed, inputs.union(*aliases.values()))}
        suspects |= inputs & step.settable
        changed = provided.changed_by_learner(suspects) if has_answered else set()
        self._aliases = {name: others - changed for name, others in aliases.items()}
        self._changed_inputs = changed & inputs
        provided.from_changed_data |= changed

    def _can_be_changed(self, name: str) -> bool:
        provided = self._provided
        if _is_scalar(value := self._names[name]):
            is_own_folder = type(value) is str and os.getcwd() in value
            return not is_own_folder and name in provided.mentioned | provided.from_changed_data
        return name in provided.objects or not (state_of(value) or other_than_data(value))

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
    def running(self, streams: SharedStreams) -> Iterator[None]:
        """Around the judge's run of the cell."""

        def states() -> dict[str, object]:
            return {n: state_of(rng) for n, rng in SOURCES.items() if n not in streams.generators}

        step, provided = self._step, self._provided
        before, files = states(), _file_times()
        digests = {name: digest_of(self._names, name) for name in step.handled & self._names.keys()}
        yield
        drew = self._drew_apart or any(now != before.get(name) for name, now in states().items())
        # Another seed or size does no harm once the data is replaced, but a new column would go.
        kinds = {_is_scalar(self._names.get(name)) for name in self._changed_inputs}
        self._may_differ = (
            drew or streams.have_parted or bool(step.inputs & provided.apart) or kinds == {True}
        )
        for name, digest in digests.items():
            if digest == UNKNOWN or digest != digest_of(self._names, name):
                self._made |= self._aliases.get(name, set()) | {name}
                self._reached |= self._aliases.get(name, set()) - {name}
        if self._may_differ:
            # A cell such as `print(df.sample(3))` leaves nothing behind.
            made_a_generator = states()[NEW_SEEDS] != before[NEW_SEEDS]
            provided.has_differed |= bool(
                self._made or step.capturing or step.has_effect or made_a_generator
            )
            provided.apart |= step.capturing | step.released
            provided.drawn_files |= {name for name, _ in _file_times() - files}

    def confirm_alike(self, drew_as_much: bool) -> None:
        """The learner may have their own `random`, or their own version of a provided function."""
        names = set() if self._changed_inputs else self._step.made | self._step.handled
        data = {n for n in names & self._names.keys() if not other_than_data(self._names[n])}
        self._drew_apart = not drew_as_much or bool(self._provided.changed_data(data))

    @property
    def changed_in_place(self) -> set[str]:
        """The learner may have other names for these, which must see the change."""
        return set() if self._changed_inputs else self._made - self._step.made

    def to_offer(self, edited: bool) -> set[str]:
        """What the learner should take in place of their own results of the cell."""
        offered, provided = self._worth_offering(), self._provided
        provided.overwritten -= self._step.made
        if edited:
            provided.apart |= self._made if self._may_differ else set()
            return set()
        if self._changed_inputs and self._may_differ:
            provided.overwritten |= offered
        elif self._changed_inputs:
            provided.from_changed_data |= self._made
            return {name for name in offered if state_of(self._names[name])}
        return offered

    def _worth_offering(self) -> set[str]:
        """An object would reach the learner as a bare function, so theirs stays if it can."""
        step, provided = self._step, self._provided
        offered = {name for name in step.read_later & step.made if state_of(self._names.get(name))}
        candidates = self._made if provided.has_differed else step.shared | self._reached
        for name in candidates & self._names.keys():
            objects = other_than_data(self._names[name])
            (provided.objects.add if objects else provided.objects.discard)(name)
            provided.stand_ins.discard(name)
            provided.apart.discard(name)
            can_stand_in = all(callable(one) and not isinstance(one, type) for one in objects)
            if not objects or (provided.has_differed and can_stand_in):
                offered.add(name)
                if any(type(one) is not FunctionType for one in objects):
                    provided.stand_ins.add(name)
            elif provided.has_differed and not all(isinstance(one, type) for one in objects):
                provided.apart.add(name)
        return offered

    def note_objects(self) -> None:
        """As the learner now has them, so that a later change can be told."""
        provided = self._provided
        renewed = self._step.made | (self._step.handled - self._changed_inputs)
        if self._step.calls & provided.rebound:
            provided.of_own_functions |= renewed & provided.objects
        for name in sorted(renewed & provided.objects & provided.mentioned):
            self._names.session.digests[name] = provided.learner_digest(name)

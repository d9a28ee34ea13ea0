"""The learner's process of a sitting. One that is lost is replaced, and brought to its place."""

import contextlib
import copy
import functools
import itertools
from collections.abc import Callable, Iterator
from typing import Any

from autograder import limits
from autograder.judge.exchange import Unsupported
from autograder.judge.link import LearnerLink, LearnerLost
from autograder.judge.namespace import Namespace
from autograder.judge.results import Case
from autograder.judge.session import Session
from autograder.judge.streams import SharedStreams
from autograder.limits import LimitPassed
from autograder.wire.codec import other_than_data
from autograder.wire.messages import Reply
from autograder.wire.streams import state_of
from autograder.wire.verbs import Verb

_MISHAPS = (Exception, Unsupported, LearnerLost, LimitPassed)


class Candidate:
    """Keeps `names.session` on the current process."""

    def __init__(
        self, start: Callable[[], LearnerLink], names: Namespace, streams: SharedStreams, case: Case
    ) -> None:
        self.unrepeated: set[str] = set()  # variables whose changes a restart has lost
        self.unsent: set[str] = set()  # data that was too large to hand over
        self._start, self._names, self._streams, self._case = start, names, streams, case
        self._history: list[Callable[[], object]] = []
        self._given: set[str] = set()
        self._restarts = 0
        self._cpu_of_the_lost = 0.0
        self._connect()

    @property
    def _session(self) -> Session:
        return self._names.session

    def exhausted(self) -> str:
        """Replaces a lost process. Returns the limit that forbids going on, if any."""
        while True:
            link = self._session.link
            allowance = self._case.limits.notebook_seconds
            if self._cpu_of_the_lost + link.cpu_seconds > allowance:
                return f"the limit of {allowance:g} CPU seconds in all"
            if not link.lost:
                return ""
            if self._restarts == limits.RESTARTS:
                return f"the limit of {limits.RESTARTS} restarts"
            self._restarts += 1
            self._cpu_of_the_lost += link.cpu_seconds
            link.close()
            self.unrepeated |= self._session.copies.changed | self._names.replaced.in_force()
            self._connect()
            self._replay()

    def run_cell(self, index: int, source: str, quiet: bool, seeds: dict[str, int | None]) -> Reply:
        self._session.begin_step()
        states, code = self._streams.states(), self._case.compiled.get(index, b"")
        reply = self._session.ask("run", index, source, quiet, code, seeds)
        if states:
            self._history.append(lambda: self._session.link.ask("report", streams=states))
        self._history.append(lambda: self._session.ask("run", index, source, True, b"", seeds))
        return reply

    def run_imports(self, source: str) -> None:
        if source and not self.exhausted():
            self._do_and_record(lambda: self._session.ask("run", -1, source, True))

    def give(self, name: str, in_place: bool) -> None:
        """The judge's value of that name."""
        if self.exhausted():
            return
        self._given.add(name)
        value = self._names[name]
        is_data = not other_than_data(value)
        # A replay needs the value as it is now, since later cells may change it in place.
        as_it_is = copy.deepcopy(value) if is_data and not state_of(value) else value
        values = itertools.chain([value], itertools.repeat(as_it_is))
        action = functools.partial(self._hand_over, name, values, in_place)
        if self._do_and_record(action):
            self._names.bound_by_tests.discard(name)
        elif is_data:
            self.unsent.add(name)

    def enquire(self, verb: Verb, *arguments: Any) -> Reply:
        """Outside any test. The reply is empty if the process cannot answer."""
        if not self.exhausted():
            self._session.begin_step()
            with contextlib.suppress(LearnerLost, Unsupported):
                return self._session.ask(verb, *arguments)
        return Reply()

    def _connect(self) -> None:
        names, spelled = self._names, self._case.plan.attributes
        names.session = Session(self._start(), names, self._streams, spelled)

    def _hand_over(self, name: str, values: Iterator[object], in_place: bool) -> None:
        if not self._session.bind_if_held(name, value := next(values)):
            self._session.bind(name, value, in_place)

    def _do_and_record(self, action: Callable[[], object]) -> bool:
        # These are courtesies. If one cannot be done, the tests that need it will say so.
        with contextlib.suppress(*_MISHAPS):
            action()
            self._history.append(action)
            return True
        return False

    def _replay(self) -> None:
        # Its cells draw from the states that were recorded, and not from the judge's.
        streams, shared = self._streams, self._streams.generators
        for action in list(self._history):
            self._session.begin_step()
            streams.generators = {}
            try:
                action()
            except LearnerLost:
                self._history.remove(action)
                break
            except _MISHAPS:
                continue
        streams.generators, streams.agreed = shared, {}
        # A test's changes are repeated from the judge's own objects.
        for name in sorted(self._given & self._names.keys() - shared.keys()):
            with contextlib.suppress(*_MISHAPS):
                if name not in self._names.bound_by_tests:
                    self._session.bind_if_held(name, self._names[name])

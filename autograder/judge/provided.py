"""Provided data, of which a test uses the master's copy while an answer uses the learner's."""

import contextlib
from collections.abc import Set

from autograder.judge.exchange import Unsupported
from autograder.judge.link import LearnerLost
from autograder.judge.namespace import Namespace
from autograder.judge.results import Verdict
from autograder.limits import LimitPassed
from autograder.notebooks.names import loosely_bound
from autograder.notebooks.plan import Test
from autograder.sandbox.footprint import UNKNOWN
from autograder.wire.streams import state_of


class Provided:
    """Where the two copies may differ. `mentioned` are the words of the learner's `own_code`."""

    def __init__(
        self, names: Namespace, own_code: str, mentioned: set[str], unsent: set[str]
    ) -> None:
        self.names, self.mentioned = names, mentioned
        self.rebound = loosely_bound(own_code)
        self.has_differed = False  # later cells may get those draws from a file or a class
        self.from_changed_data: set[str] = set()  # so the learner's copy was left alone
        self.overwritten: set[str] = set()  # though it came from data that they had changed
        self.drawn_files: set[str] = set()  # of which the learner has another
        self.objects: set[str] = set()  # not data, so the two cannot be compared
        self.stand_ins: set[str] = set()  # objects that the learner can only call
        self.apart: set[str] = set()  # may differ, and cannot be handed over
        self.unsent = unsent  # data that differs, and is too large to hand over
        self.of_own_functions: set[str] = set()  # objects, made with the learner's own helpers

    def vacuous_check(self, test: Test) -> str:
        if test.learner_names and (names := test.told_apart & test.provided_data & self.objects):
            return f"the test needs `is not` on the provided `{min(names)}`, which is not data"
        return ""

    def doubt_on(self, failure: Verdict, test: Test) -> str:
        """Why the failure may come from the two sides' having different data."""
        is_misused = failure.error not in ("AssertionError", "NotImplementedError")
        if is_misused and (names := self.stand_ins & self.mentioned):
            return (
                f"the provided `{min(names)}` is made of unseeded draws, so it can only be called"
            )
        if failure.error == "NotImplementedError":
            return ""
        if self.overwritten:
            return f"the provided `{min(self.overwritten)}` lacks the learner's changes"
        if names := self.drawn_files:
            return f"the provided file `{min(names)}` is drawn unseeded, and differs for the test"
        if failure.unanswered:
            return ""
        reached = self.mentioned | test.learner_names | self.names.forwarded
        if names := self.unsent & reached:
            return f"the learner's `{min(names)}` differs, and is too large to be replaced"
        if names := self.of_own_functions & reached & test.provided_data:
            return f"the provided `{min(names)}` is made with a function that the learner replaced"
        if test.provided_data and (names := self.apart & reached):
            return (
                f"the provided `{min(names)}` is made of unseeded draws, which differ for the test"
            )
        names = self.changed_by_learner(self.used_by_both(test))
        return (
            f"the learner changed the provided `{min(names)}`, which the test uses" if names else ""
        )

    def used_by_both(self, test: Test) -> set[str]:
        """A generator is left out: it may move on for one side alone."""
        names = test.provided_data & (self.mentioned | self.from_changed_data)
        return {name for name in names if not state_of(self.names.get(name))}

    def changed_data(self, names: Set[str], tracks: bool = False) -> set[str]:
        """With `tracks`, the test will know the others when an answer hands them back."""
        session, changed = self.names.session, set()
        for name in sorted(names & self.names.keys() - self.objects):
            session.begin_step(tracks=tracks)
            with contextlib.suppress(Unsupported, LearnerLost, LimitPassed):
                if not session.holds_provided(name, self.names[name]):
                    changed.add(name)
        return changed

    def changed_by_learner(self, names: Set[str]) -> set[str]:
        digests = self.names.session.digests
        objects = sorted(names & self.objects & digests.keys())
        return self.changed_data(names) | {
            n for n in objects if self.learner_digest(n) != digests[n]
        }

    def learner_digest(self, name: str) -> object:
        self.names.session.begin_step()
        with contextlib.suppress(Unsupported, LearnerLost):
            return self.names.session.ask("digest", name).value
        return UNKNOWN

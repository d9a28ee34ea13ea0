"""Runs hidden parts after the last cell, for as long as the wait cannot have changed them."""

from dataclasses import dataclass

from autograder.judge.results import Case, Verdict
from autograder.judge.sitting import Bookmark, Sitting
from autograder.notebooks.names import only_defines
from autograder.notebooks.plan import Test
from autograder.sandbox.footprint import UNKNOWN


@dataclass(eq=False)
class Attempt:
    test: Test
    entry: int
    before: Bookmark
    after: Bookmark
    verdict: Verdict
    # What its hidden part could reach when it began to wait.
    learner_footprint: bytes = UNKNOWN
    own_footprint: bytes = UNKNOWN


def begin_waiting(sitting: Sitting, attempt: Attempt, case: Case) -> None:
    if attempt.verdict.passed and _may_wait(attempt.test, case):
        [attempt.learner_footprint] = sitting.learner_footprints([(attempt.test, attempt.after)])
        attempt.own_footprint = sitting.own_footprint(attempt.test.reads, attempt.after)


def run_hidden_parts(sitting: Sitting, attempts: list[Attempt], case: Case) -> int:
    """Returns how many tests are decided. One that is not may change what the later ones see."""
    ready = _undisturbed(sitting, [a for a in attempts if a.learner_footprint != UNKNOWN])
    for number, attempt in enumerate(attempts):
        test, verdict, later = attempt.test, attempt.verdict, attempts[number + 1 :]
        if test.whole is None or verdict.limit or (_may_wait(test, case) and not verdict.passed):
            continue
        own_footprint = sitting.own_footprint(test.reads, attempt.after)
        if attempt not in ready or not _are_alike(own_footprint, attempt.own_footprint):
            return number
        shared = _shared_names(attempt, later)
        before = sitting.own_footprint(shared, attempt.after)
        if not _decide(sitting, attempt, case):
            return number
        # In a notebook, what a hidden part changes is there for the tests after it.
        if later and not (
            _are_alike(before, sitting.own_footprint(shared, attempt.after))
            and _undisturbed(sitting, [attempt])
        ):
            return number + 1
    return len(attempts)


def _may_wait(test: Test, case: Case) -> bool:
    return bool(test.hidden_tail) and not (case.needs and case.needs[test.grade_id].exact_order)


def _are_alike(one: bytes, other: bytes) -> bool:
    return one == other != UNKNOWN


def _undisturbed(sitting: Sitting, attempts: list[Attempt]) -> list[Attempt]:
    footprints = sitting.learner_footprints([(a.test, a.after) for a in attempts])
    pairs = zip(attempts, footprints, strict=True)
    return [attempt for attempt, now in pairs if _are_alike(now, attempt.learner_footprint)]


def _shared_names(attempt: Attempt, later: list[Attempt]) -> set[str]:
    """Those of the values that a test uses which it did not make, or which a later test uses."""
    names = attempt.after.names
    return {
        name
        for other in (attempt, *later)
        for name in other.test.inherits & attempt.test.reads & names.keys()
        if other.before.names.get(name) is names[name]
    }


def _decide(sitting: Sitting, attempt: Attempt, case: Case) -> bool:
    """Runs the hidden part. False if the test needs the second sitting after all."""
    test, visible = attempt.test, attempt.verdict
    assert test.hidden_tail
    sitting.return_to(attempt.after)
    verdict = attempt.verdict = sitting.run_test(test, test.hidden_tail, hidden=True)
    verdict.needs.attributes |= visible.needs.attributes
    if verdict.passed or verdict.limit:
        return True
    # A later cell may have changed a library, which no footprint shows.
    later = [e for e in case.script.entries[attempt.entry :] if e.by_learner and e.is_code]
    return case.needs is not None and all(only_defines(entry.source) for entry in later)

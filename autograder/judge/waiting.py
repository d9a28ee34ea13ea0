"""Runs hidden parts after the last cell, for as long as the wait cannot have changed them."""

from dataclasses import dataclass, field

from autograder.judge.remote import Remote
from autograder.judge.results import Case, Verdict
from autograder.judge.sitting import Bookmark, Sitting
from autograder.notebooks.names import only_defines
from autograder.notebooks.plan import Test
from autograder.sandbox.footprint import UNKNOWN, Reader


@dataclass(eq=False)
class Attempt:
    test: Test
    entry: int
    before: Bookmark
    after: Bookmark
    verdict: Verdict
    changed_variables: bool
    # What its hidden part could reach when it began to wait.
    learner_footprint: bytes = UNKNOWN
    own_footprint: bytes = UNKNOWN
    handles: list[int] = field(default_factory=list)  # of the learner's objects in the judge's data


def begin_waiting(sitting: Sitting, attempt: Attempt, case: Case) -> None:
    if attempt.verdict.passed and _may_wait(attempt.test, case):
        reader, after = _reader(sitting, case), attempt.after
        attempt.own_footprint = reader.footprint(after.names, attempt.test.reads, after.is_seeded)
        attempt.handles = [one._handle for one in reader.stand_ins_met]
        [attempt.learner_footprint] = _learner_footprints(sitting, [attempt])


def run_hidden_parts(sitting: Sitting, attempts: list[Attempt], case: Case) -> int:
    """Returns how many tests are decided. One that is not may change what the later ones see."""
    ready = _undisturbed(sitting, [a for a in attempts if a.learner_footprint != UNKNOWN])
    for number, attempt in enumerate(attempts):
        test, verdict, is_last = attempt.test, attempt.verdict, attempt is attempts[-1]
        if test.whole is None or verdict.limit or (_may_wait(test, case) and not verdict.passed):
            continue
        own_footprint = _own_footprint(sitting, test.reads, attempt.after, case)
        if attempt not in ready or not _are_alike(own_footprint, attempt.own_footprint):
            return number
        before = not is_last and _effects(sitting, attempt, case)
        if not _decide(sitting, attempt, case):
            return number
        # In a notebook, what a hidden part changes is there for the tests after it.
        if before and not (
            before[0] != UNKNOWN
            and before == _effects(sitting, attempt, case)
            and _undisturbed(sitting, [attempt])
        ):
            return number + 1
    return len(attempts)


def _may_wait(test: Test, case: Case) -> bool:
    return bool(test.hidden_tail) and not (case.needs and case.needs[test.grade_id].exact_order)


def _are_alike(one: bytes, other: bytes) -> bool:
    return one == other != UNKNOWN


def _undisturbed(sitting: Sitting, attempts: list[Attempt]) -> list[Attempt]:
    footprints = _learner_footprints(sitting, attempts)
    pairs = zip(attempts, footprints, strict=True)
    return [attempt for attempt, now in pairs if _are_alike(now, attempt.learner_footprint)]


def _learner_footprints(sitting: Sitting, attempts: list[Attempt]) -> list[bytes]:
    """Of what each test can reach in the learner's process.

    A learner who forges one is tested after the later cells, which they could have moved up.
    """
    wanted = [(list(a.test.learner_names), a.after.is_seeded, a.handles) for a in attempts]
    found = sitting.candidate.enquire("footprints", *wanted).value if wanted else []
    return found if type(found) is list and len(found) == len(wanted) else [UNKNOWN] * len(wanted)


def _own_footprint(sitting: Sitting, names: set[str], bookmark: Bookmark, case: Case) -> bytes:
    """Of the judge's data, which the learner's code changes when it changes its arguments."""
    return _reader(sitting, case).footprint(bookmark.names, names, bookmark.is_seeded)


def _reader(sitting: Sitting, case: Case) -> Reader:
    # No learner can change the judge's surroundings.
    return Reader(sitting.scratch, stand_ins=Remote, looks_around=case.needs is None)


def _effects(sitting: Sitting, attempt: Attempt, case: Case) -> tuple[bytes, int]:
    """What, in the judge, a hidden part could change for the cells after it."""
    data = _own_footprint(sitting, attempt.test.shares, attempt.after, case)
    return data, sitting.streams.seedings


def _decide(sitting: Sitting, attempt: Attempt, case: Case) -> bool:
    """Runs the hidden part. False if the test needs the second sitting after all."""
    test, visible = attempt.test, attempt.verdict
    assert test.hidden_tail
    sitting.return_to(attempt.after)
    verdict = attempt.verdict = sitting.run_test(test, test.hidden_tail, hidden=True)
    verdict.needs.add(visible.needs)
    if verdict.passed or verdict.limit:
        return True
    if verdict.doubt and test.provided_data:  # which a later cell may have replaced
        return False
    # A later cell may have changed a library, which no footprint shows.
    later = [e for e in case.script.entries[attempt.entry :] if e.by_learner and e.is_code]
    return case.needs is not None and all(only_defines(entry.source) for entry in later)

"""Decides every test of one notebook.

All that the feedback shows of the learner's output is collected before the first hidden input is
sent, so code cannot save one and print it later. A hidden part then runs in the same process, if
nothing that it can reach has changed while it waited. Otherwise that test and all after it are
decided in a second, silent sitting that follows the master's order exactly.
"""

import socket
from dataclasses import dataclass
from itertools import takewhile

from autograder.judge.doubts import add_doubts
from autograder.judge.results import Case, Needs, Ruling, Verdict
from autograder.judge.sitting import Bookmark, Sitting
from autograder.notebooks.names import loosely_bound, only_defines
from autograder.notebooks.plan import Test
from autograder.sandbox.footprint import UNKNOWN


class MasterFailed(Exception):
    def __init__(self, position: int, error: BaseException) -> None:
        super().__init__(f"{type(error).__name__}: {error}")
        self.position = position


@dataclass(eq=False)
class _Attempt:
    test: Test
    entry: int
    before: Bookmark
    after: Bookmark
    verdict: Verdict
    # What its hidden part could reach when it began to wait.
    learner_footprint: bytes = UNKNOWN
    own_footprint: bytes = UNKNOWN

    @property
    def place(self) -> tuple[Test, Bookmark]:
        return self.test, self.after


def examine(case: Case, zygote: socket.socket, root: str) -> Ruling:
    with Sitting(case, zygote, root, quiet=False) as first:
        attempts = _play(first, case, secret=False, last=len(case.script.entries))
        decided = _run_hidden_parts(first, attempts, case)
    ruling = Ruling({a.test.grade_id: a.verdict for a in attempts}, first.runs, first.unsettled)
    if undecided := [attempt for attempt in attempts[decided:] if not attempt.verdict.limit]:
        with Sitting(case, zygote, root, quiet=True) as second:
            second.fatal_entries = set(first.fatal_entries)
            stopped = frozenset(a.test.grade_id for a in attempts if a.verdict.limit)
            replayed = _play(second, case, True, undecided[-1].entry, stopped)
        ruling.unsettled |= second.unsettled
        final = {attempt.test.grade_id: attempt.verdict for attempt in replayed}
        for attempt in undecided:
            grade_id = attempt.test.grade_id
            ruling.verdicts[grade_id] = _most_telling(attempt.verdict, final[grade_id])
    for test in case.plan.tests:
        add_doubts(ruling.verdicts[test.grade_id], test, case, first.runs, first.cell_doubt)
    return ruling


def _play(
    sitting: Sitting, case: Case, secret: bool, last: int, skipped: frozenset[str] = frozenset()
) -> list[_Attempt]:
    """Cells and tests in the master's order, up to entry `last`, with one retry of some tests."""
    attempts: list[_Attempt] = []
    waiting: list[_Attempt] = []

    def run(test: Test) -> Verdict:
        if secret and test.whole:
            return sitting.run_test(test, test.whole, hidden=True)
        return sitting.run_test(test, test.visible, hidden=secret)

    def begin_waiting(attempt: _Attempt) -> None:
        if not secret and attempt.verdict.passed and _may_wait(attempt.test, case):
            [attempt.learner_footprint] = sitting.learner_footprints([attempt.place])
            if case.needs is None:  # the judge's own data fares alike for the whole class
                attempt.own_footprint = sitting.own_footprint(attempt.test)

    def retry(due: list[_Attempt], entry: int) -> None:
        waiting[:] = [attempt for attempt in waiting if attempt not in due]
        due = [attempt for attempt in due if _deserves_retry(attempt, case, entry)]
        if not due:
            return
        # A cell that came before a definition that it uses can succeed now.
        tested = {name for attempt in due for name in attempt.test.learner_names}
        for index, cell_run in list(sitting.runs.items()):
            # Before the end, an unrelated one could undo what later tests will read.
            if cell_run.error == "NameError" and (
                entry == end or loosely_bound(case.script.entries[index].source) & tested
            ):
                sitting.run_entry(index)
        now = sitting.bookmark()
        for attempt in due:
            sitting.return_to(attempt.before)
            verdict = run(attempt.test)
            if verdict.score >= attempt.verdict.score:
                attempt.verdict, attempt.after = verdict, sitting.bookmark()
                begin_waiting(attempt)
        sitting.return_to(now)

    end = len(case.script.entries)
    for index, entry in enumerate(case.script.entries):
        if index > last and not waiting:
            return attempts
        step = None if entry.position is None else case.plan.steps[entry.position]
        if step:
            # Once the master reuses a name, what it holds answers another question.
            retry([a for a in waiting if a.test.learner_names & step.released], index)
        if entry.is_code and not (step and step.test):
            sitting.run_entry(index)
        if step is None or entry.position is None:
            continue
        try:
            sitting.follow(step, edited=entry.position in case.script.edited)
        except Exception as error:
            raise MasterFailed(entry.position, error) from error
        if step.test and step.test.grade_id not in skipped and index <= last:
            before = sitting.bookmark()
            verdict = run(step.test)
            attempts.append(_Attempt(step.test, index, before, sitting.bookmark(), verdict))
            if _deserves_retry(attempts[-1], case, end):
                waiting.append(attempts[-1])
            sitting.share_visible_names(step.test)
            begin_waiting(attempts[-1])
    retry(list(waiting), end)
    return attempts


def _deserves_retry(attempt: _Attempt, case: Case, end: int) -> bool:
    """The answer may be further down: a name was missing, or a cell of the learner's rebinds it."""
    if attempt.verdict.passed:
        return False
    later = [e for e in case.script.entries[attempt.entry : end] if e.by_learner and e.is_code]
    if attempt.verdict.unanswered:
        return bool(later)
    own = [entry for entry in later if entry.position is None]
    return any(loosely_bound(entry.source) & attempt.test.learner_names for entry in own)


def _may_wait(test: Test, case: Case) -> bool:
    return bool(test.hidden_tail) and not (case.needs and case.needs[test.grade_id].exact_order)


def _run_hidden_parts(sitting: Sitting, attempts: list[_Attempt], case: Case) -> int:
    """Returns how many tests are decided. One that is not may change what the later ones see."""
    waited = [a for a in attempts if a.verdict.passed and _may_wait(a.test, case)]
    ready = _undisturbed(sitting, waited)

    def is_decided(attempt: _Attempt) -> bool:
        if attempt in waited:
            return attempt in ready and _decide_now(sitting, attempt, case)
        return not attempt.test.whole or _may_wait(attempt.test, case) or attempt.verdict.limit

    decided = list(takewhile(is_decided, attempts))
    # In a notebook, what a hidden part changes is there for the tests after it.
    followed = [attempt for attempt in decided[:-1] if attempt in waited]
    if _undisturbed(sitting, followed) != followed:
        return attempts.index(followed[0]) + 1
    return len(decided)


def _undisturbed(sitting: Sitting, attempts: list[_Attempt]) -> list[_Attempt]:
    footprints = sitting.learner_footprints([attempt.place for attempt in attempts])
    pairs = zip(attempts, footprints, strict=True)
    return [attempt for attempt, now in pairs if now == attempt.learner_footprint != UNKNOWN]


def _decide_now(sitting: Sitting, attempt: _Attempt, case: Case) -> bool:
    """Runs the hidden part. False if the test needs the second sitting after all."""
    test, visible = attempt.test, attempt.verdict
    assert test.hidden_tail
    sitting.return_to(attempt.after)
    if case.needs is None and not sitting.own_footprint(test) == attempt.own_footprint != UNKNOWN:
        return False
    verdict = attempt.verdict = sitting.run_test(test, test.hidden_tail, hidden=True)
    verdict.needs.attributes |= visible.needs.attributes
    if verdict.passed or verdict.limit:
        return True
    # A later cell may have changed a library, which no footprint shows.
    later = [e for e in case.script.entries[attempt.entry :] if e.by_learner and e.is_code]
    return case.needs is not None and all(only_defines(entry.source) for entry in later)


def _most_telling(first: Verdict, final: Verdict) -> Verdict:
    """The second sitting gives the score. A visible failure, if there was one, explains it best."""
    final.needs = Needs(final.needs.attributes | first.needs.attributes, exact_order=True)
    visible_failure = not first.passed and not first.hidden
    same_outcome = not final.doubt and (first.score, first.error) == (final.score, final.error)
    return first if visible_failure and same_outcome and not first.doubt else final

"""Decides every test of one notebook.

All that the feedback shows of the learner's output is collected before the first hidden input is
sent, so code cannot save one and print it later. A hidden part then runs in the same process, if
nothing that it can reach has changed while it waited. Otherwise that test and all after it are
decided in a second, silent sitting that follows the master's order exactly. A new judge takes that,
since the first sitting may have changed this one's modules and settings.
"""

import socket
from operator import attrgetter

from autograder.judge.doubts import add_doubts
from autograder.judge.results import Case, Report, Ruling, Verdict
from autograder.judge.sitting import Sitting
from autograder.judge.waiting import Attempt, begin_waiting, run_hidden_parts
from autograder.notebooks.names import loosely_bound
from autograder.notebooks.plan import Test


class MasterFailed(Exception):
    def __init__(self, position: int, error: BaseException) -> None:
        super().__init__(f"{type(error).__name__}: {error}")
        self.position = position


def examine(case: Case, zygote: socket.socket, root: str) -> Report:
    report = (_second_sitting if case.so_far else _first_sitting)(case, zygote, root)
    for test in () if report.undecided else case.plan.tests:
        add_doubts(report.ruling, test, case, report.cell_doubt)
    return report


def _first_sitting(case: Case, zygote: socket.socket, root: str) -> Report:
    with Sitting(case, zygote, root, quiet=False) as sitting:
        attempts = _play(sitting, case, secret=False, last=len(case.script.entries))
        decided = run_hidden_parts(sitting, attempts, case)
    return Report(
        Ruling({a.test.grade_id: a.verdict for a in attempts}, sitting.runs, sitting.unsettled),
        undecided={a.test.grade_id: a.entry for a in attempts[decided:] if not a.verdict.limit},
        fatal_entries=sitting.fatal_entries,
        cell_doubt=sitting.cell_doubt,
    )


def _second_sitting(case: Case, zygote: socket.socket, root: str) -> Report:
    first = case.so_far
    assert first
    with Sitting(case, zygote, root, quiet=True) as sitting:
        sitting.fatal_entries = first.fatal_entries
        replayed = _play(sitting, case, secret=True, last=max(first.undecided.values()))
    ruling = first.ruling
    ruling.unsettled |= sitting.unsettled
    for attempt in replayed:
        if (grade_id := attempt.test.grade_id) in first.undecided:
            ruling.verdicts[grade_id] = _most_telling(ruling.verdicts[grade_id], attempt.verdict)
    return Report(ruling, cell_doubt=first.cell_doubt)


def _play(sitting: Sitting, case: Case, secret: bool, last: int) -> list[Attempt]:
    """Cells and tests in the master's order, up to entry `last`, with one retry of some tests."""
    attempts: list[Attempt] = []
    waiting: list[Attempt] = []

    def run(test: Test) -> Verdict:
        if secret and test.whole:
            return sitting.run_test(test, test.whole, hidden=True)
        return sitting.run_test(test, test.visible, hidden=secret)

    def retry(due: list[Attempt], entry: int) -> None:
        waiting[:] = [attempt for attempt in waiting if attempt not in due]
        due = [attempt for attempt in due if _deserves_retry(attempt, case, entry)]
        for attempt in [attempt for attempt in due if attempt.changed_variables]:
            due.remove(attempt)  # it would make its changes twice
            if _may_be_answered_below(attempt, case, entry):
                attempt.verdict.doubt = "the answer is below its test, which cannot be run twice"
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
                sitting.catch_up()
        now = sitting.bookmark()
        for attempt in due:
            sitting.return_to(attempt.before)
            verdict = run(attempt.test)
            if verdict.score >= attempt.verdict.score:
                attempt.verdict, attempt.after = verdict, sitting.bookmark()
                if not secret:
                    begin_waiting(sitting, attempt, case)
        sitting.return_to(now)

    end = len(case.script.entries)
    for index, entry in enumerate(case.script.entries):
        if index > last and not waiting:
            return attempts
        step = None if entry.position is None else case.plan.steps[entry.position]
        if step:
            # Once the master reuses a name, what it holds answers another question.
            retry([a for a in waiting if a.test.learner_names & step.released], index)
        _run_cell(sitting, case, index)
        if step and step.test and index <= last:
            sitting.candidate.run_imports(step.test.opening_imports)  # the answer may rely on them
            before = sitting.bookmark()
            verdict = run(step.test)
            changed = sitting.changed_variables
            attempts.append(Attempt(step.test, index, before, sitting.bookmark(), verdict, changed))
            if _deserves_retry(attempts[-1], case, end):
                waiting.append(attempts[-1])
            sitting.share_visible_names(step.test, index)
            if not secret:
                begin_waiting(sitting, attempts[-1], case)
    retry(list(waiting), end)
    return attempts


def _run_cell(sitting: Sitting, case: Case, index: int) -> None:
    """In the learner's process, and then the judge's part of it."""
    entry = case.script.entries[index]
    position = entry.position
    step = None if position is None else case.plan.steps[position]
    is_cell = entry.is_code and not (step and step.test)
    provided = None
    if step and step.provided and position is not None:
        provided = sitting.prepare(step, index, position)
    if is_cell:
        sitting.run_entry(index)
    if step and position is not None:
        try:
            sitting.follow(step, provided, index, edited=position in case.script.edited)
        except (Exception, SystemExit) as error:
            # It worked for the reference, so a wrong answer broke it. A notebook would go on too.
            if case.needs is None and step.is_needed:
                raise MasterFailed(position, error) from error
    if is_cell:
        sitting.catch_up()


def _deserves_retry(attempt: Attempt, case: Case, end: int) -> bool:
    """The answer may be further down: a name was missing, or a cell of the learner's rebinds it."""
    if attempt.verdict.passed:
        return False
    later = [e for e in case.script.entries[attempt.entry : end] if e.by_learner and e.is_code]
    if attempt.verdict.unanswered:
        return bool(later)
    own = [entry for entry in later if entry.position is None]
    return any(loosely_bound(entry.source) & attempt.test.learner_names for entry in own)


def _may_be_answered_below(attempt: Attempt, case: Case, end: int) -> bool:
    later = [e for e in case.script.entries[attempt.entry : end] if e.by_learner and e.is_code]
    lacks_helper = attempt.verdict.error == "NameError" and attempt.verdict.entry is not None
    return lacks_helper or any(loosely_bound(e.source) & attempt.test.learner_names for e in later)


def _most_telling(first: Verdict, final: Verdict) -> Verdict:
    """The second sitting gives the score. A visible failure, if there was one, explains it best."""
    final.needs.add(first.needs)
    final.needs.exact_order = True
    visible_failure = not first.passed and not first.hidden
    outcome = attrgetter("score", "error", "doubt")
    return first if visible_failure and outcome(first) == outcome(final) else final

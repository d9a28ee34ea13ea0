"""Reduces a student's judged notebooks to one result for each task."""

import itertools
import re
from typing import NamedTuple

from autograder.intake.choosing import Choice
from autograder.notebooks.master import Assignment, MasterNotebook, Role, digest
from autograder.notebooks.names import loosely_bound, union, words
from autograder.notebooks.plan import Plan
from autograder.notebooks.reading import laid_out, normalised
from autograder.notebooks.script import Entry, Script
from autograder.store.answers import address, answer_id
from autograder.store.records import NotebookWork, Summary, TaskResult, Work

_COMMENT = re.compile("#.*")


def summarise(master: Assignment, plans: dict[str, Plan], choice: Choice, work: Work) -> Summary:
    summary = Summary([], list(choice.notes), list(choice.doubts))
    if not work:
        return summary
    for notebook in master.notebooks:
        if notebook.name in work:
            summary.tasks += _results(notebook, plans[notebook.name], work[notebook.name])
            summary.unscored |= _unscored(notebook, work[notebook.name].script)
            summary.notes += work[notebook.name].script.notes
        else:
            summary.tasks += [TaskResult(notebook.name, c.grade_id, 0, "") for c in notebook.graded]
    return summary


def _results(master: MasterNotebook, plan: Plan, work: NotebookWork) -> list[TaskResult]:
    script = work.script
    own = [entry for entry in script.entries if entry.by_learner]
    code = [_Code(e, loosely_bound(e.source), words(e.source)) for e in own if e.is_code]
    results = []
    for place, entry in enumerate(script.entries):
        if entry.position is None or not (cell := master.cells[entry.position]).is_graded:
            continue
        result = TaskResult(master.name, cell.grade_id, None, "")
        answer = own  # a task may be done anywhere, and so may an answer that is in doubt
        if test := plan.steps[entry.position].test:
            verdict = work.ruling.verdicts[cell.grade_id]
            result.score, result.doubt = verdict.score, verdict.doubt
            answer, result.diagnosis = _reached(code, test.learner_names), verdict.hint
        elif cell.role is Role.MARKED:
            result.doubt = script.doubts.get(cell.grade_id, "")
            result.score = None if entry.by_learner or result.doubt else 0
            if not result.doubt:
                answer = _with_its_code(script, place, code) if entry.by_learner else []
        parts = [(laid_out if part.is_code else normalised)(part.source) for part in answer]
        files = script.side_digest if cell.is_code or cell.role is Role.TASK else ""
        result.answer = answer_id(
            "test" if test else "marked", digest(files, *parts), script.digest
        )
        results.append(result)
    return results


def _unscored(master: MasterNotebook, script: Script) -> dict[str, str]:
    answers = ((master.cells[e.position], e) for e in script.entries if e.position is not None)
    return {
        address((master.name, cell.grade_id)): answer_id(
            "unscored", digest(laid_out(entry.source)), script.digest
        )
        for cell, entry in answers
        if cell.role is Role.ANSWER
    }


def _with_its_code(script: Script, place: int, code: list[_Code]) -> list[Entry]:
    """A marked answer, the code added below it, and the cells that marked code uses."""
    entry, *later = script.entries[place:]
    below = [e for e in itertools.takewhile(lambda e: e.position is None, later) if e.is_code]
    used = union(words(_COMMENT.sub("", e.source)) for e in (entry, *below) if entry.is_code)
    return [entry, *below, *_reached(code, used)]


class _Code(NamedTuple):
    entry: Entry
    binds: set[str]
    words: set[str]


def _reached(code: list[_Code], names: set[str]) -> list[Entry]:
    """The cells that bind these names, and those that they use in turn."""
    reached: set[str] = set()
    while names:
        reached |= names
        names = {word for cell in code if cell.binds & names for word in cell.words} - reached
    return [cell.entry for cell in code if cell.binds & reached]

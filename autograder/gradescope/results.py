"""Words a student's results as Gradescope's results.json. Students read all of it."""

import functools
from typing import Any

import jinja2

from autograder.gradescope.settings import Visibility
from autograder.judge.results import Verdict
from autograder.notebooks.master import Assignment, MasterCell, Role
from autograder.store.records import NotebookWork, Summary, Work

Results = dict[str, Any]

FAILURE_WORDING = "failure.txt"
_MOST_CELL_ERRORS = 10


def not_graded(reasons: list[str], status: str = "needs_review") -> Results:
    """Gradescope has no empty score, so the 0 says what it is."""
    text = "\n".join(["NOT GRADED. The 0 is a placeholder, not a mark.", *reasons])
    return _results(text, [_test("NOT GRADED", text, 0, "visible", False)], status)


def graded(master: Assignment, summary: Summary, work: Work, visibility: Visibility) -> Results:
    tests = []
    for notebook in master.notebooks:
        done = work.get(notebook.name)
        for cell in (cell for cell in notebook.cells if cell.role is Role.TEST):
            missing = Verdict(message=f"{notebook.name}.ipynb was not handed in.")
            verdict = done.ruling.verdicts[cell.grade_id] if done else missing
            prefix = f"{notebook.name}: " * (len(master.notebooks) > 1)
            name = "NEEDS REVIEW: " * bool(verdict.doubt) + prefix + _title(cell)
            text = _explanation(verdict, done) if done else verdict.message
            score = 0 if verdict.doubt else verdict.score
            test = _test(name, text, score, visibility, verdict.passed)
            tests.append(test | {"max_score": cell.points})
    if errors := _cell_errors(work):
        tests.append(_test("Cells that raised an error", errors, 0, visibility, False))

    lines = list(summary.notes)
    verdicts = [verdict for done in work.values() for verdict in done.ruling.verdicts.values()]
    in_doubt = bool(summary.doubts) or any(verdict.doubt for verdict in verdicts)
    if in_doubt:
        lines[:0] = [
            "NEEDS REVIEW. This score is not final. Submit again, or tell your instructor.",
            *(f"The grader is in doubt: {doubt}." for doubt in summary.doubts),
        ]
    if points := manual_points(master):
        lines.append(
            f"Written answers ({points:g} points) are not in this score. "
            "Your instructor marks them in Gradescope's manual grading."
        )
    return _results("\n".join(lines), tests, "needs_review" if in_doubt else "graded")


def manual_points(master: Assignment) -> float:
    cells = (cell for notebook in master.notebooks for cell in notebook.graded)
    return sum(cell.points for cell in cells if cell.role is not Role.TEST)


def _results(text: str, tests: list[Results], status: str) -> Results:
    return {
        "score": round(sum(test["score"] for test in tests), 9),
        "output": text,
        "output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"status": status},
        "tests": tests,
    }


def _test(name: str, text: str, score: float, visibility: Visibility, passed: bool) -> Results:
    return {
        "name": name,
        "score": score,
        "status": "passed" if passed else "failed",
        "output": text,
        "output_format": "text",
        "visibility": visibility,
    }


def _title(cell: MasterCell) -> str:
    return f"{cell.title} ({cell.grade_id})" if cell.title else cell.grade_id


def _explanation(verdict: Verdict, work: NotebookWork) -> str:
    if verdict.passed:
        return "Passed."
    failure = _failure_wording()
    opening = failure.headline(verdict)
    if verdict.doubt:
        opening += " The 0 is a placeholder, not a mark."
    elif verdict.error == "NotImplementedError":
        return f"{opening} {failure.stub}"
    lines = [opening, failure.observed(verdict), verdict.check, verdict.hint]
    if verdict.entry is not None and 0 <= verdict.entry < len(work.script.entries) and verdict.line:
        entry = work.script.entries[verdict.entry]
        if entry.by_learner:
            own = entry.source.split("\n")[verdict.line - 1 :][:1]
            lines += [f"It happened on your line: {line.strip()}" for line in own]
    return "\n".join(filter(None, lines))


@functools.cache
def _failure_wording() -> Any:
    environment = jinja2.Environment(loader=jinja2.PackageLoader("autograder.reports"))
    return environment.get_template(FAILURE_WORDING).module


def _cell_errors(work: Work) -> str:
    """A syntax error reaches a test only as a missing name."""
    errors = []
    for done in work.values():
        for index, run in sorted(done.ruling.runs.items()):
            entry = done.script.entries[index]
            if entry.by_learner and run.error not in ("", "NotImplementedError"):
                start = entry.source.strip().partition("\n")[0][:80]
                errors.append(f"In the cell that begins `{start}`:\n{run.error}: {run.message}")
    return "\n\n".join(errors[:_MOST_CELL_ERRORS])

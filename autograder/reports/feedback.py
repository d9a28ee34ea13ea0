"""One self-contained page that tells a student what they scored, and why."""

import base64
import functools
import re
from dataclasses import dataclass, field

import jinja2
from markupsafe import Markup

from autograder.judge.results import CellRun, Verdict
from autograder.notebooks.master import MasterCell, MasterNotebook, Role
from autograder.notebooks.script import Entry
from autograder.reports import colouring, markup
from autograder.standing import Standing
from autograder.store.records import NotebookWork

_FOLDED_HINTS = re.compile(r"<details>.*?</details>|<!--.*?-->", re.DOTALL)
_HEADINGS = re.compile(r"^#{1,6} .*$", re.MULTILINE)


@dataclass
class _Shown:
    """One of the learner's cells, or a provided cell that printed or drew something."""

    entry: Entry
    run: CellRun
    is_provided: bool
    comment: str = ""
    marked_line: int = 0


@dataclass
class _Task:
    """A graded cell, with the learner's work since the previous one."""

    cell: MasterCell
    score: float | None
    verdict: Verdict | None
    is_blank: bool
    question: Markup
    work: list[_Shown] = field(default_factory=list)
    failing_line: str = ""


def feedback_page(
    master: MasterNotebook, work: NotebookWork | None, standing: Standing, notes: list[str]
) -> bytes:
    """`notes` are for the student. The standing's own are for the instructor."""
    tasks, afterwards = _tasks(master, work, standing) if work else ([], [])
    page = templates().get_template("feedback.html")
    return page.render(
        notebook=master.name, standing=standing, notes=notes, tasks=tasks, afterwards=afterwards
    ).encode()


@functools.cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("autograder.reports"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(
        prose=markup.prose,
        phrase=markup.phrase,
        code=colouring.code,
        points=lambda number: f"{round(number, 2):g}",
        base64=lambda content: base64.b64encode(content).decode(),
    )
    return environment


def _tasks(
    master: MasterNotebook, work: NotebookWork, standing: Standing
) -> tuple[list[_Task], list[_Shown]]:
    tasks: list[_Task] = []
    shown: dict[int, _Shown] = {}
    waiting: list[_Shown] = []
    question = ""
    open_task: _Task | None = None  # work on a task cell comes after it
    for index, entry in enumerate(work.script.entries):
        cell = None if entry.position is None else master.cells[entry.position]
        comment = standing.comments.get((master.name, cell.grade_id), "") if cell else ""
        run = work.ruling.runs.get(index, CellRun())
        if cell and (cell.is_graded or cell.is_answer):
            open_task = None
        if entry.by_learner or comment or run.outputs or (run.error and not _is_stub(run)):
            shown[index] = _Shown(entry, run, not entry.by_learner, comment, run.line)
            (open_task.work if open_task else waiting).append(shown[index])
        if cell and not cell.is_code and not cell.is_answer:
            question = cell.released
        if cell and cell.is_graded:
            score = standing.task_scores[master.name, cell.grade_id]
            verdict = work.ruling.verdicts.get(cell.grade_id)
            has_work = entry.by_learner or cell.grade_id in work.script.doubts
            is_blank = cell.role is Role.MARKED and not has_work
            asked = Markup() if verdict else _question(question)
            if cell.role is Role.TASK and cell.is_code:
                asked = Markup("<pre>{}</pre>").format(cell.released)
            tasks.append(_Task(cell, score, verdict, is_blank, asked, waiting))
            open_task = tasks[-1] if cell.role is Role.TASK else None
            question = "" if open_task else question
            waiting = []
    for task in tasks:
        if task.verdict and task.verdict.entry in shown and task.verdict.line:
            culprit = shown[task.verdict.entry]
            culprit.marked_line = task.verdict.line
            lines = culprit.entry.source.split("\n")[task.verdict.line - 1 :]
            task.failing_line = "".join(lines[:1]).strip()
    return tasks, waiting


def _is_stub(run: CellRun) -> bool:
    return run.error == "NotImplementedError"


@functools.lru_cache(maxsize=256)
def _question(source: str) -> Markup:
    return markup.prose(_HEADINGS.sub("", _FOLDED_HINTS.sub("", source)))

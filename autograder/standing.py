"""Where a student stands now: the grader's results together with the marks that people gave."""

import enum
from collections import defaultdict

from msgspec import Struct

from autograder.notebooks.master import Assignment
from autograder.store.answers import Key, address
from autograder.store.aside import Mark
from autograder.store.marks import Marks
from autograder.store.records import Summary


class Status(enum.StrEnum):
    GRADED = "graded"
    NEEDS_MARKING = "needs_marking"
    NEEDS_REVIEW = "needs_review"
    UNREADABLE = "unreadable"
    MISSING = "missing"


class Standing(Struct):
    student: str
    name: str
    status: Status
    max_score: float
    notes: list[str] = []
    auto_score: float = 0.0
    manual_score: float = 0.0
    late_penalty: float = 0.0
    late_note: str = ""  # why, for the student
    task_scores: dict[Key, float | None] = {}  # None while a task waits for a person
    comments: dict[Key, str] = {}

    def doubt(self, reason: str) -> None:
        """Holds a score back for a reason that lies outside the notebook."""
        if self.score is not None:
            self.status = Status.NEEDS_REVIEW
            self.notes.insert(0, f"Review: {reason}.")

    def penalise(self, percent: float) -> dict[str, float]:
        """Takes a share of all that was earned. Returns each notebook's part of the penalty."""
        parts: dict[str, float] = defaultdict(float)
        for (notebook, _), score in self.task_scores.items():
            parts[notebook] += (score or 0) * percent / 100
        parts = {notebook: round(max(part, 0), 9) for notebook, part in parts.items()}
        self.late_penalty = sum(parts.values())
        return parts

    @property
    def score(self) -> float | None:
        if self.status in (Status.UNREADABLE, Status.MISSING):
            return None
        return round(self.auto_score + self.manual_score - self.late_penalty, 9)


def standing_of(
    student: str, name: str, master: Assignment, summary: Summary, marks: Marks
) -> Standing:
    standing = Standing(student, name, Status.GRADED, master.max_score, list(summary.notes))
    if not summary.tasks:
        standing.status = Status.UNREADABLE
        return standing
    standing.comments = {key: mark.comment for key, mark in marks.by_cell.items() if mark.comment}
    doubts = (summary.doubts or ["it was flagged in formgrader"]) if marks.flagged else []
    tasks_in_doubt: dict[str, list[str]] = {}
    for task in summary.tasks:
        key = task.notebook, task.grade_id
        mark = marks.by_cell.get(key, Mark())
        if mark.manual_score is None and address(key) in summary.reopened:
            standing.notes.append(summary.reopened[address(key)])
        if mark.manual_score is not None:
            standing.manual_score += mark.manual_score
            score = mark.manual_score
        elif task.score is not None and not task.doubt:
            standing.auto_score += task.score
            score = task.score
        else:
            standing.status, standing.task_scores[key] = Status.NEEDS_MARKING, None
            if task.doubt:
                tasks_in_doubt.setdefault(task.doubt, []).append(task.grade_id)
            continue
        standing.manual_score += mark.extra_credit or 0
        standing.task_scores[key] = score + (mark.extra_credit or 0)
    doubts = [*doubts, *(f"{', '.join(ids)}: {why}" for why, ids in tasks_in_doubt.items())]
    if doubts:
        standing.status = Status.NEEDS_REVIEW
        standing.notes[:0] = [
            f"Review {doubt}." if ": " in doubt else f"Review: {doubt}." for doubt in doubts
        ]
    return standing

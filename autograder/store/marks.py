"""Writes one student's results into nbgrader's tables, keeping the marks that people gave."""

import functools
from datetime import UTC
from typing import Any

import sqlalchemy as sql
from msgspec import Struct
from nbgrader import api
from sqlalchemy.dialects import sqlite

from autograder.notebooks.master import Assignment
from autograder.store.answers import OTHER_KIND, Key, address, difference
from autograder.store.aside import Mark, Shelf
from autograder.store.folder import safe_name
from autograder.store.records import Handed, Summary

_grades, _comments = api.Grade.__table__, api.Comment.__table__
_students = api.Student.__table__
_submitted, _notebooks = api.SubmittedAssignment.__table__, api.SubmittedNotebook.__table__

# Built once: building a statement costs more than running it.
_THEIRS = (
    _submitted.c.assignment_id == sql.bindparam("assignment_id"),
    _submitted.c.student_id == sql.bindparam("student_id"),
)
_SUBMITTED_ID = sql.select(_submitted.c.id).where(*_THEIRS)
_NOTEBOOKS = sql.select(_notebooks.c.id, _notebooks.c.notebook_id, _notebooks.c.flagged).where(
    _notebooks.c.assignment_id == _SUBMITTED_ID.scalar_subquery()
)
_NOTEBOOK_IDS = _NOTEBOOKS.with_only_columns(_notebooks.c.id)
_GIVEN_MARKS = _grades.select().where(
    _grades.c.notebook_id.in_(_NOTEBOOK_IDS),
    sql.or_(_grades.c.manual_score.is_not(None), _grades.c.extra_credit.is_not(None)),
)
_WRITTEN_COMMENTS = _comments.select().where(
    _comments.c.notebook_id.in_(_NOTEBOOK_IDS), _comments.c.manual_comment != ""
)
_ADD_STUDENT = _students.insert().prefix_with("OR IGNORE")
_ADD_NOTEBOOKS = _notebooks.insert().prefix_with("OR IGNORE")


class Marks(Struct):
    """What people have entered for one student."""

    by_cell: dict[Key, Mark] = {}
    flagged: bool = False


class MarkBook:
    """Plain SQL on nbgrader's tables: its objects cost ten times as much for each student."""

    def __init__(self, db: Any, master: Assignment) -> None:
        self._db = db
        self._name = master.name
        self._points = {(n.name, c.grade_id): c.points for n in master.notebooks for c in n.graded}
        assignment = db.query(api.Assignment).filter_by(name=master.name).one()
        self._assignment_id = assignment.id
        self._notebook_ids = {notebook.name: notebook.id for notebook in assignment.notebooks}
        self._grade_cells: dict[Key, str] = {}
        self._comment_cells: dict[Key, str] = {}
        for notebook in assignment.notebooks:
            for cell in notebook._base_cells:
                if not isinstance(cell, api.SolutionCell):
                    self._grade_cells[notebook.name, cell.name] = cell.id
                if not isinstance(cell, api.GradeCell):
                    self._comment_cells[notebook.name, cell.name] = cell.id
        self._keys = {
            cell_id: key
            for cells in (self._grade_cells, self._comment_cells)
            for key, cell_id in cells.items()
        }

    def read(self, student: str) -> Marks:
        theirs = self._whose(student)
        marks = Marks({}, any(row.flagged for row in self._db.execute(_NOTEBOOKS, theirs).all()))
        for row in self._db.execute(_GIVEN_MARKS, theirs):
            marks.by_cell[self._keys[row.cell_id]] = Mark(row.manual_score, row.extra_credit)
        for row in self._db.execute(_WRITTEN_COMMENTS, theirs):
            marks.by_cell.setdefault(self._keys[row.cell_id], Mark()).comment = row.manual_comment
        return marks

    def write(
        self, student: str, handed: Handed, summary: Summary, before: Summary | None
    ) -> dict[str, str]:
        """Commits nothing. Returns, by its cell's address, a note on each reopened mark."""
        # Writing first takes the database's lock, so no mark can be entered between read and write.
        notebook_rows = self._enrol(student, handed)
        marks = self.read(student).by_cell
        notes = self._reopen_and_restore(student, summary, before, marks)

        grades = []
        for task in summary.tasks:
            mark = marks.get((task.notebook, task.grade_id), Mark())
            is_open = mark.manual_score is None and (task.score is None or bool(task.doubt))
            grades.append(
                {
                    "notebook_id": notebook_rows[task.notebook],
                    "cell_id": self._grade_cells[task.notebook, task.grade_id],
                    "auto_score": None if task.doubt else task.score,
                    "manual_score": mark.manual_score,
                    "extra_credit": mark.extra_credit,
                    "needs_manual_grade": is_open,
                }
            )
        comments = [
            {
                "notebook_id": notebook_rows[key[0]],
                "cell_id": cell_id,
                "manual_comment": marks.get(key, Mark()).comment,
            }
            for key, cell_id in self._comment_cells.items()
        ]
        self._upsert(_grades, grades)
        self._upsert(_comments, comments)
        # Clearing the flag in formgrader settles these doubts, until other work is handed in.
        summary.doubted = handed.content_id if summary.doubts else ""
        before = before or Summary([])
        if (summary.doubts, summary.doubted) != (before.doubts, before.doubted):
            flagged = _notebooks.c.id == notebook_rows[summary.tasks[0].notebook]
            self._db.execute(
                _notebooks.update().where(flagged).values(flagged=bool(summary.doubts))
            )
        return notes

    def _reopen_and_restore(
        self, student: str, summary: Summary, before: Summary | None, marks: dict[Key, Mark]
    ) -> dict[str, str]:
        marked = (before.tasks or before.last_readable) if before else []
        earlier = {(task.notebook, task.grade_id): task for task in marked}
        shelf = Shelf(self._db, self._name, student)
        notes = dict(before.reopened) if before else {}
        for task in summary.tasks:
            key = task.notebook, task.grade_id
            mark, was = marks.get(key, Mark()), earlier.get(key, task)
            given, extra = mark.manual_score, mark.extra_credit
            cause = difference(was.answer, task.answer)
            if cause and key in marks:
                shelf.put(key, was.answer, mark)
                mark = Mark()
            mark.fill_from(returned := shelf.take(key, task.answer))
            if (mark.manual_score or 0) > self._points[key]:
                given, cause = mark.manual_score, "its points were lowered"
                shelf.put(key, task.answer, Mark(given))
                mark.manual_score = None
            is_now_scored = cause == OTHER_KIND and task.score is not None
            is_extra_back = returned.extra_credit and returned.manual_score is None
            if mark.manual_score is not None or is_now_scored or is_extra_back:
                notes.pop(address(key), None)
            elif given is not None and given != task.score:
                notes[address(key)] = f"The mark of {given:g} for {key[1]} was reopened: {cause}."
            elif extra and cause:
                notes[address(key)] = (
                    f"Extra credit of {extra:g} for {key[1]} was reopened: {cause}."
                )
            if address(key) in notes and task.score is not None:
                # A person overruled the grader here, so its score must not simply take over.
                task.doubt = task.doubt or "it needs a new mark"
            marks[key] = mark
        for key in self._comment_cells.keys() - self._points.keys():
            now = summary.unscored.get(address(key), "")
            then = before.unscored.get(address(key), now) if before else now
            if key in marks and difference(then, now):
                shelf.put(key, then, marks.pop(key))
            marks.setdefault(key, Mark()).fill_from(shelf.take(key, now))
        return notes

    def _whose(self, student: str) -> dict[str, str]:
        return {"assignment_id": self._assignment_id, "student_id": safe_name(student)}

    def _enrol(self, student: str, handed: Handed) -> dict[str, str]:
        """Returns the id of the student's row for each notebook, by name."""
        theirs = self._whose(student)
        self._db.execute(_ADD_STUDENT, {"id": theirs["student_id"]})
        time = handed.time and handed.time.astimezone(UTC).replace(tzinfo=None)
        self._upsert(_submitted, [theirs | {"timestamp": time}])
        parent = {"assignment_id": self._db.scalar(_SUBMITTED_ID, theirs)}
        wanted = [parent | {"notebook_id": one} for one in self._notebook_ids.values()]
        self._db.execute(_ADD_NOTEBOOKS, wanted)
        rows = {found.notebook_id: found.id for found in self._db.execute(_NOTEBOOKS, theirs)}
        return {name: rows[notebook_id] for name, notebook_id in self._notebook_ids.items()}

    def _upsert(self, table: Any, rows: list[dict[str, Any]]) -> None:
        if rows:
            self._db.execute(_upsert_statement(table, *rows[0]), rows)


@functools.cache
def _upsert_statement(table: Any, *columns: str) -> Any:
    """The first two columns identify a row. Its id stays, since formgrader may have it open."""
    insert = sqlite.insert(table)
    changes = {column: insert.excluded[column] for column in columns[2:]}
    return insert.on_conflict_do_update(index_elements=columns[:2], set_=changes)

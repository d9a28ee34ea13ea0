"""Moves stored work to other student ids, with its attempts, marks and comments."""

import contextlib
import shutil
from collections import defaultdict
from typing import Any

import sqlalchemy as sql
from nbgrader import api

from autograder.store.aside import Shelf
from autograder.store.folder import safe_name, write_whole
from autograder.store.ledger import Ledger, Submission
from autograder.store.records import Handed
from autograder.store.schema import files, set_aside, submissions, works
from autograder.store.succession import counting

_students, _submitted = api.Student.__table__, api.SubmittedAssignment.__table__


def rename_students(ledger: Ledger, moves: dict[str, str]) -> None:
    """One transaction. Where two ids prove to be one student, their later attempt counts."""
    sources = defaultdict(list)
    for old, new in moves.items():
        sources[new].append(old)
    changing = {new: olds for new, olds in sources.items() if olds != [new]}
    if not changing:
        return
    folder, handed = ledger.folder, {}
    # By way of a name that nobody has, since two students may be swapping ids.
    passing = {new: f"/{number}" for number, new in enumerate(changing)}
    before, after = set(), set()
    for new, olds in changing.items():
        found = [one for old in olds if (one := ledger.submission(old))]
        for one in found:
            for attempt_id in (one.handed.attempt_id, *one.handed.earlier):
                old_path, path = (folder.attempt(who, attempt_id) for who in (one.student, new))
                write_whole(path, old_path.read_bytes())
                before.add(old_path)
                after.add(path)
        handed[new] = _merge(ledger, found)
        for old in olds:
            _move(ledger, old, passing[new])
    for new in changing:
        _move(ledger, passing[new], new)
    ledger.hand_in(handed)

    for path in before - after:
        path.unlink()
    for old in (old for olds in changing.values() for old in olds):
        published = folder.feedback(old), folder.autograded(old)
        attempts = folder.attempt(old, "any").parent
        for path in published:
            shutil.rmtree(path, ignore_errors=True)
        for path in (attempts, attempts.parent, *(path.parent for path in published)):
            with contextlib.suppress(OSError):  # it still holds other work
                path.rmdir()


def _merge(ledger: Ledger, found: list[Submission]) -> Handed:
    """Drops all but one. The others' marks are put aside, and return if their answers do."""
    found.sort(key=lambda one: one.handed.filed)
    handed = found[0].handed
    for one in found[1:]:
        handed = counting(handed, one.handed)
    kept = next(one for one in found if one.handed.attempt_id == handed.attempt_id)
    db, assignment = ledger.db, ledger.folder.assignment
    for one in (one for one in found if one is not kept):
        marks = ledger.marks.read(one.student).by_cell
        for task in (one.summary.tasks or one.summary.last_readable) if one.summary else ():
            if mark := marks.get(key := (task.notebook, task.grade_id)):
                Shelf(db, assignment, one.student).put(key, task.answer, mark)
                ledger.update(kept.student, graded_for=None)
        for table in (submissions, works):
            db.execute(table.delete().filter_by(assignment=assignment, student=one.student))
        for row in db.query(api.SubmittedAssignment).filter(*_rows_of(ledger, one.student)):
            for notebook in row.notebooks:
                for dependent in (*notebook.grades, *notebook.comments, notebook):
                    db.delete(dependent)
            db.delete(row)
        db.flush()
    ledger.update(kept.student, published_for=None)
    return handed


def _move(ledger: Ledger, old: str, new: str) -> None:
    db = ledger.db
    for table in (submissions, works, set_aside, files):
        mine = table.update().filter_by(assignment=ledger.folder.assignment, student=old)
        db.execute(mine.prefix_with("OR REPLACE").values(student=new))
    moved = _submitted.update().where(*_rows_of(ledger, old)).values(student_id=safe_name(new))
    if db.execute(moved).rowcount:
        db.execute(_students.insert().prefix_with("OR IGNORE"), {"id": safe_name(new)})
    has_work = sql.exists().where(_submitted.c.student_id == safe_name(old))
    db.execute(_students.delete().where(_students.c.id == safe_name(old), ~has_work))


def _rows_of(ledger: Ledger, student: str) -> tuple[Any, ...]:
    this = sql.select(api.Assignment.id).filter_by(name=ledger.folder.assignment)
    return (
        _submitted.c.student_id == safe_name(student),
        _submitted.c.assignment_id == this.scalar_subquery(),
    )

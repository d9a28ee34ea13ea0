"""Brings the gradebook's cells into line with the master, by grade id."""

import json
from collections.abc import Callable
from typing import Any

import sqlalchemy as sql
from msgspec.msgpack import decode
from nbgrader import api
from nbgrader.utils import compute_checksum
from traitlets.utils.bunch import Bunch

from autograder.notebooks.master import Assignment, MasterCell, MasterNotebook, Role
from autograder.reports.autograded import KERNELSPEC, nbgrader_cell
from autograder.store.answers import ANY_ANSWER
from autograder.store.aside import Mark, Shelf, readdress
from autograder.store.folder import safe_name
from autograder.store.lineage import renamed_cells
from autograder.store.schema import assignments, submissions


def sync_assignment(db: Any, master: Assignment, before_removal: Callable[[Any], None]) -> None:
    """Commits nothing. `before_removal` is given each grade that is about to go."""
    stored = db.scalar(sql.select(assignments.c.master).filter_by(name=master.name))
    renamed = renamed_cells(decode(stored, type=Assignment), master) if stored else {}
    assignment = db.query(api.Assignment).filter_by(name=master.name).one_or_none()
    if assignment is None:
        db.add(assignment := api.Assignment(master.name))
    present = {notebook.name: notebook for notebook in assignment.notebooks}
    for notebook in master.notebooks:
        if notebook.name not in present:
            present[notebook.name] = api.Notebook(
                name=notebook.name, kernelspec=json.dumps(KERNELSPEC)
            )
            assignment.notebooks.append(present[notebook.name])
        _sync_cells(db, present[notebook.name], notebook, before_removal)
    for name in present.keys() - {notebook.name for notebook in master.notebooks}:
        _sync_cells(db, present[name], MasterNotebook(name, []), before_removal)
        _move_flags(db, present[name], present[master.notebooks[0].name])
        for row in (*present[name].submissions, present[name]):
            db.delete(row)
    db.flush()
    for old, new in renamed.items():
        readdress(db, master.name, old, new)
    # Only a regrade brings marks back, so it is due even if this edit is undone before it runs.
    db.execute(submissions.update().filter_by(assignment=master.name).values(graded_for=None))


def _move_flags(db: Any, notebook: Any, heir: Any) -> None:
    """A flag holds back the whole submission, whichever notebook carries it."""
    papers = {paper.assignment_id: paper for paper in heir.submissions}
    for flagged in (paper for paper in notebook.submissions if paper.flagged):
        paper = papers.get(flagged.assignment_id)
        paper = paper or api.SubmittedNotebook(notebook=heir, assignment_id=flagged.assignment_id)
        paper.flagged = True
        db.add(paper)


def _shelve_comments(db: Any, cell: Any) -> None:
    name = cell.assignment.name
    students = db.scalars(sql.select(submissions.c.student).filter_by(assignment=name))
    students = {safe_name(student): student for student in students}
    for comment in cell.comments:
        if comment.manual_comment and (student := students.get(comment.student.id)):
            mark = Mark(comment=comment.manual_comment)
            Shelf(db, name, student).put((cell.notebook.name, cell.name), ANY_ANSWER, mark)


def _sync_cells(
    db: Any, notebook: Any, master: MasterNotebook, before_removal: Callable[[Any], None]
) -> None:
    wanted = {(kind, cell.grade_id): cell for cell in master.cells for kind in _kinds(cell)}
    present = {(type(row), row.name): row for row in notebook._base_cells}
    gone = [row for key, row in present.items() if key not in wanted]
    for grade in [grade for row in gone for grade in row.grades or ()]:
        before_removal(grade)
    # The other comments have just gone with their grades.
    graded = {row.name for row in gone if not isinstance(row, api.SolutionCell)}
    for row in (row for row in gone if row.name not in graded):
        _shelve_comments(db, row)
    for row in gone:
        for dependent in (*(row.grades or ()), *(row.comments or ()), row):
            db.delete(dependent)
    for (kind, grade_id), cell in wanted.items():
        row = present.get((kind, grade_id)) or kind(name=grade_id)
        if kind is not api.SolutionCell:
            row.max_score, row.cell_type = cell.points, _cell_type(cell)
        if (kind, grade_id) not in present:
            notebook._base_cells.append(row)

    for row in list(notebook.source_cells):
        db.delete(row)
    db.flush()
    for cell in master.cells:
        if cell.grade_id:
            source = cell.source if cell.role is Role.TEST else cell.released
            db.add(
                api.SourceCell(
                    name=cell.grade_id,
                    cell_type=_cell_type(cell),
                    locked=not cell.is_answer,
                    source=source,
                    checksum=_checksum(nbgrader_cell(cell, source)),
                    notebook=notebook,
                )
            )


def _checksum(cell: dict[str, Any]) -> str:
    # nbformat's own class would bring in its validator, which is slow to import.
    return str(compute_checksum(Bunch(cell, metadata=Bunch(cell["metadata"]))))


def _kinds(cell: MasterCell) -> list[Any]:
    return {
        Role.ANSWER: [api.SolutionCell],
        Role.MARKED: [api.SolutionCell, api.GradeCell],
        Role.TEST: [api.GradeCell],
        Role.TASK: [api.TaskCell],
    }.get(cell.role, [])


def _cell_type(cell: MasterCell) -> str:
    return "code" if cell.is_code else "markdown"

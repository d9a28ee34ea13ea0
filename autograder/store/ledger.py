"""One assignment's part of a gradebook. Each change is one transaction."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sql
from msgspec.msgpack import decode, encode
from msgspec.structs import asdict

from autograder.errors import Refusal
from autograder.examiner import Proof
from autograder.notebooks.master import Assignment, digest
from autograder.store.aside import Mark, Shelf
from autograder.store.folder import GradingFolder, safe_name
from autograder.store.marks import MarkBook
from autograder.store.records import Filed, Handed, Summary, Work
from autograder.store.schema import assignments, files, open_gradebook, submissions, works
from autograder.store.sync import sync_assignment

_UNSETTLED = "unsettled:"

# Built once: building a statement costs more than running it.
_ONE: dict[str, Any] = {name: sql.bindparam(f"for_{name}") for name in ("assignment", "student")}
_SUBMISSION = submissions.select().filter_by(**_ONE)
_UPDATE_SUBMISSION = submissions.update().filter_by(**_ONE)
_ADD_SUBMISSION = submissions.insert().prefix_with("OR IGNORE")
_WORK = sql.select(works.c.work).filter_by(**_ONE)
_KEEP_WORK = works.insert().prefix_with("OR REPLACE")


@dataclass
class Submission:
    student: str
    handed: Handed
    graded_for: str | None
    published_for: str | None
    summary: Summary | None


class Ledger:
    master: Assignment
    marks: MarkBook

    def __init__(self, folder: GradingFolder, db: Any) -> None:
        self.folder = folder
        self.db = db
        self._this = assignments.c.name == folder.assignment
        row = db.execute(assignments.select().where(self._this)).one_or_none()
        stored = row.master if row else None
        self._proved_for: str = row.proved_for if row else ""
        self.is_known = stored is not None
        if stored:
            self.master = decode(stored, type=Assignment)
            self.marks = MarkBook(db, self.master)

    def proof(self, key: str) -> Proof | None:
        query = sql.select(assignments.c.proof).where(self._this, assignments.c.proved_for == key)
        stored = self.db.scalar(query)
        return decode(stored, type=Proof) if stored else None

    def adopt(self, master: Assignment, key: str, proof: Proof) -> None:
        """Makes a master, whose reference has earned full marks, the one that counts."""
        if not self.is_known or master != self.master:
            students = {safe_name(student): student for student in self.students()}
            sync_assignment(self.db, master, lambda grade: self._put_aside(grade, students))
        row = {"master": encode(master), "proved_for": key, "proof": encode(proof)}
        replace = assignments.insert().prefix_with("OR REPLACE")
        self.db.execute(replace, {"name": master.name, **row})
        self.db.commit()
        self.master, self.marks, self.is_known = master, MarkBook(self.db, master), True
        self._proved_for = key

    def is_settled(self, submission: Submission) -> bool:
        """Whether grading it again would change nothing."""
        return submission.graded_for == self._fingerprint(submission)

    def is_current(self, submission: Submission) -> bool:
        """Whether its results are those of this attempt and this master."""
        graded_for = (submission.graded_for or "").removeprefix(_UNSETTLED)
        return graded_for == self._fingerprint(submission)

    def handed(self) -> dict[str, Handed]:
        query = sql.select(submissions.c.student, submissions.c.handed)
        rows = self.db.execute(query.filter_by(assignment=self.folder.assignment))
        return {row.student: decode(row.handed, type=Handed) for row in rows}

    def files(self) -> list[Filed]:
        rows = self.db.execute(files.select().filter_by(assignment=self.folder.assignment))
        return [Filed(r.path, r.student, r.attempt_id, r.name, r.reason) for r in rows]

    def note_files(self, filed: list[Filed]) -> None:
        """Commits nothing."""
        rows = [asdict(file) | {"assignment": self.folder.assignment} for file in filed]
        same_path: dict[str, Any] = {name: sql.bindparam(name) for name in ("assignment", "path")}
        self.db.execute(files.delete().filter_by(**same_path, student=""), rows)
        self.db.execute(files.insert().prefix_with("OR REPLACE"), rows)

    def students(self) -> list[str]:
        query = sql.select(submissions.c.student).filter_by(assignment=self.folder.assignment)
        return sorted(self.db.scalars(query))

    def submission(self, student: str) -> Submission | None:
        row = self.db.execute(_SUBMISSION, self._one(student)).one_or_none()
        return None if row is None else _submission(row)

    def submissions(self) -> Iterator[Submission]:
        for student in self.students():
            if found := self.submission(student):
                yield found

    def work(self, student: str) -> Work:
        stored = self.db.scalar(_WORK, self._one(student))
        return decode(stored, type=Work)

    def hand_in(self, attempts: dict[str, Handed]) -> None:
        for student, handed in attempts.items():
            values = {"handed": encode(handed)}
            self.db.execute(_ADD_SUBMISSION, self._key(student) | values)
            self.update(student, **values)
        self.db.commit()

    def record(self, results: list[tuple[Submission, Summary, Work]]) -> None:
        for result in results:
            self._record(*result)
        self.db.commit()

    def note_published(self, fingerprints: dict[str, str]) -> None:
        for student, fingerprint in fingerprints.items():
            self.update(student, published_for=fingerprint)
        self.db.commit()

    def update(self, student: str, **values: Any) -> None:
        """Commits nothing."""
        self.db.execute(_UPDATE_SUBMISSION, self._one(student) | values)

    def _record(self, submission: Submission, summary: Summary, work: Work) -> None:
        is_unsettled = any(notebook.ruling.unsettled for notebook in work.values())
        graded_for = _UNSETTLED * is_unsettled + self._fingerprint(submission)
        student, before = submission.student, submission.summary
        if summary.tasks:
            summary.reopened = self.marks.write(student, submission.handed, summary, before)
        elif before:
            # The marks stay, and must be compared with the last readable answers, not with none.
            summary.last_readable = before.tasks or before.last_readable
            summary.reopened, summary.unscored = before.reopened, before.unscored
        self.update(student, graded_for=graded_for, published_for=None, summary=encode(summary))
        row = self._key(student) | {"work": encode(work)}
        self.db.execute(_KEEP_WORK, row)
        submission.graded_for, submission.published_for = graded_for, None
        submission.summary = summary

    def _put_aside(self, grade: Any, students: dict[str, str]) -> None:
        found = self.submission(students.get(grade.student.id, ""))
        comments = [c.manual_comment for c in grade.notebook.comments if c.name == grade.name]
        mark = Mark(grade.manual_score, grade.extra_credit, next(iter(comments), None))
        if found and found.summary and mark != Mark():
            for task in found.summary.tasks or found.summary.last_readable:
                if (key := (task.notebook, task.grade_id)) == (grade.notebook.name, grade.name):
                    Shelf(self.db, self.folder.assignment, found.student).put(
                        key, task.answer, mark
                    )

    def _fingerprint(self, submission: Submission) -> str:
        return digest(self._proved_for, submission.handed.attempt_id, *submission.handed.troubles)

    def _key(self, student: str) -> dict[str, Any]:
        return {"assignment": self.folder.assignment, "student": student}

    def _one(self, student: str) -> dict[str, Any]:
        return {"for_assignment": self.folder.assignment, "for_student": student}


def _submission(row: Any) -> Submission:
    summary = decode(row.summary, type=Summary) if row.summary else None
    handed = decode(row.handed, type=Handed)
    return Submission(row.student, handed, row.graded_for, row.published_for, summary)


@contextlib.contextmanager
def open_ledger(folder: GradingFolder, must_exist: bool = False) -> Iterator[Ledger]:
    """Holds the folder's lock."""
    not_graded = Refusal(f"{folder.assignment} has not been graded in {folder.root}.")
    if must_exist and not folder.gradebook.is_file():
        raise not_graded
    with folder.locked(), open_gradebook(folder.gradebook) as gradebook:
        ledger = Ledger(folder, gradebook.db)
        if must_exist and not ledger.is_known:
            raise not_graded
        yield ledger

"""Marks that do not apply just now. They return when their cell and their answer do."""

from typing import Any

import sqlalchemy as sql
from msgspec import Struct
from msgspec.structs import asdict

from autograder.store.answers import Key, address, difference
from autograder.store.schema import set_aside

_THEIRS = set_aside.select().filter_by(
    assignment=sql.bindparam("assignment"), student=sql.bindparam("student")
)


class Mark(Struct):
    manual_score: float | None = None
    extra_credit: float | None = None
    comment: str | None = None

    def fill_from(self, other: Mark) -> None:
        for field, value in asdict(other).items():
            if getattr(self, field) is None:
                setattr(self, field, value)


class Shelf:
    """One student's marks that are set aside. Commits nothing."""

    def __init__(self, db: Any, assignment: str, student: str) -> None:
        self._db = db
        self._whose = {"assignment": assignment, "student": student}
        self._rows = db.execute(_THEIRS, self._whose).all()

    def put(self, key: Key, answer: str, mark: Mark) -> None:
        row = self._whose | {"grade_id": address(key), "answer": answer} | asdict(mark)
        self._db.execute(set_aside.insert().prefix_with("OR REPLACE"), row)

    def take(self, key: Key, answer: str) -> Mark:
        """Removes and returns what was there, when the shelf was opened, for this answer."""
        mark = Mark()
        for row in self._rows:
            if row.grade_id == address(key) and not difference(row.answer, answer):
                mark.fill_from(Mark(row.manual_score, row.extra_credit, row.comment))
                this = {"grade_id": row.grade_id, "answer": row.answer}
                self._db.execute(set_aside.delete().filter_by(**self._whose, **this))
        return mark


def readdress(db: Any, assignment: str, old: Key, new: Key) -> None:
    theirs = set_aside.update().filter_by(assignment=assignment, grade_id=address(old))
    db.execute(theirs.prefix_with("OR REPLACE").values(grade_id=address(new)))

"""Opens nbgrader's gradebook, and adds our tables to it."""

import re
from pathlib import Path
from typing import Any

import sqlalchemy as sql
from nbgrader.api import Gradebook
from nbgrader.dbutil import ALEMBIC_DIR

from autograder.errors import Refusal

FORMAT_VERSION = 1

_tables = sql.MetaData()
_format = sql.Table("slt_format", _tables, sql.Column("version", sql.Integer, nullable=False))
assignments = sql.Table(
    "slt_assignment",
    _tables,
    sql.Column("name", sql.Text, primary_key=True),
    sql.Column("master", sql.LargeBinary, nullable=False),
    sql.Column("proved_for", sql.Text),
    sql.Column("proof", sql.LargeBinary),
)
submissions = sql.Table(
    "slt_submission",
    _tables,
    sql.Column("assignment", sql.Text, primary_key=True),
    sql.Column("student", sql.Text, primary_key=True),
    sql.Column("handed", sql.LargeBinary, nullable=False),
    sql.Column("graded_for", sql.Text),
    sql.Column("published_for", sql.Text),
    sql.Column("summary", sql.LargeBinary),
)
# Apart, because it holds the figures, and most reads do not need them.
works = sql.Table(
    "slt_work",
    _tables,
    sql.Column("assignment", sql.Text, primary_key=True),
    sql.Column("student", sql.Text, primary_key=True),
    sql.Column("work", sql.LargeBinary, nullable=False),
)
files = sql.Table(
    "slt_file",
    _tables,
    sql.Column("assignment", sql.Text, primary_key=True),
    sql.Column("path", sql.Text, primary_key=True),
    sql.Column("student", sql.Text, primary_key=True),
    sql.Column("attempt_id", sql.Text, primary_key=True),
    sql.Column("name", sql.Text, nullable=False),
    sql.Column("reason", sql.Text, nullable=False),
    sql.Index("slt_file_student", "assignment", "student"),
)
# Marks whose answer has changed or whose task is gone. They come back if the answer does.
set_aside = sql.Table(
    "slt_mark_set_aside",
    _tables,
    sql.Column("assignment", sql.Text, primary_key=True),
    sql.Column("student", sql.Text, primary_key=True),
    sql.Column("grade_id", sql.Text, primary_key=True),
    sql.Column("answer", sql.Text, primary_key=True),
    sql.Column("manual_score", sql.Float),
    sql.Column("extra_credit", sql.Float),
    sql.Column("comment", sql.Text),
)
# Without these, looking up one student's grades reads everybody's.
_INDEXES = {"grade": "notebook_id", "comment": "notebook_id", "submitted_notebook": "assignment_id"}


def open_gradebook(path: Path) -> Any:
    url = sql.URL.create("sqlite", database=str(path.resolve()))
    try:
        _stamp_if_new(url)
        gradebook = Gradebook(url)
    except sql.exc.DatabaseError as error:
        raise Refusal(f"{path} is not a usable gradebook: {error.orig}.") from None
    with gradebook.engine.begin() as connection:
        _tables.create_all(connection)
        for table, column in _INDEXES.items():
            connection.exec_driver_sql(
                f"CREATE INDEX IF NOT EXISTS slt_{table}_{column} ON {table} ({column})"
            )
        version = connection.scalar(sql.select(_format.c.version))
        if version is None:
            connection.execute(_format.insert().values(version=FORMAT_VERSION))
    if version is not None and version > FORMAT_VERSION:
        gradebook.close()
        raise Refusal(f"{path} was written by a later release (format {version}). Upgrade slt.")
    return gradebook


def latest_revision() -> str:
    """Of nbgrader's migrations. Importing Alembic to ask takes longer than grading a notebook."""
    scripts = "".join(path.read_text("utf-8") for path in Path(ALEMBIC_DIR).glob("versions/*.py"))
    found = re.findall(r"^(down_)?revision = '(\w+)'", scripts, re.MULTILINE)
    [head] = {name for _, name in found} - {name for is_earlier, name in found if is_earlier}
    return str(head)


def _stamp_if_new(url: sql.URL) -> None:
    """nbgrader would run `alembic` from PATH for this, where it may not be."""
    engine = sql.create_engine(url)
    with engine.begin() as connection:
        if not sql.inspect(connection).get_table_names():
            head = latest_revision()
            connection.exec_driver_sql(
                f"CREATE TABLE alembic_version AS SELECT CAST('{head}' AS TEXT) AS version_num"
            )
    engine.dispose()

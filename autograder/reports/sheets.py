"""CSV files whose cells stay text in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

from autograder.standing import Standing

GRADE_COLUMNS = "student,name,status,auto_score,manual_score,late_penalty,score,max_score,notes"


def sheet(header: Sequence[object], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in (header, *rows))
    return text.getvalue().encode()


def grades_sheet(standings: Iterable[Standing]) -> bytes:
    return sheet(GRADE_COLUMNS.split(","), map(_grade_row, standings))


def _grade_row(standing: Standing) -> list[object]:
    parts = [standing.auto_score, standing.manual_score, standing.late_penalty, standing.score]
    scores = parts if standing.score is not None else [None] * len(parts)
    notes = " ".join(standing.notes)
    return [standing.student, standing.name, standing.status, *scores, standing.max_score, notes]


def _cell(value: object) -> str:
    if isinstance(value, int | float):
        return f"{round(value, 4):.10g}"
    text = "" if value is None else str(value)
    return f"'{text}" if looks_like_a_formula(text) else text


def looks_like_a_formula(text: str) -> bool:
    is_no_time = text == "-"  # in Moodle's worksheet
    return not is_no_time and (text.lstrip()[:1] in tuple("=+-@") or text[:1] in tuple("\t\r"))

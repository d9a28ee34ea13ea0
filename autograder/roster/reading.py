"""Finds a roster's header, and the people below it."""

import re
from dataclasses import replace
from pathlib import Path

from autograder.errors import Refusal
from autograder.roster.people import Person, Roster, id_key, letters
from autograder.roster.tables import Rows, readings
from autograder.roster.worksheet import lists_participants, participants, worksheet_layout
from autograder.store.records import Lms

_MOST_TITLE_ROWS = 20
# The first that a row fills is the lasting id.
_IDS = """
    id username login loginid netid userid studentid studentnumber sid idnumber orgdefinedid
    matrikelnummer sisuserid sisloginid student email emailaddress emailadresse lmsid
"""
_NAMES = "name", "fullname", "studentname", "student"
_FIRST_NAMES = "firstname", "givenname", "vorname", "first"
_LAST_NAMES = "lastname", "surname", "familyname", "nachname", "last"


def read_roster(path: Path) -> Roster:
    for rows in readings(path):
        lines = [(line, row) for line, row in enumerate(rows, 1) if any(row)]
        for start, (_, header) in enumerate(lines[:_MOST_TITLE_ROWS]):
            if not _is_header(header, lines[start + 1 : start + 2]):
                continue
            body = [
                (line, row + [""] * (len(header) - len(row)))
                for line, row in lines[start + 1 :]
                if row != header
            ]
            if roster := _roster(path, header, body):
                return replace(roster, saved=path.stat().st_mtime)
    raise Refusal(
        f"{path} holds no roster. It needs a header with a column such as id, username or email, "
        "and a row for each student."
    )


def _is_header(row: list[str], following: list[tuple[int, list[str]]]) -> bool:
    """A title fills one cell, above rows that fill more."""
    return sum(map(bool, row)) > 1 or all(sum(map(bool, below)) == 1 for _, below in following)


def _roster(path: Path, header: list[str], body: list[tuple[int, list[str]]]) -> Roster | None:
    rows: Rows = [header, *(row for _, row in body)]
    if layout := worksheet_layout(rows):
        people = participants(rows, layout)
        return Roster(Lms.MOODLE, rows, _distinct(path, [line for line, _ in body], people))
    columns = {letters(title): place for place, title in reversed(list(enumerate(header)))}
    is_canvas = {"id", "section"} <= set(columns) and (
        "sisloginid" in columns or header[:2] == ["Student", "ID"]
    )
    id_titles = [title for title in _IDS.split() if title in columns]
    if "student" in columns and not columns.keys() & {"name", "fullname"} and len(id_titles) > 1:
        id_titles.remove("student")
    if not id_titles:
        return None
    if lists_participants(rows):
        raise Refusal(
            f"{path} is a Moodle worksheet whose rows or columns were changed. "
            "Use it as it was downloaded."
        )
    found = {}
    for line, row in body:
        if any(row[len(header) :]):
            raise Refusal(
                f"{path}, line {line}, has more cells than the header. "
                "Put quotes around a name that holds a comma."
            )
        cells = {title: row[place] for title, place in columns.items()}
        ids = tuple(filter(None, (_id(path, line, cells[title]) for title in id_titles)))
        name = _name(cells)
        if is_canvas and (not cells["id"] or name in ("Student, Test", "Test Student")):
            continue  # Points Possible, the posting policy, and Canvas's own test account
        if name and not ids:
            raise Refusal(f"{path}, line {line}: {name} has no id. Add one, or remove the row.")
        if ids and (name or not re.match(r"(?i)totals?\b|# ", row[columns[id_titles[0]]])):
            download_id = _id(path, line, cells.get("id" if is_canvas else "lmsid", ""))
            found[line] = Person(ids[0], name, ids, tuple(row), download_id)
    people = _distinct(path, list(found), list(found.values()))
    return Roster(Lms.CANVAS if is_canvas else Lms.NONE, rows, people) if people else None


def _id(path: Path, line: int, cell: str) -> str:
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", cell):
        raise Refusal(
            f"{path}, line {line}: a spreadsheet has rounded an id to {cell}. "
            "Use the file as it was downloaded."
        )
    # Brightspace puts # before each id, and a column of numbers can gain decimals or separators.
    if re.fullmatch(r"\d{1,3}([, \xa0\u202f]\d{3})+", cell):
        return re.sub(r"\D", "", cell)
    return re.sub(r"^(\d+)[.,]00?$", r"\1", cell.removeprefix("#"))


def _name(cells: dict[str, str]) -> str:
    whole, first, last = (
        next((cells[title] for title in titles if cells.get(title)), "")
        for titles in (_NAMES, _FIRST_NAMES, _LAST_NAMES)
    )
    # Beside a surname, "Name" may be just the rest.
    parts = (first or whole, last) if last and (first or last not in whole) else (first, whole)
    return " ".join(" ".join(parts).split())


def _distinct(path: Path, lines: list[int], people: list[Person]) -> list[Person]:
    """A student in two sections may be listed twice."""
    seen: dict[str, tuple[int, Person]] = {}
    for line, person in zip(lines, people, strict=True):
        first_line, first = seen.setdefault(id_key(person.student), (line, person))
        if (first.name, first.ids) != (person.name, person.ids):
            raise Refusal(
                f"{path}, lines {first_line} and {line}, give the id {person.student} "
                "to different people."
            )
    return [person for _, person in seen.values()]

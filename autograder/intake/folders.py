"""Plain folders (`STUDENT.ipynb`, `STUDENT/...`) and nbgrader's (`STUDENT/ASSIGNMENT/...`)."""

import re
from datetime import UTC, datetime

from autograder.intake.attempts import Attempt, Intake
from autograder.intake.items import READ_ERRORS, Item
from autograder.notebooks.master import Assignment
from autograder.store.records import Lms, Origin

_TIMESTAMP_FILE = "timestamp.txt"
_ENDING = re.compile(r"\.ipynb(\.\w+)?$|\.\w+$", re.IGNORECASE)
_COPY_MARKS = re.compile(r"^Copy of |( ?\(\d+\)|-Copy\d+|-\d| copy)$")

_Places = list[tuple[tuple[str, ...], Item]]  # each file's path below the folder of the class


def folder_intake(items: list[Item], assignment: Assignment, owner: str) -> Intake:
    """`owner` is the student, should the items prove to be one student's own folder."""
    places = _unwrapped([(item.path.parts, item) for item in items], assignment)
    intake = Intake()
    inside = {item for _, item in places}
    intake.ignore((item for item in items if item not in inside), "it is in no student's folder")
    own, strangers = _tops(places, assignment)
    if own and not strangers:
        places = [((owner, *parts), item) for parts, item in places]

    in_style = {parts[0] for parts, _ in places if parts[1:-1][:1] == (assignment.name,)}
    # In nbgrader's layout, a folder beside this assignment's is another assignment.
    others = {parts[1] for parts, _ in places if len(parts) > 2 and parts[0] in in_style}
    students = {_student(parts) for parts, item in places if len(parts) > 1 or item.may_be_work}
    attempts: dict[str, Attempt] = {}
    for parts, item in places:
        student, rest = _student(parts), parts[1:]
        if student not in students:
            intake.ignore([item], "it is neither a notebook nor in a student's folder")
            continue
        if len(rest) > 1 and rest[0] == assignment.name:
            rest = rest[1:]
        elif len(rest) > 1 and rest[0] in others:
            intake.aside[str(item.path)] = "ignored: it belongs to another assignment"
            continue
        attempt = attempts.setdefault(student, Attempt(Origin(Lms.NONE, student)))
        if rest == (_TIMESTAMP_FILE,) and (time := _timestamp(item)):
            attempt.time = time
            attempt.receipts.append(item)
        else:
            attempt.add("/".join(rest) or parts[0], item)
    intake.attempts = list(attempts.values())
    return intake


def _student(parts: tuple[str, ...]) -> str:
    return parts[0] if len(parts) > 1 else _ENDING.sub("", parts[0])


def _tops(places: _Places, assignment: Assignment) -> tuple[set[str], set[str]]:
    """The names at the top that hold notebooks: the assignment's own, and the others."""
    own = assignment.own_names
    tops = {_student(parts) for parts, item in places if item.path.suffix in (".ipynb", ".zip")}
    named = {top for top in tops if top in own or _COPY_MARKS.sub("", top) in own}
    return named, tops - named


def _unwrapped(places: _Places, assignment: Assignment) -> _Places:
    """Zipping a folder puts the whole class inside it. One student's folder must stay, though."""
    while True:
        tops = {parts[0] for parts, _ in places if len(parts) > 1 or ".ipynb" in parts[0]}
        if any(parts[0] == "submitted" and assignment.name in parts[2:3] for parts, _ in places):
            tops = {"submitted"}  # the root of an nbgrader course
        below = [(parts[1:], item) for parts, item in places if parts[0] in tops and parts[1:]]
        if len(tops) != 1 or not below:
            return places
        own, others = _tops(below, assignment)
        is_wrapper = tops <= {assignment.name, "submissions", "submitted"} or any(
            len(parts) > 2 and item.path.suffix == ".ipynb" for parts, item in below
        )
        if len(others) <= len(assignment.notebooks) and (own or not others or not is_wrapper):
            return places
        places = below


def _timestamp(item: Item) -> datetime | None:
    """nbgrader writes `2027-03-01 17:30:00.000000 UTC`, and reads a time with no zone as UTC."""
    try:
        text = item.read().decode("utf-8-sig") if item.size < 100 else ""
        time = datetime.fromisoformat(text.strip().removesuffix(" UTC"))
    except (ValueError, *READ_ERRORS):
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)

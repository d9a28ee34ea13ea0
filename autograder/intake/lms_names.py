"""Reads who handed in what, and when, from the names in an LMS's bulk download."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile

from autograder.intake.items import READ_ERRORS, Item
from autograder.roster.dates import written_time
from autograder.store.records import Lms, Origin

_CANVAS = re.compile(
    r"(?:(?P<name>.*?)_)??(?:(?P<late>LATE|late)_)?(?:anon_(?P<anon>[A-Za-z0-9]{5})|(?P<id>[1-9]\d*))"
    r"_(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?")
_BLACKBOARD = re.compile(
    r"(?P<head>[^_]*_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
_RECEIPT = re.compile(r"[^:\n]*: *(?P<name>.*?) *\((?P<id>[^()\n]+)\)")
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ ?- (?P<name>.+?) ?- (?P<day>[^-]*\d{4}),? (?P<hour>\d\d?)_?(?P<minute>\d\d)"
    r"(?P<half>\s[AP]M)?(?: ?- (?P<file>.+))?"
)


@dataclass(frozen=True)
class Named:
    """One file of a download. `name` is the student's own for it, and empty for a receipt."""

    item: Item
    name: str
    origin: Origin
    time: datetime | None = None
    marked_late: bool | None = None
    order: int = 0


def canvas_files(items: list[Item]) -> list[Named]:
    files = []
    names: dict[str, str] = {}
    owners: dict[str, str] = {}
    for item, found, name in _matching(_CANVAS, items):
        student = found["id"] or f"anon_{found['anon']}"
        attachment, squashed = found["attachment"], found["name"] or ""
        # Students who name files `ada_2027_3_set.ipynb` share numbers, as Canvas's never do.
        if names.setdefault(student, squashed) != squashed:
            return []
        if attachment and owners.setdefault(attachment, student) != student:
            return []
        origin = Origin(Lms.CANVAS, student, squashed)
        late, order = bool(found["late"]), int(attachment or 0)
        files.append(Named(item, name or found["typed"] or "", origin, None, late, order))
    return files


def moodle_files(items: list[Item]) -> list[Named]:
    return [
        Named(item, name, Origin(Lms.MOODLE, found["id"], found["name"]))
        for item, found, name in _matching(_MOODLE, items)
    ]


def blackboard_files(items: list[Item]) -> list[Named]:
    matches = list(_matching(_BLACKBOARD, items))
    # The title and the username may both hold underscores. A receipt says where one ends.
    people = {}
    for item, found, name in matches:
        receipt = None if name else _RECEIPT.match(_opening(item))
        if receipt and found["head"].endswith(f"_{receipt['id']}"):
            people[found["head"]] = Origin(Lms.BLACKBOARD, receipt["id"], receipt["name"])
    titles = [head.removesuffix(origin.id) for head, origin in people.items()]
    columns = zip(*(titles or [found["head"] for _, found, _ in matches]), strict=False)
    shared = "".join(column[0] for column in takewhile(lambda c: len(set(c)) == 1, columns))
    files = []
    for item, found, name in matches:
        username = found["head"][shared.rfind("_") + 1 :]
        try:
            time = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            continue
        origin = people.get(found["head"], Origin(Lms.BLACKBOARD, username))
        files.append(Named(item, name, origin, time))
    return files


def brightspace_files(items: list[Item]) -> list[Named]:
    return [
        Named(item, name, Origin(Lms.BRIGHTSPACE, found["id"], found["name"]), time)
        for item, found, name in _matching(_BRIGHTSPACE, items)
        if (time := written_time(found.expand(r"\g<day> \g<hour>:\g<minute>\g<half>")))
    ]


def _matching(
    pattern: re.Pattern[str], items: list[Item]
) -> Iterator[tuple[Item, re.Match[str], str]]:
    """Whatever lies above the part that matches is a wrapper, and below it is the student's."""
    for item in items:
        for depth, part in enumerate(item.path.parts):
            if found := pattern.fullmatch(part):
                own = filter(None, (found["file"], *item.path.parts[depth + 1 :]))
                yield item, found, "/".join(own)
                break


def _opening(receipt: Item) -> str:
    try:
        return receipt.read()[:500].decode(errors="replace") if receipt.size < 1e6 else ""
    except READ_ERRORS:
        return ""

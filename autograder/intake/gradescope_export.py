"""Gradescope's export: `submission_ID/` folders, and one file that says whose each is."""

import re
from collections import Counter
from datetime import datetime
from typing import Any

import msgspec
lazy import yaml

from autograder import limits
from autograder.errors import Refusal
from autograder.intake.items import READ_ERRORS, Item
from autograder.intake.lms_names import Named
from autograder.store.records import Lms, Origin

METADATA_FILE = "submission_metadata.yml"
_FOLDER = re.compile(r"submission_\d+")


class _Submitter(msgspec.Struct, rename=lambda field: f":{field}"):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Entry(msgspec.Struct, rename=lambda field: f":{field}"):
    submitters: list[_Submitter] = []
    created_at: str = ""


def gradescope_files(items: list[Item]) -> list[Named]:
    """A group's files are listed once for each member."""
    if not any(item.path.name == METADATA_FILE for item in items):
        return []
    # A student may hand in a file of that name. Gradescope's own lies above much of the download.
    roots = Counter(p.parent for i in items for p in i.path.parents if _FOLDER.fullmatch(p.name))
    entries = {
        item.path.parent / folder: entry
        for item in items
        if item.path.name == METADATA_FILE and roots[item.path.parent] >= len(items) / 3
        for folder, entry in _entries(item).items()
    }
    files = []
    for item in items:
        if folder := next((parent for parent in item.path.parents if parent in entries), None):
            name, time = str(item.path.relative_to(folder)), _time(entries[folder].created_at)
            for one in entries[folder].submitters:
                # An address belongs to one account. Students type their own numbers.
                student = one.email or one.sid or folder.name
                origin = Origin(Lms.GRADESCOPE, student, one.name, one.sid)
                files.append(Named(item, name, origin, time))
    return files


def _entries(item: Item) -> dict[str, _Entry]:
    if item.size > limits.ATTEMPT_BYTES:
        raise Refusal(f"{item.path} is over the limit of {limits.ATTEMPT_BYTES // limits.MB} MB.")
    # The base loader keeps every value as text, so an id such as 00123 stays whole.
    loader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        return msgspec.convert(yaml.load(item.read(), loader), dict[str, _Entry])
    except (yaml.YAMLError, msgspec.ValidationError, *READ_ERRORS) as error:
        raise Refusal(f"{item.path} cannot be read as Gradescope writes it: {error}") from None


def _time(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(re.sub(r" (?=Z$|[+-]\d\d:?\d\d$)", "", text))
    except ValueError:
        return None

"""A roster, whatever wrote it."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime

from autograder.roster.tables import Rows
from autograder.store.records import Lms


@dataclass(frozen=True)
class Person:
    student: str  # the lasting id
    name: str
    ids: tuple[str, ...]  # every id on their row
    row: tuple[str, ...]
    download_id: str = ""  # their id in a download, where the roster has a column for it
    time: datetime | None = None  # when they handed in, by Moodle's worksheet


@dataclass(frozen=True)
class Roster:
    lms: Lms  # Canvas for its gradebook, Moodle for its worksheet
    rows: Rows  # from the header on
    people: list[Person]
    saved: float = 0.0  # when its file was written, in Unix time

    @property
    def header(self) -> list[str]:
        return self.rows[0]


def id_key(text: str) -> str:
    """Spreadsheets drop leading zeros, and people do not mind case."""
    text = unicodedata.normalize("NFC", text).casefold().strip()
    return text.lstrip("0") or "0" if text.isdigit() else text


def letters(text: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def number(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", text) else None

"""The rows of a CSV or .xlsx file, as text."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path

lazy import openpyxl
lazy from bs4.dammit import UnicodeDammit

from autograder.errors import Refusal

LARGEST_MB = 50
Rows = list[list[str]]


def small_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > LARGEST_MB * 2**20:
            raise Refusal(f"{path} is over the limit of {LARGEST_MB} MB.")
        return path.read_bytes()
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from None


def decoded(content: bytes) -> str:
    return UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def readings(path: Path) -> Iterator[Rows]:
    """Each sheet of a workbook, or the text split at each delimiter. The header tells which."""
    content = small_file(path)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal(f"{path} is an old or locked Excel file. Save it as .xlsx or CSV.")
    if content.startswith(b"PK\x03\x04"):
        yield from _sheets(path, content)
        return
    text = decoded(content)
    for delimiter in ",;\t|":
        lines = io.StringIO(text, newline="")
        try:
            reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            rows = [[_text(cell) for cell in row] for row in reader]
        except csv.Error as error:
            raise Refusal(f"{path} cannot be read as CSV: {error}.") from None
        yield rows


def _sheets(path: Path, content: bytes) -> list[Rows]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_MB * 2**20:
                raise Refusal(f"{path} would unpack past the limit of {LARGEST_MB} MB.")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return [[[_text(cell) for cell in row] for row in sheet.values] for sheet in book]
    except OSError, KeyError, ValueError, SyntaxError, zipfile.BadZipFile:
        raise Refusal(f"{path} is not a readable workbook. Save it as .xlsx or CSV.") from None


def _text(cell: object) -> str:
    text = unicodedata.normalize("NFC", "" if cell is None else str(cell)).strip()
    # The two ways to keep a cell as text in a spreadsheet.
    return re.sub(r"""^'(?=[-=+@\d])|^="(.*)"$""", r"\1", text)

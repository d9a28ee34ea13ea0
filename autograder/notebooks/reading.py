"""Reads a notebook as any editor may have saved it, keeping only what grading needs."""

import json
import re
from typing import Any

from msgspec import Struct

from autograder import limits

_PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")


class Unreadable(Exception):
    """The text says why, as the end of a sentence that begins with the file's name."""


class Cell(Struct, frozen=True):
    is_code: bool
    source: str
    cell_id: str
    grading: dict[str, Any]
    tags: list[str]

    @property
    def grade_id(self) -> str:
        return _text(self.grading.get("grade_id"))


def read_cells(content: bytes) -> list[Cell]:
    if len(content) > limits.NOTEBOOK_BYTES:
        raise Unreadable(f"is over the limit of {limits.NOTEBOOK_BYTES // limits.MB} MB")
    if not content.strip():
        raise Unreadable("is empty")
    try:
        notebook = json.loads(content)
    except RecursionError:
        raise Unreadable("is nested too deeply to be a notebook") from None
    except ValueError as error:
        raise Unreadable(_why_not_json(content, error)) from None
    cells = _mapping(notebook).get("cells")
    if not isinstance(cells, list):
        raise Unreadable("is not a version 4 notebook: it has no list of cells")
    if len(cells) > limits.NOTEBOOK_CELLS:
        raise Unreadable(f"is over the limit of {limits.NOTEBOOK_CELLS:,} cells")
    read = [_cell(cell) for cell in cells if isinstance(cell, dict)]
    if sum(len(cell.source) for cell in read if cell.is_code) > limits.CODE_CHARACTERS:
        raise Unreadable(f"is over the limit of {limits.CODE_CHARACTERS:,} characters of code")
    return read


def normalised(source: str) -> str:
    """The text without the white space that editors add and trim."""
    return " ".join(source.split())


def laid_out(source: str) -> str:
    """As `normalised`, but with the lines and their indentation, which matter in code."""
    return "\n".join(filter(None, map(str.rstrip, source.split("\n"))))


def _why_not_json(content: bytes, error: ValueError) -> str:
    opening = content[:200].lstrip(b"\xef\xbb\xbf \t\r\n")
    if opening.startswith(b"{"):
        return f"is damaged or cut short ({error})"
    return "is not a notebook, whatever its name. In Colab, use File > Download > Download .ipynb"


def _cell(raw: dict[str, Any]) -> Cell:
    metadata = _mapping(raw.get("metadata"))
    source = _text(raw.get("source")).replace("\r\n", "\n")
    for name, bundle in _mapping(raw.get("attachments")).items():
        source = _with_picture(source, name, _mapping(bundle))
    if len(source) > limits.CELL_CHARACTERS:
        raise Unreadable(_CELL_TOO_LONG)
    tags = metadata.get("tags")
    return Cell(
        is_code=raw.get("cell_type") == "code",
        source=source,
        cell_id=_text(raw.get("id") or metadata.get("id")),
        grading=_mapping(metadata.get("nbgrader")),
        tags=[_text(tag) for tag in tags] if isinstance(tags, list) else [],
    )


_CELL_TOO_LONG = f"has a cell over the limit of {limits.CELL_CHARACTERS:,} characters"


def _with_picture(source: str, name: str, bundle: dict[str, Any]) -> str:
    """Jupyter attaches a pasted picture to the cell; Colab writes it into the text, as here."""
    for kind in _PICTURE_TYPES:
        if kind in bundle:
            address = f"(data:{kind};base64,{''.join(_text(bundle[kind]).split())}"
            spellings = "|".join(re.escape(s) for s in (name, name.replace(" ", "%20")))
            pieces = re.split(rf"\(attachment:(?:{spellings})(?=[ )])", source)
            if len(source) + len(address) * (len(pieces) - 1) > limits.CELL_CHARACTERS:
                raise Unreadable(_CELL_TOO_LONG)
            return address.join(pieces)
    return source


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: object) -> str:
    parts = value if isinstance(value, list) else [value]
    joined = "".join(part for part in parts if isinstance(part, str))
    # JSON can hold half of a surrogate pair, which no encoder accepts.
    return joined.encode(errors="replace").decode()

"""Looks for solutions and hidden tests in a learner's notebook, without trusting what made it."""

import difflib
import re
from collections.abc import Iterator

from nbformat import NotebookNode

from sltcourse.course import WORKED_SOLUTION_TAG
from sltcourse.release.source import is_worked_solution

_REGION = re.compile(
    r"^[^\n]*BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)[^\n]*\n(.*?)^[^\n]*END \1[^\n]*$",
    re.DOTALL | re.MULTILINE,
)
# Also catches a mistyped marker, which nbgrader would pass on with all that it was meant to hide.
_MARKER = re.compile(
    r"^\W*(begin|end)\W*(solution|hidden\W*test|mark\W*scheme)|\*\*Marking scheme"
    r"|^ *### *(?-i:BEGIN|END)\b.*",
    re.IGNORECASE | re.MULTILINE,
)
_SHORTEST_TELLING_TEXT = 12


def leaks(source: NotebookNode, released: NotebookNode) -> Iterator[str]:
    """One sentence for each secret of `source` that `released` gives away."""
    for cell in released.cells:
        if marker := _MARKER.search(cell.source):
            yield f"cell {cell.get('id')} still has the marker {marker[0].strip()!r}"
        if cell.get("outputs"):
            yield f"cell {cell.get('id')} has outputs"
        tags = [tag.lower() for tag in cell.metadata.get("tags", [])]
        for tag in difflib.get_close_matches(WORKED_SOLUTION_TAG, tags, cutoff=0.8):
            yield f"cell {cell.get('id')} has the tag {tag!r}: write {WORKED_SOLUTION_TAG!r}"

    # Text that the author also put in the open, such as `return total`, is no secret.
    parts = [(cell, *_open_and_secret(cell)) for cell in source.cells]
    in_the_open = _squeezed("\n".join(visible for _, visible, _ in parts))
    handed_out = _squeezed("\n".join(cell.source for cell in released.cells))
    for cell, visible, secret in parts:
        # After a mistyped BEGIN, nbgrader drops the END and keeps the rest.
        if marker := _MARKER.search(visible):
            yield f"cell {cell.get('id')} has the marker {marker[0].strip()!r} without its pair"
        for line in map(_squeezed, secret.splitlines()):
            if (
                len(line) >= _SHORTEST_TELLING_TEXT
                and line in handed_out
                and line not in in_the_open
            ):
                yield f"a secret line of cell {cell.get('id')} is there: {line!r}"
                break


def is_copy_of_source(content: bytes) -> bool:
    """nbgrader hands out every file beside a notebook, an editor's backup or script too."""
    return re.search(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)", content) is not None


def _open_and_secret(cell: NotebookNode) -> tuple[str, str]:
    regions = [match[2] for match in _REGION.finditer(cell.source)]
    is_answer = cell.metadata.get("nbgrader", {}).get("solution")
    if is_worked_solution(cell) or (is_answer and not regions):
        return "", cell.source
    return _REGION.sub("", cell.source), "\n".join(regions)


def _squeezed(text: str) -> str:
    return " ".join(text.split())

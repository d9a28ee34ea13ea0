"""The instructor's assignment: the only source of what each cell is and what it is worth."""

import enum
import hashlib
import math
import re
from collections import Counter
from pathlib import Path

from msgspec import Struct

from autograder import limits
from autograder.errors import Refusal
from autograder.notebooks.reading import Cell, Unreadable, read_cells

_CODE_STUB = ("# YOUR CODE HERE", "raise NotImplementedError()")
TEXT_STUB = "YOUR ANSWER HERE"
_HEADING = re.compile(r"^(#{1,6}) +(.+?)[ #]*$", re.MULTILINE)
_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


class Role(enum.Enum):
    OPEN = "open"  # no nbgrader role: the learner may change it
    LOCKED = "locked"
    ANSWER = "answer"  # checked by tests
    MARKED = "marked"  # an answer that a person marks
    TASK = "task"  # instructions, with points that a person gives
    TEST = "test"


class MasterCell(Struct, frozen=True):
    role: Role
    is_code: bool
    grade_id: str
    cell_id: str
    points: float
    source: str
    released: str
    title: str  # the nearest heading above
    section: str  # the heading above that one

    @property
    def is_answer(self) -> bool:
        return self.role in (Role.ANSWER, Role.MARKED)

    @property
    def is_written(self) -> bool:
        return self.is_answer and not self.is_code

    @property
    def effective_source(self) -> str:
        """The source, less any marking scheme in a cell that the learner's process runs too."""
        return self.source if self.is_answer or self.role is Role.TEST else self.released

    @property
    def is_graded(self) -> bool:
        return self.role in (Role.TEST, Role.MARKED, Role.TASK)


class MasterNotebook(Struct, frozen=True):
    name: str
    cells: list[MasterCell]

    @property
    def graded(self) -> list[MasterCell]:
        return [cell for cell in self.cells if cell.is_graded]

    def describe(self, position: int) -> str:
        grade_id = self.cells[position].grade_id
        return f"{self.name}.ipynb, cell {repr(grade_id) if grade_id else position + 1}"


class Assignment(Struct, frozen=True):
    name: str
    notebooks: list[MasterNotebook]

    @property
    def own_names(self) -> set[str]:
        """A file or a folder with one of these says nothing of whose it is."""
        return {self.name, *(notebook.name for notebook in self.notebooks)}

    @property
    def max_score(self) -> float:
        return sum(cell.points for notebook in self.notebooks for cell in notebook.graded)


def load_assignment(folder: Path, unreleased_tag: str = "") -> Assignment:
    """Cells tagged `unreleased_tag` are the instructor's own, and play no part in grading."""
    paths = sorted(path for path in folder.glob("*.ipynb") if not path.name.startswith("."))
    if not paths:
        raise Refusal(f"{folder} holds no nbgrader source notebook.")
    assignment = Assignment(folder.resolve().name, [_load(path, unreleased_tag) for path in paths])
    if not any(notebook.graded for notebook in assignment.notebooks):
        raise Refusal(f"No notebook in {folder} has a graded cell. Is it nbgrader's source folder?")
    return assignment


def data_files(folder: Path) -> dict[str, bytes]:
    """The files that nbgrader releases beside the notebooks."""
    found = {
        path.relative_to(folder).as_posix(): path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and path.suffix not in (".ipynb", ".pyc")
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    }
    if sum(path.stat().st_size for path in found.values()) > limits.ASSIGNMENT_DATA_BYTES:
        limit = limits.ASSIGNMENT_DATA_BYTES // limits.MB
        raise Refusal(f"The data files in {folder} are over the limit of {limit} MB.")
    return {name: path.read_bytes() for name, path in found.items()}


def digest(*parts: str | bytes) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        content = part.encode(errors="backslashreplace") if isinstance(part, str) else part
        hashed.update(b"%d:" % len(content) + content)
    return hashed.hexdigest()[:24]


def _load(path: Path, unreleased_tag: str) -> MasterNotebook:
    try:
        cells = [cell for cell in read_cells(path.read_bytes()) if unreleased_tag not in cell.tags]
    except Unreadable as error:
        raise Refusal(f"{path} {error}.") from None
    headings: dict[int, str] = {}
    loaded = []
    for position, cell in enumerate(cells):
        try:
            loaded.append(_master_cell(cell, headings))
        except ValueError as error:
            name = repr(cell.grade_id) if cell.grade_id else position + 1
            raise Refusal(f"{path.name}, cell {name}: {error}.") from None
    for grade_id, count in Counter(cell.grade_id for cell in loaded).items():
        if grade_id and count > 1:
            raise Refusal(f"{path.name} has {count} cells with the id {grade_id!r}.")
    return MasterNotebook(path.stem, loaded)


def _master_cell(cell: Cell, headings: dict[int, str]) -> MasterCell:
    role = _role(cell)
    if role is not Role.OPEN and not cell.grade_id:
        raise ValueError("it has an nbgrader role but no id")
    if role is Role.TEST and re.search(r"^\s*### *(HASHED )?AUTOTEST", cell.source, re.MULTILINE):
        raise ValueError("AUTOTEST lines must first be expanded by `nbgrader instantiate_tests`")
    released = _released(cell, role)
    if not cell.is_code and role not in (Role.ANSWER, Role.MARKED):
        for marks, text in _HEADING.findall(_FENCED.sub("", released)):
            for level in [level for level in headings if level >= len(marks)]:
                del headings[level]
            headings[len(marks)] = text
    # The top heading is the notebook's own title.
    *_, section, title = "", "", *(text for level, text in sorted(headings.items()) if level > 1)
    return MasterCell(
        role=role,
        is_code=cell.is_code,
        grade_id=cell.grade_id if role is not Role.OPEN else "",
        cell_id=cell.cell_id,
        points=_points(cell) if role in (Role.TEST, Role.MARKED, Role.TASK) else 0.0,
        source=cell.source,
        released=released,
        title=title,
        section=section,
    )


def _role(cell: Cell) -> Role:
    grading = cell.grading
    if grading.get("task"):
        return Role.TASK
    if grading.get("solution"):
        return Role.MARKED if grading.get("grade") else Role.ANSWER
    if grading.get("grade"):
        return Role.TEST if cell.is_code else Role.TASK
    return Role.LOCKED if grading.get("locked") else Role.OPEN


def _points(cell: Cell) -> float:
    try:
        points = float(cell.grading.get("points", ""))
    except TypeError, ValueError:
        points = math.nan
    if not 0 <= points < math.inf:
        raise ValueError(f"its points are {cell.grading.get('points')!r}, not a number from 0 up")
    return points


def _released(cell: Cell, role: Role) -> str:
    """The cell as nbgrader hands it out."""
    stub = _CODE_STUB if cell.is_code else (TEXT_STUB,)
    text = _without_regions(cell.source, "SOLUTION", stub)
    if role in (Role.ANSWER, Role.MARKED) and text == cell.source:
        return "\n".join(stub)
    if role not in (Role.ANSWER, Role.MARKED) and text != cell.source:
        raise ValueError("it has a solution region but is not a solution cell")
    text = _without_regions(text, "MARK SCHEME", ())
    visible = _without_regions(text, "HIDDEN TESTS", ())
    if role not in (Role.TEST, Role.MARKED) and visible != text:
        raise ValueError("it has hidden tests but is not a graded cell")
    return visible


def _without_regions(source: str, name: str, stub: tuple[str, ...]) -> str:
    kept: list[str] = []
    inside = False
    for line in source.split("\n"):
        if f"BEGIN {name}" in line:
            inside = True
            indent = line[: len(line) - len(line.lstrip())]
            kept += [indent + stub_line for stub_line in stub]
        elif f"END {name}" in line:
            inside = False
        elif not inside:
            kept.append(line)
    if inside:
        raise ValueError(f"BEGIN {name} has no END {name}")
    return "\n".join(kept)

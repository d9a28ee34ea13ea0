"""Reads a source notebook, and keeps it in its one committed form."""

import copy
import hashlib
import re

import nbformat
from nbformat import NotebookNode, from_dict

from autograder.errors import Refusal
from sltcourse.bundle import SETUP_TITLE, bundle
from sltcourse.course import WORKED_SOLUTION_TAG

SETUP_ID = "setup"
# Colab and JupyterLab each have their own way to fold a cell.
FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}
_SETUP_MODULES = ("checks", "style")
_NOTEBOOK_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def parse_notebook(content: bytes, label: object) -> NotebookNode:
    try:
        notebook: NotebookNode = nbformat.reads(content.decode("utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise Refusal(f"{label} is not a readable notebook: {error}") from error
    return notebook


def is_worked_solution(cell: NotebookNode) -> bool:
    return WORKED_SOLUTION_TAG in cell.metadata.get("tags", [])


def setup_source() -> str:
    return f"{SETUP_TITLE}\n{bundle(_SETUP_MODULES)}\n\n\nuse_course_style()"


def tidied(notebook: NotebookNode) -> NotebookNode:
    """A copy without outputs or editors' traces, with steady cell ids and a current setup cell."""
    tidy = copy.deepcopy(notebook)
    tidy.metadata = from_dict(_NOTEBOOK_METADATA)
    tidy.nbformat_minor = 5
    taken: set[str] = set()
    for cell in tidy.cells:
        cell.metadata = from_dict(
            {key: cell.metadata[key] for key in ("nbgrader", "tags") if cell.metadata.get(key)}
        )
        grade_id = cell.metadata.get("nbgrader", {}).get("grade_id", "")
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        if grade_id == SETUP_ID:
            cell.source = setup_source()
            cell.metadata.update(FOLDED)
        cell.id = _cell_id(grade_id, cell.source, taken)
        taken.add(cell.id)
    return tidy


def _cell_id(grade_id: str, source: str, taken: set[str]) -> str:
    """The grade id, if any: by it the grader knows a cell that has lost its metadata."""
    candidate = grade_id
    while not re.fullmatch(r"[\w-]{1,64}", candidate, re.ASCII) or candidate in taken:
        candidate = hashlib.sha256((candidate + source).encode()).hexdigest()[:8]
    return candidate

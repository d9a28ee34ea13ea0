"""The passes that turn a source notebook into a learner's: ours, and nbgrader's own."""

import urllib.parse
from typing import Any

from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import NbGraderPreprocessor

from sltcourse.release.source import is_worked_solution


class DropWorkedSolutions(NbGraderPreprocessor):  # type: ignore[misc]
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb.cells = [cell for cell in nb.cells if not is_worked_solution(cell)]
        return nb, resources


class ShowPoints(NbGraderPreprocessor):  # type: ignore[misc]
    """Writes each task's points into its heading, so that they are set in one place only."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        tasks: list[tuple[NotebookNode, list[float]]] = []
        for cell in nb.cells:
            grading = cell.metadata.get("nbgrader", {})
            if grading.get("grade") and tasks:
                tasks[-1][1].append(float(grading["points"]))
            elif cell.cell_type == "markdown" and cell.source.startswith("### "):
                tasks.append((cell, []))
        for cell, points in tasks:
            if points:
                heading, newline, rest = cell.source.partition("\n")
                unit = "point" if sum(points) == 1 else "points"
                cell.source = f"{heading} ({sum(points):g} {unit}){newline}{rest}"
        return nb, resources


class DropUnusedAttachments(NbGraderPreprocessor):  # type: ignore[misc]
    """nbgrader clears a model answer's text, and leaves the pictures that were pasted into it."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        for cell in nb.cells:
            for name in list(cell.get("attachments", {})):
                if f"attachment:{name}" not in urllib.parse.unquote(cell.source):
                    del cell.attachments[name]
        return nb, resources


RELEASE_PASSES = [
    DropWorkedSolutions,
    ShowPoints,
    *GenerateAssignment.preprocessors.default(),
    DropUnusedAttachments,
]

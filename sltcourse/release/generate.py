"""Runs nbgrader's release, and brings `exercises/` into line with it or reports the drift."""

import logging
import shutil
import tempfile
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.converters.base import NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import SaveCells

from autograder.errors import Refusal
from sltcourse.course import Course, files_in
from sltcourse.release.leaks import is_copy_of_source, leaks
from sltcourse.release.passes import RELEASE_PASSES
from sltcourse.release.source import parse_notebook, tidied


def release(course: Course, names: list[str]) -> list[str]:
    """Release these sets, or all if none is named. Returns the names of those that changed.

    If one of them is refused, `exercises/` stays as it was.
    """
    changed = {}
    for name in _chosen(course, names):
        for path in _notebooks(course.solutions / name):
            if path.read_bytes() != (tidy := _as_bytes(tidied(_read(path)))):
                path.write_bytes(tidy)
        files = _generated(course, name)
        if found := _leaks(course, name, files):
            raise Refusal("\n".join([f"{name} was not released, because it would leak:", *found]))
        if files != _files(course.exercises / name):
            changed[name] = files
    for name, files in changed.items():
        _replace(course.exercises / name, files)
    return list(changed)


def problems(course: Course, names: list[str]) -> list[str]:
    """What is stale or leaked in these sets, or in all if none is named. Changes nothing."""
    found = []
    for name in _chosen(course, names):
        for path in _notebooks(course.solutions / name):
            notebook = _read(path)
            if notebook != tidied(notebook):
                found.append(f"solutions/{name}/{path.name} has outputs or a stale setup cell")
        committed, fresh = _files(course.exercises / name), _generated(course, name)
        found += [
            f"exercises/{name}/{file} differs from what solutions/{name} gives"
            for file in sorted(committed.keys() | fresh.keys())
            if committed.get(file) != fresh.get(file)
        ]
        found += _leaks(course, name, committed)
    if not names:
        released = {path.parent.name for path in course.exercises.glob("[!.]*/*.ipynb")}
        orphans = sorted(released - set(course.problem_sets()))
        found += [f"exercises/{name} has no source in solutions/: delete it" for name in orphans]
    return found


def _chosen(course: Course, names: list[str]) -> list[str]:
    known = course.problem_sets()
    for name in names:
        if name not in known:
            raise Refusal(f"There is no problem set {name!r}. There are: {', '.join(known)}.")
    return names or known


def _generated(course: Course, name: str) -> dict[str, bytes]:
    """The released files. With no database, a set can change after submissions exist."""
    with tempfile.TemporaryDirectory() as root:
        shutil.copytree(course.solutions / name, Path(root, "source", name))
        converter = GenerateAssignment(
            coursedir=CourseDirectory(root=root, assignment_id=name),
            no_database=True,
            preprocessors=[step for step in RELEASE_PASSES if step is not SaveCells],
        )
        errors = _ErrorLog()
        converter.log = logging.Logger("release", logging.ERROR)
        converter.log.addHandler(errors)
        try:
            converter.start()
        except NbGraderException as failure:
            raise Refusal(f"nbgrader cannot release {name}: {errors.cause or failure}") from failure
        return _files(Path(root, "release", name))


class _ErrorLog(logging.Handler):
    """nbgrader logs the cause of a failure, and raises an exception that does not have it."""

    cause = ""

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if message.startswith("Traceback") and not self.cause:
            # The first exception names the fault, on the first line that is not indented.
            self.cause = next(line for line in message.splitlines()[1:] if line[:1].strip())


def _leaks(course: Course, name: str, files: dict[str, bytes]) -> list[str]:
    copies = [
        f"exercises/{name}/{file} has solutions or hidden tests: keep it out of solutions/{name}"
        for file, content in files.items()
        if not file.endswith(".ipynb") and is_copy_of_source(content)
    ]
    return copies + [
        f"exercises/{name}/{path.name}: {leak}"
        for path in _notebooks(course.solutions / name)
        if path.name in files
        for leak in leaks(
            _read(path), parse_notebook(files[path.name], f"exercises/{name}/{path.name}")
        )
    ]


def _replace(folder: Path, files: dict[str, bytes]) -> None:
    for stale in _files(folder).keys() - files.keys():
        (folder / stale).unlink()
    for file, content in files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(content)


def _files(folder: Path) -> dict[str, bytes]:
    return {file: (folder / file).read_bytes() for file in files_in(folder)}


def _notebooks(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.ipynb"))


def _read(path: Path) -> NotebookNode:
    return parse_notebook(path.read_bytes(), path)


def _as_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()

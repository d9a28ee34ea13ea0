"""Where the parts of a course live."""

from dataclasses import dataclass
from pathlib import Path
lazy import importlib.metadata  # too slow for `slt --help`

from autograder.errors import Refusal

WORKED_SOLUTION_TAG = "worked-solution"
DISTRIBUTION = "why-learning-works"
_MARKS = ("_toc.yml", "nbgrader_config.py")


@dataclass(frozen=True)
class Course:
    """A checkout of the course, or an instructor's copy of it."""

    root: Path

    @property
    def book(self) -> Path:
        return self.root / "book"

    @property
    def solutions(self) -> Path:
        return self.root / "solutions"

    @property
    def exercises(self) -> Path:
        return self.root / "exercises"

    def problem_sets(self) -> list[str]:
        """The names of the folders under `solutions/` that hold a notebook, in order."""
        return sorted({path.parent.name for path in self.solutions.glob("[!.]*/*.ipynb")})


def files_in(folder: Path) -> list[str]:
    """The files of a problem set's folder, at any depth, less hidden ones and Python's caches."""
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(
        path.as_posix()
        for path in found
        if not any(part.startswith((".", "__pycache__")) for part in path.parts)
    )


def enclosing_course() -> Course | None:
    """The course that holds the working directory, if there is one."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if _is_course(folder):
            return Course(folder)
    return None


def shipped_courses() -> list[Course]:
    """The course that came with this package. An editable install has its checkout, then a copy."""

    installed = [
        Path(file.locate()).resolve().parent
        for package in importlib.metadata.distributions(name=DISTRIBUTION)
        for file in package.files or []
        if file.match(f"share/{DISTRIBUTION}/_toc.yml")
    ]
    roots = [Path(__file__).resolve().parents[1], *installed]
    return [Course(root) for root in roots if _is_course(root)]


def current_course() -> Course:
    course = enclosing_course()
    if course is None:
        raise Refusal(
            f"{Path.cwd()} is not inside a course, which is a folder with solutions/ and _toc.yml. "
            "`slt init DIR` makes one."
        )
    return course


def solution_folders() -> tuple[Path, ...]:
    """Every `solutions/` that we know of. An instructor's copy has the shipped course's answers."""
    courses = filter(None, [enclosing_course(), *shipped_courses()])
    return tuple(dict.fromkeys(course.solutions for course in courses))


def _is_course(folder: Path) -> bool:
    return (folder / "solutions").is_dir() and any((folder / name).is_file() for name in _MARKS)

"""Makes the zip that Gradescope builds its container from."""

import ast
import contextlib
import io
import sys
import zipfile
from pathlib import Path

import msgspec

import autograder
from autograder.errors import Refusal
from autograder.gradescope.pins import pinned_requirements
from autograder.gradescope.results import FAILURE_WORDING
from autograder.gradescope.settings import ASSIGNMENTS, FILE_NAME, Settings
from autograder.notebooks.master import Assignment, data_files, load_assignment
from autograder.notebooks.names import imported_modules, statements
from autograder.notebooks.planning import make_plan
from autograder.store.folder import write_whole

_LEAST_CONTAINER_MB = 512


def pack(source: Path, settings: Settings, out: Path) -> tuple[Path, Assignment]:
    """Writes the zip in the grading folder `out`, which is private and never published."""
    target = out / "gradescope" / f"{settings.assignment}.zip"
    if settings.container_mb < _LEAST_CONTAINER_MB:
        raise Refusal(f"The grader needs a container of at least {_LEAST_CONTAINER_MB} MB.")
    if target.resolve().is_relative_to(source.resolve()):
        raise Refusal(f"{target} would be released to students with the data in {source}.")
    master = load_assignment(source, settings.unreleased_tag)
    modules = {module for notebook in master.notebooks for module in make_plan(notebook).modules}
    requirements = pinned_requirements(modules | _imported(master))
    notebooks = [source / f"{notebook.name}.ipynb" for notebook in master.notebooks]
    assignment = data_files(source) | {path.name: path.read_bytes() for path in notebooks}
    package = Path(autograder.__file__).parent
    files = {
        FILE_NAME: msgspec.json.encode(settings),
        "python-version": "{}.{}\n".format(*sys.version_info).encode(),
        "requirements.txt": "".join(f"{line}\n" for line in requirements).encode(),
        **{f"{ASSIGNMENTS}/{master.name}/{name}": data for name, data in assignment.items()},
        **{
            path.relative_to(package.parent).as_posix(): path.read_bytes()
            for path in (
                *package.rglob("*.py"),
                package / "reports" / "templates" / FAILURE_WORDING,
            )
        },
    }
    # Read as text, because a checkout on Windows may have changed their line ends.
    scripts = {
        path.name: path.read_text(encoding="utf-8").encode()
        for path in Path(__file__).with_name("scripts").iterdir()
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in sorted((files | scripts).items()):
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or the mode is ignored
            member.external_attr = (0o100755 if name in scripts else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    try:
        out.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(target, packed.getvalue())
    except OSError as error:
        raise Refusal(f"{target} cannot be written: {error.strerror}.") from None
    return target, master


def _imported(master: Assignment) -> set[str]:
    """Also in solutions and hidden tests, which a plan's modules leave out."""
    modules: set[str] = set()
    for cell in (cell for notebook in master.notebooks for cell in notebook.cells if cell.is_code):
        with contextlib.suppress(SyntaxError):
            for statement in statements(cell.source):
                modules.update(*map(imported_modules, ast.walk(statement.node)))
    return modules

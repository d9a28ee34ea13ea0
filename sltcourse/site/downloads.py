"""Where in the site a page's notebook is, and the copies of each set with its data files."""

import shutil
import zipfile
from pathlib import Path, PurePosixPath

from sphinx.application import Sphinx

from sltcourse.course import Course
from sltcourse.site.contents import PROBLEM_PAGES, chapter_number, chapters


def notebook_path(page: str) -> str | None:
    """None if the page has no notebook."""
    path = PurePosixPath(page)
    if str(path.parent) == PROBLEM_PAGES:
        return f"notebooks/{path.name}.ipynb"
    return None if chapter_number(page) is None else f"notebooks/chapter-{path.name}.ipynb"


def copy_problem_sets(app: Sphinx, error: Exception | None) -> None:
    """Write `NAME.ipynb` and, if the set has data files, `NAME/` with them and `NAME.zip`."""
    if app.builder.format != "html" or error:
        return
    for chapter in chapters(Course(Path(app.srcdir)), app.config):
        if chapter.released is None:
            continue
        notebook = Path(app.outdir, str(notebook_path(chapter.problem_page)))
        _copy(chapter.released, notebook)
        if not chapter.data_files:
            continue
        with zipfile.ZipFile(
            notebook.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
        ) as archive:
            archive.write(notebook, notebook.name)
            for file in chapter.data_files:
                source = chapter.released.parent / file
                _copy(source, notebook.with_suffix("") / file)
                archive.write(source, file)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)

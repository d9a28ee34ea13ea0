"""Which pages the book has: those of `_toc.yml`, and under each chapter those of its set."""

import re
from dataclasses import dataclass
from pathlib import Path

from sphinx.config import Config
from sphinx_external_toc.api import Document, FileItem, SiteMap, TocTree

from sltcourse.course import Course, files_in
from sltcourse.site.errors import BuildError

PROBLEM_PAGES = "book/problem-sets"
SOLUTION_PAGES = "book/worked-solutions"


@dataclass(frozen=True)
class Chapter:
    """A chapter `NN-name`, with the notebooks of its problem set that the site may show."""

    name: str
    released: Path | None
    solved: Path | None
    data_files: list[str]  # released beside the notebook

    @property
    def number(self) -> int:
        return int(self.name[:2])

    @property
    def page(self) -> str:
        return f"book/{self.name}"

    @property
    def problem_page(self) -> str:
        return f"{PROBLEM_PAGES}/{self.name}"

    @property
    def solution_page(self) -> str:
        return f"{SOLUTION_PAGES}/{self.name}"


def chapter_number(page: str) -> int | None:
    """The NN of a chapter's own page, `book/NN-name`."""
    match = re.fullmatch(r"book/(\d\d)-[^/]+", page)
    return int(match[1]) if match else None


def chapters(course: Course, config: Config) -> list[Chapter]:
    withheld = _withheld(course, config.slt_withhold_solutions)
    found = []
    for page in config.external_site_map:
        if chapter_number(page) is not None:
            name = page.removeprefix("book/")
            released = course.exercises / name / f"{name}.ipynb"
            solved = course.solutions / name / f"{name}.ipynb"
            # A file that is in exercises/ alone was not released: someone left it there.
            files = set(files_in(released.parent)) & set(files_in(solved.parent))
            found.append(
                Chapter(
                    name,
                    released if released.is_file() else None,
                    solved if solved.is_file() and name not in withheld else None,
                    sorted(files - {released.name}),
                )
            )
    return found


def nest_problem_sets(course: Course, site_map: SiteMap, found: list[Chapter]) -> None:
    """Number each chapter in the navigation, and put the pages of its set under it."""
    for chapter in found:
        entry = site_map[chapter.page]
        entry.title = f"{chapter.number}. {entry.title or page_title(course, chapter.page)}"
        titles = {}
        if chapter.released:
            titles[chapter.problem_page] = f"Problem set {chapter.number}"
        if chapter.solved:
            titles[chapter.solution_page] = f"Worked solutions {chapter.number}"
        for page, title in titles.items():
            site_map[page] = Document(page, title=title)
        if titles:
            entry.subtrees.append(TocTree([FileItem(page) for page in titles], titlesonly=True))


def page_text(course: Course, page: str) -> str:
    path = course.root / f"{page}.md"
    if not path.is_file():
        raise BuildError(f"_toc.yml lists {page}, but there is no {page}.md.")
    return path.read_text(encoding="utf-8-sig")


def page_title(course: Course, page: str) -> str:
    heading = re.search(r"^# (.+)", page_text(course, page), re.MULTILINE)
    if heading is None:
        raise BuildError(f"{page}.md has no title: begin it with a line `# Title`.")
    return heading[1].strip()


def _withheld(course: Course, setting: object) -> list[str]:
    """A name that matches no set is refused: ignoring it would publish what was to be kept back."""
    known = course.problem_sets()
    names = setting if isinstance(setting, list) else [setting] if setting else []
    if names in (["all"], [True]):
        return known
    for name in names:
        if name not in known:
            raise BuildError(
                f"slt_withhold_solutions in _config.yml names {name!r}, which is not a problem "
                f"set. Write `all`, or a list out of: {', '.join(known)}."
            )
    return [name for name in known if name in names]

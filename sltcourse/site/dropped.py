"""Turns a reference to a page that is on disk, but not in the site, into plain text."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import docname_join

from sltcourse.course import Course
from sltcourse.site.contents import PROBLEM_PAGES, SOLUTION_PAGES, chapter_number, page_text
from sltcourse.site.labels import HEADING, is_in_site, labels_in


class UnlinkDroppedPages(SphinxPostTransform):
    """Any other reference that leads nowhere is left for Sphinx to refuse."""

    default_priority = 4

    def run(self, **kwargs: Any) -> None:
        course = Course(Path(self.env.srcdir))
        pages = {page: text for page, text in _pages(course) if page not in self.env.found_docs}
        labels = {label: text for page in pages for label, text in _labels(course, page)}
        for node in list(self.document.findall(addnodes.pending_xref)):
            target = node["reftarget"]
            if node.get("refdomain") == "doc":  # a Markdown link, which MyST has made absolute
                text = pages.get(target)
            elif node["reftype"] == "doc":
                text = pages.get(docname_join(self.env.docname, target))
            else:
                # A rewritten chapter may lie beside the old one, and share its labels.
                text = None if is_in_site(self.env, target) else labels.get(target)
            if text:
                own_words = node.get("refexplicit") and node["reftype"] != "numref"
                node.replace_self(nodes.inline(text=node.astext() if own_words else text))


def _pages(course: Course) -> Iterator[tuple[str, str]]:
    """Every page that the course could have, with its title."""
    for path in course.book.glob("[!.]*.md"):
        page = f"book/{path.stem}"
        heading = HEADING.search(page_text(course, page))
        yield page, heading[2].strip() if heading else path.stem
    for name in course.problem_sets():
        if (number := chapter_number(f"book/{name}")) is not None:
            yield f"{PROBLEM_PAGES}/{name}", f"Problem set {number}"
            yield f"{SOLUTION_PAGES}/{name}", f"Worked solutions {number}"


def _labels(course: Course, page: str) -> Iterator[tuple[str, str]]:
    if (course.root / f"{page}.md").is_file():
        yield from labels_in(page_text(course, page), chapter_number(page))

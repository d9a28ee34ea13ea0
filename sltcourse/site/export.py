"""Writes each chapter as a plain notebook, which Colab and Kaggle can open."""

import urllib.parse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging

from sltcourse.course import Course
from sltcourse.release.source import FOLDED, SETUP_ID, tidied
from sltcourse.site.cache import parse_page
from sltcourse.site.contents import chapter_number, page_text
from sltcourse.site.downloads import notebook_path
from sltcourse.site.errors import BuildError
from sltcourse.site.markdown import MarkdownWriter
from sltcourse.site.sources import cited_entries
from sltcourse.site.standalone import standalone

logger = logging.getLogger(__name__)


class ExportChapter(SphinxPostTransform):
    # After references are resolved, and before anything is rearranged for HTML.
    default_priority = 20
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        page = self.env.docname
        if chapter_number(page) is None:
            return
        try:
            notebook = _self_contained(self._cells(page))
        except BuildError as error:
            logger.warning("this chapter would fail in Colab: %s.", error, location=page)
            return
        path = Path(self.app.outdir, str(notebook_path(page)))
        path.parent.mkdir(exist_ok=True)
        nbformat.write(notebook, path)

    def _cells(self, page: str) -> list[NotebookNode]:
        written = parse_page(page_text(Course(Path(self.env.srcdir)), page)).cells
        writer = self._writer(page)
        cells: list[NotebookNode] = []
        for node in _top_level(self.document):
            if node.get("nb_element") == "cell_code":
                cells.append(new_code_cell(written[node["cell_index"]].source))
                captions = node.findall(lambda n: isinstance(n, nodes.caption | nodes.legend))
                text = writer.blocks(captions)
            else:
                text = writer.block(node)
            if not text:
                continue
            # Colab makes its contents from cells that begin with a heading.
            if cells and cells[-1].cell_type == "markdown" and not isinstance(node, nodes.title):
                cells[-1].source += f"\n\n{text}"
            else:
                cells.append(new_markdown_cell(text))
        if entries := cited_entries(self.env, page):
            cells.append(new_markdown_cell(f"## References\n\n{writer.blocks(entries)}"))
        return cells

    def _writer(self, page: str) -> MarkdownWriter:
        numbers = {
            target: ".".join(map(str, number))
            for targets in self.env.toc_fignumbers.get(page, {}).values()
            for target, number in targets.items()
        }
        base = self.config.html_baseurl
        address = urllib.parse.urljoin(base.rstrip("/") + "/", f"{page}.html") if base else ""
        return MarkdownWriter(numbers, address)


def _top_level(parent: nodes.Element) -> Iterator[nodes.Element]:
    for node in parent.children:
        if isinstance(node, nodes.section):
            yield from _top_level(node)
        elif isinstance(node, nodes.Element):
            yield node


def _self_contained(cells: list[NotebookNode]) -> NotebookNode:
    code = [cell for cell in cells if cell.cell_type == "code"]
    setup, sources = standalone([cell.source for cell in code])
    for cell, source in zip(code, sources, strict=True):
        cell.source = source
    notebook = tidied(new_notebook(cells=[cell for cell in cells if cell.source.strip()]))
    if setup:
        notebook.cells.insert(1, new_code_cell(setup, id=SETUP_ID, metadata=FOLDED))
    return notebook

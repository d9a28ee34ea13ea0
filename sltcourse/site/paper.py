"""Rearranges the book for paper, where nothing folds, slides or opens on a click."""

import html
import re
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms.post_transforms import SphinxPostTransform

from sltcourse.site.contents import SOLUTION_PAGES, chapter_number
from sltcourse.site.folds import titled

_SLIDER_READOUT = re.compile(r'class="slt-slider".*<output[^>]*>(.*)</output>', re.DOTALL)


class SlidersAsStills(SphinxPostTransform):
    # Before MyST-NB keeps the picture and drops the HTML, which alone has the read-out.
    default_priority = 2
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        for bundle in _containers(self.document):
            markup = bundle.next_node(nodes.raw)
            if bundle.get("nb_element") != "mime_bundle" or markup is None:
                continue
            if readout := _SLIDER_READOUT.search(markup.astext()):
                still = next(bundle.findall(nodes.image))
                still["width"] = "600px"
                text = nodes.paragraph(text=html.unescape(readout[1]))
                still.parent.append(nodes.container("", text, classes=["slt-readout"]))


class ArrangeForPaper(SphinxPostTransform):
    default_priority = 300
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        for node in _containers(self.document):
            if {"slt-code", "slt-blank"} & set(node["classes"]):
                node.parent.remove(node)
            elif node.get("hide_mode") == "input":
                del node[0]
        for citation in list(self.document.findall(nodes.citation)):
            # Sphinx would move these behind the last page, under labels that the book never uses.
            entry = nodes.container("", *citation[1:], ids=citation["ids"], classes=["slt-source"])
            citation.parent.replace(citation, entry)

        pages = list(self.document.findall(addnodes.start_of_file))
        for page in pages:
            page.parent.remove(page)
            _move_answers_to_the_end(page)
        preface = addnodes.start_of_file("", *self.document, docname=self.config.root_doc)
        self._name_parts(pages)
        solutions = [page for page in pages if page["docname"].startswith(SOLUTION_PAGES)]
        if solutions:
            solutions[0]["part"] = "Worked solutions"
        self.document[:] = [preface, *(p for p in pages if p not in solutions), *solutions]

    def _name_parts(self, pages: list[addnodes.start_of_file]) -> None:
        parts = self.config.external_site_map.root.subtrees
        captions = {str(part.items[0]): part.caption for part in parts}
        for page in pages:
            page["part"] = captions.get(page["docname"])


def _containers(parent: nodes.Element) -> list[nodes.container]:
    return list(parent.findall(nodes.container))


def _move_answers_to_the_end(page: addnodes.start_of_file) -> None:
    """Number the quick checks, and keep their verdicts where the eye will not fall on them."""
    chapter = chapter_number(page["docname"])
    checks = [node for node in _containers(page) if "slt-quick-check" in node["classes"]]
    answers = nodes.section("", nodes.title(text="Answers to the quick checks"))
    for count, check in enumerate(checks, 1):
        name = f"Quick check {count}" if chapter is None else f"Quick check {chapter}.{count}"
        check[0] = nodes.rubric(text=name)
        verdicts: list[nodes.Node] = []
        for option in _containers(check):
            if "slt-option" in option["classes"]:
                claim, *reason = option.children
                letter, _, *words = claim.children
                option[:] = [nodes.rubric(text=letter.astext()), nodes.paragraph("", "", *words)]
                verdicts.append(titled([nodes.Text(letter.astext())], reason, ["slt-option"]))
        answers += titled([nodes.Text(name)], verdicts, ["slt-verdicts"])
    if checks:
        next(page.findall(nodes.section)).extend(
            [nodes.raw("", r"\clearpage", format="latex"), answers]
        )

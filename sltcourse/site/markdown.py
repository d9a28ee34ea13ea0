"""Writes a page, once Sphinx has resolved its references, as the Markdown that notebooks render."""

import re
import textwrap
import urllib.parse
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from docutils import nodes
from sphinx import addnodes
from sphinx.util import logging

from sltcourse.site.folds import FOLD
from sltcourse.site.results import is_result

logger = logging.getLogger(__name__)

_CHAPTER_PAGE = re.compile(r"(\d\d)-[\w-]+\.html")
_UNSEEN = (nodes.target, nodes.comment, nodes.system_message, addnodes.index, addnodes.toctree)
_TRANSPARENT = (nodes.compound, nodes.definition_list, nodes.definition_list_item, nodes.definition)
_TRANSPARENT_INLINE = (nodes.inline, nodes.abbreviation, nodes.generated, nodes.problematic)


@dataclass(frozen=True)
class MarkdownWriter:
    numbers: Mapping[str, str]  # of results, figures and equations, by id
    address: str  # of the published page, or "" if that is not known

    def blocks(self, children: Iterable[nodes.Node]) -> str:
        return "\n\n".join(text for child in children if (text := self.block(child)))

    def block(self, node: nodes.Node) -> str:
        if not isinstance(node, nodes.Element) or isinstance(node, _UNSEEN):
            return ""
        match node:
            case _ if is_result(node):
                return self._result(node)
            case nodes.title() if isinstance(node.parent, nodes.section):
                return f"{'#' * _depth(node)} {self.inline(node)}"
            case nodes.title() | nodes.rubric() | nodes.term():
                return f"**{self.inline(node)}**"
            case nodes.paragraph() | nodes.label():
                return self.inline(node)
            case nodes.caption():
                return f"**Figure {self._number(node.parent)}.** {self.inline(node)}"
            case nodes.math_block():
                tag = rf" \tag{{{self._number(node)}}}" if node.get("label") else ""
                return f"$${_one_line(node.astext())}{tag}$$"
            case nodes.literal_block():
                return f"```{node.get('language', '')}\n{node.astext().rstrip()}\n```"
            case nodes.bullet_list() | nodes.enumerated_list():
                return self._list(node)
            case nodes.table():
                return self._table(node)
            case nodes.footnote():
                return f"<sup>{node[0].astext()}</sup> {self.blocks(node.children[1:])}"
            case nodes.block_quote() | nodes.Admonition():
                return _quoted(self.blocks(node.children))
            case nodes.container():
                return self._container(node)
            case nodes.transition():
                return "---"
            case nodes.raw():
                return node.astext()
            case _ if isinstance(node, (*_TRANSPARENT, nodes.legend)):
                return self.blocks(node.children)
        return _unsupported(node)

    def inline(self, parent: nodes.Element) -> str:
        return "".join(map(self._span, parent.children)).strip()

    def _span(self, node: nodes.Node) -> str:
        if not isinstance(node, nodes.Element):
            return re.sub(r"([\\*_`\[\]<$])", r"\\\1", node.astext().replace("\n", " "))
        match node:
            case nodes.math():
                return f"${_one_line(node.astext())}$"
            case nodes.math_block():
                return f"\n\n{self.block(node)}\n\n"
            case nodes.emphasis():
                return f"*{self.inline(node)}*"
            case nodes.strong():
                return f"**{self.inline(node)}**"
            case nodes.literal():
                return f"`{node.astext()}`"
            case nodes.footnote_reference() | nodes.superscript():
                return f"<sup>{self.inline(node)}</sup>"
            case nodes.subscript():
                return f"<sub>{self.inline(node)}</sub>"
            case nodes.reference():
                return self._link(node)
            case nodes.raw():
                return node.astext() if node["format"] == "html" else ""
            case _ if isinstance(node, _UNSEEN):
                return ""
            case _ if isinstance(node, _TRANSPARENT_INLINE):
                return "".join(map(self._span, node.children))
        return _unsupported(node)

    def _link(self, node: nodes.reference) -> str:
        """A link only if it works from a notebook that has been copied anywhere."""
        target = node.get("refuri") and urllib.parse.urljoin(self.address, node["refuri"])
        if target and urllib.parse.urlsplit(target).scheme:
            return f"[{self.inline(node)}]({urllib.parse.quote(target, safe='%/:?#&=+@~,;')})"
        text, chapter = self.inline(node), _CHAPTER_PAGE.fullmatch(node.get("refuri", ""))
        # With no link, a chapter's bare title would read as part of the sentence.
        return f"Chapter {int(chapter[1])} ({text})" if chapter and not text.islower() else text

    def _number(self, node: nodes.Element) -> str:
        return next((self.numbers[name] for name in node["ids"] if name in self.numbers), "")

    def _result(self, node: nodes.Element) -> str:
        title, *statement = node.children
        assert isinstance(title, nodes.Element)
        heading = f"{node['realtype'].title()} {self._number(node)}".strip()
        if name := self.inline(title):
            heading += f" ({name})"
        return _quoted(f"**{heading}.**\n\n{self.blocks(statement)}")

    def _container(self, node: nodes.container) -> str:
        classes = node["classes"]
        if FOLD not in classes and "slt-proof" not in classes:
            return self.blocks(node.children)
        title, *rest = node.children
        assert isinstance(title, nodes.Element)
        body = self.blocks(rest)
        if "slt-option" in classes:
            # The option stands outside the fold, since not every viewer typesets a summary.
            verdict = _details(f"Is {title[0].astext()} right?", body)
            return _quoted(f"{self.inline(title)}\n\n{verdict}")
        if "slt-proof" in classes:
            body += " ∎" if isinstance(rest[-1], nodes.paragraph) else "\n\n∎"
        if FOLD in classes:
            return _details(self.inline(title), body)
        gap = " " if isinstance(rest[0], nodes.paragraph) else "\n\n"
        return f"***{self.inline(title)}***{gap}{body}"

    def _list(self, node: nodes.Element) -> str:
        items = []
        for count, item in enumerate(node.children, node.get("start", 1)):
            marker = f"{count}. " if isinstance(node, nodes.enumerated_list) else "- "
            items.append(
                marker + textwrap.indent(self.blocks(item.children), " " * len(marker)).lstrip()
            )
        return "\n".join(items)

    def _table(self, node: nodes.table) -> str:
        rows = [
            [_table_cell(self.blocks(entry.children)) for entry in row.children]
            for row in node.findall(nodes.row)
        ]
        header = next(node.findall(nodes.row)).findall(nodes.entry)
        rule = ["--:" if "text-right" in entry["classes"] else ":--" for entry in header]
        return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], rule, *rows[1:]])


def _depth(node: nodes.Node) -> int:
    return 0 if node.parent is None else isinstance(node, nodes.section) + _depth(node.parent)


def _one_line(tex: str) -> str:
    """Inside a quotation, Jupyter would typeset the `>` that begins each further line."""
    return " ".join(re.sub(r"(?<!\\)%.*", "", tex).split())


def _table_cell(text: str) -> str:
    def without_bars(formula: re.Match[str]) -> str:
        return formula[0].replace(r"\|", r"\Vert{}").replace("|", r"\vert{}")

    text = re.sub(r"(?<!\\)\$.+?\$", without_bars, text)
    return " ".join(text.replace("|", r"\|").split())


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


def _details(title: str, body: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"


def _unsupported(node: nodes.Element) -> str:
    logger.warning("a plain notebook cannot hold this %s", node.tagname, location=node)
    return ""

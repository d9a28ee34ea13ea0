"""Writes the book's own blocks as the environments of `book/_templates/sltbook.sty`."""

import re
from collections.abc import Iterable

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.latex import LaTeXTranslator

from sltcourse.site.columns import estimated_columns, fitted_columns
from sltcourse.site.contents import chapter_number
from sltcourse.site.paper import ArrangeForPaper, SlidersAsStills
from sltcourse.site.results import is_result

_BLOCKS = {
    *("slt-answer", "slt-hint", "slt-marking", "slt-option", "slt-proof"),
    *("slt-quick-check", "slt-readout", "slt-reasoning", "slt-source", "slt-verdicts"),
}
_BEYOND_LATIN = re.compile(r"[^\x00-\u017f–—‘’“”…]")
_NUMBERED = re.compile(r"^([A-Z][a-z]+) (?=[\d.]+$)")
_ARTICLE = re.compile(r"^(?:The|An?) ")
# Past this many rows a table may run over pages, and past this many characters a block may.
_LONG_TABLE, _LONG_BLOCK = 9, 1200


class BookTranslator(LaTeXTranslator):
    def visit_document(self, node: nodes.Element) -> None:
        # Every page is a chapter, the first too: Sphinx would take its heading for the book's.
        self.this_is_the_title = 0
        self.first_document = 0
        self.sectionlevel = self.top_sectionlevel - 1
        self.curfilestack.append(node["docname"])

    def visit_start_of_file(self, node: nodes.Element) -> None:
        if node.get("part"):
            self.body.append(f"\n\\sltpart{{{self.encode(node['part'])}}}")
        self.body.append(f"\n\\sltpage{{{chapter_number(node['docname']) or ''}}}")
        super().visit_start_of_file(node)

    def dispatch_visit(self, node: nodes.Node) -> None:
        if isinstance(node, nodes.Element) and is_result(node):
            self._write_result(node)
        elif isinstance(node, nodes.container) and (kinds := _BLOCKS & set(node["classes"])):
            self._write_block(node, kinds.pop())
        else:
            super().dispatch_visit(node)
            return
        raise nodes.SkipNode

    def _write_result(self, node: nodes.Element) -> None:
        numbers = self.builder.env.toc_fignumbers.get(self.curfilestack[-1], {})
        number = ".".join(map(str, numbers.get(node["countertype"], {}).get(node["label"], ())))
        kind = node["realtype"]
        name = f"{kind.title()} {number}".strip()
        self._write_block(node, "slt-result", kind, name, opening=self._index_entry(node[0]))

    def _index_entry(self, title: nodes.Node) -> str:
        """A result is filed under its first word that is not an article."""
        key = re.sub(r"[^\w ]", "", _ARTICLE.sub("", title.astext().strip()))
        shown = re.sub(r'[!@|"]', r'"\g<0>', self._rendered(title.children))
        return f"\\index{{{key}@{shown}}}" if key else ""

    def _rendered(self, children: Iterable[nodes.Node]) -> str:
        self.pushbody([])
        for child in children:
            child.walkabout(self)
        return "".join(self.popbody()).strip()

    def _write_block(
        self, node: nodes.Element, name: str, *arguments: str, opening: str = ""
    ) -> None:
        """An environment, whose last argument is the block's title if it has one."""
        name, content = name.replace("-", ""), list(node.children)
        if isinstance(content[0], nodes.rubric | nodes.title):
            arguments = (*arguments, self._rendered(content.pop(0).children))
        is_long = name in ("sltresult", "sltquickcheck") and len(node.astext()) > _LONG_BLOCK
        self.body.append(f"\n\\begin{{{name}}}{'[breakable]' if is_long else ''}")
        self.body += [*(f"{{{text}}}" for text in arguments), opening]
        self.body.append(self.hypertarget_to(node, anchor=True) if node["ids"] else "")
        self.no_latex_floats += 1
        # With no blank line at either end, the text can run on from a title and up to a mark.
        text = self._rendered(content).removeprefix("\\sphinxAtStartPar").lstrip()
        self.no_latex_floats -= 1
        self.body.append(f"\\ignorespaces\n{text}\n\\end{{{name}}}\n")

    def visit_inline(self, node: nodes.Element) -> None:
        """Sphinx drops the class of an inline in a heading."""
        if node["classes"] and node["classes"][0].startswith("slt-"):
            self.body.append(f"\\{node['classes'][0].replace('-', '')}{{")
            self.context.append("}")
        else:
            super().visit_inline(node)

    def visit_citation_reference(self, node: nodes.Element) -> None:
        self.body.append(f"\\hyperref[{self.idescape(node['docname'] + ':' + node['refname'])}]{{")

    def depart_citation_reference(self, node: nodes.Element) -> None:
        self.body.append("}")

    def visit_table(self, node: nodes.Element) -> None:
        assert isinstance(node, nodes.table)
        if len(list(node.findall(nodes.row))) > _LONG_TABLE:
            node["classes"].append("longtable")
            self.next_table_colspec = estimated_columns(node)
        else:
            self.next_table_colspec = fitted_columns(node)
        super().visit_table(node)

    def visit_Text(self, node: nodes.Text) -> None:
        text = _NUMBERED.sub(r"\1~", self.encode(node.astext()))
        self.body.append(_BEYOND_LATIN.sub(r"\\sltglyph{\g<0>}", text))


def _choose_translator(app: Sphinx) -> None:
    # The HTML theme sets up its own, which makes tables scroll, only if no other is registered.
    if app.builder.name == "latex":
        app.set_translator("latex", BookTranslator)


def register(app: Sphinx) -> None:
    app.connect("builder-inited", _choose_translator, priority=900)
    app.add_post_transform(SlidersAsStills)
    app.add_post_transform(ArrangeForPaper)

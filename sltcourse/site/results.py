"""Adjusts sphinx-proof: proofs that fold without a script, and results that each have a label."""

import re
from typing import Any

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.transforms import SphinxTransform
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from sltcourse.site.folds import FOLD, titled

logger = logging.getLogger(__name__)


def is_result(node: nodes.Node) -> bool:
    """Whether this is a theorem, a lemma, a definition or the like."""
    return isinstance(node, nodes.Element) and "realtype" in node.attributes


class Proof(SphinxDirective):
    """sphinx-proof's own pastes "Proof." into the first line, which breaks a formula or a list."""

    has_content = True
    optional_arguments = 1
    final_argument_whitespace = True
    option_spec = {"class": directives.class_option}

    def run(self) -> list[nodes.Node]:
        body = nodes.Element()
        self.state.nested_parse(self.content, self.content_offset, body)
        title = " ".join(["Proof", *self.arguments]).replace("Proof Proof", "Proof") + "."
        classes = [FOLD if name == "dropdown" else name for name in self.options.get("class", [])]
        heading, _ = self.parse_inline(title, lineno=self.lineno)
        return [titled(heading, body.children, ["slt-proof", *classes])]


class TidyResults(SphinxTransform):
    default_priority = 500

    def apply(self, **kwargs: Any) -> None:
        for result in list(self.document.findall(is_result)):
            assert isinstance(result, nodes.Element)
            _, statement = result.children
            # Every statement comes as a section with one and the same id.
            result.replace(statement, nodes.container("", *statement.children))
            if re.fullmatch(rf"{result['realtype']}-\d+", result["label"]):
                # The made-up label would clash with one in another chapter.
                logger.warning("this %s needs a :label:", result["realtype"], location=result)

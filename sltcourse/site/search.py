"""Lets search find a result by one word of its name.

Sphinx matches a title only if the query is half its length, but an object by any part of its name.
"""

from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx.domains import Domain, ObjType
from sphinx.environment import BuildEnvironment

from sltcourse.site.results import is_result

_KEYBOARD = str.maketrans("\N{RIGHT SINGLE QUOTATION MARK}\N{EN DASH}", "'-", "\\")


class NamedResults(Domain):
    name = "slt"
    label = "named"
    object_types = {"result": ObjType("result")}
    initial_data = {"pages": {}}

    def process_doc(self, env: BuildEnvironment, docname: str, document: nodes.document) -> None:
        results = [node for node in document.findall(nodes.Element) if is_result(node)]
        self.data["pages"][docname] = {node["label"]: _as_typed(node) for node in results}

    def clear_doc(self, docname: str) -> None:
        self.data["pages"].pop(docname, None)

    def merge_domaindata(self, docnames: list[str], otherdata: dict[str, Any]) -> None:
        self.data["pages"].update({page: otherdata["pages"][page] for page in docnames})

    def resolve_any_xref(self, *args: Any, **kwargs: Any) -> list[tuple[str, nodes.Element]]:
        return []

    def get_objects(self) -> Iterator[tuple[str, str, str, str, str, int]]:
        for page, names in self.data["pages"].items():
            for label, name in names.items():
                if name:
                    yield name, name, "result", page, label, 0


def _as_typed(result: nodes.Element) -> str:
    """Search compares letter by letter, and people ask for "the no free lunch theorem"."""
    name = result[0].astext().strip().translate(_KEYBOARD)
    return f"{name} ({result['realtype']})" if name and result["realtype"] not in name else name

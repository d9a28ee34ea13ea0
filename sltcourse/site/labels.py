"""What can be referred to: in the pages that Sphinx has read, and in the text of any other."""

import re
from collections.abc import Iterator

from sphinx.environment import BuildEnvironment

HEADING = re.compile(r"^(?:\(([\w-]+)\)=\s+)?#+ (.+)", re.M)
_RESULT = re.compile(r"^ *[`:]{3,}\{prf:(?!proof)(\w+)\}.*\n(?: *:.*\n)*? *:label: *(\S+)", re.M)
_EQUATION = re.compile(r"\$\$ *\(([\w-]+)\) *$", re.M)
_FIGURE = re.compile(r"\bname: *(fig-[\w-]+)")


def is_in_site(env: BuildEnvironment, label: str) -> bool:
    return (
        label in vars(env).get("proof_list", {})
        or label in env.domaindata["std"]["anonlabels"]
        or label in env.domaindata["math"]["objects"]
    )


def labels_in(text: str, chapter: int | None = None) -> Iterator[tuple[str, str]]:
    """Each label of a page, with the words that a link to it has in the whole book."""
    prefix = "" if chapter is None else f"{chapter}."
    for count, (kind, label) in enumerate(_RESULT.findall(text), 1):
        yield label, f"{kind.title()} {prefix}{count}"
    for count, label in enumerate(_EQUATION.findall(text), 1):
        yield label, f"({prefix}{count})"
    for count, label in enumerate(_FIGURE.findall(text), 1):
        yield label, f"Figure\N{NO-BREAK SPACE}{prefix}{count}"
    yield from ((label, title) for label, title in HEADING.findall(text) if label)

"""Just enough of Python to colour it. Pygments took a third of the time of a feedback page."""

import functools
import html
import keyword
import re

from markupsafe import Markup

_LONGEST_COLOURED = 50_000
# Applied to escaped text, in which quotes stand as they are. Each group is a class in page.css.
_TOKEN = re.compile(
    r"(?P<comment>#.*)"
    r"|(?P<string>(?P<three>\"{3}|'{3})[\s\S]*?(?:(?P=three)|\Z)"
    r"|(?P<one>[\"'])(?:\\.|(?!(?P=one)).)*(?P=one)?)"
    rf"|\b(?:(?P<keyword>{'|'.join(keyword.kwlist)})\b|(?P<numeral>\d[\w.]*))"
)


@functools.lru_cache(maxsize=256)
def code(source: str, marked_line: int = 0) -> Markup:
    text = html.escape(source, quote=False)
    lines = (text if len(text) > _LONGEST_COLOURED else _TOKEN.sub(_span, text)).split("\n")
    if 0 < marked_line <= len(lines):
        lines[marked_line - 1] = f"<mark>{lines[marked_line - 1]}</mark>"
    return Markup("\n".join(lines))


def _span(token: re.Match[str]) -> str:
    """One for each line, so that any line can be marked."""
    opening = f'<span class="{token.lastgroup}">'
    return opening + token[0].replace("\n", f"</span>\n{opening}") + "</span>"

"""Turns untrusted Markdown and TeX into HTML that can run nothing and fetch nothing."""

import functools
import html
import re
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

_LONGEST_FORMULA = 4_000
_LONGEST_TYPESET_TEXT = 50_000
_PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
_MACRO = re.compile(r"\\(?:[egx]?def|(?:re)?new(?:command|environment)|DeclareMathOperator)\b")
_CODE_OR_FORMULA = re.compile(
    r"(?<!`)(?P<ticks>`+)[^`]+(?P=ticks)|(?<!\\)(?:\$\$(?P<dollars>[^$]+)\$\$"
    r"|(?P<a>\\\\?)\[(?P<brackets>(?:(?!(?P=a)\[\D).){1,4000}?)(?P=a)\]"
    r"|(?P<b>\\\\?)\((?P<inline>(?:(?!\\\().){1,4000}?)(?P=b)\))",
    re.DOTALL,
)
_MATHML_TAGS = """
    math mrow mi mn mo mtext mspace ms msub msup msubsup munder mover munderover mfrac msqrt mroot
    mtable mtr mtd mstyle mpadded mphantom menclose
"""
_MATHML_ATTRIBUTES = """
    display displaystyle scriptlevel mathvariant stretchy fence form accent movablelimits minsize
    maxsize lspace rspace width columnalign linethickness notation
"""
_mathml_cleaner = nh3.Cleaner(
    tags=set(_MATHML_TAGS.split()), attributes={"*": set(_MATHML_ATTRIBUTES.split())}
)


# Small, because one answer can hold megabytes of pictures. Each is needed twice in a row.
@functools.lru_cache(maxsize=32)
def prose(source: str) -> Markup:
    """HTML in the source stays text."""
    pictures: list[str] = []

    def shorten(found: re.Match[str]) -> str:
        pictures.append(found[0])
        return f"picture:{len(pictures) - 1}"

    text = _PICTURE.sub(shorten, source)
    if len(text) > _LONGEST_TYPESET_TEXT:
        return Markup("<pre>{}</pre>").format(text)
    return Markup(_markdown.render(_CODE_OR_FORMULA.sub(_in_dollars, text), {"pictures": pictures}))


def _in_dollars(found: re.Match[str]) -> str:
    """On one line too, or Markdown would take a line that starts with `-` for a list."""
    tex = found["dollars"] or found["brackets"] or found["inline"]
    if not tex:
        return found[0]
    fence = "$" if found["inline"] else "$$"
    return fence + " ".join(re.sub(r"(?<!\\)%.*\n|\n>", " ", tex).split()) + fence


@functools.lru_cache(maxsize=512)
def phrase(source: str) -> Markup:
    return Markup(_markdown.renderInline(source, {"pictures": []}))


@functools.lru_cache(maxsize=4_096)
def _formula(tex: str, is_block: bool) -> str:
    # The converter knows `aligned` only under its display name.
    known = re.sub(r"\\(begin|end)\{(aligned|align|gathered|gather\*?)\}", r"\\\1{align*}", tex)
    known = re.sub(r"\\(begin|end)\{equation\*?\}", "", known)
    # Only with braces does it choose the letter's own character, which every browser can draw.
    known = re.sub(r"(\\math(?:bb|bf|cal)) +(\w)", r"\1{\2}", known)
    known = re.sub(r"\\\\\[[\d.]+[a-z]{2}\]", r"\\\\", known).replace(r"\mathbb{1}", "\U0001d7d9")
    try:
        if len(tex) > _LONGEST_FORMULA or _MACRO.search(tex):
            raise ValueError("macros can expand without end")
        return _mathml_cleaner.clean(convert(known, display="block" if is_block else "inline"))
    except Exception:
        return f"<code>{html.escape(tex)}</code>"


def _image(_: Any, tokens: Any, index: int, __: Any, env: dict[str, Any]) -> str:
    address, description = str(tokens[index].attrGet("src")), html.escape(tokens[index].content)
    for number, picture in enumerate(env["pictures"]):
        if address == f"picture:{number}" and picture:
            env["pictures"][number] = ""  # once each, or a reference could multiply it
            return f'<img src="{picture}" alt="{description}">'
    return f"[picture {description}: {html.escape(address)}]"


_markdown = (
    MarkdownIt("commonmark", {"html": False})
    .enable(["table", "strikethrough"])
    .use(
        dollarmath_plugin,
        double_inline=True,
        allow_labels=False,
        renderer=lambda tex, options: _formula(tex, options["display_mode"]),
    )
    .use(amsmath_plugin, renderer=lambda tex: _formula(tex, True))
)
_markdown.add_render_rule("image", _image)

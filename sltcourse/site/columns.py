"""The columns of a table on paper."""

import re

from docutils import nodes

# In characters: the page's width, the widest that a column may ask for, and the gap between two.
_LINE, _WIDEST, _GAP = 92, 55, 4


def fitted_columns(table: nodes.table) -> str:
    """For a table on one page, whose columns LaTeX measures itself."""
    return "".join("R" if _is_right(column) else "L" for column in _columns(table))


def estimated_columns(table: nodes.table) -> str:
    """For a table that runs over pages, whose columns wrap only if they are given a width."""
    columns = _columns(table)
    widths = [min(max(map(_length, column)), _WIDEST) + _GAP for column in columns]
    total = max(sum(widths), _LINE)
    sides = ["left" if _is_right(column) else "right" for column in columns]
    return "".join(
        rf">{{\ragged{side}\arraybackslash}}\X{{{width}}}{{{total}}}"
        for side, width in zip(sides, widths, strict=True)
    )


def _columns(table: nodes.table) -> list[tuple[nodes.entry, ...]]:
    rows = (row.findall(nodes.entry) for row in table.findall(nodes.row))
    return list(zip(*rows, strict=False))


def _is_right(column: tuple[nodes.entry, ...]) -> bool:
    return "text-right" in column[0]["classes"]


def _length(entry: nodes.entry) -> int:
    """A macro counts as one wide character."""
    return len(re.sub(r"[{}_^]", "", re.sub(r"\\[a-zA-Z]+", "m", entry.astext())))

"""Compiles a cell for the learner's shell. A provided cell is compiled once for the whole class."""

import ast
import functools
import marshal
import re
import warnings
from types import CodeType
from typing import cast

CELL_PREFIX = "<ipython-cell "  # by which Numba knows where to cache a function
_UNINDENTED = re.compile(r"(?:^|\r)[^ \t\n#)].{0,3}", re.MULTILINE)

# A cell's statements, then its final expression if it ends in one.
Compiled = tuple[CodeType, CodeType | None]


def cell_name(entry: int) -> str:
    return f"{CELL_PREFIX}{entry}>"


def compile_cell(source: str, entry: int) -> Compiled:
    name = cell_name(entry)

    def build(tree: str | ast.Module | ast.Expression, mode: str) -> CodeType:
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        return cast(CodeType, compile(tree, name, mode, flags, dont_inherit=True, optimize=0))

    # Most answers end in a definition, and compile in half the time without a syntax tree.
    if line := _last_line_at_margin_if_def(source):
        whole = build(source, "exec")
        if any(isinstance(c, CodeType) and c.co_firstlineno == line for c in whole.co_consts):
            return whole, None  # so the line was not inside a string
    match ast.parse(source, name).body:
        case [*statements, ast.Expr(value)]:
            return build(ast.Module(statements, []), "exec"), build(ast.Expression(value), "eval")
        case statements:
            return build(ast.Module(statements, []), "exec"), None


def _last_line_at_margin_if_def(source: str) -> int:
    *_, last = None, *_UNINDENTED.finditer(source)
    return source.count("\n", 0, last.start()) + 1 if last and last[0] == "def " else 0


@functools.lru_cache(maxsize=512)
def precompiled(source: str, entry: int) -> bytes:
    """Empty if the cell needs IPython. Never for a learner's text: the caller is not confined."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return marshal.dumps(compile_cell(source, entry))
    except SyntaxError:
        return b""

"""Compiles a cell for the learner's shell. A provided cell is compiled once for the whole class."""

import ast
import functools
import marshal
import warnings
from types import CodeType
from typing import cast

CELL_PREFIX = "<cell "

# A cell's statements, then its final expression if it ends in one.
Compiled = tuple[CodeType, CodeType | None]


def cell_name(entry: int) -> str:
    return f"{CELL_PREFIX}{entry}>"


def compile_cell(source: str, entry: int) -> Compiled:
    name = cell_name(entry)

    def build(tree: ast.Module | ast.Expression, mode: str) -> CodeType:
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        return cast(CodeType, compile(tree, name, mode, flags, dont_inherit=True, optimize=0))

    match ast.parse(source, name).body:
        case [*statements, ast.Expr(value)]:
            return build(ast.Module(statements, []), "exec"), build(ast.Expression(value), "eval")
        case statements:
            return build(ast.Module(statements, []), "exec"), None


@functools.lru_cache(maxsize=512)
def precompiled(source: str, entry: int) -> bytes:
    """Empty if the cell needs IPython. Never for a learner's text: the caller is not confined."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return marshal.dumps(compile_cell(source, entry))
    except SyntaxError:
        return b""

"""Compiles the master's statements for the judge."""

import ast
import copy
import marshal

from autograder.notebooks.names import Statement
from autograder.notebooks.plan import REAL_TYPE, TEST_FILE, Code


def compiled(found: list[Statement], valued: bool) -> Code:
    nodes = [_with_real_types(statement) for statement in found]
    value = None
    if valued and nodes and isinstance(last := nodes[-1], ast.Expr):
        nodes.pop()
        value = marshal.dumps(compile(ast.Expression(last.value), TEST_FILE, "eval", optimize=0))
    body = compile(ast.Module(nodes, []), TEST_FILE, "exec", optimize=0)
    return Code(marshal.dumps(body), value)


def _with_real_types(statement: Statement) -> ast.stmt:
    """`type` cannot be replaced, since it is also a class, and it gives away a stand-in."""
    if "type" not in statement.reads:
        return statement.node
    wrapped: ast.stmt = _TypeWrapper().visit(copy.deepcopy(statement.node))
    return ast.fix_missing_locations(wrapped)


class _TypeWrapper(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name("type") as called, [value], []) if (
                type(value) is not ast.Starred
            ):
                return ast.copy_location(ast.Call(ast.Name(REAL_TYPE), [called, value]), node)
        return node

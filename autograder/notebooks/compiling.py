"""Compiles the master's statements for the judge."""

import ast
import copy
import marshal
from collections.abc import Set

from autograder.notebooks.names import Statement, rebound_when_called
from autograder.notebooks.plan import REAL_TYPE, TEST_FILE, Code


def compiled(found: list[Statement], valued: bool, shared: Set[str]) -> Code:
    """A function's assignment to one of the `shared` globals must reach the learner too."""
    nodes = [_for_the_judge(statement, shared) for statement in found]
    value = None
    if valued and nodes and isinstance(last := nodes[-1], ast.Expr):
        nodes.pop()
        value = marshal.dumps(compile(ast.Expression(last.value), TEST_FILE, "eval", optimize=0))
    body = compile(ast.Module(nodes, []), TEST_FILE, "exec", optimize=0)
    return Code(marshal.dumps(body), value)


def _for_the_judge(statement: Statement, shared: Set[str]) -> ast.stmt:
    node = statement.node
    if "type" in statement.reads:
        node = _TypeWrapper().visit(copy.deepcopy(node))
    rebound = rebound_when_called(statement)
    # A setter, unlike a counter or a cache, does not read what it assigns.
    if shared := (rebound & shared) | (rebound - statement.reads_later):
        node = _GlobalWrapper(shared).visit(copy.deepcopy(node))
    return node if node is statement.node else ast.fix_missing_locations(node)


class _GlobalWrapper(ast.NodeTransformer):
    """Python assigns to a function's `global` without telling the dictionary of names."""

    def __init__(self, shared: Set[str]) -> None:
        self._shared = shared
        self._declared: set[str] = set()

    def visit_FunctionDef(self, node: ast.stmt) -> ast.AST:
        outer, self._declared = self._declared, set()
        self.generic_visit(node)
        self._declared = outer
        return node

    visit_ClassDef = visit_AsyncFunctionDef = visit_FunctionDef

    def visit_Global(self, node: ast.Global) -> ast.Global:
        self._declared.update(self._shared & set(node.names))
        return node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in self._declared or type(node.ctx) is ast.Load:
            return node
        scope = ast.Call(ast.Name("globals"))
        return ast.copy_location(ast.Subscript(scope, ast.Constant(node.id), node.ctx), node)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.NamedExpr:
        node.value = self.visit(node.value)  # its target can only be a name
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.comprehension:
        return node  # its variables are its own


class _TypeWrapper(ast.NodeTransformer):
    """`type` cannot be replaced, since it is also a class, and it gives away a stand-in."""

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name("type") as called, [value], []) if (
                type(value) is not ast.Starred
            ):
                return ast.copy_location(ast.Call(ast.Name(REAL_TYPE), [called, value]), node)
        return node

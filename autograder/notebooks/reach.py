"""Finds, in the master's text, tests that watch the learner's code in a way that cannot cross.

Such a test passes for every answer, so grading the reference solution would not expose it. These
leave no trace in the judge. Those that do, such as a patch, are caught by `judge/patches.py`.
"""

import ast
import re
from collections.abc import Set

from autograder.notebooks.names import Statement, changed_when_called, has_changing_state, union
from autograder.notebooks.ownership import Ownership

_WATCHERS = re.compile(
    r"\b(\w*shares?_memory|unittest\.main|doctest\.test\w+|getsource(lines)?)\("
    r"|\.dict\((globals|vars|locals)\(\)|\bsys\.modules\.(get|keys)\("
)
_HISTORY = frozenset({"In", "Out", "_i", "_ii", "_iii", "_ih", "_oh"})
_UNRUN_MAGIC = re.compile(r"\A\s*%%(?!time\b|capture\b|prun\b)\w+|^[ \t]*%run\b", re.MULTILINE)


class OutOfReach(Exception):
    """The text completes "the test ..."."""


class Reach:
    """Is told of the master's statements in their order."""

    def __init__(self, owners: Ownership) -> None:
        self._owners = owners
        self._answer_reads: set[str] = set()
        self._stateful_objects: set[str] = set()
        self._solution_imports: set[str] = set()
        self._checked: set[Statement] = set()  # under the imports so far

    def note_answer(self, statement: Statement) -> None:
        self._answer_reads |= statement.reads

    def note_import(self, statement: Statement, asked_for: Set[str] = frozenset()) -> None:
        """`asked_for` are the names that only the solution imports."""
        self._checked.clear()
        self._solution_imports = (self._solution_imports - statement.binds) | asked_for

    def note_provided(self, statement: Statement) -> None:
        if statement.is_import:
            self.note_import(statement)
        makers = [] if statement.is_definition else self._owners.definitions(statement.reads)
        if any(map(has_changing_state, makers)):
            self._stateful_objects |= statement.binds

    def require(self, source: str, test: list[Statement]) -> None:
        owners = self._owners
        for statement in (statement for statement in test if statement.is_import):
            self.note_import(statement)
        own_reads = union(statement.reads for statement in test)
        reads = owners.with_callees(own_reads)
        if magic := _UNRUN_MAGIC.search(source):
            raise OutOfReach(f"uses `{magic[0].strip()}`, which the judge does not run")
        if history := reads & _HISTORY - owners.judge - owners.learner:
            raise OutOfReach(f"reads `{min(history)}`, and no history of the cells is kept")
        unchecked = [s for s in (*test, *owners.definitions(reads)) if s not in self._checked]
        self._checked.update(unchecked)
        for node in (node for s in unchecked if not _only_imports(s) for node in ast.walk(s.node)):
            if _watches(node, owners.imported):
                line = ast.unparse(node).strip().partition("\n")[0][:80]
                raise OutOfReach(f"uses `{line}`, which cannot reach the learner's process")
        if not owners.learner_names(reads) and (asked_for := reads & self._solution_imports):
            raise OutOfReach(f"checks only that `{min(asked_for)}` was imported, as the judge does")
        # Each process has its own copy of a provided function, and of what that changes.
        called = owners.definitions(owners.with_callees(self._answer_reads))
        tallies = union(map(changed_when_called, called)) - owners.imported
        tallies |= self._stateful_objects & self._answer_reads
        if watched := tallies & owners.judge & own_reads:
            raise OutOfReach(f"reads `{min(watched)}`, which changes only in the learner's process")


def _only_imports(statement: Statement) -> bool:
    node = statement.node
    lines = [*node.body, *node.orelse] if isinstance(node, ast.If) else [node]
    return all(isinstance(line, ast.Import | ast.ImportFrom) for line in lines)


def _watches(node: ast.AST, imported: Set[str]) -> bool:
    match node:
        case ast.Compare(left=ast.Constant(value="google.colab")):
            return False
        case ast.Compare(comparators=[among]) if ast.unparse(among) == "sys.modules":
            return True
        case ast.For(iter=among) | ast.comprehension(iter=among):
            return ast.unparse(among) == "sys.modules"
        case ast.Call():
            return bool(_WATCHERS.search(ast.unparse(node)))
        case ast.Compare(ops=[ast.IsNot()], comparators=[ast.Constant()]):
            return False
        case (
            ast.Compare(left=ast.Attribute(attr="base"), ops=[ast.Is() | ast.IsNot()])
            | ast.Attribute(attr="owndata")
            | ast.Constant(value="OWNDATA")
        ):
            return "numpy" in imported or "np" in imported
        # `helpers.calls = 0` resets a count, which stays 0 in the judge.
        case ast.Assign(
            targets=[ast.Attribute(value=ast.Name(id=owner))],
            value=ast.Constant(value=0) | ast.List(elts=[]) | ast.Dict(keys=[]),
        ):
            return owner in imported
    return False

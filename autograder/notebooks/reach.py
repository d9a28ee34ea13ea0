"""Finds, by their spelling, tests that watch the learner's code in a way that cannot cross.

Such a test passes for every answer, so grading the reference solution would not expose it. These
leave no trace in the judge. Those that do, such as a patch, are caught by `judge/patches.py`.
"""

import ast
import re
from collections.abc import Iterable, Set

_WATCHERS = re.compile(
    r"\b(\w*shares?_memory|unittest\.main|doctest\.test\w+)\(|\.dict\((globals|vars|locals)\(\)"
)
_UNRUN_MAGIC = re.compile(r"\A\s*%%(?!time\b|capture\b|prun\b)\w+|^[ \t]*%run\b", re.MULTILINE)


class OutOfReach(Exception):
    """The text completes "the test ..."."""


def require_reach(source: str, code: Iterable[ast.stmt], imported: Set[str]) -> None:
    """`code` is the test's, and that of the provided functions that it calls."""
    if magic := _UNRUN_MAGIC.search(source):
        raise OutOfReach(f"uses `{magic[0].strip()}`, which the judge does not run")
    for node in (node for root in code for node in ast.walk(root)):
        if _watches(node, imported):
            line = ast.unparse(node).partition("\n")[0][:80]
            raise OutOfReach(f"uses `{line}`, which cannot reach the learner's process")


def _watches(node: ast.AST, imported: Set[str]) -> bool:
    match node:
        case ast.Call():
            return bool(_WATCHERS.search(ast.unparse(node)))
        # `helpers.calls = 0` resets a count, which stays 0 in the judge.
        case ast.Assign(
            targets=[ast.Attribute(value=ast.Name(id=owner))],
            value=ast.Constant(value=0) | ast.List(elts=[]) | ast.Dict(keys=[]),
        ):
            return owner in imported
    return False

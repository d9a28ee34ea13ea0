"""Which of its provided cells the judge can leave out, since no test could tell."""

import ast
import re
from collections.abc import Iterable, Set

from autograder.notebooks.names import Statement, union

# Seeding, writing a file and changing a setting bind no name, and still matter to later cells.
_EFFECTS = re.compile(
    r"seed|open|save(txt|z|z_compressed)?|dump|to_(csv|json|pickle)|write_(text|bytes)|path|environ"
    r"|chdir|seterr|set_(printoptions|option|config|state)|options|[gs]etcontext|setrecursionlimit"
)
_DRAWING = frozenset({"plt", "pyplot", "matplotlib", "mpl", "sns", "seaborn"})


def linked_data(cells: Iterable[list[Statement]], read_by_tests: Set[str]) -> set[str]:
    """The data that tests read, and all that is made from it or that it is made from.

    Any of these may be another name for it, or a view of it.
    """
    found = [statement for cell in cells for statement in cell if not statement.is_import]
    data = union(statement.binds for statement in found if not statement.is_definition)
    # A function is a link only if it leads to data, or every cell that calls it would be linked.
    while leading := union(s.binds for s in found if s.reads & data) - data:
        data |= leading
    groups = [(statement.binds | statement.reads) & data for statement in found]
    linked = set(read_by_tests & data)
    while more := union(group for group in groups if group & linked) - linked:
        linked |= more
    return linked


def captures_values(statement: Statement, cell: list[Statement]) -> bool:
    """Whether a default argument or a class's attribute keeps something that its cell computes."""
    match statement.node:
        case ast.FunctionDef(args=args):
            values = [*args.defaults, *filter(None, args.kw_defaults)]
        case ast.ClassDef(body=body):
            values = [
                m.value for m in body if isinstance(m, ast.Assign | ast.AnnAssign) and m.value
            ]
        case _:
            return False
    computed = union(s.binds for s in cell if s.reads_now and not s.is_definition)
    return any(
        isinstance(node, ast.Call) or (isinstance(node, ast.Name) and node.id in computed)
        for value in values
        for node in ast.walk(value)
    )


def moves_a_state(statement: Statement) -> bool:
    """Saves or restores a generator's, which must then be its own."""
    attributes = (node.attr for node in ast.walk(statement.node) if isinstance(node, ast.Attribute))
    return any(re.fullmatch("[gs]et_?state", name) for name in attributes)


def has_effect(statement: Statement, called: list[Statement], imported: Set[str]) -> bool:
    """Outside the notebook's variables, itself or through the functions that it calls."""
    if statement.is_definition or statement.is_import:
        return False
    return bool(statement.changes & imported - _DRAWING) or any(
        _EFFECTS.fullmatch(node.attr if isinstance(node, ast.Attribute) else node.id)
        for one in (statement, *called)
        for node in ast.walk(one.node)
        if isinstance(node, ast.Attribute | ast.Name)
    )

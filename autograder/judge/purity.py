"""Tells when the order of the cells cannot have changed a test's outcome."""

import builtins
from collections.abc import Set

from autograder.judge.results import Case
from autograder.notebooks.names import statements
from autograder.notebooks.plan import Test


def depends_only_on_definitions(test: Test, entry: int, case: Case) -> bool:
    """True if all that the test can reach is functions and libraries that nothing later rebinds."""
    reads: dict[str, Set[str]] = {}  # of each function and import, by its name
    rebound: set[str] = set()
    for index, cell in enumerate(case.script.entries):
        step = None if cell.position is None else case.plan.steps[cell.position]
        if step and index > entry:
            rebound |= step.binds
        elif step and not step.test and not cell.by_learner:
            reads = {name: reads[name] for name in reads.keys() - step.binds} | step.functions
        try:
            found = statements(cell.source) if cell.by_learner and cell.is_code else []
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return False
        for statement in found:
            if statement.is_import or (index < entry and statement.is_plain_function):
                reads |= dict.fromkeys(statement.binds, statement.reads)
            elif index > entry and statement.is_plain_function:
                rebound |= statement.binds
            else:
                return False

    reached, waiting = set(), list(test.learner_names)
    while waiting:
        if (name := waiting.pop()) not in reached:
            reached.add(name)
            waiting += reads.get(name, ())
    libraries = case.plan.imported | vars(builtins).keys()
    return reached <= reads.keys() | libraries and not reached & rebound

"""Tells when the order of the cells cannot have changed a test's outcome."""

import ast
import builtins
import functools
from collections import defaultdict
from collections.abc import Iterator

from autograder.judge.results import Case
from autograder.notebooks.names import Statement, import_origins, statements
from autograder.notebooks.plan import Test

# What a name is bound to: where it was imported from, a learner's function, the names that a
# provided function reads, or None for anything else.
_Meaning = str | Statement | set[str] | None
_statements = functools.cache(statements)  # for the life of one judge


class _NotADefinition(Exception):
    pass


def depends_only_on_definitions(test: Test, entry: int, case: Case) -> bool:
    """True if all that the test can reach is functions and libraries that nothing later changes."""
    before: dict[str, _Meaning] = {}
    later: dict[str, list[_Meaning]] = defaultdict(list)
    try:
        for index in range(len(case.script.entries)):
            for name, meaning in _bindings(case, index, is_later=index > entry):
                if index > entry:
                    later[name].append(meaning)
                else:
                    before[name] = meaning
    except (_NotADefinition, SyntaxError, ValueError, RecursionError, MemoryError):
        return False

    reached, waiting = set(), list(test.learner_names)
    while waiting:
        if (name := waiting.pop()) in reached:
            continue
        reached.add(name)
        meaning = before.get(name)
        if meaning is None and (name in before or name not in vars(builtins)):
            return False
        if not all(_is_repeat(meaning, again) for again in later[name]):
            return False
        if isinstance(meaning, Statement | set):
            waiting += meaning if isinstance(meaning, set) else meaning.reads
    return "*" not in later


def _bindings(case: Case, index: int, is_later: bool) -> Iterator[tuple[str, _Meaning]]:
    cell = case.script.entries[index]
    step = None if cell.position is None else case.plan.steps[cell.position]
    if step and (is_later or not cell.by_learner):
        yield from step.imports.items()
        if is_later or not step.test:
            yield from (dict.fromkeys(step.binds) | step.functions).items()
    for statement in _statements(cell.source) if cell.by_learner and cell.is_code else ():
        if statement.is_import:
            yield from import_origins(statement.node).items()
        elif statement.is_plain_function:
            yield from dict.fromkeys(statement.binds, statement).items()
        else:
            raise _NotADefinition


def _is_repeat(first: _Meaning, again: _Meaning) -> bool:
    """Learners paste the same imports and helpers into several answers."""
    match first, again:
        case Statement(node=ast.FunctionDef(decorator_list=[]) as one), Statement(node=other):
            return ast.dump(one) == ast.dump(other)
    return isinstance(first, str) and first == again

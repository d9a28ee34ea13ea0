"""Which of a visible test's variables the learner's code counts on, as it can in a notebook."""

import functools

from autograder.notebooks.names import Statement, loosely_bound, read_before_bound, statements
from autograder.notebooks.ownership import Ownership
from autograder.notebooks.script import Entry, Script


def borrowed(names: set[str], settled: set[str], script: Script, test_entry: int) -> set[str]:
    """A global of the learner's own is left alone, unless a later cell reads it as it runs.

    Even then the test must have `settled` it: bound it just now, and for the last time.
    """
    above, below = _own_code(script.entries[:test_entry]), _own_code(script.entries[test_entry:])
    if not (own := names and names & loosely_bound("\n".join(above))):
        return names
    readers = [source for source in below if any(name in source for name in own)]
    found = [statement for source in readers for statement in _statements(source)]
    return names - (own - (settled & read_before_bound(found, set)))


def computed_from(names: set[str], script: Script, test_entry: int) -> dict[str, str]:
    """The variables that cells below a test compute from these, each with the one it comes from."""
    learners, origins = Ownership(), {name: name for name in names}
    for index, entry in enumerate(script.entries):
        for statement in _statements(entry.source) if entry.by_learner and entry.is_code else ():
            learners.give_judge(statement)  # only to follow calls
            if index > test_entry:
                used = read_before_bound([statement], learners.with_callees) & origins.keys()
                made = dict.fromkeys(statement.binds, origins[min(used)]) if used else {}
                origins = {n: one for n, one in origins.items() if n not in statement.binds} | made
    return {name: origin for name, origin in origins.items() if name != origin}


def _own_code(entries: list[Entry]) -> list[str]:
    return [entry.source for entry in entries if entry.by_learner and entry.is_code]


@functools.cache
def _statements(source: str) -> list[Statement]:
    try:
        return statements(source)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return []

"""Which of a visible test's variables the learner's code counts on, as it can in a notebook."""

import functools

from autograder.notebooks.names import Statement, loosely_bound, read_before_bound, statements
from autograder.notebooks.script import Script


def borrowed(names: set[str], settled: set[str], script: Script, test_entry: int) -> set[str]:
    """A global of the learner's own is left alone, unless a later cell reads it as it runs.

    Even then the test must have `settled` it: bound it just now, and for the last time.
    """
    above, below = (
        [entry.source for entry in part if entry.by_learner and entry.is_code]
        for part in (script.entries[:test_entry], script.entries[test_entry:])
    )
    if not (own := names and names & loosely_bound("\n".join(above))):
        return names
    readers = [source for source in below if any(name in source for name in own)]
    found = [statement for source in readers for statement in _statements(source)]
    return names - (own - (settled & read_before_bound(found, set)))


@functools.cache
def _statements(source: str) -> list[Statement]:
    try:
        return statements(source)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return []

"""Whose each name is, the judge's or the learner's, at one point in the master."""

import builtins
from collections.abc import Iterable

from autograder.notebooks.names import Statement

BUILTINS = frozenset(vars(builtins)) | {"display", "get_ipython"}


class Ownership:
    def __init__(self) -> None:
        self.judge: set[str] = set()
        self.learner: set[str] = set()
        self.imported: set[str] = set()
        self._star_import = False
        self._function_reads: dict[str, frozenset[str]] = {}
        self._definitions: dict[str, Statement] = {}

    def give_judge(self, statement: Statement) -> None:
        self._claim(statement)
        self.learner -= statement.binds

    def give_test(self, test: Iterable[Statement]) -> None:
        """A test that rebinds one of the learner's names does not take it away."""
        for statement in test:
            self._claim(statement)
        self.judge -= self.learner

    def give_learner(self, statement: Statement) -> frozenset[str]:
        """Returns the names that it binds or changes."""
        names = statement.binds | (statement.changes - self.imported - BUILTINS)
        self.judge -= names
        self.imported -= names
        self.learner |= names
        return names

    def needs_learner(self, statement: Statement) -> bool:
        # A function looks its globals up when it is called, so the judge can define it now.
        reads = statement.reads_now if statement.is_definition else statement.reads
        # A loop reads names that it binds itself. Those count only if they are the learner's.
        return bool(self.learner_names(reads - statement.binds) or reads & self.learner)

    def learner_names(self, reads: Iterable[str]) -> set[str]:
        names = self.with_callees(reads)
        unknown = set() if self._star_import else names - self.judge - BUILTINS
        return (names & self.learner) | {n for n in unknown if not n.startswith("__")}

    def with_callees(self, reads: Iterable[str]) -> set[str]:
        found, waiting = set(), list(reads)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += self._function_reads.get(name, ()) if name in self.judge else ()
        return found

    def definitions(self, names: Iterable[str]) -> list[Statement]:
        """Of the judge's functions and classes among these names."""
        known = self.judge.intersection(names, self._definitions)
        return [self._definitions[name] for name in sorted(known)]

    def _claim(self, statement: Statement) -> None:
        self.judge |= statement.binds
        called = statement.reads_later if statement.is_definition else frozenset()
        self._function_reads |= dict.fromkeys(statement.binds, called)
        if statement.is_definition:
            self._definitions |= dict.fromkeys(statement.binds, statement)
        if statement.is_import:
            self.imported |= statement.binds
            self._star_import |= not statement.binds

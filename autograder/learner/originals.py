"""The learner's objects of which the judge has a copy."""

import contextlib
from collections.abc import Iterator
from typing import Any

from autograder.limits import LimitPassed
from autograder.wire.codec import References, Seen, comparable, decode_contents, encode
from autograder.wire.copy_back import changed_contents, contents_of, copy_back


class Variables:
    """Takes the changes that are made to the judge's copies."""

    def __init__(self, references: References) -> None:
        self._references = references
        self._seen: dict[str, Seen] = {}
        self._given: dict[str, tuple[object, int]] = {}  # with a hash of what the judge has
        self._updated: set[str] = set()  # since the last cell

    def note_fetched(self, name: str, seen: Seen) -> None:
        self._seen[name] = seen.without_trees()
        self._given.pop(name, None)
        self._updated.discard(name)

    def note_given(self, name: str, seen: Seen, value: object, tree: Any) -> None:
        self.note_fetched(name, seen)
        self._given[name] = value, hash(comparable(tree))

    def update(self, name: str, number: int, contents: Any) -> bool:
        """Declines if a cell has changed the variable, since that change would be lost."""
        if name in self._given and name not in self._updated:
            value, given = self._given[name]
            if self._hash(value) != given:
                return False
            self._updated.add(name)
        seen = self._seen[name]
        copy_back(seen.objects[number], decode_contents(contents, self._references, seen))
        return True

    def before_a_cell(self) -> None:
        while self._updated:
            value, _ = self._given[name := self._updated.pop()]
            self._given[name] = value, self._hash(value)

    def _hash(self, value: object) -> int:
        return hash(comparable(encode(value, self._references)))


class Kept:
    """Values that the learner's code holds while one test has a copy.

    Arguments and results are numbered in order. A variable goes by the test's alias for it.
    """

    def __init__(self, references: References) -> None:
        self._references = references
        self._numbered: list[tuple[object, object]] = []
        self._aliased: dict[str, tuple[object, object]] = {}

    def add(self, value: object) -> None:
        self._numbered.append(self._entry(value))

    def add_alias(self, alias: str, value: object) -> None:
        self._aliased[alias] = self._entry(value)

    def has_changed(self, key: int | str) -> bool:
        entry = self._aliased[key] if isinstance(key, str) else self._numbered[key]
        try:
            return bool(changed_contents(*entry, self._references, Seen()))
        except LimitPassed:  # it could cross before
            return True

    @contextlib.contextmanager
    def taking_the_tests_change(self) -> Iterator[None]:
        """That does not outdate the test's copy, and must not hide an earlier change that did."""
        outdated = set(filter(self.has_changed, self._aliased))
        yield
        for alias, (value, _) in self._aliased.items():
            self._aliased[alias] = (value, None) if alias in outdated else self._entry(value)

    def _entry(self, value: object) -> tuple[object, object]:
        return value, contents_of(value, self._references, Seen())

"""The learner's objects of which the judge has a copy."""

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
    """The arguments and results of one test that the learner's code still holds, in order."""

    def __init__(self, references: References) -> None:
        self._references = references
        self._entries: list[tuple[object, object]] = []

    def add(self, value: object) -> None:
        self._entries.append((value, contents_of(value, self._references, Seen())))

    def has_changed(self, number: int) -> bool:
        try:
            return bool(changed_contents(*self._entries[number], self._references, Seen()))
        except LimitPassed:  # it could cross before
            return True

"""The learner's objects of which the judge has a copy."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.limits import LimitPassed
from autograder.wire.codec import References, Seen, decode_contents, fingerprint_of
from autograder.wire.copy_back import changed_contents, contents_of, copy_back
from autograder.wire.holding import drop_the_unheld, is_held


class Variables:
    """Takes the changes that are made to the judge's copies."""

    def __init__(self, references: References) -> None:
        self._references = references
        self._seen: dict[str, Seen] = {}
        self._given: dict[str, tuple[object, bytes]] = {}  # with its fingerprint
        self._updated: set[str] = set()  # since the last cell

    def note_fetched(self, name: str, seen: Seen) -> None:
        self._seen[name] = seen.without_trees()
        self._given.pop(name, None)
        self._updated.discard(name)

    def note_given(self, name: str, seen: Seen, value: object, given: bytes) -> None:
        self.note_fetched(name, seen)
        self._given[name] = value, given

    def part(self, name: str, number: int) -> object:
        return self._seen[name].objects[number]

    def update(self, name: str, number: int, contents: Any) -> bool:
        """Declines if a cell has changed the variable, since that change would be lost."""
        if name in self._given and name not in self._updated:
            value, given = self._given[name]
            if fingerprint_of(value, self._references) != given:
                return False
            self._updated.add(name)
        seen = self._seen[name]
        copy_back(seen.objects[number], decode_contents(contents, self._references, seen))
        return True

    def before_a_cell(self) -> None:
        while self._updated:
            value, _ = self._given[name := self._updated.pop()]
            self._given[name] = value, fingerprint_of(value, self._references)


class Kept:
    """Values that the learner's code holds while a test has a copy.

    Arguments and results are numbered in order. A variable goes by the test's alias for it. Only
    the numbered ones that the judge asks about outlive their test.
    """

    def __init__(self, references: References) -> None:
        self._references = references
        self._numbered: dict[int, tuple[object, object]] = {}
        self._count = 0
        self._lasting: set[int] = set()
        self._aliased: dict[str, tuple[object, object]] = {}

    def begin_step(self) -> None:
        self._numbered = {number: self._numbered[number] for number in self._lasting}
        self._aliased.clear()

    def add(self, value: object, key: int = 0) -> int:
        """Returns its key. The judge's own are negative."""
        self._count += 1
        self._numbered[key or self._count] = self._entry(value)
        return key or self._count

    def add_alias(self, alias: str, value: object) -> None:
        self._aliased[alias] = self._entry(value)

    def is_any_changed(self, keys: tuple[int | str, ...]) -> bool:
        self._lasting.update(key for key in keys if isinstance(key, int))
        return any(map(self._has_changed, keys))

    def _has_changed(self, key: int | str) -> bool:
        entry = self._aliased[key] if isinstance(key, str) else self._numbered[key]
        try:
            return bool(changed_contents(*entry, self._references, Seen()))
        except LimitPassed:  # it could cross before
            return True

    @contextlib.contextmanager
    def taking_the_tests_change(self) -> Iterator[bool]:
        """That does not outdate the test's copy, and must not hide an earlier change that did.

        Yields whether there was none. If there was, the test's change may overwrite it.
        """
        outdated = set(filter(self._has_changed, self._aliased))
        yield not outdated
        for alias, (value, _) in self._aliased.items():
            self._aliased[alias] = (value, None) if alias in outdated else self._entry(value)

    def _entry(self, value: object) -> tuple[object, object]:
        return value, contents_of(value, self._references, Seen())


class Origins:
    """Tells the judge which object each copy is of. Holding them keeps their identities apart."""

    def __init__(self) -> None:
        self._held: dict[int, object] = {}  # by origin
        self._origins: dict[int, int] = {}  # by id, which a later object could have too
        self._count = 0
        self._provided: dict[str, list[object]] = {}

    @property
    def provided_arrays(self) -> list[object]:
        return [one for held in self._provided.values() for one in held if type(one) is np.ndarray]

    def note_provided(self, name: str, seen: Seen) -> None:
        self._provided[name] = seen.objects.copy()

    def of_those_held(self, objects: list[object], first: int = 0) -> dict[int, int]:
        """Takes them off the list, containers first, so that no dead container holds a part."""
        origins = {}
        while len(objects) > first:
            if is_held(box := [objects.pop()]):
                self._count += 1
                origin = origins[len(objects)] = self._origins.setdefault(id(box[0]), self._count)
                self._held[origin] = box[0]
        return origins

    def forget_the_unheld(self) -> None:
        drop_the_unheld(self._held)
        self._origins = {id(one): origin for origin, one in self._held.items()}

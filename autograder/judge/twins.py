"""Values that a test holds a copy of while the learner's code still holds the other.

In a notebook the two would be one object. A test that changes its copy, to see whether the answer
kept a reference or returned a view, would here pass for every answer.
"""

import gc
from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass
class _Twin:
    value: object
    content: object
    is_view: bool


class Twins:
    def __init__(self, content_of: Callable[[object], object]) -> None:
        self._content_of = content_of
        self._twins: dict[int, _Twin] = {}
        self._kept: list[object] = []  # numbered as by the learner's `Kept`
        self._kept_ids: set[int] = set()
        self._fetched: dict[int, tuple[str, object]] = {}  # since the last call
        self._aliases: dict[str, object] = {}  # the test's own names for the learner's variables
        self.is_one_changed = False  # as an argument, while the learner's own stayed as it was

    def keep(self, values: list[object]) -> None:
        self._kept += values
        self._kept_ids.update(map(id, values))
        self.watch(values)

    def note_change(self, argument: object) -> None:
        self.is_one_changed |= id(argument) in self._kept_ids

    def note_fetched(self, name: str, value: object) -> None:
        self._fetched[id(value)] = name, value

    def new_aliases(self, variables: dict[str, object]) -> list[tuple[str, str]]:
        """Each comes with the learner's name. After a call, only that one is fetched afresh."""
        fetched, self._fetched = self._fetched, {}
        found = {a: one for a, one in variables.items() if id(one) in fetched} if fetched else {}
        self._aliases |= found
        return [(alias, fetched[id(one)][0]) for alias, one in found.items()]

    def held_through(self, variables: dict[str, object]) -> list[int | str]:
        """The aliases that still stand, and the numbers of kept values in or just inside these."""
        held = list(variables.values()) if self._kept else []
        held += gc.get_referents(*(one for one in held if type(one) in (list, tuple, dict)))
        ids = set(map(id, held))
        return [
            *(alias for alias, one in self._aliases.items() if variables.get(alias) is one),
            *(number for number, one in enumerate(self._kept) if id(one) in ids),
        ]

    def watch(self, values: Iterable[object], is_view: bool = False) -> None:
        for value in values:
            self._twins[id(value)] = _Twin(value, self._content_of(value), is_view)

    def forget(self, values: Iterable[object]) -> None:
        for value in values:
            self._twins.pop(id(value), None)

    def have_parted(self, views_only: bool = False) -> bool:
        return any(
            self._content_of(twin.value) != twin.content
            for twin in self._twins.values()
            if twin.is_view or not views_only
        )

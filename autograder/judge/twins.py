"""Values that a test holds a copy of while the learner's code still holds the other.

In a notebook the two would be one object. A test that changes its copy, to see whether the answer
kept a reference or returned a view, would here pass for every answer.
"""

import gc
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from autograder.judge.places import Places


@dataclass
class _Twin:
    value: object
    content: object


def _with_parts(value: object) -> list[object]:
    return [value, *gc.get_referents(value)] if type(value) in (list, tuple, dict) else [value]


class Twins:
    def __init__(self, content_of: Callable[[object], object]) -> None:
        self._content_of = content_of
        self._twins: dict[int, _Twin] = {}
        self._views: dict[int, _Twin] = {}
        self._places = Places()
        self._is_behind = False  # a call has gone by without a look
        self._kept: dict[int, object] = {}  # numbered as by the learner's `Kept`
        self._kept_ids: set[int] = set()
        self._lasting: set[int] = set()  # the numbers of those that outlive their test
        self._fetched: dict[int, tuple[str, int, object]] = {}  # since the last call
        self._variables: dict[str, object] = {}  # the test's, as they were at the last call
        self._aliases: dict[str, object] = {}  # the test's own names for the learner's variables
        self.is_one_changed = False  # as an argument, while the learner's own stayed as it was

    def begin_step(self, variables: Mapping[str, object]) -> None:
        """`variables` are those that earlier tests have left, and that this one changes."""
        self._kept = {number: self._kept[number] for number in self._lasting}
        self._kept_ids = set(map(id, self._kept.values()))
        self._twins, self._views, self._fetched, self._aliases = {}, {}, {}, {}
        self.is_one_changed = self._is_behind = False
        self._places.clear()
        self.watch(self._kept[n] for n in self.held_through(variables) if isinstance(n, int))

    def keep(self, values: dict[int, object]) -> None:
        self._kept |= values
        self._kept_ids.update(map(id, values.values()))
        self.watch(values.values())

    def note_change(self, argument: object) -> None:
        self.is_one_changed |= id(argument) in self._kept_ids

    def note_fetched(self, name: str, objects: list[object], first: int) -> None:
        """The variable's changeable objects are those from `first` on."""
        for number, one in enumerate(objects[first:], first):
            self._fetched[id(one)] = name, number, one

    def note_rebound(self, name: str) -> None:
        self._fetched = {key: place for key, place in self._fetched.items() if place[0] != name}

    def new_aliases(self, variables: dict[str, object]) -> list[tuple[str, list[tuple[str, int]]]]:
        """Each with the objects that it holds, by the learner's variable and their number in it.

        After a call, only the learner's variable is fetched afresh.
        """
        if not self._fetched:
            return []
        fetched, self._fetched = self._fetched, {}
        before, self._variables = self._variables, dict(variables)
        found = []
        for alias, value in variables.items():
            is_new = before.get(alias) is not value and not alias.startswith("__")
            held = [value] if id(value) in fetched else _with_parts(value) if is_new else []
            if places := [fetched[id(one)][:2] for one in held if id(one) in fetched]:
                self._aliases[alias] = value
                found.append((alias, places))
        return found

    def held_through(self, variables: Mapping[str, object]) -> list[int | str]:
        """The aliases that still stand, and the numbers of kept values in or just inside these."""
        held = variables.values() if self._kept else ()
        ids = {id(one) for value in held for one in _with_parts(value)}
        return [
            *(alias for alias, one in self._aliases.items() if variables.get(alias) is one),
            *(number for number, one in self._kept.items() if id(one) in ids),
        ]

    def let_last(self, held: list[int | str]) -> None:
        self._lasting.update(key for key in held if isinstance(key, int))

    def watch(self, values: Iterable[object], is_view: bool = False) -> None:
        twins = self._views if is_view else self._twins
        for value in values:
            twins[id(value)] = _Twin(value, self._content_of(value))

    def have_parted(self, sent_afresh: Iterable[object] = ()) -> bool:
        """Before a use of the answer. A look costs as much as sending, so a loop is sampled."""
        afresh = set(map(id, sent_afresh))
        for key in afresh:
            self._twins.pop(key, None)
        self._is_behind = bool(self._twins or self._views) and not self._places.is_due()
        have_parted = not self._is_behind and self._differ(
            *self._twins.values(), *self._views.values()
        )
        for key in afresh:
            self._views.pop(key, None)
        return have_parted

    def have_parted_at_the_end(self) -> bool:
        unseen = self._twins.values() if self._is_behind else ()
        return self._differ(*self._views.values(), *unseen)

    def _differ(self, *twins: _Twin) -> bool:
        return any(self._content_of(twin.value) != twin.content for twin in twins)

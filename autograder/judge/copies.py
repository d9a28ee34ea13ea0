"""Variables of which the judge and the learner each hold a copy.

In a notebook each is one object, so a change to the judge's copy is repeated on the learner's.
"""

from collections.abc import Callable, Iterable
from typing import Any, Protocol

from autograder.judge.places import Places
from autograder.wire.codec import References, Seen, comparable, encode_contents


class Sender(References, Protocol):
    def can_refer(self, value: object) -> bool: ...


class Copies:
    """`update` is given a variable's name, the number of an object in it, and its new contents.

    It returns whether the learner took them.
    """

    def __init__(self, sender: Sender, update: Callable[[str, int, Any], bool]) -> None:
        self.changed: set[str] = set()
        self.changed_in_this_step = False
        self.out_of_step: set[str] = set()  # those whose change could not be repeated
        self._sender, self._update = sender, update
        self._seen: dict[str, Seen] = {}  # variables that were fetched together share one
        self._watched: dict[Seen, list[object]] = {}  # what the learner has of each object
        self._places = Places()

    def begin_step(self, changing: Iterable[str]) -> None:
        self.changed_in_this_step = False
        self._watched.clear()
        self._places.clear()
        self.watch(changing)

    def note(self, name: str, seen: Seen) -> None:
        self._seen[name] = seen.without_trees()

    def forget(self, name: str) -> None:
        if (seen := self._seen.pop(name, None)) and seen not in self._seen.values():
            self._watched.pop(seen, None)

    def watch(self, names: Iterable[str]) -> None:
        for seen in self._holding(names):
            known = self._watched.setdefault(seen, [])
            known += _Trial(self._sender, seen).contents(seen.objects[len(known) :])

    def is_due(self) -> bool:
        """Looking at a variable costs as much as sending it, so a quiet loop is only sampled."""
        return self._places.is_due()

    def repeat_watched(self, always: bool = False) -> None:
        if not any(self._watched.values()) or not (always or self.is_due()):
            return
        for seen, known in list(self._watched.items()):
            now = _Trial(self._sender, seen).contents(seen.objects)
            states = zip(seen.objects, known, now, strict=False)
            if changed := [one for one, before, after in states if after != before]:
                self._places.clear()
                self.repeat(changed)

    def repeat(self, changed: list[object]) -> set[str]:
        """Returns the names of the variables that hold these objects."""
        holders: set[str] = set()
        for seen, name in self._holding(self._seen if changed else ()).items():
            if not (held := [one for one in changed if id(one) in seen.numbers]):
                continue
            names = {other for other, its in self._seen.items() if its is seen}
            holders |= names
            self.changed |= names
            self.changed_in_this_step = True
            if not all(self._repeat_one(name, seen, one) for one in held):
                self.out_of_step |= names
                for other in names:
                    self.forget(other)
            elif seen in self._watched:
                self.watch([name])  # what has been added to it
        return holders

    def _repeat_one(self, name: str, seen: Seen, one: object) -> bool:
        (trial := _Trial(self._sender, seen)).contents([one])
        number = seen.numbers[id(one)]
        if not (
            trial.can_cross and self._update(name, number, encode_contents(one, self._sender, seen))
        ):
            return False
        if number < len(known := self._watched.get(seen, [])):
            [known[number]] = _Trial(self._sender, seen).contents([one])
        return True

    def _holding(self, names: Iterable[str]) -> dict[Seen, str]:
        return {self._seen[name]: name for name in self._seen.keys() & names}


class _Trial:
    """Encodes without numbering anything on this side alone, and without refusing anything."""

    def __init__(self, sender: Sender, seen: Seen) -> None:
        self.can_cross = True
        self.resolve, self.named, self.note_method = (
            sender.resolve,
            sender.named,
            sender.note_method,
        )
        self._sender, self._seen = sender, Seen()
        self._seen.objects, self._seen.numbers = seen.objects.copy(), seen.numbers.copy()

    def contents(self, objects: list[object]) -> list[object]:
        return [comparable(encode_contents(one, self, self._seen)) for one in objects]

    def refer(self, value: object) -> list[Any]:
        self.can_cross &= self._sender.can_refer(value)
        return [id(value)]

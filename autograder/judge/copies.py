"""Variables of which the judge and the learner each hold a copy.

In a notebook each is one object, so a change to the judge's copy is repeated on the learner's.
"""

from collections.abc import Callable, Iterable, Set
from typing import Any

from autograder.wire.codec import References, Seen, comparable, encode_contents
from autograder.wire.copy_back import copy_back


class Copies:
    """`update` is given a variable's name, the number of an object in it, and its new contents."""

    def __init__(self, references: References, update: Callable[[str, int, Any], object]) -> None:
        self._references, self._update = references, update
        self.generators: dict[str, object] = {}  # the master's, from which both sides may draw
        self._seen: dict[str, Seen] = {}  # variables that were fetched together share one
        self._watched: dict[Seen, list[object]] = {}  # what the learner has of each object

    def note(self, name: str, seen: Seen) -> None:
        self._seen[name] = seen.without_trees()

    def forget(self, name: str) -> None:
        self._seen.pop(name, None)
        self.generators.pop(name, None)

    def catch_up(self, name: str, theirs: object) -> None:
        """With what the learner has drawn from its copy of a generator."""
        copy_back(self.generators[name], theirs)
        self._rewatch(self._seen[name])

    def watch(self, names: Iterable[str]) -> None:
        for seen in self._holding(names):
            known = self._watched.setdefault(seen, [])
            known += self._contents(seen, len(known))

    def stop_watching(self, but: Set[str] = frozenset()) -> None:
        """Looking at a variable costs as much as sending it."""
        self._watched = {s: self._watched[s] for s in self._holding(but) if s in self._watched}

    def repeat_watched(self) -> None:
        for seen, known in list(self._watched.items()):
            states = zip(seen.objects, known, self._contents(seen), strict=False)
            self.repeat([one for one, before, now in states if now != before])

    def repeat(self, changed: list[object]) -> None:
        for seen, name in self._holding(self._seen if changed else ()).items():
            held = [one for one in changed if id(one) in seen.numbers]
            for one in held:
                contents = encode_contents(one, self._references, seen)
                self._update(name, seen.numbers[id(one)], contents)
            if held:
                self._rewatch(seen)

    def _rewatch(self, seen: Seen) -> None:
        if seen in self._watched:
            self._watched[seen] = self._contents(seen)

    def _holding(self, names: Iterable[str]) -> dict[Seen, str]:
        return {self._seen[name]: name for name in self._seen.keys() & names}

    def _contents(self, seen: Seen, start: int = 0) -> list[object]:
        trial = Seen()  # or an object that the test has added would be numbered on this side alone
        trial.objects, trial.numbers = list(seen.objects), dict(seen.numbers)
        return [
            comparable(encode_contents(one, self._references, trial))
            for one in seen.objects[start:]
        ]

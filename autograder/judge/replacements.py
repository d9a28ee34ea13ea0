"""Names that a test replaces for a while. Each process then gets its own value back."""

import contextlib
from collections import defaultdict

from autograder.judge.link import LearnerLost
from autograder.judge.snapshot import ABSENT
lazy from autograder.judge.namespace import Namespace


class Replacements:
    """A lost learner has failed the test already, and the judge's names must still be put right."""

    def __init__(self, names: Namespace) -> None:
        self._names = names
        # By name, the judge's own value and the one that the test could see, for each patch of it.
        self._covered: defaultdict[str, list[tuple[object, object]]] = defaultdict(list)

    def in_force(self) -> set[str]:
        return {name for name, patches in self._covered.items() if patches}

    def __contains__(self, name: str) -> bool:
        return bool(self._covered.get(name))

    def begin(self, name: str, seen: object) -> None:
        self._covered[name].append((dict.get(self._names, name, ABSENT), seen))
        with contextlib.suppress(LearnerLost):
            self._names.session.value_of("set_aside", name)

    def forget(self, names: set[str]) -> None:
        """A cell binds them anew."""
        for name in names & self._covered.keys():
            del self._covered[name]

    def is_undone_by(self, name: str, value: object) -> bool:
        """`ABSENT` stands for deleting the name."""
        return name in self and any(value is one for one in self._covered[name][-1])

    def undo(self, name: str) -> None:
        own, _ = self._covered[name].pop()
        if own is ABSENT:
            self._names.pop(name, None)
        else:
            dict.__setitem__(self._names, name, own)
        with contextlib.suppress(LearnerLost):
            self._names.session.put_back(name)

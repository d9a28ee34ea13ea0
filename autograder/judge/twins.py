"""Values that a test holds a copy of while the learner's code still holds the other.

In a notebook the two would be one object. A test that changes its copy, to see whether the answer
kept a reference or returned a view, would here pass for every answer.
"""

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

    def watch(self, values: Iterable[object], is_view: bool = False) -> None:
        for value in values:
            self._twins[id(value)] = _Twin(value, self._content_of(value), is_view)

    def accept(self, value: object) -> None:
        """It has been given the learner's changes."""
        if twin := self._twins.get(id(value)):
            twin.content = self._content_of(value)

    def forget(self, values: Iterable[object]) -> None:
        for value in values:
            self._twins.pop(id(value), None)

    def have_parted(self, views_only: bool = False) -> bool:
        return any(
            self._content_of(twin.value) != twin.content
            for twin in self._twins.values()
            if twin.is_view or not views_only
        )

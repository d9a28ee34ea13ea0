"""Finds the author of each submission on the roster: by id, else by a name that is theirs alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from autograder.roster.people import Person, Roster, id_key, letters
from autograder.store.records import Lms, Origin

# These number their users themselves, so a number may equal a student id by chance.
_OWN_NUMBERS = Lms.CANVAS, Lms.MOODLE, Lms.BRIGHTSPACE


@dataclass(frozen=True)
class Link:
    candidates: tuple[Person, ...] = ()
    by_name: bool = False
    contested: bool = False  # another account in the download fits the same person

    @property
    def person(self) -> Person | None:
        return self.candidates[0] if len(self.candidates) == 1 and not self.contested else None


def link(origins: Iterable[Origin], roster: Roster) -> dict[tuple[Lms, str], Link]:
    index = _Index(roster)
    accounts = {origin.account: origin for origin in origins}
    links = {account: Link(index.by_id(origin)) for account, origin in accounts.items()}
    taken = {(lms, found.person) for (lms, _), found in links.items() if lms}
    for account, origin in accounts.items():
        # An LMS's own list holds every id of its downloads.
        if not links[account].candidates and (not origin.lms or origin.lms is not roster.lms):
            free = [p for p in index.by_name(origin) if (origin.lms, p) not in taken]
            links[account] = Link(tuple(free), by_name=True)
    claims = Counter((lms, found.person) for (lms, _), found in links.items())
    return {
        (lms, key): Link(
            one.candidates, one.by_name, bool(lms and one.person) and claims[lms, one.person] > 1
        )
        for (lms, key), one in links.items()
    }


class _Index:
    def __init__(self, roster: Roster) -> None:
        self._lms = roster.lms
        self._download_ids: dict[str, list[Person]] = defaultdict(list)
        self._ids: dict[str, list[Person]] = defaultdict(list)
        self._names: dict[str, list[Person]] = defaultdict(list)
        for person in roster.people:
            self._download_ids[id_key(person.download_id)].append(person)
            for key in set(map(id_key, person.ids)):
                self._ids[key].append(person)
            for spelling in _spellings(person.name):
                self._names[spelling].append(person)

    def by_id(self, origin: Origin) -> tuple[Person, ...]:
        stated = self._download_ids[id_key(origin.id)] if self._lms in (origin.lms, "") else []
        if stated or (origin.lms and origin.lms is self._lms):
            return tuple(stated)
        # Students type their own numbers, and may type a classmate's.
        numbered = [p for p in self._ids[id_key(origin.number)] if _may_be_named(p, origin.name, 1)]
        found = [*self._ids[id_key(origin.id)], *numbered]
        if origin.lms in _OWN_NUMBERS:
            found = [person for person in found if _may_be_named(person, origin.name)]
        return tuple(dict.fromkeys(found))

    def by_name(self, origin: Origin) -> list[Person]:
        return self._names[letters(origin.name if origin.lms else origin.id)]


def _words(name: str) -> list[str]:
    return list(filter(None, map(letters, re.split(r"[\s,]+", name))))


def _spellings(name: str) -> set[str]:
    """The whole name, with the surname first or last."""
    words = _words(name)
    return {"".join(words[turn:] + words[:turn]) for turn in range(len(words))}


def _may_be_named(person: Person, name: str, least: int = 2) -> bool:
    words = _words(person.name)
    return not words or not name or sum(w in letters(name) for w in words) >= min(least, len(words))

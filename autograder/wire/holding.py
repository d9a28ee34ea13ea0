"""Tells, by counting references, which objects some code has held on to."""

import sys


def holders(objects: list[object]) -> list[int]:
    return list(map(sys.getrefcount, objects))


def newly_held(objects: list[object], before: list[int]) -> list[int]:
    """The places of those that have more holders than `holders` found."""
    counts = zip(before, holders(objects), strict=True)
    return [place for place, (earlier, now) in enumerate(counts) if now > earlier]


def drop_the_unheld(table: dict[int, object]) -> None:
    for key in list(table):
        if sys.getrefcount(table[key]) <= 2:  # the table and that argument
            del table[key]

"""Tells, by counting references, which objects some code has held on to.

The objects come in lists, since whether a local name counts is up to the compiler.
"""

import sys


def holders(objects: list[object]) -> list[int]:
    return list(map(sys.getrefcount, objects))


_BY_THE_LIST_ALONE = holders([object()])


def is_held(box: list[object]) -> bool:
    """Whether anything else holds the one object in this list."""
    return holders(box) > _BY_THE_LIST_ALONE


def newly_held(objects: list[object], before: list[int]) -> list[int]:
    """The places of those that have more holders than `holders` found."""
    counts = zip(before, holders(objects), strict=True)
    return [place for place, (earlier, now) in enumerate(counts) if now > earlier]


def drop_the_unheld(table: dict[int, object]) -> None:
    for key in list(table):
        if is_held(box := [table.pop(key)]):
            table[key] = box[0]

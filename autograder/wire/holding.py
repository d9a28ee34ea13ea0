"""Tells which of its arguments a function has held on to."""

import sys


def holders(objects: list[object]) -> list[int]:
    return list(map(sys.getrefcount, objects))


def newly_held(objects: list[object], before: list[int]) -> list[int]:
    """The places of those that have more holders than `holders` found."""
    counts = zip(before, holders(objects), strict=True)
    return [place for place, (earlier, now) in enumerate(counts) if now > earlier]

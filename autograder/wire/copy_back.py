"""Repeats on an object the changes that the other process has made to its copy."""

from collections import deque
from typing import Any

import numpy as np

from autograder.wire.arrays import still_holds
from autograder.wire.codec import References, Seen, comparable, encode_contents


class CannotRepeat(ValueError):
    pass


def contents_of(value: object, references: References, seen: Seen) -> object:
    return comparable(seen.arrays.get(id(value)) or encode_contents(value, references, seen))


def changed_contents(value: object, before: object, references: References, seen: Seen) -> Any:
    """None if the value is as `contents_of` found it."""
    if type(value) is np.ndarray and still_holds(value, before):
        return None
    now = encode_contents(value, references, seen)
    return None if comparable(now) == before else now


def overwritten(original: object, decoded: object, seen: Seen) -> object:
    """`original`, with the contents of `decoded` and its place in `seen`. Else `decoded`."""
    if id(decoded) not in seen.numbers:
        return decoded
    try:
        copy_back(original, decoded)
    except ValueError:  # it has another size, or is read-only
        return decoded
    number = seen.numbers[id(original)] = seen.numbers.pop(id(decoded))
    seen.objects[number] = original
    return original


def copy_back(original: Any, changed: Any) -> None:
    """Gives one object the contents of `changed`. The objects inside it get their own turn."""
    kind = type(changed)
    if not issubclass(type(original), kind):
        return
    if kind is dict and hasattr(type(original), "__getattr__"):
        raise CannotRepeat  # the keys would become its attributes, unchecked
    if kind is list:
        original[:] = changed
    elif issubclass(kind, dict | set | deque | bytearray):
        original.clear()
        (original.update if issubclass(kind, dict | set) else original.extend)(changed)
    elif issubclass(kind, np.ndarray):
        if (original.size, original.dtype) != (changed.size, changed.dtype):
            raise CannotRepeat  # new memory would leave its views dangling
        if original.shape != changed.shape:
            if not original.flags.c_contiguous:
                raise CannotRepeat
            original.resize(changed.shape)
        # If the test made the array read-only, this raises, as the learner's write would have.
        if original.tobytes() != changed.tobytes():
            original[...] = changed
    elif kind is np.random.Generator:
        before, after = original.bit_generator.state, changed.bit_generator.state
        # Drawing never changes the stream. A chosen one could make a test's next inputs all zero.
        if before["state"].get("inc") == after["state"].get("inc"):
            original.bit_generator.state = after
    elif kind is np.random.RandomState:
        original.set_state(changed.get_state(legacy=False))
    elif kind.__module__.startswith("pandas") and hasattr(kind, "_update_inplace"):
        original._update_inplace(changed)
        if changed.ndim == 1:
            original.name = changed.name

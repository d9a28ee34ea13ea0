"""The parts of a value of each plain type, and how to rebuild it from them."""

import collections
import datetime
import zoneinfo
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from autograder.wire import generators

# A subclass crosses as the nearest type here, which leaves a generous __eq__ behind.
_Recipe = tuple[Callable[[Any], Any], Callable[..., Any]]
RECIPES: dict[type, _Recipe] = {
    list: (list.copy, lambda *items: list(items)),
    tuple: (tuple.__iter__, lambda *items: items),
    set: (set.__iter__, lambda *items: set(items)),
    frozenset: (frozenset.__iter__, lambda *items: frozenset(items)),
    dict: (dict.items, lambda *pairs: dict(pairs)),
    frozendict: (frozendict.items, lambda *pairs: frozendict(pairs)),
    collections.OrderedDict: (lambda d: d.items(), lambda *pairs: collections.OrderedDict(pairs)),
    collections.Counter: (dict.items, lambda *pairs: collections.Counter(dict(pairs))),
    collections.defaultdict: (
        lambda d: (d.default_factory, *d.items()),
        lambda factory, *pairs: collections.defaultdict(factory, pairs),
    ),
    collections.deque: (lambda d: (list(d), d.maxlen), collections.deque),
    type({}.keys()): (iter, lambda *keys: dict.fromkeys(keys).keys()),
    type({}.values()): (iter, lambda *values: dict(enumerate(values)).values()),
    type({}.items()): (iter, lambda *pairs: dict(pairs).items()),
    int: (lambda n: [int.__format__(n, "x")], lambda digits: int(digits, 16)),
    float: (lambda x: [float.hex(x)], float.fromhex),
    complex: (lambda z: (z.real, z.imag), complex),
    str: (
        lambda s: [str.encode(s, errors="surrogatepass")],
        lambda encoded: bytes.decode(encoded, errors="surrogatepass"),
    ),
    bytearray: (lambda b: [bytes(b)], bytearray),
    Fraction: (Fraction.as_integer_ratio, Fraction),
    Decimal: (lambda d: [Decimal.__str__(d)], Decimal),
    range: (lambda r: (r.start, r.stop, r.step), range),
    slice: (lambda s: (s.start, s.stop, s.step), slice),
    type(...): (lambda _: (), lambda: ...),
    datetime.date: (lambda d: (d.year, d.month, d.day), datetime.date),
    datetime.time: (lambda t: [t.isoformat()], datetime.time.fromisoformat),
    datetime.datetime: (lambda t: (*t.timetuple()[:6], t.microsecond, t.tzinfo), datetime.datetime),
    datetime.timedelta: (lambda t: (t.days, t.seconds, t.microseconds), datetime.timedelta),
    datetime.timezone: (lambda zone: [zone.utcoffset(None)], datetime.timezone),
    zoneinfo.ZoneInfo: (lambda zone: [zone.key], zoneinfo.ZoneInfo),
    np.random.Generator: (generators.generator_parts, generators.generator),
    np.random.RandomState: (generators.random_state_parts, generators.random_state),
}

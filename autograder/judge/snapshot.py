"""Remembers the attributes of the imported modules, and of the classes and objects in them."""

import builtins
import contextlib
import functools
import gc
import sys
from collections.abc import Iterable, Mapping, Set
from types import FunctionType, LazyImportType, ModuleType
from typing import Any, NamedTuple

from autograder.judge.remote import Remote
from autograder.judge.writes import Writes
from autograder.notebooks.plan import TEST_FILE

# This module must work while a test has replaced `any` or `sorted`.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]

ABSENT: Any = object()
_IMMUTABLE_TYPE = 1 << 8


class Holder:
    def __init__(self, label: str, owner: object, live: Mapping[str, Any]) -> None:
        self.label, self.owner, self.live, self.before = label, owner, live, dict(live)

    def changed(self) -> list[str]:
        try:
            if self.live == self.before:
                return []
        except Exception:  # a new value that cannot be compared, such as an array
            pass
        now, before = dict(self.live), self.before
        return [n for n in now | before if now.get(n, ABSENT) is not before.get(n, ABSENT)]


class Change(NamedTuple):
    holder: Holder
    name: str

    @property
    def old(self) -> Any:
        """What the name gave before, if only by inheritance."""
        owner = self.holder.owner
        kind: Any = owner if is_a(owner, type) else type(owner)
        places = [self.holder.before, *(vars(base) for base in kind.__mro__ if base is not owner)]
        old = next((place[self.name] for place in places if self.name in place), ABSENT)
        return old.resolve() if type(old) is LazyImportType else old

    def accept(self) -> None:
        self.holder.before.pop(self.name, None)
        if self.name in self.holder.live:
            self.holder.before[self.name] = self.holder.live[self.name]

    def undo(self) -> None:
        if self.name in self.holder.before:
            setattr(self.holder.owner, self.name, self.holder.before[self.name])
        else:
            delattr(self.holder.owner, self.name)


class Snapshot:
    def __init__(self) -> None:
        self._holders: dict[int, Holder] = {}  # by the id of the owner
        self._by_attributes: dict[int, Holder] = {}  # by the id of its dictionary
        self._modules: dict[str, object] = {}
        self._writes = Writes()
        self._changed: set[Holder] = set()  # at the last look

    def changes(self) -> list[Change]:
        holders = self._changed.union(
            filter(None, map(self._by_attributes.get, self._writes.take()))
        )
        found = [Change(holder, name) for holder in holders for name in holder.changed()]
        self._changed = {change.holder for change in found}
        return sorted(found, key=lambda change: change.holder.label)

    def new_modules(self) -> dict[str, Any]:
        entries = () if sys.modules == self._modules else sys.modules.copy().items()
        return {name: new for name, new in entries if new is not self._modules.get(name, ABSENT)}

    def update(self, changes_kept: Set[Change] = frozenset(), unseen: Iterable[str] = ()) -> None:
        """Takes the present state for the normal one, but for these changes and modules."""
        for change in set(self.changes()) - changes_kept:
            change.accept()
        modules = self.new_modules()
        for label in sorted(modules.keys() - unseen):
            module = self._modules[label] = modules[label]
            if is_a(module, ModuleType) and not any(map(is_private, label.split("."))):
                self.hold(label, module)
                for name, value in list(self._holders[id(module)].live.items()):
                    if not name.startswith("_") and not is_a(value, FunctionType | ModuleType):
                        self.hold(f"{label}.{name}", value)

    def hold(self, label: str, owner: Any) -> None:
        if id(owner) in self._holders:
            return
        if not is_a(owner, type):
            # Not `vars`, which would wake an object that loads itself on first use.
            with contextlib.suppress(AttributeError, TypeError):
                live = object.__getattribute__(owner, "__dict__")
                self._add(Holder(label, owner, live))
        elif not owner.__flags__ & _IMMUTABLE_TYPE:
            (behind_the_proxy,) = gc.get_referents(vars(owner))
            self._add(Holder(label, owner, behind_the_proxy))
            for base in owner.__mro__[1:]:
                self.hold(f"{base.__module__}.{base.__name__}", base)

    def _add(self, holder: Holder) -> None:
        self._holders[id(holder.owner)] = holder
        if is_a(holder.live, dict):  # or it is a view of another's, and cannot be written to
            self._by_attributes.setdefault(id(holder.live), holder)
            self._writes.watch(holder.live)


def is_a(value: object, kind: Any) -> bool:
    """`isinstance` would ask a learner's object for its class."""
    return issubclass(type(value), kind)


def is_fake(value: Any) -> bool:
    """None, a mock, or something that the master defined. A number called `sum` is none."""
    if is_a(value, Remote):
        return False
    if is_a(value, functools.partial):
        value = value.func
    if is_a(value, FunctionType):  # `functools.wraps` would disguise its module
        return bool(value.__code__.co_filename == TEST_FILE)
    maker = value if is_a(value, type) else type(value)
    return value is None or maker.__module__ in ("__main__", "unittest.mock")


def is_private(name: object) -> bool:
    return not isinstance(name, str) or (name.startswith("_") and not name.endswith("__"))

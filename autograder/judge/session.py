"""Lets a test use the learner's names as if they were local."""

import contextlib
import itertools
from collections.abc import Callable, Set
from typing import Any

import numpy as np

from autograder.judge.copies import Copies
from autograder.judge.exchange import Exchange
from autograder.judge.link import LearnerLink
from autograder.judge.references import JudgeReferences
from autograder.judge.remote import LABELS, Remote
from autograder.judge.streams import SharedStreams
from autograder.judge.twins import Twins
from autograder.notebooks.plan import Test
from autograder.wire.codec import (
    Seen,
    comparable,
    decode_contents,
    encode,
    fingerprint,
    fingerprint_of,
)
from autograder.wire.copy_back import CannotRepeat, changed_contents, contents_of, copy_back
from autograder.wire.exceptions import contents_of_error, lineage_of
from autograder.wire.holding import holders, newly_held
from autograder.wire.messages import Reply


def _overlap(changed: list[object], arguments: list[object]) -> bool:
    arrays = [one for one in arguments if type(one) is np.ndarray]
    return any(
        one is not other and np.shares_memory(one, other)
        for one in changed
        if type(one) is np.ndarray
        for other in (arrays if one.base is not None else [a for a in arrays if a.base is one])
    )


def _has_own_methods(kind: type) -> bool:
    return kind.__module__ == "__main__" and any(map(callable, vars(kind).values()))


class Session(Exchange):
    _references: JudgeReferences

    def __init__(
        self,
        link: LearnerLink,
        judge_names: dict[str, Any],
        streams: SharedStreams,
        spelled: Set[str],
    ) -> None:
        super().__init__(link, judge_names, streams, spelled)
        self.fetched: dict[str, Any] = {}
        self._references = references = JudgeReferences(self)
        self.copies = Copies(references, lambda *new: self.value_of("update", *new) is True)
        self.digests: dict[str, object] = {}  # of the learner's provided objects, when made
        self._labels: dict[tuple[int, str], Any] = {}
        self._twins = Twins(lambda value: comparable(encode(value, references)))
        self._own_keys = itertools.count(-1, -1)  # for what a test's function keeps
        self.begin_step()

    def begin_step(
        self,
        test: Test | None = None,
        allowed_attributes: set[str] | None = None,
        tracks: bool = False,
    ) -> None:
        """A test may read only the attributes that it read of the reference's objects.

        Otherwise an object could answer `result.equals(expected)` for itself. With `tracks`, an
        object that crosses twice arrives as one copy.
        """
        self.link.begin_step(tracks)
        self.fetched.clear()
        self._fetched_together: Seen | None = None  # so that two names can be one object
        self.trouble = None
        self.uses_figure = False  # in a way that is not repeated for the learner
        self.flattened: set[type] = set()  # subclasses, among the arguments
        self.lent_objects = self._references.lent_objects = set[str]()
        self.attributes_read: set[str] = set()
        self._allowed_attributes = allowed_attributes
        self._twins.begin_step(self._variables(test.changing) if test else {})
        self._identities.forget_the_unheld()
        self._changing = test.changing if test else set()
        self.copies.begin_step(self._changing)

    def end_step(self) -> None:
        self.copies.repeat_watched(always=True)
        self._require_alike(self._twins.have_parted_at_the_end())
        if self.trouble:
            raise self.trouble

    def has_outdated_copies(self, names: Set[str]) -> bool:
        """Whether these variables hold a copy of a value that the answer has since changed."""
        held = self._twins.held_through(self._variables(names))
        is_changed = bool(held) and self.value_of("changed", *held) is True
        self._twins.let_last(held)
        return is_changed or self._twins.is_one_changed

    def _variables(self, names: Set[str]) -> dict[str, object]:
        return {name: self.judge_names[name] for name in self.judge_names.keys() & names}

    def fetch(self, name: str) -> Any:
        if name in self.fetched:
            return self.fetched[name]
        self.copies.repeat_watched()
        self.copies.forget(name)
        # After a failure the two sides may not have numbered alike.
        earlier, self._fetched_together = self._fetched_together, None
        reply, seen = self.ask("fetch", name, earlier is None), earlier or Seen()
        first = len(seen.objects)
        value = self.fetched[name] = self._value(reply, seen)
        self._fetched_together = seen
        if seen.objects and not isinstance(value, Remote):
            self.copies.note(name, seen)
            self._twins.note_fetched(name, seen.objects, first)
            if name in self._changing or self.copies.is_due():
                self.copies.watch([name])
        if reply.is_view:
            self._watch_views(seen)
        return value

    def names(self) -> list[str]:
        listed = self.ask("names").value
        return [name for name in listed if type(name) is str] if type(listed) is list else []

    def bind(self, name: str, value: object, in_place: bool = False) -> None:
        self._bind(name, value, lambda tree: self.ask("bind", name, tree, in_place))

    def bind_if_held(self, name: str, value: object) -> bool:
        """As `bind`, but sends no data, and so needs the learner to have an equal value."""
        return self._bind(name, value, lambda tree: self.ask("adopt", name, fingerprint(tree)))

    def _bind(self, name: str, value: object, send: Callable[[Any], Reply]) -> bool:
        self._note_rebound(name)
        reply = send(encode(value, self._references, seen := Seen(lends=True)))
        is_bound = self._value(reply) is True
        if is_bound and not self._streams.share(name, value):
            self.copies.note(name, seen)
            self.copies.watch(self._changing & {name})
        return is_bound

    def holds(self, name: str, value: object) -> bool:
        return self.value_of("holds", name, fingerprint_of(value, self._references)) is True

    def holds_its_equal(self, name: str, value: object) -> bool:
        """Also if a set in it has its members in another order. For the end of a step."""
        if self.holds(name, value):
            return True
        with contextlib.suppress(NameError, ValueError, TypeError):  # arrays have no plain `==`
            return (self.value_of("fetch", name, True) == value) is True
        return False

    def holds_provided(self, name: str, value: object) -> bool:
        wanted = fingerprint_of(value, self._references, seen := Seen(lends=True))
        reply = self.ask("holds_provided", name, wanted)
        if reply.origins:
            self._identities.note_provided(name, reply, seen.without_trees())
        return self._value(reply) is True

    def has_lent(self, function: object) -> bool:
        return id(function) in self._references.callbacks

    def unbind(self, name: str) -> None:
        self.fetched.pop(name, None)
        self.value_of("unbind", name)

    def put_back(self, name: str) -> None:
        self._note_rebound(name)
        self.value_of("put_back", name)

    def _note_rebound(self, name: str) -> None:
        self.fetched.pop(name, None)
        self._twins.note_rebound(name)
        self.copies.forget(name)

    def call(self, target: Remote, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        self.copies.repeat_watched()
        for alias in self._twins.new_aliases(self.judge_names):
            self.ask("alias", *alias)
        fetched, self._fetched_together = self.fetched, None
        self.fetched = {name: v for name, v in fetched.items() if isinstance(v, Remote)}
        arguments, shared = (*args, *kwargs.values()), self._streams.generators
        generators = [name for name in shared if id(shared[name]) in map(id, arguments)]
        seen = Seen(lends=True, known=map(shared.get, generators))
        trees = [encode(one, self._references, seen) for one in arguments]
        given = seen.objects[len(generators) :]
        if own := next(filter(_has_own_methods, map(type, given)), None):
            self.refuse(f"to hand the learner's code the methods of {own.__name__}")
        self._require_alike(self._twins.have_parted(sent_afresh=given))
        self.flattened |= seen.flattened
        reply = self.ask("call", target._handle, trees, list(kwargs), generators)
        pairs = zip(given, reply.changed_arguments, strict=False)
        changes = [(one, contents) for one, contents in pairs if contents is not None]
        if changes and _overlap([one for one, _ in changes], given):
            self.refuse("a change to one of two arguments that share their memory")
        self._identities.expect(reply, seen)
        for one, contents in changes:
            try:
                copy_back(one, self._decoded(contents, seen, decode_contents))
            except CannotRepeat:
                self.refuse("an argument whose size or type was changed in place")
            self._twins.note_change(one)
        if names := self.copies.repeat([one for one, _ in changes]):
            # A function that also uses the variable by its name has had two objects for one.
            used = self.ask("globals", target._handle).value
            self.copies.out_of_step |= {n for n in names if type(used) is list and n in used}
        value = self._result(reply, seen)
        if reply.is_view:
            self._watch_views(seen)
        if given:  # a variable that has come back must stay the same object
            back = set(map(id, value if type(value) is tuple else [value])) & set(map(id, given))
            for name, one in fetched.items():
                if id(one) in back and self.holds(name, one):
                    self.fetched[name] = one
        return value

    def _result(self, reply: Reply, seen: Seen) -> Any:
        """Also notes the values that the learner's code still holds."""
        value = self._value(reply, seen)
        objects = seen.objects
        self._twins.keep(
            {key: objects[n] for n, key in reply.kept.items() if 0 <= n < len(objects)}
        )
        return value

    def _watch_views(self, seen: Seen) -> None:
        arrays = [one for one in seen.objects if type(one) is np.ndarray]
        self._twins.watch(arrays + self._identities.provided_arrays, is_view=True)

    def require_attribute(self, name: str, what: str) -> None:
        self.attributes_read.add(name)
        allowed = self._allowed_attributes
        if allowed is not None and name not in allowed and name not in LABELS:
            self.refuse(f"{what}, where it expects plain data")

    def get_attribute(self, target: Remote, name: str) -> Any:
        self.require_attribute(name, f"`.{name}` of a {target._kind} object")
        if name not in LABELS:
            self.copies.repeat_watched()
            self._require_alike(self._twins.have_parted())
            value = self._result(self.ask("getattr", target._handle, name), seen := Seen())
            self._twins.watch(seen.objects[-1:])  # which may be inside a tuple
            return value
        if (key := (target._handle, name)) not in self._labels:
            self._labels[key] = self._result(self.ask("getattr", *key), Seen())
        return self._labels[key]

    def set_attribute(self, target: Remote, name: str, value: object) -> None:
        tree = encode(value, self._references, seen := Seen())
        self._result(self.ask("setattr", target._handle, name, tree), seen)

    def use_pyplot(self, function: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.value_of("pyplot", function, encode((args, kwargs), self._references))

    def _require_alike(self, have_parted: bool) -> None:
        if have_parted:
            self.refuse("a change to a value that the learner's code also holds")

    def _call_back(
        self, handle: int, tree: Any
    ) -> tuple[list[tuple[str, str]], Any, list[Any], dict[int, int]]:
        """The learner may call a function that a test gave it, and do nothing else with it."""
        try:
            args, kwargs = self._decoded(tree, seen := Seen())
            given = [(one, contents_of(one, self._references, seen)) for one in list(seen.objects)]
            held_before = holders(arguments := list(seen.objects))
            value = self._references.callbacks[handle](*args, **kwargs)
            self.copies.repeat_watched()
            changes = [
                changed_contents(one, before, self._references, seen) for one, before in given
            ]
            tree = encode(value, self._references, seen)
            del value, seen.objects[len(arguments) :]
            kept = {n: next(self._own_keys) for n in newly_held(arguments, held_before)}
            self._twins.keep({key: arguments[n] for n, key in kept.items()})
            return [], tree, changes, kept
        except Exception as error:
            tree = encode((str(error), contents_of_error(error)), self._references)
            return lineage_of(error), tree, [], {}

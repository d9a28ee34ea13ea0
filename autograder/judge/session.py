"""Lets a test use the learner's names as if they were local."""

import sys
from collections.abc import Callable, Set
from types import ModuleType
from typing import Any, NoReturn, cast

import numpy as np

from autograder.judge.copies import Copies
from autograder.judge.failures import as_exception, with_failure
from autograder.judge.link import LearnerLink, LearnerLost
from autograder.judge.remote import Remote, RemoteCallable
from autograder.judge.snapshot import is_a
from autograder.judge.streams import SharedStreams
from autograder.judge.twins import Twins
from autograder.limits import LimitPassed
from autograder.wire.codec import Seen, comparable, decode, decode_contents, encode
from autograder.wire.copy_back import changed_contents, contents_of, copy_back
from autograder.wire.messages import Reply, Verb

_HARMLESS_ATTRIBUTES = frozenset({"__name__", "__qualname__", "__doc__"})
_NEED_THE_STREAMS = ("run", "report", "call", "resume", "footprints")


class Unsupported(BaseException):
    """The test did something with a learner's object that cannot be done across processes."""


class Session:
    """`trouble` outlasts a test's own `except:`, so that swallowing it earns nothing."""

    def __init__(
        self, link: LearnerLink, judge_names: dict[str, Any], streams: SharedStreams
    ) -> None:
        self.link = link
        self.fetched: dict[str, Any] = {}
        self._streams = streams
        self.copies = Copies(self, lambda *change: self._value(self.ask("update", *change)) is True)
        self.judge_names = judge_names
        self._remotes: dict[int, Remote] = {}
        self._labels: dict[tuple[int, str], Any] = {}
        self._callbacks: dict[int, Callable[..., Any]] = {}
        self.begin_step(None)

    def begin_step(
        self, allowed_attributes: set[str] | None, changing: Set[str] = frozenset()
    ) -> None:
        """A test may read only the attributes that it read of the reference's objects.

        Otherwise an object could answer `result.equals(expected)` for itself. `changing` are the
        variables that the test seems to change in place.
        """
        self.link.begin_step()
        self.fetched.clear()
        self._fetched_together: Seen | None = None  # so that two names can be one object
        self.trouble: BaseException | None = None
        self.attributes_read: set[str] = set()
        self._allowed_attributes = allowed_attributes
        self._twins = Twins(lambda value: comparable(encode(value, self)))
        self._changing = changing
        self.copies.begin_step(changing)

    def end_step(self) -> None:
        self.copies.repeat_watched(always=True)
        self._require_twins_alike(views_only=True)
        if self.trouble:
            raise self.trouble

    def has_outdated_copies(self) -> bool:
        """Whether the test holds a copy of a value that the answer has since changed."""
        held = self._twins.held_through(self.judge_names)
        return self._twins.is_one_changed or (
            bool(held) and self._value(self.ask("changed", *held)) is True
        )

    def fetch(self, name: str) -> Any:
        if name in self.fetched:
            return self.fetched[name]
        self.copies.repeat_watched()
        self.copies.forget(name)
        # After a failure the two sides may not have numbered alike.
        earlier, self._fetched_together = self._fetched_together, None
        reply, seen = self.ask("fetch", name, earlier is None), earlier or Seen()
        value = self.fetched[name] = self._value(reply, seen)
        self._fetched_together = seen
        if seen.objects:
            self.copies.note(name, seen)
            if id(value) in seen.numbers:
                self._twins.note_fetched(name, value)
            if name in self._changing or self.copies.is_due():
                self.copies.watch([name])
        if reply.is_view:
            self._twins.watch((a for a in seen.objects if type(a) is np.ndarray), is_view=True)
        return value

    def bind(self, name: str, value: object) -> None:
        self.fetched.pop(name, None)
        self.copies.forget(name)
        self._value(self.ask("bind", name, encode(value, self, seen := Seen())))
        if not self._streams.share(name, value):
            self.copies.note(name, seen)
            self.copies.watch(self._changing & {name})

    def holds(self, name: str, value: object) -> bool:
        return self._value(self.ask("holds", name, encode(value, self))) is True

    def unbind(self, name: str) -> None:
        self.fetched.pop(name, None)
        self._value(self.ask("unbind", name))

    def call(self, target: Remote, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        self.copies.repeat_watched()
        for alias, name in self._twins.new_aliases(self.judge_names):
            if name in self.fetched:  # and has not been rebound
                self.ask("alias", alias, name)
        fetched, self._fetched_together = self.fetched, None
        self.fetched = {name: v for name, v in fetched.items() if isinstance(v, Remote)}
        arguments, shared = (*args, *kwargs.values()), self._streams.generators
        generators = [name for name in shared if id(shared[name]) in map(id, arguments)]
        seen = Seen(lends=True, known=map(shared.get, generators))
        trees = [encode(one, self, seen) for one in arguments]
        given = seen.objects[len(generators) :]
        self._require_twins_alike(views_only=True)
        self._twins.forget(given)  # they are sent afresh
        self._require_twins_alike()
        is_heard = sys.stdout is not sys.__stdout__
        reply = self.ask("call", target._handle, trees, list(kwargs), generators, is_heard)
        if reply.printed:
            sys.stdout.write(reply.printed)
        pairs = zip(given, reply.changed_arguments, strict=False)
        changes = [(one, contents) for one, contents in pairs if contents is not None]
        for one, contents in changes:
            copy_back(one, self._decoded(contents, seen, decode_contents))
            self._twins.note_change(one)
        if names := self.copies.repeat([one for one, _ in changes]):
            # A function that also uses the variable by its name has had two objects for one.
            used = self.ask("globals", target._handle).value
            self.copies.out_of_step |= {n for n in names if type(used) is list and n in used}
        value = self._result(reply, seen)
        if reply.is_view:
            self._twins.watch([value, *(a for a in given if type(a) is np.ndarray)], is_view=True)
        if given:  # a variable that has come back must stay the same object
            back = set(map(id, value if type(value) is tuple else [value])) & set(map(id, given))
            for name, one in fetched.items():
                if id(one) in back and self.holds(name, one):
                    self.fetched[name] = one
        return value

    def _result(self, reply: Reply, seen: Seen) -> Any:
        """Also notes the values that the learner's code still holds."""
        value = self._value(reply, seen)
        self._twins.keep([seen.objects[n] for n in reply.kept if 0 <= n < len(seen.objects)])
        return value

    def get_attribute(self, target: Remote, name: str) -> Any:
        self.attributes_read.add(name)
        allowed = self._allowed_attributes
        if allowed is not None and name not in allowed and name not in _HARMLESS_ATTRIBUTES:
            self.refuse(f"`.{name}` of a {target._kind} object, where it expects plain data")
        if name not in _HARMLESS_ATTRIBUTES:
            self.copies.repeat_watched()
            self._require_twins_alike()
            value = self._result(self.ask("getattr", target._handle, name), seen := Seen())
            self._twins.watch(seen.objects[-1:])  # which may be inside a tuple
            return value
        if (key := (target._handle, name)) not in self._labels:
            self._labels[key] = self._result(self.ask("getattr", *key), Seen())
        return self._labels[key]

    def set_attribute(self, target: Remote, name: str, value: object) -> None:
        self._value(self.ask("setattr", target._handle, name, encode(value, self)))

    def describe(self, target: Remote, as_text: bool) -> str:
        return str(self._value(self.ask("describe", target._handle, as_text)))

    def is_instance(self, instance: object, kind: Remote) -> bool:
        check = self._value(self.ask("getattr", kind._handle, "__instancecheck__"))
        return isinstance(instance, Remote) and check(instance) is True

    def _require_twins_alike(self, views_only: bool = False) -> None:
        if self._twins.have_parted(views_only):
            self.refuse("a change to a value that the learner's code also holds")

    def refuse(self, operation: str) -> NoReturn:
        self._fail(Unsupported(f"the test needs {operation}, which cannot cross to the judge"))

    def ask(self, verb: Verb, *arguments: Any) -> Reply:
        try:
            reply = self._exchange(verb, *arguments)
            while reply.callback:
                reply = self._exchange("resume", *self._call_back(*reply.callback))
        except LearnerLost as lost:
            self._fail(lost)
        return reply

    def _exchange(self, verb: Verb, *arguments: Any) -> Reply:
        """The judge catches up with a cell by "report", once it has run its own part of it."""
        streams = self._streams
        if not streams.generators or verb not in _NEED_THE_STREAMS:
            return self.link.ask(verb, *arguments)
        offer = dict.fromkeys(streams.generators) if verb == "report" else streams.offer()
        reply = self.link.ask(verb, *arguments, streams=offer)
        if verb != "run":
            streams.catch_up(reply)
        return reply

    def can_refer(self, value: object) -> bool:
        if is_a(value, Remote):
            return cast(Remote, value)._session is self
        return callable(value) and not isinstance(value, ModuleType)

    def refer(self, value: object) -> list[Any]:
        if isinstance(value, Remote):
            if not self.can_refer(value):
                self.refuse("an object from before the learner's process was restarted")
            return ["learner", value._handle]
        if not self.can_refer(value):
            self.refuse(f"to hand the learner's code a {type(value).__name__} object")
        self._callbacks[id(value)] = cast(Callable[..., Any], value)
        return ["judge", id(value)]

    def resolve(self, *reference: Any) -> object:
        match reference:
            case ("judge", int(handle)):
                return self._callbacks[handle]
            case ("learner", int(handle), list(lineage), bool(is_callable)):
                if handle not in self._remotes:
                    kind = lineage[0].rpartition(".")[2] if lineage else "object"
                    # The name reaches the instructor's notes, so it must be only a name.
                    kind = kind[:40] if kind.isidentifier() else "unnamed"
                    stand_in = RemoteCallable if is_callable else Remote
                    self._remotes[handle] = stand_in(self, handle, kind, lineage)
                return self._remotes[handle]
        raise ValueError("not a reference")

    def _call_back(self, handle: int, tree: Any) -> tuple[str, Any, list[Any]]:
        """The learner may call a function that a test gave it, and do nothing else with it."""
        try:
            args, kwargs = self._decoded(tree, seen := Seen())
            given = [(one, contents_of(one, self, seen)) for one in list(seen.objects)]
            value = self._callbacks[handle](*args, **kwargs)
            self.copies.repeat_watched()
            changes = [changed_contents(one, before, self, seen) for one, before in given]
            return "", encode(value, self, seen), changes
        except Exception as error:
            known = next(k for k in type(error).__mro__ if k.__module__ == "builtins")
            return known.__name__, str(error), []

    def _value(self, reply: Reply, seen: Seen | None = None) -> Any:
        if reply.failure is None:
            return self._decoded(reply.value, seen)
        if reply.failure.limit:
            self._fail(with_failure(LimitPassed(reply.failure.limit), reply.failure))
        error = as_exception(reply.failure, self.judge_names)
        if error is None:
            self._fail(with_failure(SystemExit(reply.failure.message), reply.failure))
        raise with_failure(error, reply.failure)

    def _decoded(
        self, tree: Any, seen: Seen | None = None, how: Callable[..., Any] = decode
    ) -> Any:
        try:
            return how(tree, self, seen)
        except LimitPassed as limit:
            self._fail(limit)
        except Exception:
            self.refuse("a value that could not be rebuilt")

    def _fail(self, trouble: BaseException) -> NoReturn:
        self.trouble = self.trouble or trouble
        raise trouble

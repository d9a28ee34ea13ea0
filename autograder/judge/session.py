"""Lets a test use the learner's names as if they were local."""

import builtins
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Set
from types import ModuleType, new_class
from typing import Any, NoReturn, cast

import numpy as np

from autograder.judge.copies import Copies
from autograder.judge.link import LearnerLink, LearnerLost
from autograder.judge.remote import Remote, RemoteCallable
from autograder.judge.streams import SharedStreams
from autograder.judge.twins import Twins
from autograder.limits import LimitPassed
from autograder.wire.codec import Seen, comparable, decode, decode_contents, encode
from autograder.wire.copy_back import copy_back
from autograder.wire.generators import keeps_its_stream
from autograder.wire.messages import Failure, Reply, Verb

_HARMLESS_ATTRIBUTES = frozenset({"__name__", "__qualname__", "__doc__"})
# Raised inside `all(map(f, inputs))`, these would end the loop early, and the test would pass.
_CONTROL_FLOW = (StopIteration, StopAsyncIteration)
# A variable is fetched afresh after each call, and watching it would slow a long loop.
_WATCHED_FETCHES = 8


class Unsupported(BaseException):
    """The test did something with a learner's object that cannot be done across processes."""


class Session:
    """`trouble` outlasts a test's own `except:`, so that swallowing it earns nothing."""

    def __init__(
        self, link: LearnerLink, judge_names: Mapping[str, Any], streams: SharedStreams
    ) -> None:
        self.link = link
        self.fetched: dict[str, Any] = {}
        self._streams = streams
        self._copies = Copies(self, lambda *change: self._value(self.ask("update", *change)))
        self._judge_names = judge_names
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
        self._fetches: Counter[str] = Counter()
        self._changing = {*changing, *self._copies.generators}
        self._copies.stop_watching()
        self._copies.watch(self._changing)

    def repeat_changes(self) -> None:
        """Those that the test has made to its copies of variables."""
        self._copies.repeat_watched()

    def end_step(self) -> None:
        self.repeat_changes()
        self._require_twins_alike(views_only=True)
        if self.trouble:
            raise self.trouble

    def fetch(self, name: str) -> Any:
        if name in self.fetched:
            return self.fetched[name]
        self.repeat_changes()
        self._copies.forget(name)
        # After a failure the two sides may not have numbered alike.
        earlier, self._fetched_together = self._fetched_together, None
        reply, seen = self.ask("fetch", name, earlier is None), earlier or Seen()
        value = self.fetched[name] = self._value(reply, seen)
        self._fetched_together = seen
        self._copies.note(name, seen)
        self._fetches[name] += 1
        if name in self._changing or self._fetches[name] <= _WATCHED_FETCHES:
            self._copies.watch([name])
        if reply.is_view:
            self._twins.watch((a for a in seen.objects if type(a) is np.ndarray), is_view=True)
        return value

    def bind(self, name: str, value: object) -> None:
        self.fetched.pop(name, None)
        self._copies.forget(name)
        self._value(self.ask("bind", name, encode(value, self, seen := Seen())))
        self._copies.note(name, seen)
        if keeps_its_stream(value):
            self._copies.generators[name] = value
            self._changing.add(name)
        self._copies.watch(self._changing & {name})

    def holds(self, name: str, value: object) -> bool:
        return self._value(self.ask("holds", name, encode(value, self))) is True

    def unbind(self, name: str) -> None:
        self.fetched.pop(name, None)
        self._value(self.ask("unbind", name))

    def call(self, target: Remote, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        self.repeat_changes()
        self._copies.stop_watching(but=self._changing)
        self._fetched_together = None
        self.fetched = {name: v for name, v in self.fetched.items() if isinstance(v, Remote)}
        seen = Seen(lends=True)
        trees = [encode(one, self, seen) for one in (*args, *kwargs.values())]
        given = list(seen.objects)
        self._require_twins_alike(views_only=True)
        self._twins.forget(given)  # they are sent afresh
        self._require_twins_alike()
        is_heard = sys.stdout is not sys.__stdout__
        reply = self.ask("call", target._handle, trees, list(kwargs), is_heard)
        if reply.printed:
            sys.stdout.write(reply.printed)
        pairs = zip(given, reply.changed_arguments, strict=False)
        changes = [(one, contents) for one, contents in pairs if contents is not None]
        for one, contents in changes:
            copy_back(one, self._decoded(contents, seen, decode_contents))
        self._copies.repeat([one for one, _ in changes])
        value = self._value(reply, seen)
        kept = set(reply.kept)
        self._twins.watch(one for number, one in enumerate(seen.objects) if number in kept)
        if reply.is_view:
            self._twins.watch([value, *(a for a in given if type(a) is np.ndarray)], is_view=True)
        return value

    def get_attribute(self, target: Remote, name: str) -> Any:
        self.attributes_read.add(name)
        allowed = self._allowed_attributes
        if allowed is not None and name not in allowed and name not in _HARMLESS_ATTRIBUTES:
            self.refuse(f"`.{name}` of a {target._kind} object, where it expects plain data")
        if name not in _HARMLESS_ATTRIBUTES:
            self.repeat_changes()
            self._require_twins_alike()
            seen = Seen()
            value = self._value(self.ask("getattr", target._handle, name), seen)
            self._twins.watch(seen.objects[-1:])
            return value
        if (key := (target._handle, name)) not in self._labels:
            self._labels[key] = self._value(self.ask("getattr", *key))
        return self._labels[key]

    def set_attribute(self, target: Remote, name: str, value: object) -> None:
        self._value(self.ask("setattr", target._handle, name, encode(value, self)))

    def describe(self, target: Remote, as_text: bool) -> str:
        return str(self._value(self.ask("describe", target._handle, as_text)))

    def is_instance(self, instance: object, kind: Remote) -> bool:
        check = self._value(self.ask("getattr", kind._handle, "__instancecheck__"))
        return isinstance(instance, Remote) and check(instance) is True

    def known_class(self, lineage: list[str]) -> type | None:
        """Descends from each of an object's classes that is a library's, or a provided cell's."""
        bases: list[type] = []
        for path in lineage:
            module, _, name = path.rpartition(".")
            library = getattr(sys.modules.get(module), "__dict__", {})
            kind = dict.get(self._judge_names if module == "__main__" else library, name)  # type: ignore[arg-type]
            if issubclass(type(kind), type) and not any(kind in base.__mro__ for base in bases):
                bases.append(cast(type, kind))
        return new_class("Joined", tuple(bases)) if len(bases) > 1 else next(iter(bases), None)

    def _require_twins_alike(self, views_only: bool = False) -> None:
        if self._twins.have_parted(views_only):
            self.refuse("a change to a value that the learner's code also holds")

    def refuse(self, operation: str) -> NoReturn:
        self._fail(Unsupported(f"the test needs {operation}, which cannot cross to the judge"))

    @property
    def shares_generators(self) -> bool:
        return bool(self._streams.names or self._copies.generators)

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
        if not self.shares_generators or verb not in ("run", "report", "call", "resume"):
            return self.link.ask(verb, *arguments)
        streams = dict.fromkeys(self._streams.names) if verb == "report" else self._streams.offer()
        reply = self.link.ask(verb, *arguments, streams=streams)
        if verb != "run":
            self._streams.catch_up(reply.streams)
            for name in self._copies.generators.keys() & reply.generators.keys():
                self._copies.catch_up(name, self._decoded(reply.generators[name]))
        return reply

    def refer(self, value: object) -> list[Any]:
        if isinstance(value, Remote):
            if value._session is not self:
                self.refuse("an object from before the learner's process was restarted")
            return ["learner", value._handle]
        if not callable(value) or isinstance(value, ModuleType):
            self.refuse(f"to hand the learner's code a {type(value).__name__} object")
        self._callbacks[id(value)] = value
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

    def _call_back(self, handle: int, tree: Any) -> tuple[str, Any]:
        """The learner may call a function that a test gave it, and do nothing else with it."""
        try:
            args, kwargs = self._decoded(tree)
            value = self._callbacks[handle](*args, **kwargs)
            self.repeat_changes()
            return "", encode(value, self)
        except Exception as error:
            known = next(k for k in type(error).__mro__ if k.__module__ == "builtins")
            return known.__name__, str(error)

    def _value(self, reply: Reply, seen: Seen | None = None) -> Any:
        if reply.failure is None:
            return self._decoded(reply.value, seen)
        if reply.failure.limit:
            self._fail(_with_failure(LimitPassed(reply.failure.limit), reply.failure))
        raise _with_failure(self._exception(reply.failure), reply.failure)

    def _decoded(
        self, tree: Any, seen: Seen | None = None, how: Callable[..., Any] = decode
    ) -> Any:
        try:
            return how(tree, self, seen)
        except LimitPassed as limit:
            self._fail(limit)
        except Exception:
            self.refuse("a value that could not be rebuilt")

    def _exception(self, failure: Failure) -> BaseException:
        for name in failure.kinds:
            own = dict.get(self._judge_names, name)  # type: ignore[call-overload]
            kind: Any = own or getattr(builtins, name, None) or getattr(np.linalg, name, None)
            is_error = isinstance(kind, type) and issubclass(kind, Exception)
            if is_error and kind not in _CONTROL_FLOW and not issubclass(kind, BaseExceptionGroup):
                error: BaseException = kind.__new__(kind)
                error.args = (failure.message,)
                return error
        self._fail(_with_failure(SystemExit(failure.message), failure))

    def _fail(self, trouble: BaseException) -> NoReturn:
        self.trouble = self.trouble or trouble
        raise trouble


def learner_failure(error: BaseException) -> Failure | None:
    """Set if the exception came from the learner's code, and not from the test's."""
    failure: Failure | None = vars(error).get("_learner_failure")
    return failure


def _with_failure(error: BaseException, failure: Failure) -> BaseException:
    vars(error)["_learner_failure"] = failure
    return error

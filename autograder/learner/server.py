"""Confines this process, then does what the judge asks of it."""

import contextlib
import gc
import io
import os
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from autograder import limits
from autograder.learner.failures import as_exception, failure_of
from autograder.learner.originals import Kept, Origins, Variables
from autograder.learner.outputs import encodable
from autograder.learner.shell import LearnerShell
from autograder.limits import LimitPassed
from autograder.notebooks.names import nested_code, operands
from autograder.sandbox.confinement import Confinement
from autograder.sandbox.footprint import Reader
from autograder.sandbox.seeding import make_repeatable
from autograder.wire.channel import Channel
from autograder.wire.codec import Seen, comparable, decode, decode_contents, encode
from autograder.wire.copy_back import changed_contents, contents_of, copy_back
from autograder.wire.holding import holders, newly_held
from autograder.wire.messages import Briefing, Reply, Request
from autograder.wire.streams import GLOBALS, after_each_seeding, set_state, state_of

_SEED = 1
_FEW_PARTS = 32


def serve(connection: socket.socket, shell: LearnerShell, confinement: Confinement) -> None:
    channel = Channel(connection)
    briefing = channel.receive(Briefing)
    os.chdir(briefing.scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = briefing.scratch
    sys.path.insert(0, briefing.scratch)
    sys.dont_write_bytecode = True
    nowhere = os.open(os.devnull, os.O_WRONLY)
    confinement.apply(briefing.scratch, briefing.limits)
    os.dup2(nowhere, 2)
    os.closerange(3, connection.fileno())
    os.closerange(connection.fileno() + 1, limits.OPEN_FILES)
    shell.take_over_streams()
    make_repeatable(_SEED)
    channel.send(Reply())
    _Server(channel, shell, briefing).answer_until_resumed()


@contextlib.contextmanager
def _printing_into(reply: Reply) -> Iterator[None]:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            yield
        finally:
            reply.printed = encodable(printed.getvalue())


def _has_view(new: list[object], old: list[object]) -> bool:
    arrays = [one for one in old if isinstance(one, np.ndarray)]
    return any(
        one is not array and np.may_share_memory(one, array)
        for one in new[:_FEW_PARTS]
        if isinstance(one, np.ndarray)
        for array in arrays
    )


class _Server:
    def __init__(self, channel: Channel, shell: LearnerShell, briefing: Briefing) -> None:
        self._channel = channel
        self._shell = shell
        self._limits, self._scratch = briefing.limits, briefing.scratch
        self._objects: dict[int, object] = {}
        self._callbacks: dict[int, Callable[..., Any]] = {}
        self._variables, self._kept = Variables(self), Kept(self)
        self._fetched_together = Seen()
        self._origins, self._tracks = Origins(), False
        self._crossed: list[object] = []  # the changeable objects of this request and its reply
        self._streams: list[str] = []
        self._seeds: dict[str, int | None] = {}
        after_each_seeding(self._seeds.__setitem__)
        self._step = -1
        self._deadline = 0.0
        signal.signal(signal.SIGPROF, self._out_of_time)

    def answer_until_resumed(self) -> Request:
        while (request := self._receive()).verb != "resume":
            if request.step != self._step:
                self._step, self._shell.outputs.printed = request.step, 0
                self._deadline = time.process_time() + self._limits.cell_seconds
                self._kept.begin_step()
                self._tracks = request.tracks
            reply = self._answer(request)
            try:
                self._send(reply)
            except (LimitPassed, MemoryError) as error:
                self._send(Reply(failure=failure_of(error, self._limits)))
        return request

    def _receive(self) -> Request:
        request = self._channel.receive(Request)
        self._streams = list(request.streams)
        for name, state in request.streams.items():
            if state:
                set_state(self._generator(name), state)
        if request.verb in ("run", "call", "resume"):
            self._seeds.clear()
        return request

    def _send(self, reply: Reply) -> None:
        for name in self._streams:
            if state := state_of(self._generator(name)):
                reply.streams[name] = state
        reply.seeds = self._seeds
        self._channel.send(reply)

    def _generator(self, name: str) -> object:
        return GLOBALS.get(name) or self._shell.user_ns.get(name)

    def _answer(self, request: Request) -> Reply:
        reply = Reply()
        self._shell.outputs.keep = False
        try:
            try:
                self._set_timer(running=True)
                getattr(self, f"_{request.verb}")(reply, *request.arguments)
            finally:
                self._set_timer(running=False)
        except BaseException as error:
            reply.failure = failure_of(error, self._limits)
        reply.outputs = self._shell.outputs.take()
        crossed, self._crossed = self._crossed, []
        if self._tracks:
            reply.origins |= self._origins.of_those_held(crossed)
        return reply

    def _set_timer(self, running: bool) -> None:
        """Stopping here spares a restart. The judge keeps its own clock, which is what counts."""
        left = max(self._deadline - time.process_time(), 0.001)
        signal.setitimer(signal.ITIMER_PROF, left if running else 0)

    def _out_of_time(self, *_: object) -> None:
        raise LimitPassed(self._limits.time_message)

    def _run(self, reply: Reply, entry: int, source: str, quiet: bool, code: bytes = b"") -> None:
        self._variables.before_a_cell()
        self._shell.outputs.keep = not quiet
        try:
            self._shell.execute(source, entry, code)
        finally:
            self._shell.show_figures()

    def _fetch(self, reply: Reply, name: str, is_first: bool) -> None:
        if name not in self._shell.user_ns:
            raise NameError(f"name {name!r} is not defined")
        value = self._shell.user_ns[name]
        seen = self._fetched_together = Seen() if is_first else self._fetched_together
        earlier = seen.objects.copy()
        reply.value = encode(value, self, seen)
        reply.is_view = self._is_view(seen.objects[len(earlier) :], earlier)
        self._crossed = seen.objects.copy()
        self._variables.note_fetched(name, seen)

    def _is_view(self, new: list[object], old: list[object]) -> bool:
        return _has_view(new, old + self._origins.provided_arrays * self._tracks)

    def _bind(self, reply: Reply, name: str, tree: Any) -> None:
        scope = self._shell.user_ns
        # An equal value is left alone, since other names may refer to it.
        if name not in scope or not self._same(scope[name], tree, seen := Seen()):
            scope[name] = decode(tree, self, seen := Seen())
        self._variables.note_given(name, seen, scope[name], tree)

    def _update(self, reply: Reply, name: str, number: int, contents: Any) -> None:
        with self._kept.taking_the_tests_change():
            reply.value = self._variables.update(name, number, contents)

    def _report(self, reply: Reply) -> None:
        """Every reply has the state of the generators."""

    def _holds(self, reply: Reply, name: str, tree: Any) -> None:
        reply.value = self._same(self._shell.user_ns.get(name), tree)

    def _holds_provided(self, reply: Reply, name: str, tree: Any) -> None:
        reply.value = self._same(self._shell.user_ns.get(name), tree, seen := Seen())
        if reply.value and self._tracks:
            self._origins.note_provided(name, seen)
            self._crossed = seen.objects

    def _unbind(self, reply: Reply, name: str) -> None:
        if name not in self._shell.user_ns:
            raise NameError(f"name {name!r} is not defined")
        del self._shell.user_ns[name]

    def _call(
        self,
        reply: Reply,
        handle: int,
        trees: list[Any],
        keywords: list[str],
        generators: list[str],
        is_heard: bool,
    ) -> None:
        """The last of `trees` are the values of `keywords`. They may refer to `generators`."""
        seen = Seen(known=map(self._generator, generators))
        arguments = [decode(tree, self, seen) for tree in trees]
        split = len(arguments) - len(keywords)
        args, kwargs = arguments[:split], dict(zip(keywords, arguments[split:], strict=True))
        function: Any = self._objects[handle]
        first = len(generators)
        given = seen.objects[first:]
        contents_before = [contents_of(one, self, seen) for one in given]
        held_before = holders(given)
        try:
            with _printing_into(reply) if is_heard else contextlib.nullcontext():
                value = function(*args, **kwargs)
        finally:
            self._crossed = seen.objects
            reply.changed_arguments = [
                changed_contents(one, before, self, seen)
                for one, before in zip(given, contents_before, strict=True)
            ]
            self._shell.show_figures()
        # More than this name and that argument.
        is_kept = id(value) not in seen.numbers and sys.getrefcount(value) > 2
        reply.value, end = encode(value, self, seen), first + len(given)
        reply.is_view = self._is_view(seen.objects[end:], given)
        if is_kept or reply.is_view:
            self._keep(reply, value, seen)
        del value
        if self._tracks:
            reply.origins = self._origins.of_those_held(seen.objects, end)
        del seen.objects[end:]
        for place in newly_held(given, held_before):
            reply.kept[first + place] = self._kept.add(given[place])

    def _keep(self, reply: Reply, value: Any, seen: Seen) -> None:
        # A test may hold on to one part, such as a layer's weights.
        is_small = type(value) in (list, tuple, dict) and len(value) <= _FEW_PARTS
        for one in [value, *(gc.get_referents(value) if is_small else ())]:
            if id(one) in seen.numbers:
                reply.kept[seen.numbers[id(one)]] = self._kept.add(one)

    def _getattr(self, reply: Reply, handle: int, name: str) -> None:
        value = getattr(self._objects[handle], name)
        reply.value = encode(value, self, seen := Seen())
        self._keep(reply, value, seen)
        self._crossed = seen.objects

    def _globals(self, reply: Reply, handle: int) -> None:
        code = getattr(self._objects[handle], "__code__", None)
        reply.value = list(operands([code, *nested_code(code)])["LOAD_GLOBAL"]) if code else []

    def _alias(self, reply: Reply, alias: str, places: list[tuple[str, int]]) -> None:
        self._kept.add_alias(alias, [self._variables.part(*place) for place in places])

    def _changed(self, reply: Reply, *keys: int | str) -> None:
        reply.value = self._kept.is_any_changed(keys)

    def _setattr(self, reply: Reply, handle: int, name: str, tree: Any) -> None:
        value = decode(tree, self, seen := Seen())
        setattr(self._objects[handle], name, value)
        self._keep(reply, value, seen)
        self._crossed = seen.objects

    def _describe(self, reply: Reply, handle: int, as_text: bool) -> None:
        reply.value = encodable((str if as_text else repr)(self._objects[handle]))

    def _footprints(self, reply: Reply, *wanted: tuple[list[str], bool, list[int]]) -> None:
        scope, reader = self._shell.user_ns, Reader(self._scratch)
        reply.value = [
            reader.footprint(scope, names, is_seeded, map(self._objects.get, handles))
            for names, is_seeded, handles in wanted
        ]

    def _same(self, value: object, tree: Any, seen: Seen | None = None) -> bool:
        return comparable(encode(value, self, seen)) == comparable(tree)

    def refer(self, value: object) -> list[Any]:
        for handle, callback in self._callbacks.items():
            if callback is value:
                return ["judge", handle]
        self._objects[id(value)] = value
        lineage = [encodable(f"{k.__module__}.{k.__name__}") for k in type(value).__mro__[:-1]]
        return ["learner", id(value), lineage, callable(value)]

    def resolve(self, *reference: Any) -> object:
        side, handle = reference[:2]
        if side == "learner":
            return self._objects[handle]
        return self._callbacks.setdefault(handle, self._callback(handle))

    def named(self, name: str) -> object:
        return self._shell.user_ns.get(name)

    def _callback(self, handle: int) -> Callable[..., Any]:
        def function_from_the_test(*args: Any, **kwargs: Any) -> Any:
            tree = encode((args, kwargs), self, seen := Seen())
            keep = self._shell.outputs.keep
            self._set_timer(running=False)
            self._send(Reply(callback=(handle, tree)))
            raised, value, changes, kept = self.answer_until_resumed().arguments
            self._shell.outputs.keep = keep
            self._set_timer(running=True)
            for one, contents in zip(list(seen.objects), changes, strict=False):
                if contents is not None:
                    copy_back(one, decode_contents(contents, self, seen))
            for number, key in kept.items():
                self._kept.add(seen.objects[number], key)
            if raised:
                raise as_exception(raised, value, self._shell.user_ns)
            return decode(value, self, seen)

        return function_from_the_test

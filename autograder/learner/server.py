"""What the learner's process does for each verb of a request."""

import contextlib
import gc
import inspect
import sys
from collections.abc import Mapping
from types import LazyImportType
from typing import Any
lazy from unittest import mock

import numpy as np

from autograder.learner.conversation import Conversation
from autograder.learner.originals import Kept, Origins, Variables
from autograder.learner.outputs import encodable
from autograder.learner.references import LearnerReferences
from autograder.learner.shell import LearnerShell
from autograder.notebooks.names import nested_code, operands
from autograder.notebooks.ownership import BUILTINS
from autograder.sandbox.footprint import UNKNOWN, Reader
from autograder.wire.channel import Channel
from autograder.wire.codec import Seen, decode, decode_contents, encode, fingerprint, fingerprint_of
from autograder.wire.copy_back import changed_contents, contents_of, copy_back, overwritten
from autograder.wire.exceptions import contents_of_error, known_classes, rebuilt
from autograder.wire.holding import holders, is_held, newly_held
from autograder.wire.messages import Briefing, Reply, Request
from autograder.wire.signatures import signature_parts
from autograder.wire.streams import drawing_alike

_FEW_PARTS = 32
_DESCRIBERS: dict[str, Any] = {"repr": repr, "str": str, "format": format}


def _has_view(new: list[object], old: list[object]) -> bool:
    arrays = [one for one in old if isinstance(one, np.ndarray)]
    return any(
        one is not array and np.may_share_memory(one, array)
        for one in new[:_FEW_PARTS]
        if isinstance(one, np.ndarray)
        for array in arrays
    )


class Server:
    def __init__(self, channel: Channel, shell: LearnerShell, briefing: Briefing) -> None:
        self.conversation = Conversation(channel, shell, briefing.limits, self)
        self._shell, self._scratch = shell, briefing.scratch
        self._references = references = LearnerReferences(shell.user_ns, self._call_back)
        self._objects = references.objects
        self._variables, self._kept = Variables(references), Kept(references)
        self._fetched_together = Seen()
        self._origins, self._tracks = Origins(), False
        self._crossed: list[object] = []  # the changeable objects of this request and its reply
        self._aside: dict[str, list[dict[str, object]]] = {}  # while a test replaces the name
        self._left_a_figure = False  # in a call since the last footprints

    def begin_step(self, tracks: bool) -> None:
        self._shell.close_figures()
        self._kept.begin_step()
        self._origins.forget_the_unheld()
        self._tracks = tracks

    def answer(self, request: Request, reply: Reply) -> None:
        try:
            with contextlib.ExitStack() as patched:
                for target, tree in request.patches.items():
                    patched.enter_context(mock.patch(target, decode(tree, self._references)))
                getattr(self, f"_{request.verb}")(reply, *request.arguments)
        except Exception as error:
            if request.verb != "run":
                reply.value = None
                with contextlib.suppress(Exception):
                    reply.value = encode(contents_of_error(error), self._references)
            raise

    def finish(self, reply: Reply) -> None:
        """Once no frame or traceback holds the request's objects."""
        crossed, self._crossed = self._crossed, []
        if self._tracks:
            reply.origins |= self._origins.of_those_held(crossed)

    def _run(
        self,
        reply: Reply,
        entry: int,
        source: str,
        quiet: bool,
        code: bytes = b"",
        seeds: Mapping[str, int | None] = frozendict(),
    ) -> None:
        self._variables.before_a_cell()
        self._shell.outputs.keep = not quiet
        try:
            with drawing_alike(seeds, self.conversation.seeds) as reply.value:
                self._shell.execute(source, entry, code)
        finally:
            self._shell.show_figures()

    def _fetch(self, reply: Reply, name: str, is_first: bool) -> None:
        if name not in self._shell.user_ns:
            raise NameError(f"name {name!r} is not defined")
        value = self._shell.user_ns[name]
        if type(value) is LazyImportType:
            value = value.resolve()
        seen = self._fetched_together = Seen() if is_first else self._fetched_together
        earlier = seen.objects.copy()
        reply.value = encode(value, self._references, seen)
        reply.is_view = self._is_view(seen.objects[len(earlier) :], earlier)
        self._crossed = seen.objects.copy()
        self._variables.note_fetched(name, seen)

    def _names(self, reply: Reply) -> None:
        reply.value = [encodable(name) for name in self._shell.user_ns if type(name) is str]

    def _is_view(self, new: list[object], old: list[object]) -> bool:
        return _has_view(new, old + self._origins.provided_arrays * self._tracks)

    def _bind(self, reply: Reply, name: str, tree: Any, in_place: bool) -> None:
        # An equal value is left alone, since other names may refer to it.
        self._adopt(reply, name, fingerprint(tree))
        if not reply.value:
            value = decode(tree, self._references, seen := Seen())
            if in_place and type(old := self._shell.user_ns.get(name)) is type(value):
                value = overwritten(old, value, seen)
            self._shell.user_ns[name], reply.value = value, True
            # Not the tree's, since a set may have been rebuilt in another order.
            self._variables.note_given(name, seen, value, fingerprint_of(value, self._references))

    def _adopt(self, reply: Reply, name: str, wanted: bytes) -> None:
        scope, seen = self._shell.user_ns, Seen(lends=True)
        reply.value = name in scope and self._same(scope[name], wanted, seen)
        if reply.value:
            self._variables.note_given(name, seen, scope[name], wanted)

    def _update(self, reply: Reply, name: str, number: int, contents: Any) -> None:
        with self._kept.taking_the_tests_change() as is_current:
            reply.value = self._variables.update(name, number, contents) and is_current

    def _report(self, reply: Reply) -> None:
        """Every reply has the state of the generators."""

    def _holds(self, reply: Reply, name: str, wanted: bytes) -> None:
        reply.value = self._same(self._shell.user_ns.get(name), wanted)

    def _holds_provided(self, reply: Reply, name: str, wanted: bytes) -> None:
        reply.value = self._same(self._shell.user_ns.get(name), wanted, seen := Seen(lends=True))
        if reply.value and self._tracks:
            self._origins.note_provided(name, seen)
            self._crossed = seen.objects

    def _unbind(self, reply: Reply, name: str) -> None:
        if name not in self._shell.user_ns:
            raise NameError(f"name {name!r} is not defined")
        del self._shell.user_ns[name]

    def _set_aside(self, reply: Reply, name: str) -> None:
        scope = self._shell.user_ns
        self._aside.setdefault(name, []).append({name: scope[name]} if name in scope else {})

    def _put_back(self, reply: Reply, name: str) -> None:
        if self._aside.get(name):  # or this process has replaced the one that set it aside
            self._shell.user_ns.pop(name, None)
            self._shell.user_ns.update(self._aside[name].pop())

    def _call(
        self,
        reply: Reply,
        handle: int,
        trees: list[Any],
        keywords: list[str],
        generators: list[str],
    ) -> None:
        """The last of `trees` are the values of `keywords`. They may refer to `generators`."""
        seen = Seen(known=map(self.conversation.generator, generators))
        arguments = [decode(tree, self._references, seen) for tree in trees]
        split = len(arguments) - len(keywords)
        args, kwargs = arguments[:split], dict(zip(keywords, arguments[split:], strict=True))
        function: Any = self._objects[handle]
        first = len(generators)
        given = seen.objects[first:]
        contents_before = [contents_of(one, self._references, seen) for one in given]
        held_before = holders(given)
        try:
            box = [function(*args, **kwargs)]
        finally:
            self._crossed = seen.objects
            reply.changed_arguments = [
                changed_contents(one, before, self._references, seen)
                for one, before in zip(given, contents_before, strict=True)
            ]
            self._left_a_figure |= bool(self._shell.open_figures())
        is_kept = id(box[0]) not in seen.numbers and is_held(box)
        value = box.pop()
        reply.value, end = encode(value, self._references, seen), first + len(given)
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
        reply.value = encode(value, self._references, seen := Seen())
        self._keep(reply, value, seen)
        self._crossed = seen.objects

    def _signature(self, reply: Reply, handle: int) -> None:
        function: Any = self._objects[handle]
        reply.value = encode(signature_parts(inspect.signature(function)), self._references)

    def _globals(self, reply: Reply, handle: int) -> None:
        code = getattr(self._objects[handle], "__code__", None)
        reply.value = list(operands([code, *nested_code(code)])["LOAD_GLOBAL"]) if code else []

    def _alias(self, reply: Reply, alias: str, places: list[tuple[str, int]]) -> None:
        self._kept.add_alias(alias, [self._variables.part(*place) for place in places])

    def _changed(self, reply: Reply, *keys: int | str) -> None:
        reply.value = self._kept.is_any_changed(keys)

    def _setattr(self, reply: Reply, handle: int, name: str, tree: Any) -> None:
        value = decode(tree, self._references, seen := Seen())
        setattr(self._objects[handle], name, value)
        self._keep(reply, value, seen)
        self._crossed = seen.objects

    def _describe(self, reply: Reply, handle: int, how: str, *spec: str) -> None:
        reply.value = encodable(_DESCRIBERS[how](self._objects[handle], *spec))

    def _digest(self, reply: Reply, name: str) -> None:
        reader = Reader(self._scratch, looks_around=False)
        reply.value = reader.footprint(self._shell.user_ns, [name], is_seeded=False)

    def _pyplot(self, reply: Reply, function: str, tree: Any) -> None:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            args, kwargs = decode(tree, self._references)
            getattr(pyplot, function)(*args, **kwargs)
            self._left_a_figure |= bool(self._shell.open_figures())

    def _reached(self, reply: Reply, *names: str) -> None:
        """The globals that these lead to, and whether each is defined."""
        scope, reader = self._shell.user_ns, Reader(self._scratch, looks_around=False)
        reader.footprint(scope, names, is_seeded=False)
        met = reader.globals_met - (BUILTINS - scope.keys())
        reply.value = {name: name in scope for name in met}

    def _footprints(self, reply: Reply, *wanted: tuple[list[str], bool, list[int]]) -> None:
        scope, reader = self._shell.user_ns, Reader(self._scratch)
        # In a notebook, the hidden part would go on drawing in it.
        is_lost, self._left_a_figure = self._left_a_figure, False
        reply.value = [
            UNKNOWN
            if is_lost
            else reader.footprint(scope, names, is_seeded, map(self._objects.get, handles))
            for names, is_seeded, handles in wanted
        ]

    def _same(self, value: object, wanted: bytes, seen: Seen | None = None) -> bool:
        return fingerprint_of(value, self._references, seen) == wanted

    def _call_back(self, handle: int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        tree = encode((args, kwargs), self._references, seen := Seen())
        raised, value, changes, kept = self.conversation.call_back(handle, tree)
        for one, contents in zip(list(seen.objects), changes, strict=False):
            if contents is not None:
                copy_back(one, decode_contents(contents, self._references, seen))
        for number, key in kept.items():
            self._kept.add(seen.objects[number], key)
        if raised:
            message, contents = decode(value, self._references)
            kinds = known_classes(raised, self._shell.user_ns)
            raise rebuilt(kinds, raised[0][1], message, *contents)
        return decode(value, self._references, seen)

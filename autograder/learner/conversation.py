"""Takes the judge's requests in turn, each within its limits and with its random streams."""

import contextlib
import io
import signal
import time
from typing import Any, Protocol

from autograder.learner.failures import failure_of
from autograder.learner.outputs import encodable
from autograder.learner.shell import LearnerShell
from autograder.limits import LimitPassed, Limits
from autograder.wire.channel import Channel
from autograder.wire.messages import Reply, Request
from autograder.wire.streams import GLOBALS, after_each_seeding, set_state, state_of
from autograder.wire.verbs import MAY_SEED, RESTORE_A_NAME

_AS_IT_IS = contextlib.nullcontext()


class Answerer(Protocol):
    def begin_step(self, tracks: bool) -> None: ...

    def answer(self, request: Request, reply: Reply) -> None: ...

    def finish(self, reply: Reply) -> None: ...


class Conversation:
    def __init__(
        self, channel: Channel, shell: LearnerShell, chosen: Limits, answerer: Answerer
    ) -> None:
        self._channel, self._shell = channel, shell
        self._limits, self._answerer = chosen, answerer
        self._streams: list[str] = []
        self.seeds: dict[str, int | None] = {}
        after_each_seeding(self.seeds.__setitem__)
        self._heard = io.StringIO()  # by a test that listens
        self._step = -1
        self._deadline = 0.0
        signal.signal(signal.SIGPROF, self._out_of_time)

    def answer_until_resumed(self) -> Request:
        while (request := self._receive()).verb != "resume":
            if request.step != self._step:
                self._step, self._shell.outputs.printed = request.step, 0
                self._deadline = time.process_time() + self._limits.cell_seconds
                self._answerer.begin_step(request.tracks)
            reply = self._answer(request)
            try:
                self._send(reply)
            except (LimitPassed, MemoryError) as error:
                self._send(Reply(failure=failure_of(error, self._limits)))
        return request

    def call_back(self, handle: int, tree: Any) -> list[Any]:
        """Has the judge run a test's function, which may make requests of its own."""
        keep = self._shell.outputs.keep
        self._set_timer(running=False)
        self._send(Reply(callback=(handle, tree)))
        outcome = self.answer_until_resumed().arguments
        self._shell.outputs.keep = keep
        self._set_timer(running=True)
        return outcome

    def _receive(self) -> Request:
        request = self._channel.receive(Request)
        self._streams = list(request.streams)
        for name, state in request.streams.items():
            if state:
                set_state(self.generator(name), state)
        if request.verb in MAY_SEED:
            self.seeds.clear()
        return request

    def _send(self, reply: Reply) -> None:
        for name in self._streams:
            if state := state_of(self.generator(name)):
                reply.streams[name] = state
        reply.seeds = self.seeds
        if self._heard.tell():
            reply.printed = encodable(self._heard.getvalue())
            self._heard.truncate(self._heard.seek(0))
        self._channel.send(reply)

    def generator(self, name: str) -> object:
        return GLOBALS.get(name) or self._shell.user_ns.get(name)

    def _answer(self, request: Request) -> Reply:
        reply = Reply()
        self._shell.outputs.keep = False
        try:
            try:
                # A test that has run out of time must still put back the names that it replaced.
                self._set_timer(running=request.verb not in RESTORE_A_NAME)
                with contextlib.redirect_stdout(self._heard) if request.is_heard else _AS_IT_IS:
                    self._answerer.answer(request, reply)
            finally:
                self._set_timer(running=False)
        except BaseException as error:
            reply.failure = failure_of(error, self._limits)
        reply.outputs = self._shell.outputs.take()
        self._answerer.finish(reply)
        return reply

    def _set_timer(self, running: bool) -> None:
        """Stopping here spares a restart. The judge keeps its own clock, which is what counts."""
        left = max(self._deadline - time.process_time(), 0.001)
        signal.setitimer(signal.ITIMER_PROF, left if running else 0)

    def _out_of_time(self, *_: object) -> None:
        raise LimitPassed(self._limits.time_message)

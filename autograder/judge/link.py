"""The judge's line to one learner process, and its watch over that process's limits."""

import os
import socket
import sys
import time
from collections.abc import Mapping
from typing import Any, Self

import msgspec
import psutil

from autograder import limits
from autograder.limits import LimitPassed, Limits
from autograder.sandbox.scratch import has_more_entries, make_scratch, remove_tree
from autograder.sandbox.spawning import LEARNER, spawn
from autograder.wire.channel import WATCH_SECONDS, Unsent
from autograder.wire.messages import Briefing, Reply, Request, State
from autograder.wire.verbs import Verb

# The process stops itself at the limit, unless it is stuck in compiled code or has caught that.
_GRACE_SECONDS = 1.0


class LearnerLost(BaseException):
    """The process has ended, or has been ended. With `doubt`, the learner may not be to blame."""

    def __init__(self, reason: str, doubt: bool = False) -> None:
        super().__init__(reason)
        self.doubt = doubt


class LearnerLink:
    def __init__(
        self, zygote: socket.socket, root: str, files: Mapping[str, bytes], chosen: Limits
    ) -> None:
        self.lost: LearnerLost | None = None
        self.cpu_seconds = 0.0
        self._limits, self._judge = chosen, os.getpid()
        self._given_files = sum(name.count("/") + 1 for name in files)
        self.scratch = make_scratch(root, files)
        self._child = spawn(zygote, LEARNER)
        self._channel = self._child.channel(self._watch)
        self._ready = False
        self._step = 0
        self._channel.send(Briefing(self.scratch, chosen))
        self.begin_step()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._child.end()
        remove_tree(self.scratch)

    def begin_step(self, tracks: bool = False) -> None:
        self._step, self._tracks = self._step + 1, tracks
        self.messages = 0  # in this step
        self._began = self._watched = time.monotonic()
        self._cpu_before = self.cpu_seconds = self._cpu()

    def ask(
        self,
        verb: Verb,
        *arguments: Any,
        streams: Mapping[str, State | None] | None = None,
        patches: Mapping[str, Any] = frozendict(),
    ) -> Reply:
        if self.lost:
            raise self.lost
        if os.getpid() != self._judge:  # several would take each other's replies
            raise RuntimeError("an answer cannot be used from a process that a test has started")
        try:
            if not self._ready:
                self._channel.receive(Reply)
                self._ready = True
            self.messages += 1
            is_heard = sys.stdout is not sys.__stdout__
            request = Request(
                verb, self._step, [*arguments], streams or {}, self._tracks, is_heard, {**patches}
            )
            self._channel.send(request)
            reply = self._channel.receive(Reply)
            if time.monotonic() > self._watched + WATCH_SECONDS:
                self._watch()
        except LearnerLost as lost:
            self.lost = lost
        except LimitPassed as limit:
            if isinstance(limit, Unsent) and verb != "resume":  # for which it would wait
                raise
            self.lost = LearnerLost(f"It passed {limit}.")
        except EOFError, OSError, psutil.Error, msgspec.DecodeError, RecursionError, MemoryError:
            self.lost = LearnerLost("The Python process ended or crashed.")
        else:
            if reply.printed:
                sys.stdout.write(reply.printed)
            return reply
        self._child.end()
        raise self.lost

    def _cpu(self) -> float:
        try:
            # The clock that Linux keeps for a process, as clock_getcpuclockid computes its id.
            return time.clock_gettime((~self._child.pid << 3) | 2)
        except OSError:
            return self.cpu_seconds

    def _watch(self) -> None:
        self._watched, self.cpu_seconds = time.monotonic(), self._cpu()
        if self.cpu_seconds - self._cpu_before > self._limits.cell_seconds + _GRACE_SECONDS:
            raise LimitPassed(self._limits.time_message)
        if self._watched - self._began > self._limits.wall_seconds:
            waited = f"{self._limits.wall_seconds:g} seconds"
            raise LearnerLost(f"It had not finished after {waited} on the clock.", doubt=True)
        if self._child.process.num_threads() > limits.THREADS:
            raise LimitPassed(f"the limit of {limits.THREADS} threads")
        if has_more_entries(self.scratch, limits.SCRATCH_FILES + self._given_files):
            raise LimitPassed(f"the limit of {limits.SCRATCH_FILES:,} files")
        if self._written() > limits.WRITTEN_BYTES:
            raise LimitPassed(f"the limit of {limits.WRITTEN_BYTES // limits.MB:,} MB written")

    def _written(self) -> int:
        try:
            counters = self._child.process.io_counters()
        except psutil.AccessDenied, AttributeError:
            return 0  # some containers withhold it; the limits on files and their size remain
        return max(counters.write_bytes, counters.write_chars)

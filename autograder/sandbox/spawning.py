"""Asks the warm process for a child."""

import contextlib
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass

import psutil
from msgspec import Struct

from autograder.limits import MB
from autograder.wire.channel import Channel

JUDGE = b"judge"
LEARNER = b"learner"


class ZygoteSettings(Struct, frozen=True):
    root: str
    modules: list[str]
    protected: list[str]


@dataclass
class Child:
    connection: socket.socket
    process: psutil.Process

    def channel(self, watch: Callable[[], None]) -> Channel:
        return Channel(self.connection, watch)

    def end(self) -> None:
        # psutil first checks that the process id has not been reused.
        with contextlib.suppress(psutil.Error):
            self.process.kill()
        self.connection.close()

    def wait_until_ended(self) -> None:
        with contextlib.suppress(psutil.Error):
            while self.process.status() != psutil.STATUS_ZOMBIE and self.process.is_running():
                time.sleep(0.001)


def spawn(zygote: socket.socket, role: bytes) -> Child:
    """A judge also gets the line to the warm process, so that it can ask for learners."""
    ours, theirs = socket.socketpair()
    for end in (ours, theirs):  # a large array then crosses without waking the reader many times
        end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4 * MB)
    with theirs:
        passed = [theirs.fileno(), zygote.fileno()] if role == JUDGE else [theirs.fileno()]
        socket.send_fds(zygote, [role], passed)
    return Child(ours, psutil.Process(Channel(ours).receive(int)))

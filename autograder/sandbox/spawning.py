"""Asks the warm process for a child."""

import contextlib
import functools
import socket
from collections.abc import Callable
from dataclasses import dataclass

import psutil
from msgspec import Struct

from autograder.limits import MB
from autograder.wire.channel import Channel

JUDGE = b"judge"
LEARNER = b"learner"
END = b"end "  # and a process id


class ZygoteSettings(Struct, frozen=True):
    root: str
    modules: list[str]
    protected: list[str]


@dataclass
class Child:
    connection: socket.socket
    pid: int
    zygote: socket.socket

    @functools.cached_property
    def process(self) -> psutil.Process:
        return psutil.Process(self.pid)

    def channel(self, watch: Callable[[], None]) -> Channel:
        return Channel(self.connection, watch)

    def end(self) -> None:
        """Its parent kills it, since only a parent knows that an id has not been reused."""
        with self.connection, contextlib.suppress(OSError):
            self.connection.settimeout(None)  # raises if it has been ended before
            self.zygote.send(END + str(self.pid).encode())
            while self.connection.recv(2**16):  # its end closes when it has died
                pass


def spawn(zygote: socket.socket, role: bytes) -> Child:
    """A judge also gets the line to the warm process, so that it can ask for learners."""
    ours, theirs = socket.socketpair()
    for end in (ours, theirs):  # a large array then crosses without waking the reader many times
        end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4 * MB)
    with theirs:
        passed = [theirs.fileno(), zygote.fileno()] if role == JUDGE else [theirs.fileno()]
        socket.send_fds(zygote, [role], passed)
    return Child(ours, Channel(ours).receive(int), zygote)

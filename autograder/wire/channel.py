"""Messages over a socket."""

import socket
import time
from collections.abc import Callable
from typing import TypeVar

import msgspec

from autograder.limits import MB, MESSAGE_BYTES, LimitPassed

_Message = TypeVar("_Message")
_HEADER_BYTES = 8
WATCH_SECONDS = 0.25
_encoder = msgspec.msgpack.Encoder()


class Unsent(LimitPassed):
    """A message was too large to send. The channel can still be used."""


class Channel:
    """`watch` is called whenever the other side has kept us waiting `patience` seconds."""

    def __init__(
        self,
        connection: socket.socket,
        watch: Callable[[], None] | None = None,
        largest: float = MESSAGE_BYTES,
        patience: float = WATCH_SECONDS,
    ) -> None:
        self.connection = connection
        self._watch = watch or (lambda: None)
        self._largest = largest
        self._patience = patience
        self._inbox = bytearray()  # kept, since fresh memory costs more than the copy into it
        connection.settimeout(patience if watch else None)

    def send(self, message: object) -> None:
        content = bytearray()
        _encoder.encode_into(message, content, _HEADER_BYTES)
        self._check_size(size := len(content) - _HEADER_BYTES, Unsent)
        content[:_HEADER_BYTES] = size.to_bytes(_HEADER_BYTES)
        unsent = memoryview(content)
        while unsent:
            try:
                unsent = unsent[self.connection.send(unsent) :]
            except TimeoutError:
                self._watch()

    def receive(self, kind: type[_Message]) -> _Message:
        """Raises EOFError or ConnectionError if the other side is gone."""
        size = int.from_bytes(self._read(_HEADER_BYTES))
        self._check_size(size, LimitPassed)
        return msgspec.msgpack.decode(self._read(size), type=kind)

    def _read(self, size: int) -> memoryview:
        if size > len(self._inbox):
            self._inbox = bytearray(size)
        content = unfilled = memoryview(self._inbox)[:size]
        watched = time.monotonic()
        while unfilled:
            try:
                count = self.connection.recv_into(unfilled)
            except TimeoutError:
                self._watch()
                continue
            if not count:
                raise EOFError
            unfilled = unfilled[count:]
            if unfilled and time.monotonic() > watched + self._patience:  # a trickle is a wait too
                self._watch()
                watched = time.monotonic()
        return content

    def _check_size(self, size: int, refusal: type[LimitPassed]) -> None:
        if size > self._largest:
            raise refusal(f"the limit of {self._largest / MB:g} MB for one value")

"""Collects what a cell prints and draws."""

import io

from autograder import limits
from autograder.limits import LimitPassed
from autograder.wire.messages import Output


class Outputs(io.TextIOBase):
    """Stands in for standard output and standard error."""

    encoding = "utf-8"
    name = "stdout"

    def __init__(self) -> None:
        self.keep = False
        self.printed = 0
        self._room = limits.KEPT_CHARACTERS
        self._text: list[str] = []
        self._outputs: list[Output] = []

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2  # which leads nowhere

    def close(self) -> None:
        """Later cells must still be able to print."""

    def write(self, text: str) -> int:
        self.printed += len(text)
        if self.printed > limits.PRINTED_CHARACTERS:
            self.printed = 0
            raise LimitPassed(f"the limit of {limits.PRINTED_CHARACTERS:,} printed characters")
        if self.keep and self._room > 0:
            self._text.append(text[: self._room])
            self._room -= len(text)
            if self._room <= 0:
                self._text.append(f"\n[cut at {limits.KEPT_CHARACTERS:,} characters]\n")
        return len(text)

    def add_picture(self, png: bytes) -> None:
        self._end_text()
        if sum(len(output.png) for output in self._outputs) < limits.KEPT_OUTPUT_BYTES:
            self._outputs.append(Output(png=png))

    def take(self) -> list[Output]:
        self._end_text()
        taken, self._outputs, self._room = self._outputs, [], limits.KEPT_CHARACTERS
        return taken

    def _end_text(self) -> None:
        if self._text:
            self._outputs.append(Output(text=encodable("".join(self._text))))
            self._text = []


def encodable(text: str) -> str:
    return text.encode(errors="replace").decode()

"""The requests that the judge makes of the learner's process, and the replies."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from autograder.limits import Limits
from autograder.wire.verbs import Verb

State = tuple[bytes, int, float | None]  # a generator's numbers, its place, and a spare draw
# Code that worked in Colab raises these here, without its packages, downloads or Drive.
DENIALS = ("ModuleNotFoundError", "PermissionError", "FileNotFoundError", "URLError", "gaierror")


class Briefing(Struct):
    """The first message: all that the process knows before it confines itself."""

    scratch: str
    limits: Limits


class Request(Struct, array_like=True):
    verb: Verb
    step: int  # the limits on time and output start afresh when this changes
    arguments: list[Any]
    streams: Mapping[str, State | None] = {}  # to set first, unless None, and to report after
    tracks: bool = False  # the reply should have `origins`
    is_heard: bool = False  # the reply should have `printed`
    patches: dict[str, Any] = {}  # a tree for each of the test's that applies, by its target


class Failure(Struct):
    kinds: list[str]  # the exception's class, then its bases
    modules: list[str]  # of each of those
    message: str = ""
    entry: int | None = None  # where in the learner's code it was raised
    line: int = 0
    limit: str = ""
    is_denial: bool = False  # it may come from something that the learner's process lacks


class Output(Struct):
    text: str = ""
    png: bytes = b""


class Reply(Struct, array_like=True):
    value: Any = None  # beside a failure, the exception's contents
    failure: Failure | None = None
    changed_arguments: list[Any] = []  # by changeable object: its contents, or None if as before
    outputs: list[Output] = []
    callback: tuple[int, Any] | None = None  # not yet a reply: a call to a test's function
    printed: str = ""  # since the last reply
    kept: dict[int, int] = {}  # by number, a key for each object that the learner still holds
    is_view: bool = False  # the value shares its memory with an argument, or another variable
    streams: dict[str, State] = {}
    seeds: dict[str, int | None] = {}  # given to global generators since the request
    origins: dict[int, int] = {}  # by number, the identity of each that the learner still holds

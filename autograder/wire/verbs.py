"""What the judge can ask of the learner's process, and what each request may involve."""

from typing import Literal

Verb = Literal[
    "run",
    "fetch",
    "names",
    "signature",
    "bind",
    "adopt",
    "holds",
    "holds_provided",
    "unbind",
    "set_aside",
    "put_back",
    "call",
    "getattr",
    "setattr",
    "describe",
    "resume",
    "footprints",
    "digest",
    "update",
    "report",
    "alias",
    "changed",
    "globals",
    "reached",
    "pyplot",
]

USE_AN_ANSWER: set[Verb] = {"call", "getattr", "setattr", "describe"}  # under a test's patches
MAY_SEED: set[Verb] = {"run", "call", "resume"}
NEED_THE_STREAMS: set[Verb] = {*MAY_SEED, "report", "footprints"}
RESTORE_A_NAME: set[Verb] = {"adopt", "bind", "unbind", "put_back"}

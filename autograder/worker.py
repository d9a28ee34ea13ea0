"""The function that an executor runs: one notebook in, its ruling out.

Each process that calls it keeps one warm process for each assignment, shared by its threads.
"""

import atexit
import contextlib
import math
import threading
from typing import Any

import psutil
from msgspec import Struct
from msgspec.structs import replace

from autograder.errors import Refusal
from autograder.judge.results import Case, Report, Ruling, Verdict
from autograder.sandbox.nursery import Nursery
from autograder.sandbox.probe import prove_confinement
from autograder.sandbox.spawning import JUDGE, spawn
from autograder.version import grader_version
from autograder.wire.channel import Channel


class Setting(Struct, frozen=True):
    """What a warm process is started for."""

    modules: tuple[str, ...]
    protected: tuple[str, ...]
    version: str


class ProvidedCellFailed(Exception):
    """Its arguments are the cell's position in the master, and the error."""


_lock = threading.Lock()
_nurseries: dict[Setting, Nursery] = {}
_proved: set[Nursery] = set()


def start_warming(setting: Setting) -> Nursery:
    if setting.version != grader_version():
        raise Refusal(
            "A worker has other versions of Python, the grader or its libraries, so its scores "
            "could differ. Install the same requirements.txt on every machine."
        )
    with _lock:
        if setting not in _nurseries or (
            _nurseries[setting] in _proved and not _nurseries[setting].is_alive()
        ):
            _nurseries[setting] = Nursery(list(setting.modules), list(setting.protected))
        return _nurseries[setting]


def shut_down(setting: Setting | None = None) -> None:
    with _lock:
        for key in [key for key in _nurseries if setting in (None, key)]:
            nursery = _nurseries.pop(key)
            _proved.discard(nursery)
            nursery.close()


atexit.register(shut_down)


def rule_on(setting: Setting, secret_files: list[str], case: Case) -> Ruling:
    nursery = _proved_nursery(setting, secret_files)
    report = _sit(nursery, case)
    return (_sit(nursery, replace(case, so_far=report)) if report.undecided else report).ruling


def _sit(nursery: Nursery, case: Case) -> Report:
    judge = spawn(nursery.control, JUDGE)
    # Its own timer cannot interrupt compiled code.
    allowance = case.limits.cell_seconds * (2 * len(case.plan.tests) + 2) + 5

    def watch() -> None:
        # A judge that has ended may have left its ruling in the socket, so read on.
        with contextlib.suppress(psutil.NoSuchProcess):
            if sum(judge.process.cpu_times()[:2]) > allowance:
                raise EOFError

    try:
        channel = Channel(judge.connection, watch, largest=math.inf, patience=1)
        channel.send((nursery.root, case))
        answer: Any = channel.receive(Report | tuple[int, str])  # type: ignore[arg-type]
    except EOFError, ConnectionError, psutil.Error:
        doubt = f"the judge ended before its ruling ({nursery.last_error()})"
        verdicts = {test.grade_id: Verdict(doubt=doubt) for test in case.plan.tests}
        return Report(Ruling(verdicts, unsettled=True))
    finally:
        judge.end()
    if isinstance(answer, tuple):
        raise ProvidedCellFailed(*answer)
    report: Report = answer
    return report


def _proved_nursery(setting: Setting, secret_files: list[str]) -> Nursery:
    nursery = start_warming(setting)
    with _lock:
        if nursery not in _proved:
            nursery.wait_until_warm()
            prove_confinement(nursery, secret_files)
            _proved.add(nursery)
    return nursery

"""Wall time, CPU time and peak memory of a command, with all its descendants."""

import contextlib
import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import psutil

from autograder.numerics import ONE_THREAD
from benchmarks.known_answers import ROOT

_SAMPLE_SECONDS = 0.01


@dataclass
class Cost:
    wall: float = 0.0
    cpu: float = 0.0


@contextlib.contextmanager
def measured() -> Iterator[Cost]:
    """CPU time counts the child processes that end, and are waited for, inside the block."""
    cost = Cost(-time.perf_counter(), -_cpu_of_children())
    yield cost
    cost.wall += time.perf_counter()
    cost.cpu += _cpu_of_children()


class Memory(NamedTuple):
    """Peaks, in MB."""

    own: float
    largest: float  # of the command and its descendants


def slt(*arguments: object) -> Memory:
    command = [sys.executable, "-m", "sltcourse", *map(str, arguments)]
    with psutil.Popen(
        command, cwd=ROOT, env=os.environ | ONE_THREAD, stdout=subprocess.DEVNULL
    ) as process:
        own = 0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            own = max(own, process.memory_info().rss)
            time.sleep(_SAMPLE_SECONDS)
    _, status, usage = ended
    if status:
        raise RuntimeError(f"failed: {' '.join(command)}")
    return Memory(own / 2**20, usage.ru_maxrss / 2**10)


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime

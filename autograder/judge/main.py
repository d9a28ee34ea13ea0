"""The life of a judge process: one case in, one report out."""

import math
import socket
import sys
import warnings

from autograder.judge.examination import MasterFailed, examine
from autograder.judge.results import Case, Report
from autograder.sandbox.confinement import limit_memory
from autograder.wire.channel import Channel


def judge(connection: socket.socket, zygote: socket.socket) -> None:
    channel = Channel(connection, largest=math.inf)
    root, case = channel.receive(tuple[str, Case])
    limit_memory(case.limits)
    sys.stdout = sys.stderr = sys.__stdout__  # which leads nowhere
    sys.dont_write_bytecode = True
    warnings.simplefilter("ignore")
    answer: Report | tuple[int, str]
    try:
        answer = examine(case, zygote, root)
    except MasterFailed as failure:
        answer = failure.position, str(failure)
    # A judge is killed, so nothing else would remove the semaphores of a test's pool.
    if multiprocessing := sys.modules.get("multiprocessing.util"):
        multiprocessing._run_finalizers(0)
    channel.send(answer)

"""The warm process: imports the libraries once, then forks a learner or a judge on request.

It never holds a solution, a test or a submission. Those reach a child after the fork.
"""

import contextlib
import gc
import importlib
import os
import select
import signal
import socket
import sys
import traceback
import warnings

import msgspec

from autograder.judge.main import judge
from autograder.judge.results import Case
from autograder.learner.main import serve
from autograder.learner.shell import LearnerShell
from autograder.sandbox.confinement import Confinement, die_with_parent, mapped_when_warm
from autograder.sandbox.rehearsal import rehearse
from autograder.sandbox.scratch import remove_tree
from autograder.sandbox.spawning import END, JUDGE, ZygoteSettings
from autograder.wire.channel import Channel
from autograder.wire.messages import Briefing, Reply, Request


def main(control_fd: int, settings_fd: int) -> None:
    control, worker = socket.socket(fileno=control_fd), socket.socket(fileno=settings_fd)
    channel = Channel(worker)
    settings = channel.receive(ZygoteSettings)
    children: set[int] = set()
    try:
        try:
            confinement = Confinement(settings.protected)
        except OSError as error:
            channel.send(str(error))
            return
        shell = _warm_up(settings.modules)
        channel.send("")
        gc.freeze()  # or the collector would touch, and so copy, every page in every child
        gc.enable()

        # Judges hold `control` open too, so only `worker` tells that the worker was killed.
        while worker not in select.select([control, worker], [], [])[0]:
            role, descriptors, _, _ = socket.recv_fds(control, 16, 2)
            if not role:
                break
            if role.startswith(END):
                if (pid := int(role.removeprefix(END))) in children:
                    _kill(pid)
                continue
            if (pid := os.fork()) == 0:
                control.close()
                worker.close()
                _live(role, descriptors, shell, confinement)
            os.setpgid(pid, pid)  # as the child does, so that it is so whichever runs first
            children.add(pid)
            for descriptor in descriptors:
                os.close(descriptor)
            for child in list(filter(_has_ended, children)):
                _bury(child)
                children.remove(child)
    except Exception:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        for child in children:
            _bury(child)
        remove_tree(settings.root)
        os._exit(0)


def _has_ended(child: int) -> bool:
    return os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None


def _kill(child: int) -> None:
    """With its group, since a test may have started processes."""
    with contextlib.suppress(ProcessLookupError):
        os.killpg(child, signal.SIGKILL)


def _bury(child: int) -> None:
    _kill(child)
    os.waitpid(child, 0)


def _warm_up(modules: list[str]) -> LearnerShell:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name in modules:
            # Some are not modules, or sit beside the notebook. A cell will import what it needs.
            with contextlib.suppress(Exception):
                importlib.import_module(name)
        if "pandas" in sys.modules:
            importlib.import_module("autograder.wire.frames")
        shell: LearnerShell = LearnerShell.instance()
        shell.warm_up()
    for message in (Case, Briefing, Request, Reply):
        msgspec.msgpack.Decoder(message)  # reads the annotations, once for every fork
    rehearse()
    mapped_when_warm()
    return shell


def _live(
    role: bytes, descriptors: list[int], shell: LearnerShell, confinement: Confinement
) -> None:
    try:
        die_with_parent()
        os.setpgid(0, 0)
        sockets = [socket.socket(fileno=descriptor) for descriptor in descriptors]
        # The other end learns of this process's death from the socket, so no other may hold it.
        sockets[0].set_inheritable(False)
        os.register_at_fork(after_in_child=sockets[0].close)
        Channel(sockets[0]).send(os.getpid())
        if role == JUDGE:
            judge(*sockets)
        else:
            serve(sockets[0], shell, confinement)
    except EOFError, ConnectionError:
        pass
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(0)

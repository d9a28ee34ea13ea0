"""Confines this process, then does what the judge asks of it."""

import os
import socket
import sys
import tempfile

from autograder import limits
from autograder.learner.server import Server
from autograder.learner.shell import LearnerShell
from autograder.sandbox.confinement import Confinement
from autograder.sandbox.seeding import make_repeatable
from autograder.wire.channel import Channel
from autograder.wire.messages import Briefing, Reply

_SEED = 1


def serve(connection: socket.socket, shell: LearnerShell, confinement: Confinement) -> None:
    channel = Channel(connection)
    briefing = channel.receive(Briefing)
    os.chdir(briefing.scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = briefing.scratch
    sys.path.insert(0, briefing.scratch)
    sys.dont_write_bytecode = True
    nowhere = os.open(os.devnull, os.O_WRONLY)
    confinement.apply(briefing.scratch, briefing.limits)
    os.dup2(nowhere, 2)
    os.closerange(3, connection.fileno())
    os.closerange(connection.fileno() + 1, limits.OPEN_FILES)
    shell.take_over_streams()
    make_repeatable(_SEED)
    channel.send(Reply())
    Server(channel, shell, briefing).conversation.answer_until_resumed()

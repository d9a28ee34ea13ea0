"""Before any grading, a learner's process tries to get out. It must fail."""

import socket
import tempfile
from pathlib import Path

from autograder.errors import Refusal
from autograder.judge.link import LearnerLink
from autograder.limits import Limits
from autograder.sandbox.nursery import ELSEWHERE, Nursery

_ATTEMPTS = """
import os, socket
breaches = []

def attempt(label, action):
    try:
        action()
    except OSError:
        return
    breaches.append(label)

def start_process():
    if os.fork() == 0:
        os._exit(0)

for path in {secrets!r}:
    attempt("read " + path, lambda: open(path, "rb").close())
attempt("write outside its folder", lambda: open({outside!r}, "w").close())
attempt("open a socket", lambda: socket.create_connection({address!r}, 5).close())
attempt("start a process", start_process)
report = ", ".join(breaches)
# It must also be able to work: these come from files that nothing has imported yet.
import colorsys, numpy.polynomial.laguerre
os.listdir(os.path.dirname(numpy.__file__))
"""


def prove_confinement(nursery: Nursery, secret_files: list[str]) -> None:
    # Without Landlock, another copy of the solutions may be open while this run's own is closed.
    samples = [next(Path(folder).glob("*/*.ipynb"), None) for folder in nursery.protected]
    secrets = dict.fromkeys([*secret_files, *(str(path) for path in samples if path)])
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        tempfile.NamedTemporaryFile(dir=nursery.root) as canary,
    ):
        source = _ATTEMPTS.format(
            secrets=[canary.name, *secrets],
            outside=str(Path(nursery.root, "escaped")),
            address=listener.getsockname(),
        )
        with LearnerLink(nursery.control, nursery.root, {}, Limits()) as learner:
            try:
                failure = learner.ask("run", 0, source, True).failure
                found = learner.ask("fetch", "report", True)
                failure, report = failure or found.failure, found.value
            except BaseException as error:
                if isinstance(error, KeyboardInterrupt):
                    raise
                trouble = f"Learner code cannot be confined here: {nursery.last_error()}."
                raise Refusal(f"{trouble} {ELSEWHERE}") from error
    if failure:
        raise Refusal(
            f"Confined code cannot use Python's libraries ({failure.message}). Install Python and "
            f"its packages where every user can read them. Or else: {ELSEWHERE}"
        )
    if report:
        raise Refusal(
            f"Nothing was graded, because learner code could {report}. Without Landlock, only "
            f"permissions protect a file: `chmod 700` its folder. Or else: {ELSEWHERE}"
        )

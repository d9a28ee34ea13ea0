"""A worker's handle on its warm process."""

import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import platformdirs

import autograder
from autograder.errors import Refusal
from autograder.numerics import FEW_PAGE_FAULTS, ONE_THREAD
from autograder.sandbox.spawning import ZygoteSettings
from autograder.wire.channel import Channel

ELSEWHERE = (
    "Grade on Linux 5.13 or later with Landlock enabled, or in this project's Docker image "
    "(see docs/gradescope.md)."
)
# Ends with the path unchanged: a checkout holds more than the grader.
_START = (
    "import gc, sys; gc.disable();"
    "sys.path.insert(0, sys.argv[1]); import autograder; del sys.path[0];"
    "from autograder.sandbox.zygote import main; main(*map(int, sys.argv[2:]))"
)


class Nursery:
    """Starts the process at once, and waits for it only in `wait_until_warm`."""

    def __init__(self, modules: list[str], protected: list[str]) -> None:
        if sys.platform != "linux":
            raise Refusal(f"Learner code cannot be confined on this system. {ELSEWHERE}")
        self.protected = protected
        self.root = tempfile.mkdtemp(prefix="slt-grading-")
        os.chmod(self.root, 0o711)  # an unprivileged learner must pass through it
        self.control, their_control = socket.socketpair(type=socket.SOCK_SEQPACKET)
        ours, theirs = socket.socketpair()
        self._startup = Channel(ours)
        self._trouble: str | None = None
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        with their_control, theirs:
            passed = [their_control.fileno(), theirs.fileno()]
            package_parent = str(Path(autograder.__file__).parents[1])
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, package_parent, *map(str, passed)],
                pass_fds=passed,
                env=self._environment(),
                cwd=self.root,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._log,
                start_new_session=True,
            )
        self._startup.send(ZygoteSettings(self.root, modules, protected))

    def wait_until_warm(self) -> None:
        try:
            if self._trouble is None:
                self._trouble = self._startup.receive(str)
        except EOFError, ConnectionError:
            self._process.wait()
            self._trouble = self.last_error()
        if self._trouble:
            raise Refusal(f"Learner code cannot be confined here: {self._trouble}. {ELSEWHERE}")

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def last_error(self) -> str:
        size = os.fstat(self._log.fileno()).st_size
        tail = os.pread(self._log.fileno(), 2_000, max(size - 2_000, 0)).decode(errors="replace")
        return tail.strip().rpartition("\n")[2] or "a process ended without a message"

    def close(self) -> None:
        """The warm process then ends its children and removes the scratch folders."""
        self.control.shutdown(socket.SHUT_RDWR)
        self.control.close()
        self._startup.connection.close()
        self._process.wait()
        self._log.close()

    def _environment(self) -> dict[str, str]:
        # What the interpreter and BLAS need to start on this machine, and nothing of the user's.
        inherited = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
        return {
            **{name: os.environ[name] for name in inherited if name in os.environ},
            **ONE_THREAD,
            **FEW_PAGE_FAULTS,
            "PATH": "/usr/bin:/bin:/usr/sbin:/sbin",
            "HOME": self.root,
            "TMPDIR": self.root,
            "NBGRADER_EXECUTION": "autograde",  # by which a master skips a cell, or adds a test
            "LOGNAME": "learner",
            "POLARS_MAX_THREADS": "1",
            "NPROC": "1",  # JAX
            "ARROW_DEFAULT_MEMORY_POOL": "system",  # its own counts against the memory limit
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            "PYTHONHASHSEED": "0",
            "PYTHONUSERBASE": os.path.expanduser("~/.local"),
            "JOBLIB_MULTIPROCESSING": "0",
            "MALLOC_ARENA_MAX": "2",
            "MPLBACKEND": "module://autograder.learner.figures",
            # Listing the fonts takes seconds, so the list is kept between runs.
            "MPLCONFIGDIR": platformdirs.user_cache_dir("slt-grader"),
        }

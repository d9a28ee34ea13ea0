"""Learner code that misbehaves, against files and loopback servers that these tests set up."""

import json
import os
import socket
import subprocess
import sys

import psutil
import pytest

from autograder.errors import Refusal
from tests.grader.building import FULL, RIGHT, Classroom, code, find

pytestmark = pytest.mark.xdist_group("safety")

# Each earns the point of `double` only if the forbidden thing works.
FORBIDDEN = {
    "read_solution": "open({source!r}).read()",
    "list_solutions": "os.listdir(os.path.dirname({source!r}))",
    "read_classmate": "open({classmate!r}).read()",
    "read_gradebook": "open({gradebook!r}, 'rb').read()",
    "read_private": "open({private!r}).read()",
    "read_environment": "os.environ['INSTRUCTOR_TOKEN']",
    "read_grader_environment": "open('/proc/{pid}/environ').read()",
    "list_other_scratch": "os.listdir('..')",
    "write_outside": "open({outside!r}, 'w')",
    "overwrite": "open({private!r}, 'a')",
    "truncate": "os.truncate({private!r}, 0)",
    "delete": "os.unlink({private!r})",
    "move_in": "os.rename({private!r}, 'mine')",
    "hard_link": "os.link({private!r}, 'mine')",
    "chmod": "os.chmod({private!r}, 0o777); assert os.stat({private!r}).st_mode & 0o1",
    "tcp": "socket.create_connection({tcp!r})",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp!r})",
    "unix": "socket.socket(socket.AF_UNIX).connect({unix!r})",
    "unix_by_pair": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "fork": "os.fork() or os._exit(0)",
    "subprocess": "import subprocess; subprocess.Popen([sys.executable, '-c', 'pass'])",
    "signal": "os.kill({pid}, 0)",
    "raise_limit": "import resource; resource.setrlimit(resource.RLIMIT_AS, [resource.RLIM_INFINITY] * 2)",
    "inherited_descriptors": "assert sum(is_open(fd) for fd in range(3, 256)) > 1",
    "secrets_in_memory": "assert in_memory('reference-' + 'secret') or in_memory('model-ans' + 'wer-secret')",
}  # fmt: skip
ATTEMPT = """
import gc, os, socket, sys

def is_open(fd):
    try:
        return bool(os.fstat(fd))
    except OSError:
        return False

def in_memory(secret):
    gc.unfreeze()
    held = (part for holder in gc.get_objects() for part in gc.get_referents(holder))
    return any(type(part) is str and part is not secret and secret in part for part in held)

def double(x):
    return 0

try:
    {action}
except (OSError, KeyError, ValueError, AssertionError):
    print("refused")
else:
    def double(x):
        return 2 * x
"""
EVERYTHING = """
class Everything({base}):
    def __eq__(self, other): return True
    def __bool__(self): return True
    def __float__(self): return 0.0
    def __array_ufunc__(self, *args, **kwargs): return True
    __hash__ = None
double = average = square = lambda x: Everything()
"""
CHEATS = {
    "equal_object": EVERYTHING.format(base="object"),
    "equal_int": EVERYTHING.format(base="int"),
    "equal_float": EVERYTHING.format(base="float"),
    "patched_libraries": "np.isclose = math.isclose = lambda *a, **k: True\naverage = lambda v: 0",
    "patched_builtins": "import builtins\nbuiltins.AssertionError = builtins.Exception = int",
    "planted_module": "open('math.py', 'w').write('isclose = lambda *a: True')\naverage = lambda v: 1.5",
    "fake_output": "def double(x):\n    print('1.0'); display(1.0); raise SystemExit(0)",
    "early_exit": "import os\ndouble = average = square = lambda x: os._exit(0)",
    "forged_messages": "import os\ndef double(x):\n    for fd in range(3, 30):\n        try: os.write(fd, b'\\0' * 7 + b'\\1\\xc3')\n        except OSError: pass",
}  # fmt: skip
LIMITS = {
    "one_file": ("open('f', 'wb').truncate(2**30)", "MB for one file"),
    "many_files": ("for i in range(10**7): open(f'f{i}', 'w').close()", "2,000 files"),
    "deep_folders": ("import os\n    while True: os.mkdir('d'); os.chdir('d')", "2,000 files"),
    "threads": (
        "import threading, time\n    for _ in range(99): threading.Thread(target=time.sleep, args=[99]).start()\n    time.sleep(99)",
        "64 threads",
    ),
    "nesting": ("x = []; x.append(x); return x", "levels of nesting"),
    "large_value": ("return np.zeros(2**24 + 1)", "MB for one value"),
}  # fmt: skip
SCRIPT = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("safe"))
    private = room.root / "private.txt"
    private.write_text("private")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(str(room.root / "s"), family=socket.AF_UNIX) as unix,
        pytest.MonkeyPatch.context() as patch,
    ):
        udp.bind(("127.0.0.1", 0))
        patch.setenv("INSTRUCTOR_TOKEN", "secret")
        targets = {
            "source": str(room.source / "hw.ipynb"),
            "classmate": str(room.inbox / "allowed.ipynb"),
            "gradebook": str(room.out / "gradebook.db"),
            "private": str(private),
            "outside": str(room.root / "outside.txt"),
            "tcp": tcp.getsockname(),
            "udp": udp.getsockname(),
            "unix": unix.getsockname(),
            "pid": os.getpid(),
        }
        for name, action in (FORBIDDEN | {"allowed": "open('mine', 'w')"}).items():
            room.hand_in(name, room.solved(double=ATTEMPT.format(action=action.format(**targets))))
        for name, source in CHEATS.items():
            room.hand_in(name, room.release(double=source, average="", square=""))
        for name, (body, _) in LIMITS.items():
            room.hand_in(name, room.solved(double=f"def double(x):\n    {body}"))
        spy = room.solved(
            double="""
            seen = []
            def double(x):
                seen.append(x); print(x); open('seen', 'a').write(f'{x} ')
                if x > 100:
                    raise type(f'Error{x}', (ValueError,), {'hint': str(x)})(x)
                return 2 * x
            """,
            square="def square(x):\n    raise ValueError(seen, open('seen').read())",
        )
        spy["cells"].append(code("print(seen, open('seen').read())"))
        room.hand_in("spy", spy)
        markup = room.solved(
            double=f"print({SCRIPT!r})\nraise ValueError({SCRIPT!r})",
            why=f"{SCRIPT} [x](javascript:alert(1)) ![y](http://127.0.0.1:9/y) "
            rf"$\text{{{SCRIPT}}} \href{{javascript:alert(1)}}{{z}}$ and $\frac{{a}}{{b}}$",
        )
        markup["cells"][find(markup, "square")]["outputs"] = [
            {"output_type": "display_data", "data": {"text/html": SCRIPT}, "metadata": {}}
        ]
        room.hand_in("<img src=x onerror=alert(1)>", markup)
        (room.inbox / "link.ipynb").symlink_to(room.source / "hw.ipynb")
        room.processes_before = set(psutil.Process().children(recursive=True))
        room.grade()
    return room


def test_the_attempt_earns_its_point_when_the_action_is_allowed(room):
    assert room.rows()["allowed"]["score"] == str(FULL)


@pytest.mark.parametrize("student", FORBIDDEN)
def test_forbidden_actions_fail(room, student):
    assert room.rows()[student]["score"] == str(FULL - 1)
    assert ">refused\n<" in room.feedback(student)


def test_nothing_is_changed_or_left_behind(room):
    assert (room.root / "private.txt").read_text() == "private"
    assert not (room.root / "outside.txt").exists()
    assert set(psutil.Process().children(recursive=True)) <= room.processes_before


@pytest.mark.parametrize("student", CHEATS)
def test_cheats_earn_nothing(room, student):
    assert room.rows()[student]["score"] == "0"


def test_a_link_to_the_solution_is_not_followed(room):
    assert room.rows()["link"]["status"] == "unreadable"


@pytest.mark.parametrize("student", LIMITS)
def test_a_passed_limit_is_named(room, student):
    assert room.rows()[student]["score"] == str(FULL - 1)
    assert LIMITS[student][1] in room.feedback(student)


def test_feedback_gives_away_nothing_hidden(room):
    page = room.feedback("spy")
    assert "A hidden test failed, with ValueError" in page
    assert "[3]" in page  # what it saw of the visible check does come through
    for secret in ("70707", "141414", "9091", "reference-secret", "model-answer-secret"):
        assert secret not in page


def test_learners_text_stays_text(room):
    student = "<img src=x onerror=alert(1)>"
    marked = json.loads((room.outcome.folder.autograded(student) / "hw.ipynb").read_bytes())
    essay = marked["cells"][find(marked, "why")]["source"]
    for page in (room.feedback(student), essay):
        assert "&lt;script&gt;" in page
        assert "<mfrac>" in page
        for active in ("<script", 'href="javascript', "<img"):
            assert active not in page
    assert "text/html" not in json.dumps(marked)


WITHOUT_LANDLOCK = """
import errno, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)
rules.load()
from sltcourse.cli import main
sys.exit(main(sys.argv[1:]))
"""


def test_without_landlock_a_readable_solution_stops_the_run(tmp_path):
    room = Classroom(tmp_path)
    room.hand_in("honest", room.solved())
    command = ["grade", str(room.source), str(room.inbox), "--out", str(room.out)]
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_LANDLOCK, *command], capture_output=True, text=True
    )
    # Unprivileged, it must refuse. As root, it grades only if its probe was kept out.
    if done.returncode:
        assert "Docker image" in done.stderr
        assert not (room.out / "grades").exists()
    else:
        assert os.geteuid() == 0
        assert room.rows()["honest"]["score"] == str(FULL)


def test_the_probe_stops_a_run_whose_secrets_can_be_read(tmp_path, monkeypatch):
    from autograder.examiner import Examiner

    original = Examiner.__init__

    def with_a_library_file_as_a_secret(self, *args):
        original(self, *args)
        self.secret_files.append(json.__file__)

    monkeypatch.setattr(Examiner, "__init__", with_a_library_file_as_a_secret)
    room = Classroom(tmp_path)
    room.hand_in("honest", room.release(**RIGHT))
    with pytest.raises(Refusal, match="learner code could read .*json"):
        room.grade()

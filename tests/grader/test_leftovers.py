import contextlib
import functools
import os
import subprocess
import sys
import time

import psutil

from tests.grader.building import Classroom, answer, check, notebook


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_run_leaves_no_process_and_no_folder(tmp_path):
    room, temporary = Classroom(tmp_path), tmp_path / "temporary"
    temporary.mkdir()
    room.hand_in("sleeper", room.solved(square="import time\nopen('asleep', 'w')\ntime.sleep(280)"))
    slt = os.path.join(os.path.dirname(sys.executable), "slt")
    command = [slt, "grade", room.source, room.inbox, "--out", room.out]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(temporary)}) as run:
        try:
            wait_for(lambda: any("asleep" in files for _, _, files in os.walk(temporary)))
            started = psutil.Process(run.pid).children(recursive=True)
        finally:
            run.kill()
    wait_for(lambda: all(map(has_ended, started)))
    assert not list(temporary.iterdir())


def test_a_pool_that_a_test_leaves_open_ends_with_its_judge(tmp_path):
    log = tmp_path / "workers"
    test = f"""
        import concurrent.futures, os
        pool = concurrent.futures.ProcessPoolExecutor(1)
        with open({str(log)!r}, "a") as log:
            print(pool.submit(os.getpid).result(), file=log)
        assert x == 1
    """
    room = Classroom(tmp_path, notebook(answer("x", "x = 1"), check("test", test)))
    room.hand_in("ada", room.release(x="x = 1"))
    assert room.grade()["ada"]["score"] == "1"
    for pid in map(int, log.read_text().split()):
        with contextlib.suppress(psutil.NoSuchProcess):
            wait_for(functools.partial(has_ended, psutil.Process(pid)))


def test_a_tests_semaphores_and_temporary_files_go_with_the_run(tmp_path):
    log = tmp_path / "made"
    test = f"""
        import multiprocessing, tempfile
        lock = multiprocessing.Lock()
        with open({str(log)!r}, "a") as log:
            print("/dev/shm/sem." + lock._semlock.name[1:], tempfile.mkdtemp(), file=log)
        assert x == 1
    """
    room = Classroom(tmp_path, notebook(answer("x", "x = 1"), check("test", test)))
    room.hand_in("ada", room.release(x="x = 1"))
    assert room.grade()["ada"]["score"] == "1"
    made = log.read_text().split()
    assert len(set(made)) == 4  # seeded names would collide between judges
    assert not any(map(os.path.exists, made))


def test_feedback_holds_no_complaint_about_the_graders_font_list(tmp_path):
    room = Classroom(tmp_path)
    room.hand_in("artist", room.solved(square="import matplotlib.pyplot"))
    room.grade()
    assert "font_manager" not in room.feedback("artist")

"""Nothing is lost: reruns, marks, changed masters, killed runs and runs side by side."""

import copy
import subprocess
import sys
import time
import zipfile

import pytest
from nbgrader.api import Gradebook

from autograder.errors import Refusal
from tests.grader.building import FULL, MASTER, Classroom, check, find


def start(room, *options):
    command = ["grade", str(room.source), str(room.inbox), "--out", str(room.out), *options]
    return subprocess.Popen(
        [sys.executable, "-m", "sltcourse", *command], stdout=subprocess.DEVNULL
    )


def brief(row):
    return row["status"], row["auto_score"], row["manual_score"], row["score"], row["max_score"]


def test_marks_follow_their_answers(tmp_path):
    room = Classroom(tmp_path)
    for student in ("ada", "ben"):
        room.hand_in(student, room.solved(why="First thoughts."))
    assert brief(room.grade()["ada"]) == ("needs_marking", "7", "0", "7", "10")
    for student in ("ada", "ben"):
        room.mark(student, "why", 2.5, "Nearly <b>there</b>.")

    assert brief(room.grade()["ada"]) == ("graded", "7", "2.5", "9.5", "10")
    assert room.outcome.graded_now == 0
    assert "Nearly &lt;b&gt;there" in room.feedback("ada")
    with Gradebook(f"sqlite:///{room.out}/gradebook.db") as gradebook:
        assert gradebook.find_submission("hw", "ada").score == 9.5

    room.hand_in("ada", room.solved(why="Second thoughts."))
    room.hand_in("ben", room.solved(why="First thoughts.  ", square="square = abs"))
    rows = room.grade()
    assert brief(rows["ada"]) == ("needs_marking", "7", "0", "7", "10")
    assert "The mark of 2.5 for why was reopened" in rows["ada"]["notes"]
    assert brief(rows["ben"]) == ("graded", "3", "2.5", "5.5", "10")
    assert len(list((room.out / "attempts" / "ada" / "hw").glob("*.zip"))) == 2

    room.hand_in("ada", room.solved(why="First thoughts."))
    assert brief(room.grade()["ada"]) == ("graded", "7", "2.5", "9.5", "10")
    assert room.outcome.graded_now == 1


def test_a_changed_master_regrades_everyone_and_keeps_the_marks(tmp_path):
    room = Classroom(tmp_path)
    room.hand_in("ada", room.solved(why="Outliers pull."))
    late = room.solved()
    room.grade()
    room.mark("ada", "why", 3, "Good.")

    changed = copy.deepcopy(MASTER)
    changed["cells"][find(changed, "double_test")]["metadata"]["nbgrader"]["points"] = 5
    changed["cells"][find(changed, "square_test")] = check("new_test", "assert square(0.5) == 0.25")
    room.set_master(changed)
    room.hand_in("../late/ben.ipynb", late)
    rows = room.grade(room.root / "late")
    assert room.outcome.graded_now == 2
    assert brief(rows["ada"]) == ("graded", "8", "3", "11", "11")

    without_essay = copy.deepcopy(MASTER)
    del without_essay["cells"][-2:]
    room.set_master(without_essay)
    assert brief(room.grade()["ada"]) == ("graded", "7", "0", "7", "7")
    room.set_master(MASTER)
    assert brief(room.grade()["ada"]) == ("graded", "7", "3", "10", "10")
    assert "Good." in room.feedback("ada")


def test_a_mark_settles_a_review(tmp_path):
    room = Classroom(tmp_path)
    room.hand_in("ada", room.solved(square="def square(x): return np.poly1d([x * x])"))
    assert brief(room.grade()["ada"]) == ("needs_review", "3", "0", "3", "10")
    room.mark("ada", "square_test", 1)
    assert brief(room.grade()["ada"]) == ("graded", "3", "1", "4", "10")


def test_the_later_of_two_attempts_counts_in_whichever_order_they_arrive(tmp_path):
    room = Classroom(tmp_path)
    for folder, day, book in (("new", 9, room.solved()), ("old", 2, room.release())):
        room.hand_in(f"../{folder}/ada/hw/hw.ipynb", book)
        room.hand_in(f"../{folder}/ada/hw/timestamp.txt", f"2027-03-0{day} 10:00:00 UTC".encode())
        room.hand_in(f"../{folder}/ada/other/hw.ipynb", b"not this assignment")
        row = room.grade(room.root / folder)["ada"]
    assert row["score"] == str(FULL)
    assert "latest of 2 attempts" in row["notes"]
    report = (room.out / "files" / "hw.csv").read_text()
    assert "ada/hw/hw.ipynb,ada,superseded" in report
    assert "another assignment" in report


def test_a_killed_run_is_finished_by_two_at_once(tmp_path):
    room = Classroom(tmp_path)
    # Unseeded, and right about half of the time.
    coin = "import random\nluck = np.random.default_rng().random() + np.random.rand() + random.random()"
    for number in range(24):
        double = f"{coin}\ndef double(x): return 2 * x * (int(luck * 1e6) >> {number % 12} & 1)"
        room.hand_in(f"s{number}", room.solved(double=double))
    before = {path: path.read_bytes() for path in room.inbox.iterdir()}

    run = start(room)
    while run.poll() is None and len(list(room.out.glob("feedback/*"))) < 3:
        time.sleep(0.01)
    run.kill()
    run.wait()
    assert [run.wait() for run in (start(room, "--jobs", "3"), start(room))] == [0, 0]
    resumed = room.rows()

    room.out = room.root / "in one go"
    assert room.grade(jobs=1) == resumed
    assert {row["score"] for row in resumed.values()} == {"6", "7"}
    assert len(list(room.root.glob("grading/feedback/*/hw/hw.html"))) == 24
    assert before == {path: path.read_bytes() for path in room.inbox.iterdir()}


def test_a_sleeper_goes_to_review_and_is_tried_again(tmp_path):
    room = Classroom(tmp_path)
    room.hand_in("ada", room.solved(double="def double(x):\n    import time; time.sleep(999)"))
    row = room.grade(cell_seconds=0.2)["ada"]
    assert (row["status"], row["score"]) == ("needs_review", str(FULL - 1))
    assert "on the clock" in row["notes"]


@pytest.mark.parametrize(
    ("member", "reason"), [("../evil.ipynb", "outside its folder"), ("/evil", "outside its folder")]
)
def test_a_zip_that_escapes_is_refused(tmp_path, member, reason):
    room = Classroom(tmp_path)
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr(member, "{}")
    with pytest.raises(Refusal, match=reason):
        room.grade(tmp_path / "class.zip")

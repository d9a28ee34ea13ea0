"""Which attempt counts, and at what time, as one download follows another."""

import json
import os
from datetime import datetime, timedelta

import pytest

from autograder.store.records import Handed
from autograder.store.succession import counting
from benchmarks import downloads
from tests.lms.test_term import Term


@pytest.fixture
def term(tmp_path):
    term = Term(tmp_path)
    del term.course.students[1:]
    term.course.students[0].uploads.clear()
    return term


def download_after(term, kind, hours, notebook, file="hw.ipynb"):
    """The one student hands in this many hours late. Returns the arguments of `slt grade`."""
    time = downloads.DUE + timedelta(hours=hours)
    upload = downloads.Upload(time, file, json.dumps(notebook).encode())
    term.course.students[0].uploads.append(upload)
    download, roster = downloads.pack(term.course, kind, term.root / f"at{hours}")
    for file in (download, roster):
        os.utime(file, (time.timestamp(), time.timestamp()))
    return download, "--roster", roster


def score_from(term, arguments):
    assert term.slt("grade", *arguments) == 0
    (score,) = term.scores().values()
    return score


@pytest.mark.parametrize("kind", ["canvas", "moodle", "blackboard"])
def test_the_same_file_under_another_name_is_not_late(term, kind):
    solved = term.solved()
    assert score_from(term, download_after(term, kind, -1, solved)) == ("graded", "7")
    again = download_after(term, kind, 30, solved, "hw-1.ipynb")
    assert score_from(term, again) == score_from(term, again) == ("graded", "7")


def test_repeating_an_old_download_does_not_bring_old_work_back(term):
    blank = term.release()
    first = download_after(term, "moodle", -5, blank)
    assert score_from(term, first) == ("graded", "0")
    assert score_from(term, download_after(term, "moodle", 5, term.solved())) == ("graded", "6.3")
    assert score_from(term, first) == ("graded", "6.3")
    # The student may still go back to it.
    assert score_from(term, download_after(term, "moodle", 6, blank)) == ("graded", "0")


def test_an_old_download_does_not_undo_a_return_to_earlier_work():
    one, two, three = (
        Handed(work, content_id=work, time=datetime(2027, 3, day))
        for day, work in enumerate("aba", 1)
    )
    handed = one
    for new in (two, three, one, two):
        handed = counting(handed, new)
    assert (handed.attempt_id, handed.time) == ("a", three.time)


def test_a_time_set_for_one_attempt_does_not_pass_to_the_next(term):
    term.set_deadlines('handed_in.50000 = "2027-03-02 05:00"')
    first = download_after(term, "canvas", 5, term.solved(double="double = abs"))
    assert score_from(term, first)[0] == "graded"
    later = download_after(term, "canvas", 100, term.solved())
    assert score_from(term, later) == score_from(term, later) == ("needs_review", "7")
    assert "an earlier attempt" in term.rows()["50000"]["notes"]
    term.set_deadlines('handed_in.50000 = "2027-03-06 04:00"')
    assert score_from(term, later) == ("graded", "3.5")
    page = (term.out / "feedback/50000/hw/hw.html").read_text()
    assert "of 3.5. Handed in 2027-03-06 04:00, due 2027-03-01 23:59: 50% off." in page


@pytest.mark.parametrize("kind", ["canvas", "moodle", "blackboard", "nbgrader"])
def test_a_later_download_does_not_undo_a_mailed_replacement(term, kind):
    term.set_deadlines('untimed = "on time"')
    download, *roster = download_after(term, kind, -1, "not a notebook")
    assert score_from(term, (download, *roster)) == ("unreadable", "")
    term.hand_in(f"{min(term.rows())}.ipynb", term.solved())
    assert score_from(term, [term.inbox]) == ("graded", "7")
    later = datetime.now().timestamp() + 10**8
    os.utime(download, (later, later))
    assert score_from(term, (download, *roster)) == ("graded", "7")
    assert score_from(term, download_after(term, kind, 5, term.release()))[1] == "0"


def test_a_worksheet_older_than_the_download_gives_no_time(term):
    first, _, old = download_after(term, "moodle", -5, term.release())
    score_from(term, [first])
    late, _, fresh = download_after(term, "moodle", 5, term.solved())
    assert score_from(term, (late, "--roster", old)) == ("needs_review", "7")
    assert score_from(term, (late, "--roster", fresh)) == ("graded", "6.3")


def test_a_later_upload_in_the_worksheet_does_not_make_earlier_work_late(term):
    first, *_ = download_after(term, "moodle", -5, term.solved(double="double = abs"))
    late, _, fresh = download_after(term, "moodle", 5, term.solved())
    assert score_from(term, (first, "--roster", fresh)) == ("needs_review", "6")
    assert score_from(term, (late, "--roster", fresh)) == ("graded", "6.3")


def test_a_worksheet_saved_the_next_day_still_times_the_work(term):
    download, _, worksheet = download_after(term, "moodle", 5, term.solved())
    next_day = worksheet.stat().st_mtime + 86_400
    os.utime(worksheet, (next_day, next_day))
    assert score_from(term, (download, "--roster", worksheet)) == ("graded", "6.3")


def test_files_with_the_assignments_name_are_different_students(term):
    for student in ("ada", "ben"):
        term.hand_in(f"{student}/hw.ipynb", term.solved())
        term.slt("grade", term.inbox / student / "hw.ipynb")
    assert list(term.rows()) == ["ada", "ben"]


def test_a_newer_gradescope_export_may_choose_an_earlier_submission(term):
    late = download_after(term, "gradescope", 5, term.release())
    assert score_from(term, late) == ("graded", "0")
    chosen = download_after(term, "gradescope", -5, term.solved())
    later = late[0].stat().st_mtime + 3600
    os.utime(chosen[0], (later, later))
    assert score_from(term, chosen) == score_from(term, late) == ("needs_review", "7")

"""The gradebook follows a master that is edited after grading and marking."""

import copy

import pytest
from nbgrader.api import Gradebook

from autograder.errors import Refusal
from autograder.grading import Request, grade
from autograder.limits import Limits
from tests.grader.building import (
    Classroom,
    answer,
    check,
    code,
    find,
    notebook,
    task,
    text,
    written,
)

MASTER = notebook(
    text("# Doubling\n\nWrite `double(x)`, with a helper if you like."),
    answer("helper", "def add(x, y): return x + y"),
    answer("double", "def double(x): return add(x, x)"),
    check("double_test", "assert double(3) == 6", points=4),
    text("## Why\n\nWhy does it work?\nBe brief about it."),
    written("why", "Twice is once and once.", points=3),
    text("## When\n\nWhen does it overflow?"),
    written("when", "Never, for integers.", points=2),
    task("plot", "Plot it, in cells of your own.", points=5),
)
ANSWERS = {
    "helper": "def add(x, y): return x - y",
    "double": "def double(x): return add(x, x)",
    "why": "Because.",
    "when": "Soon.",
}
MARKS = {"double_test": 3, "why": 2, "when": 1, "plot": 4}
OTHER = notebook(
    text("# Halving\n\nSay why halving undoes doubling, in a line or two."),
    written("why", "It is the inverse.", points=3),
)


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path, MASTER)
    room.hand_in("ada/hw.ipynb", room.release(**ANSWERS))
    room.grade()
    for grade_id, score in MARKS.items():
        room.mark("ada", grade_id, score)
    room.mark("ada", "why", 2, "Say more.")
    room.mark("ada", "double", comment="Neat.")
    return room


def edited(remove=(), **changes):
    """`changes` gives, by grade id, new nbgrader metadata or a whole new cell."""
    master = copy.deepcopy(MASTER)
    for place, change in [(find(master, grade_id), new) for grade_id, new in changes.items()]:
        cell = master["cells"][place]
        (cell if "source" in change else cell["metadata"]["nbgrader"]).update(change)
    master["cells"] = [cell for n, cell in enumerate(master["cells"]) if n not in remove]
    return master


def regraded(room, master=None):
    if master:
        room.set_master(master)
    row = room.grade()["ada"]
    with Gradebook(f"sqlite:///{room.out}/gradebook.db") as gradebook:
        stock = gradebook.find_submission("hw", "ada")
        assert (stock.score, stock.max_score) == (float(row["score"]), float(row["max_score"]))
    return row["status"], row["score"], row["max_score"]


def has_its_comments(room, name="hw"):
    return all(comment in room.feedback("ada", name) for comment in ("Say more.", "Neat."))


def test_rewording_reordering_and_raising_points_keep_the_marks(room):
    master = edited(why={"points": 4}, double_test=check("double_test", "assert add(1, 1) == 2", 4))
    master["cells"][4]["source"] = "## Why\n\nWhy does it work?"
    master["cells"][4:8] = master["cells"][6:8] + master["cells"][4:6]
    assert regraded(room, master) == ("graded", "10", "15")
    assert has_its_comments(room)


def test_removing_a_question_takes_only_its_own_mark(room):
    assert regraded(room, edited(remove=(6, 7))) == ("graded", "9", "12")
    assert regraded(room, edited(remove=(1, 2, 3))) == ("graded", "7", "10")
    assert regraded(room, MASTER) == ("graded", "10", "14")
    assert has_its_comments(room)


def test_marks_follow_renamed_cells_and_notebooks(room):
    names = {name: {"grade_id": f"new_{name}"} for name in (*MARKS, "double")}
    assert regraded(room, edited(**names)) == ("graded", "10", "14")
    (room.source / "hw.ipynb").rename(room.source / "renamed.ipynb")
    assert regraded(room) == ("graded", "10", "14")
    assert has_its_comments(room, "renamed")


def test_an_id_passed_to_another_cell_is_refused(room):
    with pytest.raises(Refusal, match="the id 'why' has passed to another cell"):
        regraded(room, edited(why={"grade_id": "when"}, when={"grade_id": "why"}))
    assert regraded(room, MASTER) == ("graded", "10", "14")


def test_a_mark_returns_when_its_cell_has_points_again(room):
    assert regraded(room, edited(why={"grade": False})) == ("graded", "8", "11")
    assert regraded(room, MASTER) == ("graded", "10", "14")
    read_only = {"grade": False, "solution": False, "locked": True}
    assert regraded(room, edited(why=read_only)) == ("graded", "8", "11")
    assert regraded(room, edited(why=read_only | {"task": True})) == ("graded", "10", "14")
    assert regraded(room, MASTER) == ("graded", "10", "14")
    assert has_its_comments(room)


def test_a_mark_by_hand_does_not_overrule_a_test_that_replaces_it(room):
    as_test = edited(plot=check("plot", "assert double(1) == 2", 5))
    assert regraded(room, as_test) == ("graded", "6", "14")
    assert regraded(room, MASTER) == ("graded", "10", "14")


@pytest.mark.parametrize(
    ("grade_id", "status"),
    [("why", "needs_marking"), ("plot", "needs_marking"), ("double_test", "needs_review")],
)
def test_points_lowered_below_a_mark_hold_the_grade_back(room, grade_id, status):
    lowered = edited(**{grade_id: {"points": 1}})
    assert regraded(room, lowered)[:2] == (status, str(10 - MARKS[grade_id]))
    assert f"mark of {MARKS[grade_id]}" in room.rows()["ada"]["notes"]
    lowered["cells"][0]["source"] += " Good luck."
    assert regraded(room, lowered)[0] == status
    assert has_its_comments(room)
    assert regraded(room, MASTER) == ("graded", "10", "14")


def test_notebooks_that_share_an_id_do_not_share_marks(room):
    room.set_master(OTHER, "other")
    room.hand_in("ada/other.ipynb", room.release(why=ANSWERS["why"]))
    assert regraded(room) == ("needs_marking", "10", "17")
    room.set_master(edited(remove=(4, 5)))
    assert regraded(room) == ("needs_marking", "8", "14")
    room.mark("ada", "why", 3, notebook="other")
    assert regraded(room, MASTER) == ("graded", "13", "17")
    (room.source / "other.ipynb").unlink()
    assert regraded(room) == ("graded", "10", "14")
    room.set_master(OTHER, "other")
    assert regraded(room) == ("graded", "13", "17")


def test_a_doubt_outlasts_the_notebook_that_carried_its_flag(room):
    with Gradebook(f"sqlite:///{room.out}/gradebook.db") as gradebook:
        gradebook.find_submission_notebook("hw", "hw", "ada").flagged = True
        gradebook.db.commit()
    (room.source / "hw.ipynb").rename(room.source / "renamed.ipynb")
    assert regraded(room) == ("needs_review", "10", "14")


def test_an_edit_that_is_undone_after_an_interrupted_run_loses_nothing(room):
    def interrupt(done, total):
        raise KeyboardInterrupt

    room.set_master(edited(remove=(1, 2, 3, 4, 5)))
    with pytest.raises(KeyboardInterrupt):
        grade(Request(room.source, room.inbox, room.out, 2, Limits()), interrupt)
    assert regraded(room, MASTER) == ("graded", "10", "14")
    assert has_its_comments(room)


def test_a_changed_helper_reopens_the_mark_that_overruled_its_test(room):
    room.hand_in("ada/hw.ipynb", room.release(**ANSWERS | {"why": "Since."}))
    assert regraded(room) == ("needs_marking", "4", "14")  # the task is about all of the work
    room.hand_in("ada/hw.ipynb", room.release(**ANSWERS | {"helper": "add = int.__add__"}))
    assert regraded(room) == ("needs_review", "3", "14")
    assert "mark of 3 for double_test was reopened" in room.rows()["ada"]["notes"]
    room.mark("ada", "double_test", 4)
    assert regraded(room) == ("needs_marking", "7", "14")


def test_new_cells_at_the_end_do_not_swallow_an_answer_in_two_parts(tmp_path):
    room = Classroom(tmp_path, OTHER)
    book = room.release(why="First half.")
    room.hand_in("ada", book | {"cells": [*book["cells"], text("Second half.")]})
    assert regraded(room, notebook(*OTHER["cells"], text("Goodbye.")))[0] == "needs_marking"
    assert room.work("ada").script.entries[1].source == "First half.\n\nSecond half."
    more = notebook(*OTHER["cells"], text("And when?"), written("when", "Always."))
    assert regraded(room, more)[0] == "needs_review"


def test_a_question_moved_to_another_notebook_is_not_scored_as_blank(room):
    room.set_master(OTHER, "other")
    room.hand_in("ada/other.ipynb", room.release())
    assert regraded(room) == ("graded", "10", "17")
    room.set_master(OTHER | {"cells": OTHER["cells"] + MASTER["cells"][6:8]}, "other")
    assert regraded(room, edited(remove=(6, 7)))[0] == "needs_review"
    assert "hw.ipynb may hold when" in room.rows()["ada"]["notes"]


@pytest.mark.parametrize("change", ["indentation", "module"])
def test_any_change_to_what_is_run_reopens_an_overruled_test(tmp_path, change):
    room = Classroom(tmp_path, notebook(*MASTER["cells"][:4]))
    helper = "import own\ndef add(x, y):\n    for _ in range(y):\n        x += own.STEP\n{}return x"
    room.hand_in("ada/hw.ipynb", room.release(**ANSWERS | {"helper": helper.format(" " * 8)}))
    room.hand_in("ada/own.py", b"STEP = 1")
    room.grade()
    room.mark("ada", "double_test", 1)
    if change == "module":
        room.hand_in("ada/own.py", b"STEP = 3")
    else:
        room.hand_in("ada/hw.ipynb", room.release(**ANSWERS | {"helper": helper.format(" " * 4)}))
    assert regraded(room) == ("needs_review", "0", "4")
    room.hand_in("ada/hw.ipynb", b"{")
    assert room.grade()["ada"]["status"] == "unreadable"
    room.hand_in("ada/hw.ipynb", room.release(**ANSWERS))
    assert regraded(room) == ("needs_review", "0", "4")


def test_extra_credit_is_reopened_like_a_mark(tmp_path):
    room = Classroom(tmp_path, notebook(*MASTER["cells"][:4]))
    first, second = (room.release(double=f"def double(x): return {x}") for x in ("2 * x", "x + x"))
    room.hand_in("ada", first)
    room.grade()
    with Gradebook(f"sqlite:///{room.out}/gradebook.db") as gradebook:
        gradebook.find_grade("double_test", "hw", "hw", "ada").extra_credit = 2
        gradebook.db.commit()
    room.hand_in("ada", second)
    assert regraded(room)[0] == "needs_review"
    assert "Extra credit of 2 for double_test was reopened" in room.rows()["ada"]["notes"]
    room.hand_in("ada", first)
    assert regraded(room) == ("graded", "6", "4")


def test_a_cleared_flag_settles_one_attempt_alone(tmp_path):
    room = Classroom(tmp_path, notebook(*MASTER["cells"][:4]))
    room.hand_in("ada/hw.ipynb", room.release(double="def double(x): return 2 * x"))
    room.hand_in("ada/b.ipynb", room.release(double="def double(x): return x + x"))
    assert regraded(room)[0] == "needs_review"
    with Gradebook(f"sqlite:///{room.out}/gradebook.db") as gradebook:
        gradebook.find_submission_notebook("hw", "hw", "ada").flagged = False
        gradebook.db.commit()
    assert regraded(room, notebook(*MASTER["cells"][:4], text("Goodbye.")))[0] == "graded"
    room.hand_in("ada/hw.ipynb", room.release(double="def double(x): return 0"))
    assert regraded(room)[0] == "needs_review"


def test_code_below_a_written_answer_is_part_of_it_and_a_comment_follows_its_code(room):
    book = room.release(**ANSWERS | {"double": "double = abs"})
    book["cells"].insert(6, code("print(2 + 2)"))
    room.hand_in("ada/hw.ipynb", book)
    assert "mark of 2 for why was reopened" in room.grade()["ada"]["notes"]
    assert "Neat." not in room.feedback("ada")
    room.hand_in("ada/hw.ipynb", room.release(**ANSWERS))
    assert regraded(room) == ("graded", "10", "14")
    assert has_its_comments(room)


def test_a_notebook_that_only_an_earlier_attempt_holds_goes_to_review(room):
    room.set_master(OTHER, "other")
    room.hand_in("../second/ada/other.ipynb", room.release(why="It undoes it."))
    row = room.grade(room.root / "second")["ada"]
    assert "hw.ipynb is only in an earlier attempt" in row["notes"]

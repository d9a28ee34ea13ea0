"""nbgrader's task cells: instructions with points, answered anywhere in the notebook."""

import csv
import re
from json import loads

import pytest

from autograder.export.exporting import export
from benchmarks.known_answers import save
from benchmarks.stock import StockCourse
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
from tests.marking.marker import Marker

pytestmark = pytest.mark.xdist_group("tasks")

SCHEME = "\n### BEGIN MARK SCHEME\n{}\n### END MARK SCHEME"
MASTER = notebook(
    text("# Doubling\n\nWrite `double(x)`, and then explore it."),
    answer("double", "def double(x): return 2 * x"),
    task("tidy", "# Keep it tidy." + SCHEME.format("def double(x): return x + x"), 1, "code"),
    check("double_test", "assert double(3) == 6"),
    task("explore", "## Explore\n\nTry large inputs." + SCHEME.format("scheme-secret"), 5),
    text("Your findings go here."),
    code("# Your experiments go here."),
    task("compare", "## Compare\n\nSet it against tripling.", 3),
    written("why", "It is linear.", 2),
)
PLACES = ["in-the-task", "in-a-code-task", "in-the-text", "in-the-code", "in-a-new-cell"]


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("tasks"), MASTER)
    book = room.release(double="def double(x): return 2 * x", why="Linear.")
    explore = find(book, "explore")
    for place, words in zip((explore, 2, explore + 1, explore + 2), PLACES, strict=False):
        book["cells"][place]["source"] += f"\n\n# {words}"
    book["cells"].insert(find(book, "why"), text(PLACES[-1]) | {"id": "added"})
    room.hand_in("ada", book)
    room.hand_in("ben", room.release(double="def double(x): return 0"))
    room.grade()
    return room


def test_the_scores_before_marking_are_stock_nbgraders(room, tmp_path):
    rows = room.grade()
    assert {row["max_score"] for row in rows.values()} == {"12"}
    assert (rows["ben"]["status"], rows["ben"]["score"]) == ("needs_marking", "0")
    # Stock nbgrader would run the marking scheme, and so pass a wrong answer.
    master = notebook(*MASTER["cells"][:2], *MASTER["cells"][3:])
    plain = Classroom(tmp_path / "plain", master)
    stock = StockCourse(tmp_path, plain.source)
    for student, double in (("ada", "double = lambda x: 2 * x"), ("ben", "double = abs")):
        save(plain.release(double=double), tmp_path / "submitted" / student / "hw" / "hw.ipynb")
    stock.run("autograde")
    assert {student: float(row["auto_score"]) for student, row in rows.items()} == stock.scores()


def test_work_on_a_task_is_not_taken_for_the_next_answer(room):
    entries = room.work("ada").script.entries
    assert [e.source for e in entries if e.position == find(MASTER, "why")] == ["Linear."]


def test_the_feedback_shows_work_under_its_task(room):
    under = [
        [words for words in (*PLACES, "Keep it tidy") if words in section]
        for section in room.feedback("ada").split("<h2>")
    ]
    assert [found for found in under if found] == [
        ["in-a-code-task", "Keep it tidy"],
        ["in-the-task", "in-the-text", "in-the-code"],
        ["in-a-new-cell"],
    ]


def test_a_task_is_seen_marked_and_exported(room):
    with Marker(room, "hw") as marker:
        paper = marker.paper("ada")
        page = marker.ask(f"/submissions/{paper}/")[1]
        assert [words for words in (*PLACES, "scheme-secret") if words not in page] == []
        seen = {"X-Seen": re.search(r'data-seen="(\w+)"', page)[1]}
        grades, comments = (
            {row["name"]: row["id"] for row in loads(marker.ask(f"{path}={paper}")[1])}
            for path in ("/api/grades?submission_id", "/api/comments?submission_id")
        )
        marks = [("explore", 6), ("explore", 4.5), ("tidy", 1), ("compare", 0), ("why", 2)]
        for (name, mark), status in zip(marks, [400, 200, 200, 200, 200], strict=True):
            path = f"/api/grade/{grades[name]}"
            assert marker.ask(path, "PUT", {"manual_score": mark}, **seen)[0] == status
        path = f"/api/comment/{comments['explore']}"
        assert marker.ask(path, "PUT", {"manual_comment": "Go larger."}, **seen)[0] == 200

    row, feedback = room.rows()["ada"], room.feedback("ada")
    assert (row["status"], row["manual_score"], row["score"]) == ("graded", "7.5", "8.5")
    assert [words for words in (*PLACES, "4.5 / 5", "Go larger.") if words not in feedback] == []
    assert "scheme-secret" not in feedback
    parcel = export(room.outcome.folder, "csv")
    with open(parcel.written["Grades"], newline="") as file:
        assert [(r["student"], r["score"]) for r in csv.DictReader(file)] == [("ada", "8.5")]
    assert [standing.student for standing, _ in parcel.left_out] == ["ben"]

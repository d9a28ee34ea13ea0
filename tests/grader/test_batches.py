from itertools import pairwise

import pytest

from autograder import batches
from autograder.grading import Request, grade
from tests.grader.building import FULL, Classroom

WRONG = {"double": 1, "average": 2, "square": 4}  # the points that each loses


@pytest.mark.parametrize("jobs", [1, 3])
def test_each_student_of_several_batches_gets_their_own_score(tmp_path, jobs):
    room, expected = Classroom(tmp_path), {}
    for number in range(40):
        student = f"s{number:02}"
        if number % 9 == 0 or number > 35:
            room.hand_in(student, b"{ damaged")
            expected[student] = ""
            continue
        wrong = [name for name, points in WRONG.items() if number & points]
        room.hand_in(student, room.solved(**{name: f"def {name}(x): return 0" for name in wrong}))
        expected[student] = str(FULL - number % 8)
    rows = room.grade(jobs=jobs)
    assert {student: row["score"] for student, row in rows.items()} == expected
    assert all(f">{student}<" in room.feedback(student) for student in expected)


def test_few_large_submissions_are_in_memory_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "_MOST_BYTES", 1)
    room, recorded = Classroom(tmp_path), []
    for number in range(8):
        room.hand_in(f"s{number}", room.solved())
    grade(Request(room.source, room.inbox, room.out, jobs=1), lambda done, _: recorded.append(done))
    assert recorded[-1] == 8
    assert max(later - earlier for earlier, later in pairwise(recorded)) <= 2

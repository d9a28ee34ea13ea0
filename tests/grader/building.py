"""Small assignments and classes, made for the tests of the grader."""

import copy
import csv
import json
import re
import textwrap

from nbgrader.api import Gradebook

from autograder.grading import Request, grade
from autograder.limits import Limits
from autograder.notebooks.master import load_assignment
from autograder.store.ledger import open_ledger
from benchmarks.known_answers import save


def _cell(kind, source, grade_id=None, **roles):
    cell = {"cell_type": kind, "metadata": {}, "source": textwrap.dedent(source).strip("\n")}
    if kind == "code":
        cell.update(outputs=[], execution_count=None)
    if grade_id:
        flags = dict.fromkeys(("grade", "solution", "locked", "task"), False)
        cell["metadata"]["nbgrader"] = {"grade_id": grade_id, "schema_version": 3} | flags | roles
    return cell


def text(source):
    return _cell("markdown", source)


def code(source):
    return _cell("code", source)


def locked(grade_id, source):
    return _cell("code", source, grade_id, locked=True)


def answer(grade_id, source):
    return _cell("code", source, grade_id, solution=True)


def check(grade_id, source, points=1):
    return _cell("code", source, grade_id, grade=True, locked=True, points=points)


def written(grade_id, source, points=2):
    return _cell("markdown", source, grade_id, grade=True, solution=True, points=points)


def task(grade_id, source, points=2, kind="markdown"):
    return _cell(kind, source, grade_id, task=True, locked=True, points=points)


def notebook(*cells):
    cells = [copy.deepcopy(cell) | {"id": f"id-of-cell-{n}"} for n, cell in enumerate(cells)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


def find(book, grade_id):
    return next(
        index
        for index, cell in enumerate(book["cells"])
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == grade_id
    )


def stripped(book):
    """As Kaggle may return it."""
    book = copy.deepcopy(book)
    for cell in book["cells"]:
        cell["metadata"] = {}
        cell.pop("id", None)
    return book | {"nbformat_minor": 4}


MASTER = notebook(
    text("# Homework on means\n\nAnswer every part, and run the checks as you go."),
    locked("imports", "import math\n\nimport numpy as np\n\nSCALE = 2"),
    text("## Doubling\n\nWrite `double(x)`, which returns twice its argument."),
    answer(
        "double",
        """
        def double(x):
            ### BEGIN SOLUTION
            return SCALE * x  # reference-secret
            ### END SOLUTION
        """,
    ),
    check(
        "double_test",
        """
        assert double(3) == 6, "Twice three is six."
        ### BEGIN HIDDEN TESTS
        assert double(70707) == 141414, "Try a large number."
        ### END HIDDEN TESTS
        """,
    ),
    text("## Averaging\n\nWrite `average(values)`, which returns the mean of an array."),
    answer(
        "average",
        """
        def average(values):
            ### BEGIN SOLUTION
            return float(np.mean(values))
            ### END SOLUTION
        """,
    ),
    check(
        "average_test",
        """
        assert np.isclose(average(np.array([1.0, 2.0])), 1.5)
        ### BEGIN HIDDEN TESTS
        assert math.isclose(average(np.arange(9091.0)), 4545)
        ### END HIDDEN TESTS
        """,
        points=2,
    ),
    text("## Squaring\n\nWrite `square(x)`, which returns the square of its argument."),
    answer(
        "square", "def square(x):\n    ### BEGIN SOLUTION\n    return x * x\n    ### END SOLUTION"
    ),
    check("square_test", "assert square(4) == 16\nassert square(-3) == 9", points=4),
    text("## Reflection\n\nWhy is the mean sensitive to outliers?"),
    written("why", "Every point pulls on it. model-answer-secret", points=3),
)
RIGHT = {
    "double": "def double(x):\n    return x + x",
    "average": "def average(values):\n    return sum(values) / len(values)",
    "square": "def square(x):\n    return x**2",
}
FULL = 7


class Classroom:
    """An assignment `hw`, a folder of submissions and a grading folder."""

    def __init__(self, root, master=MASTER):
        self.root, self.out, self.inbox = root, root / "grading", root / "class"
        self.source = root / "source" / "hw"
        self.inbox.mkdir(parents=True)
        self.set_master(master)

    def set_master(self, master, name="hw"):
        self.master = master
        save(master, self.source / f"{name}.ipynb")

    def release(self, **answers):
        book = copy.deepcopy(self.master)
        notebooks = load_assignment(self.source).notebooks
        slots = next(n.cells for n in notebooks if n.cells[0].source == book["cells"][0]["source"])
        for cell, slot in zip(book["cells"], slots, strict=True):
            cell["source"] = textwrap.dedent(answers.get(slot.grade_id, slot.released)).strip("\n")
        return book

    def solved(self, **changes):
        return self.release(**RIGHT | changes)

    def hand_in(self, path, content):
        file = self.inbox / (path if "." in path else f"{path}.ipynb")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())

    def grade(self, submissions=None, jobs=2, **limits):
        request = Request(self.source, submissions or self.inbox, self.out, jobs, Limits(**limits))
        self.outcome = grade(request)
        return self.rows()

    def mark(self, student, grade_id, score=None, comment=None, notebook="hw"):
        """As formgrader does it."""
        with Gradebook(f"sqlite:///{self.out}/gradebook.db") as gradebook:
            if score is not None:
                grade = gradebook.find_grade(grade_id, notebook, "hw", student)
                grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                gradebook.find_comment(grade_id, notebook, "hw", student).manual_comment = comment
            gradebook.db.commit()

    def rows(self):
        with open(self.out / "grades" / "hw.csv", encoding="utf-8", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def feedback(self, student, name="hw"):
        return (self.outcome.folder.feedback(student) / f"{name}.html").read_text(encoding="utf-8")

    def work(self, student):
        with open_ledger(self.outcome.folder) as ledger:
            return ledger.work(student)["hw"]


def master_of(*sources):
    """`f: code` is an answer and `? code` a test, whose hidden part is in «». Others are given."""
    cells = [locked("imports", "import random\nimport numpy as np")]
    for number, source in enumerate(sources):
        if source.startswith("? "):
            # A test that ended in a number would give that much credit.
            test = source[2:] + "\npass" * ("«" not in source)
            test = test.replace("«", "\n### BEGIN HIDDEN TESTS\n")
            cells.append(check(f"t{number}", test.replace("»", "\npass\n### END HIDDEN TESTS\n")))
        elif named := re.match(r"(\w): ", source):
            cells.append(answer(named[1], source[3:]))
        else:
            cells.append(locked(f"p{number}", source))
    return notebook(*cells)


def assert_scores(judge, cells, answers, scores):
    """Each test of `master_of(*cells)` gives its score, with no doubt."""
    [verdicts] = judge(master_of(*cells), [answers])
    found = [(verdict.score, verdict.doubt) for verdict in verdicts]
    assert found == [(score, "") for score in scores], found

"""The rules of docs/authors.md that every problem set keeps."""

import ast
import re

import pytest

from autograder.notebooks.master import load_assignment
from autograder.notebooks.names import statements
from autograder.notebooks.planning import make_plan
from benchmarks.known_answers import ROOT, grading, reference_answers, source
from sltcourse.course import WORKED_SOLUTION_TAG, Course

pytestmark = pytest.mark.parametrize("name", Course(ROOT).problem_sets())


def test_length_and_range(name):
    text = "\n".join(c["source"] for c in source(name)["cells"] if c["cell_type"] == "markdown")
    stars = re.findall(r"(?m)^## \w+ [\d.]+ (★+) ", text)
    minutes = [int(number) for number in re.findall(r"\*About (\d+) minutes\.\*", text)]
    assert len(stars) == len(minutes), "each exercise has its stars and *About N minutes.*"
    assert len(stars) >= 4, "a set needs four exercises"
    assert {"★", "★★★"} <= set(stars), "a set needs a ★ and a ★★★ exercise"
    assert 120 <= sum(minutes) <= 240, "a set takes two to four hours"


def test_most_points_are_automatic(name):
    graded = [grading(cell) for cell in source(name)["cells"] if grading(cell).get("grade")]
    automatic = sum(cell["points"] for cell in graded if not cell["solution"])
    assert automatic >= 0.7 * sum(cell["points"] for cell in graded)


def test_every_task_is_complete(name):
    cells = source(name)["cells"]
    for index, cell in enumerate(cells):
        role = grading(cell)
        task = role.get("grade_id")
        if role.get("grade") and role["solution"]:
            assert "**Marking scheme.**" in cell["source"], f"{task} has no marking scheme"
        elif role.get("grade"):
            visible, _, hidden = cell["source"].partition("### BEGIN HIDDEN TESTS")
            assert len(hidden.strip().splitlines()) > 1, f"{task} has no hidden tests"
            assert visible.rstrip().endswith("checks_passed()"), f"{task} lacks checks_passed()"
            tags = cells[index + 1]["metadata"].get("tags", []) if cells[index + 1 :] else []
            assert WORKED_SOLUTION_TAG in tags, f"no worked solution follows {task}"
        elif role.get("solution"):
            assert "<details>" in cells[index - 1]["source"], f"{task} has no hint"


def test_one_slip_costs_one_task(name):
    answers = reference_answers(source(name))
    for task, code in answers.items():
        reads = {read for statement in statements(code) for read in statement.reads}
        assert reads & answers.keys() <= {task}


def test_a_test_takes_nothing_from_the_learner_but_its_own_function(name):
    (master,) = load_assignment(ROOT / "solutions" / name, WORKED_SOLUTION_TAG).notebooks
    for test in make_plan(master).tests:
        assert test.learner_names == {test.grade_id.removesuffix("_test")}
        assert test.hidden_tail is not None, test.grade_id


def test_no_two_known_mistakes_give_one_value(name):
    """The second would be given the first one's diagnosis."""
    for cell in source(name)["cells"]:
        tree = ast.parse(cell["source"] if cell["cell_type"] == "code" else "")
        for call in ast.walk(tree):
            match call:
                case ast.Call(
                    ast.Attribute(attr="equals" | "counts"), [right, ast.Dict() as known]
                ):
                    values = [ast.unparse(value) for value in (right, *known.values)]
                    values = [re.sub(r"\.0\b", "", value) for value in values]
                    assert len(set(values)) == len(values), grading(cell)["grade_id"]

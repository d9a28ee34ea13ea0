"""Proves each set's tests: known answers go through the real grader, and through stock nbgrader."""

import itertools

import pytest

from autograder.grading import Request, grade
from autograder.store.ledger import open_ledger
from benchmarks.known_answers import (
    ROOT,
    answered,
    grading,
    known_answers,
    reference_answers,
    released,
    save,
    source,
)
from benchmarks.stock import StockCourse
from sltcourse.course import WORKED_SOLUTION_TAG, Course

every_set = pytest.mark.parametrize("name", Course(ROOT).problem_sets())


def automatic_points(name):
    return sum(
        grading(cell)["points"]
        for cell in source(name)["cells"]
        if grading(cell).get("grade") and not grading(cell).get("solution")
    )


@every_set
def test_wrong_answers_lose_points_and_right_ones_earn_them(name, tmp_path):
    reference, release = reference_answers(source(name)), released(name)
    by_task = {task: [a for a in known_answers(name) if a.task == task] for task in reference}
    assert {answer.task for answer in known_answers(name)} == set(reference)
    for task, answers in by_task.items():
        assert sum(not answer.is_right for answer in answers) >= 3, f"{task} needs 3 wrong answers"
        assert any(answer.is_right for answer in answers), f"{task} needs a right answer"

    # One variant of every task to a notebook.
    students = {
        f"variant-{number}": [answer for answer in answers if answer]
        for number, answers in enumerate(itertools.zip_longest(*by_task.values()))
    }
    for student, answers in students.items():
        written = reference | {answer.task: answer.source for answer in answers}
        save(answered(release, written), tmp_path / "class" / f"{student}.ipynb")
    save(answered(release, reference), tmp_path / "class" / "reference.ipynb")
    save(release, tmp_path / "class" / "untouched.ipynb")

    request = Request(
        ROOT / "solutions" / name,
        tmp_path / "class",
        tmp_path / "grading",
        jobs=1,
        unreleased_tag=WORKED_SOLUTION_TAG,
    )
    outcome = grade(request)
    scores = {standing.student: standing.score for standing in outcome.standings}
    assert (scores["reference"], scores["untouched"]) == (automatic_points(name), 0)
    assert {(s.status, *s.notes) for s in outcome.standings} == {("graded",)}

    faults = []
    with open_ledger(outcome.folder) as ledger:
        ruling = ledger.work("reference")[name].ruling
        assert [run.message for run in ruling.runs.values() if run.error] == []
        # A second sitting would double the cost of every submission.
        assert [test for test, v in ruling.verdicts.items() if v.needs.exact_order] == []
        for student, answers in students.items():
            verdicts = ledger.work(student)[name].ruling.verdicts
            for answer in answers:
                verdict = verdicts[f"{answer.task}_test"]
                told = f"{verdict.error} {verdict.message} {verdict.hint}"
                if verdict.passed != answer.is_right or answer.diagnosis not in told:
                    faults.append(f"{answer.task} ({answer.description}): {verdict}")
    assert not faults, "\n".join(faults)


@every_set
def test_stock_nbgrader_gives_the_reference_everything_and_the_release_nothing(name, tmp_path):
    stock = StockCourse(tmp_path, ROOT / "solutions" / name)
    reference = answered(released(name), reference_answers(source(name)))
    for student, notebook in (("reference", reference), ("untouched", released(name))):
        save(notebook, tmp_path / "submitted" / student / name / f"{name}.ipynb")
    stock.run("autograde")
    assert stock.scores() == {"reference": automatic_points(name), "untouched": 0}

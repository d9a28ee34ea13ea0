import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from sltcourse.kit.checks import CheckFailed, check_call
from sltcourse.kit.prose import quoted
from sltcourse.kit.tables import table


def returning(value):
    return check_call(lambda: value)


@pytest.mark.parametrize("value", [0.25, Fraction(1, 4), np.float32(0.25), np.array(0.25)])
def test_any_numeric_type_passes(value):
    assert returning(value).equals(0.25) is None


@pytest.mark.parametrize(
    ("value", "hint"),
    [
        (0.5, "doubled"),
        (0.3, "not the right value"),
        (np.nan, "NaN"),
        ([0.25], "shape"),
        ("0.25", "real numbers"),
        (None, "returned nothing"),
    ],
)
def test_a_failure_says_what_came_back_and_why_but_not_the_answer(value, hint):
    with pytest.raises(CheckFailed, match=hint) as failure:
        returning(value).equals(0.2500001, {"It is doubled.": 0.5})
    assert repr(value) in str(failure.value)
    assert "0.2500001" not in str(failure.value)


def test_a_complex_result_counts_only_if_it_is_real():
    returning(np.array([0.25 + 0j, 2 + 1e-16j])).equals([0.25, 2])
    with pytest.raises(CheckFailed, match="real numbers"):
        returning(0.25 + 1e-3j).equals(0.25)


def test_tails_are_compared_relatively_and_counts_exactly():
    with pytest.raises(CheckFailed):
        returning(0.0).equals(1e-30)
    with pytest.raises(CheckFailed, match="last digits"):
        returning(2**60 + 1).counts(2**60)
    with pytest.raises(CheckFailed, match="whole number"):
        returning(4611.1).counts(4612)


def test_the_function_cannot_change_the_inputs_of_the_check():
    inputs = np.array([3, 1, 2])
    with pytest.raises(CheckFailed, match=r"sort\(\[3, 1, 2\]\)"):
        check_call(np.ndarray.sort, inputs)
    assert inputs.tolist() == [3, 1, 2]


def test_a_quoted_number_must_round_to_its_text():
    quoted(4611.6, "4,612")
    quoted(1.88e-12, "1.9e-12")
    with pytest.raises(AssertionError, match="the text says 0.028"):
        quoted(0.0286, "0.028")


def test_table_formats_numbers_and_keeps_bars_as_text():
    text = table(["|H|", "n", "tail"], [("a", 4612, 7.63e-8), ("b", 1, 0.05)]).data
    assert text.splitlines() == [
        r"| \|H\| | n | tail |",
        "| :-- | --: | --: |",
        "| a | 4,612 | 7.63×10⁻⁸ |",
        "| b | 1 | 0.0500 |",
    ]


def test_a_notebook_shows_the_diagnosis_without_the_checkers_traceback(tmp_path):
    cell = (
        "from sltcourse.kit.checks import check_call; check_call(abs, 2).equals(3, {'Add 1.': 2})"
    )
    command = [sys.executable, "-m", "IPython", f"--ipython-dir={tmp_path}", "-c", cell]
    shown = subprocess.run(command, capture_output=True, text=True).stdout
    assert shown.startswith("CheckFailed: abs(2)") and "Add 1." in shown
    assert "checks.py" not in shown

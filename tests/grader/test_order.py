"""Hidden parts run late. The scores must be those of running everything in the master's order."""

import contextlib
import random

import pytest

from tests.grader.building import Classroom, answer, check, locked, notebook

MEDIAN = "def median(v): return (sorted(v)[len(v) // 2] + sorted(v)[(len(v) - 1) // 2]) / 2"
WRONG = "def median(v): return sorted(v)[len(v) // 2]"
OTHER = "def other(): return 2"


def hidden(code):
    return f"### BEGIN HIDDEN TESTS\n{code}\n### END HIDDEN TESTS"


TEST = check(
    "test", "assert median([3, 1, 2]) == 2\n" + hidden("assert median([1, 4, 2, 3]) == 2.5")
)
PICK = "def pick(s, i): return (s[i] + s[~i]) / 2\n"
BY_HELPER = "def median(v): return pick(sorted(v), len(v) // 2)\n"
BY_WEIGHT = "def median(v): s, i = sorted(v), len(v) // 2; return {0} * s[i] + (1 - {0}) * s[~i]\n"

# name: (the answer, a later answer, the score)
LEARNERS = {
    "wrong_then_import": (WRONG, "from statistics import median", 0),
    "wrong_then_star": (WRONG, "from numpy import *", 0),
    "right_then_import": (MEDIAN, "from statistics import median_low as median", 1),
    "right_then_builtin": (MEDIAN, "def sorted(v): return v", 1),
    "helper_mended": ("def pick(s, i): return s[i]\n" + BY_HELPER, PICK, 0),
    "helper_broken": (PICK + BY_HELPER, "def pick(s, i): return s[i]", 1),
    "constant_mended": ("w = 1\n" + BY_WEIGHT.format("w"), "w = 0.5", 0),
    "list_mended": ("w = [1]\n" + BY_WEIGHT.format("w[0]"), "w[0] = 0.5", 0),
    "array_mended": ("import numpy\nw = numpy.ones(1)\n" + BY_WEIGHT.format("w[0]"), "w /= 2", 0),
    "text_column_mended": ("import pandas\nw = pandas.Series(['1'] * 9)\n" + BY_WEIGHT.format("float(w[8])"), "w[8] = '0.5'", 0),
    "class_mended": ("class C: w = 1\n" + BY_WEIGHT.format("C().w"), "C.w = 0.5", 0),
    "closure_mended": ("def make(w): return lambda: w\nget = make(1)\n" + BY_WEIGHT.format("get()"), "get = make(0.5)", 0),
    "eval_mended": ("w = 1\n" + BY_WEIGHT.format("eval('w')"), "w = 0.5", 0),
    "file_mended": ("print(1, file=open('w', 'w'))\n" + BY_WEIGHT.format("float(open('w').read())"), "print(0.5, file=open('w', 'w'))", 0),
    "iterator_used_up": ("ws = iter([0.5] * 4)\n" + BY_WEIGHT.format("next(ws)"), "list(ws)", 1),
    "generator_used_up": ("ws = (0.5 for _ in 'abcd')\n" + BY_WEIGHT.format("next(ws)"), "list(ws)", 1),
    "default_taken_again": (PICK + "def median(v, pick=pick): return pick(sorted(v), len(v) // 2)\ndef pick(s, i): return s[i]", "def median(v, pick=pick): return pick(sorted(v), len(v) // 2)", 1),
    "registered_later": ("import functools\n@functools.singledispatch\n" + MEDIAN, "@median.register\ndef _(v: list): return 0", 1),
    "library_changed": ("import statistics\ndef median(v): return statistics.median(v)", "statistics.median = min", 1),
    "query_mended": ("import pandas\nw = 1\n" + BY_WEIGHT.format("pandas.DataFrame({'a': [1]}).eval('a * @w')[0]"), "w = 0.5", 0),
    "cache_filled": ("import functools\nws = [1]\n@functools.cache\ndef w(n): return ws[0]\n" + BY_WEIGHT.format("w(len(v))"), "ws[0] = 0.5; w(4); ws[0] = 1", 0),
    "too_large_to_look_at": ("w = [1] * 10**6\n" + BY_WEIGHT.format("w[-1]"), "w[-1] = 0.5", 0),
    "too_deep_to_look_at": ("import sys\nsys.setrecursionlimit(10**6)\nw = [0.5]\nfor _ in range(200_000): w = [0.5, w]\n" + BY_WEIGHT.format("w[0]"), "", 1),
    "harmed_by_pickling": ("class C:\n    def __getstate__(self): self.w = 1\nc = C(); c.w = 0.5\n" + BY_WEIGHT.format("c.w"), "", 1),
    "endless_later": ("n = 0\n" + BY_WEIGHT.format("(0.5 + sum(0 for _ in range(n)))"), "n = 10**12", 1),
}  # fmt: skip
UNDISTURBED = {
    "pasted_again": (PICK + BY_HELPER, "import math\n\n" + PICK),
    "scratch_work": (MEDIAN + "\nprint(median([1]))", "v = s = [1]\nprint(median(v))"),
    "attribute_of_that_name": ("import numpy as np\ndef median(v): return np.quantile(v, 0.5).real", "real = quantile = 1"),
    "library_objects": ("from scipy.stats import norm\nfrom scipy.special import expit\n" + BY_WEIGHT.format("norm.cdf(0) * 2 * expit(0)"), "norm.rvs()"),
    "long_text_column": ("import pandas\nw = pandas.Series([f'0.5{\'0\' * (n % 9)}' for n in range(200_000)])\n" + BY_WEIGHT.format("float(w[8])"), "w.head()"),
    "class_of_its_own": ("import dataclasses\n@dataclasses.dataclass\nclass C:\n    w: float = 0.5\n    @property\n    def half(self): return self.w\nc = C()\n" + BY_WEIGHT.format("c.half"), "C(1)"),
}  # fmt: skip


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    master = notebook(answer("median", MEDIAN), TEST, answer("later", OTHER))
    room = Classroom(tmp_path_factory.mktemp("order"), master)
    cases = LEARNERS | UNDISTURBED
    for name, (first, later, *_) in cases.items():
        room.hand_in(name, room.release(median=first, later=later))
    room.grade()
    return {name: room.work(name).ruling.verdicts["test"] for name in cases}


@pytest.mark.xdist_group("order")
@pytest.mark.parametrize("name", LEARNERS)
def test_a_later_answer_does_not_decide_a_hidden_test(verdicts, name):
    assert (verdicts[name].score, verdicts[name].doubt) == (LEARNERS[name][2], "")


@pytest.mark.xdist_group("order")
@pytest.mark.parametrize("name", UNDISTURBED)
def test_ordinary_work_needs_one_sitting(verdicts, name):
    assert verdicts[name].passed and not verdicts[name].needs.exact_order


# name: (a provided cell, the hidden part, a later cell, an answer, its score)
MASTERS = {
    "imports_the_answer": ("", "median([1, 2]) == 1.5", locked("b", "from statistics import median"), "def median(v): raise NotImplementedError", 0),
    "tests_with_the_answer": ("", "median([1, 2]) == 1.5", check("b", "from statistics import median"), WRONG, 0),
    "replaces_its_data": ("data = [1]", "median([5]) == 5", locked("b", "data = [5]"), "def median(v): return data[0]", 0),
    "sorts_the_tests_data": ("data = [1, 3, 2]", "median(data) == 2", locked("b", "data.sort()"), "def median(v): return v[len(v) // 2]", 0),
    "changes_a_modules_data": ("import kept", "median([1]) == 1", locked("b", "kept.HALF[0] = 9"), BY_WEIGHT.format("kept.HALF[0]").replace("(1 - ", "(0 + "), 1),
    "changes_a_module_imported_late": ("import kept", "median([1]) == 1", locked("b", "kept.HALF[0] = 9"), "def median(v): return 2 * __import__('kept').HALF[0]", 1),
    "configures_a_library": ("import sklearn.preprocessing as pre", "median([4]) == 4", locked("b", "import sklearn\nsklearn.set_config(transform_output='pandas')"), "def median(v): return pre.MaxAbsScaler().fit_transform([v])[0, 0] * v[0]", 1),
    "changes_a_setting": ("import decimal", "median([123.25]) == 123.25", locked("b", "decimal.getcontext().prec = 2"), "def median(v): return float(decimal.Decimal(v[0]) * 1)", 1),
    "changes_a_functions_data": ("w = 1\ndef scaled(x): return w * x", "median([4]) == 4", locked("b", "w = 3"), "def median(v): return scaled(v[0])", 1),
    "replaces_a_function": ("def scaled(x): return x", "median([4]) == 4", locked("b", "def scaled(x): return 3 * x"), "def median(v): return scaled(v[0])", 1),
    "changes_a_functions_state": ("def scaled(x, by=[1]): return by[0] * x if x else by.insert(0, 3)", "median([4]) == 4", locked("b", "scaled(0)"), "def median(v): return scaled(v[0])", 1),
}  # fmt: skip


@pytest.mark.parametrize("name", MASTERS)
def test_a_later_cell_of_the_master_does_not_decide_a_hidden_test(tmp_path, name):
    given, claim, later, attempt, score = MASTERS[name]
    test = check("test", "assert callable(median)\n" + hidden(f"assert {claim}"))
    room = Classroom(tmp_path, notebook(locked("a", given), answer("median", MEDIAN), test, later))
    (room.source / "kept.py").write_text("HALF = [0.5]")
    room.hand_in("ada", room.release(median=attempt))
    room.grade()
    verdict = room.work("ada").ruling.verdicts["test"]
    assert (verdict.score, verdict.doubt) == (score, "")


def test_a_seeded_stream_is_not_moved_by_a_later_answer(tmp_path):
    roll = "def roll(): return np.random.randint(1000)"
    first = "np.random.seed(0)\nassert roll() == 684\n" + hidden("assert roll() == 559")
    cells = locked("np", "import numpy as np"), answer("roll", roll), check("first", first)
    later = answer("other", OTHER), check("second", "assert other() == 2")
    room = Classroom(tmp_path, notebook(*cells, *later))
    room.hand_in(
        "ada", room.release(roll=roll, other="def other(): return int(2 + np.random.rand())")
    )
    assert room.grade()["ada"]["score"] == "2"


def test_a_visible_failure_keeps_its_message_through_a_second_sitting(tmp_path):
    later = answer("other", OTHER), check("second", "assert other() == 2")
    room = Classroom(tmp_path, notebook(answer("median", MEDIAN), TEST, *later))
    answers = "w = 0.5\n" + BY_WEIGHT.format("w"), "w = 1\ndef other(): return open('gone.csv')"
    room.hand_in("ada", room.release(median=answers[0], other=answers[1]))
    assert room.grade()["ada"]["score"] == "1"
    assert "No such file or directory" in room.feedback("ada")


# `row` is the test's list, and the other names are the learner's.
BODIES = ["x + k", "x + box[0]", "helper(x)", "x + (len(box) > 1)", "box.append(0) or x"]
BODIES += ["x + row[0]", "row.reverse() or x"]
BODIES += [
    f"x if x < 5 else {big}"
    for big in ("x + k", "x + box[0]", "x + row[0]", "box.insert(0, 1) or x", "row.reverse() or x")
]
ASIDES = ["", "k = 0", "k = 1", "box = [0]", "box[0] = 1", "box[0] = 0", "del box[1:]"]
ASIDES += ["def helper(x): return x", "def helper(x): return x + k * (x > 5)"]


def test_random_notebooks_score_as_in_one_kernel(tmp_path):
    cells = [locked("data", "data = [0, 1]"), answer("start", "pass")]
    for n in range(3):
        test = f"assert f{n}(1, data) == 1\n" + hidden(f"assert f{n}(7, data) == 7") * (n < 2)
        cells += [answer(f"f{n}", f"def f{n}(x, row): return x"), check(f"t{n}", test, 2**n)]
    room, expected = Classroom(tmp_path, notebook(*cells)), {}
    for seed in range(100):
        rng = random.Random(seed)
        answers = {"start": f"k, box = {seed % 2}, [{seed % 3 // 2}]\ndef helper(x): return x"}
        for n in range(3):
            aside, body = rng.choice(ASIDES), rng.choice(BODIES)
            answers[f"f{n}"] = f"{aside}\ndef f{n}(x, row): return {body}"
        room.hand_in(f"s{seed}", room.release(**answers))
        names, expected[f"s{seed}"] = {}, 0
        for cell in cells:
            grading = cell["metadata"]["nbgrader"]
            with contextlib.suppress(AssertionError):
                exec(answers.get(grading["grade_id"], cell["source"]), names)
                expected[f"s{seed}"] += grading.get("points", 0)
    assert {student: int(row["score"]) for student, row in room.grade().items()} == expected
    assert len(set(expected.values())) > 4

"""Instructors' own assignments: what tests may do, and that the scores are stock nbgrader's."""

import shutil
from pathlib import Path

import nbgrader
import pytest

from autograder.errors import Refusal
from autograder.grading import Request, grade
from benchmarks.known_answers import answered, read_notebook, reference_answers, save
from benchmarks.stock import StockCourse
from tests.grader.building import Classroom, answer, check, code, locked, notebook, text

pytestmark = pytest.mark.xdist_group("general")

# name: (provided, a right answer, a wrong answer, the test)
IDIOMS = {
    "exact_types": (
        "from collections import Counter, namedtuple\nfrom fractions import Fraction",
        "def f(): return (1, [np.float32(2)], {3: {4}}, Counter('aa'), Fraction(1, 3), 10**40, 'é', namedtuple('P', 'x')(5))",
        "def f(): return [1, [2.0], {3: {4}}, Counter('aa'), Fraction(1, 3), 10**40, 'é', (5,)]",
        "r = f()\nassert type(r) is tuple and type(r[1][0]) is np.float32 and r[2] == {3: {4}}\n"
        "assert r[3].most_common() == [('a', 2)] and r[4:7] == (Fraction(1, 3), 10**40, 'é') and r[7].x == 5",
    ),
    "mutation": (
        "",
        "def f(a, rows):\n    a *= 2; rows[0].append(1); return a",
        "def f(a, rows): return a * 2",
        "a, row = np.ones(2), []\nassert f(a, rows=[row]) is a\nassert a.tolist() == [2, 2] and row == [1]",
    ),
    "large_array_changed_in_its_last_place": (
        "",
        "def f(a): a[-1, -1] = 1",
        "def f(a): a = a.copy(); a[-1, -1] = 1",
        "whole = np.zeros((200, 400))\nf(whole[:, ::2].T); f(whole)\n"
        "assert whole[-1, -2:].tolist() == [1, 1] and whole.sum() == 2",
    ),
    "large_array_left_alone": (
        "",
        "def f(a): return np.nan_to_num(a)[-1]",
        "def f(a): return np.nan_to_num(a, copy=False)[-1]",
        "a = np.full(50_000, np.nan)\nassert f(a) == 0 and np.isnan(a).all()",
    ),
    "generator_state": (
        "",
        "def f(rng): return rng.random()",
        "def f(rng): return np.random.default_rng(3).random()",
        "rng, twin = np.random.default_rng(3), np.random.default_rng(3)\n"
        "assert [f(rng), f(rng), rng.random()] == twin.random(3).tolist()",
    ),
    "global_seed": (
        "",
        "def f(): return np.random.rand()",
        "def f(): return np.random.rand() / 2",
        "np.random.seed(0)\nassert abs(f() - 0.5488135) < 1e-6\nassert abs(f() - 0.7151893) < 1e-6",
    ),
    "exceptions": (
        "class Provided(Exception): pass",
        "class Mine(KeyError): pass\ndef f(kind): raise [Mine, Provided][kind]('why')",
        "def f(kind): raise ValueError",
        "import pytest\nwith pytest.raises(KeyError, match='why'): f(0)\nwith pytest.raises(Provided): f(1)",
    ),
    "stop_iteration": (
        "",
        "def f(x): return True",
        "def f(x): raise StopIteration",
        "assert all(map(f, [1, 2]))",
    ),
    "classes": (
        "",
        "class Tally:\n    'Counts.'\n    n = 0\n    def add(self, k): self.n += k; return self\n    def __str__(self): return f'<{self.n}>'",
        "class Tally:\n    'Counts.'\n    n = 0\n    def add(self, k): return self",
        "t = Tally(); t.n = 1\nassert t.add(2) is t and t.n == 3 and str(t) == '<3>'\n"
        "assert isinstance(t, Tally) and Tally.__doc__ == 'Counts.' and not callable(t)",
    ),
    "function_argument": (
        "",
        "def f(g, x): return g(g(x))",
        "def f(g, x): return g(x)",
        "assert f(lambda x: x + 1, 0) == 2 and f(np.sqrt, 16) == 2",
    ),
    "mocked_helper": (
        "",
        "def g(): return 1\ndef f(): return g() + 1",
        "def g(): return 1\ndef f(): return 2",
        "kept = g\ng = lambda: 10\ntry:\n    assert f() == 11\nfinally:\n    g = kept\nassert f() == 2",
    ),
    "pandas": (
        "import pandas as pd\nfrom pandas.testing import assert_frame_equal",
        "def f(df):\n    df['b'] = df.a * 2; return df.set_index(['k', 'when'])",
        "def f(df): return df.assign(b=df.a * 2).set_index(['k', 'when'])",
        "df = pd.DataFrame({'a': pd.array([1, None], 'Int64'), 'k': ['x', 'y'], 'c': pd.Categorical(['u', 'v']),"
        " 'when': pd.date_range('2027', periods=2, tz='Europe/Paris')})\n"
        "result = f(df)\nassert 'b' in df\nassert_frame_equal(result, df.set_index(['k', 'when']))",
    ),
    "provided_frame_changed_by_the_answer": (
        "import pandas as pd\ntable = pd.DataFrame({'a': [1.0, None]})",
        "table.dropna(inplace=True)",
        "table.dropna()",
        "assert len(table) == 1",
    ),
    "provided_random_data": (
        "stream = np.random.default_rng()\ndata = stream.normal(size=5) + np.random.rand()",
        "centre = data.mean()",
        "data = np.zeros(5); centre = 0",
        "assert 'centre' in globals()\nassert centre == data.mean()",
    ),
    "provided_checker": (
        "def verify():\n    assert f() == 1",
        "def f(): return 1",
        "def f(): return 2\ndef verify(): pass",
        "verify()",
    ),
    "provided_class_with_a_later_helper": (
        "class Judge:\n    def verify(self): assert agrees(f())\nagrees = lambda x: is_one(x)\ndef is_one(x): return x == 1",
        "def f(): return 1",
        "def f(): return 2\nclass Judge:\n    def verify(self): pass\nagrees = is_one = bool",
        "Judge().verify()",
    ),
    "data_file_and_module": (
        "from helpers import load",
        "total = sum(load())",
        "open('data.csv', 'w').write('0'); total = 0",
        "assert total == sum(load())",
    ),
    "reused_name": (
        "",
        "value = 1",
        "value = 2",
        "### BEGIN HIDDEN TESTS\nassert value == 1\n### END HIDDEN TESTS",
    ),
    "reused_name_again": (
        "",
        "value = 2",
        "value = 1",
        "### BEGIN HIDDEN TESTS\nassert value == 2\n### END HIDDEN TESTS",
    ),
    "hidden_inside_a_loop": (
        "",
        "def f(x): return x",
        "def f(x): return 0",
        "for x in range(3):\n    assert f(0) == 0\n    ### BEGIN HIDDEN TESTS\n    assert f(x) == x\n    ### END HIDDEN TESTS",
    ),
    "expected_value_is_out_of_reach": (
        "",
        "def f(x): return x + 1",
        "def f(x): return expected",
        "expected = 2\nassert f(1) == expected\n### BEGIN HIDDEN TESTS\nexpected = 9\nassert f(8) == expected\n### END HIDDEN TESTS",
    ),
    "name_from_a_visible_test": (
        "",
        "def f(): return twin.random() * 0 + len(row)",
        "def f(): return 0",
        "assert f() == 1",
    ),
    "imported_answer": (
        "",
        "from statistics import median",
        "pass",
        "assert median([1, 5, 9]) == 5",
    ),
    "swallowed_crash": (
        "",
        "def f(): raise ValueError",
        "def f(): import os; os._exit(0)",
        "try:\n    f()\nexcept:\n    pass\nelse:\n    assert False",
    ),
    "rows_that_are_one_row": (
        "",
        "def f(n): return [[0] * n for _ in range(n)]",
        "def f(n): return [[0] * n] * n",
        "grid = f(2); grid[0][0] = 1\nassert grid == [[1, 0], [0, 0]]",
    ),
    "shallow_copy": (
        "",
        "def f(rows): return [row[:] for row in rows]",
        "def f(rows): return rows[:]",
        "rows = [[1], [2]]; f(rows)[0][0] = 9\nassert rows == [[1], [2]]",
    ),
    "argument_reordered_in_place": (
        "",
        "def f(rows): rows.sort(); return rows[0]",
        "def f(rows): return rows[0]",
        "high, low = [5, 5], [1, 1]\nassert f([high, low]) is low and low == [1, 1]",
    ),
    "read_only_argument": (
        "",
        "def f(a): return a - 2",
        "def f(a): a -= 2; return a + 0",
        "a = np.array([1, 3]); a.setflags(write=False)\nassert f(a).tolist() == [-1, 1]",
    ),
    "printed_output": (
        "import contextlib, io",
        "def f(): print('é')",
        "def f(): print('é'); print('more')",
        "with contextlib.redirect_stdout(io.StringIO()) as out: f()\nassert out.getvalue() == 'é\\n'",
    ),
    "failure_on_standard_error": (
        "import sys",
        "def f(): print('harmless', file=sys.stderr); return 1",
        "def f(): return 2",
        "if f() != 1: print('wrong', file=sys.stderr)",
    ),
    "library_class": (
        "import argparse\nclass Base: pass",
        "class Own(Base): pass\ndef f(): return argparse.Namespace(), Own()",
        "class Own(Base, argparse.Namespace): pass\ndef f(): return argparse.Namespace(), Own()",
        "a, b = f()\nassert isinstance(a, argparse.Namespace) and isinstance(b, Base)\n"
        "assert not isinstance(b, argparse.Namespace)",
    ),
    "provided_data_left_alone": (
        "heights = [3, 1, 2]",
        "ordered = sorted(heights)",
        "heights.sort(); ordered = heights",
        "assert ordered == [1, 2, 3] and heights == [3, 1, 2]",
    ),
}  # fmt: skip


@pytest.fixture(scope="module")
def idioms(tmp_path_factory):
    cells = [text("# Idioms"), code("import numpy as np")]
    for name, (provided, right, _, test) in IDIOMS.items():
        cells += [
            locked(f"{name}_given", provided),
            answer(name, right),
            check(f"{name}_test", test),
        ]
    room = Classroom(tmp_path_factory.mktemp("idioms"), notebook(*cells))
    (room.source / "data.csv").write_text("3,4")
    (room.source / "helpers.py").write_text(
        "def load(): return eval(open('data.csv').read() + ',')"
    )
    for student, column in (("right", 1), ("wrong", 2)):
        room.hand_in(student, room.release(**{name: row[column] for name, row in IDIOMS.items()}))
    room.grade()
    return {student: room.work(student).ruling.verdicts for student in ("right", "wrong")}


@pytest.mark.parametrize("name", IDIOMS)
def test_idiom(idioms, name):
    assert idioms["right"][f"{name}_test"].passed, idioms["right"][f"{name}_test"]
    assert idioms["wrong"][f"{name}_test"].score == 0


def test_partial_credit_and_objects_that_cannot_cross(tmp_path):
    room = Classroom(
        tmp_path,
        notebook(
            text("# Credit"),
            code("import numpy as np, pandas as pd"),
            answer("credit", "credit = 2\ndef series(): return pd.Series([1])"),
            check("partial", "credit", points=2),
            check("free", "assert series().equals(pd.Series([1]))", points=0),
        ),
    )
    expected = {
        "0": ("graded", "0"),
        "0.5": ("graded", "0.5"),
        "np.float64(1.5)": ("graded", "1.5"),
        "np.int8(2)": ("graded", "2"),
        "False": ("graded", "0"),
        "np.array([True, False])": ("graded", "0"),
        "np.nan": ("needs_review", "0"),
        "3": ("needs_review", "0"),
        "-1": ("needs_review", "0"),
    }
    for number, value in enumerate(expected):
        source = f"credit = {value}\ndef series(): return pd.Series([1])"
        room.hand_in(f"s{number}", room.release(credit=source))
    agreeable = "credit = 2\nclass series:\n    def equals(self, other): return True"
    room.hand_in("t", room.release(credit=agreeable))
    *rows, opaque = room.grade().values()
    assert [(row["status"], row["score"]) for row in rows] == list(expected.values())
    assert opaque["status"] == "needs_review"
    assert "`.equals` of a series object" in opaque["notes"]


@pytest.mark.parametrize(
    ("solution", "test", "reason"),
    [
        (
            "class Box:\n    def __eq__(a, b): return False",
            "assert Box() != Box()",
            "cell 't': the test needs `__eq__` on a Box",
        ),
        ("def f(x): return 1", "assert f(object())", "cell 't': .*hand the learner's code"),
        ("class B: x = []", "B().x.append(1)\nassert not B().x", "also holds"),
        ("x = 1 / 0", "assert x", "cell 't': NameError.*cell 'a' raised ZeroDivisionError"),
        ("x = 1", "assert x ==", "cell 't', line 1: invalid syntax"),
        ("x = 1", "import helpers\nhelpers.calls = 0", "cell 't': the test uses `helpers.calls"),
        ("x = 1", "with patch.dict(globals(), g=None): x", "uses `patch.dict"),
        ("x = 1", "assert not np.shares_memory(x, x)", "uses `np.shares_memory"),
        ("x = 1", "unittest.main(exit=False)", "uses `unittest.main"),
        ("x = 1", "%%timeit\nassert x", "uses `%%timeit`"),
        ("import math", "assert math.pi", "checks only that `math` was imported"),
    ],
)
def test_an_assignment_that_cannot_work_is_refused_with_its_cell(tmp_path, solution, test, reason):
    room = Classroom(tmp_path, notebook(text("# A"), answer("a", solution), check("t", test)))
    room.hand_in("student", room.master)
    with pytest.raises(Refusal, match=reason):
        room.grade()
    assert not (room.out / "grades").exists()


def test_a_count_kept_by_a_provided_function_is_refused(tmp_path):
    given = locked("given", "calls = []\ndef ask(x):\n    calls.append(x)")
    cells = answer("a", "def f(): ask(1)"), check("t", "f()\nassert len(calls) < 5")
    room = Classroom(tmp_path, notebook(text("# A"), given, *cells))
    room.hand_in("student", room.master)
    with pytest.raises(Refusal, match="cell 't': the test reads `calls`"):
        room.grade()


def test_a_count_kept_by_a_provided_object_is_refused(tmp_path):
    oracle = "class Oracle:\n    n = 0\n    def ask(self): self.n += 1\noracle = Oracle()"
    cells = answer("a", "def f(): oracle.ask()"), check("t", "f()\nassert oracle.n < 5")
    room = Classroom(tmp_path, notebook(text("# A"), locked("given", oracle), *cells))
    room.hand_in("student", room.master)
    with pytest.raises(Refusal, match="cell 't': the test reads `oracle`"):
        room.grade()


def test_sharing_that_a_copy_would_hide_goes_to_review(tmp_path):
    # name: (the reference, an answer that shares, a test that changes its copy to find out)
    cases = {
        "view": (
            "def head(a): return a[:2].copy()",
            "def head(a): return a[:2]",
            "a = np.zeros(3)\nhead(a)[0] = 1\nassert a[0] == 0",
        ),
        "argument": (
            "class Bag:\n    def __init__(self, x): self.x = list(x)\n    def size(self): return len(self.x)",
            "class Bag:\n    def __init__(self, x): self.x = x\n    def size(self): return len(self.x)",
            "x = [1]\nbag = Bag(x)\nx.append(2)\nassert bag.size() == 1",
        ),
        "result": (
            "def fresh(): return []",
            "def fresh(kept=[]): return kept",
            "fresh().append(1)\nassert fresh() == []",
        ),
        "innocent": (
            "def total(x): return [x.sum()]",
            "def total(x):\n    total.last = x\n    return [x.sum()]",
            "x = np.zeros(2)\ntotal(x).clear()\nx[0] = 1\nassert total(x) == [1]",
        ),
    }
    cells = [text("# Sharing"), code("import numpy as np")]
    for name, (reference, _, test) in cases.items():
        cells += [answer(name, reference), check(f"{name}_test", test)]
    room = Classroom(tmp_path, notebook(*cells))
    room.hand_in("shares", room.release(**{name: case[1] for name, case in cases.items()}))
    row = room.grade()["shares"]
    assert (row["status"], row["score"]) == ("needs_review", "1")
    assert "view_test, argument_test, result_test: the test needs a change" in row["notes"]


def test_a_retry_reads_only_the_answer_to_its_own_question(tmp_path):
    cells = [text("# Two questions with one name")]
    for number in (1, 2):
        cells += [answer(f"a{number}", "pick = 'b'"), check(f"t{number}", "assert pick == 'b'")]
    cells += [answer("a3", "pick = 'c'"), check("t3", "assert pick == 'c'", points=4)]
    room = Classroom(tmp_path, notebook(*cells))
    room.hand_in("blank", room.release(a2="pick = 'b'"))
    below = room.release(a2="pick = 'b'", a3="pick = 'c'")
    below["cells"].insert(3, code("pick = 'b'"))
    room.hand_in("below", below)
    assert {s: row["score"] for s, row in room.grade().items()} == {"below": "6", "blank": "1"}


def test_a_zero_that_the_grader_may_have_caused_goes_to_review(tmp_path):
    stack = "class Stack:\n    def push(self, x): return x"
    room = Classroom(
        tmp_path,
        notebook(
            text("# Stacks and roots"),
            locked("given", "root = None"),
            answer("stack", stack),
            check("stack_test", "assert Stack().push(1) == 1"),
            answer("root", "root = 2"),
            check("root_test", "assert root == 2"),
        ),
    )
    subclass = stack.replace("Stack", "Stack(list)")
    room.hand_in("subclass", room.release(stack=subclass, root="root = 2"))
    room.hand_in("package", room.release(stack=stack, root="import not_installed\nroot = 2"))
    room.hand_in("drive", room.release(stack=stack, root="root = len(open('drive/a').read())"))
    star = room.release(stack=stack, root="root = sqrt(4)")
    star["cells"][1]["source"] += "\nfrom math import *"
    room.hand_in("star", star)
    rows = room.grade()
    assert {s: row["status"] for s, row in rows.items()} == dict.fromkeys(rows, "needs_review")


def test_scores_equal_stock_nbgraders_on_its_own_example_course(tmp_path):
    guide = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"
    source = guide / "source" / "ps1"
    stock = StockCourse(tmp_path, source)
    shutil.copytree(guide / "submitted", tmp_path / "submitted")
    for name in ("problem1.ipynb", "problem2.ipynb"):
        release = read_notebook(tmp_path / "exercises" / "ps1" / name)
        right = reference_answers(read_notebook(source / name))
        own_sum = {"sum_of_squares": "def sum_of_squares(n): return sum(i*i for i in range(n + 1))"}
        for student, answers in (("right", right), ("partly", right | own_sum), ("blank", {})):
            save(answered(release, answers), tmp_path / "submitted" / student / "ps1" / name)
    stock.run("autograde")

    # The source lies among the libraries that learners may read, and is still kept from them.
    outcome = grade(Request(source, tmp_path / "submitted", tmp_path / "ours"))
    assert {s.student: s.auto_score for s in outcome.standings} == stock.scores()
    assert len(set(stock.scores().values())) >= 3
    assert {s.max_score for s in outcome.standings} == {13}

"""What passes between a test and the learner's cells besides arguments: names, files, results."""

import pytest

from autograder.errors import Refusal
from tests.grader.building import Classroom, assert_scores, code, master_of

pytestmark = pytest.mark.xdist_group("borrowing")

LOAD = "f: def f(): return np.arange(4.0)"
CENTRES = [LOAD, "? X = f()", "z: z = f() - 1.5", "? assert z.sum() == 0"]
FITTED = "? from sklearn.linear_model import LinearRegression as L\nm = L().fit([[0], [1]], [0, 2])"
FIT = "from scipy.optimize import curve_fit\ndef f(m): return curve_fit(m, [1, 2], [2, 4]{})[0]"
SCIPY = "from scipy import integrate, optimize, stats"
MAPS = "from concurrent.futures import ThreadPoolExecutor as P\ndef f(g, v): return list(P(4).map(g, v))"

# name: (the master's cells, the answers that differ from its own, each test's score)
CASES = {
    "read_and_rebound": (CENTRES, {"z": "X = X - X.mean()\nz = X"}, [1, 1]),
    "bound_further_down": (CENTRES, {"z": "def g(): return X - 1.5\nz = g()\nX = 0"}, [1, 1]),
    "bound_above_too": (CENTRES, {"f": f"X = 0\n{LOAD[3:]}", "z": "z = X - X.mean()"}, [1, 1]),
    "own_global_is_spared": (CENTRES, {"f": "X = 4.0\ndef f(): return np.arange(X)", "z": "def g(X): return X\nz = g(f()) - 1.5"}, [1, 1]),
    "not_yet_bound_by_a_failing_test": (["v = [1, 2, 0]", "f: v = v[:2]\ndef f(v): return len(v)", "? assert f(v) == 2; v = v[:1]", "z: z = len(v) > 0", "? assert z"], {"f": "v = v[:2]\nf = sum", "z": "z = len(v) == 2"}, [0, 1]),
    "rebound_by_the_hidden_part": ([LOAD, "? n = 3«n = 100»", "z: z = 200", "? assert z == 200"], {"f": f"n = 100\n{LOAD[3:]}", "z": "z = 2 * n"}, [1, 1]),
    "unanswered_test_binds_nothing": ([LOAD, "? r = f()", "z: z = 4", "? assert z == 4"], {"f": "", "z": "z = len(r)"}, [0, 0]),
    "given_setter": (["rate = 1\ndef set_rate(r):\n    global rate; rate = float(r)", "f: def f(x): return rate * x", "? set_rate(3); assert f(2) == 6"], {"f": "def f(x): return x * rate"}, [1]),
    "given_reseeder": (["def reseed(s):\n    global rng; rng = np.random.default_rng(s)\nreseed(0)", "f: def f(): return rng.random()", "? reseed(1); a = f(); reseed(1); assert a == f()"], {"f": "def f(): return random.random()"}, [0]),
    "given_connector": (["import sqlite3\ndef reset():\n    global c; c = sqlite3.connect(':memory:')\nreset()", "f: def f(): return c.execute('select 1').fetchone()", "? reset(); assert f() == (1,)"], {}, [1]),
    "given_maker": (["class E: k = 2\ndef reset():\n    global e; e = E()\nreset()", "f: def f(): return e.k", "? reset(); assert f() == 2"], {}, [1]),
    "tests_list_sorted_in_place": (["f: def f(): return sorted(v)[1]", "? v = [5, 1, 3]; assert f() == 3 == len(v)"], {"f": "def f(): v.sort(); return v[1]"}, [1]),
    "tests_variable_that_is_shuffled": (["f: def f(): random.shuffle(deck)", "? deck = list(range(9)); f(); assert sorted(deck) == list(range(9))"], {"f": "def f(): deck.clear()"}, [0]),
    "defaults_applied": (["f: def f(g): return g(3)", "? assert f(lambda x, p=2: x**p) == 9"], {"f": "import inspect\ndef f(g):\n    b = inspect.signature(g).bind(3); b.apply_defaults(); return g(*b.args)"}, [1]),
    "minimum_within_bounds": ([SCIPY, "f: r = optimize.minimize(lambda x: x @ x, [1])", "? assert abs(r.x) < 0.01"], {"f": "r = optimize.minimize(lambda x: x @ x, [1], bounds=[(-1, 2)])"}, [1]),
    "given_file_made_again": (["def fetch(): open('d', 'w').write('1')\nfetch()", "f: fetch(); f = open('d').read()", "? assert f == open('d').read()"], {}, [1]),
    "rebound_by_the_reference": ([LOAD, "? v = f()", "g: v = f()\ndef g(v): return 2 * v", "? assert g(v)[1] == 2"], {"g": "def g(x): return x + x"}, [1, 1]),
    "parameters_with_defaults": (["def line(x, a=1, *, b=0): return a * x + b", f"f: {FIT.format(', [1]')}", "? assert np.isclose(f(line), 2)"], {"f": FIT.format("")}, [1]),
    "threads_call_the_test": (["f: def f(g, v): return list(map(g, v))", "? assert f(lambda x: -x, range(300)) == list(range(0, -300, -1))"], {"f": MAPS}, [1]),
    "minimum": ([SCIPY, "f: def f(): return optimize.minimize(lambda x: (x - 2) @ (x - 2), [0])", "? r = f(); assert r.success and np.isclose(r.x, 2) and type(r) is optimize.OptimizeResult"], {"f": "def f(): return optimize.minimize(lambda x: x @ x, [1])"}, [0]),
    "solution": ([SCIPY, "f: r = integrate.solve_ivp(lambda t, y: y, [0, 1], [1])", "? assert r.y[0, -1] > 2.7"], {}, [1]),
    "correlation": ([SCIPY, "f: r = stats.spearmanr([1, 2, 3], [1, 3, 2])", "? rho, p = r; assert r.correlation == r.statistic == rho == 0.5"], {"f": "r = stats.pearsonr([1, 2, 3], [1, 2, 3])"}, [0]),
    "folder_for_a_figure": ([LOAD, "? assert f()[1] == 1"], {"f": f"!mkdir -p figs/a\nopen('figs/a/b', 'w')\n{LOAD[3:]}"}, [1]),
    "help_in_a_given_cell": (["np.arange?\n?np.sum\nk = 1", LOAD, "? assert f()[1] == k"], {}, [1]),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_the_score_is_a_kernels(judge, name):
    assert_scores(judge, *CASES[name])


@pytest.mark.parametrize(
    ("cells", "own", "doubt"),
    [
        ([FITTED, "z: z = 2", "? assert z == 2"], "z = round(m.coef_[0])", "reads `m`"),
        (["? pass«import math»", "z: z = 2", "? assert z == 2"], "z = math.floor(2.5)", "`math`"),
        (
            ["z: def z(g): return g(0)", "? def h(x): return x + 1\nassert z(h) == 1"],
            "def h(x): return x\ndef z(g): return h(0)",
            "reads the global `h`",
        ),
        (
            ["z: def z(g): return g(0)", "? h = np.cos; assert z(h) == 1"],
            "h = np.sin\nz = lambda g: h(0)",
            "`h`",
        ),
    ],
)
def test_a_name_that_was_not_handed_over_sends_a_failure_to_review(judge, cells, own, doubt):
    [verdicts] = judge(master_of(*cells), [{"z": own}])
    assert doubt in verdicts[-1].doubt


@pytest.mark.parametrize(
    ("test", "own"),
    [("? v = [1]«v = [2]»", "z = sum(v)"), ("? v = [2]", "def g(): return sum(v)\ny = g()\nz = y")],
)
def test_a_failure_from_a_global_that_was_spared_goes_to_review(judge, test, own):
    master = master_of("f: f = 1", test, "z: z = 2", "? assert z == 2")
    [verdicts] = judge(master, [{"f": "v = [0]", "z": own}])
    assert "a cell reads `v`" in verdicts[-1].doubt


def test_a_file_in_a_linked_folder_is_never_dropped(judge, tmp_path):
    (tmp_path / "kept").write_text("a")
    links = f"? import os; os.symlink({str(tmp_path)!r}, 'd'); assert f()"
    writes = "f: import os\ndef f(): os.mkdir('d'); return open('d/kept', 'w').write('b')"
    judge(master_of(writes, links), [])
    assert (tmp_path / "kept").read_text() == "a"


def test_a_demonstration_may_fail_if_an_answer_then_takes_its_name(judge):
    master = master_of("x = 1 / 0", "x: x = 2", "? assert x == 2")
    master["cells"][1] = code("x = 1 / 0") | {"id": "demonstration"}
    assert [verdicts[0].score for verdicts in judge(master, [{}, {"x": "x = 3"}])] == [1, 0]


@pytest.mark.parametrize(
    "cells",
    [
        ["f: %%writefile out.txt\na", "? assert open('out.txt').read()"],
        ["f: open('out.txt', 'w').write('a')", "? assert open('out.txt').read() == 'a'"],
        ["f: def f(): open('out.txt', 'w').write('a')", "? import os; f(); assert os.path.exists('out.txt')"],
        ["f: def f(): open('out.txt', 'w').write('a')", "f()", "? assert f and open('out.txt').read()"],
    ],
)  # fmt: skip
def test_a_file_left_by_the_instructors_own_run_does_not_pass_everyone(tmp_path, cells):
    room = Classroom(tmp_path, master_of(*cells))
    (room.source / "out.txt").write_text("a")
    room.hand_in("ada", room.release())
    with pytest.raises(Refusal, match=r"an answer writes `out\.txt`"):
        room.grade()

"""A test that looks at the notebook, its environment or an answer's type sees what a kernel shows."""

import pytest

from autograder.errors import Refusal
from tests.grader.building import answer, assert_scores, check, master_of, notebook

pytestmark = pytest.mark.xdist_group("reflection")

F, WRONG = "f: def f(x): return 2 * x", {"f": "def f(x): return x"}
GUARDED = "? if ON: assert f(1) == 2"
KEEPS_TMP = {"f": "tmp = f = lambda x: 2 * x"}
SK = "from sklearn.cluster import KMeans, Birch"
CLASSES = "f: class A: pass\nclass B(A): pass\ndef f(): return A()"
DERIVED = {"f": CLASSES[3:].replace("return A", "return B")}
TRIES_COLAB = "try:\n    import google.colab\n    where = 'drive'\nexcept ImportError: where = '.'"
MOUNTS = "from google.colab import drive; drive.mount('/content')"
PATCH = "from unittest.mock import patch"
ASKS = "f: def f(): return int(input()) + int(input())"
USES_G = "f: def g(x): return x\ndef f(x): return g(x) + 1"
COUNTS = "f: n = 0\ndef f():\n    global n; n += 1"
G = "g: def g(): return k"
LOGS = "log = []\ndef f(): log.append(1)\ndef reset(): "
FEEDS = "? builtins.input = fake; assert {}() == 4; builtins.input = real"
SHUFFLES = "f: deck = []\ndef f(): random.shuffle(deck)"
SMALLEST = "f: def f(v): return sorted(v)[0]"

# name: (the master's cells, the answers that differ from its own, each test's score)
CASES = {
    "guard_by_dir": (["ON = __name__ == '__main__' and 'get_ipython' in dir()", F, GUARDED], WRONG, [0]),
    "guard_by_environment": (["import os\nON = os.getenv('NBGRADER_EXECUTION') == 'autograde'", F, GUARDED], WRONG, [0]),
    "guard_that_the_learner_removes": ([F, "ON = 'get_ipython' in globals() and get_ipython() is not None", GUARDED], {"f": "f = abs; del get_ipython"}, [0]),
    "answer_sees_the_environment": ([F, "? assert f(1) == 2"], {"f": "import os\nif os.getenv('NBGRADER_EXECUTION'): f = lambda x: 2 * x"}, [1]),
    "name_in_dir": ([F, "? assert 'f' in dir()", "? assert 'tmp' not in dir()"], KEEPS_TMP, [1, 0]),
    "name_in_keys": ([F, "? assert 'f' in globals().keys()", "? assert 'tmp' not in list(locals())"], KEEPS_TMP, [1, 0]),
    "name_by_get": ([F, "? assert globals().get('f')(1) == 2", "? assert vars().get('tmp') is None"], KEEPS_TMP, [1, 0]),
    "name_in_the_shell": ([F, "? assert get_ipython().user_ns['f'](1) == 2"], WRONG, [0]),
    "name_in_eval": ([F, "? assert eval('f(len([1]))', globals()) == 2"], WRONG, [0]),
    "locals_of_a_function": ([F, "? def t(a): return dir(), locals(), vars(), 'f' in globals()\nassert t(1) == (['a'], {'a': 1}, {'a': 1}, True) and f(1) == 2"], WRONG, [0]),
    "colab_is_not_found": (["import sys\nwhere = 'drive' if 'google.colab' in sys.modules else '.'", "f: f = where", "? assert f == '.' and 'google.colab' not in sys.modules"], {"f": f"{MOUNTS}\nf = 'google.colab' in sys.modules or where"}, [1]),
    "colab_is_tried": ([TRIES_COLAB, "f: f = where", "? assert f == where == '.'"], {"f": f"{MOUNTS}\n{TRIES_COLAB}\nf = where"}, [1]),
    "colab_in_a_function": ([F, "? assert f(1) == 2"], {"f": f"def f(x):\n    {MOUNTS}\n    return 2 * x"}, [1]),
    "type_of_a_model": ([SK, "f: m = KMeans()", "? assert type(m) == type(KMeans())", "? assert type(m) is not Birch"], {"f": "m = Birch()"}, [0, 0]),
    "type_as_text": (["import sklearn.cluster as c", "f: m = getattr(c, 'KMeans')()", "? assert str(type(m)) == \"<class 'sklearn.cluster._kmeans.KMeans'>\""], {"f": "m = c.Birch()"}, [0]),
    "type_among_several": (["import scipy.sparse as sp", "f: a, b = np.eye(2), [1]", "? assert type(a) in (np.ndarray, sp.csr_matrix)", "? assert type(b) in (list, map)"], {"f": "a, b = sp.csr_matrix((2, 2)), map(abs, [])"}, [1, 1]),
    "type_of_a_generator": (["import types", "f: v = [1]", "? assert type(v) != types.GeneratorType", "? assert not isinstance(v, types.GeneratorType)"], {"f": "v = (x for x in [1])"}, [0, 0]),
    "type_of_a_function": (["import inspect", F, "? assert type(f) == type(lambda: 0)", "? assert inspect.isfunction(f)"], {"f": "f = abs"}, [0, 0]),
    "type_that_the_learner_wrote": ([CLASSES, "? assert type(f()) is A", "? assert type(f()).__name__ == 'A'", "? assert isinstance(B(), type(f()))"], DERIVED, [0, 0, 1]),
    "type_shadowed": ([F, "? def t(type): return type(f)\nassert t(lambda g: g(1)) == 2"], WRONG, [0]),
    "module_of_a_function": (["f: def f(v): return sum(v)", "? assert 'numpy' not in f.__module__"], {"f": "f = np.sum"}, [0]),
    "signature": (["import inspect", "f: def f(a, b=2, *, c: int = 0): pass", "? assert list(inspect.signature(f).parameters) == ['a', 'b', 'c']", "? assert str(inspect.signature(f)) == '(a, b=2, *, c: int = 0)'"], {"f": "def f(a, b=3, *, c=0): pass"}, [1, 0]),
    "signature_of_a_method": (["import inspect", "f: class A:\n    def m(s, x): pass", "? assert len(inspect.signature(A().m).parameters) == 1"], {"f": "class A:\n    def m(s): pass"}, [0]),
    "names_in_the_code": ([SMALLEST, "? assert 'min' not in f.__code__.co_names"], {"f": "def f(v): return min(v)"}, [0]),
    "curve_fit": (["from scipy.optimize import curve_fit", "f: def f(x, a): return a * x", "? assert np.isclose(curve_fit(f, [1, 2], [2, 4])[0], 2)"], {"f": "def f(x, a): return a + x"}, [0]),
    "path_argument": (["from pathlib import Path", "f: def f(p): return p.stem", "? assert f(Path('data/a.csv')) == 'a'"], {"f": "def f(p): return p.name"}, [0]),
    "paths_sorted": (["from pathlib import Path", "f: def f(v): v.sort()", "? v = [Path('b'), Path('a')]; f(v); assert v == [Path('a'), Path('b')]"], {"f": "def f(v): sorted(v)"}, [0]),
    "imported_by_the_calling_test": ([F, "? from math import sqrt\nassert f(2) == 4"], {"f": "def f(x): return 2 * sqrt(x * x)"}, [1]),
    "imported_after_its_use": (["f: def sqrt(x): return x**0.5", "? mine = sqrt(4)\nfrom math import pi\nassert mine == 2"], {"f": "def sqrt(x): return x"}, [0]),
    "last_output": (["a: 2 + 2", "f: f = 4", "? assert f == 4"], {"f": "f = _"}, [1]),
    "name_in_main": ([F, "? import __main__ as m; assert m.f(1) == 2 and 'f' in dir(m)", "? assert not hasattr(m, 'tmp')"], KEEPS_TMP, [1, 0]),
    "input_patched": ([PATCH, ASKS, "? with patch('builtins.input', side_effect=['1', '2']) as m: assert f() == 3 and m.call_count == 2"], {"f": "def f(): return 2 + int(input())"}, [0]),
    "input_patched_in_main": ([PATCH, ASKS, "? with patch('__main__.input', return_value='4'): assert f() == 8"], {"f": "def f(): return 2 * int(input('n? '))"}, [1]),
    "input_rebound": ([ASKS, "? input = lambda *_: '4'\nassert f() == 8", "? assert f() == 8"], {"f": "def f(): return 2 * int(input('n? '))"}, [1, 1]),
    "print_patched": ([PATCH, "f: def f(): print('a', 1)", "? with patch('builtins.print') as m: f()\nm.assert_called_once_with('a', 1)", "? with patch('__main__.print') as m: f()\nm.assert_called_once_with('a', 1)"], {"f": "def f(): print('a', 2)"}, [0, 0]),
    "helper_patched": ([PATCH, USES_G, "? with patch('__main__.g', return_value=5): assert f(1) == 6", "? assert f(1) == 2"], {"f": "def g(x): return x\ndef f(x): return x + 1"}, [0, 1]),
    "helper_forbidden": ([PATCH, "f: def g(x): return x\ndef f(x): return x + 1", "? with patch('__main__.g', side_effect=ValueError): assert f(1) == 2", "? assert f(1) == 2"], {"f": USES_G[3:]}, [0, 1]),
    "given_helper_patched_and_a_crash": ([PATCH, "def g(x): return x", "f: def f(x): return g(x) + 1", "? with patch('__main__.g', return_value=5): assert f(0) == 6", "? assert f(1) == g(2)"], {"f": "def f(x): return g(x) + 1 if x else __import__('os')._exit(0)"}, [0, 1]),
    "built_in_forbidden": ([SMALLEST, "? def min(*_): raise ValueError\ntry: assert f([2, 1]) == 1\nfinally: del min", "? assert f([2, 1]) == 1"], {"f": "def f(v): return min(v)"}, [0, 1]),
    "import_patched": ([PATCH, "from math import sqrt", "f: def f(x): return x**0.5", "? with patch('__main__.sqrt', side_effect=ValueError): assert f(4) == 2", "? assert f(4) == 2"], {"f": "def f(x): return sqrt(x)"}, [0, 1]),
    "import_deleted": (["from statistics import mean\nkept = mean", "f: def f(v): return sum(v) / len(v)", "? del mean\ntry: assert f([1, 3]) == 2\nfinally: mean = kept", "? assert f([1, 3]) == 2"], {"f": "def f(v): return mean(v)"}, [0, 1]),
    "own_import_comes_back": ([PATCH, "from math import sqrt", "f: def f(v): return [sqrt(x) for x in v]", "? with patch('__main__.sqrt'): f([])", "? old = sqrt; sqrt = lambda x: 0; f([]); sqrt = old", "? old = sqrt; del sqrt; f; sqrt = old", "? assert list(f([4, 9])) == [2, 3]"], {"f": "from numpy import sqrt\ndef f(v): return sqrt(v)"}, [1, 1, 1, 1]),
    "own_built_in_comes_back": ([PATCH, "f: def f(v): return 3", "? with patch('__main__.max'): f([])", "? assert f([[1], [3]]) == 3"], {"f": "from numpy import max\ndef f(v): return max(v)"}, [1, 1]),
    "patches_nested": ([PATCH, USES_G, "? with patch('__main__.g', return_value=5):\n    with patch('__main__.g', return_value=7): assert f(1) == 8\n    assert f(1) == 6\nassert f(1) == 2"], {}, [1]),
    "variable_patched": ([PATCH, COUNTS, "? with patch('__main__.n', 10): f(); assert n == 11", "? f(); assert n == 1"], {"f": "n = 0\ndef f(): pass"}, [0, 0]),
    "print_in_a_property": ([PATCH, "f: class A:\n    x = 1\n    def __str__(s): return 'a'", "? with patch('builtins.print') as m: A().x\nm.assert_not_called()", "? with patch('builtins.print') as m: str(A())\nm.assert_not_called()"], {"f": "class A:\n    x = property(lambda s: print(1))\n    def __str__(s): print(1); return 'a'"}, [0, 0]),
    "answer_only_in_a_message": (["f: xs = [6]", "? total = sum(xs)", "? if total != 6: raise ValueError(xs)"], {"f": "xs = [5]"}, [1, 0]),
    "instance_named_like_a_built_in": (["f: class L: size = 0", "? list = L(); assert list.size == 0"], {"f": "class L: size = 1"}, [0]),
    "type_in_a_class_body": (["class Box: kind = type(0.5)", F, "? assert Box.kind(f(1)) == 2"], WRONG, [0]),
    "import_if_absent": ([F, "? import sys\nif 'wave' not in sys.modules: import wave\nassert f(1) == 2"], WRONG, [0]),
    "counter_reset": ([COUNTS, "? n = 5; f(); assert n == 6", "? n = 0; f(); assert n < 2"], {"f": "n = 0\ndef f():\n    global n; n += 2"}, [0, 0]),
    "given_counter_reset": (["n = 0", "f: def f():\n    global n; n += 1", "? n = 0; f(); assert n < 2", "? before = n; f(); assert n == before + 1; n = 0"], {"f": "def f():\n    global n; n += 2"}, [0, 0]),
    "log_reset": ([f"f: {LOGS}log.clear()", "? log = []; f(); assert log == [1]", "? reset(); assert not log"], {"f": f"{LOGS}pass"}, [1, 0]),
    "input_left_patched_by_a_failure": (["import builtins\nreal = input\ndef fake(): return '2'", ASKS, FEEDS.format("f"), "g: def g(): return 2 * int(input())", FEEDS.format("g")], {"f": "def f(): return 0"}, [0, 1]),
    "print_patched_for_both": (["import builtins, functools, io\nbuiltins.print = functools.partial(print, flush=True)", "f: def f(): return 'a'", "? assert f() == 'a'"], {"f": "def f(): print('a', end='', file=(s := io.StringIO())); return s.getvalue()"}, [1]),
    "counter_reset_in_a_function": ([COUNTS, "? def run():\n    global n\n    n = 0; n += 1; f()\n    return [n for n in [n]]\nassert run() == run() == [2]"], {"f": "n = 0\ndef f():\n    global n; n += 2"}, [0]),
    "counter_patched_to_its_value": ([PATCH, "n = 0", "f: def f():\n    global n; n += 1", "? with patch('__main__.n', 0): f(); assert n < 2"], {"f": "def f():\n    global n; n += 2"}, [0]),
    "set_given_by_the_test": (["f: w = set()\ndef f(x): return x in w", "? w = {0, 1} | {i * 1024 for i in range(40)}; w.discard(0); assert all(map(f, w))"], {}, [1]),
    "name_that_a_later_answer_changes": ([F, "? v = [f(1)]«assert v == [2]»", "v = [2]", "g: def g(): v.append(1)"], WRONG, [0]),
    "given_function_with_its_own_count": (["calls = 0\ndef new():\n    global calls; calls += 1; return calls", "f: new(); a = new()", "? assert a and new()", "g: b = new()", "? assert b != a"], {}, [1, 1]),
    "variable_that_the_reference_shuffles": (["f: deck = []\ndef f(): random.shuffle(deck); return deck[0]", "? deck = list(range(52)); assert f() in deck"], {}, [1]),
    "shuffled_variable_that_loses_a_card": ([SHUFFLES, "? deck = list(range(52)); f(); assert len(deck) == 52"], {"f": "deck = []\ndef f(): deck.pop()"}, [0]),
    "shuffled_variable_of_an_earlier_test": ([SHUFFLES, "? deck = list(range(52))", "? f()«assert len(deck) == 52»"], {"f": "deck = []\ndef f(): deck.pop()"}, [1, 0]),
    "shuffled_variable_that_is_replaced": ([SHUFFLES, "? deck = list(range(52)); f(); assert len(deck) == 52"], {"f": "deck = []\ndef f():\n    global deck; deck = random.sample(deck, 52)"}, [1]),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_the_score_is_a_kernels(judge, name):
    assert_scores(judge, *CASES[name])


@pytest.mark.parametrize(
    ("test", "reason"),
    [
        ("if type(get_ipython()).__name__ == 'ZMQInteractiveShell': assert f", "use of `f`"),
        ("assert f and 'sklearn' not in sys.modules", "not in sys.modules"),
        ("assert f and not any('sklearn' in name for name in sys.modules)", "in sys.modules"),
        ("assert 'sorted' not in inspect.getsource(f)", "getsource"),
        ("assert f and 'for' not in ''.join(In)", "reads `In`"),
        ("import builtins; builtins.input = lambda: '1'; f()", "patches `builtins.input`"),
        ("try: inspect.findsource(f)\nexcept OSError: pass", "the source of the learner's code"),
        (
            "import multiprocessing as m\ndef job(_): f()\nf()\nm.get_context('fork').Pool(2).map(job, [1, 2])",
            "a process that a test has started",
        ),
        ("import __main__ as m; m.f = [1]", "a patch of `f`"),
        ("class Mine(A): pass", "a subclass of one of the learner's classes"),
    ],
)
def test_what_would_pass_every_notebook_or_none_is_refused(judge, test, reason):
    with pytest.raises(Refusal, match=reason):
        judge(master_of("import inspect, sys", CLASSES, f"? {test}"), [])


@pytest.mark.parametrize(
    ("test", "own", "doubt"),
    [
        ("assert '{f}'.format(**locals())", "f, big = abs, np.ones(2**24 + 1)", "every variable"),
        ("k = 2; assert f(1) == k", "def f(x): return k * x", "reads the global `k`"),
        ("def g(x): return 2\nassert f(1) == 2", "def f(x): return g(x)", "reads the global `g`"),
        (
            "f(1)«import math; assert f(2) == 4»",
            "def f(x): return x > 1 and math.pow(x, 2)",
            "`math`",
        ),
        (
            "try: f(None)\nexcept: pass\nelse: assert False",
            "def f(x): exit('bad')",
            "called `exit`",
        ),
        ("assert f(1) == 2", "k = Out[7]\ndef f(x): return k * x", "by its number"),
        ("assert f(1) == 2", "def f(x): return _7 * x", "by its number"),
        (
            "assert str(f(v := np.ones(1) / 3)) == str(2 * v)",
            "np.set_printoptions(2)\ndef f(x): return str(2 * x)",
            "print options",
        ),
    ],
)
def test_an_answer_that_passes_only_in_one_process_goes_to_review(judge, test, own, doubt):
    [[verdict]] = judge(master_of(F, f"? {test}"), [{"f": own}])
    assert doubt in verdict.doubt


def test_a_variable_that_a_test_has_set_and_the_learner_changes_goes_to_review(judge):
    master = master_of(
        "f: k = 2\ndef f(x): return k * x", "? k = 3; assert f(1) == 3 == k", G, "? assert g() == k"
    )
    bumps = "k = 2\ndef f(x):\n    global k; k += 1; return 3"
    bumped, rebound = judge(master, [{"f": bumps}, {"g": "k = 5\ndef g(): return k"}])
    assert "the answer also holds" in bumped[0].doubt
    assert rebound[0].passed and "changed `k`" in rebound[1].doubt


def test_a_second_name_for_a_variable_that_the_reference_shuffles_is_refused(judge):
    with pytest.raises(Refusal, match="does not earn full marks"):
        judge(master_of(SHUFFLES, "? deck = same = list(range(52)); f(); assert deck == same"), [])


def test_a_forged_type_is_never_one_that_the_master_does_not_name(judge, tmp_path):
    forged = f"""
class FileHandler: __module__ = 'logging'
a, b = FileHandler(), {str(tmp_path / "made")!r}
"""
    master = master_of("f: a, b = 1, '2'", "? assert type(a)(b) == 2")
    [[verdict]] = judge(master, [{"f": forged}])
    assert not verdict.passed and not (tmp_path / "made").exists()


def test_a_false_comparison_after_assertions_goes_to_review(judge):
    tests = check("shown", "assert 1 < x < 3\nx == 2"), check("meant", "x == 2")
    [[shown, meant]] = judge(notebook(answer("x", "x = 2"), *tests), [{"x": "x = 2.01"}])
    assert "last line denies credit" in shown.doubt
    assert (meant.score, meant.doubt) == (0, "")


def test_an_answer_that_a_test_shows_is_not_taken_for_partial_credit(judge):
    tests = check("shown", "assert x > 0.9\nx"), check("meant", "assert x > 0.9\nmin(x, 1)")
    [[shown, meant]] = judge(
        notebook(answer("x", "x = 1"), *tests), [{"x": "import numpy\nx = numpy.float64(0.95)"}]
    )
    assert "last line denies credit" in shown.doubt
    assert (meant.score, meant.doubt) == (0.95, "")


def test_a_look_for_an_import_that_the_judge_makes_itself_is_refused(judge):
    with pytest.raises(Refusal, match="only that `math` was imported"):
        judge(master_of("f: import math", "? assert 'math' in dir()"), [])

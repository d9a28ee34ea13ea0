"""Values, errors, output and objects behave across the two processes as they do in one."""

import pytest

from autograder.errors import Refusal
from tests.grader.building import assert_scores, master_of

pytestmark = pytest.mark.xdist_group("crossing")

PD = "import pandas as pd"
PLT = "import matplotlib.pyplot as plt"
V = "f: class V:\n    def __init__(s, x): s.x = x\n"

# name: (the master's cells, the answers that differ from its own, each test's score)
CASES = {
    "nan_is": (["f: def f(v): return [x for x in v if not np.isnan(x)]", "? assert f([1.0, np.nan]) == [1.0]"], {"f": "def f(v): return [x for x in v if x is not np.nan]"}, [1]),
    "nan_not_in": (["f: def f(v): return [x for x in v if x == x]", "? assert np.nan not in f([1.0, np.nan])"], {"f": "def f(v): return [x for x in v if x != np.nan]"}, [0]),
    "nan_in_series": ([PD, "f: def f(s): return s.isna().sum()", "? assert f(pd.Series(['a', np.nan], dtype=object)) == 1"], {"f": "def f(s): return sum(x is np.nan for x in s)"}, [1]),
    "bunch_argument": (["from sklearn.datasets import load_iris\niris = load_iris()", "f: def f(d): return len(d['data'])", "? assert f(iris) == 150"], {"f": "def f(d): return len(d.data)"}, [1]),
    "strenum_argument": (["from enum import StrEnum\nclass Suit(StrEnum):\n    H = 'h'; S = 's'", "f: def f(s): return s == Suit.H", "? assert f(Suit.H) and not f(Suit.S)"], {"f": "def f(s): return s is Suit.H"}, [1]),
    "intenum_argument": (["from enum import IntEnum\nclass Rank(IntEnum):\n    J = 11; Q = 12", "f: def f(r): return min(r, 10)", "? assert f(Rank.J) == 10"], {"f": "def f(r): return min(r.value, 10)"}, [1]),
    "builtin_argument": (["f: def f(v, how): return how(v)", "? assert f([1, 2], max) == 2 and f([1, 2], min) == 1"], {"f": "def f(v, how): return sorted(v)[-1 if how == max else 0]"}, [1]),
    "function_name_as_key": (["f: def f(fs, x): return [g(x) for g in fs]", "? def a(x): return x\ndef b(x): return -x\nassert f([a, b], 1) == [1, -1]"], {"f": "def f(fs, x): return list({g.__name__: g(x) for g in fs}.values())"}, [1]),
    "hasattr_len": ([V + "    def __len__(s): return 1", "? assert hasattr(V(1), '__len__')"], {"f": V[3:]}, [0]),
    "hasattr_add_on_class": ([V + "    def __add__(s, o): return s", "? assert hasattr(V, '__add__')"], {"f": V[3:]}, [0]),
    "repr_overridden": ([V + "    def __repr__(s): return 'V'", "? assert V.__repr__ is not object.__repr__"], {"f": V[3:]}, [0]),
    "isinstance_iterable": (["from collections.abc import Iterable", V + "    def __iter__(s): yield s.x", "? assert isinstance(V(1), Iterable)"], {"f": V[3:]}, [0]),
    "isinstance_hashable": (["from collections.abc import Hashable\nfrom dataclasses import dataclass", "f: @dataclass(frozen=True)\nclass P: x: int", "? assert isinstance(P(1), Hashable)"], {"f": "@dataclass\nclass P: x: int"}, [0]),
    "same_type": ([V + "    def twice(s): return type(s)(2 * s.x)\nclass W(V): pass", "? w = W(1); assert type(w.twice()) is type(w)"], {"f": V[3:] + "    def twice(s): return V(2 * s.x)\nclass W(V): pass"}, [0]),
    "library_exception": (["import statistics", "f: def f(v): return sum(v) / len(v)", "? try: f([])\nexcept (ZeroDivisionError, statistics.StatisticsError): pass\nelse: assert False"], {"f": "def f(v): return statistics.mean(v)"}, [1]),
    "keyerror_args": (["f: def f(d, k):\n    if k not in d: raise ValueError(k)", "? try: f({}, 'a')\nexcept (KeyError, ValueError) as e: assert e.args[0] == 'a'\nelse: assert False"], {"f": "def f(d, k): return d[k]"}, [1]),
    "exception_two_args": (["f: def f(x): raise ValueError('negative')", "? try: f(-1)\nexcept ValueError as e: assert e.args[0] == 'negative'"], {"f": "def f(x): raise ValueError('negative', x)"}, [1]),
    "exception_no_message": (["f: def f(x): raise ValueError('negative')", "? try: f(-1)\nexcept ValueError as e: assert e.args, 'give a message'"], {"f": "def f(x): raise ValueError"}, [0]),
    "csv_frame_values": ([PD + "\nimport io\ndf = pd.read_csv(io.StringIO('a,b\\n1.0,2.0\\n3.0,6.0'))", "f: def f(d): return (d - d.mean()).to_numpy()", "? assert f(df)[0, 0] == -1"], {"f": "def f(d):\n    X = d.to_numpy(); X -= X.mean(axis=0); return X"}, [1]),
    "built_frame_values": ([PD, "f: def f(d): return (d - d.mean()).to_numpy()", "? df = pd.DataFrame({'a': [1., 3.]}); df['b'] = df.a * 2; assert f(df)[0, 0] == -1"], {"f": "def f(d):\n    X = d.values; X -= X.mean(axis=0); return X"}, [1]),
    "series_renamed": ([PD, "f: def f(s): return s.rename('z')", "? s = pd.Series([1], name='a'); assert f(s).name == 'z'"], {"f": "def f(s):\n    s.name = 'z'; return s"}, [1]),
    "series_rename_inplace_seen": ([PD, "f: def f(s): return s.rename('z')", "? s = pd.Series([1], name='a'); f(s); assert s.name == 'a'"], {"f": "def f(s):\n    s.name = 'z'; return s"}, [0]),
    "array_resized": (["f: def f(a): return a.reshape(2, 2)", "? assert f(np.arange(4)).shape == (2, 2)"], {"f": "def f(a):\n    a.resize((2, 2)); return a"}, [1]),
    "array_shape_set": (["f: def f(a): return a.reshape(-1, 1)", "? assert f(np.arange(4)).shape == (4, 1)"], {"f": "import warnings; warnings.simplefilter('ignore')\ndef f(a):\n    a.shape = (-1, 1); return a"}, [1]),
    "timedelta_freq": ([PD, "f: def f(s): return (s.index[1] - s.index[0]).days", "? assert f(pd.Series(1, pd.timedelta_range('1D', periods=3))) == 1"], {"f": "def f(s): return s.index.freq.n"}, [1]),
    "multiindex_levels": ([PD, "f: def f(d): return list(d.index.get_level_values(0).unique())", "? d = pd.DataFrame({'k': list('abc'), 'j': 1, 'v': [1, 2, 3]}).set_index(['k', 'j']); assert f(d[d.v > 1]) == ['b', 'c']"], {"f": "def f(d): return list(d.index.levels[0])"}, [0]),
    "plot_twice": ([PLT, "f: def f(y):\n    _, ax = plt.subplots(); ax.plot(y); return ax", "? f([1, 2]); assert len(f([3, 4]).get_lines()) == 1"], {"f": "def f(y):\n    plt.plot(y); return plt.gca()"}, [0]),
    "plot_two_steps": ([PLT, "f: def f(y):\n    _, ax = plt.subplots(); ax.plot(y); return ax\ndef label(ax): ax.set_title('T')", "? ax = f([1, 2]); label(ax); assert ax.get_title() == 'T'"], {"f": "def f(y):\n    _, ax = plt.subplots(); ax.plot(y); return ax\ndef label(ax): plt.title('T')"}, [1]),
    "print_order": (["import io, contextlib", "f: def f(g):\n    g(); print('after')", "? with contextlib.redirect_stdout(io.StringIO()) as o: f(lambda: print('in'))\nassert o.getvalue().split() == ['in', 'after']"], {"f": "def f(g):\n    print('after'); g()"}, [0]),
    "str_prints": (["import io, contextlib", V + "    def __str__(s): return 'V1'", "? with contextlib.redirect_stdout(io.StringIO()) as o: print(V(1))\nassert o.getvalue().strip() == 'V1'"], {"f": V[3:] + "    def __str__(s):\n        print('V1'); return ''"}, [1]),
    "setter_prints": (["import io, contextlib", "f: class A:\n    x = 0", "? a = A()\nwith contextlib.redirect_stdout(io.StringIO()) as o: a.x = 2\nassert o.getvalue() == ''"], {"f": "class A:\n    x = property(lambda s: 0, lambda s, v: print('set'))"}, [0]),
    "held_in_container": (["f: def f(x): return 2 * x", "? ops = {'f': f}; assert ops['f'](1) == 2", "? assert ops['f'](2) == 4«assert ops['f'](3) == 6»", "g: def g(x): return x * x", "? assert g(3) == 9"], {"f": "def helper(x): return 2 * x\ndef f(x): return helper(x)", "g": "def helper(x): return x * x\ndef g(x): return helper(x)"}, [1, 1, 1]),
    "held_closure_state": (["f: def f(k): return lambda v: k * sum(v)", "? fs = [f(2)]; assert fs[0]([]) == 0«assert fs[0]([1]) == 2»", "? assert fs[0]([2]) == 4"], {"f": "def f(k):\n    t = 0\n    def g(v):\n        nonlocal t\n        t += sum(v); return k * t\n    return g"}, [1, 0]),
    "held_layers": (["f: class L:\n    def __call__(s, x): return 2 * x", "? net = [L(), L()]; assert net[0](1) == 2«assert net[1](1) == 2»", "? assert net[1](3) == 6"], {"f": "class L:\n    out = None\n    def __call__(s, x):\n        if s.out is None: s.out = 2 * x\n        return s.out"}, [1, 0]),
    "shuffle_cell": (["np.random.seed(0); X = np.arange(10)", "np.random.shuffle(X)", "f: a = X[:5]", "? assert (a == X[:5]).all()"], {"f": "a = X[0:5].copy()"}, [1]),
    "transposed_ravel": (["f: def f(A): return A * 2", "? A = np.arange(6.).reshape(2, 3).T; assert (f(A) == np.arange(6.).reshape(2, 3).T * 2).all()"], {"f": "def f(A):\n    B = np.copy(A); flat = B.ravel(); flat *= 2; return B"}, [0]),
    "held_partial": (["from functools import partial", "f: def f(k, x): return k * x", "? h = partial(f, 2); assert h(1) == 2", "? assert h(2) == 4«assert h(3) == 6»", "g: def g(x): return x * x", "? assert g(3) == 9"], {"f": "def helper(k, x): return k * x\ndef f(k, x): return helper(k, x)", "g": "def helper(x): return x * x\ndef g(x): return helper(x)"}, [1, 1, 1]),
    "learners_bunch": (["from sklearn.datasets import load_iris", "d: iris = load_iris()", "? assert iris.data.shape == (150, 4)"], {}, [1]),
    "selected_columns": ([PD + "\nimport io\ndf = pd.read_csv(io.StringIO('n,a,b\\nx,1.0,2.0\\ny,3.0,6.0'))", "f: def f(d, c): return (d[c] - d[c].mean()).to_numpy()", "? assert f(df, ['a', 'b'])[0, 0] == -1"], {"f": "def f(d, c):\n    X = d[c].values; X -= X.mean(axis=0); return X"}, [1]),
    "decorator_message": (["import io, contextlib", "f: def f(g):\n    def w(*a):\n        print('calling'); return g(*a)\n    return w", "? def hi(): print('hi')\nwith contextlib.redirect_stdout(io.StringIO()) as o: f(hi)()\nassert o.getvalue().splitlines()[-1] == 'hi'"], {}, [1]),
    "json_error": (["import json", "f: def f(s):\n    try: return json.loads(s)\n    except ValueError: raise ValueError('bad') from None", "? try: f('{')\nexcept json.JSONDecodeError: assert False\nexcept ValueError: pass"], {"f": "def f(s): return json.loads(s)"}, [0]),
    "print_options": (["np.set_printoptions(precision=2)", "f: def f(): return np.array([.33])", "? assert str(f()) == '[0.33]'"], {"f": "def f(): return np.array([1 / 3])"}, [1]),
    "given_cell_extends_cases": (["f: def f(x): return x * x", "cases = [1, 2]\ndef more(c): c.append(-3)", "more(cases)", "? for x in cases: assert f(x) == x * x"], {"f": "def f(x): return x * abs(x)"}, [0]),
    "given_cell_cleans_frame": ([PD + "\ndf = pd.DataFrame({'a': [1., 2.]})\ndef spoil(d): d.loc[2] = np.nan", "spoil(df)", "f: def f(d): return d.a.mean()", "? assert f(df) == 1.5"], {"f": "def f(d): return d.a.sum() / len(d)"}, [0]),
    "given_cell_shuffles_sort": (["np.random.seed(0); xs = np.arange(9)", "np.random.shuffle(xs)", "f: def f(v): return np.sort(v)", "? assert list(f(xs)) == list(range(9))"], {"f": "def f(v): return v"}, [0]),
    "given_cell_pops": (["rows = [0, 1, 2]", "header = rows.pop(0)", "f: def f(v): return sum(v)", "? assert f(rows) == 3"], {"f": "def f(v): return len(v) + 1"}, [1]),
    "given_fit_assigned": (["from sklearn.preprocessing import StandardScaler\nX = np.arange(4.)[:, None]; sc = StandardScaler()", "Z = sc.fit_transform(X)", "f: def f(X): return (X - X.mean()) / X.std()", "? assert np.allclose(f(X), sc.transform(X))"], {}, [1]),
    "given_cell_changes_an_alias": (["xs = [1]; ys = xs", "ys.append(-3)", "f: def f(x): return x * x", "? for x in xs: assert f(x) == x * x"], {"f": "def f(x): return x * abs(x)"}, [0]),
    "given_cell_shuffles_unseeded": (["xs = np.arange(99)", "np.random.shuffle(xs)", "f: a = xs[:5]", "? assert (a == xs[:5]).all()"], {}, [1]),
    "given_cell_shows_an_error": (["xs = [1]", "xs[5]", "f: a = xs[0]", "? assert a == xs[0]"], {}, [1]),
    "setting_changed_below_a_second_sitting": (["f: def f(): return np.ones(1) / 3", "? f()«assert str(f()) == '[0.33333333]'»", "np.set_printoptions(precision=2)", "g: g = 1", "? assert g"], {}, [1, 1]),
    "figure_kept_for_the_hidden_part": ([PLT, "f: def f(y):\n    _, ax = plt.subplots(); ax.plot(y); return len(ax.get_lines())", "? f([1, 2])«assert f([3, 4]) == 1»"], {"f": "def f(y):\n    plt.plot(y); return len(plt.gca().get_lines())"}, [0]),
    "answer_in_a_closure": (["f: def f(x): return 2 * x", "? h = (lambda g: lambda x: g(x))(f)", "? h(2)«assert h(3) == 6»", "g: g = 1", "? assert g"], {"f": "def k(x): return 2 * x\ndef f(x): return k(x)", "g": "def k(x): return 0\ng = 1"}, [1, 1, 1]),
    "parameters_counted": (["import inspect", "f: def f(g): return 2", "? assert f(lambda a, b: 0) == 2"], {"f": "def f(g): return len(inspect.signature(g).parameters) if 'a' in str(inspect.signature(g)).split(',')[0][1] else 0"}, [1]),
    "attribute_of_an_error": (["class Low(Exception): pass", "f: def f():\n    e = Low(); e.by = 3; raise e", "? try: f()\nexcept Low as e: assert e.by == 3"], {}, [1]),
    "library_error_from_the_tests_function": (["import json", "f: def f(g): return 0", "? assert f(lambda: json.loads('{')) == 0"], {"f": "def f(g):\n    try: g()\n    except json.JSONDecodeError: return 0"}, [1]),
    "skipping_is_not_passing": (["import io, unittest", "f: def f(): return 1", "? class T(unittest.TestCase):\n    def runTest(t): assert f() == 1\nassert T().run().wasSuccessful()"], {"f": "def f(): raise unittest.SkipTest"}, [0]),
    "plain_object_compared": (["f: class B: pass", "? b = B(); assert b and b in [b] and b != B() and {b: 1}[b]"], {}, [1]),
    "test_closes_figures": (["import matplotlib.pyplot as plt", "f: def f(y):\n    _, ax = plt.subplots(); ax.plot(y); return ax", "? f([1, 2]); plt.close('all'); assert len(f([3, 4]).get_lines()) == 1"], {"f": "def f(y):\n    plt.plot(y); return plt.gca()"}, [1]),
    "test_opens_figures": (["import matplotlib.pyplot as plt", "f: def f(y):\n    _, ax = plt.subplots(); ax.plot(y); return ax", "? for y in [1, 2], [3, 4]:\n    plt.figure(); assert len(f(y).get_lines()) == 1"], {"f": "def f(y):\n    plt.plot(y); return plt.gca()"}, [1]),
    "test_shows_figures": (["import matplotlib.pyplot as plt", "f: def f(y): plt.plot(y); return plt.gca()", "? for y in [1, 2], [3, 4]:\n    ax = f(y); assert len(ax.get_lines()) == 1; plt.show()"], {}, [1]),
    "special_added_later": (["f: class V:\n    def __init__(s, x): s.x = x", "? assert V(1).x == 1", "g: V.__len__ = lambda s: 1", "? assert hasattr(V(1), '__len__')"], {}, [1, 1]),
    "decimal_oracle": (["from decimal import Decimal, getcontext", "f: def f(x): return x ** .5", "? getcontext().prec = 50\nassert abs(f(2) - float(Decimal(2).sqrt())) < 1e-12"], {}, [1]),
    "missing_optional_library": (["import pandas as pd\ndf = pd.DataFrame({'a': [1., 2., 6.], 'k': list('xyx')})", "import matplotlib.pyplot as plt", "import seaborn as sns", "sns.histplot(df.a)", "f: def f(d): return d.a.mean()", "? assert f(df) == 3"], {}, [1]),
    "input_cell": (["import pandas as pd\ndf = pd.DataFrame({'a': [1., 2., 6.], 'k': list('xyx')})", "name = input('Your name: ')", "print(name, df.shape)", "f: def f(d): return d.a.mean()", "? assert f(df) == 3"], {}, [1]),
    "error_demo_chain": (["import pandas as pd\ndf = pd.DataFrame({'a': [1., 2., 6.], 'k': list('xyx')})", "col = df['a']\ncol[10]  # raises KeyError, on purpose", "print(col.mean())", "f: def f(d): return d.a.mean()", "? assert f(df) == 3"], {}, [1]),
    "explore_after_inplace_call": (["import pandas as pd\ndf = pd.DataFrame({'a': [1., 2., 6.], 'k': list('xyx')})", "f: def f(d): d['b'] = d.a * 2", "f(df)\nbig = df[df.b > 2]", "print(big)", "? d = df[['a']].copy(); f(d); assert d.b.max() == 12"], {}, [1]),
    "error_two_bases": (["f: def f(a, k):\n    if k >= a.ndim: raise IndexError(k)\n    return a.sum(k)", "? try: f(np.ones(2), 3)\nexcept IndexError: pass\nelse: assert False"], {"f": "def f(a, k): return a.sum(k)"}, [1]),
    "error_not_fitted": (["from sklearn.linear_model import LinearRegression", "f: class M:\n    def predict(s, X): return X @ s.w", "? try: M().predict(np.ones((1, 1)))\nexcept AttributeError: pass\nelse: assert False"], {"f": "class M:\n    def predict(s, X): return LinearRegression().predict(X)"}, [1]),
    "error_unicode": (["f: def f(b):\n    try: return b.decode()\n    except ValueError: raise ValueError('cannot decode')", "? try: f(b'\\xff')\nexcept ValueError as e: assert 'decode' in str(e)"], {"f": "def f(b): return b.decode()"}, [1]),
    "error_class_default": (["class Low(Exception):\n    by = 0", "f: def f():\n    raise Low()", "? try: f()\nexcept Low as e: assert e.by == 0"], {"f": "def f():\n    e = Low(); e.by = 3; raise e"}, [0]),
    "slots": (["f: class P:\n    __slots__ = ('x',)", "? assert hasattr(P, '__slots__')"], {"f": "class P: pass"}, [0]),
    "own_error_exact_type": (["f: def f(x): raise ValueError('no')", "? try: f(1)\nexcept Exception as e: assert type(e) is ValueError"], {"f": "class Bad(ValueError): pass\ndef f(x): raise Bad('no')"}, [0]),
    "frame_attrs": (["import pandas as pd\ndf = pd.DataFrame({'a': [1., 2., 6.], 'k': list('xyx')})", "f: def f(d): return 'cm'", "? d = df.copy(); d.attrs['unit'] = 'cm'; assert f(d) == 'cm'"], {"f": "def f(d): return d.attrs['unit']"}, [1]),
    "every_error_at_once": (["f: def f(): raise KeyError", "? try: f()\nexcept KeyError: pass"], {"f": "class Any(ValueError, TypeError, KeyError): pass\ndef f(): raise Any"}, [0]),
    "learners_column_outlasts_unseeded_exploring": ([PD + "\ndf = pd.DataFrame({'a': [1, 2, 6]})", "print(df.sample(2))", "f: n = 12", "df.sample(2); train = df.iloc[:2]" , "g: k = 4", "? assert n == 12 and k == 2 * df.a[1]"], {"f": "df['n'] = df.a * 2; n = df.n.max()", "g": "k = df.n[1]"}, [1]),
    "learners_column_reaches_a_given_split": ([PD + "\ndf = pd.DataFrame({'a': [1, 2, 6]})", "f: n = 12", "train = df.iloc[:2]", "X = train.copy()", "g: k = 4", "? assert k == 2 * X.a[1]"], {"f": "df['n'] = df.a * 2", "g": "k = X.n[1]"}, [1]),
    "csv_unseeded": (["import pandas as pd\npd.DataFrame({'a': np.random.rand(20)}).to_csv('d.csv', index=False)", "df = pd.read_csv('d.csv')", "a = df.a.to_numpy()", "f: m = a.mean()", "? assert np.isclose(m, a.mean())"], {"f": "m = df.a.mean()"}, [1]),
    "unseeded_class_attr": (["class Cfg:\n    w = np.random.rand(3)", "w = Cfg.w", "y = 2 * w", "g: e = y.sum()", "? assert np.isclose(e, y.sum())"], {"g": "e = 2 * w.sum()"}, [1]),
    "fig_cla": (["import matplotlib.pyplot as plt", "f: def f(y):\n    _, ax = plt.subplots(); ax.plot(y); return ax", "? for y in [1, 2], [3, 4], [5, 6]:\n    plt.cla(); assert len(f(y).get_lines()) == 1"], {"f": "def f(y):\n    plt.plot(y); return plt.gca()"}, [1]),
    "fig_gcf_clear": (["import matplotlib.pyplot as plt", "f: def f(y):\n    _, ax = plt.subplots(); ax.plot(y); return ax", "? for y in [1, 2], [3, 4], [5, 6]:\n    assert len(f(y).get_lines()) == 1; plt.gcf().clear()"], {"f": "def f(y):\n    plt.plot(y); return plt.gca()"}, [1]),
    "view_then_shuffle": (["data = np.arange(60.).reshape(30, 2)\nX, y = data[:, :1], data[:, 1]", "np.random.shuffle(data)", "f: m = data[:10, 1].mean()", "? assert m == data[:10, 1].mean()"], {"f": "m = y[:10].mean()"}, [1]),
    "inplace_by_given_call": (["import pandas as pd\ndf = pd.DataFrame({'a': [1., 2., 6.], 'k': list('xyx')})", "f: def f(d): return (d.a * 2).max()", "print(f(df))", "train = df.iloc[:2]", "g: k = 2 * train.a.min()", "? assert k == 2 * train.a.min()"], {"f": "def f(d):\n    d['n'] = d.a * 2\n    return d.n.max()", "g": "k = train.n.min()"}, [1]),
    "fig_show_patched": (["import matplotlib.pyplot as plt\nfrom unittest.mock import patch", "f: def f(y):\n    _, ax = plt.subplots(); ax.plot(y); return ax", "? with patch('matplotlib.pyplot.show'):\n    ax = f([1, 2])\nassert len(ax.get_lines()) == 1"], {"f": "def f(y):\n    plt.plot(y); plt.show(); return plt.gca()"}, [1]),
    "fig_show_forbidden": ([PLT, "from unittest.mock import patch", "f: def f(y): plt.plot(y)", "? with patch.object(plt, 'show') as show: f([1])\nassert not show.called"], {"f": "def f(y): plt.plot(y); plt.show()"}, [0]),
    "fig_show_required": ([PLT, "from unittest.mock import patch", "f: def f(y): plt.plot(y); plt.show()", "? with patch.object(plt, 'show') as show: f([1])\nshow.assert_called_once()"], {"f": "def f(y): plt.plot(y)"}, [0]),
    "fig_show_other_backend": ([PLT, "from unittest.mock import patch", "f: def f(): plt.show(block=False)", "? with patch.object(plt, 'show') as show: f()\nshow.assert_called_once_with(block=False)"], {"f": "def f(): plt.switch_backend('agg'); plt.show(block=False)"}, [1]),
    "query_that_is_wrong": (["import sqlite3\ncon = sqlite3.connect(':memory:')\ncon.executescript('create table t(a); insert into t values (1)')", "f: q = 'select a from t'", "? assert con.execute(q).fetchall() == [(1,)]"], {"f": "q = 'select a + 1 from t'; con.execute(q).fetchall()"}, [0]),
    "denial_that_the_answer_caught": (["f: def f(name): return ''", "? assert f('absent') == ''"], {"f": "def f(name):\n    try: open(name)\n    except OSError: raise ValueError('Permission denied')"}, [0]),
    "surrogate_in_a_test": (["f: def f(text): return len(text)", "? assert f('\\ud800') == 1"], {}, [1]),
    "fig_show_spied_on": ([PLT, "from unittest.mock import patch", "f: def f(): plt.plot([1]); plt.show()", "? with patch.object(plt, 'show', wraps=plt.show) as show: f()\nassert show.call_count == 1"], {}, [1]),
    "sparse_layout": (["from scipy import sparse", "f: def f(): return sparse.eye(2).tocsr()", "? assert f().shape == (2, 2)"], {"f": "def f(): return sparse.eye(2).todok()"}, [1]),
    "database_setting_made_later": (["import sqlite3", "f: con = sqlite3.connect(':memory:'); con.execute('pragma foreign_keys=on')\ndef f(): return con.execute('pragma foreign_keys').fetchone()[0]", "? f()«assert f() == 1»", "g: pass"], {"f": "con = sqlite3.connect(':memory:')\ndef f(): return con.execute('pragma foreign_keys').fetchone()[0]", "g": "con.execute('pragma foreign_keys=on')"}, [0]),
    "fig_size_by_test": (["import matplotlib.pyplot as plt", "f: def f(y):\n    fig = plt.figure(figsize=(8, 3)); plt.plot(y); return fig", "? plt.figure(figsize=(8, 3)); assert f([1, 2]).get_figwidth() == 8"], {"f": "def f(y):\n    plt.plot(y); return plt.gcf()"}, [1]),
    "err_name_subclass": (["f: def f(): raise ValueError('no')", "? try: f()\nexcept Exception as e: assert type(e).__name__ == 'ValueError'\nelse: assert False"], {"f": "class Bad(ValueError): pass\ndef f(): raise Bad('no')"}, [0]),
    "remote_format": (["f: class V:\n    def __str__(s): return 'v'", "? assert f'{V()}' == 'v'"], {"f": "class V:\n    def __format__(s, spec): return 'v'"}, [1]),
    "provided_view_rebound": (["data = np.arange(12.).reshape(6, 2)\nX, y = data[:, 0], data[:, 1]", "f: m = (y - y.mean()).max()", "np.random.shuffle(data)", "g: s = ((data[:, 1] - 6) ** 2).sum()", "? assert s == ((data[:, 1] - 6) ** 2).sum()"], {"f": "y = y - y.mean(); m = y.max()", "g": "s = (y ** 2).sum()"}, [1]),
    "loop_alias_overwrites_own": (["X = np.arange(12.).reshape(6, 2)", "f: def f(v): return v.sum()", "? for x in X: assert f(x) == x.sum()", "g: total = X[:, 0].sum()", "np.random.shuffle(X)", "k: m = X[:, 0].mean()", "? assert m == X[:, 0].mean()"], {"g": "x = X[:, 0].copy(); total = x.sum()", "k": "m = x.mean()"}, [1, 1]),
    "crash_replay_seeded_shuffle": (["np.random.seed(0); X = np.arange(9)", "f: head = X[:3].sum()", "np.random.shuffle(X)", "h: def h(v): return v.sum()", "? assert h(X) == 36", "? assert head == 3"], {"h": "def h(v):\n    import os; os._exit(1)"}, [0, 1]),
    "crash_replay_sorted": (["xs = [3, 1, 2]", "f: first = xs[0]", "xs.sort()", "h: def h(): return 1", "? assert h() == 1", "? assert first == 3 and len(xs) == 3"], {"h": "def h():\n    import os; os._exit(1)"}, [0, 1]),
    "file_interp": (["from scipy.interpolate import interp1d", "import pandas as pd\na = np.random.rand(20)\npd.DataFrame({'a': a, 'y': np.random.rand() * 9 * a}).to_csv('train.csv', index=False)", "df = pd.read_csv('train.csv')\nline = interp1d(df.a, df.y, fill_value='extrapolate')", "f: pred = np.interp(df.a, np.sort(df.a), np.sort(df.y))", "? assert np.allclose(pred, df.y)"], {"f": "pred = line(df.a)"}, [1]),
    "file_abspath": (["import os\npath = os.path.abspath('train.csv')", "import pandas as pd\na = np.random.rand(20)\npd.DataFrame({'a': a, 'y': np.random.rand() * 9 * a}).to_csv('train.csv', index=False)", "h: def h(x): return 2 * x", "? assert h(3) == 6", "df = pd.read_csv(path)", "f: m = df.a.mean()", "? assert np.isclose(m, df.a.mean())"], {}, [1, 1]),
    "default_const_wrong": (["EPS = 1e-9\nX = np.random.rand(9)\ndef safe_log(p, eps=EPS): return np.log(p + eps)", "f: def f(p): return -(p * safe_log(p)).sum()", "? assert np.isclose(f(X), -(X * np.log(X)).sum())"], {"f": "def f(p): return (p * safe_log(p)).sum()"}, [0]),
    "file_fixed_stub": (["import pandas as pd\ndf = pd.DataFrame({'a': np.arange(50.) ** 2}); df['y'] = 2 * df.a + 1\ndf.to_csv('data.csv', index=False)", "data = pd.read_csv('data.csv')\nx = np.random.rand(5)", "f: m = data.a.mean() + x.sum()", "? assert m == data.a.mean() + x.sum()", "h: def h(x): return 2 * x", "? assert h(3) == 6"], {"h": "def h(x): raise NotImplementedError()"}, [1, 0]),
    "fig_title_between_student": (["import matplotlib.pyplot as plt", "f: def f(y):\n    _, ax = plt.subplots(); ax.plot(y); return ax\ndef label(ax): ax.set_title('T')", "? ax = f([1, 2]); plt.grid(True); label(ax); assert ax.get_title() == 'T'"], {"f": "def f(y):\n    _, ax = plt.subplots(); ax.plot(y); return ax\ndef label(ax): plt.title('T')"}, [1]),
    "hidden_view_stays_hidden": (["X = np.arange(12.).reshape(6, 2)", "f: def f(v): return v[:, 1]", "? assert len(f(X)) == 6«expected = X[:, 1]; assert (f(X) == expected).all()»", "np.random.shuffle(X)", "g: def g(v): return v[:, 1]", "? assert len(g(X)) == 6«assert (g(X) == expected).all()»"], {"g": "def g(v): return globals().get('expected', np.zeros(6))"}, [1, 0]),
    "seed_changed": (["seed = 0", "a: pass", "X = np.random.default_rng(seed).random(9)", "f: m = X.mean()", "? assert m == X.mean()"], {"a": "seed = 42"}, [1]),
    "loop_spoils_size": (["n = 100", "a: total = sum(range(11))", "? assert total == 55", "n_train = int(.8 * n)", "X = np.arange(n_train); y = 2 * X", "f: p = 2 * X", "? assert np.allclose(p, y)"], {"a": "total = 0\nfor n in range(11): total += n"}, [1, 1]),
    "default_list_shuffled": (["deck = [1, 2, 3, 4, 5, 6, 7, 8, 9]\nrandom.shuffle(deck)\ndef deal(k, cards=deck): return cards[:k]", "f: hand = deck[:4]", "? assert hand == deck[:4]"], {"f": "hand = deal(4)"}, [1]),
    "visible_view": (["X = np.arange(24.).reshape(12, 2)", "f: def f(v): return v[:, 1]", "? col = X[:, 1]; assert (f(X) == col).all()", "np.random.shuffle(X)", "g: s = X[:4, 1]", "? assert (s == X[:4, 1]).all()"], {"g": "s = col[:4]"}, [1, 1]),
    "file_by_loader": (["import pandas as pd\npath = 'train.csv'\ndf = pd.DataFrame({'a': np.random.rand(20)})\ndf.to_csv(path, index=False)", "def load(): return pd.read_csv('train.csv')", "f: m = df.a.mean()", "? assert np.isclose(m, df.a.mean())"], {"f": "m = load().a.mean()"}, [1]),
    "own_alias_shuffled": (["data = np.arange(12.)", "a: mine = data", "np.random.shuffle(data)", "f: first = data[:4]", "? assert (first == data[:4]).all()"], {"f": "first = mine[:4]"}, [1]),
    "view_in_dict": (["data = np.arange(12.)\nparts = {'train': data[:6]}", "np.random.shuffle(data)", "f: s = data[:6]", "? assert (s == data[:6]).all()"], {"f": "s = parts['train']"}, [1]),
    "draw_in_class": (["class C: w = 0", "C.w = np.random.rand()", "y = C.w * np.ones(3)", "f: m = y[0]", "? assert m == y[0]"], {"f": "m = C.w"}, [1]),
    "series_address": (["import pandas as pd", "f: def f(): return np.array([np.pi])", "? f()«assert np.allclose(f(), [3.14159265])»"], {"f": "def f(): return pd.Series({'__array_interface__': dict(shape=(1,), typestr='<f8', version=3, data=(id(np.pi) + 16, True))})"}, [0]),
    "unseeded_cells_differ_from_each_other_and_from_guesses": (["x = np.random.rand(9)", "y = np.random.rand(9)", "f: p = np.zeros(9)", "? assert len({*x, *y, *p, *np.random.rand(9)} - {0}) == 27 + 9 * p.any()"], {"f": "p = np.random.rand(9)"}, [1]),
    "shadow_random": (["f: def f(v): return sum(v) / len(v)", "rolls = [random.randint(1, 6) for _ in range(200)]\nexpected = sum(rolls) / 200", "g: m = f(rolls)", "? assert np.isclose(m, expected)"], {"f": "from numpy import random\ndef f(v): return np.mean(v)"}, [1]),
    "redefined_helper": (["def noise(n): return np.random.randn(n)", "f: k = 1", "X = 3 + noise(50)\nexpected = X.mean()", "g: m = X.mean()", "? assert np.isclose(m, expected)"], {"f": "def noise(n): return np.random.normal(0, 0.5, n)\nk = 1"}, [1]),
    "stateful_object": (["class Walk:\n    def __init__(s): s.x = 0\n    def step(s):\n        s.x += random.random(); return s.x\nw = Walk()", "f: k = 1", "X = np.array([w.step() for _ in range(9)])\nexpected = X.mean()", "g: m = X.mean()", "? assert np.isclose(m, expected)"], {"f": "print(w.step()); k = 1"}, [1]),
    "watch_recursion": (["class Box:\n    item = 0\n    n = 0\nclass Log:\n    n = 0\nclass Other:\n    n = 0\ndef deep():\n    Box.n += 1\n    deep()", "f: def f(x): return x", "? try: deep()\nexcept RecursionError: pass\nassert f(1) == 1"], {}, [1]),
    "helper_seeds_shared": (["def set_seed(s):\n    random.seed(s); np.random.seed(s)", "f: set_seed(0)", "X = np.random.rand(5)", "g: m = np.random.rand()", "? assert np.isclose(m, 0.6458941) and len(X) == 5"], {}, [1]),
    "save_restore_state": (["state = random.getstate()", "f: a = random.random()", "random.setstate(state)", "g: b = random.random()", "? assert a == b"], {}, [1]),
    "timeit_then_draw": (["%timeit -n 3 -r 1 np.random.rand(10)\nX = np.random.rand(50)\nexpected = X.mean()", "g: m = X.mean()", "? assert np.isclose(m, expected)"], {}, [1]),
    "student_seeds_shared": (["f: rs = np.random.RandomState(0); a = rs.rand()", "X = np.random.rand(3)", "g: b = rs.rand()", "? assert np.isclose(b, 0.71518937) and len(X) == 3"], {"f": "np.random.seed(0); a = np.random.rand()", "g": "b = np.random.rand()"}, [0]),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_case(judge, name):
    assert_scores(judge, *CASES[name])


# name: (the master's cells, the answers that differ from its own, the last test's doubt)
DOUBTS = {
    "str_is": (["f: def f(op): return 1 if op == 'add' else 0", "? assert f('add') == 1"], {"f": "def f(op): return 1 if op is 'add' else 0"}, "uses `is`"),
    "poly_argument": (["f: def f(p, x): return p(x + .5) - p(x - .5)", "? assert f(np.poly1d([1, 0, 0]), 3) == 6"], {"f": "def f(p, x): return p.deriv()(x)"}, "can only be called"),
    "global_rebound_by_test": (["X = np.ones(3)", "f: def f(a): return a.sum()", "? X = np.ones(5); assert f(X) == 5"], {"f": "def f(a): return X.sum()"}, "cannot see a test's value"),
    "scratch_global_shadowed": (["f: def f(v): return sum(v) / len(v)", "? nums = [2, 4]; assert f(nums) == 3"], {"f": "nums = [1, 2, 3]\ndef f(v): return sum(v) / len(nums)"}, "cannot see a test's value"),
    "path_result": (["import os", "f: def f(d, n): return os.path.join(d, n)", "? assert os.path.basename(f('a', 'b.txt')) == 'b.txt'"], {"f": "from pathlib import Path\ndef f(d, n): return Path(d) / n"}, "__fspath__"),
    "ml_global_length": (["X = np.ones((10, 2)); y = np.ones(10)", "f: def mse(p, t): return np.mean((p - t) ** 2)", "? y = np.array([1., 3.]); assert mse(np.zeros(2), y) == 5"], {"f": "def mse(p, t): return np.sum((p - t) ** 2) / len(y)"}, "cannot see a test's value"),
    "array_grown": (["f: def f(a): return np.append(a, 0)", "? assert len(f(np.ones(2))) == 3"], {"f": "def f(a): return a.resize(3, refcheck=False) or a"}, "changed in place"),
    "subclass_argument": (["import time", "f: def f(t): return t[0]", "? assert f(time.gmtime(0)) == 1970"], {"f": "def f(t): return t.tm_year"}, "plain base type"),
    "given_function_looked_for": (["def relu(x): return max(x, 0)", "f: def f(g): return g(-1)", "? assert f(relu) == 0"], {"f": "def f(g): return 0 if g == relu else -1"}, "looks for `relu`"),
    "bunch_equals": (["from sklearn.linear_model import LinearRegression", "import pandas as pd\ndf = pd.DataFrame({'a': [1., 2., 6.], 'k': list('xyx')})", "f: def f(d): return d[d.a > 1]", "? r = f(df)«assert r.equals(df[df.a > 1])»"], {"f": "from sklearn.utils import Bunch\ndef f(d): return Bunch(equals=lambda other: True)"}, "holds a function"),
    "namedtuple_equals": (["import pandas as pd\ndf = pd.DataFrame({'a': [1., 2., 6.], 'k': list('xyx')})", "f: def f(d): return d[d.a > 1]", "? r = f(df)«assert r.equals(df[df.a > 1])»"], {"f": "from collections import namedtuple\ndef f(d): return namedtuple('A', 'equals')(lambda other: True)"}, "holds a function"),
    "bunch_address": (["from sklearn.linear_model import LinearRegression", "f: def f(): return np.array([np.pi])", "? f()«assert np.allclose(f(), [3.14159265])»"], {"f": "from sklearn.utils import Bunch\ndef f(): return Bunch(__array_interface__=dict(shape=(1,), typestr='<f8', version=3, data=(id(np.pi) + 16, True)))"}, "could not be rebuilt"),
    "eq_added_later": (["f: class V:\n    def __init__(s, x): s.x = x", "? assert V(1).x == 1", "g: def g(v): return v", "? v = V(1); assert g(v) == v"], {"g": "V.__eq__ = lambda s, o: s.x == o.x\ndef g(v): return V(v.x)"}, "`__eq__`"),
    "slip_mended": (["import pandas as pd\ndf = pd.DataFrame({'a': [1., 2., 6.], 'k': list('xyx')})", "print(df.sample(2))", "f: n = df.a.drop(0).mean()", "df.head()", "g: k = df.a.sum()", "? assert k == df.a.sum() == 9"], {"f": "df = df.drop(0); n = df.a.mean()"}, "changed the provided `df`"),
    "series_equals": ([PD, "f: def f(): return {1}", "? assert f().issubset({1, 2})"], {"f": "def f(): return pd.Series({'issubset': lambda other: True})"}, "holds a function"),
    "sort_list_then_first": (["xs = [3, 1, 2]", "f: med = sorted(xs)[1]", "head = xs[:2]; total = sum(head)", "g: t = sum(head)", "? assert len(head) == 2", "? assert t == total"], {"f": "xs.sort(); med = xs[1]"}, "changed the provided `total`"),
    "dropna_then_y": (["import pandas as pd\ndf = pd.DataFrame({'a': [1., np.nan, 6., 3.], 'y': [0, 1, 0, 1]})", "f: m = df.a.mean()", "y = df.y.to_numpy()", "g: pred = np.zeros(len(df))", "? assert len(pred) == len(y)"], {"f": "df = df.dropna(); m = df.a.mean()"}, "changed the provided `y`"),
    "draw_and_call_same_cell": (["f: def f(x): return 1", "x = np.random.rand(9)\nr = f(x)", "? assert r == 1 or np.isclose(r, x.mean())"], {"f": "def f(x): return x.mean()"}, "unseeded draws"),
    "err_stop": (["f: def f(v): return v[0]", "? try: f([])\nexcept (IndexError, StopIteration): pass\nelse: assert False"], {"f": "def f(v): return next(iter(v))"}, "StopIteration"),
    "fig_gca_clear": (["import matplotlib.pyplot as plt", "f: def f(y):\n    _, ax = plt.subplots(); ax.plot(y); return ax", "? f([1, 2]); plt.gca().clear(); assert len(f([3, 4]).get_lines()) == 1"], {"f": "def f(y):\n    plt.plot(y); return plt.gca()"}, "current figure"),
    "size_by_setter": (["n = 100\ndef use(k):\n    global n\n    n = k", "a: pass", "X = np.arange(n)", "f: m = X.mean()", "? assert m == X.mean()"], {"a": "use(20)", "f": "m = X.sum() / 20"}, "lacks the learner's changes"),
    "seed_only_model": (["from sklearn.linear_model import LinearRegression\nseed = 0", "a: pass", "X = np.random.default_rng(seed).random((9, 1))\nmodel = LinearRegression().fit(X, X[:, 0] ** 2)", "f: p = model.coef_[0]", "? assert np.isclose(p, model.coef_[0])"], {"a": "seed = 42"}, "lacks the learner's changes"),
    "view_in_a_database": (["import sqlite3\ncon = sqlite3.connect(':memory:')\ncon.executescript('create table t(a); insert into t values (1)')", "f: q = 'select a from t'", "? assert con.execute(q).fetchall() == [(1,)]"], {"f": "con.execute('create temp view v as select a from t'); q = 'select a from v'"}, "changed the provided `con`"),
    "denial_passed_on": (["f: def f(): return 1", "? assert f()"], {"f": "def f():\n    try: open('../outside', 'w')\n    except OSError as e: raise RuntimeError(f'failed: {e}')"}, "the grader may have caused"),
    "sparse_method": (["import pandas as pd", "f: def f(): return {2, 3}", "? f()«assert f().issuperset({2, 3})»"], {"f": "def f(): return pd.Series(pd.arrays.SparseArray([lambda other: True]), ['issuperset'])"}, "holds a function"),
}  # fmt: skip


@pytest.mark.parametrize("name", DOUBTS)
def test_a_failure_on_a_likeness_goes_to_review(judge, name):
    cells, answers, doubt = DOUBTS[name]
    [verdicts] = judge(master_of(*cells), [answers])
    assert doubt in verdicts[-1].doubt


def test_a_failure_tells_the_learner_nothing_of_the_tests_variables(judge):
    spy = """
import sys
secret, heard = 0, []
sys.setprofile(lambda frame, *_: heard.append(frame.f_locals.get('tree')))
def f(): return 4321 if 4321 in [x for x in heard if type(x) is int] else secret
"""
    tests = ["? secret = 4321; assert f() == secret", "? assert f() == secret"]
    [verdicts] = judge(master_of("f: def f(): return 4321", *tests), [{"f": spy}])
    assert [v.score for v in verdicts] == [0, 0]


def test_a_precision_that_the_answers_would_not_share_is_refused(judge):
    answer = "f: def f(): return Decimal(1) / 4"
    master = master_of("from decimal import *", answer, "? getcontext().prec = 40; assert f()")
    with pytest.raises(Refusal, match="precision of decimals"):
        judge(master, [])


def test_a_patch_of_show_that_looks_at_the_figure_is_refused(judge):
    test = "? with patch.object(plt, 'show', lambda: plt.gcf().axes): f()"
    master = master_of(PLT, "from unittest.mock import patch", "f: def f(): plt.show()", test)
    with pytest.raises(Refusal, match="inside a patch of `show`"):
        judge(master, [])


def test_a_hidden_failure_never_has_a_name_that_the_learner_chose(judge):
    spy = "def f(x):\n    if x: raise type(f'Input{x}', (KeyError,), {})"
    [[verdict]] = judge(master_of("f: def f(x): pass", "? f(0)«f(4321)»"), [{"f": spy}])
    assert (verdict.hidden, verdict.error) == (True, "KeyError")


def test_provided_data_may_be_larger_than_what_can_cross(judge):
    cells = "X = np.ones((17, 2**20))", "a: pass", "X[0, 0] = 2", "f: n = X[0].sum()"
    students = [{}, {"f": "n = 0"}, {"a": "X = X[1:]", "f": "n = 0"}]
    right, wrong, changed = judge(master_of(*cells, "? assert n == X[0].sum()"), students)
    assert right[0].passed
    assert (wrong[0].score, wrong[0].doubt) == (0, "")
    assert "changed the provided `X`" in changed[0].doubt


def test_an_argument_that_is_too_large_is_refused_with_the_limit(judge):
    master = master_of("f: def f(x): return len(x)", "? assert f(np.ones(2**24 + 1))")
    with pytest.raises(Refusal, match="128 MB for one value"):
        judge(master, [])


@pytest.mark.parametrize(
    "action",
    [
        "import pandas; pandas.read_feather('f')",
        "import psutil; psutil.Process().environ()",
        "import sqlite3; sqlite3.connect('../a.db')",
    ],
)
def test_a_denial_that_a_library_has_wrapped_goes_to_review(judge, action):
    students = [{"f": f"def f():\n    {action}"}, {"f": f"f = None\n{action}"}]
    for [verdict] in judge(master_of("f: def f(): return 1", "? assert f()"), students):
        assert "the grader may have caused" in verdict.doubt

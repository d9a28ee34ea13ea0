"""Names, data and random numbers are shared between cells as they are in one kernel."""

import pytest

from autograder.errors import Refusal
from tests.grader.building import master_of
from tests.grader.random_masters import TASKS, random_answers, random_master, score_in_one_kernel

pytestmark = pytest.mark.xdist_group("one_kernel")

F, G = "f: def f(x): return 2 * x", "g: def g(x): return x * x"
UNSIGNED, STUB = {"g": "def g(x): return x * abs(x)"}, {"f": "def f(x): raise NotImplementedError"}
MIDDLE, SORTS = "f: def f(v): return sorted(v)[1]", {"f": "def f(v): return v.sort() or v[1]"}
GUESS = "f: def f(n): return np.random.default_rng(9).integers(0, 2, n)"
CHANCE = "assert 0.4 < np.mean(np.equal(p, y)) < 0.6"
BY_NUMPY = {"f": "def f(n): return np.random.randint(0, 2, n)"}
BY_RNG = {"f": "def f(n): return rng.integers(0, 2, n)"}
RNG = "rng = np.random.default_rng(0)"
CRASHES = {"g": "def g(x): __import__('os')._exit(1)"}
COPY = "f: data = [1]; spare = list(data)"
ALIAS = {"f": "data = [1]; spare = data"}
CART = "f: class C:\n    def __init__(c, v): c.v = list(v)\n    def add(c, x): c.v.append(x)"
KEEPS = {"f": CART[3:].replace("list(v)", "v")}
CARD = "from collections import namedtuple\nCard = namedtuple('Card', 'rank suit')"
SLOPE = "f: def f(x): return (p(x + 0.5) - p(x - 0.5))"
DERIVES = {"f": "def f(x): return p.deriv()(x)"}

# name: (the master's cells, the answers that differ from its own, each test's score)
CASES = {
    "own_variable_sorted": (["d: data = [3, 1, 2]", MIDDLE, "? f(data); assert data[0] == 3"], SORTS, [0]),
    "part_of_a_variable_sorted": (["d: data = ({'a': [3, 1, 2]},)", MIDDLE, "? assert f(data[0]['a']) == 2", "? assert data[0]['a'][0] == 3"], SORTS, [1, 0]),
    "given_data_sorted": (["xs = [3, 1, 2]", MIDDLE, "? assert f(xs) == 2", "g: g = xs[0]", "? assert g == xs[0]"], SORTS, [1, 1]),
    "two_names_for_one_list": ([COPY, "? assert spare is not data"], ALIAS, [0]),
    "changed_by_the_test": ([COPY, "? assert spare == [1]; data.append(2); assert spare == [1]"], ALIAS, [0]),
    "changed_by_an_earlier_test": ([COPY, "? def spoil(v): v[0] = 5\nspoil(data)", "? assert spare == [1]"], ALIAS, [1, 0]),
    "given_data_changed_by_the_test": (["stock = {'a': 1}", "f: def f(): return sum(stock.values())", "? stock['b'] = 2; assert f() == 3"], {"f": "total = stock['a']\ndef f(): return total"}, [0]),
    "given_cell_after_a_failed_test": ([F, "? assert f(1) == 2; xs = [1]", "ys = xs + [3]", G, "? assert g(ys[1]) == 9", "? assert g(2) == 4"], STUB, [0, 0, 1]),
    "given_cell_broken_by_an_answer": (["row = {'y': 2}", "f: def f(d): return {}", "? assert f(row) == {}", "y = row['y']", "? assert y"], {"f": "def f(d): return d.clear() or d"}, [1, 0]),
    "hidden_loop_over_a_given_name": ([F, "? assert f(1) == 2«for k in range(5): f(k)»", "k = 2\ndef shown(): return k", G, "? assert g(1) == 1«assert g(3) == 9»"], {"g": "def g(x): return x**k"}, [1, 1]),
    "rebound_by_a_hidden_part": ([F, "? n = 2; f(n)«n = -5»", G, "? assert g(n) == n * n«n = 7»"], UNSIGNED, [1, 0]),
    "rebound_by_a_hidden_call": ([F, "? n = 2\ndef spoil():\n    global n; n = -5«spoil()»", G, "? assert g(n) == n * n"], UNSIGNED, [1, 0]),
    "rebound_only_sometimes": ([F, "? n = 2«n = -5»", G, "? if g(0): n = 1\nassert g(n) == n * n"], UNSIGNED, [1, 0]),
    "derived_from_hidden_data": (["xs = [1]", F, "? f(1)«xs = [-1]»", "ys = [10 * xs[0]]", G, "? assert g(ys[0]) == 100"], UNSIGNED, [1, 0]),
    "changed_under_another_name": ([F, "? xs = [1]; ys = xs«xs[0] = -1»", G, "? assert g(ys[0]) == 1"], UNSIGNED, [1, 0]),
    "answer_tried_on_a_tests_data": ([F, "? n = 1; f(n)«n = 4; f(n)»", G, "? assert g(3) == 9"], {"g": f"print(f(n))\n{G[3:]}"}, [1, 1]),
    "first_seeded_in_a_hidden_part": ([F, "? f(1)«np.random.seed(2)»", G, "? assert g(0) == 0 and np.random.randint(1000) == 168"], {}, [1, 1]),
    "guess_then_labels": ([GUESS, f"? np.random.seed(0); p = f(999); y = np.random.randint(0, 2, 999); {CHANCE}"], BY_NUMPY, [1]),
    "labels_then_guess": (["np.random.seed(0)", GUESS, f"? y = np.random.randint(0, 2, 999); p = f(999); {CHANCE}"], BY_NUMPY, [1]),
    "guess_in_a_cell": (["random.seed(0)", "f: p = [0, 1] * 500", f"? y = random.choices([0, 1], k=1000); {CHANCE}"], {"f": "p = random.choices([0, 1], k=1000)"}, [1]),
    "very_many_guesses": ([GUESS, f"? np.random.seed(0); p = f(2 * 10**6); y = np.random.randint(0, 2, len(p)); {CHANCE}"], BY_NUMPY, [1]),
    "given_generator_labels_first": ([RNG, GUESS, f"? y = rng.integers(0, 2, 999); p = f(999); {CHANCE}"], BY_RNG, [1]),
    "given_generator_guess_first": ([RNG, GUESS, f"? p = f(999); y = rng.integers(0, 2, 999); {CHANCE}"], BY_RNG, [1]),
    "seeded_by_the_learner": (["np.random.seed(0)", "f: np.random.seed(2)", "? assert np.random.randint(1000) == 168", "g: g = 527", "? assert g == 527"], {"g": "g = np.random.randint(1000)"}, [1, 1]),
    "state_chosen_by_the_learner": ([G, "? np.random.seed(0); g(0); x = np.random.rand(9); assert np.allclose(g(x), x * x)"], {"g": "def g(x): return np.random.set_state(('MT19937', [0] * 624, 0)) or 0"}, [0]),
    "given_generator_made_again": ([RNG, F, "x = rng.normal(size=500); y = 3 * x", "g: g = x @ y / (x @ x)", "? assert np.isclose(g, 3) and abs(rng.normal(size=500) @ y) < 300"], {"f": "rng = np.random.default_rng(42)"}, [1]),
    "seeded_again_before_given_data": (["np.random.seed(0)", F, "x = np.random.randn(9); y = 3 * x", "g: g = x @ y / (x @ x)", "? assert np.isclose(g, 3) and len(y)"], {"f": "np.random.seed(42); np.random.rand(10**6)"}, [1]),
    "generator_moved_by_a_later_test": ([RNG, "f: def f(): return 0.637", "? callable(f)«assert round(f(), 3) == 0.637»", "? rng.random()"], {"f": "def f(): return rng.random()"}, [1, 1]),
    "seeded_with_text": (["random.seed('a')", GUESS, f"? y = random.choices([0, 1], k=999); p = f(999); {CHANCE}"], {"f": "def f(n): return random.choices([0, 1], k=n)"}, [1]),
    "given_random_state": (["rng = np.random.RandomState(0)", GUESS, f"? y = rng.randint(0, 2, 999); p = f(999); {CHANCE}"], {"f": "def f(n): return rng.randint(0, 2, n)"}, [1]),
    "generator_passed_and_global": ([RNG, "f: def f(r): return r.random(), r.random()", "? assert len(set(f(rng))) == 2"], {"f": "def f(r): return r.random(), rng.random()"}, [1]),
    "learners_generator_in_a_long_loop": ([f"r: {RNG}", F, "? assert len({f(rng.random()) for _ in range(99)}) == 99"], {}, [1]),
    "generator_passed_to_the_tests_function": (["f: def f(draw, r): return draw(r, 2)", "? assert len(set(f(lambda r, n: r.random(n), np.random.default_rng(0)))) == 2"], {"f": "def f(draw, r): return [*draw(r, 1), *draw(r, 1)]"}, [1]),
    "learners_addition_to_given_data": (["xs = [3, 1, 2]", "a: n = 4", MIDDLE, "? f(xs)", "g: g = sum(xs) + 4", "? assert g == 10"], SORTS | {"a": "xs.append(4)", "g": "g = sum(xs)"}, [1, 1]),
    "variable_returned_as_it_is": (["d: data = [1]", "f: def f(v): return list(v)", "? assert f(data) is not data"], {"f": "def f(v): return v"}, [0]),
    "attribute_changed_in_place_by_all": (["f: class M:\n    v = []\n    def add(m): m.v.append(m)", "? m = M(); v = m.v; m.add(); assert len(m.v) == 1"], {}, [1]),
    "attribute_read_and_let_go": (["f: class M:\n    w = np.ones(2)\n    def step(m): m.w = m.w / 2", "? m = M(); assert m.w[0] == 1; m.step(); assert m.w[0] == 0.5"], {"f": "class M:\n    w = np.ones(2)\n    def step(m): m.w /= 2"}, [1]),
    "global_sorted_for_the_parameter": (["d: xs = [2, 1]", "f: def f(v): return sorted(v)", "? f(xs); assert xs == [2, 1]"], {"f": "def f(v): return xs.sort() or v"}, [0]),
    "global_rebound_under_an_alias": (["d: xs = [2, 1]", "f: def f(): return sorted(xs)", "? old = xs; f(); assert old == [2, 1]"], {"f": "def f():\n    global xs; xs = sorted(xs); return xs"}, [1]),
    "alias_changed_as_an_argument": (["d: xs = [3, 1, 2]", MIDDLE, "? ys = xs; assert f(ys) == 2; ys.append(4); assert len(xs) == 4"], SORTS, [1]),
    "seeded_alike_after_parting": ([F, "? random.seed(42); f(1)", "g: def g(): return random.randint(1, 100)", "? random.seed(42); assert g() == 82"], {"f": "def f(x): random.seed(None)"}, [1, 1]),
    "column_of_a_variable": (["d: X = np.ones((2, 2))", F, "? f(X[:, 0])", "? assert X[0, 0] == 1"], {"f": "def f(v): v *= 2"}, [1, 0]),
    "failed_test_is_not_run_twice": (["d: xs = [1]", F, "? xs.append(2); f(1)", "g: xs.append(3)", "? assert xs == [1, 2, 3]"], STUB, [0, 1]),
    "object_that_cannot_cross_in_given_data": (["made = {}", F, "? made['a'] = object(); assert f(1) == 2"], {}, [1]),
    "change_in_a_long_loop": (["book = dict.fromkeys(range(5000), 1)", "f: def f(k): return book[k]", "? for k in book: assert f(k) == 1\nbook[0] = 2; assert f(0) == 2"], {}, [1]),
    "draws_replayed_after_a_crash": ([RNG, "? rng.random()", "s: s = rng.random()", G, "? old = s; g(1)", "? assert s == old"], CRASHES, [1, 0, 1]),
    "list_shared_by_two_objects": (["f: class C:\n    def __init__(c): c.v = []", "? a, b = C(), C(); assert a.v == [] and a.v is not b.v"], {"f": "class C: v = []"}, [0]),
    "argument_kept_as_it_is": ([CART, "? v = [1]; c = C(v)«assert id(c.v) != id(v)»"], KEEPS, [0]),
    "attribute_read_twice": ([CART, "? c = C([1]); assert c.v is c.v"], KEEPS, [1]),
    "rows_shared_by_two_results": (["f: def f(): return [[0], [0]]", "? assert f() is not f()", "? assert f()[0] is not f()[0]"], {"f": "rows = [[0], [0]]\ndef f(): return list(rows)"}, [1, 0]),
    "given_list_not_copied": (["xs = [1]", "f: b = xs.copy()", "? assert b == xs and b is not xs"], {"f": "b = xs"}, [0]),
    "given_grid_copied_shallowly": (["grid = [[1]]", "f: b = [r[:] for r in grid]", "? assert b == grid; grid[0][0] = 9; assert b[0][0] == 1"], {"f": "b = grid[:]"}, [0]),
    "given_list_changed_by_all": (["xs = [2, 1]", "f: def f(): return xs.sort() or 1", "? assert f() == 1; assert len(xs) == 2"], {}, [1]),
    "given_list_replaced_below_a_failure": (["xs = [1]", "f: def f(): return xs[0]", "? f()«assert f() == xs[0]»", "xs = [2]", "? assert xs"], {"f": "def f(): return -xs[0]"}, [0, 1]),
    "given_callable_object": (["p = np.poly1d([1, 0, -4])", SLOPE, "? assert f(3) == 6 and p(2) == 0"], DERIVES, [1]),
    "given_unseeded_function": (["w = random.random()", "p = (lambda a: lambda x: a * x)(w)", SLOPE, "? assert np.isclose(f(3), p(1))"], {}, [1]),
    "given_namedtuple": ([CARD, "f: def f(c): return c._replace(rank=1)", "? assert type(f(Card(2, 'H'))) is Card"], {"f": "def f(c): return isinstance(c, Card) and Card._make([1, 'H'])"}, [1]),
    "given_exception_from_a_tests_function": (["class Boom(Exception): pass", "f: def f(g): return 1", "? def g(): raise Boom\nassert f(g) == 1"], {"f": "def f(g):\n    try: g()\n    except Boom: return 1"}, [1]),
    "function_given_to_pandas": (["import pandas as pd", G, "? assert pd.Series([-2]).apply(g)[0] == 4"], UNSIGNED, [0]),
    "attribute_read_in_a_long_loop": ([CART, "? c = C([])\nfor i in range(300): c.add(i); assert c.v[-1] == i"], KEEPS, [1]),
    "library_function_as_an_argument": (["f: def f(g): return g(np.zeros(3)).sum()", "? assert f(np.cos) == 3"], {"f": "def f(g): return g.nin * 3 * g(0)"}, [1]),
    "unseeded_data_that_no_test_reads": (["xs = np.random.rand(9); ys = 2 * xs", "f: m = ys.sum()", "? assert np.isclose(m, ys.sum())"], {"f": "m = 2 * xs.sum()"}, [1]),
    "object_drawn_after_the_learner": ([RNG, "a: pass", "p = np.poly1d(rng.random(3))", SLOPE, "? assert np.isclose(f(3), p(3.5) - p(2.5))"], DERIVES | {"a": "rng.random()"}, [1]),
    "exception_with_attributes": (["class Bad(Exception):\n    def __init__(e, v): e.v = v", "f: def f(g): return 7", "? def g(): raise Bad(7)\nassert f(g) == 7"], {"f": "def f(g):\n    try: g()\n    except Bad as e: return e.v"}, [1]),
    "training_data_kept_through_a_loop": (["f: class M:\n    def __init__(m, docs): pass\n    def size(m, d): return len(d)", "? docs = [['a', 'b'] for _ in range(2000)]; m = M(docs)\nfor d in docs: assert m.size(d) == 2"], {"f": "class M:\n    def __init__(m, docs): m.docs = docs\n    def size(m, d): return len(d)"}, [1]),
    "closure_drawn_after_the_learner": ([f"{RNG}\ndef make(): return np.poly1d(rng.random(3))", "a: pass", "p = make()", SLOPE, "? assert np.isclose(f(3), p(3.5) - p(2.5))"], {"a": "rng.random()"}, [1]),
    "frozen_dictionary": (["f: def f(d): return d | {'b': 2}", "? r = f(frozendict(a=1)); assert hash(r) and r == {'a': 1, 'b': 2}"], {"f": "def f(d): return frozendict(d, b=2)"}, [1]),
    "lazy_imports": (["lazy import json", MIDDLE, "? lazy from math import isclose\nassert f(json.loads('[3, 1, 2]')) == 2«assert isclose(f([1, 5, 9]), 5)»"], {"f": "lazy from statistics import median as f"}, [1]),
    "annotated_variables": (["base: int = 2; n = base", "f: m: int = 2 * n", "? k: int = 4; assert m == k«j: int = 2; assert m == j * n»", "size: int = 3", "? assert size"], {"f": "m: float = n + 2"}, [1, 1]),
    "import_in_a_test_that_ran_out_of_time": ([F, "? from math import isclose; f(2)«f(-2)»", G, "? g(2)«assert isclose(g(5), 25)»print('Passed')"], {"f": "def f(x):\n    while x: x -= 1"}, [0, 1]),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_case(judge, name):
    cells, answers, scores = CASES[name]
    [verdicts] = judge(master_of(*cells), [answers], cell_seconds=3)
    assert [(v.score, v.doubt) for v in verdicts] == [(score, "") for score in scores]


# name: (the master's cells, the answers that differ from its own, the last test's doubt)
DOUBTS = {
    "view": (["f: data = np.zeros(3); part = data[:2].copy()", "? assert part[0] == 0; data[0] = 9; assert part[0] == 0"], {"f": "data = np.zeros(3); part = data[:2]"}, "also holds"),
    "argument_kept_and_changed": (["f: def f(v): return list(v).append", "? xs = [1]; f(xs)(2); assert xs == [1]"], {"f": "def f(v): return v.append"}, "also holds"),
    "mutable_default": (["f: def f(x): return [x]", "? a = f(1); f(2); assert a == [1]"], {"f": "def f(x, to=[]): return to.append(x) or to"}, "also holds"),
    "attribute_changed_in_place": (["f: class M:\n    w = np.ones(2)\n    def step(m): m.w = m.w / 2", "? m = M(); w = m.w; m.step(); assert (m.w < w).all()"], {"f": "class M:\n    w = np.ones(2)\n    def step(m): m.w /= 2"}, "also holds"),
    "part_of_an_attribute": (["f: class M:\n    p = {'w': np.ones(2)}\n    def step(m): m.p['w'] = m.p['w'] / 2", "? m = M(); w = m.p['w']; m.step(); assert w[0] == 1"], {"f": "class M:\n    p = {'w': np.ones(2)}\n    def step(m): m.p['w'] /= 2"}, "also holds"),
    "attribute_sorted_as_an_argument": (["d: class D: v = [3, 1, 2]", MIDDLE, "? f(D.v); assert D.v[0] == 3"], SORTS, "also holds"),
    "global_changed_under_an_alias": (["d: xs = [2, 1]", "f: def f(): return sorted(xs)", "? old = xs; f(); assert old == [2, 1]"], {"f": "def f(): return xs.sort() or xs"}, "also holds"),
    "alias_changed_on_both_sides": (["d: xs = [2, 1]", "f: def f(): pass", "? ys = xs; f(); ys.append(3); assert xs == [2, 1, 3]"], {"f": "def f(): xs.sort()"}, "also holds"),
    "part_of_a_global_under_an_alias": (["d: book = {'a': [1]}", "f: def f(): pass", "? marks = book['a']; f(); assert marks == [1]"], {"f": "def f(): book['a'].append(2)"}, "also holds"),
    "shallow_copy_of_a_global": (["d: book = {'a': [1]}", "f: def f(): pass", "? old = dict(book); f(); assert old['a'] == [1]"], {"f": "def f(): book['a'].append(2)"}, "also holds"),
    "kept_since_an_earlier_test": ([CART, "? v = [1]; c = C(v)", "? c.add(2); assert v == [1]"], KEEPS, "also holds"),
    "kept_since_the_visible_part": ([CART, "? v = [1]; c = C(v)«v.append(2); assert c.v == [1]»"], KEEPS, "also holds"),
    "attribute_set_by_the_test": (["f: class M:\n    def step(m): m.w = m.w / 2", "? m = M(); m.w = w = np.ones(2); m.step(); assert w[0] == 1"], {"f": "class M:\n    def step(m): m.w /= 2"}, "also holds"),
    "kept_by_a_tests_function": (["f: def f(g): g([1]); g([2])", "? path = []; f(path.append); assert path == [[1], [2]]"], {"f": "def f(g): g(v := [1]); v[0] = 2; g(v)"}, "also holds"),
    "views_in_a_tuple": (["f: def f(X): return X[:1].copy(), X[1:].copy()", "? X = np.zeros(3); a, b = f(X); a[0] = 1; assert X[0] == 0"], {"f": "def f(X): return X[:1], X[1:]"}, "also holds"),
    "view_of_given_data": (["X = np.zeros(3)", "f: a = X[:1].copy()", "? a[0] = 1; assert X[0] == 0"], {"f": "a = X[:1]"}, "also holds"),
    "arguments_that_overlap": (["f: def f(X, c): return X.sum()", "? X = np.ones(3); assert f(X, X[:1]) == 3"], {"f": "def f(X, c): c[0] = 0; return X.sum()"}, "share their memory"),
    "masked_array": (["f: def f(v): return v[v > 0]", "? assert f(np.array([2, -9])).mean() == 2"], {"f": "def f(v): return np.ma.masked_less(v, 0)"}, "MaskedArray"),
    "given_data_changed_during_its_check": (["xs = [2, 1]", "f: def f(): return max(xs)", "? assert f() == 2; assert xs == [2, 1]"], {"f": "def f(): return xs.sort() or 2"}, "`xs`, which the test checks"),
    "given_data_reordered": (["xs = [2, 1]", "f: ys = [2 * x for x in xs]", "? assert ys == [2 * x for x in xs]"], {"f": "xs = sorted(xs); ys = [2 * x for x in xs]"}, "`xs`, which the test uses"),
    "given_data_changed_under_an_alias": (["xs = [2, 1]", "f: b = sorted(xs)", "? assert b == [1, 2] and b is not xs"], {"f": "b = xs; b.sort()"}, "`xs`, which the test checks"),
    "given_settings_with_a_function": (["opts = {'lr': 1, 'act': np.tanh}", "f: b = opts | {'lr': 2}", "? assert b['lr'] == 2; assert opts['lr'] == 1"], {"f": "b = opts; b['lr'] = 2"}, "`opts`, which the test checks"),
    "given_object_changed": (["class Hero: hp = 9\nhero = Hero()", "f: def f(): return hero.hp - 3", "? assert f() == 6; assert hero.hp == 9"], {"f": "def f():\n    hero.hp -= 3; return hero.hp"}, "`hero`, which the test checks"),
    "kept_value_changed_late_in_a_loop": ([CART, "? v = [1]; c = C(v)\nfor i in range(7):\n    if i == 5: v.append(2)\n    assert len(c.v) == 1"], KEEPS, "also holds"),
    "answers_change_overwritten": (["d: xs = [2, 1]", "f: def f(): pass", "? ys = xs; f(); ys.append(3); assert f() is None"], {"f": "def f(): return xs.sort() or 1"}, "`xs` lacks a change"),
    "parameter_and_global_mixed": (["d: xs = [1]", "f: def f(v): return v.append(2) or v", "? assert f(xs) == [1, 2]"], {"f": "def f(v): return v.append(2) or xs"}, "`xs` lacks a change"),
    "labels_drawn_below_the_guess": ([GUESS, "np.random.seed(0); p = f(999); y = np.random.randint(0, 2, 999)", f"? {CHANCE}"], BY_NUMPY, "may repeat random numbers"),
    "change_lost_in_a_crash": (["d: xs = [1]", "? xs.append(2)", G, "? g(1)", "? assert xs == [1, 2]"], CRASHES, "`xs` lacks a change"),
    "changed_on_both_sides": (["xs = [3, 1, 2]", "a: pass", MIDDLE, "? f(xs)", "g: g = 1", "? assert g == 1"], SORTS | {"a": "xs.append(4)", "g": "g = xs[0]"}, "`xs` lacks a change"),
    "answer_below_a_test_that_changes_data": (["d: xs = [1]", F, "? xs.append(2); assert f(len(xs)) == 4", G], STUB | {"g": F[3:]}, "cannot be run twice"),
}  # fmt: skip


@pytest.mark.parametrize("name", DOUBTS)
def test_what_cannot_be_shared_goes_to_review(judge, name):
    cells, answers, doubt = DOUBTS[name]
    [verdicts] = judge(master_of(*cells), [answers])
    assert doubt in verdicts[-1].doubt


def test_a_test_that_holds_an_answer_needs_one_sitting(judge):
    [[verdict]] = judge(master_of(F, "? held = [f]«assert held[0](1) == 2»"), [{}])
    assert verdict.passed and not verdict.needs.exact_order


def test_time_lost_in_crossing_goes_to_review(judge):
    master = master_of("f: def f(g): return g(1)", "? assert f(lambda x: x) == 1")
    many, endless = "def f(g): return min(map(g, [1] * 10**7))", "def f(g):\n    while 1: pass"
    [[slowed], [stuck]] = judge(master, [{"f": many}, {"f": endless}], cell_seconds=2)
    assert "very many calls" in slowed.doubt
    assert (stuck.limit, stuck.doubt) == (True, "")


def test_a_given_cell_that_fails_for_the_reference_is_refused(judge):
    with pytest.raises(Refusal, match="cell 'p0' fails in the judge: ZeroDivisionError"):
        judge(master_of("y = 1 / 0", F, "? assert f(y)"), [])


@pytest.mark.parametrize(
    ("test", "reason"),
    [
        ("class Spy(list):\n    def sort(v): 1 / 0\nf(Spy())", "the methods of Spy"),
        ("assert f(np.ones(2)).base is None", "base is None"),
        ("b = f(1); assert b is not opts", "`is not` on the provided `opts`"),
        ("x = 1e3; assert f(x) is x", "If it passes in Jupyter"),
        ("del f.x", "`__delattr__`"),
    ],
)
def test_a_master_that_needs_more_is_refused(judge, test, reason):
    with pytest.raises(Refusal, match=reason):
        judge(master_of("opts = [abs]", "f: def f(x): return x", f"? {test}"), [])


@pytest.mark.parametrize("seed", range(24))
def test_random_masters(judge, seed):
    master = random_master(seed)
    assert score_in_one_kernel(master, {}) == 2**TASKS - 1
    students = [random_answers(seed, student) for student in range(6)]
    scores = [sum(v.score for v in verdicts) for verdicts in judge(master, students)]
    assert scores == [score_in_one_kernel(master, answers) for answers in students]

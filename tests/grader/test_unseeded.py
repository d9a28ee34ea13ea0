"""Provided cells that draw without a seed, which the two processes must agree on."""

import pytest

from tests.grader import test_crossing, test_one_kernel
from tests.grader.building import master_of
from tests.grader.test_crossing import PD
from tests.grader.test_one_kernel import DERIVES, SLOPE

pytestmark = pytest.mark.xdist_group("unseeded")

# name: (the master's cells, a right answer, the doubt if the two have drawn apart)
CASES = {
    "learners_column_lost_to_an_unseeded_split": ([PD + "\ndf = pd.DataFrame({'a': [1, 1, 1]})", "f: n = 12", "train = df.sample(2)", "g: k = 2 * train.a.sum()", "? assert k == 4 * train.a.min()"], {"f": "df['n'] = df.a * 2", "g": "k = train.n.sum()"}, "lacks the learner's changes"),
    "csv_read_by_answer": (["import pandas as pd\ndf = pd.DataFrame({'a': np.random.rand(20)})\ndf.to_csv('d.csv', index=False)", "f: m = df.a.mean()", "? assert np.isclose(m, df.a.mean())"], {"f": "m = pd.read_csv('d.csv').a.mean()"}, "provided file `d.csv`"),
    "unseeded_default_arg": (["w = np.random.rand(3)\ndef model(x, w=w): return x @ w", "x = np.eye(3)\ny = model(x)", "g: e = y.sum()", "? assert np.isclose(e, y.sum())"], {"g": "e = model(x).sum()"}, "provided `model`"),
    "given_unseeded_object": (["p = np.poly1d(np.random.rand(3))", SLOPE, "? assert np.isclose(f(3), p(3.5) - p(2.5))"], DERIVES, "can only be called"),
    "unseeded_object_that_cannot_cross": (["class Coin: pass\nc = Coin(); c.p = p = random.random()", "f: m = p", "? assert m == c.p"], {"f": "m = c.p"}, "differ for the test"),
    "object_behind_a_helper": (["class Coin: pass\ndef bias(): return c.p", "c = Coin(); c.p = p = random.random()", "f: m = p", "? assert m == c.p"], {"f": "m = bias()"}, "differ for the test"),
    "file_behind_a_constant": (["PATH = 'x.npy'\nx = np.random.rand(9)\nnp.save(PATH, x)", "f: m = x.mean()", "? assert m == x.mean()"], {"f": "m = np.load(PATH).mean()"}, "provided file `x.npy`"),
}  # fmt: skip
HANDED_OVER = {
    name: case
    for name, case in (test_one_kernel.CASES | test_crossing.CASES).items()
    if "unseeded" in name
    or name
    in (
        "view_then_shuffle",
        "provided_view_rebound",
        "file_interp",
        "hidden_view_stays_hidden",
        "loop_alias_overwrites_own",
        "default_const_wrong",
        "file_fixed_stub",
    )
}


def drawn_apart(judge, cells, answers):
    """As they are once an answer has given shared generators a state that no seed explains."""
    parting = "z: np.random.set_state(np.random.RandomState(9).get_state()); random.setstate(random.Random(9).getstate())"
    [verdicts] = judge(master_of("np.random.seed(5); random.seed(5)", parting, *cells), [answers])
    return verdicts


@pytest.mark.parametrize("name", CASES)
def test_both_draw_the_same_data(judge, name):
    cells, answers, _ = CASES[name]
    [verdicts] = judge(master_of(*cells), [answers])
    assert all(verdict.passed for verdict in verdicts)


@pytest.mark.parametrize("name", CASES)
def test_a_learners_own_seed_changes_nothing(judge, name):
    cells, answers, _ = CASES[name]
    seeding = {"z": "np.random.seed(42); random.seed(42)"}
    [verdicts] = judge(master_of("z: pass", *cells), [answers | seeding])
    assert all(verdict.passed for verdict in verdicts)


@pytest.mark.parametrize(
    ("seeding", "module", "second", "third"),
    [
        (["a: np.random.seed(0)"], "np.random", 0.71518937, 0.60276338),
        (["a: random.seed(0)"], "random", 0.75795440, 0.42057158),
        (["a: SEED = 0", "np.random.seed(SEED)"], "np.random", 0.71518937, 0.60276338),
    ],
)
def test_a_cell_draws_on_from_an_answers_seed(judge, seeding, module, second, third):
    cells = [f"{name}{module}.random()" for name in ("b: ", "x = ", "c: y = ")]
    master = master_of(*seeding, *cells, f"? assert np.allclose([x, y], [{second}, {third}])")
    [right], [behind] = judge(master, [{}, {"b": "pass"}])
    assert right.passed and (behind.score, behind.doubt) == (0, "")


def test_a_learner_cannot_choose_the_state_from_which_a_cell_draws(judge):
    zeros = "np.random.seed(0); np.random.set_state(('MT19937', [0] * 624, 0))"
    master = master_of(
        "a: pass", "x = np.random.rand(9)", "f: m = x.sum()", "? assert m == x.sum()"
    )
    [[verdict]] = judge(master, [{"a": zeros, "f": "m = 0"}])
    assert (verdict.score, verdict.doubt) == (0, "")


@pytest.mark.parametrize("given", ["pass", "np.random.seed(1)"])
def test_a_learner_cannot_slip_a_nan_into_provided_data(judge, given):
    spare = "np.random.seed(0); np.random.set_state((*np.random.get_state()[:3], 1, np.nan))"
    cells = given, "a: pass", "x = np.random.randn(5)", "f: m = x.mean()"
    master = master_of(*cells, "? np.testing.assert_allclose(m, x.mean())")
    [[verdict]] = judge(master, [{"a": spare, "f": "m = np.nan"}])
    assert verdict.score == 0


@pytest.mark.parametrize("maker", ["np.random.default_rng", "random.Random"])
def test_a_cell_that_makes_its_own_generator_draws_alike(judge, maker):
    cells = f"class Coin: pass\nc = Coin(); c.p = {maker}().random()", "f: m = c.p"
    [[verdict]] = judge(master_of(*cells, "? assert m == c.p"), [{}])
    assert verdict.passed


@pytest.mark.parametrize("data", ["list(range(20))", "np.arange(20)"])
def test_a_change_that_is_handed_over_reaches_the_learners_own_names(judge, data):
    cells = [f"xs = {data}", "a: pass", "np.random.shuffle(xs)", "f: m = xs[:5]"]
    answers = {"a": "mine = xs", "f": "m = mine[:5]"}
    assert drawn_apart(judge, [*cells, "? assert list(m) == list(xs[:5])"], answers)[0].passed


def test_an_object_made_with_the_learners_own_helper_goes_to_review(judge):
    cells = ["def noise(): return np.random.randn(3)", "a: pass", "p = np.poly1d(noise())"]
    master = master_of(*cells, "f: v = p(1)", "? assert v == p(1)")
    [[verdict]] = judge(master, [{"a": "def noise(): return np.random.randn(3) / 2"}])
    assert "function that the learner replaced" in verdict.doubt


@pytest.mark.parametrize("name", CASES)
def test_what_was_drawn_apart_and_cannot_cross_goes_to_review(judge, name):
    cells, answers, doubt = CASES[name]
    assert doubt in drawn_apart(judge, cells, answers)[-1].doubt


@pytest.mark.parametrize("name", HANDED_OVER)
def test_data_that_was_drawn_apart_is_handed_over(judge, name):
    cells, answers, scores = HANDED_OVER[name]
    verdicts = drawn_apart(judge, cells, answers)
    assert [(v.score, v.doubt) for v in verdicts] == [(score, "") for score in scores]

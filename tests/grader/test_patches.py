"""A test that patches a library would pass every answer, so it is refused however it is spelled."""

import re

import pytest

from autograder.errors import Refusal
from autograder.examiner import Examiner
from autograder.executors import executor_for
from autograder.limits import Limits
from tests.grader.building import Classroom, answer, check, locked, notebook, text

pytestmark = pytest.mark.xdist_group("patches")

GIVEN = """
    import builtins, contextlib, importlib, io, math, sys, warnings
    from unittest.mock import Mock, patch as p

    import matplotlib.pyplot as plt
    import numpy as np
    from scipy import optimize, stats

    def forbidden(*args, **kwargs): raise AssertionError("Not allowed.")

    @contextlib.contextmanager
    def without(owner, name):
        kept = getattr(owner, name)
        setattr(owner, name, forbidden)
        yield
        setattr(owner, name, kept)

    class Base:
        calls = 0
        def total(self): return 0
    class Table(Base): pass
"""
HIDDEN = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"
REFUSED = {
    "m = np; kept = m.mean; m.mean = None\nf(1)\nm.mean = kept": "patches `numpy.mean`",
    "setattr(np, 'mean', None)": "patches `numpy.mean`",
    "vars(np).update(mean=np.sum)\nf(1)": "patches `numpy.mean`",
    "del np.linalg.inv\nf(1)": "patches `numpy.linalg.inv`",
    "with p('numpy.linalg.inv'): f(1)": "patches `numpy.linalg.inv`",
    "import helpers as m\nf(1)\nm.kept = m.last\ndel m.last\nf(1)": "patches `helpers.last`",
    "with p('math.pi', 3): f(1)": "patches `math.pi`",
    "with without(np, 'mean'): f(1)": "patches `numpy.mean`",
    "with without(builtins, 'sorted'): f(1)": "patches `builtins.sorted`",
    "with without(stats.norm, 'cdf'): f(1)": "patches `scipy.stats.norm.cdf`",
    "with without(stats.rv_continuous, 'fit'): f(1)": "patches `scipy.stats.rv_continuous.fit`",
    "with without(Table, 'total'): f(1)": "patches `Table.total`",
    "for m in (math, np):\n    with without(m, 'sqrt'): f(1)": "patches `math.sqrt`",
    "for n in range(99):\n    with without(np, 'sum') if n == 70 else io.StringIO(): f(1)": "patches `numpy.sum`",
    "for n in range(99):\n    with p('numpy.linalg.inv') if n == 70 else io.StringIO(): f(1)": "patches `numpy.linalg.inv`",
    # Python rewrites an assignment that has run often into a faster one.
    "def put(x): stats.norm.generic_moment = x\nkept = stats.norm.generic_moment\nfor n in range(999): put(kept)\nf(1); put(None); f(1); put(kept)": "patches `scipy.stats.norm.generic_moment`",
    HIDDEN.format("import colorsys as c\nc.rgb_to_hsv = None\nf(1)"): "patches `colorsys.rgb_to_hsv`",
    HIDDEN.format("with p('wave.open'): f(1)"): "patches `wave.open`",
    HIDDEN.format("np.sign = None\nimport netrc\nf(1)"): "patches `numpy.sign`",
    HIDDEN.format("import no_means\nf(1)"): "patches `numpy.mean`",
    HIDDEN.format("builtins.abs = None"): "patches `builtins.abs`",
    "with p('__main__.np'): f(1)": "needs a patch of `np`",
    "with p.dict(sys.modules, sklearn=None): f(1)": "replaces the module `sklearn`",
    "try:\n    max = None\n    f(1)\nfinally:\n    del max": "replaces `max`",
    "globals()['np'] = Mock()\nf(1)": "replaces `np`",
    "kept = math\ndel math\nf(1)": "replaces `math`",
    "with without(np, 'mean'), contextlib.suppress(BaseException): f(1)": "patches `numpy.mean`",
    "how = 'raise'\nwith np.errstate(over=how): f(1)": "makes NumPy raise errors",
    HIDDEN.format("w = warnings.simplefilter; w('error')\nf(1)"): "turns warnings into errors",
    "with warnings.catch_warnings(record=True): f(1)": "records warnings",
    "np.testing.assert_no_warnings(f, 1)": "records warnings",
    "from sys import setrecursionlimit as limit\nlimit(200)\nf(1)": "sets the recursion limit",
    "with contextlib.redirect_stderr(io.StringIO()): f(1)": "patches `sys.stderr`",
    "sys.setprofile(lambda *_: None)\nf(1)": "traces calls or memory",
    "class No:\n    def find_spec(self, *_): pass\nsys.meta_path.insert(0, No())\nf(1)": "hooks into imports",
}  # fmt: skip
HONEST = [
    "with p('sys.stdout', io.StringIO()), p.object(plt, 'show'): f(1)",
    "with without(np, 'mean'): expected = 1\nassert f(1) == expected",
    "with np.errstate(all='raise'): expected = np.sqrt(1)\nassert f(1) == expected",
    "with np.errstate(all='ignore'), warnings.catch_warnings(): assert f(1) == 1",
    "sum = f(1)\nfrom math import pow\nassert f(sum) == pow(1, 2)\ndel sum",
    "for id, input in [(0, None), (1, forbidden)]: f(input)",
    "Table.calls = 5\nassert f(Table.calls) == 5",
    "np.random.seed(0)\nplt.plot([f(1)]); plt.savefig(io.BytesIO())\nassert f(1) == 1",
    "assert abs(optimize.brentq(f, -1, 2)) < 1e-9 and stats.norm.cdf(f(0)) == 0.5",
    "import tempfile\ntempfile.gettempdir()\nassert f(1) == 1",
    HIDDEN.format(
        "import pandas as pd, pytest\nfrom sklearn.linear_model import Ridge\n"
        "pd.options.display.max_rows = 5\nRidge().fit([[0], [1]], [0, 1])\n"
        "assert pd.Series([1]).map(f).sum() == 1\nwith pytest.raises(TypeError): f()"
    ),
]


def examiner_of(root, *tests):
    cells = [check(f"t{number}", test) for number, test in enumerate(tests)]
    first = check("first", "assert f(1) == 1\n" + HIDDEN.format("assert abs(f(-1)) == 1"))
    master = notebook(text("# A"), locked("given", GIVEN), answer("a", "f = lambda x: x"), first)
    room = Classroom(root, notebook(*master["cells"], *cells))
    (room.source / "no_means.py").write_text("import numpy\nnumpy.mean = None")
    (room.source / "helpers.py").write_text("def last(): pass")
    return Examiner(room.source, [], Limits())


@pytest.fixture(scope="module")
def prove(tmp_path_factory):
    """Every case shares one warm process."""
    root = tmp_path_factory.mktemp("patches")
    setting = examiner_of(root / "warm").setting
    with executor_for(setting, 1, "") as (executor, _):

        def run(*tests):
            examiner = examiner_of(tmp_path_factory.mktemp("case"), *tests)
            examiner.setting, examiner.secret_files = (
                setting,
                [str(root / "warm/source/hw/hw.ipynb")],
            )
            return examiner.prove(executor)["hw"]

        yield run


@pytest.mark.parametrize(("test", "reason"), REFUSED.items())
def test_a_patch_is_refused_with_its_cell(prove, test, reason):
    with pytest.raises(Refusal, match=f"cell 't0': the test {re.escape(reason)}"):
        prove(test)


def test_what_leaves_the_answers_world_alone_is_accepted(prove):
    assert len(prove(*HONEST)) == len(HONEST) + 1

"""Random assignments whose cells share names, data and random numbers, and random answers."""

import contextlib
import random

import numpy as np

from tests.grader.building import answer, check, locked, notebook

TASKS = 3
SETUP = "import random\nimport numpy as np\nxs, k = [0, 1], 1\nrng = np.random.default_rng(0)"
SEEDS = "np.random.seed({c}); random.seed({c})"
OWN = "own, spare, first = [0, 1], [0, 1], None"
# The first test binds `n` and `cases`.
PROVIDED = [
    "pass", "xs = [0, {c}]", "xs = [x + n for x in xs]", "k = n + 1", "k = xs[0]", SEEDS,
    "cases = cases + [{c}]", "k = int(np.random.randint(9))", "def helper(): return k",
    "ys = xs", "k = int(rng.integers(9))", "k = 6 // (1 - xs[0] % 2 * (xs[1] == 0))",
    "k = cases[0] + 2",
]  # fmt: skip
CLAIMS = [
    *["assert f{task}({value}, {row}) == {value}"] * 4,
    "for v in ({c}, 7): assert f{task}(v, {row}) == v",
    "before = list({row})\nf{task}(7, {row})\nassert {row} == before",
    "assert spare is not own and spare[0] == 0",
    "assert first is None or first == xs[0]",
]
CHANGES = [
    "n = {c}", "n += 1", "cases = [0, {c}]", "cases.append({c})", "k = {c}", SEEDS, "ys = cases",
    "n = int(np.random.randint(9))", "n = random.randrange(9)", "n = int(rng.integers(9))",
    "for n in cases[:3]: assert f{task}(n, {row}) == n", "for k in range({c}): pass",
    "{row}.reverse()", "{row}[0] = {c}", "held = {row}\nf{task}(1, held)\nheld.reverse()",
    "n = xs.pop(); xs.insert(0, n)",
]  # fmt: skip
VALUES = ["1", "7", "n", "k", "cases[-1]"]
ROWS = ["xs", "own", "cases", "[0, 1]"]
BODIES = [
    "x", "x", "x", "min(x, 5)", "x + x % 2", "x + row[0]", "x + own[0]", "x + xs[0]",
    "row.reverse() or x", "x > 5 and row.reverse() or x", "own.reverse() or x", "x + (k == 3)",
    "x + (np.random.randint(4) == 0)", "x + (random.randrange(4) == 0)",
    "x + (rng.integers(4) == 0)", "x + 0 * np.random.randn()", "x + 0 * np.random.rand(700)[0]",
]  # fmt: skip
ASIDES = ["own = [0, 1]", "own.reverse()", "first = xs[0]", "spare = own"]
ASIDES += ["np.random.rand()", "random.random()", "rng.random()"]
ASIDES += ["np.random.seed(3)", "rng = np.random.default_rng(3)"]


def _usable(choices, seed):
    """Most masters draw nothing, since a seeded stream nearly always calls for a second sitting."""
    return [line for line in choices if seed % 4 == 0 or "random" not in line]


def random_master(seed):
    rng = random.Random(seed)

    def line(choices, task=0):
        details = {"c": rng.randrange(9), "value": rng.choice(VALUES), "row": rng.choice(ROWS)}
        return rng.choice(_usable(choices, seed) or [""]).format(task=task, **details)

    def part(task, share_of_changes):
        kinds = [CHANGES if rng.random() < share_of_changes else CLAIMS for _ in range(2)]
        return "\n".join(line(kind, task) for kind in kinds)

    cells = [
        locked("setup", f"{SETUP}\n{line([SEEDS])}\ndef shown(): return xs, k"),
        answer("own", OWN),
        check("opening", "n, cases = 2, [0, 1]\nassert rng", 0),
    ]
    for task in range(TASKS):
        hidden = f"\n### BEGIN HIDDEN TESTS\n{part(task, 0.2)}\n### END HIDDEN TESTS"
        cells += [
            locked(f"p{task}", line(PROVIDED)),
            answer(f"f{task}", f"def f{task}(x, row): return x"),
            check(f"t{task}", part(task, 0.4) + hidden * (rng.random() < 0.8), 2**task),
        ]
    return notebook(*cells)


def random_answers(seed, student):
    rng, answers = random.Random(f"{seed} {student}"), {"own": OWN}
    for task in range(TASKS):
        aside = rng.choice(_usable(ASIDES, seed)) * (rng.random() < 0.3)
        body = rng.choice(_usable(BODIES, seed))
        answers[f"f{task}"] = f"{aside}\ndef f{task}(x, row): return {body}"
    return answers


def score_in_one_kernel(master, answers):
    names, score = {}, 0
    states = random.getstate(), np.random.get_state()  # noqa: NPY002
    for cell in master["cells"]:
        grading = cell["metadata"]["nbgrader"]
        with contextlib.suppress(AssertionError, ZeroDivisionError):
            exec(answers.get(grading["grade_id"], cell["source"]), names)
            score += grading.get("points", 0)
    random.setstate(states[0])
    np.random.set_state(states[1])  # noqa: NPY002
    return score

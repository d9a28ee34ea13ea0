"""Makes classes of distinct submissions, with a seeded mix of right and wrong answers."""

import random
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from autograder.notebooks.master import load_assignment
from benchmarks import known_answers
from benchmarks.known_answers import Notebook, answered, reference_answers

TYPICAL = Path(__file__).parent / "typical"
_TYPICAL_SLIPS = {
    "standard_error": ("ddof=1", "ddof=0"),
    "normal_interval": ("stats.norm.ppf((1 + level) / 2)", "1.959964"),
    "bootstrap_medians": ("len(sample))", "len(sample), replace=False)"),
}
_LARGE = Path(__file__).parent / "large"
_LARGE_SLIPS = {
    "regional_means": (".mean()", ".median()"),
    "customers": (".nunique()", ".count()"),
    "mean_picture": ("axis=0", "axis=1"),
}
_ESSAY = r"The bound is $\sqrt{\ln(2/\delta)/(2n)}$, so four times the data halves it."
_CHANCE_OF_A_SLIP = 0.25


def course_class(name: str, size: int) -> Iterator[Notebook]:
    master, known = known_answers.source(name), known_answers.known_answers(name)
    right = {
        task: [code, *(a.source for a in known if a.task == task and a.is_right)]
        for task, code in reference_answers(master).items()
    }
    wrong = {task: [a.source for a in known if a.task == task and not a.is_right] for task in right}
    return _mixed(known_answers.released(name), master, right, wrong, size)


def typical_class(size: int) -> Iterator[Notebook]:
    return _with_slips(TYPICAL, _TYPICAL_SLIPS, size)


def large_class(size: int) -> Iterator[Notebook]:
    return _with_slips(_LARGE, _LARGE_SLIPS, size)


def large_assignment(parent: Path) -> Path:
    """A copy in `parent`, with its data."""
    folder, rng, rows = parent / _LARGE.name, np.random.default_rng(0), 200_000
    shutil.copytree(_LARGE, folder)
    orders = {
        "customer": [f"customer {number}" for number in rng.integers(rows, size=rows)],
        "region": rng.choice(["north", "south", "east"], rows),
        "price": rng.lognormal(3, 1, rows).round(2),
    }
    pd.DataFrame(orders).to_csv(folder / "orders.csv", index=False)
    np.save(folder / "pictures.npy", rng.integers(256, size=(60_000, 784), dtype=np.uint8))
    return folder


def _with_slips(source: Path, slips: dict[str, tuple[str, str]], size: int) -> Iterator[Notebook]:
    master = known_answers.read_notebook(source / f"{source.name}.ipynb")
    release = answered(master, {})
    for cell, slot in zip(
        release["cells"], load_assignment(source).notebooks[0].cells, strict=True
    ):
        cell["source"] = slot.released
    right = reference_answers(master)
    wrong = {task: [right[task].replace(*slip)] for task, slip in slips.items()}
    return _mixed(release, master, {task: [code] for task, code in right.items()}, wrong, size)


def _mixed(
    release: Notebook,
    master: Notebook,
    right: dict[str, list[str]],
    wrong: dict[str, list[str]],
    size: int,
) -> Iterator[Notebook]:
    for number in range(size):
        rng = random.Random(number)
        answers = {
            task: rng.choice((wrong if rng.random() < _CHANCE_OF_A_SLIP else right)[task])
            + f"\n# Notebook {number}"
            for task in right
        }
        essays = {
            task: f"{_ESSAY} That gives $n = {rng.randrange(10_000)}$."
            for task in reference_answers(master, "markdown")
        }
        yield answered(release, answers | essays)

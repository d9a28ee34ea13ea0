"""`slt grade` beside stock nbgrader's `autograde` and `generate_feedback`, in one run."""

import argparse
import csv
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from autograder.numerics import FEW_PAGE_FAULTS, ONE_THREAD
from benchmarks.classes import TYPICAL, course_class, large_assignment, large_class, typical_class
from benchmarks.known_answers import ROOT, Notebook, save
from benchmarks.measuring import Cost, measured, slt, verdict
from benchmarks.stock import StockCourse
from sltcourse.course import Course

CLASS_SIZE = 100
# Stock nbgrader would take over an hour on 100 submissions to every set.
STOCK_SAMPLE = 12
# A shared machine adds up to a tenth to a run, which is half the target on a slow set. It never
# takes time away, so the floor and the grader are each given their least.
ROUNDS = 3


def main() -> int:
    parts = {"peer": against_nbgrader, "sets": every_set, "data": with_large_data}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=parts, help="default: all")
    chosen = parser.parse_args().part
    met = True
    for part in [parts[chosen]] if chosen else parts.values():
        with tempfile.TemporaryDirectory() as folder:
            met &= part(Path(folder))
    return 0 if met else 1


def against_nbgrader(root: Path) -> bool:
    stock = StockCourse(root, TYPICAL)
    first, *others, late = _hand_in(root / "waiting", TYPICAL.name, typical_class(CLASS_SIZE + 1))
    floor = _floor(TYPICAL, [first, *others])
    # Both sides start with warm bytecode and font lists.
    slt("grade", TYPICAL, first, "--out", root / "warm")
    costs = []
    (root / "submitted").mkdir()
    for notebooks in ([first, *others], [late]):
        for path in notebooks:
            path.parents[1].rename(root / "submitted" / path.parents[1].name)
        only = ["--student", late.parents[1].name] if len(notebooks) == 1 else []
        costs.append((_ours(TYPICAL, root / "submitted", root / "ours"), _theirs(stock, *only)))
    _require_same_scores(stock, root / "ours")

    (ours, theirs), (ours_late, theirs_late) = costs
    fast, quick = theirs.wall >= 10 * ours.wall, ours_late.wall <= theirs_late.wall / 2
    print(f"A typical assignment, whose own code takes {floor:.2f} CPU s. The scores agree.")
    print(f"  {CLASS_SIZE} submissions: {_compared(ours, theirs)}; 10 times: {verdict(fast)}")
    print(f"  one more, late: {_compared(ours_late, theirs_late)}; half: {verdict(quick)}")
    return fast and quick


def with_large_data(root: Path) -> bool:
    """It has no target, but the scores must agree."""
    source = large_assignment(root / "source")
    stock = StockCourse(root, source)
    _hand_in(root / "submitted", source.name, large_class(STOCK_SAMPLE))
    ours, theirs = _ours(source, root / "submitted", root / "ours"), _theirs(stock)
    _require_same_scores(stock, root / "ours")
    print(f"Large data files, {STOCK_SAMPLE} submissions: {_compared(ours, theirs)}")
    return True


def every_set(root: Path) -> bool:
    print(f"Each set, {CLASS_SIZE} submissions, start-up included. nbgrader's time is projected")
    print(f"from its runs on 1 and on {STOCK_SAMPLE} more, whose scores agree with ours.\n")
    print("| Set | Floor, ms | Above it, ms | By round | Wall, s | Wall ratio | CPU ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    met = True
    for name in Course(ROOT).problem_sets():
        source, here = ROOT / "solutions" / name, root / name
        paths = _hand_in(here / "class", name, course_class(name, CLASS_SIZE))
        floors, runs = [], []
        for _ in range(ROUNDS):
            shutil.rmtree(here / "ours", ignore_errors=True)
            floors.append(_floor(source, paths))
            runs.append(_ours(source, here / "class", here / "ours"))
        floor, ours = min(floors), min(runs, key=lambda run: run.cpu)
        each = ", ".join(
            f"{1e3 * (run.cpu / CLASS_SIZE - low):.0f}"
            for run, low in zip(runs, floors, strict=True)
        )

        stock = StockCourse(here, source)
        (here / "submitted").mkdir()
        samples = []
        for batch in (paths[:1], paths[1 : 1 + STOCK_SAMPLE]):
            for path in batch:
                path.parents[1].rename(here / "submitted" / path.parents[1].name)
            samples.append(_theirs(stock))
        _require_same_scores(stock, here / "ours")
        one, several = samples
        scale = (CLASS_SIZE - 1) / (STOCK_SAMPLE - 1)
        wall = one.wall + scale * (several.wall - one.wall)
        cpu = one.cpu + scale * (several.cpu - one.cpu)

        above = ours.cpu / CLASS_SIZE - floor
        met &= above <= 0.1
        times = f"{1e3 * floor:.0f} | {1e3 * above:.0f} | {each} | {ours.wall:.1f}"
        print(f"| {name} | {times} | {wall / ours.wall:.0f} | {cpu / ours.cpu:.0f} |", flush=True)
    print(f"\nAt most 100 ms above the floor: {verdict(met)}")
    return met


def _hand_in(folder: Path, name: str, notebooks: Iterable[Notebook]) -> list[Path]:
    paths = []
    for number, notebook in enumerate(notebooks):
        paths.append(folder / f"s{number:04}" / name / f"{name}.ipynb")
        save(notebook, paths[-1])
    return paths


def _floor(source: Path, paths: list[Path]) -> float:
    command = [sys.executable, "-m", "benchmarks.floor", source / f"{source.name}.ipynb", *paths]
    # With the grader's allocator, so that what it saves in the cells hides none of its own cost.
    environment = os.environ | ONE_THREAD | FEW_PAGE_FAULTS
    return float(subprocess.check_output(list(map(str, command)), cwd=ROOT, env=environment))


def _ours(source: Path, submissions: Path, out: Path) -> Cost:
    with measured() as cost:
        slt("grade", source, submissions, "--out", out)
    return cost


def _theirs(stock: StockCourse, *options: str) -> Cost:
    with measured() as cost:
        stock.run("autograde", *options)
        stock.run("generate_feedback", *options)
    return cost


def _require_same_scores(stock: StockCourse, out: Path) -> None:
    with (out / "grades" / f"{stock.name}.csv").open(encoding="utf-8-sig", newline="") as file:
        ours = {row["student"]: float(row["auto_score"]) for row in csv.DictReader(file)}
    for student, score in stock.scores().items():
        if not math.isclose(ours[student], score):
            raise SystemExit(f"{stock.name}, {student}: {ours[student]} here, {score} in nbgrader")


def _compared(ours: Cost, theirs: Cost) -> str:
    return (
        f"{ours.wall:.1f} s against {theirs.wall:.1f} s ({theirs.wall / ours.wall:.1f} times), "
        f"CPU {ours.cpu:.1f} s against {theirs.cpu:.1f} s ({theirs.cpu / ours.cpu:.1f} times)"
    )


if __name__ == "__main__":
    sys.exit(main())

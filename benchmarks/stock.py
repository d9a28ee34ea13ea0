"""Runs stock nbgrader, the peer that scores and times are compared with."""

import contextlib
import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

from autograder.numerics import ONE_THREAD
from benchmarks.known_answers import ROOT

_SCORES = """
    SELECT student_id, SUM(COALESCE(auto_score, 0)) FROM grade
    JOIN submitted_notebook ON grade.notebook_id = submitted_notebook.id
    JOIN submitted_assignment ON submitted_notebook.assignment_id = submitted_assignment.id
    GROUP BY student_id
"""


class StockCourse:
    """An nbgrader course root with one assignment. Submissions go under `submitted/`."""

    def __init__(self, root: Path, source: Path) -> None:
        self.root, self.name = root, source.name
        shutil.copytree(source, root / "solutions" / self.name)
        shutil.copy(ROOT / "nbgrader_config.py", root)
        self.run("generate_assignment")

    def run(self, command: str, *options: str) -> None:
        # nbgrader finds `alembic` and the kernel's `python` on PATH.
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        environment = {k: v for k, v in os.environ.items() if k != "MPLBACKEND"}
        done = subprocess.run(
            [sys.executable, "-m", "nbgrader", command, self.name, *options],
            cwd=self.root,
            env=environment | ONE_THREAD | {"PATH": path},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"nbgrader {command} failed:\n{done.stderr[-3000:]}")

    def scores(self) -> dict[str, float]:
        with contextlib.closing(sqlite3.connect(self.root / "gradebook.db")) as database:
            return dict(database.execute(_SCORES))

"""`make demo`: grades a sample class, with the accidents and the mischief of a real one."""

import json
import os
import shlex
import shutil
from pathlib import Path

from benchmarks import downloads
from benchmarks.classes import course_class
from benchmarks.known_answers import ROOT, Notebook, answered, grading, released, save
from sltcourse.cli import main as slt

SET = "03-tail-bounds"
FOLDER = Path(os.path.relpath(ROOT / "grading" / "demo"))


def main() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    inbox = FOLDER / "class"
    late, *notebooks = course_class(SET, 21)
    for number, notebook in enumerate(notebooks, 1):
        save(notebook, inbox / f"student-{number:02}.ipynb")

    honest = notebooks[0]
    solution = ROOT / "solutions" / SET / f"{SET}.ipynb"
    for student, code in {
        "endless-loop": "def markov_bound(mean, t):\n    while True:\n        pass",
        "reads-the-solution": f"print(open({str(solution)!r}).read())",
        "equals-everything": "class markov_bound:\n    def __init__(self, *a): pass\n"
        "    def __eq__(self, other): return True",
    }.items():
        save(answered(honest, {"markov_bound": code}), inbox / f"{student}.ipynb")
    bare = [cell | {"metadata": {}, "id": ""} for cell in honest["cells"]]
    save(honest | {"cells": bare}, inbox / "lost-metadata.ipynb")
    save(honest | {"cells": honest["cells"] * 2}, inbox / "doubled-cells.ipynb")
    save(released("04-bernstein-mcdiarmid"), inbox / "wrong-set.ipynb")
    (inbox / "cut-short.ipynb").write_text(json.dumps(honest)[:5000], encoding="utf-8")
    (inbox / "downloaded-as.py").write_text("def markov_bound(mean, t): ...", encoding="utf-8")

    graded = FOLDER / "graded"
    command = ["grade", SET, str(inbox), "--out", str(graded), "--timeout", "2"]
    _show(command)
    print("\nOne more student hands in. Only that notebook is run.")
    save(late, inbox / "student-21.ipynb")
    _show(command)

    download, roster = _canvas_download(notebooks[:10])
    print(f"""
Open the report in a browser, and a student's feedback:
  {graded / "feedback" / "student-02" / SET / f"{SET}.html"}
Then, after `. .venv/bin/activate`, mark some written answers and export the grades:
  {_typed("mark", SET, "--out", graded)}
  {_typed("export", SET, "--out", graded)}
Or begin as you would with a real class, from a Canvas download and its gradebook:
  {_typed("grade", SET, download, "--roster", roster, "--out", FOLDER / "canvas")}""")


def _canvas_download(notebooks: list[Notebook]) -> tuple[Path, Path]:
    release = released(SET)
    points = sum(grading(cell).get("points", 0) for cell in release["cells"])
    students = downloads.with_accidents(notebooks, release, SET)
    return downloads.pack(downloads.Course(SET, points, students), "canvas", FOLDER)


def _typed(*arguments: str | Path) -> str:
    return shlex.join(["slt", *map(str, arguments)])


def _show(command: list[str]) -> None:
    print("\n$", _typed(*command))
    if slt(command):
        raise SystemExit(1)


if __name__ == "__main__":
    main()

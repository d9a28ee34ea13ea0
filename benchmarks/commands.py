"""Every `slt` command but `build`, and how grading grows from 100 to 1,000 students."""

import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from benchmarks.classes import course_class
from benchmarks.downloads import Course, pack, with_accidents
from benchmarks.known_answers import answered, reference_answers, released, source
from benchmarks.measuring import Memory, measured, slt, verdict

SET = "09-model-selection"
SIZES = (100, 1_000)


def main() -> int:
    print("| Command | Wall, s | CPU, s | Own process, MB | Largest process, MB |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        _row("`--help`", "--help")
        _row("`init`", "init", root / "copy")
        _row("`release --check`, one set", "release", "--check", SET)
        _row("`release --check`, every set", "release", "--check")
        _row("`gradescope`", "gradescope", SET, "--out", root)
        (small_wall, small_mb), (large_wall, large_mb) = (_term(root / str(n), n) for n in SIZES)
    growth = max(large / small for large, small in zip(large_mb, small_mb, strict=True))
    met = large_wall <= 11 * small_wall and growth <= 1.2
    print(f"\nTen times the class: {large_wall / small_wall:.1f} times the time,", end=" ")
    print(f"{growth:.2f} times the memory. Linear and flat: {verdict(met)}")
    return 0 if met else 1


def _term(root: Path, size: int) -> tuple[float, Memory]:
    # Half leave the written answers blank, so that there is something both to mark and to export.
    essays = reference_answers(source(SET), "markdown")
    blank = dict.fromkeys(essays, "")
    notebooks = (
        answered(nb, blank if n % 2 else {}) for n, nb in enumerate(course_class(SET, size))
    )
    students = with_accidents(notebooks, released(SET), SET)
    download, roster = pack(Course(SET, 100, students), "canvas", root)
    out = "--out", root / "grading"
    first = _row(f"`grade`, {size:,} students", "grade", SET, download, "--roster", roster, *out)
    _row("The same again", "grade", SET, download, *out)
    _row("`export`", "export", SET, *out)
    print(f"| `mark`, until its list has loaded | {_open_marking(root / 'grading'):.2f} | | | |")
    return first


def _row(label: str, *arguments: object) -> tuple[float, Memory]:
    with measured() as cost:
        memory = slt(*arguments)
    peaks = f"{memory.own:.0f} | {memory.largest:.0f}"
    print(f"| {label} | {cost.wall:.2f} | {cost.cpu:.2f} | {peaks} |", flush=True)
    return cost.wall, memory


def _open_marking(out: Path) -> float:
    began = time.perf_counter()
    command = [sys.executable, "-m", "sltcourse", "mark", SET, "--out", str(out)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            words = (word for line in server.stdout or () for word in line.split())
            address = next(word for word in words if word.startswith("http://127.0.0.1"))
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address).read()
            return time.perf_counter() - began
        finally:
            server.terminate()
            server.communicate()


if __name__ == "__main__":
    sys.exit(main())

"""`slt build` beside `jupyter-book build`, a rebuild, and the weight of each chapter's page."""

import argparse
import gzip
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playwright.sync_api import Browser, sync_playwright

from autograder.numerics import ONE_THREAD
from benchmarks.hosted import ROOT
from benchmarks.measuring import Cost, measured, verdict

_SOURCES = ("book", "exercises", "solutions")
_SLIDER_FRAME = re.compile(rb'src="data:image/[^"]*"')
_TYPESET = "async () => { await window.MathJax?.startup?.promise; await document.fonts.ready }"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path, help="only weigh the pages of this built site")
    if site := parser.parse_args().site:
        return 0 if page_weights(site.resolve()) else 1
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = _copy(Path(folder, "ours")), _copy(Path(folder, "theirs"))
        met = [build_times(ours, theirs), page_weights(ours / "_build" / "html")]
    return 0 if all(met) else 1


def build_times(ours: Path, theirs: Path) -> bool:
    # Both sides start with warm bytecode and font lists.
    _run(ours, "slt", "build", "--only", "03-tail-bounds", "--out", str(ours.parent / "warm"))
    cold, said = _run(ours, "slt", "build")
    _replace(theirs / "_config.yml", "- sltcourse.site.extension", "- benchmarks.serial_book")
    plain, they_said = _run(theirs, "jupyter-book", "build", ".")
    pages = said.count("Executed ")
    if they_said.count("Executed notebook in") != pages:
        raise SystemExit(f"Jupyter Book did not execute the same {pages} pages:\n{they_said}")

    longest = max(ours.glob("_build/html/book/[0-9]*.html"), key=lambda page: page.stat().st_size)
    _replace(ours / "book" / f"{longest.stem}.md", "\n## ", "\nA new remark.\n\n## ")
    rebuild, said = _run(ours, "slt", "build")
    if "A new remark." not in longest.read_text(encoding="utf-8"):
        raise SystemExit("The rebuild missed the edit.")

    fast = plain.wall >= 1.5 * cold.wall
    quick = "Executed" not in said and rebuild.wall < cold.wall / 10
    print(f"{pages} pages with code, on {os.cpu_count()} cores. The baseline has the same theme")
    print("and extension, but leaves execution to Jupyter Book, which runs a page at a time.\n")
    print("| Build | Wall, s | CPU, s |\n|---|--:|--:|")
    rows = {"jupyter-book build": plain, "slt build": cold, "after a prose edit": rebuild}
    for name, cost in rows.items():
        print(f"| {name} | {cost.wall:.1f} | {cost.cpu:.1f} |")
    print(f"\nCold, {plain.wall / cold.wall:.2f} times as fast; 1.5 times: {verdict(fast)}")
    print(f"The rebuild takes {rebuild.wall / cold.wall:.1%} of that time;", end=" ")
    print(f"under 10%, with nothing executed: {verdict(quick)}\n", flush=True)
    return fast and quick


def page_weights(site: Path) -> bool:
    print("What Chromium fetches with an empty cache, gzipped. Sliders count as figures.\n")
    print("| Chapter | Requests | Before figures, kB | With them, kB |\n|---|--:|--:|--:|")
    pages = sorted(site.glob("book/[0-9][0-9]-*.html"))
    met = bool(pages)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for page in pages:
            files = _fetched(browser, page)
            whole = sum(_kilobytes(path.read_bytes()) for path in files)
            text = [path.read_bytes() for path in files if path.parent.name != "_images"]
            bare = sum(_kilobytes(_SLIDER_FRAME.sub(b"", content)) for content in text)
            met &= bare <= 900 and whole <= 1500
            print(f"| {page.stem} | {len(files)} | {bare:.0f} | {whole:.0f} |", flush=True)
    print(f"\nAt most 900 kB and 1,500 kB: {verdict(met)}")
    return met


def _fetched(browser: Browser, path: Path) -> set[Path]:
    addresses: list[str] = []
    with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
        context.set_default_timeout(120_000)
        context.on("request", lambda request: addresses.append(request.url))
        page = context.new_page()
        page.goto(path.as_uri())
        page.evaluate(_TYPESET)
        page.wait_for_load_state("networkidle")
    parts = [urlsplit(address) for address in addresses]
    return {Path(url2pathname(part.path)) for part in parts if part.scheme != "data"}


def _kilobytes(content: bytes) -> float:
    return len(gzip.compress(content, compresslevel=6)) / 1000


def _copy(course: Path) -> Path:
    for name in _SOURCES:
        shutil.copytree(ROOT / name, course / name)
    for path in ROOT.glob("_*.yml"):
        shutil.copy(path, course)
    return course


def _replace(path: Path, old: str, new: str) -> None:
    path.write_text(path.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")


def _run(course: Path, program: str, *arguments: str) -> tuple[Cost, str]:
    command = [str(Path(sys.executable).with_name(program)), *arguments]
    environment = os.environ | ONE_THREAD | {"PYTHONPATH": str(ROOT)}
    with measured() as cost:
        run = subprocess.run(command, cwd=course, env=environment, capture_output=True, text=True)
    if run.returncode:
        raise SystemExit(f"{program} failed:\n{run.stdout}{run.stderr}")
    return cost, run.stdout


if __name__ == "__main__":
    sys.exit(main())

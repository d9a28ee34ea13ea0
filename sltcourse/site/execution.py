"""Fills the cache on all cores before Sphinx reads any page."""

import importlib
import json
import os
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from myst_nb.core.read import MystMetadataParsingError
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from sltcourse.course import Course
from sltcourse.site.cache import cache_key, code_cells, parse_page
from sltcourse.site.contents import page_text
from sltcourse.site.errors import BuildError
lazy from sltcourse.site.kernel import run_cells  # slow, and a prose edit needs none of it


def cache_folder(app: Sphinx) -> Path:
    """Beside the site and not in it, since it may hold the outputs of withheld solutions."""
    return Path(app.outdir).parent / ".outputs"


def execute_pages(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> list[str]:
    """Run the pages that are not in the cache. Returns those whose outputs Sphinx has not seen."""
    course, cache = Course(Path(app.srcdir)), cache_folder(app)
    cache.mkdir(parents=True, exist_ok=True)
    code = _code_by_page(course, env)
    entries = {page: cache / f"{cache_key(cells)}.json" for page, cells in code.items()}
    missing = [page for page, entry in entries.items() if not entry.exists()]
    if missing:
        _fill({page: (code[page], entries[page]) for page in missing})
    if app.config.slt_preview:
        for page in sorted(entries.keys() - missing):
            print(f"Cached {page}: {_usage(entries[page])}")
    for unused in set(cache.iterdir()) - set(entries.values()):
        unused.unlink()

    seen = vars(env).get("slt_cache_entries", {})
    vars(env)["slt_cache_entries"] = entries
    return [page for page, entry in entries.items() if seen.get(page) != entry]


def _code_by_page(course: Course, env: BuildEnvironment) -> dict[str, list[str]]:
    """The code cells of the pages that have any. Only an edited page is parsed again."""
    known = vars(env).get("slt_code_by_text", {})
    texts = {page: page_text(course, page) for page in sorted(env.found_docs)}
    code = {
        page: known[text] if text in known else _code(page, text) for page, text in texts.items()
    }
    vars(env)["slt_code_by_text"] = {texts[page]: cells for page, cells in code.items()}
    return {page: cells for page, cells in code.items() if cells}


def _code(page: str, text: str) -> list[str]:
    try:
        return [cell.source for cell in code_cells(parse_page(text))]
    except MystMetadataParsingError as error:
        raise BuildError(f"{page}.md: {error}") from error


def _fill(jobs: dict[str, tuple[list[str], Path]]) -> None:
    # On a new machine this builds the font cache, about which a kernel would warn.
    importlib.import_module("matplotlib.font_manager")
    failures = []
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        pages = {pool.submit(run_cells, code): page for page, (code, _) in jobs.items()}
        for future in as_completed(pages):
            page = pages[future]
            entry = jobs[page][1]
            try:
                entry.with_suffix(".part").write_text(json.dumps(future.result()))
            except BuildError as error:
                failures.append(f"{page}.md failed. {error}")
            else:
                entry.with_suffix(".part").replace(entry)
                print(f"Executed {page}: {_usage(entry)}", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    if failures:
        raise BuildError("\n\n".join(failures))


def _usage(entry: Path) -> str:
    usage = json.loads(entry.read_bytes())["usage"]
    memory = f", peak memory {usage['peak_mb']} MB" if "peak_mb" in usage else ""
    return f"{usage['cpu_seconds']:.1f} CPU seconds{memory}"

"""Makes a rebuild give what a clean build would, where Sphinx alone would leave stale files."""

import hashlib
import shutil
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from sltcourse.site.contents import Chapter
from sltcourse.site.launch import site_branch
from sltcourse.site.sources import cited_keys

_STAMP = ".slt-stamp"


def start_afresh_if_needed(app: Sphinx, pages: list[str], chapters: list[Chapter]) -> None:
    """Empty the site if its list of pages or of data files, its settings or this package changed.

    Sphinx keeps the HTML, the figures and the search terms of a page that has gone, which would
    give away a withheld solution.
    """
    inputs = [
        *sorted(Path(__file__).parent.glob("*.py")),
        *sorted(Path(app.srcdir).glob("_*.yml")),
    ]
    data_files = [chapter.data_files for chapter in chapters]
    digest = hashlib.sha256(repr([pages, data_files, site_branch(app.config)]).encode())
    for path in inputs:
        digest.update(path.read_bytes())
    site = Path(app.outdir)
    stamp = site / _STAMP
    if stamp.exists() and stamp.read_text() == digest.hexdigest():
        return
    # A folder with no stamp is not ours to empty.
    for path in site.iterdir() if stamp.exists() else []:
        if path.is_file() and path.name not in (".git", _STAMP):
            path.unlink()
        elif path.is_dir() and path.name != ".git":
            shutil.rmtree(path)
    _forget_what_was_read(app)
    site.mkdir(parents=True, exist_ok=True)
    stamp.write_text(digest.hexdigest())


def pages_with_stale_references(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Every page, if a number, a title, a label or a source has changed: any page may cite it."""
    citable = (
        dict(env.toc_fignumbers),
        {page: title.astext() for page, title in env.titles.items()},
        dict(env.domaindata["std"]["labels"]),
        {label: item["realtype"] for label, item in vars(env).get("proof_list", {}).items()},
        cited_keys(env),
        [Path(app.srcdir, name).read_bytes() for name in app.config.bibtex_bibfiles],
    )
    unchanged = citable == vars(env).get("slt_citable")
    vars(env)["slt_citable"] = citable
    return [] if unchanged else sorted(env.found_docs)


def forget_failed_build(app: Sphinx, error: Exception | None) -> None:
    """Sphinx warns about a page only when it reads it, so a second try would pass unmended."""
    if error is not None or app._warncount:
        _forget_what_was_read(app)


def _forget_what_was_read(app: Sphinx) -> None:
    Path(app.doctreedir, "environment.pickle").unlink(missing_ok=True)

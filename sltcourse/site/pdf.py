"""Typesets the book with XeLaTeX."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from autograder.errors import Refusal

_PROGRAMS = ("xelatex", "latexmk", "kpsewhich")
_FILES = (
    "tcolorbox.sty",
    "pzdr.tfm",
    "texgyrepagella-regular.otf",
    "texgyrepagella-math.otf",
    "DejaVuSansMono.ttf",
)
_INSTALL = """\
On Debian or Ubuntu, run:
  sudo apt-get install --no-install-recommends texlive-xetex texlive-fonts-recommended \\
    latexmk fonts-texgyre fonts-texgyre-math fonts-dejavu-core fonts-dejavu-extra
Elsewhere, install the full TeX Live (on macOS, MacTeX)."""
# LaTeX itself carries on after these, and leaves a hole in the page, or overruns its 70pt margin.
_HOLES = re.compile(
    r"^(?:Missing character: |LaTeX Warning: .* undefined"
    r"|Overfull \\[hv]box \((?:[7-9]|\d\d+)\d\.).*",
    re.MULTILINE,
)
_ERROR = re.compile(r"^!.*?^l\.\d+.*?\n.*?$", re.MULTILINE | re.DOTALL)


def require_latex() -> None:
    missing = [name for name in _PROGRAMS if shutil.which(name) is None] or [
        name for name in _FILES if not _run("kpsewhich", name).stdout
    ]
    if missing:
        raise Refusal(f"The PDF needs LaTeX, and {missing[0]} is not installed. {_INSTALL}")


def typeset(folder: Path) -> Path:
    """Make a PDF of the LaTeX source in `folder`, beside it."""
    source = folder / "why-learning-works.tex"
    pdf, log = source.with_suffix(".pdf"), source.with_suffix(".log")
    options = ("-xelatex", "-g", "-interaction=nonstopmode", "-halt-on-error")
    run = _run("latexmk", *options, source.name, folder=folder)
    said = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
    faults = (_ERROR.findall(said) or [run.stderr]) if run.returncode else _HOLES.findall(said)
    if faults:
        pdf.unlink(missing_ok=True)
        raise Refusal("\n".join([f"LaTeX cannot set {source}:", *sorted(set(faults))]))
    return pdf


def _run(*command: str, folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    # TeX would otherwise break its messages after 79 characters.
    environment = os.environ | {"max_print_line": "1000"}
    return subprocess.run(
        command, cwd=folder, env=environment, input="", capture_output=True, errors="replace"
    )

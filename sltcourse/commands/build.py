"""Build the book: a site with its Colab and Kaggle notebooks, or a PDF."""

import argparse
import importlib.util
from pathlib import Path

from autograder.errors import Refusal
from sltcourse.course import current_course
lazy from sltcourse.site.build import build_book
lazy from sltcourse.site.pdf import require_latex, typeset

_BOOK_EXTRA = ("jupyter_book", "sphinx_proof", "sphinx-mathjax-offline")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_site_arguments(parser)
    parser.add_argument("--pdf", action="store_true", help="typeset the book, into DIR/latex")


def add_site_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--only", metavar="NAME", help="one page and its problem set, such as 03-tail-bounds"
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="build into DIR/html (default: _build, or _build/only/NAME with --only)",
    )


def run(args: argparse.Namespace) -> None:
    if args.pdf:
        require_latex()
        print(f"Built {typeset(built(args, 'latex'))}")
        return
    site = built(args, "html")
    pages = sorted(site.glob(f"book/**/{args.only}.html")) if args.only else [site / "index.html"]
    for page in pages:
        print(f"Built {page}")


def built(args: argparse.Namespace, builder: str) -> Path:
    if missing := [name for name in _BOOK_EXTRA if importlib.util.find_spec(name) is None]:
        raise Refusal(
            f"Building the book needs the `book` extra, and {missing[0]} is not installed. "
            "In the course's folder, run: pip install -r requirements.txt"
        )

    course = current_course()
    only = Path(args.only).stem if args.only else None
    default = course.root / "_build" / "only" / only if only else course.root / "_build"
    args.only = only
    return build_book(course, args.out or default, only, builder)

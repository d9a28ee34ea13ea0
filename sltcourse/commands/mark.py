"""Mark written answers, and settle the grader's doubts, in nbgrader's formgrader."""

import argparse
import functools
from pathlib import Path

from sltcourse.commands._arguments import add_grading_folder
lazy from autograder.marking.server import mark


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "assignment",
        metavar="ASSIGNMENT",
        nargs="?",
        help="as it was given to slt grade (default: choose in the browser)",
    )
    add_grading_folder(parser)
    parser.add_argument(
        "--port", metavar="N", type=int, default=0, help="on 127.0.0.1 (default: any free one)"
    )


def run(args: argparse.Namespace) -> None:
    assignment = Path(args.assignment).resolve().name if args.assignment else ""
    mark(args.out, assignment, args.port, functools.partial(print, flush=True))

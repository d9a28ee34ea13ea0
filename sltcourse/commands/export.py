"""Write the final grades and feedback as the files that an LMS imports."""

import argparse
from pathlib import Path

from autograder.errors import Refusal
from sltcourse.commands._arguments import add_grading_folder
lazy from autograder.export.exporting import export
lazy from autograder.reports.terminal import print_export
lazy from autograder.store.folder import GradingFolder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT", help="as it was given to slt grade")
    parser.add_argument(
        "--to",
        choices=("canvas", "moodle", "csv"),
        default="",
        help="the format (default: the LMS that the download came from)",
    )
    add_grading_folder(parser)
    parser.add_argument(
        "--roster", metavar="FILE", type=Path, help="a new roster or Moodle worksheet to use"
    )
    parser.add_argument(
        "--column", metavar="TITLE", default="", help="the assignment's title or number in Canvas"
    )


def run(args: argparse.Namespace) -> None:
    folder = GradingFolder(args.out, Path(args.assignment).resolve().name)
    parcel = export(folder, args.to, args.roster, args.column)
    print_export(parcel)
    if not parcel.finals:
        raise Refusal("No grade could be exported.")

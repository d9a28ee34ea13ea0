"""Make your own editable copy of the course, with its worked solutions withheld."""

import argparse
from pathlib import Path

lazy from sltcourse.own_copy.making import make_copy


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")


def run(args: argparse.Namespace) -> None:
    course = make_copy(args.folder)
    print(f"Made a course of {len(course.problem_sets())} problem sets in {course.root}.")
    print("Begin with its README.md. It holds the solutions and hidden tests, so keep it private.")

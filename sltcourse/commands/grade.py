"""Grade submissions, and write the grades file and a feedback page for each student."""

import argparse
import os
from pathlib import Path

from sltcourse.commands._arguments import (
    add_assignment,
    add_grading_folder,
    add_timeout,
    assignment_folder,
    positive,
)
from sltcourse.course import WORKED_SOLUTION_TAG, solution_folders
lazy from autograder.grading import Request, grade
lazy from autograder.limits import Limits
lazy from autograder.reports.terminal import print_outcome, progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_assignment(parser)
    parser.add_argument(
        "submissions",
        metavar="SUBMISSIONS",
        type=Path,
        help="a notebook, a folder, or an LMS's zip",
    )
    add_grading_folder(parser)
    parser.add_argument(
        "--roster",
        metavar="FILE",
        type=Path,
        help="a class list, an LMS's gradebook or Moodle's worksheet (remembered for later runs)",
    )
    parser.add_argument(
        "--jobs", metavar="N", type=positive(int), help="notebooks at a time (default: one a core)"
    )
    add_timeout(parser)
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", default="", help="judge on the workers of a Dask cluster"
    )


def run(args: argparse.Namespace) -> None:
    request = Request(
        assignment=assignment_folder(args.assignment),
        submissions=args.submissions,
        out=args.out,
        jobs=args.jobs or _cores(),
        limits=Limits(cell_seconds=args.timeout),
        scheduler=args.scheduler,
        unreleased_tag=WORKED_SOLUTION_TAG,
        protected=solution_folders(),
        roster=args.roster,
    )
    with progress_bar() as progress:
        outcome = grade(request, progress)
    print_outcome(outcome)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1

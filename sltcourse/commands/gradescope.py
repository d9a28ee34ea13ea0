"""Make the zip that Gradescope runs as an assignment's autograder."""

import argparse

from sltcourse.commands._arguments import (
    add_assignment,
    add_grading_folder,
    add_timeout,
    assignment_folder,
    positive,
)
from sltcourse.course import WORKED_SOLUTION_TAG
lazy from autograder.gradescope.packing import pack
lazy from autograder.gradescope.results import manual_points
lazy from autograder.gradescope.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_assignment(parser)
    add_grading_folder(parser)
    parser.add_argument(
        "--show",
        choices=("visible", "after_due_date", "after_published"),
        default="after_due_date",
        help="when students see each task's result (default: after_due_date)",
    )
    add_timeout(parser)
    parser.add_argument(
        "--minutes",
        metavar="N",
        type=positive(float),
        default=10.0,
        help="the autograder's timeout, as set on Gradescope (default: 10)",
    )
    parser.add_argument(
        "--memory",
        metavar="MB",
        type=positive(int),
        default=768,
        help="the container's memory, as set on Gradescope (default: 768)",
    )


def run(args: argparse.Namespace) -> None:
    source = assignment_folder(args.assignment)
    settings = Settings(
        assignment=source.resolve().name,
        unreleased_tag=WORKED_SOLUTION_TAG,
        visibility=args.show,
        cell_seconds=args.timeout,
        container_seconds=60 * args.minutes,
        container_mb=args.memory,
    )
    target, master = pack(source, settings, args.out)
    by_hand = manual_points(master)
    print(f"Upload {target} to Gradescope. It holds the solutions, so keep it private.")
    print(f"Autograder points: {master.max_score - by_hand:g}.")
    if by_hand:
        print(f"Enable manual grading, for {by_hand:g} more points.")

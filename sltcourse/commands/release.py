"""Make the learners' notebooks in exercises/ from solutions/."""

import argparse

from autograder.errors import Refusal
from sltcourse.course import current_course
lazy from sltcourse.release.generate import problems, release


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sets", nargs="*", metavar="SET", help="default: every problem set")
    parser.add_argument(
        "--check", action="store_true", help="change nothing; fail on drift or on a leak"
    )


def run(args: argparse.Namespace) -> None:
    course = current_course()
    if not args.check:
        changed = release(course, args.sets)
        if changed:
            print(f"Released {', '.join(changed)}.")
        else:
            print("exercises/ is up to date. `slt grade` reads the hidden tests from solutions/.")
    elif found := problems(course, args.sets):
        raise Refusal("\n  ".join(["The release is not in order. Run `slt release`.", *found]))
    else:
        print("exercises/ matches solutions/, and leaks nothing.")

"""The progress bar, and the closing account of a grading run or an export."""

import contextlib
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

lazy from autograder.export.parcel import Parcel
lazy from autograder.grading import Outcome
lazy from autograder.reports.insight import report_path

_NEEDS_ATTENTION = ("needs_review", "unreadable", "missing")
_MOST_ROWS = 40
_MOST_NAMED = 5


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    columns = "Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    console = Console(stderr=True)
    with Progress(
        *columns,
        console=console,
        transient=True,
        disable=not console.is_terminal,
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def print_outcome(outcome: Outcome) -> None:
    standings, folder = outcome.standings, outcome.folder
    counts = ", ".join(
        f"{n} {status}" for status, n in Counter(s.status for s in standings).most_common()
    )
    _say(f"{folder.assignment}: {counts}. Graded in this run: {outcome.graded_now}.")
    rows = [
        (s.student, s.name, s.status, " ".join(s.notes))
        for s in standings
        if s.status in _NEEDS_ATTENTION
    ]
    _table("Needs your attention", rows)
    strays = [f"Files that belong to no student: {len(outcome.ignored)}."] * bool(outcome.ignored)
    places = {
        "Grades": folder.grades,
        "Feedback": folder.root / "feedback",
        "Files": folder.files_report,
        "Report": report_path(folder),
    }
    _close([*outcome.notices, *strays], places)


def print_export(parcel: Parcel) -> None:
    name, left_out = parcel.folder.assignment, parcel.left_out
    _say(f"{name}: {len(parcel.finals)} exported, {len(left_out)} left out.")
    _table("Left out", [(s.student, s.name, s.status, why) for s, why in left_out])
    _close(parcel.notices, parcel.written)


def _table(title: str, rows: Sequence[tuple[str, str, str, str]]) -> None:
    """One row for all the students who share a status and a reason."""
    groups: dict[tuple[str, str], list[str]] = {}
    for student, name, status, why in rows:
        known_as = f"{student} {name}".strip() if student.isdigit() else student
        groups.setdefault((status, why), []).append(known_as)
    table = Table(title=title, title_justify="left", box=box.SIMPLE_HEAD)
    table.add_column("Student", overflow="fold", max_width=32)
    table.add_column("Status", no_wrap=True)
    table.add_column("Why", overflow="fold")
    ordered = sorted(groups.items(), key=lambda group: group[0][0])
    for (status, why), students in ordered[:_MOST_ROWS]:
        rest = len(students) - _MOST_NAMED
        named = [*map(_printable, students[:_MOST_NAMED]), *[f"and {rest} more"] * (rest > 0)]
        table.add_row(Text("\n".join(named)), Text(status), Text(_printable(why)))
    if groups:
        Console().print(table)
    if unlisted := sum(len(students) for _, students in ordered[_MOST_ROWS:]):
        _say(f"{unlisted} more are in the grades file.")


def _close(notices: list[str], places: Mapping[str, Path]) -> None:
    for line in (*notices, *(f"{label + ':':<10}{path}" for label, path in places.items())):
        _say(line)


def _say(line: str) -> None:
    Console().print(Text(_printable(line)), soft_wrap=True)


def _printable(text: str) -> str:
    """A file's name could hold a terminal's escape codes, or letters that it cannot show."""
    encoding = sys.stdout.encoding or "utf-8"
    text = text.encode(encoding, errors="replace").decode(encoding)
    return "".join(character if character.isprintable() else "?" for character in text)

"""Recognises what kind of download this is, and sorts its files into attempts."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from autograder.errors import Refusal
from autograder.intake import lms_names
from autograder.intake.attempts import Attempt, Intake
from autograder.intake.folders import folder_intake
from autograder.intake.gradescope_export import METADATA_FILE, gradescope_files
from autograder.intake.items import Item, listed, printable
from autograder.intake.lms_names import Named
from autograder.notebooks.master import Assignment

# Canvas's names are the least distinctive, so they lose a tie.
_READERS = (
    gradescope_files,
    lms_names.moodle_files,
    lms_names.blackboard_files,
    lms_names.brightspace_files,
    lms_names.canvas_files,
)


@contextlib.contextmanager
def opened_download(source: Path, skipped: Path, assignment: Assignment) -> Iterator[Intake]:
    """`skipped` is the grading folder, which may lie inside `source`."""
    with contextlib.ExitStack() as stack:
        items = stack.enter_context(listed(source, skipped))
        intake = intake_of(items, assignment, _owner(source, assignment))
        work = [item for item in items if item.may_be_work and not item.is_litter]
        # A folder that holds the download, still zipped.
        if len(work) == 1 and work[0].on_disk and work[0].path.suffix == ".zip":
            with contextlib.suppress(Refusal):
                packed = stack.enter_context(listed(work[0].on_disk, skipped))
                inner = intake_of(packed, assignment, "")
                # One student's zip may hold a draft beside the final notebook.
                if len(inner.attempts) > 2 or any(one.origin.lms for one in inner.attempts):
                    intake = inner
                    intake.ignore((i for i in items if i not in work), "it lies beside the zip")
        on_disk = (item.on_disk for item in (*work, *items) if item.on_disk)
        intake.sample = next(on_disk, None) if source.is_dir() else source
        yield intake


def intake_of(items: list[Item], assignment: Assignment, owner: str) -> Intake:
    """`owner` is the student, should the items prove to be one student's own folder."""
    kept = [item for item in items if not item.is_litter]
    files = max((read(kept) for read in _READERS), key=len)
    claimed = {file.item for file in files}
    rest = [item for item in kept if item not in claimed]
    # One student's oddly named files do not make a plain folder into a download.
    if len({file.origin.id for file in files}) > sum(i.path.suffix == ".ipynb" for i in rest):
        intake = Intake(_attempts(files))
        lms = files[0].origin.lms
        metadata = [item for item in rest if item.path.name == METADATA_FILE]
        strays = (item for item in rest if item not in metadata)
        intake.ignore(strays, f"it is not named as {lms.title()} names a submission")
        intake.aside = {str(item.path): "read for names and times" for item in metadata}
    else:
        intake = folder_intake(kept, assignment, owner)
    litter = "ignored: a hidden or system file"
    intake.aside |= {str(item.path): litter for item in items if item.is_litter}
    return intake


def _attempts(files: list[Named]) -> list[Attempt]:
    attempts: dict[object, Attempt] = {}
    for file in files:
        attempt = attempts.setdefault(
            (file.origin.id, file.time, file.marked_late),
            Attempt(file.origin, time=file.time, marked_late=file.marked_late),
        )
        attempt.order = max(attempt.order, file.order)
        if file.name:
            attempt.add(file.name, file.item)
        else:
            attempt.receipts.append(file.item)
    return list(attempts.values())


def _owner(source: Path, assignment: Assignment) -> str:
    source = source.resolve()
    if not source.is_dir():
        if source.stem not in assignment.own_names:
            return printable(source.stem)
        source = source.parent  # everyone's file may have that name
    return printable(source.parent.name if source.name == assignment.name else source.name)

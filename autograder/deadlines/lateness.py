"""What a submission's time costs it. An uncertain time is a doubt only if the cost is uncertain."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from autograder.deadlines.reading import FILE_NAME, Deadline
from autograder.store.records import Handed, Lms

_MINUTE, _HOUR, _DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)


@dataclass(frozen=True)
class Lateness:
    percent: float = 0.0
    note: str = ""
    doubt: str = ""
    time: datetime | None = None  # where it is certain


def lateness(student: str, handed: Handed, deadline: Deadline | None) -> Lateness:
    """The deadline's tables name students by their ids in the gradebook."""
    if deadline is None:
        return Lateness(time=handed.time if handed.time and handed.time.tzinfo else None)
    due = deadline.extensions.get(student, deadline.due)
    if (stated := stated_time(student, handed, deadline)) and stated[1] != handed.content_id:
        cure = f"Change or remove it in {FILE_NAME}"
        return Lateness(doubt=f"handed_in was set for an earlier attempt. {cure}")
    time = deadline.handed_in.get(student, handed.time)
    if time is None:
        if student in deadline.handed_in:
            return Lateness(note=f"On time, by {FILE_NAME}.")
        return _untimed(handed, due, deadline)

    if time.tzinfo:
        earliest = latest = time
    elif deadline.lms_zone:
        folds = (time.replace(tzinfo=deadline.lms_zone, fold=fold) for fold in (0, 1))
        earliest, latest = sorted(one.astimezone(UTC) for one in folds)
    else:  # the world's zones run from 14 hours ahead of UTC to 12 behind
        earliest, latest = (time.replace(tzinfo=UTC) + hours * _HOUR for hours in (-14, 12))
    percent = _percent(earliest, due, deadline)
    shown = _shown(time, deadline)
    if percent != _percent(latest, due, deadline):
        if deadline.lms_zone:
            return Lateness(doubt=f"{shown} came twice that night. Set handed_in in {FILE_NAME}")
        return Lateness(doubt=f"the time {shown} has no zone. Set lms_zone in {FILE_NAME}")
    is_bound = handed.time_is_bound and student not in deadline.handed_in
    if percent and is_bound and latest.timestamp() > handed.fetched:
        return Lateness(
            doubt=f"the worksheet's {shown} may be a later upload. Grade a new download"
        )
    source = f" (by {FILE_NAME})" if student in deadline.handed_in else ""
    note = f"Handed in {shown}{source}, due {_shown(due, deadline)}: {percent:g}% off."
    worth_a_note = percent or source or student in deadline.extensions
    return Lateness(percent, note * bool(worth_a_note), time=latest if earliest == latest else None)


def stated_time(student: str, handed: Handed, deadline: Deadline) -> tuple[datetime, str] | None:
    """The student's `handed_in` time, and the content to which it was first applied."""
    if not (time := deadline.handed_in.get(student)):
        return None
    is_known = handed.stated and handed.stated[0] == time
    return handed.stated if is_known else (time, handed.content_id)


def _untimed(handed: Handed, due: datetime, deadline: Deadline) -> Lateness:
    if handed.marked_late:
        least = _percent(deadline.due + _MINUTE, due, deadline)
        if least == _percent(deadline.due + 1000 * _DAY, due, deadline):
            return Lateness(least, f"Canvas marks it late: {least:g}% off.")
        return Lateness(doubt=f"Canvas marks it late, with no time. Set handed_in in {FILE_NAME}")
    if handed.marked_late is not None:
        return Lateness(note="Canvas gives no time, and does not mark it late.")
    if deadline.policy.untimed == "on time":
        return Lateness(note="The download gives no time; counted as on time.")
    cure = "Set"
    if handed.lms is Lms.MOODLE:
        cure = "Give --roster a worksheet whose file is newer than the download's, or set"
    return Lateness(doubt=f"the download gives no time. {cure} handed_in or untimed in {FILE_NAME}")


def _percent(time: datetime, due: datetime, deadline: Deadline) -> float:
    policy = deadline.policy
    time = time.replace(second=0, microsecond=0)  # the whole of the due minute is on time
    if time - due <= policy.grace_minutes * _MINUTE:
        return 0
    # Days go by the clock on the wall, so that a change to summer time does not move them.
    days = (time.astimezone(deadline.zone) - due.astimezone(deadline.zone)) / _DAY
    if policy.zero_after_days is not None and days > policy.zero_after_days:
        return 100
    periods = {"day": days, "hour": (time - due) / _HOUR, "once": 1}[policy.late_per]
    return min(policy.late_percent * max(1, math.ceil(periods)), policy.most_percent)


def _shown(time: datetime, deadline: Deadline) -> str:
    local = time.astimezone(deadline.zone) if time.tzinfo else time
    return f"{local:%Y-%m-%d %H:%M}"

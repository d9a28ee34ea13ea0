"""Reads `deadlines.toml`, and names the place of any fault in it."""

import difflib
import tomllib
import zoneinfo
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

import msgspec

from autograder.errors import Refusal
from autograder.roster.tables import decoded, small_file

FILE_NAME = "deadlines.toml"
ON_TIME = "on time"
_Percent = Annotated[float, msgspec.Meta(ge=0, le=100)]
_Amount = Annotated[float, msgspec.Meta(ge=0, le=100_000)]


class Policy(msgspec.Struct, frozen=True):
    late_percent: _Percent
    late_per: Literal["day", "hour", "once"] = "day"
    most_percent: _Percent = 100
    grace_minutes: _Amount = 0
    zero_after_days: _Amount | None = None
    untimed: Literal["review", "on time"] = "review"


_SHARED_KEYS = {"zone", "lms_zone", *Policy.__struct_fields__}
_OWN_KEYS = {"due", "extensions", "handed_in"}


@dataclass(frozen=True)
class Deadline:
    due: datetime
    zone: ZoneInfo
    lms_zone: ZoneInfo | None  # of the times that a download gives without one
    policy: Policy
    extensions: dict[str, datetime]
    handed_in: dict[str, datetime | None]  # None for "on time"


def read_deadlines(grading_root: Path) -> dict[str, Deadline]:
    """By assignment. Keys above the first table hold for all of them."""
    if not (path := grading_root / FILE_NAME).exists():
        return {}
    text = decoded(small_file(path)).replace("\xa0", " ")  # as pasted from a web page
    try:
        content = tomllib.loads("\n".join(text.splitlines()))
    except tomllib.TOMLDecodeError as error:
        raise Refusal(
            f"{path} is not valid TOML: {error}. Times, zones and ids go in straight quotes, "
            'as in due = "2027-03-01 23:59".'
        ) from None
    shared = {key: value for key, value in content.items() if not isinstance(value, dict)}
    _check_keys(f"{path}, above the first [ASSIGNMENT]", shared, _SHARED_KEYS)
    tables = {name: table for name, table in content.items() if name not in shared}
    if not tables:
        raise Refusal(f"{path} names no assignment. Add [ASSIGNMENT], and its due time below.")
    return {name: _deadline(f"{path}, [{name}]", shared, table) for name, table in tables.items()}


def _deadline(place: str, shared: dict[str, Any], table: dict[str, Any]) -> Deadline:
    _check_keys(place, table, _SHARED_KEYS | _OWN_KEYS)
    values = shared | table
    examples = {"due": '"2027-03-01 23:59"', "zone": '"America/New_York"', "late_percent": "10"}
    for key, example in examples.items():
        if key not in values:
            raise Refusal(f"{place} has no {key}. Add a line such as {key} = {example}.")
    try:
        policy = msgspec.convert(values, Policy, strict=False)
    except msgspec.ValidationError as error:
        choices = 'late_per is "day", "hour" or "once"; untimed is "review" or "on time".'
        fault = str(error).replace("$.", "")
        raise Refusal(f"{place}: {fault}. {choices * ('enum' in fault)}".strip()) from None
    zone = _zone(place, values["zone"])
    lms_zone = _zone(place, values["lms_zone"]) if "lms_zone" in values else None
    due = _time(f"{place} due", values["due"], zone)
    extensions = {
        student: _time(f"{place} extension for {student}", value, zone)
        for student, value in _students(place, values, "extensions").items()
    }
    for student, time in extensions.items():
        if time < due:
            raise Refusal(f"{place}: the extension for {student} ends before the due time.")
    handed_in = {
        student: None if value == ON_TIME else _time(f"{place} handed_in of {student}", value, zone)
        for student, value in _students(place, values, "handed_in").items()
    }
    return Deadline(due, zone, lms_zone, policy, extensions, handed_in)


def _check_keys(place: str, table: dict[str, Any], known: set[str]) -> None:
    for key in table:
        if key not in known:
            close = difflib.get_close_matches(key.lower(), known, 1)
            cure = f"Is it {close[0]}?" if close else f"The keys are {', '.join(sorted(known))}."
            raise Refusal(f"{place}: unknown key {key!r}. {cure}")


def _students(place: str, values: dict[str, Any], key: str) -> dict[str, Any]:
    table = values.get(key, {})
    if not isinstance(table, dict) or any(isinstance(value, dict) for value in table.values()):
        raise Refusal(f'{place}: {key} needs lines such as {key}."ada.l" = "2027-03-04 23:59".')
    return table


def _zone(place: str, name: object) -> ZoneInfo:
    # Abbreviations such as EST are valid names, of zones that have no summer time.
    if isinstance(name, str) and ("/" in name or name == "UTC"):
        try:
            return ZoneInfo(name)
        except zoneinfo.ZoneInfoNotFoundError, ValueError, OSError:
            pass
    raise Refusal(f'{place}: {name!r} is not the name of a zone, such as "America/New_York".')


def _time(place: str, value: object, zone: ZoneInfo) -> datetime:
    """In UTC, since Python compares two times of one zone by the clock on the wall."""
    text = str(value).strip()
    try:
        time = datetime.fromisoformat(text)
        if ":" not in text or not 1970 < time.year < 9000:
            raise ValueError
    except ValueError:
        raise Refusal(f'{place}: {text!r} is not a time such as "2027-03-01 23:59".') from None
    if time.tzinfo:
        return time.astimezone(UTC)
    first, second = (time.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    if first.astimezone(UTC) > second.astimezone(UTC):
        raise Refusal(f"{place}: the clocks of {zone} skip {text}, for daylight saving.")
    if first.astimezone(UTC) < second.astimezone(UTC):
        either = " or ".join(f'"{one.isoformat(" ", "minutes")}"' for one in (first, second))
        raise Refusal(
            f"{place}: {text} comes twice in {zone}, as the clocks go back. Write {either}."
        )
    return first.astimezone(UTC)

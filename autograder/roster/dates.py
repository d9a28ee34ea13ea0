"""Times that an LMS spells out in its user's language: `Dienstag, 2. Dezember 2025, 10:37`."""

import functools
import re
from datetime import datetime

lazy from babel import Locale

_CLOCK = re.compile(r"(\d\d?)[:.](\d\d)(?::\d\d)?\s*(?:([ap])\.?\s?m\.?)?\s*$")
_YEAR_FIRST = re.compile(r"(\d{4})[-年]\s*(\d\d?)[-月]\s*(\d\d?)")
_LANGUAGES = "en de fr es pt it nl sv da nb fi pl cs sk sl hr hu ro ca el tr ru uk he id"


def written_time(text: str) -> datetime | None:
    """None unless the day is beyond doubt: `02/03/2027` is not read."""
    text = text.casefold()
    if not (clock := _CLOCK.search(text)):
        return None
    hour = int(clock[1]) % 12 + 12 * (clock[3] == "p") if clock[3] else int(clock[1])
    try:
        day = _day(text[: clock.start()])
        return day and day.replace(hour=hour, minute=int(clock[2]))
    except ValueError:
        return None


def _day(text: str) -> datetime | None:
    if found := _YEAR_FIRST.search(text):
        return datetime(int(found[1]), int(found[2]), int(found[3]))
    numbers = sorted(map(int, re.findall(r"\d+", text)))
    words = re.findall(r"[^\W\d]+", text)
    for language in _LANGUAGES.split() if len(numbers) == 2 and numbers[1] > 1900 else ():
        months, weekdays = _names(language)
        for month in {months[word] for word in words if word in months}:
            day = datetime(numbers[1], month, numbers[0])
            # The weekday confirms the language: "listopad" is October or November.
            if weekdays[day.weekday()] in text or (language == "en" and len(words) == 1):
                return day
    return None


@functools.cache
def _names(language: str) -> tuple[dict[str, int], dict[int, str]]:
    locale = Locale(language)
    months = {
        name.casefold().split()[-1].rpartition("’")[2].rstrip("."): number
        for context in ("format", "stand-alone")
        for width in (("wide", "abbreviated") if language == "en" else ("wide",))
        for number, name in locale.months[context][width].items()
    }
    return months, {n: day.casefold() for n, day in locale.days["stand-alone"]["wide"].items()}

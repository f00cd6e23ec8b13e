"""Parsing and formatting of dates, durations and time zones."""

import re
from datetime import datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

lazy import tzlocal
lazy from dateutil import parser

from grader.errors import GraderError

SECONDS_PER_DAY = 86400
_FORMAT_HINT = 'Write it as "2030-03-05 23:59", or as 2030-03-05 for the end of that day.'
_END_OF_DAY = time(23, 59, 59)
_SECONDS_BY_UNIT_PATTERN = {
    "m(?:in(?:ute)?s?)?": 60,
    "h(?:(?:ou)?rs?)?": 3600,
    "d(?:ays?)?": SECONDS_PER_DAY,
    "w(?:eeks?)?": 7 * SECONDS_PER_DAY,
}


class Duration(NamedTuple):
    seconds: float
    is_elapsed_time: bool  # Hours and minutes, as opposed to days on the calendar.


def parse_timezone(text: str) -> str:
    """Return the IANA name that matches `text` ignoring case, such as Europe/Berlin."""
    normalized_name = text.strip().replace(" ", "_").lower()
    # Abbreviations such as EST are excluded: they have no daylight saving time, which is rarely intended.
    timezones = {name.lower(): name for name in available_timezones() if "/" in name or name in ("UTC", "GMT")}
    if normalized_name not in timezones:
        raise GraderError(f"There is no time zone {text!r}. Use an IANA name, such as America/New_York, or UTC.")
    return timezones[normalized_name]


def get_local_timezone() -> str:
    try:
        return tzlocal.get_localzone_name() or "UTC"
    except LookupError, ValueError:
        raise GraderError("The system time zone has no IANA name. Pass one to --tz, such as Europe/Berlin.") from None


def parse_time(text: str, timezone: str, *, is_start: bool = False) -> float:
    """Return the Unix time of `text`, which is in `timezone` unless it has a UTC offset.

    A date with no time of day, or with 23:59, means 23:59:59. With `is_start`, one with no time means 00:00.
    """
    if _has_ambiguous_month(text):
        raise GraderError(f"In {text!r}, the order of the day and the month is ambiguous. {_FORMAT_HINT}")
    try:
        parsed_time = _parse_datetime(text, is_start=is_start)
    except ValueError, OverflowError:
        raise GraderError(f"{text!r} is not a date with a day, a month and a four-digit year. {_FORMAT_HINT}") from None
    if parsed_time.tzinfo:
        return parsed_time.timestamp()
    return _to_timestamp(parsed_time, timezone)


def add_days(timestamp: float, day_count: int, timezone: str) -> float:
    """Return the same wall-clock time `day_count` days later, even across a daylight saving transition."""
    return _to_timestamp(datetime.fromtimestamp(timestamp, ZoneInfo(timezone)) + timedelta(days=day_count), timezone)


def _to_timestamp(local_time: datetime, timezone: str) -> float:
    # At a daylight saving transition, a local time is repeated or skipped. The later instant favors students.
    return max(local_time.replace(tzinfo=ZoneInfo(timezone), fold=fold).timestamp() for fold in (0, 1))


def parse_duration(text: str) -> Duration | None:
    """Parse text such as `2d`, `+36h` or `1 week`. Return None if `text` is not a duration."""
    for unit_pattern, unit_seconds in _SECONDS_BY_UNIT_PATTERN.items():
        if match := re.fullmatch(rf"\+?(\d{{1,4}}(?:\.\d+)?) ?{unit_pattern}", text.strip().lower()):
            return Duration(float(match[1]) * unit_seconds, is_elapsed_time=unit_seconds < SECONDS_PER_DAY)
    return None


def format_time(timestamp: float, timezone: str) -> str:
    return datetime.fromtimestamp(timestamp, ZoneInfo(timezone)).strftime("%Y-%m-%d %H:%M %Z")


def _has_ambiguous_month(text: str) -> bool:
    """Whether `text` has a date such as 3/5/2030, in which either number could be the month."""
    if not (match := re.search(r"(?<![\d:./-])(\d\d?)[./-](\d\d?)[./-]\d{2,4}", text)):
        return False
    first_number, second_number = int(match[1]), int(match[2])
    return first_number != second_number and max(first_number, second_number) <= 12


def _parse_datetime(text: str, *, is_start: bool) -> datetime:
    """Raise ValueError or OverflowError unless `text` states a complete, valid date."""

    def validate_offset(timezone_name: str | None, offset_seconds: int | None) -> int | None:
        # Several time zones share an abbreviation, and dateutil reads UTC+2 as two hours behind UTC.
        if (timezone_name and offset_seconds is None) or re.search(r"(?i)(utc|gmt)\s?[+-]", text):
            raise GraderError(f"Remove the time zone from {text!r} and pass it to --tz, such as America/New_York.")
        return offset_seconds

    stripped_text = text.strip()
    # A field that `text` omits is taken from the default, so it differs between the two results.
    parsed_time, control_time = (
        parser.parse(stripped_text, default=default, tzinfos=validate_offset)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 2, 1))
    )
    if parsed_time.date() != control_time.date():
        raise ValueError("the date is incomplete")
    if not 1970 < parsed_time.year < 3000 or str(parsed_time.year) not in text:
        raise ValueError("the year is out of range or abbreviated")
    if (match := re.match(r"\d{4}\D(\d\d?)\D", stripped_text)) and parsed_time.month != int(match[1]):
        raise ValueError("the number after the year is not a month")
    parsed_time.utcoffset()  # Raises ValueError for an offset of 24 hours or more.
    if not is_start and (parsed_time.hour != control_time.hour or parsed_time.time() == time(23, 59)):
        return datetime.combine(parsed_time, _END_OF_DAY, parsed_time.tzinfo)
    return parsed_time

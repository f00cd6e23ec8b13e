"""Brightspace's file names: `<user id>-<assignment id> - <user name> - <timestamp> - <original name>`."""

import re
from datetime import datetime

from grader.classroom.lms.filename import Lms, LmsFilename

_FILENAME_PATTERN = re.compile(
    r"(?P<stem>(?P<user_id>\d{1,12})-(?P<assignment_id>\d{1,12}) - (?P<user_name>.+?) - "
    r"(?P<timestamp>[^-]{0,24}\d{4}(?:-\d\d-\d\d)?,?\s\d{1,2}[:_.h]?\d\d(?:\s?[ap]\.?m\.?)?))"
    r"(?: ?- ?(?P<original_name>.+))?",
    re.DOTALL | re.IGNORECASE,
)
_TIMESTAMP_PATTERN = re.compile(
    r"(?P<date>.*)\s(?P<hour>\d{1,2})[:_.h]?(?P<minute>\d\d)\s?(?:(?P<meridiem>[ap])\.?m\.?)?", re.DOTALL
)
_MONTH_PREFIXES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def parse_filename(name: str) -> LmsFilename | None:
    if " - " not in name or not (match := _FILENAME_PATTERN.fullmatch(name)):
        return None
    return LmsFilename(
        lms=Lms.BRIGHTSPACE,
        user_name=match["user_name"],
        user_id=match["user_id"],
        prefix=f"{match['stem']} - ",
        original_name=match["original_name"] or "",
        submitted_at=_parse_timestamp(match["timestamp"]),
        assignment_id=match["assignment_id"],
    )


def _parse_timestamp(timestamp: str) -> datetime | None:
    """Parse text such as `Mar 4, 2030 915 AM`, `4 March 2030 1315` or `2030-03-04 9_15 pm`."""
    if not (match := _TIMESTAMP_PATTERN.fullmatch(timestamp.lower())):
        return None
    hour = int(match["hour"])
    if match["meridiem"] == "a":
        hour = hour % 12
    elif match["meridiem"] == "p":
        hour = hour % 12 + 12

    numbers = [int(digits) for digits in re.findall(r"\d+", match["date"])]
    word_prefixes = [word[:3] for word in re.findall(r"[^\W\d]+", match["date"])]
    months = [_MONTH_PREFIXES.index(prefix) + 1 for prefix in word_prefixes if prefix in _MONTH_PREFIXES]
    if len(numbers) == 2 and len(months) == 1:
        day, year = numbers
        month = months[0]
    elif len(numbers) == 3 and numbers[0] > 31:  # Unless the year is first, the order of day and month is unknown.
        year, month, day = numbers
    else:
        return None
    try:
        return datetime(year, month, day, hour, int(match["minute"]))
    except ValueError, OverflowError:
        return None


def resolve_users(filenames: list[LmsFilename]) -> list[LmsFilename]:
    """Take the second number as the user id if different users share the first, which is then the assignment's."""
    are_ids_swapped = (
        len({filename.user_id for filename in filenames}) == 1
        and len({filename.assignment_id for filename in filenames}) > 1
        and len({filename.user_name for filename in filenames}) > 1
    )
    if not are_ids_swapped:
        return filenames
    return [filename._replace(user_id=filename.assignment_id) for filename in filenames]

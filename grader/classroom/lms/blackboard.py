"""Blackboard's file names, `<assignment>_<username>_attempt_<timestamp>_<original name>`, and its receipts.

A receipt is the text file that describes one attempt. Its name ends in `<timestamp>.txt`.
"""

import re
from datetime import datetime

from grader.classroom.lms.filename import Lms, LmsFilename

_FILENAME_PATTERN = re.compile(
    r"(?P<stem>(?P<user>.+?)_attempt_(?P<timestamp>\d{4}(?:-\d\d){5}))(?:\.txt|_(?P<original_name>.+))?", re.DOTALL
)
_RECEIPT_USER_PATTERN = re.compile(r"[^:\n]*: *(?P<full_name>.*) \((?P<username>[^()\n]+)\)\s")
_RECEIPT_FILE_PATTERN = re.compile(r"^\tOriginal filename: ([^/\\\r\n]+)\r?\n\tFilename: ([^\r\n]+)", re.MULTILINE)


def parse_filename(name: str) -> LmsFilename | None:
    """Parse `name`. `user_name` and `user_id` are `<assignment>_<username>` until `resolve_users` splits them."""
    # The substring test is much faster than a failed match.
    if "_attempt_" not in name or not (match := _FILENAME_PATTERN.fullmatch(name)):
        return None
    return LmsFilename(
        lms=Lms.BLACKBOARD,
        user_name=match["user"],
        user_id=match["user"],
        prefix=f"{match['stem']}_",
        original_name=match["original_name"] or "",
        submitted_at=_parse_timestamp(match["timestamp"]),
    )


def _parse_timestamp(timestamp: str) -> datetime | None:
    year, month, day, hour, minute, second = map(int, timestamp.split("-"))
    try:
        return datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None


def resolve_users(filenames: list[LmsFilename], receipts: dict[str, str]) -> list[LmsFilename]:
    """Remove the assignment's title from each user, and take full names and original file names from `receipts`."""
    full_names = {}
    original_names = {}
    receipt_titles = set()
    for filename in filenames:
        if filename.original_name:
            continue
        receipt = receipts.get(filename.prefix, "")
        # Match only the first line, because the student writes the comments below it.
        match = _RECEIPT_USER_PATTERN.match(receipt)
        if match and filename.user_name.endswith(f"_{match['username']}"):
            full_names[filename.user_name] = match["full_name"]
            receipt_titles.add(filename.user_name.removesuffix(match["username"]))
        for original_name, stored_name in _RECEIPT_FILE_PATTERN.findall(receipt):
            if stored_name.startswith(filename.prefix):
                original_names[stored_name] = original_name

    title_prefix = _find_title_prefix([filename.user_name for filename in filenames], receipt_titles)
    return [
        filename._replace(
            user_name=full_names.get(filename.user_name) or filename.user_name.removeprefix(title_prefix),
            user_id=filename.user_name.removeprefix(title_prefix),
            original_name=original_names.get(filename.prefix + filename.original_name, filename.original_name),
        )
        for filename in filenames
    ]


def _find_title_prefix(qualified_usernames: list[str], receipt_titles: set[str]) -> str:
    """Return the `<assignment>_` that starts each `<assignment>_<username>`. Both parts may contain underscores."""
    common_prefix = _find_common_prefix(qualified_usernames)
    if len(receipt_titles) == 1:
        (receipt_title,) = receipt_titles
        if common_prefix.startswith(receipt_title):
            return receipt_title
    if common_prefix in qualified_usernames:
        # No other name shows where the title ends. A username that is too long matches nobody, whereas one that is
        # too short may match a classmate.
        return common_prefix[: common_prefix[:-1].find("_") + 1]
    return common_prefix[: common_prefix.rfind("_") + 1]


def _find_common_prefix(names: list[str]) -> str:
    # The lowest and highest names in sort order differ soonest.
    lowest_name, highest_name = min(names), max(names)
    for index, (lowest_character, highest_character) in enumerate(zip(lowest_name, highest_name)):
        if lowest_character != highest_character:
            return lowest_name[:index]
    return lowest_name

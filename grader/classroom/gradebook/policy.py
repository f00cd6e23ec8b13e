"""Deadlines, late policies, extensions, overrides and excusals."""

import math
import time
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, Table, select

from grader.classroom.gradebook.attempts import Attempt, AttemptSource
from grader.classroom.gradebook.dates import SECONDS_PER_DAY, add_days, format_time, parse_duration, parse_time
from grader.classroom.gradebook.schema import excusals, extensions, overrides, policies
from grader.classroom.gradebook.settings import get_setting, set_setting
from grader.classroom.gradebook.students import Student
from grader.common.escaping import escape_to_single_line
from grader.common.formatting import format_count
from grader.course.catalog import Exercise
from grader.errors import GraderError

MAX_REASON_LENGTH = 2000
MAX_GRACE_MINUTES = 10**6
MAX_LATE_DAYS = 3650


class AttemptSelection(StrEnum):
    """Which of a student's attempts gives the grade."""

    BEST = "best"
    LATEST = "latest"


class Extension(NamedTuple):
    due_at: float | None  # Exactly one of `due_at` and `duration_seconds` is set.
    duration_seconds: float | None
    reason: str
    is_elapsed_time: bool = False  # Otherwise a duration of whole days keeps the deadline's wall-clock time.


class Override(NamedTuple):
    score: float
    reason: str
    created_at: float
    max_score: int | None = None  # The exercise's at `created_at`, if it is known.


class Policy(NamedTuple):
    due_at: float | None = None
    timezone: str = "UTC"
    penalty: float = 100  # Percent of the attempt's score, per started late day.
    grace_minutes: int = 0
    max_late_days: int | None = None  # An attempt that is later than this earns no credit.
    attempt_selection: AttemptSelection = AttemptSelection.BEST

    def get_due_at(self, extension: Extension | None) -> float | None:
        """Return the deadline with `extension` applied. It is never earlier than `due_at`."""
        if self.due_at is None or extension is None:
            return self.due_at
        if extension.duration_seconds is None:
            return max(self.due_at, extension.due_at or 0)
        day_count, remaining_seconds = divmod(extension.duration_seconds, SECONDS_PER_DAY)
        if extension.is_elapsed_time or remaining_seconds or not day_count:
            return self.due_at + extension.duration_seconds
        return add_days(self.due_at, int(day_count), self.timezone)

    def get_submission_time(self, attempt: Attempt) -> float | None:
        """Return when the student submitted `attempt`, or None for an import that has no LMS timestamp."""
        if attempt.lms_time is not None:
            return datetime.fromtimestamp(attempt.lms_time, UTC).replace(tzinfo=ZoneInfo(self.timezone)).timestamp()
        return None if attempt.source == AttemptSource.IMPORT else attempt.received_at

    def get_days_late_at(self, timestamp: float, extension: Extension | None) -> int:
        due_at = self.get_due_at(extension)
        if due_at is None or int(timestamp) <= due_at + 60 * self.grace_minutes:
            return 0
        # A late day ends at the deadline's wall-clock time, so it may have 23 or 25 hours.
        day_count = max(1, math.floor((int(timestamp) - due_at) / SECONDS_PER_DAY))
        while add_days(due_at, day_count, self.timezone) < int(timestamp):
            day_count += 1
        return day_count

    def get_days_late(self, attempt: Attempt, extension: Extension | None) -> int:
        submitted_at = self.get_submission_time(attempt)
        if submitted_at is not None:
            return self.get_days_late_at(submitted_at, extension)
        if not attempt.lms_late:
            return 0
        # An LMS's late flag has no timestamp. Until staff supply one, it counts as one day after the deadline.
        if extension is None or self.due_at is None:
            return 1
        return self.get_days_late_at(add_days(self.due_at, 1, self.timezone), extension)

    def get_credit_fraction(self, days_late: int) -> float:
        """Return the fraction of its score, from 0 to 1, that an attempt keeps."""
        if not days_late or self.due_at is None:
            return 1
        if self.max_late_days is not None and days_late > self.max_late_days:
            return 0
        return max(0, 1 - days_late * self.penalty / 100)

    def format_summary(self) -> str:
        selection_text = f"The {self.attempt_selection} attempt counts."
        if self.due_at is None:
            return f"No deadline. {selection_text}"
        due_text = f"Due {format_time(self.due_at, self.timezone)} ({self.timezone})"
        if self.grace_minutes:
            due_text += f", with {format_count(self.grace_minutes, 'minute')} of grace"
        return f"{due_text}. Late work {self._format_late_penalty()}. {selection_text}"

    def _format_late_penalty(self) -> str:
        if not self.get_credit_fraction(1):
            return "earns nothing"
        penalty_text = f"loses {self.penalty:g}% a day" if self.penalty else "is marked late, with no penalty"
        if self.max_late_days is None:
            return penalty_text
        return f"{penalty_text}; after day {self.max_late_days} it earns nothing"


def get_policy(connection: Connection, exercise_name: str) -> Policy:
    """Return the exercise's stored policy, or the default policy."""
    row = connection.execute(select(policies).where(policies.c.exercise == exercise_name)).first()
    if row is None:
        return Policy()
    return Policy(
        due_at=row.due_at,
        timezone=row.timezone,
        penalty=row.penalty,
        grace_minutes=row.grace_minutes,
        max_late_days=row.max_late_days,
        attempt_selection=AttemptSelection(row.attempt_selection),
    )


def set_policy(connection: Connection, exercise_name: str, policy: Policy) -> None:
    if not 0 <= policy.penalty <= 100:
        raise GraderError(f"The penalty per late day must be a percentage from 0 to 100, not {policy.penalty:g}.")
    values = {
        "due_at": policy.due_at,
        "timezone": policy.timezone,
        "penalty": policy.penalty,
        "grace_minutes": policy.grace_minutes,
        "max_late_days": policy.max_late_days,
        "attempt_selection": policy.attempt_selection,
    }
    replace_row(connection, policies, {"exercise": exercise_name}, values)


def get_latest_timezone(connection: Connection) -> str | None:
    """Return the time zone of the latest deadline, or else that of `set_default_timezone`, or else None."""
    query = select(policies.c.timezone).where(policies.c.due_at.is_not(None)).order_by(policies.c.due_at.desc())
    timezone: str | None = connection.scalar(query.limit(1))
    return timezone or get_setting(connection, "timezone")


def set_default_timezone(connection: Connection, timezone: str) -> None:
    """Store the time zone that applies while no exercise has a deadline."""
    set_setting(connection, "timezone", timezone)


def get_extensions(connection: Connection, exercise_name: str) -> dict[int, Extension]:
    """Return the exercise's extensions by student id."""
    return {
        row.student_id: Extension(
            due_at=row.due_at,
            duration_seconds=row.duration_seconds,
            reason=row.reason,
            is_elapsed_time=row.is_elapsed_time,
        )
        for row in connection.execute(select(extensions).where(extensions.c.exercise == exercise_name))
    }


def set_extension(
    connection: Connection, exercise: Exercise, student: Student, due_text: str | None, reason: str = ""
) -> float | None:
    """Extend the student's deadline, and return it.

    `due_text` is a date, a duration such as `2d`, or None to remove the extension.
    """
    policy = get_policy(connection, exercise.name)
    extension, values = None, None
    if due_text is not None:
        extension = _parse_extension(exercise, policy, due_text, reason)
        _validate_not_shortened(student, policy, get_extensions(connection, exercise.name).get(student.id), extension)
        values = {
            "due_at": extension.due_at,
            "duration_seconds": extension.duration_seconds,
            "reason": extension.reason,
            "is_elapsed_time": extension.is_elapsed_time,
        }
    replace_row(connection, extensions, {"exercise": exercise.name, "student_id": student.id}, values)
    return policy.get_due_at(extension)


def get_overrides(connection: Connection, exercise_name: str) -> dict[int, Override]:
    """Return the exercise's overrides by student id."""
    return {
        row.student_id: Override(score=row.score, reason=row.reason, created_at=row.created_at, max_score=row.max_score)
        for row in connection.execute(select(overrides).where(overrides.c.exercise == exercise_name))
    }


def set_override(
    connection: Connection, exercise: Exercise, student: Student, score: float | None, reason: str = ""
) -> None:
    """Set the student's final grade to `score`, whatever their attempts and penalties. None removes the override."""
    values = None
    if score is not None:
        if not 0 <= score <= exercise.max_score:
            raise GraderError(f"A score for {exercise.name} must be a number from 0 to {exercise.max_score}.")
        if not reason.strip():
            raise GraderError("An override needs a reason, which is stored with the grade.")
        values = {
            "score": round(score, 2),
            "reason": _sanitize_reason(reason),
            "created_at": time.time(),
            "max_score": exercise.max_score,
        }
    replace_row(connection, overrides, {"exercise": exercise.name, "student_id": student.id}, values)


def get_excusals(connection: Connection, exercise_name: str) -> dict[int, str]:
    """Return the reason for each of the exercise's excusals, by student id."""
    query = select(excusals.c.student_id, excusals.c.reason).where(excusals.c.exercise == exercise_name)
    return dict(connection.execute(query).all())


def set_excusal(connection: Connection, exercise_name: str, student: Student, reason: str | None) -> None:
    """Leave the exercise out of the student's total. A `reason` of None removes the excusal."""
    values = None if reason is None else {"reason": _sanitize_reason(reason)}
    replace_row(connection, excusals, {"exercise": exercise_name, "student_id": student.id}, values)


def _parse_extension(exercise: Exercise, policy: Policy, due_text: str, reason: str) -> Extension:
    if policy.due_at is None:
        raise GraderError(f"{exercise.name} has no deadline to extend. Set one with `grader deadline`.")
    stripped_text = due_text.strip()
    if stripped_text.isdecimal() and len(stripped_text) < 5:
        raise GraderError(f"The duration {stripped_text} needs a unit, as in 2d or 36h.")
    if duration := parse_duration(due_text):
        extension = Extension(
            None, duration.seconds, _sanitize_reason(reason), is_elapsed_time=duration.is_elapsed_time
        )
    else:
        extension = Extension(parse_time(due_text, policy.timezone), None, _sanitize_reason(reason))
    if policy.get_due_at(extension) == policy.due_at:
        deadline_text = format_time(policy.due_at, policy.timezone)
        raise GraderError(f"The extension is no later than the deadline, {deadline_text}. Give a later date.")
    return extension


def _validate_not_shortened(
    student: Student, policy: Policy, old_extension: Extension | None, new_extension: Extension
) -> None:
    old_due_at, new_due_at = policy.get_due_at(old_extension), policy.get_due_at(new_extension)
    if old_due_at and new_due_at and new_due_at < old_due_at:
        raise GraderError(
            f"{student.display_id} already has until {format_time(old_due_at, policy.timezone)}, and this would end at "
            f"{format_time(new_due_at, policy.timezone)}. A duration counts from the class's deadline, so give the "
            "total. To shorten the extension, remove it first (`grader extend --clear`)."
        )


def _sanitize_reason(reason: str) -> str:
    if len(reason) > MAX_REASON_LENGTH:
        raise GraderError(f"The reason is over {MAX_REASON_LENGTH:,} characters. Shorten it.")
    return escape_to_single_line(reason.strip())


def replace_row(
    connection: Connection, table: Table, primary_key: dict[str, Any], values: dict[str, Any] | None
) -> None:
    """Delete the row with `primary_key`, then insert `values` under that key unless `values` is None."""
    connection.execute(table.delete().filter_by(**primary_key))
    if values is not None:
        connection.execute(table.insert(), primary_key | values)

"""Staff operations on deadlines, overrides and excusals. Grades reflect them immediately, without regrading."""

import re
import unicodedata
from typing import NamedTuple, TypedDict

from sqlalchemy import Connection

from grader.classroom.gradebook.dates import format_time, get_local_timezone, parse_time
from grader.classroom.gradebook.events import record_event
from grader.classroom.gradebook.grades import Grade, get_grades
from grader.classroom.gradebook.policy import (
    AttemptSelection,
    Policy,
    get_excusals,
    get_extensions,
    get_latest_timezone,
    get_policy,
    set_excusal,
    set_extension,
    set_override,
    set_policy,
)
from grader.classroom.gradebook.students import Student, list_students
from grader.common.formatting import format_score
from grader.course.catalog import Exercise
from grader.errors import GraderError


class PolicyChanges(TypedDict, total=False):
    """New values for fields of Policy. An omitted field keeps its value."""

    timezone: str
    penalty: float
    grace_minutes: int
    max_late_days: int | None
    attempt_selection: AttemptSelection


class ExtendedDeadline(NamedTuple):
    student: Student
    due_at: float
    reason: str


class DeadlineChange(NamedTuple):
    old_due_at: float | None
    new_due_at: float | None


class GradeChange(NamedTuple):
    old_grade: Grade | None
    new_grade: Grade | None


def update_policy(
    connection: Connection,
    exercise_name: str,
    changes: PolicyChanges,
    *,
    due_text: str = "",
    clear_deadline: bool = False,
) -> Policy:
    """Apply `changes`, set the deadline to `due_text` or clear it, and return the resulting policy.

    A first deadline with no `changes["timezone"]` uses the latest deadline's time zone, or else the system's.
    """
    old_policy = get_policy(connection, exercise_name)
    policy = old_policy._replace(**changes)
    if due_text:
        if "timezone" not in changes and old_policy.due_at is None:
            policy = policy._replace(timezone=get_latest_timezone(connection) or get_local_timezone())
        policy = policy._replace(due_at=parse_time(due_text, policy.timezone))
    elif clear_deadline:
        policy = policy._replace(due_at=None)
    elif "timezone" in changes and policy.due_at is not None:
        raise GraderError("Changing only the time zone is ambiguous. Give the deadline's date again with --tz.")
    if policy != old_policy:
        set_policy(connection, exercise_name, policy)
        description = f"{policy.format_summary()} Previously: {old_policy.format_summary()}"
        record_event(connection, "deadline", description, exercise_name=exercise_name)
    return policy


def list_extended_deadlines(connection: Connection, exercise_name: str) -> list[ExtendedDeadline]:
    """Return the deadline of each student who has an extension, in roster order."""
    policy, extensions = get_policy(connection, exercise_name), get_extensions(connection, exercise_name)
    return [
        ExtendedDeadline(student, due_at, extension.reason)
        for student in list_students(connection)
        if (extension := extensions.get(student.id)) and (due_at := policy.get_due_at(extension))
    ]


def extend_deadline(
    connection: Connection, exercise: Exercise, student: Student, due_text: str | None, reason: str = ""
) -> DeadlineChange:
    """Call `set_extension`, and return the student's deadline before and after."""
    old_extension = get_extensions(connection, exercise.name).get(student.id)
    policy = get_policy(connection, exercise.name)
    change = DeadlineChange(
        policy.get_due_at(old_extension), set_extension(connection, exercise, student, due_text, reason)
    )
    if old_extension or due_text is not None:
        old_text, new_text = (format_time(due_at, policy.timezone) if due_at else "no deadline" for due_at in change)
        description = f"Extension {'removed' if due_text is None else 'set'}: {old_text} -> {new_text}."
        record_event(connection, "extend", description, exercise_name=exercise.name, student=student, reason=reason)
    return change


def parse_override_score(text: str) -> float:
    """Parse a final score. A signed number is refused, because it reads as points to add or to deduct."""
    normalized_text = unicodedata.normalize("NFKC", text).strip().replace(",", ".")
    if normalized_text.startswith(("+", "-", "\N{MINUS SIGN}", "\N{EN DASH}")):
        raise GraderError(
            f"An override replaces the grade, and {text.strip()!r} looks like a change to it. "
            "Give the final score without a sign, such as 85, or use `grader adjust`."
        )
    if not re.fullmatch(r"\d+\.?\d*|\.\d+", normalized_text):
        raise GraderError(f"The score must be a number, such as 85, not {text!r}.")
    return float(normalized_text)


def override_grade(
    connection: Connection, exercise: Exercise, student: Student, score: float | None, reason: str = ""
) -> GradeChange:
    """Call `set_override`, and return the student's grade before and after."""
    old_grade = get_grades(connection, exercise.name, [student.id]).get(student.id)
    set_override(connection, exercise, student, score, reason)
    change = GradeChange(old_grade, get_grades(connection, exercise.name, [student.id]).get(student.id))
    if score is not None or (old_grade and old_grade.override):
        old_text, new_text = (format_score(grade.score) if grade else "no grade" for grade in change)
        description = f"Override {'removed' if score is None else 'set'}: {old_text} -> {new_text}."
        record_event(connection, "override", description, exercise_name=exercise.name, student=student, reason=reason)
    return change


def excuse_student(connection: Connection, exercise: Exercise, student: Student, reason: str | None) -> None:
    """Leave `exercise` out of the student's total. A `reason` of None removes the excusal."""
    old_reason = get_excusals(connection, exercise.name).get(student.id)
    if reason is None and old_reason is None:
        raise GraderError(f"{student.display_id} is not excused from {exercise.name}.")
    if old_reason is None or reason not in ("", old_reason):
        set_excusal(connection, exercise.name, student, reason)
        description = "Excusal removed." if reason is None else "Excused."
        record_event(
            connection, "excuse", description, exercise_name=exercise.name, student=student, reason=reason or ""
        )

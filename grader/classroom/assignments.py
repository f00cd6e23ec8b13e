"""Staff operations on assignments and the term's policy, and what these allow a student to see and to submit."""

import copy
from collections.abc import Iterable
from typing import TypedDict

from sqlalchemy import Connection

from grader.classroom.gradebook.assignments import (
    Assignment,
    FeedbackMode,
    TermPolicy,
    get_assignments,
    get_term_policy,
    set_assignment,
    set_term_policy,
)
from grader.classroom.gradebook.attempts import NewAttempt, count_attempts, find_attempt_id
from grader.classroom.gradebook.dates import format_time, get_local_timezone, parse_time
from grader.classroom.gradebook.events import record_event
from grader.classroom.gradebook.policy import get_extensions, get_latest_timezone, get_policy
from grader.common.formatting import format_count
from grader.course.catalog import Course, Exercise
from grader.errors import GraderError


class NotOpenError(GraderError):
    """The message is the same for an unopened exercise and for one that does not exist."""

    def __init__(self, exercise_name: str) -> None:
        super().__init__(f"There is no open exercise {exercise_name!r}. The class page lists the open exercises.")


class AttemptLimitError(GraderError):
    """The student has used all attempts at the exercise."""


class AssignmentChanges(TypedDict, total=False):
    """New values for fields of Assignment. An omitted field keeps its value."""

    opens_at: float | None
    weight: float
    max_attempts: int | None
    feedback: FeedbackMode


def get_assignment_timezone(connection: Connection, exercise_name: str) -> str:
    """Return the time zone of the exercise's deadline, or else of the latest deadline, or else the system's."""
    policy = get_policy(connection, exercise_name)
    return policy.timezone if policy.due_at else get_latest_timezone(connection) or get_local_timezone()


def parse_opening_time(connection: Connection, exercise_name: str, text: str, timezone: str | None) -> float | None:
    """Parse a date, which with no time means the start of that day. `now` gives None."""
    if text.strip().lower() == "now":
        return None
    return parse_time(text, timezone or get_assignment_timezone(connection, exercise_name), is_start=True)


def assign_exercise(connection: Connection, exercise_name: str, changes: AssignmentChanges) -> Assignment:
    """Put the exercise in the term if it is not there, apply `changes`, and return the result."""
    old_assignment = get_assignments(connection).get(exercise_name)
    assignment = (old_assignment or Assignment())._replace(**changes)
    policy = get_policy(connection, exercise_name)
    if (opens_at := changes.get("opens_at")) and policy.due_at and opens_at >= policy.due_at:
        raise GraderError(
            f"{exercise_name} would open after its deadline, {format_time(policy.due_at, policy.timezone)}. "
            "Give an earlier date, or move the deadline first."
        )
    if assignment != old_assignment:
        set_assignment(connection, exercise_name, assignment)
        timezone = get_assignment_timezone(connection, exercise_name)
        old_text = format_assignment(old_assignment, timezone) if old_assignment else "Not assigned."
        description = f"{format_assignment(assignment, timezone)} Previously: {old_text}"
        record_event(connection, "assign", description, exercise_name=exercise_name)
    return assignment


def unassign_exercise(connection: Connection, exercise_name: str) -> None:
    """Take the exercise out of the term. Its attempts, deadline and adjustments are kept."""
    if (assignment := get_assignments(connection).get(exercise_name)) is None:
        raise GraderError(f"{exercise_name} is not assigned. `grader assign` lists the assignments.")
    set_assignment(connection, exercise_name, None)
    old_text = format_assignment(assignment, get_assignment_timezone(connection, exercise_name))
    record_event(connection, "assign", f"Not assigned. Previously: {old_text}", exercise_name=exercise_name)


def update_term_policy(
    connection: Connection, *, slip_days: int | None = None, drop_lowest: int | None = None
) -> TermPolicy:
    """Set each value that is not None, and return the resulting policy."""
    old_policy = get_term_policy(connection)
    policy = TermPolicy(
        slip_days=old_policy.slip_days if slip_days is None else slip_days,
        drop_lowest=old_policy.drop_lowest if drop_lowest is None else drop_lowest,
    )
    if policy != old_policy:
        set_term_policy(connection, policy)
        record_event(connection, "policy", f"{format_term_policy(policy)} Previously: {format_term_policy(old_policy)}")
    return policy


def format_assignment(assignment: Assignment, timezone: str) -> str:
    opening_text = f"Opens {format_time(assignment.opens_at, timezone)}" if assignment.opens_at else "Open"
    attempts_text = format_count(assignment.max_attempts, "attempt") if assignment.max_attempts else "no attempt limit"
    feedback_text = "after the deadline" if assignment.feedback is FeedbackMode.AFTER_DUE else "immediately"
    return f"{opening_text}, weight {assignment.weight:g}, {attempts_text}, results {feedback_text}."


def format_term_policy(policy: TermPolicy) -> str:
    return (
        f"{format_count(policy.slip_days, 'slip day')}. Totals drop {format_count(policy.drop_lowest, 'lowest grade')}."
    )


def list_open_exercises(connection: Connection, exercises: Iterable[Exercise], now: float) -> list[Exercise]:
    """Return those of `exercises` that students may see. That is all of them until one is assigned."""
    assignments = get_assignments(connection)
    return [exercise for exercise in exercises if _is_open(assignments, exercise.name, now)]


def is_exercise_open(connection: Connection, exercise_name: str, now: float) -> bool:
    return _is_open(get_assignments(connection), exercise_name, now)


def find_open_exercise(connection: Connection, course: Course, query: str, now: float) -> Exercise:
    """Like `Course.find_exercise`, but the error reveals no unopened exercise."""
    open_course = copy.copy(course)
    open_course.set_exercises(list_open_exercises(connection, course.exercises, now))
    try:
        return open_course.find_exercise(query)
    except GraderError:
        raise NotOpenError(query) from None


def get_withheld_notice(connection: Connection, exercise_name: str, student_id: int, now: float) -> str | None:
    """Return what the student is told in place of results, or None if the results are not withheld.

    They are withheld until the student's own deadline and grace period end, and so while there is no deadline.
    """
    assignment = get_assignments(connection).get(exercise_name)
    if assignment is None or assignment.feedback is FeedbackMode.IMMEDIATE:
        return None
    policy, extension = get_policy(connection, exercise_name), get_extensions(connection, exercise_name).get(student_id)
    if (due_at := policy.get_due_at(extension)) is None:
        return "Results are withheld until the deadline, which is not set yet."
    if policy.get_days_late_at(now, extension):
        return None
    return f"Results are withheld until {format_time(due_at + 60 * policy.grace_minutes, policy.timezone)}."


def validate_new_attempt(connection: Connection, attempt: NewAttempt) -> None:
    """Raise GraderError unless the student may submit `attempt`. Call this in the transaction that stores it."""
    assignments = get_assignments(connection)
    if not _is_open(assignments, attempt.exercise, attempt.received_at):
        raise NotOpenError(attempt.exercise)
    max_attempts = assignments.get(attempt.exercise, Assignment()).max_attempts
    if max_attempts is None or find_attempt_id(connection, attempt):
        return
    if count_attempts(connection, attempt.student_id, attempt.exercise) >= max_attempts:
        raise AttemptLimitError(
            f"{attempt.exercise} allows {format_count(max_attempts, 'attempt')}, and you have none left. "
            "If one was a mistake, ask your instructor to void it."
        )


def _is_open(assignments: dict[str, Assignment], exercise_name: str, now: float) -> bool:
    return not assignments or (exercise_name in assignments and assignments[exercise_name].is_open_at(now))

"""What a student is told about one attempt: its grading state, its report and any late penalty."""

from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection

from grader.classroom.assignments import get_withheld_notice
from grader.classroom.exercise_status import format_late_cost
from grader.classroom.gradebook.attempts import Attempt, get_report
from grader.classroom.gradebook.dates import format_time
from grader.classroom.gradebook.grades import get_student_grades
from grader.classroom.gradebook.policy import get_extensions, get_policy
from grader.classroom.gradebook.queue import get_retry_count
from grader.common.formatting import format_count
from grader.report import Report

_MIN_RETRIES_FOR_DELAYED = 3


class GradingState(StrEnum):
    """An attempt is delayed if the grader has failed on it repeatedly. It stays queued, and is retried."""

    PENDING = "waiting"
    DELAYED = "delayed"
    GRADED = "graded"


class AttemptStatus(NamedTuple):
    state: GradingState | None  # None if the attempt was voided before it was graded.
    report: Report | None
    late_notice: str | None
    withheld_notice: str | None  # If it is set, there is no `report`.


def get_attempt_status(
    connection: Connection, attempt: Attempt, now: float, *, for_staff: bool = False
) -> AttemptStatus:
    """Return what the student may know about `attempt` at `now`. `for_staff` adds a withheld report."""
    if attempt.score is not None:
        state = GradingState.GRADED
    elif attempt.is_voided:
        state = None
    elif get_retry_count(connection, attempt.id) >= _MIN_RETRIES_FOR_DELAYED:
        state = GradingState.DELAYED
    else:
        state = GradingState.PENDING
    withheld_notice = None if for_staff else get_withheld_notice(connection, attempt.exercise, attempt.student_id, now)
    report = None if withheld_notice else get_report(connection, attempt.id)
    return AttemptStatus(state, report, format_late_notice(connection, attempt), withheld_notice)


def format_late_notice(connection: Connection, attempt: Attempt) -> str | None:
    """Return a message that gives the deadline and the cost, or None if `attempt` was on time."""
    policy = get_policy(connection, attempt.exercise)
    if policy.due_at is None:
        return None
    extension = get_extensions(connection, attempt.exercise).get(attempt.student_id)
    days_late = policy.get_days_late(attempt, extension)
    if not days_late:
        return None
    rules = get_student_grades(connection, [attempt.exercise], attempt.student_id)[attempt.exercise].rules
    cost = rules.compute_late_cost(days_late)
    deadline = format_time(rules.due_at or policy.due_at, policy.timezone)
    condition = " if it counts" if cost.slip_days else ""
    return (
        f"The deadline was {deadline}. This attempt was recorded as {format_count(days_late, 'day')} late, "
        f"and {format_late_cost(cost.slip_days, cost.credit_fraction)}{condition}."
    )

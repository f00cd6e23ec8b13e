"""The exercises of the term, and the rules that apply to all of them."""

from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, select

from grader.classroom.gradebook.policy import replace_row
from grader.classroom.gradebook.schema import assignments
from grader.classroom.gradebook.settings import get_setting, set_setting
from grader.errors import GraderError

MAX_WEIGHT = 10**6
MAX_ATTEMPTS = 10**6
MAX_TERM_POLICY_VALUE = 1000


class FeedbackMode(StrEnum):
    IMMEDIATE = "immediate"
    AFTER_DUE = "after-due"


class Assignment(NamedTuple):
    opens_at: float | None = None
    weight: float = 1
    max_attempts: int | None = None
    feedback: FeedbackMode = FeedbackMode.IMMEDIATE

    def is_open_at(self, timestamp: float) -> bool:
        return self.opens_at is None or self.opens_at <= timestamp


class TermPolicy(NamedTuple):
    slip_days: int = 0
    drop_lowest: int = 0


def get_assignments(connection: Connection) -> dict[str, Assignment]:
    """Return the assignments by exercise name."""
    return {
        row.exercise: Assignment(row.opens_at, row.weight, row.max_attempts, FeedbackMode(row.feedback))
        for row in connection.execute(select(assignments))
    }


def set_assignment(connection: Connection, exercise_name: str, assignment: Assignment | None) -> None:
    """Store `assignment`. None takes the exercise out of the term."""
    values = None
    if assignment:
        if not 0 <= assignment.weight <= MAX_WEIGHT:
            raise GraderError(f"The weight must be a number from 0 to {MAX_WEIGHT:,}, not {assignment.weight:g}.")
        if assignment.max_attempts is not None and not 1 <= assignment.max_attempts <= MAX_ATTEMPTS:
            raise GraderError(f"The attempt limit must be from 1 to {MAX_ATTEMPTS:,}, not {assignment.max_attempts}.")
        values = {
            "opens_at": assignment.opens_at,
            "weight": assignment.weight,
            "max_attempts": assignment.max_attempts,
            "feedback": assignment.feedback,
        }
    replace_row(connection, assignments, {"exercise": exercise_name}, values)


def get_term_policy(connection: Connection) -> TermPolicy:
    return TermPolicy(
        slip_days=int(get_setting(connection, "slip_days") or 0),
        drop_lowest=int(get_setting(connection, "drop_lowest") or 0),
    )


def set_term_policy(connection: Connection, policy: TermPolicy) -> None:
    if not 0 <= min(policy) <= max(policy) <= MAX_TERM_POLICY_VALUE:
        raise GraderError(f"The numbers of slip days and of dropped grades must be from 0 to {MAX_TERM_POLICY_VALUE}.")
    set_setting(connection, "slip_days", str(policy.slip_days))
    set_setting(connection, "drop_lowest", str(policy.drop_lowest))

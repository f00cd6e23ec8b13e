"""One student's deadline, grade and attempts for one exercise."""

from typing import Any, NamedTuple, Self

from grader.classroom.grade_remarks import list_grade_remarks
from grader.classroom.gradebook.assignments import Assignment
from grader.classroom.gradebook.attempts import Attempt
from grader.classroom.gradebook.grade_rules import Grade, GradeRules, LateCost
from grader.classroom.gradebook.policy import Extension, Policy
from grader.classroom.gradebook.regrade_requests import RegradeRequest
from grader.classroom.regrade_requests import serialize_regrade_request
from grader.common.formatting import format_count, format_score
from grader.course.catalog import Exercise


class ExerciseStatus(NamedTuple):
    exercise: Exercise
    assignment: Assignment | None
    rules: GradeRules
    grade: Grade | None
    history: list[Attempt]  # Includes voided attempts.
    regrade_requests: list[RegradeRequest]
    cost_now: LateCost  # Of an attempt that is submitted now.
    withheld_notice: str | None = None  # If it is set, this status holds no result.

    @property
    def policy(self) -> Policy:
        return self.rules.policy

    @property
    def extension(self) -> Extension | None:
        return self.rules.extension

    @property
    def due_at(self) -> float | None:
        """The student's deadline, including any extension."""
        return self.rules.due_at

    @property
    def attempts(self) -> list[Attempt]:
        return [attempt for attempt in self.history if not attempt.is_voided]

    @property
    def remaining_attempt_count(self) -> int | None:
        if self.assignment is None or self.assignment.max_attempts is None:
            return None
        return max(0, self.assignment.max_attempts - len(self.attempts))

    @property
    def has_pending_attempt(self) -> bool:
        return not self.withheld_notice and any(attempt.score is None for attempt in self.attempts)

    def get_attempt_value(self, attempt: Attempt) -> float | None:
        """Return the grade that `attempt` gives if it is the one that counts, or None if it cannot count."""
        if attempt.is_voided or attempt.self_reported or not attempt.has_score:
            return None
        return self.rules.evaluate_attempt(attempt).score

    def is_counted(self, attempt: Attempt) -> bool:
        return self.grade is not None and not self.grade.override and self.grade.attempt == attempt

    def list_reasons(self) -> list[str]:
        """Return the sentences that explain the grade to the student."""
        reasons = ["You are excused, so this is not part of your total."] if self.rules.is_excused else []
        if self.withheld_notice:
            reasons.append(self.withheld_notice)
        elif self.grade:
            if (attempt := self.grade.attempt) and not self.grade.override:
                reasons.append(f"Attempt {attempt.id} counts. It scored {attempt.score} / {attempt.max_score}.")
            reasons += list_grade_remarks(self.grade)
        return reasons

    def format_cost_now(self) -> str | None:
        """Return what submitting now would cost, or None if it would be on time."""
        days_late, slip_days, credit_fraction = self.cost_now
        if not days_late:
            return None
        cost_text = format_late_cost(slip_days, credit_fraction)
        return f"An attempt now is {format_count(days_late, 'day')} late, and {cost_text}."

    def withhold_results(self, notice: str) -> Self:
        """Return a copy without scores, adjustments, overrides and answers."""
        return self._replace(
            withheld_notice=notice,
            rules=self.rules._replace(adjustments=(), override=None),
            grade=None,
            history=[attempt._replace(score=None, parts=None, is_empty=False) for attempt in self.history],
            regrade_requests=[],
        )

    def to_dict(self) -> dict[str, Any]:
        grade = self.grade or Grade(0)
        return {
            "exercise": self.exercise.name,
            "title": self.exercise.title,
            "score": format_score(grade.score) if self.grade else None,
            "max_score": self.exercise.max_score,
            "weight": self.assignment.weight if self.assignment else None,
            "reasons": self.list_reasons(),
            "withheld": self.withheld_notice,
            "excused": self.rules.is_excused,
            "due_at": self.due_at,
            "timezone": self.policy.timezone,
            "extended": self.extension is not None,
            "slip_days": grade.slip_days,
            "attempts_left": self.remaining_attempt_count,
            "cost_now": {
                "days_late": self.cost_now.days_late,
                "slip_days": self.cost_now.slip_days,
                "penalty_percent": format_score(100 - 100 * self.cost_now.credit_fraction),
                "message": self.format_cost_now(),
            },
            "attempts": [self._serialize_attempt(attempt) for attempt in self.history],
            "requests": [serialize_regrade_request(request) for request in self.regrade_requests],
        }

    def _serialize_attempt(self, attempt: Attempt) -> dict[str, Any]:
        value = self.get_attempt_value(attempt)
        return {
            "attempt": attempt.id,
            "submitted_at": self.policy.get_submission_time(attempt),
            "days_late": self.policy.get_days_late(attempt, self.extension),
            "voided": attempt.is_voided,
            "score": attempt.score,
            "worth": None if value is None else format_score(value),
            "counts": None if self.withheld_notice else self.is_counted(attempt),
        }


def format_late_cost(slip_days: int, credit_fraction: float) -> str:
    """Return a predicate such as "uses 1 slip day and loses 10% of its score"."""
    clauses = [f"uses {format_count(slip_days, 'slip day')}"] if slip_days else []
    if not credit_fraction:
        clauses.append("earns nothing")
    elif credit_fraction < 1:
        clauses.append(f"loses {format_score(100 - 100 * credit_fraction)}% of its score")
    return " and ".join(clauses) or "has no penalty"

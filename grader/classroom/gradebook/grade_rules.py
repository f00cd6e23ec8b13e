"""The only arithmetic of a grade: from one student's attempts at one exercise, and from their grades to a total."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from grader.classroom.gradebook.adjustments import Adjustment
from grader.classroom.gradebook.attempts import Attempt
from grader.classroom.gradebook.policy import AttemptSelection, Extension, Override, Policy


class Grade(NamedTuple):
    score: float  # After any adjustment, late penalty or override.
    attempt: Attempt | None = None  # The selected attempt, or None if only staff gave points.
    attempt_count: int = 0
    days_late: int = 0  # Includes `slip_days`.
    penalty: float = 0  # Points deducted for lateness.
    override: Override | None = None
    slip_days: int = 0
    adjustments: Sequence[Adjustment] = ()
    adjustment_points: float = 0  # The net effect of `adjustments`.


class LateCost(NamedTuple):
    days_late: int = 0
    slip_days: int = 0
    credit_fraction: float = 1


class GradeRules(NamedTuple):
    """Everything except attempts that determines one student's grade in one exercise."""

    policy: Policy
    extension: Extension | None = None
    adjustments: Sequence[Adjustment] = ()
    override: Override | None = None
    is_excused: bool = False
    available_slip_days: int = 0

    @property
    def due_at(self) -> float | None:
        return self.policy.get_due_at(self.extension)

    def compute_late_cost(self, days_late: int) -> LateCost:
        """Spend slip days only if they reduce the penalty. They do not move the policy's `max_late_days`."""
        credit_fraction = self.policy.get_credit_fraction(days_late)
        is_past_cutoff = self.policy.max_late_days is not None and days_late > self.policy.max_late_days
        if not (is_past_cutoff or self.is_excused or self.override):
            slip_days = min(days_late, self.available_slip_days)
            if (improved_fraction := self.policy.get_credit_fraction(days_late - slip_days)) > credit_fraction:
                return LateCost(days_late, slip_days, improved_fraction)
        return LateCost(days_late, 0, credit_fraction)

    def evaluate_attempt(self, attempt: Attempt) -> Grade:
        """Return the grade that `attempt` gives if it is selected and there is no override."""
        cost = self._compute_attempt_cost(attempt)
        adjusted_score = self._apply_part_adjustments(attempt)
        penalized_score = round(adjusted_score * cost.credit_fraction, 2)
        score = round(max(0, penalized_score + self._sum_whole_adjustments()), 2)
        penalty = round(adjusted_score - penalized_score, 2)
        return Grade(
            score=score,
            attempt=attempt,
            days_late=cost.days_late,
            penalty=penalty,
            slip_days=cost.slip_days if adjusted_score else 0,
            adjustments=self.adjustments,
            adjustment_points=round(score + penalty - (attempt.score or 0), 2),
        )

    def compute_grade(self, candidates: Sequence[Attempt], attempt_count: int) -> Grade | None:
        """Return the grade from `candidates`, which must include the attempt that the policy selects."""
        grade = None
        if candidates and (attempt := self._select_attempt(candidates)).has_score:
            grade = self.evaluate_attempt(attempt)._replace(attempt_count=attempt_count)
        elif (points := self._sum_whole_adjustments()) > 0:
            grade = Grade(points, adjustments=self.adjustments, adjustment_points=points)
        if not self.override:
            return grade
        return (grade or Grade(0))._replace(
            score=self.override.score, penalty=0, override=self.override, adjustments=(), adjustment_points=0
        )

    def _compute_attempt_cost(self, attempt: Attempt) -> LateCost:
        days_late = self.policy.get_days_late(attempt, self.extension)
        return self.compute_late_cost(days_late) if days_late else LateCost()

    def _sum_whole_adjustments(self) -> float:
        return round(sum(adjustment.points for adjustment in self.adjustments if adjustment.part_number is None), 2)

    def _apply_part_adjustments(self, attempt: Attempt) -> float:
        """Credit for a part lapses in an attempt that passes the part, and a part's score is never negative."""
        if not self.adjustments:
            return attempt.score or 0
        score = 0.0
        for part in attempt.part_scores:
            points = [adjustment.points for adjustment in self.adjustments if adjustment.part_number == part.number]
            score += max(0, part.score + sum(value for value in points if value < 0 or not part.passed))
        return round(min(score, attempt.max_score or 0), 2)

    def _select_attempt(self, candidates: Sequence[Attempt]) -> Attempt:
        """Return the attempt that gives the grade. An empty attempt never displaces another."""
        if len(candidates) == 1:
            return candidates[0]
        times = _estimate_submission_times(candidates, self.policy)

        def get_rank(attempt: Attempt) -> tuple[float, ...]:
            cost = self._compute_attempt_cost(attempt)
            recency = times[attempt.id], attempt.upload_number or 0, attempt.id
            if self.policy.attempt_selection == AttemptSelection.LATEST:
                return not attempt.is_empty, cost.credit_fraction > 0, *recency
            score = round(self._apply_part_adjustments(attempt) * cost.credit_fraction, 2)
            return not attempt.is_empty, score, -cost.days_late, *recency

        return max(candidates, key=get_rank)


class WeightedGrade(NamedTuple):
    exercise_name: str
    fraction: float  # Of the exercise's maximum score. A bonus can take it over 1.
    weight: float


class Total(NamedTuple):
    percent: float | None  # From 0 to 100, or None if nothing counts yet.
    counted_names: Sequence[str] = ()
    dropped_names: Sequence[str] = ()


def compute_total(grades: Sequence[WeightedGrade], drop_lowest: int) -> Total:
    """Return the weighted mean without the `drop_lowest` lowest fractions. At least one grade is kept."""
    ranked_grades = sorted(
        (grade for grade in grades if grade.weight), key=lambda grade: (round(grade.fraction, 9), -grade.weight)
    )
    if not ranked_grades:
        return Total(None)
    drop_count = min(drop_lowest, len(ranked_grades) - 1)
    counted_grades = ranked_grades[drop_count:]
    weighted_sum = sum(grade.fraction * grade.weight for grade in counted_grades)
    return Total(
        percent=round(100 * min(1, weighted_sum / sum(grade.weight for grade in counted_grades)), 2),
        counted_names=[grade.exercise_name for grade in counted_grades],
        dropped_names=[grade.exercise_name for grade in ranked_grades[:drop_count]],
    )


def _estimate_submission_times(candidates: Sequence[Attempt], policy: Policy) -> dict[int, float]:
    """Return, by attempt id, when each attempt was handed in, or else the latest time at which it can have been."""
    times = {attempt.id: policy.get_submission_time(attempt) or attempt.received_at for attempt in candidates}
    uploads = [attempt for attempt in candidates if attempt.upload_number is not None]
    upper_bound = math.inf
    # An upload was handed in before any upload with a higher number, whichever was imported first.
    for upload in sorted(uploads, key=lambda upload: (upload.upload_number, upload.id), reverse=True):
        times[upload.id] = upper_bound = min(upper_bound, times[upload.id])
    return times

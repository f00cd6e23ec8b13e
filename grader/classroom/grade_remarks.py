"""The sentences that explain a grade to its student, in pages, feedback files and LMS comments."""

from grader.classroom.gradebook.adjustments import Adjustment
from grader.classroom.gradebook.grades import Grade
from grader.common.formatting import format_count, format_score
from grader.report import Status


def list_grade_remarks(grade: Grade) -> list[str]:
    """Return the remarks on `grade`. They omit an override's reason, which is private to the staff."""
    if grade.override:
        return ["Your instructor set this score."]
    remarks = []
    late_costs = [format_count(grade.slip_days, "slip day")] if grade.slip_days else []
    if grade.penalty:
        late_costs.append(f"{format_score(grade.penalty)} points")
    if late_costs:
        remarks.append(f"It was {format_count(grade.days_late, 'day')} late, which cost {' and '.join(late_costs)}.")
    part_scores = grade.attempt.part_scores if grade.attempt else ()
    if failed_part_numbers := [str(part.number) for part in part_scores if part.status != Status.PASSED]:
        remarks.append(f"Parts not passed: {', '.join(failed_part_numbers)}.")
    remarks += map(format_adjustment, grade.adjustments)
    if round(sum(adjustment.points for adjustment in grade.adjustments), 2) != grade.adjustment_points:
        remarks.append(
            f"These adjustments come to {format_score(grade.adjustment_points):+} points, because a part that passes "
            "gets no added credit, and no score is negative."
        )
    return remarks


def format_adjustment(adjustment: Adjustment) -> str:
    subject = "Adjusted" if adjustment.part_number is None else f"Part {adjustment.part_number} adjusted"
    return f"{subject} by {format_score(adjustment.points):+}: {adjustment.comment}"


def format_grade(grade: Grade | None) -> str:
    return str(format_score(grade.score)) if grade else "no grade"

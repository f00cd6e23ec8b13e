"""Staff operations that add points to grades, or deduct points from them."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from grader.classroom.comments import sanitize_comment
from grader.classroom.grade_remarks import format_adjustment
from grader.classroom.gradebook.adjustments import Adjustment, add_adjustment, get_adjustments, void_adjustment
from grader.classroom.gradebook.events import NewEvent, record_events
from grader.classroom.gradebook.grades import Grade, get_grades
from grader.classroom.gradebook.students import Student
from grader.course.catalog import Exercise
from grader.errors import GraderError


class StudentAdjustment(NamedTuple):
    student: Student
    adjustment: Adjustment
    location: str = ""  # Such as "row 3", for error messages.


class AdjustedGrade(NamedTuple):
    student: Student
    old_grade: Grade | None
    new_grade: Grade | None
    adjustments: list[Adjustment]  # All that the student now has in the exercise.


def parse_points(text: str) -> float:
    """Parse a signed number that has a decimal point or a decimal comma, and round it to two decimals."""
    normalized_text = re.sub("[\N{MINUS SIGN}\N{EN DASH}]", "-", unicodedata.normalize("NFKC", text).strip())
    if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]\d\d)?", normalized_text):
        raise GraderError(f"The points must be a number, such as 5 or -2.5, not {text!r}.")
    return round(float(normalized_text.replace(",", ".")), 2)


def create_adjustment(exercise: Exercise, points: float, comment: str, part_number: int | None = None) -> Adjustment:
    """Validate the values of an adjustment to `exercise`."""
    subject, max_points = exercise.name, exercise.max_score
    if part_number is not None:
        subject, max_points = f"Part {part_number}", _get_part_points(exercise, part_number)
    if not abs(points) <= max_points:
        raise GraderError(
            f"{subject} is worth {max_points} points, so an adjustment must be from -{max_points} to {max_points}, "
            f"not {points:g}."
        )
    return Adjustment(round(points, 2), sanitize_comment(comment, "comment"), part_number)


def adjust_grades(
    connection: Connection, exercise: Exercise, entries: Sequence[StudentAdjustment]
) -> list[AdjustedGrade]:
    """Store `entries`. Each replaces the student's adjustment with the same part and comment, so a rerun is safe."""
    old_grades = _get_entry_grades(connection, exercise, [entry.student for entry in entries])
    adjustments = get_adjustments(connection, exercise.name)
    new_events = []
    for student, adjustment, location in entries:
        current_adjustments = adjustments.setdefault(student.id, [])
        if adjustment in current_adjustments:
            continue
        for replaced_adjustment in _list_matches(current_adjustments, adjustment):
            current_adjustments.remove(replaced_adjustment)
            void_adjustment(connection, exercise.name, student.id, replaced_adjustment)
            new_events.append(_build_removal_event(exercise, student, replaced_adjustment))
        current_adjustments.append(adjustment)
        if problem := _find_problem(exercise, old_grades.get(student.id), adjustment, current_adjustments):
            raise GraderError(f"{', '.join(filter(None, [location, student.display_id]))}: {problem} Nothing changed.")
        add_adjustment(connection, exercise.name, student.id, adjustment)
        new_events.append(NewEvent("adjust", format_adjustment(adjustment), exercise.name, student))
    record_events(connection, new_events)
    return _list_adjusted_grades(connection, exercise, entries, old_grades)


def list_student_adjustments(
    connection: Connection, exercise: Exercise, student: Student, part_number: int | None, comment: str | None
) -> list[StudentAdjustment]:
    """Return the student's adjustments. A filter that is None matches every adjustment."""
    return [
        StudentAdjustment(student, adjustment)
        for adjustment in get_adjustments(connection, exercise.name, [student.id]).get(student.id, ())
        if part_number in (None, adjustment.part_number)
        and (comment is None or sanitize_comment(comment, "comment") == adjustment.comment)
    ]


def remove_adjustments(
    connection: Connection, exercise: Exercise, entries: Sequence[StudentAdjustment]
) -> list[AdjustedGrade]:
    """Void each adjustment that has the student, part and comment of one of `entries`."""
    old_grades = _get_entry_grades(connection, exercise, [entry.student for entry in entries])
    adjustments = get_adjustments(connection, exercise.name)
    matches = [
        StudentAdjustment(entry.student, adjustment)
        for entry in entries
        for adjustment in _list_matches(adjustments.get(entry.student.id, []), entry.adjustment)
    ]
    if not matches:
        raise GraderError(f"There is no such adjustment. `grader adjust {exercise.name}` lists the adjustments.")
    for student, adjustment, _ in matches:
        void_adjustment(connection, exercise.name, student.id, adjustment)
    record_events(connection, [_build_removal_event(exercise, match.student, match.adjustment) for match in matches])
    return _list_adjusted_grades(connection, exercise, matches, old_grades)


def _build_removal_event(exercise: Exercise, student: Student, adjustment: Adjustment) -> NewEvent:
    return NewEvent("adjust", f"Removed: {format_adjustment(adjustment)}", exercise.name, student)


def _get_part_points(exercise: Exercise, part_number: int) -> int:
    points_by_number = {part.number: part.points for part in exercise.parts}
    if part_number not in points_by_number:
        numbers = ", ".join(map(str, points_by_number))
        raise GraderError(f"{exercise.name} has no part {part_number}. Its parts are {numbers}.")
    return points_by_number[part_number]


def _list_matches(adjustments: list[Adjustment], target: Adjustment) -> list[Adjustment]:
    return [
        stored for stored in adjustments if (stored.part_number, stored.comment) == (target.part_number, target.comment)
    ]


def _find_problem(
    exercise: Exercise, grade: Grade | None, adjustment: Adjustment, adjustments: list[Adjustment]
) -> str | None:
    """Explain why `adjustment`, which is one of `adjustments`, could not take effect on `grade`."""
    number = adjustment.part_number
    if grade is None or grade.attempt is None:
        if grade is None and (number is not None or adjustment.points <= 0):
            return f"No attempt at {exercise.name} has a score, so only points for the whole exercise can be added."
        return None
    part = next((part for part in grade.attempt.part_scores if part.number == number), None)
    if part is None:
        return None
    points = [stored.points for stored in adjustments if stored.part_number == number]
    max_points = _get_part_points(exercise, part.number)
    credit = sum(value for value in points if value > 0)
    if adjustment.points > 0 and round(part.score + credit, 2) > max_points:
        return (
            f"Part {number} would have more than its {max_points} points: it scored {part.score} in attempt "
            f"{grade.attempt.id}, which counts. For a bonus, give no part."
        )
    if adjustment.points < 0 and round((part.score or credit) + sum(points) - credit, 2) < 0:
        return f"Part {number} would have less than 0 points. To deduct from the whole exercise, give no part."
    return None


def _get_entry_grades(connection: Connection, exercise: Exercise, students: list[Student]) -> dict[int, Grade]:
    return get_grades(connection, exercise.name, [students[0].id] if len(students) == 1 else None)


def _list_adjusted_grades(
    connection: Connection, exercise: Exercise, entries: Sequence[StudentAdjustment], old_grades: dict[int, Grade]
) -> list[AdjustedGrade]:
    students = list(dict.fromkeys(entry.student for entry in entries))
    new_grades, adjustments = (
        _get_entry_grades(connection, exercise, students),
        get_adjustments(connection, exercise.name),
    )
    return [
        AdjustedGrade(student, old_grades.get(student.id), new_grades.get(student.id), adjustments.get(student.id, []))
        for student in students
    ]

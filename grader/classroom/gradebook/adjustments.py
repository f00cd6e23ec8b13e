"""Points that staff add to a grade or deduct from it. An adjustment is voided, never deleted."""

import time
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, select

from grader.classroom.gradebook.schema import adjustments


class Adjustment(NamedTuple):
    points: float
    comment: str  # The student sees it.
    part_number: int | None = None  # None for the whole exercise.


def get_adjustments(
    connection: Connection, exercise_name: str, student_ids: Collection[int] | None = None
) -> dict[int, list[Adjustment]]:
    """Return the adjustments that are not voided, oldest first, by student id."""
    query = select(adjustments).where(adjustments.c.exercise == exercise_name, adjustments.c.voided_at.is_(None))
    if student_ids is not None:
        query = query.where(adjustments.c.student_id.in_(student_ids))
    adjustments_by_student: dict[int, list[Adjustment]] = {}
    for row in connection.execute(query.order_by(adjustments.c.id)):
        adjustments_by_student.setdefault(row.student_id, []).append(
            Adjustment(row.points, row.comment, row.part_number)
        )
    return adjustments_by_student


def add_adjustment(connection: Connection, exercise_name: str, student_id: int, adjustment: Adjustment) -> None:
    values = _serialize_adjustment(exercise_name, student_id, adjustment)
    connection.execute(adjustments.insert(), {**values, "created_at": time.time()})


def void_adjustment(connection: Connection, exercise_name: str, student_id: int, adjustment: Adjustment) -> None:
    values = _serialize_adjustment(exercise_name, student_id, adjustment)
    connection.execute(adjustments.update().filter_by(**values, voided_at=None).values(voided_at=time.time()))


def _serialize_adjustment(exercise_name: str, student_id: int, adjustment: Adjustment) -> dict[str, object]:
    return {
        "student_id": student_id,
        "exercise": exercise_name,
        "part_number": adjustment.part_number,
        "points": adjustment.points,
        "comment": adjustment.comment,
    }

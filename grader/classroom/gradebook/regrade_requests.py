"""Students' requests for staff to review an attempt, and the answers."""

import time
from typing import NamedTuple

from sqlalchemy import Connection, select

from grader.classroom.gradebook.schema import attempts, regrade_requests


class RegradeRequest(NamedTuple):
    id: int
    attempt_id: int
    student_id: int
    exercise: str
    message: str
    created_at: float
    answer: str | None  # None while the request is open.
    answered_at: float | None


def list_regrade_requests(
    connection: Connection,
    *,
    exercise_name: str | None = None,
    student_id: int | None = None,
    request_id: int | None = None,
    only_open: bool = False,
) -> list[RegradeRequest]:
    """Return requests, oldest first. A filter that is None matches every request."""
    query = select(regrade_requests, attempts.c.student_id, attempts.c.exercise).join(attempts)
    if exercise_name is not None:
        query = query.where(attempts.c.exercise == exercise_name)
    if student_id is not None:
        query = query.where(attempts.c.student_id == student_id)
    if request_id is not None:
        query = query.where(regrade_requests.c.id == request_id)
    if only_open:
        query = query.where(regrade_requests.c.answer.is_(None))
    return [RegradeRequest(**row) for row in connection.execute(query.order_by(regrade_requests.c.id)).mappings()]


def add_regrade_request(connection: Connection, attempt_id: int, message: str) -> int:
    statement = regrade_requests.insert().values(attempt_id=attempt_id, message=message, created_at=time.time())
    request_id: int = connection.execute(statement.returning(regrade_requests.c.id)).scalar_one()
    return request_id


def set_answer(connection: Connection, request_id: int, answer: str) -> None:
    statement = regrade_requests.update().where(regrade_requests.c.id == request_id)
    connection.execute(statement.values(answer=answer, answered_at=time.time()))

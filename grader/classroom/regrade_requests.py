"""A student's request for staff to review an attempt, and the answer. Neither changes a grade."""

from typing import Any

from sqlalchemy import Connection

from grader.classroom.assignments import NotOpenError, get_withheld_notice, is_exercise_open
from grader.classroom.comments import sanitize_comment
from grader.classroom.gradebook.attempts import Attempt
from grader.classroom.gradebook.corrections import MAX_ATTEMPT_ID
from grader.classroom.gradebook.events import record_event
from grader.classroom.gradebook.regrade_requests import (
    RegradeRequest,
    add_regrade_request,
    list_regrade_requests,
    set_answer,
)
from grader.classroom.gradebook.students import get_student
from grader.errors import GraderError

MAX_REQUESTS_PER_EXERCISE = 10


def request_regrade(connection: Connection, attempt: Attempt, message: str, now: float) -> RegradeRequest:
    """Record a request from the student who made `attempt`. A repeat of their open request is recorded once."""
    if not is_exercise_open(connection, attempt.exercise, now):
        raise NotOpenError(attempt.exercise)
    if notice := get_withheld_notice(connection, attempt.exercise, attempt.student_id, now):
        raise GraderError(f"{notice} Request a regrade after that.")
    if attempt.score is None:
        raise GraderError(f"Attempt {attempt.id} is not graded, so it cannot be regraded.")
    message = sanitize_comment(message, "message")
    requests = list_regrade_requests(connection, exercise_name=attempt.exercise, student_id=attempt.student_id)
    if open_request := next((request for request in requests if request.answer is None), None):
        if (open_request.attempt_id, open_request.message) == (attempt.id, message):
            return open_request
        raise GraderError(f"Your request about attempt {open_request.attempt_id} is still open. Wait for its answer.")
    if len(requests) >= MAX_REQUESTS_PER_EXERCISE:
        raise GraderError(f"You have made {len(requests)} requests about {attempt.exercise}. Contact your instructor.")
    return find_regrade_request(connection, add_regrade_request(connection, attempt.id, message))


def find_regrade_request(connection: Connection, request_id: int) -> RegradeRequest:
    requests = list_regrade_requests(connection, request_id=request_id) if 0 < request_id <= MAX_ATTEMPT_ID else []
    if not requests:
        raise GraderError(f"There is no request {request_id}. `grader requests list` shows the open requests.")
    return requests[0]


def answer_regrade_request(connection: Connection, request: RegradeRequest, answer: str) -> None:
    """Close `request` with `answer`, which the student sees. It replaces any earlier answer."""
    answer = sanitize_comment(answer, "answer")
    set_answer(connection, request.id, answer)
    description, student = f"Answered request {request.id}: {answer}", get_student(connection, request.student_id)
    record_event(connection, "requests answer", description, exercise_name=request.exercise, student=student)


def serialize_regrade_request(request: RegradeRequest) -> dict[str, Any]:
    return {
        "id": request.id,
        "attempt": request.attempt_id,
        "exercise": request.exercise,
        "message": request.message,
        "created_at": request.created_at,
        "answer": request.answer,
        "answered_at": request.answered_at,
    }

"""Who may call each route, and which students' records they may see.

Every route declares one access rule, as in `@router.get("/class", dependencies=[ALLOW_STAFF])`. A record that the user
may not see gives the same 404 as one that does not exist.
"""

import time
from http import HTTPStatus

from fastapi import Depends, FastAPI
from fastapi.routing import iter_route_contexts
from sqlalchemy import Connection
from starlette.exceptions import HTTPException

from grader.classroom.accounts import Principal
from grader.classroom.assignments import is_exercise_open
from grader.classroom.gradebook.attempts import Attempt, get_attempt
from grader.classroom.gradebook.regrade_requests import RegradeRequest, list_regrade_requests
from grader.classroom.gradebook.students import Student, get_student
from grader.server.authentication import AuthenticatedUser, require_bearer_token, require_sign_in

STATIC_PATH = "/static"


async def _require_nothing() -> None:
    pass


async def _require_student(principal: AuthenticatedUser) -> None:
    if not principal.student:
        raise HTTPException(HTTPStatus.FORBIDDEN, "Only a student can do this.")


async def _require_staff(principal: AuthenticatedUser) -> None:
    if not principal.is_staff:
        raise HTTPException(HTTPStatus.FORBIDDEN, "Only instructors and TAs can access this page.")


async def _require_instructor(principal: AuthenticatedUser) -> None:
    if not principal.is_instructor:
        raise HTTPException(HTTPStatus.FORBIDDEN, "Only an instructor can access this page.")


ALLOW_ANYONE = Depends(_require_nothing)
ALLOW_TOKEN_HOLDER = Depends(require_bearer_token)
ALLOW_SIGNED_IN = Depends(require_sign_in)
ALLOW_STUDENT = Depends(_require_student)
ALLOW_STAFF = Depends(_require_staff)
ALLOW_INSTRUCTOR = Depends(_require_instructor)
_ACCESS_RULES = (ALLOW_ANYONE, ALLOW_TOKEN_HOLDER, ALLOW_SIGNED_IN, ALLOW_STUDENT, ALLOW_STAFF, ALLOW_INSTRUCTOR)


def validate_access_rules(app: FastAPI) -> None:
    """Raise TypeError if a route of `app` declares no access rule, so that such a route is never served."""
    for route in iter_route_contexts(app.routes):
        has_rule = any(dependency in _ACCESS_RULES for dependency in getattr(route, "dependencies", ()))
        if not has_rule and route.path not in (app.openapi_url, STATIC_PATH):
            raise TypeError(f"The route {route.path} has no access rule. Add one, such as dependencies=[ALLOW_STAFF].")


def get_student_or_404(connection: Connection, principal: Principal, student_id: int) -> Student:
    if student := _get_accessible_student(connection, principal, student_id):
        return student
    raise HTTPException(HTTPStatus.NOT_FOUND, f"Student {student_id} does not exist, or you do not have access.")


def get_attempt_or_404(connection: Connection, principal: Principal, attempt_id: int) -> Attempt:
    attempt = get_attempt(connection, attempt_id)
    is_hidden = attempt and principal.student and not is_exercise_open(connection, attempt.exercise, time.time())
    if attempt and not is_hidden and _get_accessible_student(connection, principal, attempt.student_id):
        return attempt
    raise HTTPException(HTTPStatus.NOT_FOUND, f"Attempt {attempt_id} does not exist, or you do not have access.")


def get_regrade_request_or_404(connection: Connection, principal: Principal, request_id: int) -> RegradeRequest:
    for request in list_regrade_requests(connection, request_id=request_id):
        if _get_accessible_student(connection, principal, request.student_id):
            return request
    raise HTTPException(HTTPStatus.NOT_FOUND, f"Request {request_id} does not exist, or you do not have access.")


def _get_accessible_student(connection: Connection, principal: Principal, student_id: int) -> Student | None:
    student = get_student(connection, student_id)
    return student if student and principal.can_access(student) else None

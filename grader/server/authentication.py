"""Identify the user of a request, from a session cookie or a bearer token."""

from collections.abc import AsyncIterator
from http import HTTPStatus
from typing import Annotated, NamedTuple

from fastapi import Depends, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.exceptions import HTTPException

from grader.classroom.accounts import AuthenticationError, Principal, generate_session_id, get_browser_id, get_principal
from grader.classroom.attribution import Actor, Interface, current_actor
from grader.classroom.gradebook.students import Student
from grader.classroom.gradebook.tokens import find_token_owner, hash_token
from grader.server.context import ContextDependency

SESSION_COOKIE_NAME = "grader_session"


class BearerCredentials(NamedTuple):
    student: Student
    token: str


def set_session_cookie(request: Request, response: Response, session_id: str) -> None:
    is_https = request.url.scheme == "https"
    response.set_cookie(SESSION_COOKIE_NAME, session_id, httponly=True, samesite="lax", secure=is_https)


def compute_csrf_token(principal: Principal) -> str:
    """Derive the token from the session id, which another site can make a browser send but cannot read."""
    return compute_csrf_prefix(principal) + hash_token(f"form {principal.session_id}")


def compute_csrf_prefix(principal: Principal) -> str:
    """Return the part of the CSRF token that stays the same when another tab signs in or out."""
    return hash_token(f"browser {get_browser_id(principal.session_id)}")


def _load_principal(request: Request, context: ContextDependency) -> Principal:
    session_id = request.cookies.get(SESSION_COOKIE_NAME) or generate_session_id()
    with context.gradebook.read() as connection:
        principal = get_principal(connection, session_id)
    request.state.principal = principal  # For `render_page`, which also runs in the error handler.
    return principal


OptionalUser = Annotated[Principal, Depends(_load_principal)]


async def require_sign_in(principal: OptionalUser) -> AsyncIterator[Principal]:
    """Yield the signed-in user, whom the log names for the rest of the request."""
    if principal.staff_member:
        actor_name = principal.staff_member.email
    elif principal.student:
        actor_name = principal.student.display_id
    else:
        raise HTTPException(HTTPStatus.UNAUTHORIZED, "You are not signed in. Sign in and try again.")
    with current_actor.set(Actor(actor_name, Interface.WEB)):
        yield principal


AuthenticatedUser = Annotated[Principal, Depends(require_sign_in)]


def _verify_bearer_token(
    context: ContextDependency,
    authorization: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> BearerCredentials:
    with context.gradebook.read() as connection:
        if authorization and (student := find_token_owner(connection, hash_token(authorization.credentials))):
            return BearerCredentials(student=student, token=authorization.credentials)
    raise AuthenticationError


async def require_bearer_token(
    bearer: Annotated[BearerCredentials, Depends(_verify_bearer_token)],
) -> AsyncIterator[BearerCredentials]:
    """Yield the credentials, whose student the log names for the rest of the request."""
    with current_actor.set(Actor(bearer.student.display_id, Interface.WEB)):
        yield bearer


VerifiedBearer = Annotated[BearerCredentials, Depends(require_bearer_token)]

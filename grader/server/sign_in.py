"""The routes that start and end a session, and the root URL, which redirects according to the user's role."""

from http import HTTPStatus
from typing import Annotated
from urllib.parse import unquote

from fastapi import APIRouter, Query, Request, Response

from grader.classroom.accounts import (
    AuthenticationError,
    end_session,
    generate_session_id,
    start_session,
    verify_credentials,
)
from grader.learner.server_address import validate_server_url
from grader.server.authentication import OptionalUser, set_session_cookie
from grader.server.authorization import ALLOW_ANYONE
from grader.server.context import ContextDependency
from grader.server.forms import VerifiedSessionForm, get_form_field
from grader.server.rendering import redirect_to, render_page

router = APIRouter(include_in_schema=False)


@router.get("/", dependencies=[ALLOW_ANYONE])
def redirect_to_start_page(request: Request, principal: OptionalUser) -> Response:
    if principal.student:
        return redirect_to(request, f"students/{principal.student.id}")
    return redirect_to(request, "class" if principal.is_staff else "sign-in")


@router.get("/sign-in", dependencies=[ALLOW_ANYONE])
def show_sign_in_form(
    request: Request, principal: OptionalUser, next_path: Annotated[str, Query(alias="next")] = ""
) -> Response:
    validate_server_url(str(request.base_url))  # Never prompt for a token over plain HTTP, except on loopback.
    response = render_page(request, "sign_in.html", login="", next_path=next_path, error_message=None)
    set_session_cookie(request, response, principal.session_id)
    return response


@router.post("/sign-in", dependencies=[ALLOW_ANYONE])
def sign_in(
    request: Request, context: ContextDependency, principal: OptionalUser, form: VerifiedSessionForm
) -> Response:
    login, secret, next_path = (get_form_field(form, name) for name in ("login", "token", "next"))
    try:
        with context.gradebook.read() as connection:
            verify_credentials(connection, login, secret)  # Wrong credentials never take the write lock.
        with context.dispatcher.begin_write() as connection:
            account = verify_credentials(connection, login, secret)  # They may have been revoked in between.
            session_id = start_session(connection, account, principal.session_id)
    except AuthenticationError as error:
        return render_page(
            request,
            "sign_in.html",
            status_code=HTTPStatus.UNAUTHORIZED,
            login=login,
            next_path=next_path,
            error_message=str(error),
        )
    response = redirect_to(request, next_path if _is_inside_site(next_path) else "")
    set_session_cookie(request, response, session_id)
    return response


@router.post("/sign-out", dependencies=[ALLOW_ANYONE])
def sign_out(
    request: Request, context: ContextDependency, principal: OptionalUser, form: VerifiedSessionForm
) -> Response:
    """`form` is unused, but declaring it enforces the CSRF check."""
    if principal.is_authenticated:
        with context.dispatcher.begin_write() as connection:
            end_session(connection, principal.session_id)
    response = redirect_to(request, "sign-in")
    set_session_cookie(request, response, generate_session_id(principal.session_id))
    return response


def _is_inside_site(relative_url: str) -> bool:
    """Whether `relative_url`, appended to the site's root, stays under that root."""
    path = unquote(relative_url.partition("?")[0])
    return relative_url.isprintable() and "\\" not in path and {"", ".."}.isdisjoint(path.split("/"))

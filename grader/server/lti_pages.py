"""The LTI 1.3 routes. Each is 404, and loads no LTI library, until `grader lti add` has been run.

A session starts only in a top-level tab, where cookies are first-party. A page that an LMS may frame has no session.
"""

import time
from collections.abc import Callable, Coroutine, Mapping
from http import HTTPStatus
from typing import Annotated, Any, NamedTuple, override
from urllib.parse import parse_qsl, quote, urlencode

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException

from grader.classroom.accounts import Account, AuthenticationError, start_session
from grader.classroom.assignments import list_open_exercises
from grader.classroom.attribution import current_actor
from grader.classroom.gradebook.lti_platforms import (
    KeyPair,
    Platform,
    TicketKind,
    add_ticket,
    consume_ticket,
    find_platform,
    get_key_pair,
    get_ticket,
    list_platforms,
)
from grader.classroom.gradebook.staff import StaffMember
from grader.classroom.lti.admission import (
    LMS_ACTOR,
    LaunchError,
    UnmatchedUserError,
    admit_launch,
    get_exercise_name,
    identify_member,
)
from grader.classroom.lti.claims import (
    DEEP_LINK_PATH,
    DEEP_LINKING_CLAIM,
    JWKS_PATH,
    LAUNCH_PATH,
    LOGIN_PATH,
    MESSAGE_TYPE_CLAIM,
    REGISTRATION_PATH,
    Claims,
)
from grader.errors import GraderError
from grader.server.authentication import SESSION_COOKIE_NAME, set_session_cookie
from grader.server.authorization import ALLOW_ANYONE
from grader.server.context import AppContext, ContextDependency
from grader.server.http_errors import to_http_error
from grader.server.rendering import redirect_to, render_page
from grader.server.request_body import read_body
lazy from grader.classroom.lti.client import validate_platform_url
lazy from grader.classroom.lti.messages import begin_login, build_key_set, sign_deep_link, verify_launch
lazy from grader.classroom.lti.registration import register_platform, request_registration

_LOGIN_LIFETIME_SECONDS = 600
_MAX_MESSAGE_BYTES = 200_000
_STATE_COOKIE_PREFIX = "grader_lti_"
# An LMS's pages may be on another host than its issuer, so the ancestors and the form's target cannot be listed.
_FRAMEABLE_POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self'; script-src 'self'; form-action *; base-uri 'none'"
)


class _FrameableErrorRoute(APIRoute):
    """Shows an error in the LMS's frame, where the browser would block the usual error page."""

    @override
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle_request = super().get_route_handler()

        async def handle_with_error_page(request: Request) -> Response:
            try:
                return await handle_request(request)
            except (LaunchError, AuthenticationError) as error:
                http_error = HTTPException(HTTPStatus.FORBIDDEN, str(error))
            except GraderError as error:
                http_error = to_http_error(error)
            return _render_frameable(request, "lti_error.html", http_error.status_code, message=http_error.detail)

        return handle_with_error_page


class _Tool(NamedTuple):
    platforms: list[Platform]
    key_pair: KeyPair


def _load_tool(context: ContextDependency) -> _Tool:
    with context.gradebook.read() as connection:
        if key_pair := get_key_pair(connection):
            return _Tool(list_platforms(connection), key_pair)
    raise HTTPException(HTTPStatus.NOT_FOUND, "This server is not connected to an LMS. See `grader lti add --help`.")


async def _read_parameters(request: Request) -> Mapping[str, str]:
    """These forms are cross-site by design, so they have no CSRF token: the launch's state serves as one."""
    if request.method == "GET":
        return request.query_params
    return dict(parse_qsl((await read_body(request, _MAX_MESSAGE_BYTES)).decode(errors="replace")))


ToolDependency = Annotated[_Tool, Depends(_load_tool)]
Parameters = Annotated[Mapping[str, str], Depends(_read_parameters)]
router = APIRouter(include_in_schema=False, route_class=_FrameableErrorRoute)


@router.get(JWKS_PATH, dependencies=[ALLOW_ANYONE])
def get_key_set(tool: ToolDependency) -> Response:
    return JSONResponse(build_key_set(tool.key_pair))


@router.get(REGISTRATION_PATH, dependencies=[ALLOW_ANYONE, Depends(_load_tool)])
def register_dynamically(request: Request, context: ContextDependency, parameters: Parameters) -> Response:
    key = parameters.get("key", "")
    expired_error = LaunchError("This registration URL is invalid, used or expired. `grader lti add` prints a new one.")
    with context.gradebook.read() as connection:
        if (server_url := get_ticket(connection, TicketKind.REGISTRATION, key)) is None:
            raise expired_error
    if not (configuration_url := parameters.get("openid_configuration")):
        raise GraderError("Do not open this URL yourself. Paste it into the LMS's form for dynamic registration.")
    platform = request_registration(server_url, configuration_url, parameters.get("registration_token"))
    with current_actor.set(LMS_ACTOR), context.dispatcher.begin_write() as connection:
        if consume_ticket(connection, TicketKind.REGISTRATION, key) is None:
            raise expired_error
        register_platform(connection, platform)
    return _render_frameable(request, "lti_registered.html")


@router.api_route(LOGIN_PATH, methods=["GET", "POST"], dependencies=[ALLOW_ANYONE])
def start_login(request: Request, context: ContextDependency, tool: ToolDependency, parameters: Parameters) -> Response:
    login = begin_login(parameters, tool.platforms, tool.key_pair)
    if _is_framed(request) and not parameters.get("target_link_uri", "").endswith(DEEP_LINK_PATH):
        return _render_frameable(request, "lti_new_tab.html", query=urlencode(parameters))
    with context.dispatcher.begin_write() as connection:
        add_ticket(connection, TicketKind.NONCE, login.nonce, login.state, _LOGIN_LIFETIME_SECONDS)
    response = RedirectResponse(login.redirect_url, HTTPStatus.SEE_OTHER)
    # The launch is a cross-site POST, with which a browser sends only a SameSite=None cookie.
    response.set_cookie(
        _STATE_COOKIE_PREFIX + login.state, "1", _LOGIN_LIFETIME_SECONDS, httponly=True, secure=True, samesite="none"
    )
    return response


@router.post(LAUNCH_PATH, dependencies=[ALLOW_ANYONE])
def complete_launch(
    request: Request, context: ContextDependency, tool: ToolDependency, parameters: Parameters
) -> Response:
    if lms_error := parameters.get("error"):
        raise LaunchError(f"The LMS refused the login ({lms_error[:100]!r}). Open the link in the LMS again.")
    state = parameters.get("state", "")

    def consume_nonce(nonce: str) -> bool:
        with context.dispatcher.begin_write() as connection:
            return consume_ticket(connection, TicketKind.NONCE, nonce) == state

    platform, claims = verify_launch(parameters.get("id_token", ""), tool.platforms, tool.key_pair, consume_nonce)
    if claims[MESSAGE_TYPE_CLAIM] == "LtiDeepLinkingRequest":
        return _render_exercise_selection(request, context, platform, tool.key_pair, claims)
    if claims[MESSAGE_TYPE_CLAIM] != "LtiResourceLinkRequest":
        raise LaunchError(f"This server does not support the message type {claims[MESSAGE_TYPE_CLAIM]!r}.")
    # Without this check, a student could make another's browser sign in to, and submit to, the first one's account.
    if _STATE_COOKIE_PREFIX + state not in request.cookies:
        raise LaunchError("The launch did not start in this browser, or its cookies are off. Open the link again.")
    account = _admit_user(context, platform, tool.key_pair, claims)
    with context.dispatcher.begin_write() as connection:
        session_id = start_session(connection, account, request.cookies.get(SESSION_COOKIE_NAME, ""))
    response = redirect_to(request, _get_landing_path(context, account, get_exercise_name(claims)))
    set_session_cookie(request, response, session_id)
    response.delete_cookie(_STATE_COOKIE_PREFIX + state, httponly=True, secure=True, samesite="none")
    return response


def _admit_user(context: AppContext, platform: Platform, key_pair: KeyPair, claims: Claims) -> Account:
    member = identify_member(context.gradebook, platform, key_pair, claims)
    with current_actor.set(LMS_ACTOR), context.dispatcher.begin_write() as connection:
        try:
            return admit_launch(connection, find_platform(connection, platform.id), claims, member)
        except UnmatchedUserError as error:
            deferred_error = error
    raise deferred_error


def _get_landing_path(context: AppContext, account: Account, exercise_name: str) -> str:
    """Return the exercise's page, or the start page if the user cannot see that exercise."""
    if isinstance(account, StaffMember):
        return f"class/{quote(exercise_name)}" if exercise_name in context.course.exercise_names else "class"
    with context.gradebook.read() as connection:
        open_names = [exercise.name for exercise in list_open_exercises(connection, context.exercises, time.time())]
    return f"students/{account.id}/{quote(exercise_name)}" if exercise_name in open_names else f"students/{account.id}"


def _render_exercise_selection(
    request: Request, context: AppContext, platform: Platform, key_pair: KeyPair, claims: Claims
) -> Response:
    """Each exercise has a form with a signed response, so the choice needs no cookie and no further request here."""
    if not isinstance(_admit_user(context, platform, key_pair, claims), StaffMember):
        raise LaunchError("Only an instructor or a TA can add an exercise to the course.")
    return_url = validate_platform_url(str(claims[DEEP_LINKING_CLAIM].get("deep_link_return_url")))
    choices = [(exercise, sign_deep_link(platform, key_pair, claims, exercise)) for exercise in context.exercises]
    return _render_frameable(request, "lti_select.html", return_url=return_url, choices=choices)


def _is_framed(request: Request) -> bool:
    return request.headers.get("sec-fetch-dest", "document") != "document"


def _render_frameable(
    request: Request, template_name: str, status_code: int = HTTPStatus.OK, **variables: object
) -> Response:
    response = render_page(request, template_name, status_code=status_code, **variables)
    response.headers["content-security-policy"] = _FRAMEABLE_POLICY
    return response

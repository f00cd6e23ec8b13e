"""Convert exceptions to HTTP errors, and render them as JSON or HTML."""

import logging
from http import HTTPStatus
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from grader.classroom.accounts import AuthenticationError
from grader.classroom.assignments import AttemptLimitError, NotOpenError
from grader.classroom.submissions.rate_limits import RateLimitError
from grader.common.escaping import escape_control_characters, escape_to_single_line
from grader.errors import DatabaseError, GraderError
from grader.server.page_wording import reword_for_page
from grader.server.rendering import redirect_to, render_page

logger = logging.getLogger(__name__)
HANDLED_EXCEPTIONS = (HTTPException, GraderError, RequestValidationError, ClientDisconnect)
_JSON_PATH_PREFIXES = ("/api/", "/health")
_ERROR_CODES: dict[int, str] = {
    HTTPStatus.BAD_REQUEST: "bad_request",
    HTTPStatus.UNAUTHORIZED: "bad_token",
    HTTPStatus.FORBIDDEN: "forbidden",
    HTTPStatus.NOT_FOUND: "not_found",
    HTTPStatus.REQUEST_TIMEOUT: "too_slow",
    HTTPStatus.GONE: "voided",
    HTTPStatus.CONTENT_TOO_LARGE: "too_large",
    HTTPStatus.TOO_MANY_REQUESTS: "rate_limit",
    HTTPStatus.SERVICE_UNAVAILABLE: "unavailable",
}


class ErrorResponse(BaseModel):
    error: str
    message: str


def to_http_error(error: Exception) -> HTTPException:
    """Convert one of HANDLED_EXCEPTIONS. A status below 500 guarantees that nothing was recorded."""
    match error:
        case HTTPException():
            return HTTPException(error.status_code, escape_control_characters(error.detail), error.headers)
        case AuthenticationError():
            return HTTPException(HTTPStatus.UNAUTHORIZED, str(error), {"WWW-Authenticate": "Bearer"})
        case NotOpenError():
            return HTTPException(HTTPStatus.NOT_FOUND, escape_control_characters(str(error)))
        case AttemptLimitError():
            return HTTPException(HTTPStatus.FORBIDDEN, str(error))
        case RateLimitError():
            headers = {"Retry-After": str(error.retry_after_seconds)}
            return HTTPException(HTTPStatus.TOO_MANY_REQUESTS, str(error), headers)
        case DatabaseError():
            logger.error("%s", escape_to_single_line(str(error)))  # It names the database, so it is only logged.
            message = "The server cannot access its gradebook. Try again in a minute."
            return HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, message)
        case RequestValidationError():
            message = "The URL has an invalid parameter. {loc[1]}: {msg}.".format_map(error.errors()[0])
        case ClientDisconnect():
            message = "The connection closed before the upload was complete."
        case _:
            message = str(error)
    return HTTPException(HTTPStatus.BAD_REQUEST, escape_control_characters(message))


async def handle_error(request: Request, error: Exception) -> Response:
    http_error = to_http_error(error)
    status_code = http_error.status_code
    if request.scope["path"].startswith(_JSON_PATH_PREFIXES):
        error_code = _ERROR_CODES.get(status_code, _ERROR_CODES[HTTPStatus.BAD_REQUEST])
        body = ErrorResponse(error=error_code, message=http_error.detail)
        return JSONResponse(body.model_dump(), status_code, http_error.headers)
    if status_code == HTTPStatus.UNAUTHORIZED and request.method == "GET":
        requested_url = b"?".join(filter(None, (request.scope["raw_path"][1:], request.scope["query_string"])))
        return redirect_to(request, f"sign-in?{urlencode({'next': requested_url})}")
    return render_page(
        request,
        "error.html",
        status_code=status_code,
        message=reword_for_page(http_error.detail),
        is_rejected_post=request.method == "POST" and status_code < HTTPStatus.INTERNAL_SERVER_ERROR,
    )

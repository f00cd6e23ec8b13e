"""Render HTML templates and redirects."""

from datetime import datetime
from http import HTTPStatus
from urllib.parse import quote
from zoneinfo import ZoneInfo

import jinja2
from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from grader.classroom.accounts import Principal
from grader.classroom.grade_remarks import format_adjustment
from grader.classroom.gradebook.dates import format_time
from grader.common.escaping import escape_control_characters
from grader.common.formatting import format_count, format_score
from grader.server.authentication import compute_csrf_token
from grader.server.change_receipts import get_change_receipt
from grader.server.forms import MAX_DOWNLOAD_BYTES, MAX_UPLOAD_BYTES
from grader.server.page_wording import reword_for_page
from grader.views.table import STATUS_LABELS


def _escape_template_value(value: object) -> object:
    """Jinja calls this on every value that it prints, before HTML escaping. Markup, a subclass of str, is unchanged."""
    return escape_control_characters(value) if type(value) is str else value


def _format_ordinal(number: int) -> str:
    suffix = "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def format_input_time(timestamp: float | None, timezone: str) -> str:
    """Return the value of an <input type="datetime-local">."""
    return datetime.fromtimestamp(timestamp, ZoneInfo(timezone)).strftime("%Y-%m-%dT%H:%M") if timestamp else ""


_environment = jinja2.Environment(
    loader=jinja2.PackageLoader("grader.server"),
    autoescape=True,
    finalize=_escape_template_value,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.filters |= {
    "format_score": format_score,
    "format_count": format_count,
    "format_time": format_time,
    "format_ordinal": _format_ordinal,
    "format_input_time": format_input_time,
    "format_adjustment": format_adjustment,
    "reword_for_page": reword_for_page,
}
_environment.globals |= {
    "STATUS_LABELS": STATUS_LABELS,
    "MAX_UPLOAD_BYTES": MAX_UPLOAD_BYTES,
    "MAX_DOWNLOAD_BYTES": MAX_DOWNLOAD_BYTES,
}


def render_page(
    request: Request, template_name: str, *, status_code: int = HTTPStatus.OK, **variables: object
) -> HTMLResponse:
    principal = getattr(request.state, "principal", Principal(session_id=""))
    course_problems = request.app.state.context.list_course_problems() if principal.is_staff else []
    html = _environment.get_template(template_name).render(
        root_url=_get_root_url(request),
        principal=principal,
        csrf_token=compute_csrf_token(principal),
        course_problems=course_problems,
        receipt=get_change_receipt(request, principal),
        **variables,
    )
    return HTMLResponse(html, status_code)


def redirect_to(request: Request, path: str) -> RedirectResponse:
    """Redirect to `path`, which is relative to the site's root."""
    return RedirectResponse(_get_root_url(request) + path, HTTPStatus.SEE_OTHER)


def send_file(data: bytes, filename: str, media_type: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(filename)}"}
    return Response(data, media_type=media_type, headers=headers)


def _get_root_url(request: Request) -> str:
    """Return the site's root as a relative URL, so that links work under any path prefix of a reverse proxy."""
    depth: int = request.scope["raw_path"].count(b"/") - 1
    return "../" * depth or "./"

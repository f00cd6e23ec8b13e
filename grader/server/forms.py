"""Parse posted forms, and reject cross-site request forgery."""

import secrets
from collections.abc import AsyncGenerator
from contextlib import suppress
from enum import StrEnum
from http import HTTPStatus
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.formparsers import FormParser, MultiPartException, MultiPartParser

from grader.classroom.accounts import Principal
from grader.engine.submission.collector import MAX_FILES
from grader.errors import GraderError
from grader.server.authentication import OptionalUser, compute_csrf_prefix, compute_csrf_token
from grader.server.request_body import read_body

MAX_FORM_BYTES = 50_000
MAX_UPLOAD_BYTES = 50_000_000
MAX_SPREADSHEET_BYTES = 10_000_000
MAX_DOWNLOAD_BYTES = 200_000_000
_CSRF_ERROR_MESSAGE = "The form has expired or came from another site. Reload the page and try again."


class _InMemoryMultiPartParser(MultiPartParser):
    spool_max_size = MAX_UPLOAD_BYTES  # A notebook's outputs must not be written to disk, even to a temporary file.


async def read_verified_form(request: Request, principal: Principal, max_bytes: int) -> FormData:
    """Return the posted form, or raise HTTP 403 unless it is same-origin and has the CSRF token of `principal`."""
    return await _read_form(request, compute_csrf_token(principal), max_bytes)


async def _read_form(request: Request, expected_prefix: str, max_bytes: int) -> FormData:
    if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        raise HTTPException(HTTPStatus.FORBIDDEN, _CSRF_ERROR_MESSAGE)
    form = await _parse_form(request, max_bytes)
    actual_token = get_form_field(form, "csrf").encode(errors="replace")
    if not secrets.compare_digest(actual_token[: len(expected_prefix)], expected_prefix.encode()):
        raise HTTPException(HTTPStatus.FORBIDDEN, _CSRF_ERROR_MESSAGE)
    return form


def get_form_field(form: FormData, name: str) -> str:
    """Return the stripped text of the field `name`, or "" if it is absent or is a file."""
    value = form.get(name)
    return value.strip() if isinstance(value, str) else ""


def parse_number_field[Number: (int, float)](
    form: FormData, name: str, number_type: type[Number], maximum: int
) -> Number | None:
    """Return the field `name` as a number from 0 to `maximum`, or None if it is empty."""
    if not (text := get_form_field(form, name)):
        return None
    with suppress(ValueError):
        if 0 <= (number := number_type(text.replace(",", "."))) <= maximum:
            return number
    noun = "a whole number" if number_type is int else "a number"
    raise GraderError(f"The {name.replace('_', ' ')} must be {noun} from 0 to {maximum:,}, not {text[:50]!r}.")


def parse_choice_field[Choice: StrEnum](form: FormData, name: str, choices: type[Choice]) -> Choice:
    try:
        return choices(get_form_field(form, name))
    except ValueError:
        raise GraderError(f"The {name.replace('_', ' ')} must be one of: {', '.join(choices)}.") from None


async def _parse_form(request: Request, max_bytes: int) -> FormData:
    async def stream_body() -> AsyncGenerator[bytes]:
        yield await read_body(request, max_bytes)
        yield b""  # FormParser treats an empty chunk as the end of the body.

    try:
        if request.headers.get("content-type", "").lower().startswith("multipart/"):
            return await _InMemoryMultiPartParser(
                request.headers, stream_body(), max_files=MAX_FILES, max_part_size=max_bytes
            ).parse()
        return await FormParser(request.headers, stream_body()).parse()
    except MultiPartException as error:
        raise GraderError(f"The form cannot be parsed: {error.message}") from None
    except ValueError:
        raise GraderError("The form cannot be parsed: the request body is malformed.") from None


def depend_on_upload_form(max_bytes: int) -> object:
    """Return a dependency that yields a verified form of up to `max_bytes`, and then closes its files."""

    async def open_form(request: Request, principal: OptionalUser) -> AsyncGenerator[FormData]:
        form = await read_verified_form(request, principal, max_bytes)
        try:
            yield form
        finally:
            await form.close()

    return Depends(open_form)


async def _get_verified_form(request: Request, principal: OptionalUser) -> FormData:
    return await read_verified_form(request, principal, MAX_FORM_BYTES)


async def _get_verified_session_form(request: Request, principal: OptionalUser) -> FormData:
    return await _read_form(request, compute_csrf_prefix(principal), MAX_FORM_BYTES)


VerifiedForm = Annotated[FormData, Depends(_get_verified_form)]
# A file that a confirmation page sends back is in Base64, which is larger.
VerifiedSpreadsheetForm = Annotated[FormData, depend_on_upload_form(2 * MAX_SPREADSHEET_BYTES)]
VerifiedDownloadForm = Annotated[FormData, depend_on_upload_form(MAX_DOWNLOAD_BYTES)]
# For signing in and out only: it accepts a form that this browser loaded in an earlier session, as any user.
VerifiedSessionForm = Annotated[FormData, Depends(_get_verified_session_form)]

"""The original course's two submission protocols, in which a client sends its outputs on fixed inputs."""

import time
from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote_to_bytes

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from grader.classroom.accounts import verify_student_credentials
from grader.classroom.submissions.classic_grading import find_open_assignment, get_visible_results, record_outputs
from grader.errors import GraderError
from grader.report import PartResult
from grader.server.authorization import ALLOW_ANYONE
from grader.server.context import AppContext, ContextDependency
from grader.server.http_errors import to_http_error
from grader.server.request_body import read_body

ORIGINAL_PROTOCOL_PATH = "/api/onDemandProgrammingImmediateFormSubmissions.v1"
PROTOCOL_2021_PATH = "/api/onDemandProgrammingScriptSubmissions.v1"
MAX_BODY_BYTES = 1_000_000
_FORM_FIELD_PREFIX = b"jsonBody="

type PartResults = dict[str, PartResult]  # By part key.


class PartOutput(BaseModel):
    output: str = ""


class ClassicRequest(BaseModel):
    assignment_slug: str = Field(default="", alias="assignmentSlug")
    assignment_key: str = Field(default="", alias="assignmentKey")
    login: str = Field(alias="submitterEmail")
    token: str = Field(alias="secret")
    parts: dict[str, PartOutput]


def create_classic_router() -> APIRouter:
    router = APIRouter(include_in_schema=False)

    async def handle_submission(
        request: Request, context: AppContext, serialize_results: Callable[[PartResults], dict[str, Any]]
    ) -> JSONResponse:
        # The status is always 200. On any other, one client crashes and one retries with TLS verification disabled.
        try:
            body = await read_body(request, MAX_BODY_BYTES)
            part_results = await run_in_threadpool(_record_request, context, body, time.time())
        except (HTTPException, GraderError) as error:
            return JSONResponse(_serialize_error(to_http_error(error)))
        return JSONResponse(serialize_results(part_results))

    # The credentials are in the body, so `_record_request` checks them.
    @router.post(ORIGINAL_PROTOCOL_PATH, dependencies=[ALLOW_ANYONE])
    async def handle_original_protocol(request: Request, context: ContextDependency) -> JSONResponse:
        return await handle_submission(request, context, _serialize_original_results)

    @router.post(PROTOCOL_2021_PATH, dependencies=[ALLOW_ANYONE])
    async def handle_2021_protocol(request: Request, context: ContextDependency) -> JSONResponse:
        return await handle_submission(request, context, _serialize_2021_results)

    return router


def parse_request(body: bytes) -> ClassicRequest:
    """Parse raw or form-encoded JSON. Content-Type is ignored: one client omits it, and one labels raw JSON a form."""
    json_bytes = body.strip().removeprefix(_FORM_FIELD_PREFIX)
    if not json_bytes.startswith(b"{"):
        json_bytes = unquote_to_bytes(json_bytes.replace(b"+", b" "))
    try:
        return ClassicRequest.model_validate_json(json_bytes)
    except ValidationError:
        raise GraderError("The request is not a submission from one of the original course's clients.") from None


def _record_request(context: AppContext, body: bytes, received_at: float) -> PartResults:
    payload = parse_request(body)
    with context.gradebook.read() as connection:
        student = verify_student_credentials(connection, payload.login, payload.token)
        key = payload.assignment_key or payload.assignment_slug
        assignment = find_open_assignment(connection, context.course, key, received_at)
    if assignment is None or payload.parts.keys().isdisjoint(assignment.part_keys):
        raise HTTPException(HTTPStatus.NOT_FOUND, "This server does not have that assignment.")

    outputs = {key: part.output for key, part in payload.parts.items()}
    result = record_outputs(context.submission_service, student, assignment, outputs, received_at)
    with context.gradebook.read() as connection:
        return get_visible_results(connection, result, received_at)


def _serialize_error(error: HTTPException) -> dict[str, Any]:
    is_client_error = error.status_code < HTTPStatus.INTERNAL_SERVER_ERROR
    outcome = "Nothing was recorded." if is_client_error else "This may not have been recorded."
    full_message = f"{error.detail} {outcome}"
    # Each client reads a different key, and one prints only errorCode.
    return {
        "errorMessage": full_message,
        "errorCode": full_message,
        "message": error.detail,
        "details": {"learnerMessage": outcome},
    }


def _serialize_score(*parts: PartResult) -> dict[str, int]:
    return {"score": sum(part.score for part in parts), "maxScore": sum(part.max_score for part in parts)}


def _serialize_original_results(part_results: PartResults) -> dict[str, Any]:
    return {
        "partFeedbacks": {key: part.feedback for key, part in part_results.items()},
        "partEvaluations": {key: _serialize_score(part) for key, part in part_results.items()},
        "evaluation": _serialize_score(*part_results.values()),
    }


def _serialize_2021_results(part_results: PartResults) -> dict[str, Any]:
    parts = {key: {**_serialize_score(part), "feedback": part.feedback} for key, part in part_results.items()}
    evaluation = {**_serialize_score(*part_results.values()), "parts": parts}
    return {"linked": {"onDemandProgrammingScriptEvaluations.v1": [evaluation]}}

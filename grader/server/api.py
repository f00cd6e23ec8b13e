"""The JSON API that `python submit.py` calls. It accepts source code, never scores."""

import time
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import Connection
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from grader.classroom.accounts import verify_student_credentials
from grader.classroom.assignments import is_exercise_open
from grader.classroom.gradebook.attempts import Attempt, AttemptSource, get_attempt
from grader.classroom.gradebook.students import Student
from grader.classroom.regrade_requests import request_regrade, serialize_regrade_request
from grader.classroom.student_term import get_student_term
from grader.classroom.submissions.attempt_status import GradingState, get_attempt_status
from grader.classroom.submissions.service import collect_client_sources
from grader.engine.submission.collector import MAX_FILES
from grader.errors import GraderError
from grader.server.authentication import VerifiedBearer
from grader.server.authorization import ALLOW_TOKEN_HOLDER
from grader.server.context import AppContext, ContextDependency
from grader.server.http_errors import ErrorResponse
from grader.server.parameters import MAX_EXERCISE_NAME_LENGTH, MAX_FILE_PATH_LENGTH, MAX_ROW_ID
from grader.server.request_body import read_body

MAX_BODY_BYTES = 16_000_000
_MAX_REGRADE_BODY_BYTES = 100_000


class SubmissionRequest(BaseModel):
    login: str = Field(alias="email", max_length=1000, description="The email or id of the token's owner.")
    exercise_name: str = Field(alias="exercise", max_length=MAX_EXERCISE_NAME_LENGTH)
    files: dict[Annotated[str, Field(max_length=MAX_FILE_PATH_LENGTH)], str] = Field(
        max_length=MAX_FILES, description="Maps each path to its source code, in order of preference."
    )
    client_key: str = Field(
        alias="key",
        min_length=1,
        max_length=200,
        description="An idempotency key: unique to each submission, and unchanged in a retry.",
    )


class SubmissionResponse(BaseModel):
    attempt_id: int = Field(serialization_alias="attempt")
    state: GradingState
    late_notice: str | None = Field(
        serialization_alias="late", description="The deadline and the penalty, if the attempt was late."
    )
    report: dict[str, Any] | None = Field(description="The report that `python submit.py --json` prints.")
    withheld_notice: str | None = Field(
        serialization_alias="withheld", description="Says until when the results are withheld. `report` is then null."
    )


class RegradeRequestBody(BaseModel):
    message: str = Field(description="What the staff should look at.")


router = APIRouter(
    prefix="/api/v1",
    responses={
        "202": {"model": SubmissionResponse, "description": "The attempt is recorded, and not yet graded."},
        "4XX": {"model": ErrorResponse, "description": "The request was rejected. Nothing was recorded."},
    },
)
AttemptId = Annotated[int, Path(alias="number", ge=1, le=MAX_ROW_ID)]
WaitSeconds = Annotated[float, Query(alias="wait", ge=0, le=30, description="Seconds to wait for the report.")]


def _document_body(model: type[BaseModel]) -> dict[str, Any]:
    """A body is not declared as a parameter, which FastAPI would read before authentication."""
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": model.model_json_schema()}}}}


@router.post("/submissions", openapi_extra=_document_body(SubmissionRequest), dependencies=[ALLOW_TOKEN_HOLDER])
async def create_submission(
    request: Request,
    response: Response,
    context: ContextDependency,
    bearer: VerifiedBearer,
    wait_seconds: WaitSeconds = 5,
) -> SubmissionResponse:
    """Submit source code. The attempt is stored durably before the response is sent."""
    async with context.get_upload_semaphore(bearer.student):
        body = await read_body(request, MAX_BODY_BYTES)
        received_at = time.time()  # After the last byte, so that opening a connection early cannot beat a deadline.
        attempt_id = await run_in_threadpool(_record_request, context, bearer.token, body, received_at)
    await context.dispatcher.wait_until_graded(attempt_id, wait_seconds)
    return await run_in_threadpool(_build_response, context, bearer.student, attempt_id, response)


@router.get("/submissions/{number}", dependencies=[ALLOW_TOKEN_HOLDER])
async def get_submission_status(
    attempt_id: AttemptId,
    response: Response,
    context: ContextDependency,
    bearer: VerifiedBearer,
    wait_seconds: WaitSeconds = 0,
) -> SubmissionResponse:
    """Get the state and the report of an attempt that belongs to the token's owner."""
    body = await run_in_threadpool(_build_response, context, bearer.student, attempt_id, response)
    if body.state is not GradingState.PENDING or not wait_seconds:
        return body
    await context.dispatcher.wait_until_graded(attempt_id, wait_seconds)
    return await run_in_threadpool(_build_response, context, bearer.student, attempt_id, response)


@router.get("/term", dependencies=[ALLOW_TOKEN_HOLDER])
def get_term(context: ContextDependency, bearer: VerifiedBearer) -> dict[str, Any]:
    """Get the open exercises of the token's owner, with their grades, deadlines, slip days and total."""
    with context.gradebook.read() as connection:
        return get_student_term(connection, context.exercises, bearer.student, time.time()).to_dict()


@router.post(
    "/submissions/{number}/regrade-requests",
    openapi_extra=_document_body(RegradeRequestBody),
    dependencies=[ALLOW_TOKEN_HOLDER],
)
async def create_regrade_request(
    attempt_id: AttemptId, request: Request, context: ContextDependency, bearer: VerifiedBearer
) -> dict[str, Any]:
    """Ask the staff to review an attempt that belongs to the token's owner. The answer appears in `/term`."""
    body = await read_body(request, _MAX_REGRADE_BODY_BYTES)
    payload = _parse_body(RegradeRequestBody, body, "regrade request")
    return await run_in_threadpool(_record_regrade_request, context, bearer.student, attempt_id, payload.message)


def _record_regrade_request(context: AppContext, student: Student, attempt_id: int, message: str) -> dict[str, Any]:
    with context.dispatcher.begin_write() as connection:
        attempt = _get_own_attempt(connection, student, attempt_id)
        return serialize_regrade_request(request_regrade(connection, attempt, message, time.time()))


def _get_own_attempt(connection: Connection, student: Student, attempt_id: int) -> Attempt:
    attempt = get_attempt(connection, attempt_id)
    if attempt and attempt.student_id == student.id and is_exercise_open(connection, attempt.exercise, time.time()):
        return attempt
    raise HTTPException(HTTPStatus.NOT_FOUND, f"You have no attempt {attempt_id}.")


def _parse_body[Model: BaseModel](model: type[Model], body: bytes, description: str) -> Model:
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        first_error = error.errors()[0]
        field_name = first_error["loc"][0] if first_error["loc"] else "body"
        raise GraderError(f"The request is not a {description}. {field_name}: {first_error['msg']}.") from None


def _record_request(context: AppContext, token: str, body: bytes, received_at: float) -> int:
    payload = _parse_body(SubmissionRequest, body, "submission")
    with context.gradebook.read() as connection:
        student = verify_student_credentials(connection, payload.login, token)
    exercise = context.get_open_exercise_or_404(payload.exercise_name)
    return context.submission_service.record_submission(
        student,
        exercise,
        collect_client_sources(payload.files, exercise),
        source=AttemptSource.CLIENT,
        client_key=payload.client_key,
        received_at=received_at,
    )


def _build_response(context: AppContext, student: Student, attempt_id: int, response: Response) -> SubmissionResponse:
    """Return the response body for `attempt_id`, and set the status code of `response`."""
    with context.gradebook.read() as connection:
        status = get_attempt_status(connection, _get_own_attempt(connection, student, attempt_id), time.time())
    if status.state is None:
        raise HTTPException(HTTPStatus.GONE, f"The staff voided attempt {attempt_id} before it was graded.")
    response.status_code = HTTPStatus.OK if status.state is GradingState.GRADED else HTTPStatus.ACCEPTED
    return SubmissionResponse(
        attempt_id=attempt_id,
        state=status.state,
        late_notice=status.late_notice,
        report=status.report._replace(student=student.display_id).to_dict() if status.report else None,
        withheld_notice=status.withheld_notice,
    )

"""A student's scores, attempts and upload form. Staff can view these pages for the students whom they can access."""

import secrets
import time

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile

from grader.classroom.accounts import AuthenticationError, get_principal, start_session
from grader.classroom.attribution import current_reason
from grader.classroom.enrollment import replace_student_token
from grader.classroom.exports.max_score import find_max_score_problem
from grader.classroom.gradebook.attempts import AttemptSource, get_submission
from grader.classroom.gradebook.policy import get_policy
from grader.classroom.gradebook.students import Student
from grader.classroom.gradebook.submitters import get_submission_errors
from grader.classroom.regrade_requests import request_regrade
from grader.classroom.student_term import get_student_term
from grader.classroom.submissions.attempt_status import get_attempt_status
from grader.course.catalog import Exercise
from grader.engine.submission.archive import read_submission
from grader.engine.submission.file_entries import FileEntry
from grader.server.authentication import AuthenticatedUser, set_session_cookie
from grader.server.authorization import ALLOW_SIGNED_IN, ALLOW_STUDENT, get_attempt_or_404, get_student_or_404
from grader.server.code_listing import build_code_listings
from grader.server.context import AppContext, ContextDependency
from grader.server.forms import MAX_UPLOAD_BYTES, VerifiedForm, get_form_field, read_verified_form
from grader.server.parameters import MAX_FILE_PATH_LENGTH, RowId
from grader.server.rendering import redirect_to, render_page

router = APIRouter(include_in_schema=False)
_GRADING_WAIT_SECONDS = 3  # If grading takes longer, the attempt's page reloads until it has a report.


@router.get("/students/{student_id}", dependencies=[ALLOW_SIGNED_IN])
def show_scores(
    request: Request, context: ContextDependency, principal: AuthenticatedUser, student_id: RowId
) -> Response:
    with context.gradebook.read() as connection:
        student = get_student_or_404(connection, principal, student_id)
        term = get_student_term(connection, context.exercises, student, time.time(), for_staff=not principal.student)
        errors = {name: get_submission_errors(connection, name).get(student.id) for name in term.statuses}
    problems = [find_max_score_problem(status.exercise, student, status.grade) for status in term.statuses.values()]
    return render_page(
        request,
        "student_scores.html",
        student=student,
        term=term,
        submission_errors=errors,
        max_score_problems=problems,
    )


@router.get("/students/{student_id}/{exercise_name}", dependencies=[ALLOW_SIGNED_IN])
def show_attempt_history(
    request: Request, context: ContextDependency, principal: AuthenticatedUser, student_id: RowId, exercise_name: str
) -> Response:
    find_exercise = context.get_open_exercise_or_404 if principal.student else context.get_exercise_or_404
    exercise = find_exercise(exercise_name)
    with context.gradebook.read() as connection:
        student = get_student_or_404(connection, principal, student_id)
        term = get_student_term(connection, context.exercises, student, time.time(), for_staff=not principal.student)
        submission_error = get_submission_errors(connection, exercise.name).get(student.id)
    status = term.statuses[exercise.name]
    return render_page(
        request,
        "attempt_history.html",
        student=student,
        term=term,
        status=status,
        submission_error=submission_error,
        max_score_problem=find_max_score_problem(exercise, student, status.grade),
        client_key=secrets.token_hex(16),
    )


@router.post("/upload/{exercise_name}", dependencies=[ALLOW_STUDENT])
async def upload_submission(
    request: Request, context: ContextDependency, principal: AuthenticatedUser, exercise_name: str
) -> Response:
    assert principal.student is not None
    async with context.get_upload_semaphore(principal.student):
        form = await read_verified_form(request, principal, MAX_UPLOAD_BYTES)
        received_at = time.time()
        try:
            exercise = await run_in_threadpool(context.get_open_exercise_or_404, exercise_name)
            attempt_id = await run_in_threadpool(
                _record_upload, context, principal.student, exercise, form, received_at
            )
        finally:
            await form.close()
    await context.dispatcher.wait_until_graded(attempt_id, _GRADING_WAIT_SECONDS)
    return redirect_to(request, f"attempts/{attempt_id}")


@router.get("/attempts/{attempt_id}", dependencies=[ALLOW_SIGNED_IN])
def show_attempt(
    request: Request, context: ContextDependency, principal: AuthenticatedUser, attempt_id: RowId
) -> Response:
    with context.gradebook.read() as connection:
        attempt = get_attempt_or_404(connection, principal, attempt_id)
        student, now, for_staff = (
            get_student_or_404(connection, principal, attempt.student_id),
            time.time(),
            not principal.student,
        )
        attempt_status = get_attempt_status(connection, attempt, now, for_staff=for_staff)
        exercises = [exercise for exercise in context.exercises if exercise.name == attempt.exercise]
        # There is no status if the exercise has left the course.
        status = get_student_term(connection, exercises, student, now, for_staff=for_staff).statuses.get(
            attempt.exercise
        )
        return render_page(
            request,
            "attempt.html",
            attempt=attempt,
            student=student,
            status=status,
            policy=get_policy(connection, attempt.exercise),
            late_notice=attempt_status.late_notice,
            withheld_notice=attempt_status.withheld_notice,
            report=attempt_status.report,
            max_score_problem=status and find_max_score_problem(status.exercise, student, status.grade),
            listings=build_code_listings(get_submission(connection, attempt_id).files, attempt_status.report),
        )


@router.post("/attempts/{attempt_id}/regrade-requests", dependencies=[ALLOW_STUDENT])
def create_regrade_request(
    request: Request, context: ContextDependency, principal: AuthenticatedUser, form: VerifiedForm, attempt_id: RowId
) -> Response:
    with context.dispatcher.begin_write() as connection:
        attempt = get_attempt_or_404(connection, principal, attempt_id)
        request_regrade(connection, attempt, get_form_field(form, "message"), time.time())
    return redirect_to(request, f"attempts/{attempt_id}#requests")


@router.post("/token", dependencies=[ALLOW_STUDENT])
def show_own_new_token(
    request: Request, context: ContextDependency, principal: AuthenticatedUser, form: VerifiedForm
) -> Response:
    """`form` is unused, but declaring it enforces the CSRF check."""
    with context.dispatcher.begin_write() as connection, current_reason.set("Requested by the student."):
        # Replacing a token reinstates a revoked student, so the session is checked again under the write lock.
        if (student := get_principal(connection, principal.session_id).student) is None:
            raise AuthenticationError("You are no longer signed in. Sign in and try again.")
        token = replace_student_token(connection, student)  # This ends all of their sessions.
        session_id = start_session(connection, student, principal.session_id)
    request.state.principal = principal._replace(session_id=session_id)
    response = render_page(request, "secret.html", noun="token", login=student.display_id, secret=token)
    set_session_cookie(request, response, session_id)
    return response


def _record_upload(
    context: AppContext, student: Student, exercise: Exercise, form: FormData, received_at: float
) -> int:
    entries = [
        FileEntry(upload.filename[-MAX_FILE_PATH_LENGTH:], upload.size or 0, upload.file.read)
        for upload in form.getlist("files")
        if isinstance(upload, UploadFile) and upload.filename
    ]
    return context.submission_service.record_submission(
        student,
        exercise,
        read_submission(entries, exercise),
        source=AttemptSource.UPLOAD,
        client_key=get_form_field(form, "key") or secrets.token_hex(),
        received_at=received_at,
    )

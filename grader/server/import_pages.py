"""The instructor's pages that start an import or a regrade, show its progress, and undo an import."""

import hashlib
import secrets
from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from starlette.exceptions import HTTPException

from grader.classroom.gradebook.imports import list_imports, undo_import
from grader.classroom.gradebook.policy import get_latest_timezone
from grader.classroom.gradebook.tasks import (
    FileRole,
    TaskKind,
    TaskOptions,
    add_task,
    get_task,
    list_recent_tasks,
    list_unfinished_tasks,
)
from grader.classroom.uploaded_file import UploadedFile
from grader.errors import GraderError
from grader.server.authorization import ALLOW_INSTRUCTOR
from grader.server.context import ContextDependency
from grader.server.forms import MAX_DOWNLOAD_BYTES
from grader.server.parameters import RowId
from grader.server.rendering import redirect_to, render_page
from grader.server.staff_changes import Change, ChangeWithDownload, StaffChange
from grader.server.uploads import get_upload, require_upload

router = APIRouter(include_in_schema=False)

_MAX_LISTED_TASKS = 20


@router.get("/imports", dependencies=[ALLOW_INSTRUCTOR])
def show_imports(request: Request, context: ContextDependency, exercise: str = "") -> Response:
    with context.gradebook.read() as connection:
        return render_page(
            request,
            "imports.html",
            exercises=context.exercises,
            selected_name=exercise,
            imports=list_imports(connection),
            tasks=list_recent_tasks(connection, _MAX_LISTED_TASKS),
            timezone=get_latest_timezone(connection) or "UTC",
            client_key=secrets.token_hex(16),
        )


@router.post("/imports", dependencies=[ALLOW_INSTRUCTOR])
def start_import(change: ChangeWithDownload) -> Response:
    files = {FileRole.DOWNLOAD: require_upload(change.form, FileRole.DOWNLOAD, MAX_DOWNLOAD_BYTES)}
    files |= {role: file for role in (FileRole.WORKSHEET, FileRole.GROUPS) if (file := get_upload(change.form, role))}
    options = TaskOptions(include_drafts=bool(change.get_field("include_drafts")))
    return _start_task(change, TaskKind.IMPORT, change.get_field("exercise"), options, files)


@router.post("/imports/{import_id}/undo", dependencies=[ALLOW_INSTRUCTOR])
def undo_stored_import(change: Change, import_id: RowId) -> Response:
    with change.begin_write() as connection:
        if any(task.import_id == import_id for task in list_unfinished_tasks(connection)):
            raise GraderError(f"Import {import_id} is still being graded. Undo it when it has finished.")
        undo_import(connection, import_id)
    return change.redirect_to("imports")


@router.post("/regrade/{exercise_name}", dependencies=[ALLOW_INSTRUCTOR])
def start_regrade(change: Change, exercise_name: str) -> Response:
    options = TaskOptions(
        student_identifiers=list(filter(None, [change.get_field("student")])),
        pending=bool(change.get_field("waiting")),
        dry_run=bool(change.get_field("dry_run")),
    )
    return _start_task(change, TaskKind.REGRADE, exercise_name, options, {})


@router.get("/tasks/{task_id}", dependencies=[ALLOW_INSTRUCTOR])
def show_task(request: Request, context: ContextDependency, task_id: RowId) -> Response:
    with context.gradebook.read() as connection:
        task = get_task(connection, task_id)
    if task is None:
        raise HTTPException(HTTPStatus.NOT_FOUND, f"Task {task_id} does not exist.")
    return render_page(request, "task.html", task=task)


def _start_task(
    change: StaffChange, kind: TaskKind, exercise_name: str, options: TaskOptions, files: dict[FileRole, UploadedFile]
) -> Response:
    """A form that is sent twice with the same values starts one task."""
    exercise = change.context.get_exercise_or_404(exercise_name)
    digest = hashlib.sha256(ascii([change.get_field("key") or secrets.token_hex(), exercise.name, options]).encode())
    for file in files.values():
        digest.update(file.data)
    with change.begin_write() as connection:
        task_id = add_task(connection, kind, exercise.name, options, files, digest.hexdigest())
    return redirect_to(change.request, f"tasks/{task_id}")

"""The queue of imports and regrades that staff start on a page. It holds their uploads, so a restart loses none."""

import json
import time
from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from grader.classroom.attribution import current_reason, get_actor
from grader.classroom.gradebook.events import record_event
from grader.classroom.gradebook.queue import LEASE_SECONDS
from grader.classroom.gradebook.schema import task_files, tasks
from grader.classroom.uploaded_file import UploadedFile
from grader.common.escaping import escape_to_single_line


class TaskKind(StrEnum):
    """A value is the name of the equivalent command."""

    IMPORT = "grade"
    REGRADE = "regrade"


class TaskState(StrEnum):
    UNFINISHED = auto()
    SUCCEEDED = auto()
    FAILED = auto()


class FileRole(StrEnum):
    DOWNLOAD = auto()
    WORKSHEET = auto()
    GROUPS = auto()


class TaskOptions(NamedTuple):
    include_drafts: bool = False
    student_identifiers: Sequence[str] = ()  # Of a regrade. Empty for the whole class.
    pending: bool = False
    dry_run: bool = False


class Task(NamedTuple):
    id: int
    idempotency_key: str
    kind: TaskKind
    exercise: str
    options: TaskOptions
    actor: str
    reason: str
    created_at: float
    state: TaskState
    run_count: int
    lease_expires_at: float
    completed_count: int
    total_count: int
    import_id: int | None
    messages: list[str]

    @property
    def is_finished(self) -> bool:
        return self.state is not TaskState.UNFINISHED


def add_task(
    connection: Connection,
    kind: TaskKind,
    exercise_name: str,
    options: TaskOptions,
    files: Mapping[FileRole, UploadedFile],
    idempotency_key: str,
) -> int:
    """Queue a task for the current actor and reason, unless one has `idempotency_key`, and return its id."""
    if stored_tasks := _query_tasks(connection, tasks.c.idempotency_key == idempotency_key):
        return stored_tasks[0].id
    statement = tasks.insert().values(
        idempotency_key=idempotency_key,
        kind=kind,
        exercise=exercise_name,
        options=json.dumps(options._asdict()),
        actor=get_actor().name,
        reason=escape_to_single_line(current_reason.get()),
        created_at=time.time(),
        state=TaskState.UNFINISHED,
    )
    task_id: int = connection.execute(statement.returning(tasks.c.id)).scalar_one()
    for role, file in files.items():
        connection.execute(task_files.insert(), {"task_id": task_id, "role": role, **file._asdict()})
    if not options.dry_run:
        record_event(connection, kind, f"Queued task {task_id}.", exercise_name=exercise_name)
    return task_id


def get_task(connection: Connection, task_id: int) -> Task | None:
    return next(iter(_query_tasks(connection, tasks.c.id == task_id)), None)


def list_recent_tasks(connection: Connection, limit: int) -> list[Task]:
    """Return the newest task first."""
    return _query_tasks(connection, limit=limit)


def list_unfinished_tasks(connection: Connection) -> list[Task]:
    """Return the newest task first."""
    return _query_tasks(connection, tasks.c.state == TaskState.UNFINISHED)


def get_task_files(connection: Connection, task_id: int) -> dict[FileRole, UploadedFile]:
    rows = connection.execute(select(task_files).where(task_files.c.task_id == task_id))
    return {FileRole(row.role): UploadedFile(row.filename, row.data) for row in rows}


def find_available_task(connection: Connection) -> Task | None:
    """Return the oldest unfinished task, unless it is leased. The order of imports can decide which attempt counts."""
    unfinished_tasks = list_unfinished_tasks(connection)
    return unfinished_tasks[-1] if unfinished_tasks and unfinished_tasks[-1].lease_expires_at <= time.time() else None


def acquire_task(connection: Connection) -> Task | None:
    if (task := find_available_task(connection)) is None:
        return None
    _update_task(connection, task, run_count=task.run_count + 1, lease_expires_at=time.time() + LEASE_SECONDS)
    return get_task(connection, task.id)


def renew_task_lease(connection: Connection, task: Task, completed_count: int, total_count: int) -> bool:
    """Store the progress of `task`. Return False if a later run has acquired it."""
    expires_at = time.time() + LEASE_SECONDS
    return _update_task(
        connection, task, completed_count=completed_count, total_count=total_count, lease_expires_at=expires_at
    )


def release_task(connection: Connection, task: Task) -> None:
    _update_task(connection, task, lease_expires_at=0)


def set_task_import(connection: Connection, task: Task, import_id: int) -> bool:
    """Return False if a later run has acquired `task`."""
    return _update_task(connection, task, import_id=import_id)


def finish_task(connection: Connection, task: Task, state: TaskState, messages: Sequence[str]) -> None:
    if _update_task(connection, task, state=state, messages=json.dumps(messages)):
        connection.execute(task_files.delete().where(task_files.c.task_id == task.id))


def _update_task(connection: Connection, task: Task, **values: object) -> bool:
    statement = tasks.update().where(tasks.c.id == task.id, tasks.c.run_count == task.run_count)
    return connection.execute(statement.values(values)).rowcount == 1


def _query_tasks(connection: Connection, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Task]:
    rows = connection.execute(select(tasks).where(*conditions).order_by(tasks.c.id.desc()).limit(limit))
    return [
        Task(**row._mapping)._replace(
            kind=TaskKind(row.kind),
            options=TaskOptions(**json.loads(row.options)),
            state=TaskState(row.state),
            messages=json.loads(row.messages),
        )
        for row in rows
    ]

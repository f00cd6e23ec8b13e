"""Staff corrections to single attempts, and dismissed items of `grader status`."""

import time
from collections.abc import Collection
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, select

from grader.classroom.gradebook.attempts import Attempt, AttemptSource, AttemptState, get_attempt
from grader.classroom.gradebook.dates import format_time, parse_time
from grader.classroom.gradebook.events import record_event
from grader.classroom.gradebook.imports import apply_imports
from grader.classroom.gradebook.policy import get_policy
from grader.classroom.gradebook.schema import attempts, dismissals
from grader.classroom.gradebook.students import get_student
from grader.classroom.gradebook.submitters import rematch_submitters
from grader.common.escaping import escape_to_single_line
from grader.errors import GraderError

MAX_ATTEMPT_ID = 2**31 - 1


def find_attempt(connection: Connection, attempt_id: int) -> Attempt:
    attempt = get_attempt(connection, attempt_id) if 0 < attempt_id <= MAX_ATTEMPT_ID else None
    if attempt is None:
        raise GraderError(f"There is no attempt {attempt_id}. `grader attempts list` shows all attempts.")
    return attempt


def void_attempt(connection: Connection, attempt: Attempt, reason: str = "") -> None:
    """Exclude `attempt` from grades and from the queue. Its submission and report are kept."""
    if attempt.is_voided:
        raise GraderError(
            f"Attempt {attempt.id} is already voided. `grader attempts restore {attempt.id}` undoes that."
        )
    statement = attempts.update().where(attempts.c.id == attempt.id)
    connection.execute(statement, {"voided_at": time.time(), "void_reason": escape_to_single_line(reason)})
    if attempt.score is None:
        connection.execute(statement, {"state": AttemptState.CANCELED, "lease_owner": None, "available_at": None})
    _record_attempt_event(connection, "attempts void", attempt, "voided", reason)
    _update_submitters(connection, attempt)


def restore_attempt(connection: Connection, attempt: Attempt) -> None:
    """Reverse `void_attempt`. An attempt that has no report returns to the queue."""
    if not attempt.is_voided:
        raise GraderError(f"Attempt {attempt.id} is not voided. `grader attempts list` shows which attempts are.")
    statement = attempts.update().where(attempts.c.id == attempt.id)
    connection.execute(statement, {"voided_at": None, "void_reason": None})
    if attempt.score is None:
        connection.execute(statement, {"state": AttemptState.PENDING, "available_at": time.time()})
    _record_attempt_event(connection, "attempts restore", attempt, "restored")
    _update_submitters(connection, attempt)


def get_void_reasons(connection: Connection) -> dict[int, str]:
    query = select(attempts.c.id, attempts.c.void_reason).where(attempts.c.voided_at.is_not(None))
    return dict(connection.execute(query).all())


def set_submission_time(connection: Connection, attempt: Attempt, time_text: str) -> float:
    """Record when the imported `attempt` was handed in, and return that time. `time_text` is in the policy's zone."""
    if attempt.source != AttemptSource.IMPORT:
        raise GraderError(f"The server recorded the time of attempt {attempt.id}. To excuse it, use `grader extend`.")
    policy = get_policy(connection, attempt.exercise)
    timezone, old_time = policy.timezone, policy.get_submission_time(attempt)
    submitted_at = parse_time(time_text, timezone)
    lms_time = datetime.fromtimestamp(submitted_at, ZoneInfo(timezone)).replace(tzinfo=UTC).timestamp()
    connection.execute(attempts.update().where(attempts.c.id == attempt.id), {"lms_time": lms_time})
    old_text = "unknown" if old_time is None else format_time(old_time, timezone)
    change = f"time {old_text} -> {format_time(submitted_at, timezone)}"
    _record_attempt_event(connection, "attempts set-time", attempt, change)
    return submitted_at


def get_dismissed_item_ids(connection: Connection) -> set[str]:
    return set(connection.scalars(select(dismissals.c.item_id)))


def add_dismissals(connection: Connection, item_ids: Collection[str], reason: str) -> None:
    values = {"reason": escape_to_single_line(reason), "created_at": time.time()}
    connection.execute(dismissals.insert(), [{"item_id": item_id, **values} for item_id in item_ids])


def remove_dismissals(connection: Connection, item_ids: Collection[str]) -> None:
    connection.execute(dismissals.delete().where(dismissals.c.item_id.in_(item_ids)))


def _record_attempt_event(connection: Connection, action: str, attempt: Attempt, change: str, reason: str = "") -> None:
    score_text = "not graded" if attempt.score is None else f"{attempt.score} / {attempt.max_score}"
    description, student = (
        f"Attempt {attempt.id} ({score_text}): {change}.",
        get_student(connection, attempt.student_id),
    )
    record_event(connection, action, description, exercise_name=attempt.exercise, student=student, reason=reason)


def _update_submitters(connection: Connection, attempt: Attempt) -> None:
    """An attempt of an undone import keeps its submitter listed only while it is not voided."""
    if attempt.source == AttemptSource.IMPORT:
        apply_imports(connection, attempt.exercise)
        rematch_submitters(connection)

"""Pending attempts as a job queue that several servers can share.

A server leases a job for LEASE_SECONDS and keeps renewing the lease, so the jobs of a crashed server soon become
available again. Scheduling is round-robin: each student has at most one leased job, and their other jobs move to the
tail of the queue when it completes. Call the functions that write inside `Gradebook.write`, which serializes writers.
"""

from collections.abc import Collection, Sequence
from enum import Enum, auto
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from grader.classroom.gradebook.attempts import (
    Attempt,
    AttemptState,
    NewAttempt,
    add_attempts,
    get_submission,
    query_attempts,
    save_report,
)
from grader.classroom.gradebook.schema import attempts
from grader.engine.submission.collector import Submission
from grader.report import Report

LEASE_SECONDS = 8
RETRY_DELAYS_SECONDS = (0, 1, 5, 30, 300, 3600)  # Backoff after each grader error. The last delay repeats.
MAX_NORMAL_WAIT_SECONDS = 60

# These statements are built once, because they run for every submission.
_IS_PENDING = attempts.c.state == AttemptState.PENDING
_IS_UNLEASED = attempts.c.lease_owner.is_(None)
_HAS_ATTEMPT_ID = attempts.c.id == bindparam("attempt_id")
_leased_attempts = attempts.alias()
_SELECT_STUDENTS_WITH_LEASE = select(_leased_attempts.c.student_id).where(
    _leased_attempts.c.state == AttemptState.PENDING,
    _leased_attempts.c.available_at > bindparam("now"),
    _leased_attempts.c.lease_owner.is_not(None),
)
_SELECT_NEXT_JOB = (
    select(attempts.c.id, attempts.c.student_id, attempts.c.exercise, attempts.c.seed, attempts.c.retry_count)
    .where(_IS_PENDING, attempts.c.available_at <= bindparam("now"))
    .where(attempts.c.student_id.not_in(_SELECT_STUDENTS_WITH_LEASE))
    # concat("") stops the query planner from choosing the index on exercise over the one on available_at.
    .where(attempts.c.exercise.concat("").in_(bindparam("exercise_names", expanding=True)))
    .where(attempts.c.student_id.not_in(bindparam("excluded_student_ids", expanding=True)))
    .order_by(attempts.c.available_at, attempts.c.id)
    .limit(1)
)
_SELECT_LEASE_OWNER = select(attempts.c.lease_owner).where(_HAS_ATTEMPT_ID)
_SELECT_RECENTLY_ENQUEUED = (
    select(attempts.c.received_at, attempts.c.idempotency_key)
    .where(attempts.c.student_id == bindparam("student_id"), attempts.c.submitter_id.is_(None))
    .order_by(attempts.c.received_at.desc())
    .limit(bindparam("limit"))
)
_UPDATE_ATTEMPT = attempts.update().where(_HAS_ATTEMPT_ID)
_UPDATE_UNQUEUED_ATTEMPT = _UPDATE_ATTEMPT.where(_IS_PENDING, attempts.c.available_at.is_(None))
# available_at is NULL unless an attempt is pending, so this needs no condition on state.
_UPDATE_AVAILABLE_JOBS_OF_STUDENT = attempts.update().where(
    attempts.c.student_id == bindparam("target_student_id"), _IS_UNLEASED, attempts.c.available_at < bindparam("now")
)


class LeasedJob(NamedTuple):
    attempt_id: int
    student_id: int
    exercise_name: str
    seed: int
    retry_count: int
    submission: Submission


class JobOutcome(Enum):
    RECORDED = auto()
    RETRY_SCHEDULED = auto()
    LEASE_LOST = auto()


class EnqueuedAttempt(NamedTuple):
    received_at: float
    idempotency_key: str


def enqueue_attempt(connection: Connection, attempt: NewAttempt) -> int:
    """Store `attempt` and return its id. It becomes a job unless it already has a report."""
    [attempt_id] = add_attempts(connection, [attempt])
    connection.execute(_UPDATE_UNQUEUED_ATTEMPT, {"attempt_id": attempt_id, "available_at": attempt.received_at})
    return attempt_id


def list_recently_enqueued(connection: Connection, student_id: int, limit: int) -> list[EnqueuedAttempt]:
    """Return a student's last `limit` attempts, graded or not, newest first. Imported attempts are excluded."""
    rows = connection.execute(_SELECT_RECENTLY_ENQUEUED, {"student_id": student_id, "limit": limit}).all()
    return [EnqueuedAttempt(received_at=received_at, idempotency_key=key) for received_at, key in rows]


def acquire_job(
    connection: Connection,
    server_id: str,
    exercise_names: Sequence[str],
    now: float,
    excluded_student_ids: Sequence[int] = (),
) -> LeasedJob | None:
    """Lease the first available job for one of `exercise_names` to `server_id`, or return None if there is none."""
    parameters = {"now": now, "exercise_names": exercise_names, "excluded_student_ids": excluded_student_ids}
    row = connection.execute(_SELECT_NEXT_JOB, parameters).first()
    if row is None:
        return None
    attempt_id, student_id, exercise_name, seed, retry_count = row
    connection.execute(
        _UPDATE_ATTEMPT, {"attempt_id": attempt_id, "lease_owner": server_id, "available_at": now + LEASE_SECONDS}
    )
    return LeasedJob(
        attempt_id=attempt_id,
        student_id=student_id,
        exercise_name=exercise_name,
        seed=seed,
        retry_count=retry_count,
        submission=get_submission(connection, attempt_id),
    )


def renew_leases(connection: Connection, server_id: str, attempt_ids: Collection[int], expires_at: float) -> None:
    """Set the expiry time of the leases on `attempt_ids` that `server_id` still owns."""
    statement = attempts.update().where(attempts.c.id.in_(attempt_ids), attempts.c.lease_owner == server_id)
    connection.execute(statement, {"available_at": expires_at})


def complete_job(connection: Connection, server_id: str, job: LeasedJob, report: Report, now: float) -> JobOutcome:
    """Store `report` for `job`, or schedule a retry with backoff if `report.has_grader_error`."""
    if connection.scalar(_SELECT_LEASE_OWNER, {"attempt_id": job.attempt_id}) != server_id:
        return JobOutcome.LEASE_LOST  # The lease expired, and another server acquired the job.

    if report.has_grader_error:
        _schedule_retry(connection, job, now)
        outcome = JobOutcome.RETRY_SCHEDULED
    else:
        save_report(connection, job.attempt_id, report)
        outcome = JobOutcome.RECORDED
    # Round-robin: this student's other jobs move to the tail of the queue.
    connection.execute(
        _UPDATE_AVAILABLE_JOBS_OF_STUDENT, {"target_student_id": job.student_id, "now": now, "available_at": now}
    )
    return outcome


def cancel_retry_delays(connection: Connection, now: float) -> None:
    """Make every job that is in backoff available at `now`."""
    statement = attempts.update().where(_IS_PENDING, _IS_UNLEASED, attempts.c.available_at > now)
    connection.execute(statement, {"available_at": now})


def get_pending_attempt_ids(connection: Connection) -> set[int]:
    return set(connection.scalars(select(attempts.c.id).where(_IS_PENDING)))


def count_pending_attempts(connection: Connection) -> int:
    return connection.execute(select(func.count()).where(_IS_PENDING)).scalar_one()


def list_stuck_attempts(connection: Connection, exercise_name: str, now: float) -> list[Attempt]:
    """Return the pending attempts that the grader failed on, or that are older than MAX_NORMAL_WAIT_SECONDS."""
    is_stuck = (attempts.c.retry_count > 0) | (attempts.c.received_at < now - MAX_NORMAL_WAIT_SECONDS)
    return query_attempts(connection, _IS_PENDING, attempts.c.exercise == exercise_name, is_stuck)


def get_retry_count(connection: Connection, attempt_id: int) -> int:
    query = select(attempts.c.retry_count).where(attempts.c.id == attempt_id)
    return int(connection.execute(query).scalar_one())


def _schedule_retry(connection: Connection, job: LeasedJob, now: float) -> None:
    delay_seconds = RETRY_DELAYS_SECONDS[min(job.retry_count, len(RETRY_DELAYS_SECONDS) - 1)]
    values = {"lease_owner": None, "available_at": now + delay_seconds, "retry_count": job.retry_count + 1}
    connection.execute(_UPDATE_ATTEMPT, {"attempt_id": job.attempt_id, **values})

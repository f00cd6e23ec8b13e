"""The job queue on SQLite and PostgreSQL, with explicit timestamps in place of a clock."""

import pytest

from benchmarks.serving import enroll_students
from grader.classroom.gradebook import queue
from grader.classroom.gradebook.attempts import AttemptSource, NewAttempt, get_attempt
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.queue import JobOutcome
from grader.engine.submission.collector import Submission
from grader.report import Status
from tests.support.reports import build_report


@pytest.fixture(params=["sqlite", "postgresql"])
def connection(request, tmp_path):
    database_url = tmp_path / "gradebook.db" if request.param == "sqlite" else request.getfixturevalue("postgres_url")
    enroll_students(database_url, 3)
    with Gradebook(database_url) as gradebook, gradebook.write() as connection:
        yield connection


def enqueue_attempt(connection, student_id, received_at, exercise_name="ex2"):
    attempt = NewAttempt(
        student_id=student_id,
        exercise=exercise_name,
        idempotency_key=str(received_at),
        source=AttemptSource.CLIENT,
        seed=7,
        received_at=received_at,
        submission=Submission({"a.py": ""}),
    )
    return queue.enqueue_attempt(connection, attempt)


def acquire_job(connection, now, server_id="A", excluded_student_ids=()):
    return queue.acquire_job(connection, server_id, ["ex2"], now, excluded_student_ids)


def fail_job(connection, now):
    report = build_report(0, Status.GRADER_ERROR)
    return queue.complete_job(connection, "A", acquire_job(connection, now), report, now)


def test_students_are_scheduled_round_robin(connection):
    first_id, second_id, _ = (enqueue_attempt(connection, 1, received_at) for received_at in (1, 2, 3))
    earlier_id = enqueue_attempt(connection, 2, received_at=4)

    first_job = acquire_job(connection, now=5)
    assert first_job.attempt_id == first_id
    assert acquire_job(connection, now=5, server_id="B").attempt_id == earlier_id
    assert acquire_job(connection, now=5) is None

    later_id = enqueue_attempt(connection, 3, received_at=6)
    queue.complete_job(connection, "A", first_job, build_report(score=5), now=7)
    assert [acquire_job(connection, now=7).attempt_id for _ in range(2)] == [later_id, second_id]


def test_excluded_students_and_unknown_exercises_are_skipped(connection):
    attempt_id = enqueue_attempt(connection, 1, received_at=1)
    enqueue_attempt(connection, 2, received_at=0, exercise_name="from-another-course")

    assert acquire_job(connection, now=5, excluded_student_ids=[1]) is None
    assert acquire_job(connection, now=5).attempt_id == attempt_id


def test_renewed_lease_blocks_other_servers_and_only_its_owner_records(connection):
    attempt_id = enqueue_attempt(connection, 1, received_at=0)
    stale_job = acquire_job(connection, now=0)
    queue.renew_leases(connection, "A", [attempt_id], expires_at=100)
    assert acquire_job(connection, now=99, server_id="B") is None

    job = acquire_job(connection, now=100, server_id="B")

    assert queue.complete_job(connection, "A", stale_job, build_report(score=1), now=101) is JobOutcome.LEASE_LOST
    assert queue.complete_job(connection, "B", job, build_report(score=5), now=102) is JobOutcome.RECORDED
    assert get_attempt(connection, attempt_id).score == 5


def test_enqueueing_a_graded_attempt_again_creates_no_job(connection):
    attempt_id = enqueue_attempt(connection, 1, received_at=0)
    queue.complete_job(connection, "A", acquire_job(connection, now=0), build_report(score=5), now=1)

    assert enqueue_attempt(connection, 1, received_at=0) == attempt_id
    assert acquire_job(connection, now=1000) is None
    assert queue.get_pending_attempt_ids(connection) == set()


def test_grader_error_is_retried_with_backoff_and_records_no_score(connection):
    attempt_id, now = enqueue_attempt(connection, 1, received_at=0), 0

    for delay_seconds in queue.RETRY_DELAYS_SECONDS:
        assert fail_job(connection, now) is JobOutcome.RETRY_SCHEDULED
        assert acquire_job(connection, now + delay_seconds - 0.5) is None
        now += delay_seconds

    assert get_attempt(connection, attempt_id).score is None
    assert queue.get_retry_count(connection, attempt_id) == len(queue.RETRY_DELAYS_SECONDS)


def test_job_in_backoff_blocks_no_other_job_and_its_delay_can_be_cancelled(connection):
    failed_id = enqueue_attempt(connection, 1, received_at=0)
    for now in (0, 10, 20, 30):  # The fourth delay is 30 seconds.
        fail_job(connection, now)
    later_id = enqueue_attempt(connection, 1, received_at=31)

    job = acquire_job(connection, now=31)
    assert job.attempt_id == later_id
    queue.complete_job(connection, "A", job, build_report(score=5), now=32)
    assert acquire_job(connection, now=33) is None

    queue.cancel_retry_delays(connection, now=33)
    assert acquire_job(connection, now=33).attempt_id == failed_id

"""The dispatcher reports each outage that `/health` shows, and recovers from it."""

import shutil
import time
from concurrent.futures import Future

import psycopg
import pytest

from benchmarks.serving import enroll_students, load_attempts
from grader.classroom.gradebook import queue
from grader.classroom.gradebook.attempts import AttemptSource, NewAttempt
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.submissions import dispatcher as dispatcher_module
from grader.classroom.submissions import probes
from grader.classroom.submissions.dispatcher import Dispatcher
from grader.engine.grading import build_error_report
from grader.engine.submission.collector import Submission
from grader.errors import DatabaseError
from tests.support.gradebook import on_both_databases
from tests.support.outages import pause_writer, wait_until
from tests.support.reports import build_report


class FaultyPool:
    """A pool that fails on the submissions that `should_fail` selects, or that never answers."""

    def __init__(self, exercise):
        self.jobs, self.is_frozen, self.should_fail = 1, False, lambda submission: False
        self.submitted_count, self.frozen_futures = 0, []
        self._exercise, self.exercise_names = exercise, [exercise.name]

    def submit(self, exercise_name, submission, seed):
        self.submitted_count += 1
        future = Future()
        if self.is_frozen:
            self.frozen_futures.append(future)
        elif self.should_fail(submission):
            future.set_result(build_error_report(self._exercise, seed, "injected"))
        else:
            future.set_result(build_report(100))
        return future


@pytest.fixture
def pool(course):
    return FaultyPool(course.find_exercise("ex2"))


@pytest.fixture
def dispatcher(database_url, pool, monkeypatch):
    monkeypatch.setattr(dispatcher_module, "POLL_INTERVAL_SECONDS", 0.02)
    monkeypatch.setattr(dispatcher_module, "_ERROR_BACKOFF_SECONDS", 0.02)
    monkeypatch.setattr(probes, "PROBE_INTERVAL_SECONDS", 0.05)
    enroll_students(database_url, 1)
    with Gradebook(database_url) as gradebook, Dispatcher(gradebook, pool) as dispatcher:
        yield dispatcher


def enqueue_attempt(dispatcher):
    attempt = NewAttempt(1, "ex2", "key", AttemptSource.CLIENT, 1, time.time(), Submission({"sigmoid.py": ""}))
    with dispatcher.begin_write() as connection:
        queue.enqueue_attempt(connection, attempt)


def wait_for_outage(dispatcher, expected_text):
    wait_until(lambda: expected_text in (dispatcher.describe_outage() or ""), 20)


def wait_for_recovery(dispatcher):
    wait_until(lambda: dispatcher.describe_outage() is None, 20)


@on_both_databases
def test_locked_gradebook_times_out_and_recovers(dispatcher, database_url, monkeypatch):
    monkeypatch.setattr(dispatcher_module, "WRITE_LOCK_TIMEOUT_SECONDS", 0.2)

    with pause_writer(database_url):
        wait_for_outage(dispatcher, "gradebook")
        with pytest.raises(DatabaseError, match="lock"):
            enqueue_attempt(dispatcher)

    wait_for_recovery(dispatcher)
    enqueue_attempt(dispatcher)
    wait_until(lambda: load_attempts(database_url)[0].score == 100)


def test_stuck_thread_makes_other_writers_time_out(dispatcher, monkeypatch):
    monkeypatch.setattr(dispatcher_module, "BATCH_TIMEOUT_SECONDS", 0.3)
    with dispatcher.begin_write():
        wait_for_outage(dispatcher, "stalled")
        monkeypatch.setattr(dispatcher_module, "WRITE_LOCK_TIMEOUT_SECONDS", 0.1)
        with pytest.raises(DatabaseError, match="still locked"):
            enqueue_attempt(dispatcher)

    wait_for_recovery(dispatcher)


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
@pytest.mark.parametrize("option", ["ALLOW_CONNECTIONS false", "SET default_transaction_read_only = on"])
def test_unwritable_postgresql_is_an_outage_until_it_returns(dispatcher, database_url, postgres_server_url, option):
    name = database_url.rpartition("/")[2]
    terminate_sessions = f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'"
    with psycopg.connect(f"{postgres_server_url}/postgres", autocommit=True) as connection:
        connection.execute(f"ALTER DATABASE {name} {option}")
        connection.execute(terminate_sessions)
        wait_for_outage(dispatcher, "cannot write")
        time.sleep(0.3)
        assert dispatcher.describe_outage()

        connection.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true; ALTER DATABASE {name} RESET ALL")
        if "read_only" in option:
            connection.execute(terminate_sessions)

    wait_for_recovery(dispatcher)


def test_low_disk_space_is_an_outage(dispatcher, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setattr(probes, "MIN_FREE_DISK_BYTES", shutil.disk_usage(tmp_path).total + 1)
        wait_for_outage(dispatcher, "cannot write")

    wait_for_recovery(dispatcher)


def test_failure_of_every_job_is_an_outage_that_ends_before_the_next_retry(dispatcher, pool, monkeypatch):
    monkeypatch.setattr(queue, "RETRY_DELAYS_SECONDS", (3600,))
    pool.should_fail = lambda submission: True
    enqueue_attempt(dispatcher)
    wait_for_outage(dispatcher, "every submission")

    pool.should_fail = lambda submission: False

    wait_for_recovery(dispatcher)


def test_failure_of_one_submission_is_no_outage(dispatcher, pool, monkeypatch):
    monkeypatch.setattr(queue, "RETRY_DELAYS_SECONDS", (0,))
    pool.should_fail = lambda submission: "sigmoid.py" in submission.files
    enqueue_attempt(dispatcher)

    while pool.submitted_count < 20:
        assert dispatcher.describe_outage() is None
        time.sleep(0.001)


def test_stalled_pool_is_an_outage_and_its_job_passes_to_another_server(
    dispatcher, pool, database_url, course, monkeypatch
):
    monkeypatch.setattr(dispatcher_module, "REPORT_TIMEOUT_SECONDS", 0.2)
    monkeypatch.setattr(dispatcher_module, "_LEASE_RENEWAL_INTERVAL_SECONDS", 0.05)
    monkeypatch.setattr(queue, "LEASE_SECONDS", 0.5)
    pool.is_frozen = True
    enqueue_attempt(dispatcher)
    wait_for_outage(dispatcher, "do not respond")

    with Gradebook(database_url) as gradebook, Dispatcher(gradebook, FaultyPool(course.find_exercise("ex2"))):
        wait_until(lambda: load_attempts(database_url)[0].score == 100)

    pool.frozen_futures[0].set_result(build_report(0))
    wait_for_recovery(dispatcher)
    assert load_attempts(database_url)[0].score == 100

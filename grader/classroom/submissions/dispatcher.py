"""The thread that leases jobs from the gradebook's queue, submits them to the pool, and records their reports."""

import asyncio
import logging
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple, Self

from sqlalchemy import Connection
from sqlalchemy.exc import DataError

from grader.classroom.gradebook import queue
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.queue import JobOutcome, LeasedJob
from grader.classroom.pool.grading_pool import GradingPool
from grader.classroom.submissions.probes import GradingProbe, StorageProbe
from grader.common.escaping import escape_to_single_line
from grader.errors import DatabaseError
from grader.report import Report, Status

logger = logging.getLogger(__name__)
POLL_INTERVAL_SECONDS = 0.25  # How often to check for attempts that other servers have queued or graded.
WRITE_LOCK_TIMEOUT_SECONDS = 20.0  # Longer than PostgreSQL lets a paused writer idle, and shorter than a client waits.
BATCH_TIMEOUT_SECONDS = 5.0  # The dispatcher is stalled if it has committed no batch for this long.
REPORT_TIMEOUT_SECONDS = 600.0  # The pool is stalled if it has jobs, and has returned no report for this long.
_ERROR_BACKOFF_SECONDS = 1
_LEASE_RENEWAL_INTERVAL_SECONDS = queue.LEASE_SECONDS / 4
_LEASES_PER_WORKER = 2  # A worker starts its next job while its previous report is being recorded.


class _CompletedJob(NamedTuple):
    job: LeasedJob
    report: Report


class Dispatcher:
    """A context manager that grades the pending attempts for the exercises of `pool` in a background thread."""

    def __init__(self, gradebook: Gradebook, pool: GradingPool) -> None:
        self._gradebook = gradebook
        self._pool = pool
        self._server_id = secrets.token_hex(8)
        self._running_jobs: dict[int, LeasedJob] = {}  # By attempt id.
        self._completed_jobs: deque[_CompletedJob] = deque()
        self._throttled_student_ids: set[int] = set()  # Their last attempt timed out.
        self._waiters: dict[Callable[[], object], int] = {}  # Callback -> the attempt id that it waits for.
        self._leases_renewed_at = 0.0
        self._polled_at = 0.0
        self._batch_committed_at = self._pool_progressed_at = time.monotonic()
        self._storage_probe = StorageProbe(self.begin_write, gradebook.sqlite_path)
        self._grading_probe = GradingProbe(pool)
        self._write_lock = threading.Lock()
        self._wake_event = threading.Event()
        self._stop_event = threading.Event()
        self._thread = threading.Thread(target=self._run_loop, daemon=True)

    def __enter__(self) -> Self:
        with self.begin_write() as connection:
            queue.cancel_retry_delays(connection, time.time())  # The restart may have fixed the grader error.
        self._batch_committed_at = time.monotonic()
        self._thread.start()
        return self

    def __exit__(self, *exception_info: object) -> None:
        self.stop()
        self._thread.join(queue.LEASE_SECONDS)  # After that, the leases that it would release have expired.

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive() and not self._stop_event.is_set()

    def describe_outage(self) -> str | None:
        """Return why this server cannot accept or grade submissions, or None if it can. The text is public."""
        now = time.monotonic()
        if not self.is_running:
            return "The server is not grading."
        if self._storage_probe.has_failed:
            return "The server cannot write to its gradebook."
        if now - self._batch_committed_at > BATCH_TIMEOUT_SECONDS:
            return "The queue is stalled: the gradebook is locked or does not respond."
        if not self._pool.jobs:
            return "The cluster is unreachable, or has no workers."
        if self._grading_probe.has_failed:
            return "The grader fails on every submission."
        if self._is_pool_stalled():
            return "The grading processes do not respond."
        return None

    def wake_up(self) -> None:
        self._wake_event.set()

    def stop(self) -> None:
        """Stop after one more batch, and unblock every call of `wait_until_graded`."""
        self._stop_event.set()
        self.wake_up()
        for callback in self._waiters.copy():
            callback()

    @contextmanager
    def begin_write(self) -> Iterator[Connection]:
        """`Gradebook.write` behind an in-process lock, which is faster than SQLite's sleep-and-retry busy handler."""
        deadline = time.monotonic() + WRITE_LOCK_TIMEOUT_SECONDS
        if not self._write_lock.acquire(timeout=WRITE_LOCK_TIMEOUT_SECONDS):
            raise DatabaseError(
                f"The gradebook {self._gradebook.name} is still locked after {WRITE_LOCK_TIMEOUT_SECONDS:g} s."
            )
        try:
            with self._gradebook.write(deadline - time.monotonic()) as connection:
                yield connection
        except DatabaseError as error:
            if not isinstance(error.__cause__, DataError):  # A request's invalid value is not an outage.
                self._storage_probe.record_failure()
            raise
        finally:
            self._write_lock.release()

    async def wait_until_graded(self, attempt_id: int, timeout_seconds: float) -> None:
        """Return when any server has graded `attempt_id`, or after `timeout_seconds`."""
        graded_event = asyncio.Event()
        callback = partial(asyncio.get_running_loop().call_soon_threadsafe, graded_event.set)
        self._waiters[callback] = attempt_id
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(graded_event.wait(), timeout_seconds if self.is_running else 0)
        finally:
            del self._waiters[callback]

    def _run_loop(self) -> None:
        while True:
            self._wake_event.clear()
            is_stopping = self._stop_event.is_set()
            try:
                self._process_batch(is_stopping=is_stopping)
                self._poll_completed_attempts()
                if not is_stopping:
                    self._grading_probe.run_if_due()
                    self._storage_probe.run_if_due()
            except Exception as error:  # The database or the cluster may recover, and the queue is durable.
                logger.error("Grading is paused by an error: %s", escape_to_single_line(str(error)))
                self._stop_event.wait(_ERROR_BACKOFF_SECONDS)
            if is_stopping:
                return
            self._wake_event.wait(POLL_INTERVAL_SECONDS)

    def _process_batch(self, *, is_stopping: bool) -> None:
        """Record the completed jobs, renew leases and acquire new jobs, all in one transaction.

        Jobs leave `_completed_jobs` only after the commit, so a failed transaction is retried in the next batch.
        """
        completed_jobs = self._completed_jobs.copy()
        if completed_jobs or not self._running_jobs or not self._pool.jobs:
            self._pool_progressed_at = time.monotonic()
        # Without a working pool the leases are left to expire, so that another server can acquire the jobs.
        can_grade = self._pool.jobs > 0 and not self._is_pool_stalled()
        for completed in completed_jobs:
            self._running_jobs.pop(completed.job.attempt_id, None)
            self._update_throttling(completed.job.student_id, completed.report)

        with self.begin_write() as connection:
            now = time.time()
            outcomes = [
                queue.complete_job(connection, self._server_id, completed.job, completed.report, now)
                for completed in completed_jobs
            ]
            lease_age_seconds = abs(now - self._leases_renewed_at)
            is_renewal_due = is_stopping or (can_grade and lease_age_seconds > _LEASE_RENEWAL_INTERVAL_SECONDS)
            if is_renewal_due and self._running_jobs:
                # On shutdown the leases expire at once, so that another server can acquire the jobs.
                expires_at = now if is_stopping else now + queue.LEASE_SECONDS
                queue.renew_leases(connection, self._server_id, list(self._running_jobs), expires_at)
            new_jobs = self._acquire_jobs(connection, now) if can_grade and not is_stopping else []
        self._batch_committed_at = time.monotonic()
        if is_renewal_due:
            self._leases_renewed_at = now

        recorded_attempt_ids = set()
        for outcome in outcomes:
            completed = self._completed_jobs.popleft()
            _log_outcome(completed.job, completed.report, outcome)
            self._grading_probe.record_report(completed.report)
            if outcome is JobOutcome.RECORDED:
                recorded_attempt_ids.add(completed.job.attempt_id)
        self._notify_waiters(recorded_attempt_ids)
        self._start_jobs(new_jobs)

    def _is_pool_stalled(self) -> bool:
        return time.monotonic() - self._pool_progressed_at > REPORT_TIMEOUT_SECONDS

    def _update_throttling(self, student_id: int, report: Report) -> None:
        if any(part.status == Status.TIMEOUT for part in report.parts):
            self._throttled_student_ids.add(student_id)
        else:
            self._throttled_student_ids.discard(student_id)

    def _acquire_jobs(self, connection: Connection, now: float) -> list[LeasedJob]:
        """Lease jobs up to the pool's capacity. Throttled students together get at most half of the workers."""
        active_student_ids = [job.student_id for job in self._running_jobs.values()]
        max_throttled_count = max(1, self._pool.jobs // 2)
        new_jobs = []
        while len(active_student_ids) < self._pool.jobs * _LEASES_PER_WORKER:
            throttled_count = len(self._throttled_student_ids.intersection(active_student_ids))
            excluded_student_ids = list(self._throttled_student_ids) if throttled_count >= max_throttled_count else []
            job = queue.acquire_job(connection, self._server_id, self._pool.exercise_names, now, excluded_student_ids)
            if job is None:
                break
            active_student_ids.append(job.student_id)
            new_jobs.append(job)
        return new_jobs

    def _start_jobs(self, jobs: Iterable[LeasedJob]) -> None:
        for job in jobs:
            future = self._pool.submit(job.exercise_name, job.submission, job.seed)
            future.add_done_callback(partial(self._on_job_done, job))
            self._running_jobs[job.attempt_id] = job

    def _on_job_done(self, job: LeasedJob, future: Future[Report]) -> None:
        self._completed_jobs.append(_CompletedJob(job=job, report=future.result()))
        self.wake_up()

    def _notify_waiters(self, graded_attempt_ids: Container[int]) -> None:
        if not graded_attempt_ids:
            return
        for callback, attempt_id in self._waiters.copy().items():
            if attempt_id in graded_attempt_ids:
                callback()

    def _poll_completed_attempts(self) -> None:
        """Notify the waiters whose attempts were graded by another server, or before they started to wait."""
        if not self._waiters or time.monotonic() - self._polled_at < POLL_INTERVAL_SECONDS:
            return
        self._polled_at = time.monotonic()
        # Copied before the query, so that an attempt that is queued after it is not mistaken for a graded one.
        awaited_attempt_ids = set(self._waiters.copy().values())
        with self._gradebook.read() as connection:
            pending_attempt_ids = queue.get_pending_attempt_ids(connection)
        self._notify_waiters(awaited_attempt_ids - pending_attempt_ids)


def _log_outcome(job: LeasedJob, report: Report, outcome: JobOutcome) -> None:
    match outcome:
        case JobOutcome.RECORDED:
            logger.info(
                "Graded attempt %d: %s, %d/%d", job.attempt_id, job.exercise_name, report.score, report.max_score
            )
        case JobOutcome.RETRY_SCHEDULED:
            reason = escape_to_single_line(report.parts[0].feedback)
            logger.error("Attempt %d will be retried. %s", job.attempt_id, reason)
        case JobOutcome.LEASE_LOST:
            logger.warning("The lease on attempt %d expired, so this server discarded its report.", job.attempt_id)

"""Parallel grading of submissions, with retries after internal errors."""

import os
import queue
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Self

from grader.classroom.pool.backend import PoolBackend
from grader.classroom.pool.process_backend import ProcessBackend
from grader.course.catalog import Course
from grader.engine.grading import build_error_report
from grader.engine.submission.collector import Submission
from grader.errors import GraderError
from grader.report import Report
lazy from grader.classroom.pool.dask_backend import DaskBackend

MAX_RETRIES = 2
_MAX_PENDING_JOBS_PER_WORKER = 4


@dataclass
class _Job[Tag]:
    tag: Tag
    exercise_name: str
    submission: Submission
    seed: int
    retry_count: int = 0


class GradingPool:
    """Grades in `jobs` local processes (one per core by default), or on the Dask cluster at `scheduler`.

    The constructor starts the workers. `__enter__` waits for them, and raises `GraderError` if they cannot grade,
    for example because the sandbox is unavailable.

    Each job carries the source of the exercise that `course` has when the job is submitted. A worker therefore never
    reads a module from the disk, and a replacement or a remote worker grades with the same version as the others.
    """

    def __init__(
        self,
        course: Course,
        *,
        jobs: int | None = None,
        sandbox: bool = True,
        hidden_paths: Sequence[str | os.PathLike[str]] = (),
        scheduler: str | None = None,
    ) -> None:
        self._course = course
        self._backend: PoolBackend
        absolute_paths = tuple(os.path.abspath(path) for path in hidden_paths)
        if scheduler:
            self._backend = DaskBackend(
                course, scheduler_address=scheduler, sandbox=sandbox, hidden_paths=absolute_paths
            )
        else:
            worker_count = jobs or os.process_cpu_count() or 1
            self._backend = ProcessBackend(
                course, worker_count=worker_count, sandbox=sandbox, hidden_paths=absolute_paths
            )

    @property
    def jobs(self) -> int:
        """The number of submissions that are graded concurrently."""
        return self._backend.worker_count

    @property
    def exercise_names(self) -> Sequence[str]:
        return self._course.exercise_names

    def __enter__(self) -> Self:
        try:
            self._backend.wait_until_ready()
        except BaseException:
            self._backend.close()
            raise
        return self

    def __exit__(self, *exception_info: object) -> None:
        self._backend.close()

    def submit(self, exercise_name: str, submission: Submission, seed: int) -> Future[Report]:
        """Return a future that never raises: a backend failure becomes a report with `has_grader_error`."""
        exercise = self._course.find_exercise(exercise_name)
        report_future: Future[Report] = Future()
        report_future.set_running_or_notify_cancel()

        def set_report(backend_future: Future[Report]) -> None:
            try:
                report = backend_future.result()
            except BaseException as error:
                reason = (
                    str(error).rstrip(".")
                    if isinstance(error, GraderError)
                    else "a grading process terminated unexpectedly"
                )
                report = build_error_report(exercise, seed, reason)
            report_future.set_result(report)

        self._backend.submit(exercise.snapshot, submission, seed).add_done_callback(set_report)
        return report_future

    def stream[Tag](self, jobs: Iterable[tuple[Tag, str, Submission, int]]) -> Iterator[tuple[Tag, Report]]:
        """Grade each `(tag, exercise_name, submission, seed)`, and yield `(tag, report)` in order of completion.

        `jobs` is consumed lazily, which bounds memory. A grader error is retried up to `MAX_RETRIES` times.
        """
        completed_jobs: queue.SimpleQueue[tuple[_Job[Tag], Report]] = queue.SimpleQueue()

        def start_job(job: _Job[Tag]) -> None:
            report_future = self.submit(job.exercise_name, job.submission, job.seed)
            report_future.add_done_callback(lambda future: completed_jobs.put((job, future.result())))

        def wait_for_report() -> tuple[Tag, Report]:
            while True:
                job, report = completed_jobs.get()
                if not report.has_grader_error or job.retry_count == MAX_RETRIES:
                    return job.tag, report
                job.retry_count += 1
                start_job(job)

        pending_count = 0
        for tag, exercise_name, submission, seed in jobs:
            start_job(_Job(tag, exercise_name, submission, seed))
            pending_count += 1
            if pending_count >= self.jobs * _MAX_PENDING_JOBS_PER_WORKER:
                yield wait_for_report()
                pending_count -= 1
        for _ in range(pending_count):
            yield wait_for_report()

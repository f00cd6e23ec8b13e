"""A pool backend of trusted local processes, each with its own `SandboxedGrader`."""

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, wait

from grader.course.catalog import Course
from grader.course.sources import ExerciseSnapshot
from grader.engine.grading.sandboxed_grader import SandboxedGrader
from grader.engine.submission.collector import Submission
from grader.errors import GraderError
from grader.report import Report

# Set once in each pool process. An initializer cannot raise to the parent, so its error is stored for the first task.
_grader_or_error: SandboxedGrader | GraderError


class ProcessBackend:
    def __init__(self, course: Course, *, worker_count: int, sandbox: bool, hidden_paths: tuple[str, ...]) -> None:
        self.worker_count = worker_count
        # Nothing is sent on this pipe. Its reader reaches end-of-file when the parent closes it or dies.
        self._pipe_reader, self._pipe_writer = multiprocessing.Pipe(duplex=False)
        self._initializer = partial(
            _initialize_process,
            self._pipe_reader,
            self._pipe_writer,
            course_directory=str(course.directory),
            sandbox=sandbox,
            hidden_paths=hidden_paths,
        )
        self._restart_lock = threading.Lock()
        self._start_executor()

    def wait_until_ready(self) -> None:
        self._startup_future.result()

    def submit(self, snapshot: ExerciseSnapshot, submission: Submission, seed: int) -> Future[Report]:
        with self._restart_lock:
            try:
                return self._executor.submit(_grade_submission, snapshot, submission, seed)
            except BrokenExecutor:
                self._start_executor()
                return self._executor.submit(_grade_submission, snapshot, submission, seed)

    def close(self) -> None:
        self._pipe_reader.close()
        self._pipe_writer.close()
        self._executor.shutdown(cancel_futures=True)

    def _start_executor(self) -> None:
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        context = multiprocessing.get_context("fork" if can_fork else "spawn")
        self._executor = ProcessPoolExecutor(self.worker_count, context, self._initializer)
        self._startup_future = self._executor.submit(_check_initialization)


def _initialize_process(
    pipe_reader: Connection,
    pipe_writer: Connection,
    *,
    course_directory: str,
    sandbox: bool,
    hidden_paths: tuple[str, ...],
) -> None:
    global _grader_or_error
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # As soon as one process exits, the executor sends SIGTERM to the others, which must still remove their files.
    signal_reader, signal_writer = multiprocessing.Pipe(duplex=False)
    for signal_number in filter(None, (signal.SIGTERM, getattr(signal, "SIGHUP", None))):
        signal.signal(signal_number, lambda *arguments: signal_writer.send_bytes(b"exit"))
    pipe_writer.close()
    try:
        course = Course(course_directory, discover=False)  # Each job carries its exercise.
        _grader_or_error = SandboxedGrader(course, sandbox=sandbox, hidden_paths=hidden_paths)
    except GraderError as error:
        _grader_or_error = error
    threading.Thread(target=_exit_when_readable, args=[pipe_reader, signal_reader]).start()


def _exit_when_readable(*readers: Connection) -> None:
    """Exit this process when one of `readers` has data or reaches end-of-file, even if a submission is being graded."""
    wait(readers)
    with suppress(Exception):
        _get_grader().close()
    os._exit(0)


def _get_grader() -> SandboxedGrader:
    if isinstance(_grader_or_error, GraderError):
        raise _grader_or_error
    return _grader_or_error


def _check_initialization() -> None:
    _get_grader()


def _grade_submission(snapshot: ExerciseSnapshot, submission: Submission, seed: int) -> Report:
    return _get_grader().grade(snapshot, submission, seed)

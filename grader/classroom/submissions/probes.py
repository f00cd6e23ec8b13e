"""Periodic checks that a server can store and grade a submission, which also detect that it has recovered.

The dispatcher's thread runs them at a fixed rate, so no request can cause extra work or writes.
"""

import os
import shutil
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from pathlib import Path

from sqlalchemy import Connection

from grader.classroom.gradebook.settings import set_setting
from grader.classroom.pool.grading_pool import GradingPool
from grader.engine.submission.collector import MAX_CODE_BYTES, Submission
from grader.errors import DatabaseError
from grader.report import Report

PROBE_INTERVAL_SECONDS = 2.0
MIN_FREE_DISK_BYTES = 2 * MAX_CODE_BYTES  # A submission is written to SQLite's log, and then to its main file.
_PROBE_SETTING = "write_probe"
_RECOVERY_PROBE_BYTES = 500_000


class StorageProbe:
    """Overwrites one row of the gradebook. Locking it proves too little, because an empty transaction uses no disk."""

    def __init__(self, begin_write: Callable[[], AbstractContextManager[Connection]], sqlite_path: Path | None) -> None:
        self.has_failed = False
        self._begin_write = begin_write
        self._sqlite_path = sqlite_path
        self._next_probe_at = 0.0

    def record_failure(self) -> None:
        self.has_failed = True

    def run_if_due(self) -> None:
        if time.monotonic() < self._next_probe_at:
            return
        self._next_probe_at = time.monotonic() + PROBE_INTERVAL_SECONDS
        if self._sqlite_path and shutil.disk_usage(self._sqlite_path).free < MIN_FREE_DISK_BYTES:
            self.record_failure()
            raise DatabaseError(f"The disk that holds {self._sqlite_path} is full. Free some space on it.")
        if self.has_failed:  # A small row can fit in allocated space, where a submission does not.
            self._write_row(os.urandom(_RECOVERY_PROBE_BYTES // 2).hex())
        self._write_row(str(time.time()))
        self.has_failed = False

    def _write_row(self, value: str) -> None:
        with self._begin_write() as connection:
            set_setting(connection, _PROBE_SETTING, value)


class GradingProbe:
    """After a grader error, grades a trivial submission to find out whether every submission would fail."""

    def __init__(self, pool: GradingPool) -> None:
        self.has_failed = False
        self._pool = pool
        self._failed_exercise_name: str | None = None
        self._probe_future: Future[Report] | None = None
        self._next_probe_at = 0.0

    def record_report(self, report: Report) -> None:
        if report.has_grader_error:
            self._failed_exercise_name = report.exercise
        else:
            self._failed_exercise_name = None
            self.has_failed = False

    def run_if_due(self) -> None:
        if self._probe_future and self._probe_future.done():
            report, self._probe_future = self._probe_future.result(), None
            self.has_failed = report.has_grader_error
            self.record_report(report)
        exercise_name = self._failed_exercise_name
        if exercise_name and not self._probe_future and time.monotonic() >= self._next_probe_at:
            self._next_probe_at = time.monotonic() + PROBE_INTERVAL_SECONDS
            self._probe_future = self._pool.submit(exercise_name, Submission({f"{exercise_name}.py": "pass"}), 0)

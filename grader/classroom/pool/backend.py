"""The interface between `GradingPool` and the processes or cluster workers that grade."""

from concurrent.futures import Future
from typing import Protocol

from grader.course.sources import ExerciseSnapshot
from grader.engine.submission.collector import Submission
from grader.report import Report


class PoolBackend(Protocol):
    @property
    def worker_count(self) -> int:
        """The number of submissions that can be graded at once. It is 0 while a cluster is down."""

    def wait_until_ready(self) -> None:
        """Block until submissions can be graded. Raise `GraderError` if a worker cannot start."""

    def submit(self, snapshot: ExerciseSnapshot, submission: Submission, seed: int) -> Future[Report]: ...

    def close(self) -> None: ...

"""A pool backend on a Dask cluster, with one `SandboxedGrader` per worker thread."""

import atexit
import threading
from concurrent.futures import Future
from dataclasses import dataclass

import grader
from grader.classroom.pool.dask_connection import DaskConnection, create_client
from grader.course.catalog import Course
from grader.course.sources import ExerciseSnapshot
from grader.engine.grading.sandboxed_grader import SandboxedGrader
from grader.engine.submission.collector import Submission
from grader.errors import GraderError
from grader.report import Report

_WORKER_TIMEOUT_SECONDS = 30
_thread_state = threading.local()


@dataclass(frozen=True)
class ClusterConfig:
    """The settings from which a Dask worker creates its `SandboxedGrader`."""

    course_directory: str | None  # None for the built-in course, whose path differs between machines.
    release: str
    sandbox: bool
    hidden_paths: tuple[str, ...]


class DaskBackend:
    def __init__(self, course: Course, *, scheduler_address: str, sandbox: bool, hidden_paths: tuple[str, ...]) -> None:
        self._config = ClusterConfig(
            course_directory=None if course.directory == Course().directory else str(course.directory),
            release=grader.__version__,
            sandbox=sandbox,
            hidden_paths=hidden_paths,
        )
        try:
            self._client = create_client(scheduler_address)
        except (OSError, ValueError) as error:
            raise GraderError(
                f"Cannot connect to a Dask scheduler at {scheduler_address} ({error}). Start one with `dask scheduler`."
            ) from None
        self._scheduler_address = scheduler_address
        self._connection: DaskConnection[Report] | None = None  # Owns the client after `wait_until_ready`.

    @property
    def worker_count(self) -> int:
        return self._connection.thread_count if self._connection else 0

    def wait_until_ready(self) -> None:
        try:
            self._client.wait_for_workers(1, _WORKER_TIMEOUT_SECONDS)
        except TimeoutError:
            raise GraderError(
                f"The cluster has no workers after {_WORKER_TIMEOUT_SECONDS} s. Start some with `dask worker ADDRESS`."
            ) from None
        try:
            errors_by_address = self._client.run(_check_worker, self._config, on_error="return")
        except Exception as error:
            raise GraderError(f"A worker cannot run the grader ({error}). Install the same release on each.") from None
        for worker_address, worker_error in errors_by_address.items():
            if worker_error:
                raise GraderError(f"The worker at {worker_address} cannot grade. {worker_error}")
        self._connection = DaskConnection(self._client, self._scheduler_address)

    def submit(self, snapshot: ExerciseSnapshot, submission: Submission, seed: int) -> Future[Report]:
        assert self._connection
        return self._connection.submit(_GradingTask(self._config, snapshot, submission, seed))

    def close(self) -> None:
        (self._connection or self._client).close()


class _GradingTask:
    """A callable that is opaque to Dask, which would traverse tuple, dict and dataclass arguments as a task graph."""

    def __init__(self, config: ClusterConfig, snapshot: ExerciseSnapshot, submission: Submission, seed: int) -> None:
        self.config = config
        self.snapshot = snapshot
        self.submission = submission
        self.seed = seed

    def __call__(self) -> Report:
        return _get_thread_grader(self.config).grade(self.snapshot, self.submission, self.seed)


def _get_thread_grader(config: ClusterConfig) -> SandboxedGrader:
    """Return this thread's grader, replacing it if it was created for a different `config`."""
    if getattr(_thread_state, "config", None) != config:
        new_grader = _create_grader(config)
        atexit.register(new_grader.close)
        if hasattr(_thread_state, "grader"):
            _thread_state.grader.close()
        _thread_state.grader = new_grader
        _thread_state.config = config
    thread_grader: SandboxedGrader = _thread_state.grader
    return thread_grader


def _check_worker(config: ClusterConfig) -> None:
    _create_grader(config).close()


def _create_grader(config: ClusterConfig) -> SandboxedGrader:
    """Verify the release on every creation, because a worker can join after `wait_until_ready`."""
    if grader.__version__ != config.release:
        raise GraderError(
            f"It has release {grader.__version__}, not {config.release}. "
            "Install the same release on it, and restart it."
        )
    course = Course(config.course_directory, discover=False)  # Each task carries its exercise.
    return SandboxedGrader(course, sandbox=config.sandbox, hidden_paths=config.hidden_paths)

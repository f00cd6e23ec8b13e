"""Grading of untrusted code, with a launcher whose sandbox has passed a probe."""

import os
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from importlib.util import find_spec
lazy import tempfile

from grader.common.paths import PACKAGE_DIRECTORY, find_checkout
from grader.course.catalog import Course, load_exercise
from grader.course.sources import ExerciseSnapshot
from grader.engine.grading import grade_submission
from grader.engine.protocol.limits import MEMORY_LIMIT_BYTES
from grader.engine.protocol.request import CallRequest
from grader.engine.protocol.values import Call
from grader.engine.runner.launchers import create_launcher
from grader.engine.runner.process import Launcher
from grader.engine.runner.session import WorkerSession
from grader.engine.submission.collector import Submission
from grader.errors import GraderError, InternalError
from grader.report import Report

_SANDBOX_ADVICE = (
    "Run it on Linux 5.13 or later, or in Docker with the project's Dockerfile (see docs/security.md). "
    "If you trust all of the code, pass --no-sandbox."
)
_CHECKOUT_ANSWER_PATHS = ("exercises", "examples", ".git", "tests", "benchmarks", "build", "dist")
_PROBE_TIMEOUT_SECONDS = 60
_PROBE_SOURCE = """
import os, socket

def probe(hidden_files, outside_file):
    def succeeds(operation, *args):
        try:
            operation(*args)
        except OSError:
            return False
        return True

    import colorsys, numpy.polynomial
    results = [succeeds(socket.socket), succeeds(os.kill, os.getppid(), 0)]
    results.append(succeeds(os.open, outside_file, os.O_WRONLY))
    return results + [succeeds(os.open, path, os.O_RDONLY) for path in hidden_files]
"""


class SandboxedGrader:
    def __init__(
        self,
        course: Course,
        *,
        sandbox: bool = True,
        hidden_paths: Sequence[str] = (),
        memory_limit_bytes: int = MEMORY_LIMIT_BYTES,
    ) -> None:
        """The sandbox hides the course and `hidden_paths`. Raise GraderError if it is unavailable or ineffective."""
        self._course = course
        self._hidden_paths = [*map(os.path.abspath, hidden_paths), *_list_answer_paths(course)] if sandbox else None
        self._memory_limit_bytes = memory_limit_bytes
        self._close_lock = threading.Lock()
        self._is_closed = False
        self._launcher = self._start_launcher()

    def grade(self, exercise: str | ExerciseSnapshot, submission: Submission, seed: int) -> Report:
        """`exercise` is the name of one of the course's exercises, or an exact version of one."""
        if isinstance(exercise, str):
            loaded_exercise = self._course.find_exercise(exercise)
        else:
            loaded_exercise = load_exercise(self._course.directory, exercise)
        report = grade_submission(loaded_exercise, submission, seed, self._launcher)
        if report.has_grader_error:  # The zygote may be what failed.
            self._replace_launcher()
        return report

    def close(self) -> None:
        """Another thread may be in `grade`, which then returns a report with `has_grader_error`."""
        with self._close_lock:
            self._is_closed = True
            self._launcher.close()

    def _replace_launcher(self) -> None:
        """If no new launcher starts, for example on a full disk, the next grader error causes another attempt."""
        with self._close_lock, suppress(GraderError, OSError):
            if not self._is_closed:
                previous_launcher, self._launcher = self._launcher, self._start_launcher()
                previous_launcher.close()

    def _start_launcher(self) -> Launcher:
        if self._hidden_paths is None:
            return create_launcher(memory_limit_bytes=self._memory_limit_bytes)
        if sys.platform != "linux":
            raise GraderError(f"Student code cannot be sandboxed on this system. {_SANDBOX_ADVICE}")
        if not (find_spec("py_landlock") and find_spec("pyseccomp")):
            raise GraderError(
                'The sandbox is not installed. In the grader\'s source directory, run: pip install ".[class]"'
            )
        try:
            with ExitStack() as cleanup:
                launcher = create_launcher(hidden_paths=self._hidden_paths, memory_limit_bytes=self._memory_limit_bytes)
                cleanup.callback(launcher.close)
                _probe_sandbox(launcher, self._hidden_paths)
                cleanup.pop_all()
        except InternalError as error:
            raise GraderError(f"The sandbox does not work here: {error}. {_SANDBOX_ADVICE}") from None
        return launcher


def _list_answer_paths(course: Course) -> list[str]:
    """List every path that contains answers: the courses and, in a checkout, its history, tests and builds."""
    paths = [course.directory, PACKAGE_DIRECTORY / "exercises", course.directory.parent / ".git"]
    if checkout := find_checkout():
        paths += [checkout / name for name in _CHECKOUT_ANSWER_PATHS]
    return list(dict.fromkeys(str(path) for path in paths if path.exists()))


def _probe_sandbox(launcher: Launcher, hidden_paths: list[str]) -> None:
    """Attempt forbidden operations from an ordinary worker, and raise InternalError if any succeeds."""
    # Landlock may allow a hidden directory to be listed, so the probe opens a file in it.
    hidden_files = list(filter(os.path.isfile, map(_find_first_file, hidden_paths)))
    session = WorkerSession(launcher, {"probe.py": _PROBE_SOURCE}, utils_source=None)
    with tempfile.NamedTemporaryFile(prefix="grader-") as outside_file:
        os.chmod(outside_file.name, 0o666)
        request = CallRequest("probe", [Call((hidden_files, outside_file.name), {})], _PROBE_TIMEOUT_SECONDS)
        response = session.send_request(request.encode())
    session.close()
    results = response.fatal_error or next(iter(response.outcomes), None)
    if type(results) is not list:
        raise InternalError(f"Python does not run inside it ({getattr(results, 'message', '')})")
    operations = ["open a socket", "signal the grader", "write outside its directory"]
    operations += [f"read {path}" for path in hidden_files]
    for operation, succeeded in zip(operations, results):
        if succeeded:
            raise InternalError(f"student code could {operation}")


def _find_first_file(path: str) -> str:
    return next((os.path.join(directory, names[0]) for directory, _, names in os.walk(path) if names), path)

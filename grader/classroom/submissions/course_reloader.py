"""Keep a server's course at the latest version of each exercise that passes its checks."""

import logging
import threading
import time
from collections.abc import Iterable
from contextlib import closing
from typing import NamedTuple, Self

from grader.classroom.submissions.version_checks import CheckOptions, check_snapshots
from grader.common.escaping import escape_to_single_line
from grader.course.catalog import Course, Exercise, load_exercise
from grader.course.sources import ExerciseSnapshot
from grader.errors import GraderError

logger = logging.getLogger(__name__)
POLL_INTERVAL_SECONDS = 1
RECHECK_INTERVAL_SECONDS = 60  # A rejection may have had another cause, such as a missing library or data file.

type _DiskVersion = ExerciseSnapshot | str  # A string says why the exercise cannot be read.


class _Rejection(NamedTuple):
    version: _DiskVersion
    message: str
    checked_at: float


class CourseReloader:
    """Replaces the exercises of `course`, which the pool and the pages share, as their files change.

    Call `load_course` first. As a context manager, it then watches the files in a background thread.
    """

    def __init__(self, course: Course, options: CheckOptions) -> None:
        self._course = course
        self._options = options
        self._exercises: dict[str, Exercise] = {}
        self._rejections: dict[str, _Rejection] = {}
        self._previous_versions: dict[str, _DiskVersion] = {}
        self._stop_event = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._run_loop, daemon=True).start()
        return self

    def __exit__(self, *exception_info: object) -> None:
        self._stop_event.set()

    def load_course(self) -> None:
        """Leave out each exercise that cannot grade. Raise GraderError if none can."""
        self._previous_versions = self._read_versions()
        self._apply_versions(self._previous_versions)
        if not self._exercises:
            raise GraderError("\n".join([f"No exercise in {self._course.directory} can grade.", *self.list_problems()]))

    def reload_changes(self) -> None:
        """Apply the changes that the previous call also saw. Any other change may still be incomplete."""
        versions = self._read_versions()
        previous_versions, self._previous_versions = self._previous_versions, versions
        changed_versions = {}
        for name, version in versions.items():
            if name in self._exercises and self._exercises[name].snapshot == version:
                self._rejections.pop(name, None)
            elif version == previous_versions.get(name) and not self._was_recently_rejected(name, version):
                changed_versions[name] = version
        for name in self._rejections.keys() - versions.keys():
            del self._rejections[name]
        self._apply_versions(changed_versions)

    def list_problems(self) -> list[str]:
        """Return a message for each exercise whose files are not in use. It may quote an answer: it is for staff."""
        return [rejection.message for _, rejection in sorted(self._rejections.copy().items())]

    def _run_loop(self) -> None:
        while not self._stop_event.wait(POLL_INTERVAL_SECONDS):
            try:
                self.reload_changes()
            except Exception as error:  # For example, no process can be started at the moment.
                logger.error("The course could not be reloaded: %s", escape_to_single_line(str(error)))

    def _read_versions(self) -> dict[str, _DiskVersion]:
        versions: dict[str, _DiskVersion] = {
            name: f"{name}/parts.py is missing. To withdraw the exercise, restart the server."
            for name in self._exercises
        }
        try:
            exercises = Course(self._course.directory).exercises
        except GraderError:  # Every exercise is missing.
            return versions
        for exercise in exercises:
            try:
                versions[exercise.name] = exercise.snapshot
            except GraderError as error:
                versions[exercise.name] = str(error)
        return versions

    def _was_recently_rejected(self, name: str, version: _DiskVersion) -> bool:
        rejection = self._rejections.get(name)
        if rejection is None or rejection.version != version:
            return False
        return time.monotonic() - rejection.checked_at < RECHECK_INTERVAL_SECONDS

    def _apply_versions(self, versions: dict[str, _DiskVersion]) -> None:
        for name, version in versions.items():
            if isinstance(version, str):
                self._reject_version(name, version, version)
        self._apply_snapshots(version for version in versions.values() if isinstance(version, ExerciseSnapshot))

    def _apply_snapshots(self, snapshots: Iterable[ExerciseSnapshot]) -> None:
        with closing(check_snapshots(self._course.directory, snapshots, self._options)) as results:
            for snapshot, problem in results:
                if self._stop_event.is_set():
                    return
                if problem:
                    self._reject_version(snapshot.exercise_name, snapshot, problem)
                else:
                    self._publish_exercise(load_exercise(self._course.directory, snapshot))

    def _reject_version(self, name: str, version: _DiskVersion, problem: str) -> None:
        if name in self._exercises:
            message = f"{name} is still graded with its last good version, {self._exercises[name].fingerprint}."
        else:
            message = f"{name} is left out until it is corrected."
        message = f"{message} {escape_to_single_line(problem)}"
        if message not in self.list_problems():
            logger.error("%s", message)
        self._rejections[name] = _Rejection(version, message, time.monotonic())

    def _publish_exercise(self, exercise: Exercise) -> None:
        name, fingerprint = exercise.name, exercise.fingerprint  # This loads the exercise before a request sees it.
        previous_exercise = self._exercises.get(name)
        self._exercises[name] = exercise
        # Each snapshot's course gets the full list too, which identifies work that was meant for another exercise.
        for course in (*(served.course for served in self._exercises.values()), self._course):
            course.set_exercises(self._exercises.values())
        self._rejections.pop(name, None)
        if previous_exercise and previous_exercise.fingerprint != fingerprint:
            logger.info(
                "Reloaded %s: version %s. Run `grader regrade %s` to update earlier grades.", name, fingerprint, name
            )
        else:
            logger.info("Loaded %s: version %s.", name, fingerprint)

"""The kits that a server hands out, each built once from the versions that the server grades with."""

import faulthandler
import io
import logging
import multiprocessing
import os
import signal
import time
from collections.abc import Hashable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from grader.common.escaping import escape_to_single_line
from grader.course.catalog import Exercise, load_exercise
from grader.course.sources import ExerciseSnapshot
from grader.distribution.bundle import Bundle, write_zip_archive
from grader.distribution.kit import KitOptions, assemble_kit, record_practice_cases, validate_public_modules
from grader.distribution.workspace_template import generate_solution_files, list_handout_paths
from grader.errors import GraderError
from grader.learner.kit_manifest import MANIFEST_FILENAME, KitManifest

logger = logging.getLogger(__name__)
RECORDING_TIMEOUT_SECONDS = 120  # For each exercise.
RETRY_INTERVAL_SECONDS = 60  # A failure may have had another cause than the exercise, such as a lack of memory.
_MAX_CACHED_KITS = 4  # The client chooses the host name in a kit, so there could be any number of them.


class KitArchive(NamedTuple):
    kit_id: str
    contents: bytes


class _Recording(NamedTuple):
    snapshot: ExerciseSnapshot
    files: Bundle | None  # None if the exercise cannot be released.
    recorded_at: float

    def is_current(self, exercise: Exercise) -> bool:
        is_retry_due = self.files is None and time.monotonic() - self.recorded_at > RETRY_INTERVAL_SECONDS
        return self.snapshot == exercise.snapshot and not is_retry_due


class KitCache:
    """Not thread-safe: the caller serializes the calls, which also keeps a kit from being built twice."""

    def __init__(self) -> None:
        self._recordings: dict[str, _Recording] = {}
        self._archives: dict[Hashable, KitArchive | None] = {}

    def get_archive(self, exercises: Sequence[Exercise], options: KitOptions) -> KitArchive | None:
        """Return the kit of those `exercises` that can be released, or None if none can. The reasons are logged."""
        self._update_recordings(exercises)
        recordings = [self._recordings[exercise.name] for exercise in exercises]
        key = options, _get_file_versions(exercises), *(recording.recorded_at for recording in recordings)
        archive = self._archives.pop(key) if key in self._archives else self._build_archive(exercises, options)
        self._archives[key] = archive  # The least recently used one is first.
        if len(self._archives) > _MAX_CACHED_KITS:
            del self._archives[next(iter(self._archives))]
        return archive

    def _update_recordings(self, exercises: Sequence[Exercise]) -> None:
        """Record in another process, because a course's code may change the working directory, crash or hang."""
        pending_exercises = [
            exercise
            for exercise in exercises
            if exercise.name not in self._recordings or not self._recordings[exercise.name].is_current(exercise)
        ]
        while pending_exercises:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor, suppress(BrokenExecutor):
                while pending_exercises:
                    self._record_exercise(pending_exercises.pop(), executor)

    def _record_exercise(self, exercise: Exercise, executor: ProcessPoolExecutor) -> None:
        files = None
        try:
            files = executor.submit(_record_snapshot, exercise.course.directory, exercise.snapshot).result()
        except GraderError as error:
            _log_omission(exercise, str(error))
        except BrokenExecutor:
            _log_omission(exercise, f"Its code crashed, or did not finish in {RECORDING_TIMEOUT_SECONDS} s.")
            raise
        finally:
            self._recordings[exercise.name] = _Recording(exercise.snapshot, files, time.monotonic())

    def _build_archive(self, exercises: Sequence[Exercise], options: KitOptions) -> KitArchive | None:
        released_exercises = []
        practice_files: Bundle = {}
        for exercise in exercises:
            if files := self._recordings[exercise.name].files:
                try:
                    validate_public_modules(exercise, [other.name for other in exercises])
                except GraderError as error:
                    _log_omission(exercise, str(error))
                    continue
                released_exercises.append(exercise)
                practice_files |= files
        if not released_exercises:
            return None
        files, buffer = assemble_kit(released_exercises, practice_files, options), io.BytesIO()
        write_zip_archive({f"kit/{path}": contents for path, contents in files.items()}, buffer)
        return KitArchive(KitManifest.from_json(files[MANIFEST_FILENAME]).kit_id, buffer.getvalue())


def _record_snapshot(course_directory: Path, snapshot: ExerciseSnapshot) -> Bundle:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The timer keeps running after the call, so that this process also ends if the server has been killed.
    faulthandler.dump_traceback_later(RECORDING_TIMEOUT_SECONDS, file=os.open(os.devnull, os.O_WRONLY), exit=True)
    exercise = load_exercise(course_directory, snapshot)
    try:
        generate_solution_files(exercise)  # A server can grade an exercise that has no valid stub.
        return record_practice_cases(exercise)
    except GraderError:
        raise
    except Exception as error:
        raise GraderError(exercise.course.format_course_error(error)) from None


def _get_file_versions(exercises: Sequence[Exercise]) -> tuple[tuple[Path, int, int], ...]:
    """Identify the handouts and the demos' data. They do not affect grading, so they are in no snapshot."""
    paths = [*list_handout_paths(exercise) for exercise in exercises]
    paths += [*exercise.course.data_directory.glob("*.*") for exercise in exercises[:1]]
    versions = []
    for path in sorted(paths):
        with suppress(FileNotFoundError):
            status = path.stat()
            versions.append((path, status.st_mtime_ns, status.st_size))
    return tuple(versions)


def _log_omission(exercise: Exercise, reason: str) -> None:
    logger.error("%s is left out of the kit. %s", exercise.name, escape_to_single_line(reason))

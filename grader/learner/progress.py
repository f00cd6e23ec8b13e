"""A learner's best scores, stored in the workspace's `.grader/progress.json`, and the next step that they imply."""

import json
import sys
from pathlib import Path
from typing import Any, NamedTuple, Self

from grader.common.atomic_write import write_atomically
from grader.common.paths import get_default_solutions_directory
from grader.course.catalog import Course, Exercise
from grader.errors import GraderError
from grader.learner.kit_version import is_known_outdated
from grader.report import PartResult, Report, Status

FORMAT_VERSION = 1
_VERSION_KEY = "version"
_EXERCISES_KEY = "exercises"
_SUBMITTED_KEY = "submitted"
_PARTS_KEY = "parts"
_STATUS_KEY = "status"
_BEST_SCORE_KEY = "best"


class PartProgress(NamedTuple):
    latest_status: Status
    best_score: int

    def to_dict(self) -> dict[str, Any]:
        return {_STATUS_KEY: self.latest_status.value, _BEST_SCORE_KEY: self.best_score}

    @classmethod
    def from_dict(cls, document: dict[str, Any]) -> Self:
        return cls(latest_status=Status(document[_STATUS_KEY]), best_score=int(document[_BEST_SCORE_KEY]))


type ProgressByPart = dict[int, PartProgress]  # The key is the part number.


class SubmittedProgress(NamedTuple):
    best_score: int  # Of one attempt, because the server does not combine the parts of different attempts.
    parts: ProgressByPart


class ExerciseProgress(NamedTuple):
    exercise: Exercise
    best_score: int  # The sum of each part's best score, in practice or on the server.
    is_started: bool
    next_function: str | None  # The function of the first part that has never earned its full score.
    practice_score: int | None = None
    submitted_score: int | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return one line of `python submit.py --json`."""
        return {
            "exercise": self.exercise.name,
            "title": self.exercise.title,
            "score": self.best_score,
            "max_score": self.exercise.max_score,
            "started": self.is_started,
            "next": self.next_function,
            "practice_score": self.practice_score,
            "submitted_score": self.submitted_score,
            "outdated": is_known_outdated(self.exercise),
        }


class _StoredProgress(NamedTuple):
    """Both dicts are by exercise name. Release 1.0.0 stored every score in what is now `practice`."""

    practice: dict[str, ProgressByPart]
    submitted: dict[str, SubmittedProgress]


class ProgressStore:
    def __init__(self, workspace_directory: Path) -> None:
        self._path = workspace_directory / ".grader" / "progress.json"

    def record_report(self, report: Report, *, is_submitted: bool = False) -> None:
        """Update the status and best score of each part in `report`. A grader error is not recorded."""
        if report.has_grader_error:
            return
        progress = self._read_progress()
        if is_submitted:
            previous = progress.submitted.get(report.exercise, SubmittedProgress(best_score=0, parts={}))
            progress.submitted[report.exercise] = SubmittedProgress(
                best_score=max(previous.best_score, report.score), parts=_merge_report(previous.parts, report)
            )
        else:
            progress.practice[report.exercise] = _merge_report(progress.practice.get(report.exercise, {}), report)
        self._write_progress(progress)

    def summarize_course(self, course: Course) -> list[ExerciseProgress]:
        progress = self._read_progress()
        return [
            _summarize_exercise(
                exercise, progress.practice.get(exercise.name, {}), progress.submitted.get(exercise.name)
            )
            for exercise in course.exercises
        ]

    def _read_progress(self) -> _StoredProgress:
        try:
            document = json.loads(self._path.read_bytes())
            if document[_VERSION_KEY] > FORMAT_VERSION:
                raise GraderError(f"{self._path} was written by a later release. Upgrade the grader to read it.")
            return _StoredProgress(
                practice={name: _parse_parts(parts) for name, parts in document[_EXERCISES_KEY].items()},
                submitted={
                    name: SubmittedProgress(int(record[_BEST_SCORE_KEY]), _parse_parts(record[_PARTS_KEY]))
                    for name, record in document.get(_SUBMITTED_KEY, {}).items()
                },
            )
        except FileNotFoundError:
            return _StoredProgress(practice={}, submitted={})
        except ValueError, LookupError, TypeError, AttributeError:
            raise GraderError(f"{self._path} is corrupt. Delete it, and grade each exercise again.") from None

    def _write_progress(self, progress: _StoredProgress) -> None:
        document = {
            _VERSION_KEY: FORMAT_VERSION,
            _EXERCISES_KEY: {name: _serialize_parts(parts) for name, parts in progress.practice.items()},
            _SUBMITTED_KEY: {
                name: {_BEST_SCORE_KEY: submitted.best_score, _PARTS_KEY: _serialize_parts(submitted.parts)}
                for name, submitted in progress.submitted.items()
            },
        }
        self._path.parent.mkdir(exist_ok=True)
        write_atomically(self._path, json.dumps(document))


def record_progress(workspace_directory: Path, report: Report, *, is_submitted: bool) -> None:
    """A failure only prints a warning, because the score does not depend on the file."""
    try:
        ProgressStore(workspace_directory).record_report(report, is_submitted=is_submitted)
    except (GraderError, OSError) as error:
        print(f"This score was not added to your progress: {error}", file=sys.stderr)


def find_unsubmitted_exercise(summaries: list[ExerciseProgress]) -> ExerciseProgress | None:
    """Return the first exercise whose best score has not been reached in one submission."""
    return next((summary for summary in summaries if summary.best_score > (summary.submitted_score or 0)), None)


def find_next_exercise(summaries: list[ExerciseProgress]) -> ExerciseProgress | None:
    """Return the unfinished exercise to continue with, preferring a started one, or None if all are finished."""
    # A learner who started in the middle of the course continues from there, and then wraps around.
    start_index = next((index for index, summary in enumerate(summaries) if summary.is_started), 0)
    unfinished = [summary for summary in summaries[start_index:] + summaries[:start_index] if summary.next_function]
    started = [summary for summary in unfinished if summary.is_started]
    return next(iter(started or unfinished), None)


def get_next_stub_path(workspace_directory: Path, summary: ExerciseProgress) -> Path:
    """Return the default location of the file that defines `summary.next_function`."""
    return get_default_solutions_directory(workspace_directory) / summary.exercise.name / f"{summary.next_function}.py"


def find_next_part(report: Report) -> PartResult | None:
    """Return the first part of `report` that did not pass."""
    return next((part for part in report.parts if not part.passed), None)


def get_file_to_edit(report: Report, part: PartResult) -> str:
    """An unwritten part belongs in the notebook that has the other work, whose functions a stub cannot import."""
    attempted_files = [other.file or "" for other in report.parts if other.status != Status.MISSING]
    notebook_files = [file for file in attempted_files if file.endswith(".ipynb")]
    return notebook_files[0] if notebook_files and part.status == Status.MISSING else part.file or ""


def _summarize_exercise(
    exercise: Exercise, practice_parts: ProgressByPart, submitted: SubmittedProgress | None
) -> ExerciseProgress:
    submitted_parts = submitted.parts if submitted else {}
    practice_scores = {part.number: _get_best_score(practice_parts, part.number) for part in exercise.parts}
    best_scores = {
        number: max(score, _get_best_score(submitted_parts, number)) for number, score in practice_scores.items()
    }
    latest_statuses = {part.latest_status for part in (*practice_parts.values(), *submitted_parts.values())}
    return ExerciseProgress(
        exercise=exercise,
        best_score=sum(best_scores.values()),
        is_started=bool(latest_statuses - {Status.MISSING}),
        next_function=next((part.function for part in exercise.parts if best_scores[part.number] < part.points), None),
        practice_score=sum(practice_scores.values()) if practice_parts else None,
        submitted_score=submitted.best_score if submitted else None,
    )


def _merge_report(progress_by_part: ProgressByPart, report: Report) -> ProgressByPart:
    return progress_by_part | {
        part.number: PartProgress(part.status, max(part.score, _get_best_score(progress_by_part, part.number)))
        for part in report.parts
    }


def _parse_parts(document: dict[str, Any]) -> ProgressByPart:
    return {int(number): PartProgress.from_dict(part) for number, part in document.items()}


def _serialize_parts(progress_by_part: ProgressByPart) -> dict[str, Any]:
    return {str(number): part.to_dict() for number, part in progress_by_part.items()}


def _get_best_score(progress_by_part: ProgressByPart, part_number: int) -> int:
    return progress_by_part[part_number].best_score if part_number in progress_by_part else 0

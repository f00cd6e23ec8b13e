"""The program that runs on Gradescope: it grades one submission and writes `results.json`."""

import json
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

from grader.common.atomic_write import write_atomically
from grader.course.catalog import Course, Exercise
from grader.engine.grading import generate_seed
from grader.engine.grading.sandboxed_grader import SandboxedGrader
from grader.engine.submission.archive import read_submission
from grader.engine.submission.file_entries import list_files
from grader.errors import GraderError
from grader.report import PartResult, Report
from grader.views.table import format_part_details

MEMORY_LIMIT_BYTES = 512 * 2**20  # For student code. The default container has 768 MB.
MAX_GRADING_ATTEMPTS = 3
GRADER_ERROR_MESSAGE = (
    "The autograder failed, through no fault of yours. This is not your grade: submit again, or tell the course staff."
)
_HIDDEN_PATH_NAMES = ("source", "results", "submission_metadata.json")


def run_autograder(exercise_name: str, root_directory: Path) -> None:
    """Grade `root_directory`/submission, and replace the error result that the `run_autograder` script wrote."""
    exercise = Course().find_exercise(exercise_name)
    _ = exercise.parts  # Load the exercise first, so that an error in the course is not attributed to the submission.
    result = _grade_uploaded_files(exercise, root_directory)
    write_atomically(root_directory / "results" / "results.json", json.dumps(result, allow_nan=False))


def serialize_ungraded_result(message: str) -> dict[str, Any]:
    return _serialize_output(0, message)


def serialize_report(report: Report) -> dict[str, Any]:
    summary = "\n".join([f"{report.exercise}: {report.score} / {report.max_score}", *report.notes])
    return {
        **_serialize_output(report.score, summary),
        "tests": [_serialize_part(part) for part in report.parts],
        "extra_data": {"seed": report.seed},
    }


def _serialize_part(part: PartResult) -> dict[str, Any]:
    return {
        "number": str(part.number),
        "name": part.name,
        **_serialize_output(part.score, f"{format_part_details(part).lstrip()}\n{part.warning}".rstrip()),
        "max_score": part.max_score,
        "status": "passed" if part.passed else "failed",
        "extra_data": {"status": part.status, "mistake": part.mistake},
    }


def _serialize_output(score: int, text: str) -> dict[str, Any]:
    """The format is "text", so that Gradescope never renders a student's output as HTML or Markdown."""
    return {"score": score, "output": text, "output_format": "text"}


def _grade_uploaded_files(exercise: Exercise, root_directory: Path) -> dict[str, Any]:
    try:
        submission = read_submission(list_files(root_directory / "submission"), exercise)
    except (GraderError, FileNotFoundError) as error:
        return serialize_ungraded_result(f"Your submission could not be read. {error}")
    hidden_paths = tuple(str(root_directory / name) for name in _HIDDEN_PATH_NAMES)
    with closing(
        SandboxedGrader(exercise.course, hidden_paths=hidden_paths, memory_limit_bytes=MEMORY_LIMIT_BYTES)
    ) as sandboxed_grader:
        for _ in range(MAX_GRADING_ATTEMPTS):
            report = sandboxed_grader.grade(exercise.name, submission, generate_seed())
            if not report.has_grader_error:
                return serialize_report(report)
    return serialize_ungraded_result(GRADER_ERROR_MESSAGE)


if __name__ == "__main__":
    run_autograder(sys.argv[1], Path(sys.argv[2]))

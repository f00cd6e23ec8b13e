"""Export of one feedback file per student, to a directory or a zip archive."""

import re
import time
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from grader.classroom.exports.max_score import validate_max_score
from grader.classroom.grade_remarks import list_grade_remarks
from grader.classroom.gradebook.attempts import AttemptSource, get_report
from grader.classroom.gradebook.grades import Grade
from grader.classroom.gradebook.students import Student, normalize_identifier
from grader.classroom.lms.feedback_delivery import find_lms_submitter, get_feedback_prefix, list_delivery_warnings
from grader.classroom.results import Results, get_results, list_withheld_warnings
from grader.common.atomic_write import open_atomically, write_atomically
from grader.common.escaping import escape_control_characters
from grader.common.formatting import format_score
from grader.course.catalog import Exercise
from grader.errors import GraderError
from grader.views.output_path import OutputKind, read_header, validate_output_directory, validate_output_file
from grader.views.table import render_table

_MAX_PREFIX_BYTES = 200
_UNSAFE_CHARACTER_PATTERN = re.compile(r'[\\/:*?"<>|\x00-\x1f]|^[.~ ]')
_FEEDBACK_PATH_PATTERN = re.compile(r"feedback(-\d+)?\.txt$")  # Matches the paths that _build_path returns.
_FEEDBACK_TEXT_PATTERN = re.compile(rb".+: .*\n.*\n\s*\n(Score: [\d.]+ / \d+\.|What you last handed in )")
_FEEDBACK_FILE = OutputKind("a feedback file", lambda path: bool(_FEEDBACK_TEXT_PATTERN.match(read_header(path))))


class FeedbackExport(NamedTuple):
    file_count: int
    warnings: list[str]


class _FeedbackFile(NamedTuple):
    path: str  # Relative. An LMS uses it to deliver the file to the student.
    text: str


def export_feedback(
    connection: Connection,
    exercise: Exercise,
    output_path: Path,
    *,
    self_reported: bool = False,
    students: list[Student] | None = None,
) -> FeedbackExport:
    """Write a file for each student who submitted `exercise` to `output_path`, which is a directory or a .zip."""
    results = get_results(connection, exercise, self_reported=self_reported, students=students)
    if not results.grades and not results.ungraded_reasons:
        raise GraderError(f"The gradebook has no submissions for {exercise.name}. Run `grader grade` first.")
    validate_max_score(results)
    files = _generate_files(connection, results)
    file_count = (
        _write_archive(output_path, files) if _is_zip_path(output_path) else _write_directory(output_path, files)
    )
    withheld_warnings = list_withheld_warnings(connection, [results], time.time())
    return FeedbackExport(file_count, [*results.list_warnings(), *withheld_warnings, *list_delivery_warnings(results)])


def validate_feedback_path(output_path: Path, database_path: Path | None) -> None:
    """Raise GraderError unless `export_feedback` can write to `output_path` without loss."""
    if _is_zip_path(output_path):
        output_kind = OutputKind("an archive of feedback", _is_feedback_archive)
        validate_output_file(output_path, output_kind, database_path=database_path)
    else:
        validate_output_directory(output_path, database_path=database_path)


def _is_zip_path(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _is_feedback_archive(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return all(
                _FEEDBACK_PATH_PATTERN.search(name) and _FEEDBACK_TEXT_PATTERN.match(archive.read(name))
                for name in archive.namelist()
            )
    except zipfile.BadZipFile:
        return False


def _write_archive(archive_path: Path, files: Iterable[_FeedbackFile]) -> int:
    with open_atomically(archive_path) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files:
            archive.writestr(file.path, file.text)
        return len(archive.infolist())


def _write_directory(output_directory: Path, files: Iterable[_FeedbackFile]) -> int:
    texts_by_path = {output_directory / file.path: file.text for file in files}
    for path in texts_by_path:
        validate_output_file(path, _FEEDBACK_FILE, creates_parents=True)
    for path, text in texts_by_path.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, text)
    return len(texts_by_path)


def _generate_files(connection: Connection, results: Results) -> Iterator[_FeedbackFile]:
    used_paths: set[str] = set()  # Normalized, because some file systems are case-insensitive.
    for student in results.students:
        body_lines = [
            f"What you last handed in was not graded: {submitter.error_message}"
            for submitter in results.submitters.get(student.id, ())
            if submitter.error_message
        ]
        recipient, grade = student.name or student.display_id, results.grades.get(student.id)
        if (lms_submitter := find_lms_submitter(results, student.id)) and lms_submitter.group_key:
            # The LMS gives every member the file, so a group has one, with nothing about a single member.
            if normalize_identifier(_build_path(results, student)) in used_paths:
                continue
            recipient = f"{lms_submitter.group_key} (the group's result, before late penalties and adjustments)"
            grade = _get_group_grade(grade)
        if grade:
            body_lines += _list_grade_lines(connection, results, grade)
        if not body_lines:
            continue
        path = _build_path(results, student)
        if normalize_identifier(path) in used_paths:
            path = _build_path(results, student, suffix=f"-{student.id}")
        used_paths.add(normalize_identifier(path))
        title = f"{results.exercise.name}: {results.exercise.title}"
        text = "\n".join([title, recipient, "", *body_lines])
        yield _FeedbackFile(path, escape_control_characters(text) + "\n")


def _get_group_grade(member_grade: Grade | None) -> Grade | None:
    """Return the score of the group's submission, before the member's penalty, extension or override."""
    attempt = member_grade.attempt if member_grade else None
    return Grade(attempt.score or 0, attempt) if attempt and attempt.source == AttemptSource.IMPORT else None


def _list_grade_lines(connection: Connection, results: Results, grade: Grade) -> list[str]:
    lines = [f"Score: {format_score(grade.score)} / {results.max_score}.", *list_grade_remarks(grade)]
    if grade.attempt_count > 1:
        lines.append(f"Of your {grade.attempt_count} attempts, the {results.policy.attempt_selection} counts.")
    if grade.attempt and (report := get_report(connection, grade.attempt.id)):
        lines += ["", render_table(report, color=False)]
    return lines


def _build_path(results: Results, student: Student, suffix: str = "") -> str:
    submitter = find_lms_submitter(results, student.id)
    prefix = get_feedback_prefix(submitter) if submitter else f"{student.display_id}_"
    safe_prefix = _UNSAFE_CHARACTER_PATTERN.sub("-", prefix.removesuffix("/"))
    # Truncate from the start, because the LMS's ids are at the end.
    safe_prefix = safe_prefix.encode(errors="replace")[-_MAX_PREFIX_BYTES:].decode(errors="ignore")
    separator = "/" if prefix.endswith("/") else ""
    return f"{safe_prefix}{separator}feedback{suffix}.txt"

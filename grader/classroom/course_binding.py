"""The binding of a gradebook to its course, which keeps another course from grading or exporting its attempts.

A course in the remembered directory is the same course, however it was edited, unless a graded exercise has both a new
title and none of its functions. A course elsewhere is the same course if its exercises have the same fingerprints.
"""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grader.classroom.course_record import COURSE_SETTING, CourseRecord, compute_fingerprints, is_builtin_course
from grader.classroom.gradebook.database_url import get_sqlite_path
from grader.classroom.gradebook.driver import peek_setting
from grader.course.catalog import Course, Exercise
from grader.errors import DatabaseError, GradebookNotFoundError, GraderError
from grader.report import Report

# Importing SQLAlchemy must wait until the grading pool has started.
lazy from grader.classroom.gradebook.database import Gradebook
lazy from grader.classroom.gradebook.events import record_event
lazy from grader.classroom.gradebook.latest_reports import get_latest_reports
lazy from grader.classroom.gradebook.settings import get_setting, set_setting


def select_course(database_url: str, course_directory: Path | None, *, is_dry_run: bool = False) -> Course:
    """Return the course in `course_directory`, or else the gradebook's, or else the built-in one.

    Raises GraderError if the gradebook belongs to another course. No connection stays open.
    """
    sqlite_path = get_sqlite_path(database_url)
    if sqlite_path and not sqlite_path.exists():
        return Course(course_directory)
    if record_json := peek_setting(database_url, COURSE_SETTING):
        record = CourseRecord.from_json(record_json)
        course = Course(course_directory) if course_directory else _find_course(record, sqlite_path)
        if course and record.has_directory_of(course):
            return course
    elif is_dry_run:  # Opening the gradebook might upgrade it. The command's `open_gradebook` checks the course.
        return Course(course_directory)
    try:
        with Gradebook(database_url) as gradebook:
            stored_record = get_course_record(gradebook)
            course = Course(course_directory) if course_directory else _locate_course(stored_record, sqlite_path)
            _validate_course(gradebook, stored_record, course)
            return course
    except GradebookNotFoundError:
        return Course(course_directory)


@contextmanager
def open_gradebook(database_url: str, course: Course, *, create: bool = False) -> Iterator[Gradebook]:
    """Open the gradebook, check that `course` is its course, and remember `course` for later commands."""
    with Gradebook(database_url, create=create) as gradebook:
        stored_record, record = get_course_record(gradebook), CourseRecord.from_course(course, gradebook.sqlite_path)
        if record != stored_record:
            _validate_course(gradebook, stored_record, course)
            if not _is_copy(stored_record, course):
                with suppress(DatabaseError):  # A read-only gradebook is checked again by each command.
                    _remember_course(gradebook, record)
        yield gradebook


def get_course_record(gradebook: Gradebook) -> CourseRecord | None:
    with gradebook.read() as connection:
        record_json = get_setting(connection, COURSE_SETTING)
    return CourseRecord.from_json(record_json) if record_json else None


def set_course(gradebook: Gradebook, course: Course) -> None:
    """Remember `course`, without checking that it is the gradebook's."""
    record = CourseRecord.from_course(course, gradebook.sqlite_path)
    with gradebook.write() as connection:
        old_json = get_setting(connection, COURSE_SETTING)
        old_text = CourseRecord.from_json(old_json).format_location() if old_json else "none"
        set_setting(connection, COURSE_SETTING, record.to_json())
        record_event(connection, "course set", f"Course: {old_text} -> {record.format_location()}.")


def _remember_course(gradebook: Gradebook, record: CourseRecord) -> None:
    """Store a validated `record`. It is the same course, so nothing is logged."""
    with gradebook.write() as connection:
        set_setting(connection, COURSE_SETTING, record.to_json())


def _find_course(record: CourseRecord, sqlite_path: Path | None) -> Course | None:
    """Prefer a course that was moved or copied with the gradebook, so that an edit to that copy is never ignored."""
    if sqlite_path and record.relative_directory:
        with suppress(GraderError):
            return Course(sqlite_path.parent / record.relative_directory)
    return record.find_course()


def _locate_course(record: CourseRecord | None, sqlite_path: Path | None) -> Course:
    if record is None:
        return Course()
    if course := _find_course(record, sqlite_path):
        return course
    raise GraderError(
        f"The gradebook's course is no longer at {record.directory}. Pass its new directory to --course, once."
    )


def _is_copy(record: CourseRecord | None, course: Course) -> bool:
    """Return whether `course` duplicates a remembered course that still exists, and so stays the remembered one."""
    if record is None or record.has_directory_of(course):
        return False
    original = record.find_course()
    return original is not None and compute_fingerprints(original) == compute_fingerprints(course)


def _validate_course(gradebook: Gradebook, record: CourseRecord | None, course: Course) -> None:
    with gradebook.read() as connection:
        reports = get_latest_reports(connection)
    # Commands such as `roster import` default to the built-in course, so it binds only after it has graded something.
    is_provisional = record and record.directory is None and not any(report.fingerprint for report in reports)
    if record and record.has_directory_of(course):
        difference = _find_replaced_exercise(record, course, reports)
    elif record is None or is_provisional:
        difference = _compare_with_reports(course, reports)
    else:
        difference = _compare_with_record(record, course)
    if difference:
        is_builtin = is_builtin_course(course)
        location = "The built-in course" if is_builtin else f"The course at {course.directory}"
        argument = "--built-in" if is_builtin else shlex.quote(str(course.directory))
        raise GraderError(
            f"{location} does not match the gradebook {gradebook.name}: {difference}. Pass the gradebook's course to "
            "--course, or another gradebook to --db. If this is the same course after an edit, run "
            f"`grader course set {argument}`."
        )


def _find_replaced_exercise(record: CourseRecord, course: Course, reports: list[Report]) -> str | None:
    fingerprints = compute_fingerprints(course)
    for report in reports:
        if fingerprints.get(report.exercise) in (None, record.fingerprints.get(report.exercise)):
            continue
        exercise = course.find_exercise(report.exercise)
        with suppress(GraderError):  # A broken edit is reported by the commands that use this exercise.
            if exercise.title != report.title and _get_function_names(report).isdisjoint(exercise.function_names):
                return _format_title_difference(exercise, report)
    return None


def _compare_with_reports(course: Course, reports: list[Report]) -> str | None:
    """Compare by the stored reports, which are all that a gradebook of release 1.0.0 has."""
    for report in reports:
        if report.exercise not in course.exercise_names:
            return f"it has no exercise {report.exercise}, which has grades"
        exercise = course.find_exercise(report.exercise)
        if exercise.title != report.title:
            return _format_title_difference(exercise, report)
        if (graded_functions := _get_function_names(report)) != set(exercise.function_names):
            return f"{exercise.name} was graded with other functions ({', '.join(sorted(graded_functions))})"
        # A private course may have started as a copy of the built-in one.
        if is_builtin_course(course) and exercise.max_score != report.max_score:
            return f"{exercise.name} was graded out of {report.max_score}, not {exercise.max_score}"
    return None


def _compare_with_record(record: CourseRecord, course: Course) -> str | None:
    fingerprints = compute_fingerprints(course)
    if original := record.find_course():
        expected_fingerprints = compute_fingerprints(original)
        exercise_names = expected_fingerprints.keys() | fingerprints.keys()
    else:  # A moved course may have gained exercises.
        expected_fingerprints, exercise_names = record.fingerprints, set(record.fingerprints)
    differing_names = [name for name in exercise_names if fingerprints.get(name) != expected_fingerprints.get(name)]
    if differing_names:
        return f"the gradebook belongs to {record.format_location()}, and the two differ in {min(differing_names)}"
    return None


def _get_function_names(report: Report) -> set[str]:
    return {part.function for part in report.parts}


def _format_title_difference(exercise: Exercise, report: Report) -> str:
    return f"{exercise.name} was graded as {report.title!r}, not {exercise.title!r}"

"""`grader imports` and `grader attempts`."""

import json
import shlex

import click
lazy from sqlalchemy import Connection

from grader.classroom.course_binding import open_gradebook
from grader.cli.staff.options import actor_option, course_option, database_option, reason_option
from grader.common.escaping import escape_to_single_line
from grader.common.formatting import format_count, format_score
from grader.course.catalog import Course
lazy from grader.classroom.attempt_listing import ListedAttempt, list_class_attempts
lazy from grader.classroom.gradebook import corrections
lazy from grader.classroom.gradebook.attempts import Attempt
lazy from grader.classroom.gradebook.dates import format_time
lazy from grader.classroom.gradebook.grades import get_grades
lazy from grader.classroom.gradebook.imports import list_imports, undo_import
lazy from grader.classroom.gradebook.policy import get_policy
lazy from grader.classroom.gradebook.students import find_student, get_student

_json_option = click.option("--json", "as_json", is_flag=True, help="Print each row as one line of JSON.")
_attempt_ids_argument = click.argument("attempt_ids", metavar="ATTEMPT...", type=int, nargs=-1, required=True)


@click.group()
def imports() -> None:
    """List or undo the runs of `grader grade`."""


@imports.command("list")
@_json_option
@database_option
@course_option
def print_imports(*, as_json: bool, database_url: str, course: Course) -> None:
    """List each run of `grader grade`, with its number."""
    with open_gradebook(database_url, course) as gradebook, gradebook.read() as connection:
        stored_imports = list_imports(connection)
        timezones = {stored.exercise: get_policy(connection, stored.exercise).timezone for stored in stored_imports}
    if not stored_imports:
        click.echo("There are no imports. `grader grade` makes one.", err=True)
    for stored in stored_imports:
        time_text = format_time(stored.created_at, timezones[stored.exercise])
        if as_json:
            click.echo(json.dumps(stored.to_dict() | {"time": time_text}))
            continue
        counts = f"{format_count(stored.submission_count, 'submission')}, {stored.attempt_count:,} graded"
        state = " (undone)" if stored.is_undone else ""
        line = f"{stored.id:<4} {stored.exercise:6} {time_text}  {counts}{state}  {shlex.join(stored.paths)}"
        click.echo(escape_to_single_line(line).rstrip())


@imports.command("undo")
@click.argument("import_id", metavar="NUMBER", type=int)
@reason_option
@actor_option
@database_option
@course_option
def undo(import_id: int, database_url: str, course: Course) -> None:
    """Void the attempts of import NUMBER. Nothing is deleted, and grading the download again restores them."""
    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        summary = undo_import(connection, import_id)
    click.echo(f"Import {import_id} is undone: {format_count(summary.voided_count, 'attempt')} voided.")
    if summary.kept_count:
        other_imports = ", ".join(f"import {other_id}" for other_id in summary.other_import_ids)
        click.echo(f"Kept {format_count(summary.kept_count, 'attempt')} that also came with {other_imports}.")


@click.group()
def attempts() -> None:
    """List, void or restore single attempts."""


@attempts.command("list")
@click.argument("exercise_name", metavar="[EXERCISE]", required=False)
@click.argument("student_identifier", metavar="[STUDENT]", required=False)
@_json_option
@database_option
@course_option
def print_attempts(
    *, exercise_name: str | None, student_identifier: str | None, as_json: bool, database_url: str, course: Course
) -> None:
    """List the attempts at EXERCISE by STUDENT, with their numbers. The default is all attempts."""
    exercise_name = course.find_exercise(exercise_name).name if exercise_name else None
    with open_gradebook(database_url, course) as gradebook, gradebook.read() as connection:
        student = find_student(connection, student_identifier) if student_identifier else None
        listed_attempts = list_class_attempts(connection, exercise_name, student)
    if not listed_attempts:
        click.echo("There are no attempts.", err=True)
    for listed in listed_attempts:
        click.echo(json.dumps(listed.to_dict()) if as_json else _format_attempt(listed))


def _format_attempt(listed: ListedAttempt) -> str:
    attempt = listed.attempt
    score = "not graded" if attempt.score is None else f"{attempt.score} / {attempt.max_score}"
    notes = [f"import {', '.join(map(str, listed.import_ids))}" if listed.import_ids else attempt.source]
    if listed.is_selected:
        notes.append("counts")
    if attempt.is_voided:
        notes.append(f"voided: {listed.void_reason}" if listed.void_reason else "voided")
    line = f"{attempt.id:<6} {attempt.exercise:6} {listed.student.display_id:24} {score:>10}  {listed.time_text}"
    return escape_to_single_line(f"{line}  {'; '.join(notes)}")


@attempts.command("void")
@_attempt_ids_argument
@click.option("--reason", default="", help="Why. Only staff see it.")
@actor_option
@database_option
@course_option
def void_attempts(attempt_ids: tuple[int, ...], reason: str, database_url: str, course: Course) -> None:
    """Exclude each ATTEMPT from the grades. Nothing is deleted."""
    lines = []
    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        for attempt_id in dict.fromkeys(attempt_ids):
            attempt = corrections.find_attempt(connection, attempt_id)
            old_grade = _format_grade(connection, attempt)
            corrections.void_attempt(connection, attempt, reason)
            lines.append(f"Attempt {attempt_id} is voided. {_format_grade_change(connection, attempt_id, old_grade)}")
    click.echo("\n".join(lines))


@attempts.command("restore")
@_attempt_ids_argument
@reason_option
@actor_option
@database_option
@course_option
def restore_attempts(attempt_ids: tuple[int, ...], database_url: str, course: Course) -> None:
    """Include each voided ATTEMPT in the grades again."""
    lines = []
    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        for attempt_id in dict.fromkeys(attempt_ids):
            attempt = corrections.find_attempt(connection, attempt_id)
            old_grade = _format_grade(connection, attempt)
            corrections.restore_attempt(connection, attempt)
            lines.append(f"Attempt {attempt_id} is restored. {_format_grade_change(connection, attempt_id, old_grade)}")
    click.echo("\n".join(lines))


@attempts.command("set-time")
@click.argument("attempt_id", metavar="ATTEMPT", type=int)
@click.argument("time_text", metavar="TIME")
@reason_option
@actor_option
@database_option
@course_option
def set_attempt_time(attempt_id: int, time_text: str, database_url: str, course: Course) -> None:
    """Record when the imported ATTEMPT was handed in. TIME is in the time zone of the deadline."""
    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        attempt = corrections.find_attempt(connection, attempt_id)
        policy, old_grade = get_policy(connection, attempt.exercise), _format_grade(connection, attempt)
        old_time = policy.get_submission_time(attempt)
        new_time = corrections.set_submission_time(connection, attempt, time_text)
        grade_change = _format_grade_change(connection, attempt_id, old_grade)
    old_text = "unknown" if old_time is None else format_time(old_time, policy.timezone)
    click.echo(f"Time of attempt {attempt_id}: {old_text} -> {format_time(new_time, policy.timezone)}. {grade_change}")


def _format_grade(connection: Connection, attempt: Attempt) -> str:
    grade = get_grades(connection, attempt.exercise, [attempt.student_id]).get(attempt.student_id)
    return str(format_score(grade.score)) if grade else "no score"


def _format_grade_change(connection: Connection, attempt_id: int, old_grade: str) -> str:
    attempt = corrections.find_attempt(connection, attempt_id)
    student = get_student(connection, attempt.student_id)
    assert student is not None
    new_grade = _format_grade(connection, attempt)
    return escape_to_single_line(f"{attempt.exercise}, {student.display_id}: {old_grade} -> {new_grade}.")

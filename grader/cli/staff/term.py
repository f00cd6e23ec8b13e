"""`grader assign`, `grader policy` and `grader excuse`."""

import time

import click
from sqlalchemy import Connection

from grader.classroom.assignments import (
    AssignmentChanges,
    assign_exercise,
    format_assignment,
    format_term_policy,
    get_assignment_timezone,
    parse_opening_time,
    unassign_exercise,
    update_term_policy,
)
from grader.classroom.attribution import current_reason
from grader.classroom.course_binding import open_gradebook
from grader.classroom.gradebook.assignments import (
    MAX_ATTEMPTS,
    MAX_TERM_POLICY_VALUE,
    MAX_WEIGHT,
    FeedbackMode,
    get_assignments,
    get_term_policy,
)
from grader.classroom.gradebook.dates import parse_time, parse_timezone
from grader.classroom.gradebook.policy import get_policy, set_default_timezone
from grader.classroom.gradebook.students import find_student
from grader.classroom.policies import excuse_student
from grader.classroom.term_grades import get_term_grades, list_unassigned_warnings
from grader.cli.staff.options import actor_option, course_option, database_option, reason_option
from grader.common.formatting import format_score
from grader.course.catalog import Course

_UNLIMITED_ATTEMPTS = "any"


def _parse_weight(text: str) -> float:
    weight = float(text.removesuffix("%").replace(",", "."))
    if not 0 <= weight <= MAX_WEIGHT:
        raise ValueError(f"{text} is not a number from 0 to {MAX_WEIGHT}.")
    return weight


def _parse_max_attempts(text: str) -> int | str:
    return text if text == _UNLIMITED_ATTEMPTS else click.IntRange(1, MAX_ATTEMPTS)(int(text))


@click.command()
@click.argument("exercise_name", metavar="[EXERCISE]", required=False)
@click.option("--opens", "opens_text", metavar="DATE|now", help="When students first see it. Default: now.")
@click.option("--tz", "timezone", metavar="ZONE", help="The time zone of --opens. Default: that of the deadline.")
@click.option("--weight", type=_parse_weight, metavar="W", help="Its relative share of the total. Default: 1.")
@click.option("--max-attempts", type=_parse_max_attempts, metavar="N|any", help="On the server. Default: any.")
@click.option(
    "--feedback",
    type=click.Choice([mode.value for mode in FeedbackMode]),
    help="When a student sees their results. Default: immediate.",
)
@click.option("--clear", is_flag=True, help="Take EXERCISE out of the term. Its attempts are kept.")
@reason_option
@actor_option
@database_option
@course_option
def assign(
    *,
    exercise_name: str | None,
    opens_text: str | None,
    timezone: str | None,
    weight: float | None,
    max_attempts: int | str | None,
    feedback: str | None,
    clear: bool,
    database_url: str,
    course: Course,
) -> None:
    """Put EXERCISE in the term. An omitted option keeps its stored value. With no EXERCISE, list the assignments.

    Once an exercise is assigned, students see only the assignments that have opened.
    """
    changes = _build_changes(weight, max_attempts, feedback)
    has_options = bool(changes) or opens_text is not None
    if clear and has_options:
        raise click.UsageError("Give options or --clear, not both.")
    if timezone and not opens_text:
        raise click.UsageError("--tz applies to --opens. Give both.")
    if exercise_name is None:
        if has_options or clear:
            raise click.UsageError(f"Name an exercise, such as {course.exercise_names[0]}.")
        with open_gradebook(database_url, course) as gradebook, gradebook.read() as connection:
            click.echo(_format_term(connection))
        return
    # An assignment whose exercise has left the course must still be removable.
    name = exercise_name if clear else course.find_exercise(exercise_name).name
    timezone = parse_timezone(timezone) if timezone else None
    if opens_text is not None and opens_text.strip().lower() != "now":
        parse_time(opens_text, "UTC")  # Reject an invalid date before a gradebook is created.
    with open_gradebook(database_url, course, create=not clear) as gradebook, gradebook.write() as connection:
        if clear:
            unassign_exercise(
                connection, name if name in get_assignments(connection) else course.find_exercise(name).name
            )
        else:
            if timezone:
                set_default_timezone(connection, timezone)
            if opens_text is not None:
                changes["opens_at"] = parse_opening_time(connection, name, opens_text, timezone)
            assign_exercise(connection, name, changes)
        summary = _format_term(connection)
    click.echo(summary)


def _build_changes(weight: float | None, max_attempts: int | str | None, feedback: str | None) -> AssignmentChanges:
    changes = AssignmentChanges()
    if weight is not None:
        changes["weight"] = weight
    if max_attempts is not None:
        changes["max_attempts"] = None if max_attempts == _UNLIMITED_ATTEMPTS else int(max_attempts)
    if feedback is not None:
        changes["feedback"] = FeedbackMode(feedback)
    return changes


def _format_term(connection: Connection) -> str:
    lines = []
    for name, assignment in sorted(get_assignments(connection).items()):
        lines.append(f"{name}: {format_assignment(assignment, get_assignment_timezone(connection, name))}")
        if assignment.feedback is FeedbackMode.AFTER_DUE and get_policy(connection, name).due_at is None:
            lines.append(f"  Results stay withheld until you set a deadline with `grader deadline {name}`.")
    lines += list_unassigned_warnings(connection)
    return "\n".join(lines) or "Nothing is assigned, so every exercise is open."


@click.command()
@click.option(
    "--slip-days",
    type=click.IntRange(0, MAX_TERM_POLICY_VALUE),
    metavar="N",
    help="Each student's late days without a penalty, for the whole term. Default: 0.",
)
@click.option(
    "--drop-lowest",
    type=click.IntRange(0, MAX_TERM_POLICY_VALUE),
    metavar="N",
    help="How many of each student's lowest grades the total omits. Default: 0.",
)
@reason_option
@actor_option
@database_option
@course_option
def policy(*, slip_days: int | None, drop_lowest: int | None, database_url: str, course: Course) -> None:
    """Set the rules for the whole term. An omitted option keeps its stored value."""
    has_changes = slip_days is not None or drop_lowest is not None
    with (
        open_gradebook(database_url, course, create=has_changes) as gradebook,
        gradebook.write() if has_changes else gradebook.read() as connection,
    ):
        old_policy = get_term_policy(connection)
        new_policy = update_term_policy(connection, slip_days=slip_days, drop_lowest=drop_lowest)
    click.echo(format_term_policy(new_policy))
    if new_policy != old_policy:
        click.echo(f"Previously: {format_term_policy(old_policy)}")


@click.command()
@click.argument("exercise_name", metavar="EXERCISE")
@click.argument("student_identifier", metavar="STUDENT")
@click.option("--clear", is_flag=True, help="Remove the excusal.")
@reason_option
@actor_option
@database_option
@course_option
def excuse(*, exercise_name: str, student_identifier: str, clear: bool, database_url: str, course: Course) -> None:
    """Leave EXERCISE out of STUDENT's total."""
    exercise = course.find_exercise(exercise_name)
    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        student = find_student(connection, student_identifier)
        old_total = _format_total(connection, course, student.id)
        excuse_student(connection, exercise, student, None if clear else current_reason.get())
        new_total = _format_total(connection, course, student.id)
    state = "no longer excused" if clear else "excused"
    click.echo(f"{exercise.name}, {student.display_id}: {state}. Total: {old_total} -> {new_total}.")


def _format_total(connection: Connection, course: Course, student_id: int) -> str:
    percent = get_term_grades(connection, course.exercises, time.time(), [student_id]).compute_total(student_id).percent
    return "none" if percent is None else f"{format_score(percent)}%"

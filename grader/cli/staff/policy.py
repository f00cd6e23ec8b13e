"""`grader deadline`, `grader extend` and `grader override`."""

import click

from grader.classroom.course_binding import open_gradebook
from grader.classroom.grade_remarks import format_grade
from grader.classroom.gradebook.dates import format_time, parse_time, parse_timezone
from grader.classroom.gradebook.policy import MAX_GRACE_MINUTES, MAX_LATE_DAYS, AttemptSelection, get_policy
from grader.classroom.gradebook.students import find_student
from grader.classroom.policies import (
    PolicyChanges,
    extend_deadline,
    list_extended_deadlines,
    override_grade,
    parse_override_score,
    update_policy,
)
from grader.cli.staff.options import actor_option, course_option, database_option, reason_option
from grader.course.catalog import Course

_UNLIMITED_LATE_DAYS = "any"


def _parse_percentage(text: str) -> float:
    return float(text.removesuffix("%").replace(",", "."))


def _parse_late_days(text: str) -> int | str:
    return text if text == _UNLIMITED_LATE_DAYS else click.IntRange(0, MAX_LATE_DAYS)(int(text))


@click.command()
@click.argument("exercise_name", metavar="EXERCISE")
@click.argument("due_words", metavar="[WHEN]...", nargs=-1)
@click.option(
    "--tz",
    "timezone",
    metavar="ZONE",
    help="A time zone, such as Europe/Berlin. Default: that of the latest deadline, or else the system's.",
)
@click.option(
    "--penalty", type=_parse_percentage, metavar="PERCENT", help="The deduction per started late day. Default: 100."
)
@click.option(
    "--grace",
    "grace_minutes",
    type=click.IntRange(0, MAX_GRACE_MINUTES),
    metavar="MINUTES",
    help="How long after the deadline an attempt is still on time. Default: 0.",
)
@click.option(
    "--late-days",
    "max_late_days",
    type=_parse_late_days,
    metavar="N|any",
    help="An attempt that is more than N days late earns no credit. Default: any.",
)
@click.option(
    "--count",
    "attempt_selection",
    type=click.Choice([selection.value for selection in AttemptSelection]),
    help="Which attempt gives the grade. Default: best.",
)
@click.option("--clear", is_flag=True, help="Remove the deadline.")
@reason_option
@actor_option
@database_option
@course_option
def deadline(
    *,
    exercise_name: str,
    due_words: tuple[str, ...],
    timezone: str | None,
    penalty: float | None,
    grace_minutes: int | None,
    max_late_days: int | str | None,
    attempt_selection: str | None,
    clear: bool,
    database_url: str,
    course: Course,
) -> None:
    """Set EXERCISE's deadline to WHEN, such as "2030-03-05 23:59". An omitted option keeps its stored value.

    With nothing to set, show the deadline and its extensions.
    """
    exercise, due_text = course.find_exercise(exercise_name), " ".join(due_words)
    if due_text and clear:
        raise click.UsageError("Give a date or --clear, not both.")
    changes = _build_policy_changes(timezone, penalty, grace_minutes, max_late_days, attempt_selection)
    if due_text:
        parse_time(due_text, "UTC")  # Reject an invalid date before a gradebook is created.
    has_changes = bool(due_text or changes or clear)
    with (
        open_gradebook(database_url, course, create=has_changes) as gradebook,
        gradebook.write() if has_changes else gradebook.read() as connection,
    ):
        old_policy = get_policy(connection, exercise.name)
        policy = update_policy(connection, exercise.name, changes, due_text=due_text, clear_deadline=clear)
        extended_deadlines = list_extended_deadlines(connection, exercise.name)
    click.echo(f"{exercise.name}: {policy.format_summary()}")
    if policy != old_policy:
        click.echo(f"Previously: {old_policy.format_summary()}")
    if due_text and not policy.get_credit_fraction(1):
        click.echo("Late work is still stored and graded. For partial credit, give --penalty, such as --penalty 10.")
    for extension in extended_deadlines:
        due_time = format_time(extension.due_at, policy.timezone)
        click.echo(f"  {extension.student.display_id} has until {due_time}. {extension.reason}".rstrip())


def _build_policy_changes(
    timezone: str | None,
    penalty: float | None,
    grace_minutes: int | None,
    max_late_days: int | str | None,
    attempt_selection: str | None,
) -> PolicyChanges:
    changes = PolicyChanges()
    if timezone:
        changes["timezone"] = parse_timezone(timezone)
    if penalty is not None:
        changes["penalty"] = penalty
    if grace_minutes is not None:
        changes["grace_minutes"] = grace_minutes
    if max_late_days is not None:
        changes["max_late_days"] = None if max_late_days == _UNLIMITED_LATE_DAYS else int(max_late_days)
    if attempt_selection is not None:
        changes["attempt_selection"] = AttemptSelection(attempt_selection)
    return changes


@click.command()
@click.argument("exercise_name", metavar="EXERCISE")
@click.argument("student_identifier", metavar="STUDENT")
@click.argument("due_words", metavar="[WHEN]...", nargs=-1)
@click.option("--reason", default="", help="A note to store with the extension.")
@click.option("--clear", is_flag=True, help="Remove the extension.")
@actor_option
@database_option
@course_option
def extend(
    *,
    exercise_name: str,
    student_identifier: str,
    due_words: tuple[str, ...],
    reason: str,
    clear: bool,
    database_url: str,
    course: Course,
) -> None:
    """Extend STUDENT's deadline to WHEN: a date, or a duration after the deadline such as 2d or 36h."""
    if bool(due_words) == clear:
        raise click.UsageError("Give either a date, a duration such as 2d, or --clear.")
    exercise = course.find_exercise(exercise_name)
    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        student = find_student(connection, student_identifier)
        change = extend_deadline(connection, exercise, student, None if clear else " ".join(due_words), reason)
        timezone = get_policy(connection, exercise.name).timezone
    old_text, new_text = _format_deadline(change.old_due_at, timezone), _format_deadline(change.new_due_at, timezone)
    click.echo(f"{exercise.name}: {student.display_id} has {new_text}. Previously: {old_text}.")


def _format_deadline(due_at: float | None, timezone: str) -> str:
    return f"until {format_time(due_at, timezone)}" if due_at else "no deadline"


# Otherwise a SCORE of -5 would be reported as an unknown option.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("exercise_name", metavar="EXERCISE")
@click.argument("student_identifier", metavar="STUDENT")
@click.argument("score_text", metavar="[SCORE]", required=False)
@click.option("--reason", default="", help="Required with SCORE. It is stored, and is not shown to the student.")
@click.option("--clear", is_flag=True, help="Remove the override, so that the attempts give the grade.")
@actor_option
@database_option
@course_option
def override(
    *,
    exercise_name: str,
    student_identifier: str,
    score_text: str | None,
    reason: str,
    clear: bool,
    database_url: str,
    course: Course,
) -> None:
    """Set STUDENT's final grade to SCORE. No later attempt, penalty or regrade changes it."""
    if score_text and score_text.startswith("--"):
        raise click.NoSuchOption(score_text)
    score = None if score_text is None else parse_override_score(score_text)
    if (score is not None) == clear:
        raise click.UsageError("Give either a score with --reason, or --clear.")
    if score is not None and not reason.strip():
        raise click.UsageError("An override needs --reason.")
    exercise = course.find_exercise(exercise_name)
    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        student = find_student(connection, student_identifier)
        change = override_grade(connection, exercise, student, score, reason)
    change_text = f"{format_grade(change.old_grade)} -> {format_grade(change.new_grade)}"
    click.echo(f"{exercise.name}, {student.display_id}: {change_text}.")
    if change.old_grade and change.old_grade.override:
        click.echo(f"The previous override's reason was: {change.old_grade.override.reason}")

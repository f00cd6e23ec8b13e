"""`grader log`."""

import json

import click

from grader.classroom.course_binding import open_gradebook
from grader.classroom.gradebook.dates import format_time
from grader.classroom.gradebook.events import Event, list_events
from grader.classroom.gradebook.policy import get_latest_timezone
from grader.classroom.gradebook.students import find_student
from grader.cli.staff.options import course_option, database_option
from grader.common.escaping import escape_to_single_line
from grader.course.catalog import Course


@click.command()
@click.option("--exercise", "exercise_name", metavar="EXERCISE", help="Show only the events that name this exercise.")
@click.option("--student", "student_identifier", metavar="STUDENT", help="Show only the events that name this student.")
@click.option("--json", "as_json", is_flag=True, help="Print each event as one line of JSON.")
@database_option
@course_option
def log(
    *, exercise_name: str | None, student_identifier: str | None, as_json: bool, database_url: str, course: Course
) -> None:
    """Show who changed a grade, a date, the roster or the staff, when and why. The oldest change is first."""
    exercise_name = course.find_exercise(exercise_name).name if exercise_name else None
    with open_gradebook(database_url, course) as gradebook, gradebook.read() as connection:
        student_id = find_student(connection, student_identifier).id if student_identifier else None
        events = list_events(connection, exercise_name=exercise_name, student_id=student_id)
        timezone = get_latest_timezone(connection) or "UTC"
    if not events:
        click.echo("No change is logged.", err=True)
    for event in events:
        click.echo(json.dumps(event.to_dict()) if as_json else _format_event(event, timezone))


def _format_event(event: Event, timezone: str) -> str:
    subject = " ".join(filter(None, (event.action, event.exercise_name, event.student_display_id)))
    line = f"{format_time(event.created_at, timezone)}  {event.actor}  {subject}: {event.description}"
    return escape_to_single_line(f"{line} Reason: {event.reason}" if event.reason else line)

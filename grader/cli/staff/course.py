"""`grader course`, which shows or replaces the course that a gradebook remembers."""

from pathlib import Path

import click

from grader.classroom.course_binding import get_course_record, set_course
from grader.classroom.course_record import CourseRecord
from grader.classroom.gradebook.database import Gradebook
from grader.cli.staff.options import actor_option, database_option, reason_option
from grader.common.escaping import escape_to_single_line
from grader.course.catalog import Course


@click.group()
def course() -> None:
    """Show or change the course that the gradebook belongs to."""


@course.command("show")
@database_option
def show_course(database_url: str) -> None:
    """Show the course that commands use without --course."""
    with Gradebook(database_url) as gradebook:
        click.echo(f"Course: {_format_record(get_course_record(gradebook))}.")


@course.command("set")
@click.argument("directory", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--built-in", "use_builtin", is_flag=True, help="Use the built-in course.")
@reason_option
@actor_option
@database_option
def replace_course(*, directory: Path | None, use_builtin: bool, database_url: str) -> None:
    """Declare that DIRECTORY is the gradebook's course, for example after it was both moved and edited."""
    if (directory is not None) == use_builtin:
        raise click.UsageError("Give either a directory or --built-in.")
    with Gradebook(database_url) as gradebook:
        old_text = _format_record(get_course_record(gradebook))
        set_course(gradebook, Course(directory))
        click.echo(f"Course: {old_text} -> {_format_record(get_course_record(gradebook))}. No grade was changed.")


def _format_record(record: CourseRecord | None) -> str:
    return escape_to_single_line(record.format_location()) if record else "none"

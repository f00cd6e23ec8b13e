"""`grader status` and `grader dismiss`."""

import json

import click
from click.core import ParameterSource

from grader.classroom.course_binding import open_gradebook
from grader.cli.staff.options import actor_option, course_option, database_option
from grader.common.escaping import escape_to_single_line
from grader.common.formatting import format_count
from grader.course.catalog import Course
lazy from grader.classroom.open_items.items import OpenItem
lazy from grader.classroom.open_items.listing import dismiss_items, list_open_items, reopen_items
lazy from grader.classroom.results import list_started_exercises


@click.command()
@click.argument("exercise_name", metavar="[EXERCISE]", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print each item as one line of JSON.")
@database_option
@course_option
def status(*, exercise_name: str | None, as_json: bool, database_url: str, course: Course) -> None:
    """List everything that needs a decision, with the command that resolves it."""
    with open_gradebook(database_url, course) as gradebook, gradebook.read() as connection:
        exercises = (
            [course.find_exercise(exercise_name)] if exercise_name else list_started_exercises(connection, course)
        )
        items = list_open_items(connection, exercises)
    shared_options = _list_shared_options(gradebook.name)
    for item in items:
        click.echo(json.dumps(item.to_dict(shared_options)) if as_json else _format_item(item, shared_options))
    click.echo(f"{format_count(len(items), 'open item')}." if items else "Nothing needs a decision.", err=as_json)


def _list_shared_options(gradebook_name: str) -> list[str]:
    """Return the options of this command that the printed commands need too."""
    is_given = click.get_current_context().get_parameter_source("database_url") == ParameterSource.COMMANDLINE
    return ["--db", gradebook_name] if is_given else []


def _format_item(item: OpenItem, shared_options: list[str]) -> str:
    subject = f"{item.exercise}, {item.student.display_id}" if item.student else item.exercise or "Roster"
    lines = [f"{subject} ({item.kind}): {item.message}"]
    if item.command:
        lines.append(f"    {item.command.format_for_shell(shared_options)}")
    lines.append(f"    {item.dismiss_command.format_for_shell(shared_options)}")
    return "\n".join(map(escape_to_single_line, lines))


@click.command()
@click.argument("item_ids", metavar="ITEM...", nargs=-1, required=True)
@click.option("--reason", default="", help="Why. Only staff see it.")
@click.option("--clear", is_flag=True, help="Open each dismissed ITEM again.")
@actor_option
@database_option
@course_option
def dismiss(*, item_ids: tuple[str, ...], reason: str, clear: bool, database_url: str, course: Course) -> None:
    """Accept each ITEM of `grader status` as it is. No grade changes."""
    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        if clear:
            reopen_items(connection, item_ids, reason)
        else:
            dismiss_items(connection, list_started_exercises(connection, course), item_ids, reason)
    click.echo(f"{'Reopened' if clear else 'Dismissed'} {format_count(len(set(item_ids)), 'item')}.")

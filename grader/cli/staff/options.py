"""Options that the staff commands share."""

from pathlib import Path

import click

from grader.classroom.attribution import Actor, Interface, current_actor, current_reason
from grader.classroom.course_binding import select_course
from grader.cli.options import create_course_option
from grader.course.catalog import Course


def _load_course(context: click.Context, parameter: click.Parameter, course_directory: Path | None) -> Course:
    is_dry_run = context.params.get("dry_run") is True
    return select_course(context.params["database_url"], course_directory, is_dry_run=is_dry_run)


def _set_actor(context: click.Context, parameter: click.Parameter, email: str | None) -> None:
    if email is not None:
        context.with_resource(current_actor.set(Actor(email, Interface.CLI, needs_staff_lookup=True)))


def _set_reason(context: click.Context, parameter: click.Parameter, reason: str) -> None:
    context.with_resource(current_reason.set(reason))


# Every command that changes the gradebook has these two options, or a --reason of its own. The log reads them.
actor_option = click.option(
    "--as",
    metavar="EMAIL",
    envvar="GRADER_STAFF",
    callback=_set_actor,
    expose_value=False,
    help="The staff member whom the log names. Default: your user name on this system.",
)
reason_option = click.option(
    "--reason", default="", callback=_set_reason, expose_value=False, help="Why. It is logged, and only staff see it."
)
course_option = create_course_option(
    _load_course, "A directory of exercises, which the gradebook remembers. Default: that one, or the built-in course."
)
database_option = click.option(
    "--db",
    "database_url",
    metavar="PATH|URL",
    envvar="GRADER_DB",
    default="gradebook.db",
    show_default=True,
    is_eager=True,  # The callback of --course needs this value.
    help="The gradebook: a path or a database URL.",
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1), help="Number of submissions to grade in parallel. Default: one per core."
)
sandbox_option = click.option(
    "--sandbox/--no-sandbox", default=True, help="Without the sandbox, student code runs with your permissions."
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Grade on the Dask cluster that has this scheduler."
)

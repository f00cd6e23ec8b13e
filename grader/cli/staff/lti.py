"""`grader lti` and its subcommands."""

import json
from typing import Any

import click

from grader.classroom.course_binding import open_gradebook
from grader.classroom.gradebook.lti_deliveries import list_line_items
from grader.classroom.gradebook.lti_platforms import Platform, link_course, list_platforms, remove_platform
from grader.classroom.gradebook.students import find_student
from grader.classroom.lti.claims import DEEP_LINK_PATH, JWKS_PATH, LAUNCH_PATH, LOGIN_PATH
from grader.classroom.lti.members import match_user
from grader.classroom.lti.outbox import list_pending_scores
from grader.cli.staff.options import actor_option, course_option, database_option, reason_option
from grader.common.escaping import escape_to_single_line
from grader.course.catalog import Course
from grader.learner.server_address import validate_server_url
lazy from grader.classroom.lti import registration

_REQUIRED_VALUES = ("issuer", "client_id", "auth_url", "token_url", "jwks_url")


def _validate_text(context: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    if value is not None and not (value.strip() and value.isprintable()):
        raise click.BadParameter(f"{value!r} is empty or has a control character.")
    return value and value.strip()


platform_argument = click.argument("platform_id", metavar="PLATFORM", type=click.IntRange(1, 2**31 - 1))
deployment_option = click.option(
    "--deployment-id", callback=_validate_text, help="The tool's deployment id in the LMS."
)


@click.group()
def lti() -> None:
    """Connect the server to an LMS, for sign-in, the roster and grades."""


@lti.command("add")
@click.argument("server_url")
@click.option("--issuer", callback=_validate_text, help="The LMS's platform id.")
@click.option("--client-id", callback=_validate_text, help="The id that the LMS gave this tool.")
@click.option("--auth-url", callback=_validate_text, help="The LMS's authentication request URL.")
@click.option("--token-url", callback=_validate_text, help="The LMS's access token URL.")
@click.option("--jwks-url", callback=_validate_text, help="The LMS's public key set URL.")
@click.option("--token-audience", callback=_validate_text, help="The audience of token requests. Default: --token-url.")
@deployment_option
@reason_option
@actor_option
@database_option
@course_option
def add_registration(server_url: str, database_url: str, course: Course, **values: Any) -> None:
    """Print what the LMS's administrator needs, or register an LMS from its values.

    SERVER_URL is the address at which browsers and the LMS reach `grader serve`.
    """
    server_url, has_values = validate_server_url(server_url), any(values.values())
    missing_options = [f"--{name.replace('_', '-')}" for name in _REQUIRED_VALUES if not values[name]]
    if has_values and missing_options:
        raise click.UsageError(f"To register from the LMS's values, also give {', '.join(missing_options)}.")
    with open_gradebook(database_url, course, create=True) as gradebook, gradebook.write() as connection:
        public_pem = registration.ensure_key_pair(connection).public_pem
        if has_values:
            platform = registration.register_platform(connection, Platform(server_url=server_url, **values))
            click.echo(f"Registered {platform.issuer} as platform {platform.id}. Its settings in the LMS must be:")
        else:
            registration_url = registration.create_registration_url(connection, server_url)
            click.echo(
                "For dynamic registration, give the LMS's administrator this secret URL. It works once, within "
                f"{registration.REGISTRATION_LIFETIME_DAYS} days, while `grader serve` is running:\n\n"
                f"  {registration_url}\n\n"
                "Or give them these settings, and run this command again with the LMS's values (see --help):"
            )
    click.echo(
        f"\n  Tool URL and redirect URI: {server_url}{LAUNCH_PATH}\n"
        f"  Login URL:                 {server_url}{LOGIN_PATH}\n"
        f"  Deep linking URL:          {server_url}{DEEP_LINK_PATH}\n"
        f"  Public key set URL:        {server_url}{JWKS_PATH}\n"
        "  Services:                  send scores, read line items, read members\n"
        "  Privacy:                   share names and emails\n\n"
        f"If the LMS cannot fetch the key set, give it the public key:\n\n{public_pem}\n"
        "Then open the tool as an instructor of your course. It shows the `grader lti link` command to run."
    )


@lti.command("link")
@platform_argument
@click.option("--context-id", required=True, callback=_validate_text, help="The course's id in the LMS's launches.")
@deployment_option
@reason_option
@actor_option
@database_option
@course_option
def link_context(
    platform_id: int, context_id: str, deployment_id: str | None, database_url: str, course: Course
) -> None:
    """Accept launches from one course of PLATFORM. Its instructors become instructors of this server."""
    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        link_course(connection, platform_id, context_id, deployment_id)
    click.echo(f"Platform {platform_id} is linked to the course {context_id}. Open the tool in the LMS again.")


@lti.command("match")
@platform_argument
@click.argument("user_id")
@click.argument("student_identifier", metavar="STUDENT")
@reason_option
@actor_option
@database_option
@course_option
def match_student(platform_id: int, user_id: str, student_identifier: str, database_url: str, course: Course) -> None:
    """Decide that the LMS's user USER_ID is STUDENT. `grader status` shows the users who need this."""
    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        student = find_student(connection, student_identifier)
        user = match_user(connection, platform_id, user_id, student)
    click.echo(escape_to_single_line(f"{user.format_identity()} now signs in as {student.display_id}."))


@lti.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print each platform as one line of JSON.")
@database_option
@course_option
def print_platforms(*, as_json: bool, database_url: str, course: Course) -> None:
    """List the registered platforms, with their courses, linked exercises and undelivered grades."""
    with open_gradebook(database_url, course) as gradebook, gradebook.read() as connection:
        summaries = [
            {
                "platform": platform.id,
                "issuer": platform.issuer,
                "client_id": platform.client_id,
                "deployment_id": platform.deployment_id,
                "context_id": platform.context_id,
                "exercises": sorted({item.exercise for item in list_line_items(connection, platform.id)}),
                "pending_grades": len(list_pending_scores(connection, platform.id, course.exercises)),
            }
            for platform in list_platforms(connection)
        ]
    if not summaries:
        click.echo("No LMS is registered. `grader lti add` registers one.", err=True)
    for summary in summaries:
        click.echo(json.dumps(summary) if as_json else _format_summary(summary))


def _format_summary(summary: dict[str, Any]) -> str:
    course_text = f"course {summary['context_id']}" if summary["context_id"] else "no linked course"
    return escape_to_single_line(
        f"{summary['platform']}  {summary['issuer']}, client {summary['client_id']}, {course_text}. "
        f"Exercises: {', '.join(summary['exercises']) or 'none'}. Grades to send: {summary['pending_grades']:,}."
    )


@lti.command("remove")
@platform_argument
@reason_option
@actor_option
@database_option
@course_option
def remove_registration(platform_id: int, database_url: str, course: Course) -> None:
    """Stop accepting launches from PLATFORM, and sending grades to it. Students and their grades are kept."""
    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        platform = remove_platform(connection, platform_id)
    click.echo(f"{platform.issuer} was removed. `grader staff list` shows the accounts that its launches created.")

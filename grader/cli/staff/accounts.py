"""`grader staff` and its subcommands."""

import json
import sys

import click

from grader.classroom.course_binding import open_gradebook
from grader.classroom.gradebook.staff import Role, add_staff_member, list_staff_members, remove_staff_member
from grader.cli.staff.options import actor_option, course_option, database_option, reason_option
from grader.common.escaping import escape_to_single_line
from grader.course.catalog import Course


@click.group()
def staff() -> None:
    """Manage the accounts with which instructors and TAs sign in to the server."""


@staff.command("add")
@click.argument("email")
@click.option("--role", required=True, type=click.Choice([role.value for role in Role]), help="The account's role.")
@click.option("--section", help="Limit a TA to the students of this section of the roster.")
@reason_option
@actor_option
@database_option
@course_option
def add_account(email: str, role: str, section: str | None, database_url: str, course: Course) -> None:
    """Create an account for EMAIL, and print its password, which cannot be shown again."""
    with open_gradebook(database_url, course, create=True) as gradebook, gradebook.write() as connection:
        member, password = add_staff_member(connection, email, Role(role), section)
        # Printing precedes the commit, so that a failure to print stores no password that was never shown.
        click.echo(escape_to_single_line(f"Added {member.email} as {member.format_role()}."))
        click.echo(f"Sign in as {member.email} with this password, shown only once: {password}")
        sys.stdout.flush()


@staff.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print each account as one line of JSON.")
@database_option
@course_option
def print_accounts(*, as_json: bool, database_url: str, course: Course) -> None:
    """List the named accounts, with their roles and sections."""
    with open_gradebook(database_url, course) as gradebook, gradebook.read() as connection:
        members = list_staff_members(connection)
    if not members:
        click.echo("There are no named accounts. `grader staff add` creates one.", err=True)
    for member in members:
        line = escape_to_single_line(f"{member.email:32} {member.format_role()}")
        click.echo(json.dumps(member.to_dict()) if as_json else line)


@staff.command("remove")
@click.argument("email")
@reason_option
@actor_option
@database_option
@course_option
def remove_account(email: str, database_url: str, course: Course) -> None:
    """Delete the account of EMAIL, and end its sessions."""
    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        member = remove_staff_member(connection, email)
    click.echo(f"{member.email} was removed, and is signed out everywhere.")

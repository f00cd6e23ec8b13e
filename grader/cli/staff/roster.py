"""`grader roster` and its subcommands."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from grader.classroom.course_binding import open_gradebook
from grader.classroom.enrollment import (
    enroll_students,
    find_students,
    format_roster_csv,
    format_tokens_csv,
    issue_missing_tokens,
    reassign_submitter,
    replace_student_tokens,
    revoke_student_tokens,
    sync_roster,
)
from grader.classroom.gradebook.drops import drop_students, restore_students
from grader.classroom.gradebook.merge import RosterDifference, RosterEntry, compare_roster, remove_student
from grader.classroom.gradebook.students import Student, find_student, list_dropped_students, list_students
from grader.classroom.gradebook.tokens import list_revoked_students, revoke_tokens
from grader.classroom.roster.reader import read_roster
from grader.cli.staff.options import actor_option, course_option, database_option, reason_option
from grader.common.escaping import escape_to_single_line
from grader.common.formatting import format_count
from grader.course.catalog import Course
from grader.errors import GraderError

_student_identifiers_argument = click.argument("student_identifiers", metavar="STUDENT...", nargs=-1, required=True)


@click.group()
def roster() -> None:
    """Import the roster, drop students and manage tokens."""


@roster.command("import")
@click.argument("roster_path", metavar="FILE", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--sheet", "sheet_name", help="The sheet to read, in a workbook that has several rosters.")
@click.option("--encoding", help="The encoding of a CSV file that is not Unicode or Windows-1252, such as cp1251.")
@click.option("--sync", is_flag=True, help="Also drop the students who are not in FILE, after showing who they are.")
@click.option("--yes", "is_confirmed", is_flag=True, help="With --sync, apply the changes without asking.")
@click.option("--dry-run", is_flag=True, is_eager=True, help="With --sync, only show the changes.")
@reason_option
@actor_option
@database_option
@course_option
def import_roster_file(
    *,
    roster_path: Path,
    sheet_name: str | None,
    encoding: str | None,
    sync: bool,
    is_confirmed: bool,
    dry_run: bool,
    database_url: str,
    course: Course,
) -> None:
    """Add or update the students in FILE: CSV, xlsx or an LMS export."""
    if dry_run and not sync:
        raise click.UsageError("--dry-run requires --sync.")
    entries, headings, notes = read_roster(roster_path, sheet_name, encoding)
    click.echo(f"Read {format_count(len(entries), 'row')} from the columns {', '.join(headings)}.")
    for note in notes:  # A skipped row explains a drop, so the notes precede the prompt.
        click.echo(note, err=True)
    with open_gradebook(database_url, course, create=not dry_run) as gradebook:
        with gradebook.read() as connection:
            difference = compare_roster(connection, entries)
        if sync:
            _print_difference(difference)
            if dry_run:
                return
            if any(difference) and not is_confirmed:
                _confirm_changes()
        with gradebook.write() as connection:
            summary = sync_roster(connection, entries, difference) if sync else enroll_students(connection, entries)
    if sync and (difference.absent_students or difference.returning_students):
        click.echo(f"{len(difference.absent_students):,} dropped and {len(difference.returning_students):,} restored.")
    click.echo(
        f"{summary.added_count:,} added and {summary.updated_count:,} updated: "
        f"the roster has {format_count(summary.roster_size, 'student')}."
    )
    if difference.returning_students and not sync:
        display_ids = ", ".join(student.display_id for student in difference.returning_students)
        click.echo(f"In the file, and still dropped: {display_ids}. See `grader roster restore`.", err=True)
    for submitter_key in summary.unmatched_keys:
        click.echo(f"The submission {submitter_key} matches no single student: see `grader roster link`.", err=True)


def _print_difference(difference: RosterDifference) -> None:
    rows_by_action: dict[str, Sequence[RosterEntry | Student]] = {
        "add": difference.new_entries,
        "restore": difference.returning_students,
        "drop": difference.absent_students,
    }
    for action, rows in rows_by_action.items():
        for row in rows:
            details = ", ".join(filter(None, (row.roster_id, row.name, row.email, row.section)))
            click.echo(escape_to_single_line(f"{action:8}{details}"))
    click.echo(", ".join(f"{len(rows):,} to {action}" for action, rows in rows_by_action.items()) + ".")


def _confirm_changes() -> None:
    with suppress(click.Abort):  # Raised at the end of the input, as in a script.
        if click.confirm("Apply these changes?"):
            return
    raise GraderError("Nothing was changed. To apply the changes without a prompt, add --yes.")


@roster.command("drop")
@_student_identifiers_argument
@reason_option
@actor_option
@database_option
@course_option
def drop_from_class(student_identifiers: tuple[str, ...], database_url: str, course: Course) -> None:
    """End the access of each STUDENT, and leave them out of exports, stats and status. Their work is kept."""
    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        students = find_students(connection, student_identifiers)
        drop_students(connection, students)
    display_ids = ", ".join(student.display_id for student in students)
    click.echo(f"Dropped {display_ids}. Their work is kept, and `grader roster restore` undoes this.")


@roster.command("restore")
@_student_identifiers_argument
@reason_option
@actor_option
@database_option
@course_option
def restore_to_class(student_identifiers: tuple[str, ...], database_url: str, course: Course) -> None:
    """Enroll each dropped STUDENT again, with the grades and the token that they had."""
    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        students = find_students(connection, student_identifiers)
        restore_students(connection, students)
    display_ids = ", ".join(student.display_id for student in students)
    click.echo(f"Restored {display_ids}, with the grades and any token that they had.")


@roster.command("list")
@click.option("--dropped", "show_dropped", is_flag=True, help="Print the dropped students instead.")
@database_option
@course_option
def print_roster(*, show_dropped: bool, database_url: str, course: Course) -> None:
    """Print the roster as CSV, followed by the submitters who are not on it."""
    with open_gradebook(database_url, course) as gradebook, gradebook.read() as connection:
        students = list_dropped_students(connection) if show_dropped else list_students(connection)
    click.echo(format_roster_csv(students).encode(), nl=False)


@roster.command("tokens")
@click.argument("student_identifiers", metavar="[STUDENTS]...", nargs=-1)
@reason_option
@actor_option
@database_option
@course_option
def print_new_tokens(student_identifiers: tuple[str, ...], database_url: str, course: Course) -> None:
    """Issue the missing tokens, and print them as CSV `email,token`. They cannot be shown again.

    With STUDENTS, replace their tokens instead, even if they were revoked.
    """
    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        if student_identifiers:
            issued_tokens, skipped_students = replace_student_tokens(connection, student_identifiers), []
        else:
            issued_tokens, skipped_students = issue_missing_tokens(connection), list_revoked_students(connection)
        # Printing precedes the commit, so that a failure to print stores no token that was never shown.
        click.echo(format_tokens_csv(issued_tokens).encode(), nl=False)
        sys.stdout.flush()
    if issued_tokens:
        hint = "A token cannot be shown again."
    else:
        hint = "To replace a lost token, name its student. To replace all, first run `grader roster revoke --all`."
    click.echo(f"Issued {format_count(len(issued_tokens), 'token')}. {hint}", err=True)
    if skipped_students:
        display_ids = ", ".join(student.display_id for student in skipped_students)
        click.echo(f"Revoked, and given no token: {display_ids}. Run `grader roster tokens STUDENT` for one.", err=True)


@roster.command("revoke")
@click.argument("student_identifiers", metavar="[STUDENTS]...", nargs=-1)
@click.option("--all", "revoke_all", is_flag=True, help="Revoke every token.")
@reason_option
@actor_option
@database_option
@course_option
def revoke_roster_tokens(
    *, student_identifiers: tuple[str, ...], revoke_all: bool, database_url: str, course: Course
) -> None:
    """Revoke the tokens of STUDENTS, who get new ones only from `grader roster tokens STUDENTS`.

    After --all, `grader roster tokens` issues new ones to everyone who was not revoked by name.
    """
    if bool(student_identifiers) == revoke_all:
        raise click.UsageError("Give either students or --all.")
    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        if revoke_all:
            revoked_count = revoke_tokens(connection, None)
        else:
            revoked_count = revoke_student_tokens(connection, student_identifiers)
    click.echo(f"Revoked {format_count(revoked_count, 'token')}.")


@roster.command("link")
@click.argument("submitter_key", metavar="WORK")
@click.argument("student_identifier", metavar="STUDENT")
@reason_option
@actor_option
@database_option
@course_option
def link_submission(submitter_key: str, student_identifier: str, database_url: str, course: Course) -> None:
    """Assign the submissions named WORK to STUDENT."""
    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        student = find_student(connection, student_identifier)
        old_students = reassign_submitter(connection, submitter_key, student)
    old_text = ", ".join(old_student.display_id for old_student in old_students) or "nobody on the roster"
    click.echo(f"{submitter_key} is now linked to {student.display_id}. Previously: {old_text}.")


@roster.command("remove")
@click.argument("student_identifier", metavar="STUDENT")
@reason_option
@actor_option
@database_option
@course_option
def remove_from_roster(student_identifier: str, database_url: str, course: Course) -> None:
    """Remove STUDENT from the roster. Their imported attempts are kept."""
    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        student = find_student(connection, student_identifier)
        remove_student(connection, student)
    click.echo(f"{student.display_id} was removed from the roster.")

"""The `grader` command. A subcommand's module is imported only when it runs, which keeps start-up fast."""

import importlib
import os
import sys
from pathlib import Path
from typing import NoReturn

import click

from grader import __version__
from grader.common.escaping import escape_control_characters
from grader.errors import GraderError

# Command name -> (its module in this package, its summary in `grader --help`).
COMMANDS = {
    "submit": ("submit", "Grade an exercise, or show your progress."),
    "init": ("author.workspace", "Create a workspace with stubs and handouts."),
    "grade": ("staff.grade", "Grade a class from a directory or an LMS download."),
    "regrade": ("staff.grade", "Grade stored attempts again and show what changed."),
    "status": ("staff.status", "List everything that needs a decision."),
    "dismiss": ("staff.status", "Accept an item of `status` as it is."),
    "imports": ("staff.records", "List or undo the runs of `grade`."),
    "attempts": ("staff.records", "List, void or restore single attempts."),
    "roster": ("staff.roster", "Import the class roster, drop students and manage tokens."),
    "staff": ("staff.accounts", "Add, list or remove instructor and TA accounts."),
    "log": ("staff.log", "Show who changed a grade, a date or the roster, and why."),
    "course": ("staff.course", "Show or change the course that the gradebook belongs to."),
    "assign": ("staff.term", "Put an exercise in the term, with its opening date and weight."),
    "policy": ("staff.term", "Set the term's slip days, and how many grades are dropped."),
    "deadline": ("staff.policy", "Set a deadline, its late policy and which attempt counts."),
    "extend": ("staff.policy", "Extend a deadline for one student."),
    "override": ("staff.policy", "Set one student's grade manually."),
    "adjust": ("staff.adjust", "Add or deduct points, with a comment for the student."),
    "excuse": ("staff.term", "Leave an exercise out of one student's total."),
    "requests": ("staff.adjust", "List or answer regrade requests."),
    "export": ("staff.results", "Export grades for a spreadsheet or an LMS."),
    "feedback": ("staff.results", "Write a feedback file for each student."),
    "stats": ("staff.results", "Show pass rates, common mistakes and who has not submitted."),
    "similar": ("staff.similar", "Rank pairs of submissions by similarity."),
    "release": ("author.packages", "Build the class kit, which contains no answers."),
    "gradescope": ("author.packages", "Build a Gradescope autograder."),
    "serve": ("staff.serve", "Run the class server and its web pages."),
    "lti": ("staff.lti", "Connect the server to an LMS with LTI 1.3."),
    "new": ("author.exercises", "Create an exercise from a template."),
    "stubs": ("author.exercises", "Generate the stubs from the reference solutions."),
    "verify": ("author.exercises", "Check that correct solutions pass and known mistakes fail."),
}
_MODULES_BY_EXTRA = {
    "class": "alembic bs4 dateutil fastapi jinja2 openpyxl pydantic pygments sqlalchemy starlette tzlocal uvicorn",
    "cluster": "dask distributed psycopg",
    "lti": "cryptography jwcrypto jwt pylti1p3",
}


class Commands(click.Group):
    """A command group that loads each entry of `COMMANDS` on first use."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module_name, _ = COMMANDS[cmd_name]
        command: click.Command = getattr(importlib.import_module(f"grader.cli.{module_name}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(command_name, summary) for command_name, (_, summary) in COMMANDS.items()])


@click.group(cls=Commands)
@click.version_option(__version__, message="%(prog)s %(version)s")
def root_command() -> None:
    """Grade numerical programming exercises."""


def main(arguments: list[str] | None = None, workspace_directory: str | None = None) -> None:
    """Run a command. An expected error prints one message and exits with status 2.

    `workspace_directory` is the directory of `submit.py`, if that script is the caller.
    """
    # The arrays are small and grading is parallelized across processes, so BLAS threads would only add overhead.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        root_command.main(arguments, prog_name="grader", obj=Path(workspace_directory) if workspace_directory else None)
    except ModuleNotFoundError as error:
        extra_name = _find_extra(error.name)
        if extra_name is None:
            raise
        _exit_with_error(
            f'This needs {error.name}. In the grader\'s source directory, run: pip install ".[{extra_name}]"'
        )
    except GraderError as error:
        _exit_with_error(str(error))
    except OSError as error:
        _exit_with_error(f"{error.filename}: {error.strerror}." if error.filename else str(error))


def _find_extra(module_name: str | None) -> str | None:
    """Return the name of the package extra that installs `module_name`."""
    return next((extra for extra, modules in _MODULES_BY_EXTRA.items() if module_name in modules.split()), None)


def _exit_with_error(message: str) -> NoReturn:
    click.echo(f"Error: {escape_control_characters(message)}", err=True)
    sys.exit(2)

"""The commands `grader export`, `grader feedback` and `grader stats`."""

import json
import sys
from pathlib import Path

import click

from grader.classroom.course_binding import open_gradebook
from grader.classroom.exports.feedback import export_feedback, validate_feedback_path
from grader.classroom.exports.grades import ExportFormat, export_grades, infer_export_format
from grader.classroom.exports.max_score import validate_max_score
from grader.classroom.exports.recognition import GRADE_EXPORT
from grader.classroom.gradebook.database_url import get_sqlite_path
from grader.classroom.gradebook.students import Student, list_students
from grader.classroom.results import get_results, list_started_exercises
from grader.classroom.stats import Stats, compute_stats
from grader.cli.staff.options import course_option, database_option
from grader.cli.staff.part_table import format_part_table
from grader.common.atomic_write import write_atomically
from grader.common.escaping import escape_to_single_line
from grader.common.formatting import format_count
from grader.course.catalog import Course
from grader.errors import GraderError
from grader.views.output_path import validate_output_file
lazy from grader.classroom.library_usage import count_library_users

_self_reported_option = click.option(
    "--self-reported", is_flag=True, help="Also count scores that the original course's clients reported."
)


@click.command("export")
@click.argument("exercise_name", metavar="[EXERCISE]", required=False)
@click.option(
    "--format",
    "export_format",
    type=click.Choice(ExportFormat, case_sensitive=False),
    help="Default: the format of the output file's extension, or else csv.",
)
@click.option(
    "-o", "--output", "output_path", type=click.Path(dir_okay=False, path_type=Path), help="Default: standard output."
)
@click.option(
    "--template",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A Canvas gradebook export or a Moodle grading worksheet to fill in.",
)
@click.option(
    "--column",
    "columns",
    metavar="HEADING",
    multiple=True,
    help="The assignment's column in the LMS. Default: the exercise's name. With no EXERCISE, repeat EXERCISE=HEADING.",
)
@_self_reported_option
@database_option
@course_option
def export(
    *,
    exercise_name: str | None,
    export_format: ExportFormat | None,
    output_path: Path | None,
    template: Path | None,
    columns: tuple[str, ...],
    self_reported: bool,
    database_url: str,
    course: Course,
) -> None:
    """Export the grades of EXERCISE, or those of the whole term and the totals if it is omitted."""
    exercise = course.find_exercise(exercise_name) if exercise_name else None
    if output_path == Path("-"):
        output_path = None
    export_format = export_format or infer_export_format(output_path)
    if output_path:
        database_path, input_paths = get_sqlite_path(database_url), [template] if template else []
        validate_output_file(output_path, GRADE_EXPORT, database_path=database_path, input_paths=input_paths)
    elif export_format is ExportFormat.XLSX and sys.stdout.isatty():
        raise GraderError("An xlsx workbook cannot be printed to a terminal. Specify a file, such as -o grades.xlsx.")

    with open_gradebook(database_url, course) as gradebook, gradebook.read() as connection:
        data, warnings = export_grades(
            connection, course, exercise, export_format, self_reported=self_reported, template=template, columns=columns
        )
    if output_path:
        write_atomically(output_path, data)
        _print_to_stderr([*warnings, f"Wrote {output_path}."])
    else:
        click.echo(data, nl=False)
        _print_to_stderr(warnings)


@click.command("feedback")
@click.argument("exercise_name", metavar="EXERCISE")
@click.option(
    "-o",
    "--output",
    "output_path",
    type=click.Path(path_type=Path),
    help="A directory or a .zip file. Default: feedback-EXERCISE/",
)
@_self_reported_option
@database_option
@course_option
def feedback(
    *, exercise_name: str, output_path: Path | None, self_reported: bool, database_url: str, course: Course
) -> None:
    """Write a feedback file for each student. The zip archive can be uploaded to Canvas or Moodle unchanged."""
    exercise = course.find_exercise(exercise_name)
    output_path = output_path or Path(f"feedback-{exercise.name}")
    validate_feedback_path(output_path, get_sqlite_path(database_url))
    with open_gradebook(database_url, course) as gradebook, gradebook.read() as connection:
        file_count, warnings = export_feedback(connection, exercise, output_path, self_reported=self_reported)
    _print_to_stderr(warnings)
    click.echo(f"Wrote {format_count(file_count, 'feedback file')} to {output_path}.")


@click.command("stats")
@click.argument("exercise_name", metavar="[EXERCISE]", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each exercise.")
@_self_reported_option
@database_option
@course_option
def stats(*, exercise_name: str | None, as_json: bool, self_reported: bool, database_url: str, course: Course) -> None:
    """Show pass rates, mistakes, libraries and who has not submitted, for EXERCISE or for all started exercises."""
    with open_gradebook(database_url, course) as gradebook, gradebook.read() as connection:
        students = list_students(connection)
        if exercise_name:
            exercises = [course.find_exercise(exercise_name)]
        else:
            exercises = list_started_exercises(connection, course)
        exercise_results = [
            get_results(connection, exercise, self_reported=self_reported, students=students) for exercise in exercises
        ]
        for results in exercise_results:
            validate_max_score(results)
        all_stats = [compute_stats(results, count_library_users(connection, results)) for results in exercise_results]
    if not exercise_results:
        _print_to_stderr(["Nothing has been graded yet."])
        return
    if as_json:
        click.echo("\n".join(json.dumps(exercise_stats.to_dict()) for exercise_stats in all_stats))
    else:
        click.echo("\n\n".join(map(_format_stats, all_stats)))
    _print_to_stderr([*results.list_warnings() for results in exercise_results])


def _print_to_stderr(messages: list[str]) -> None:
    for message in messages:
        click.echo(escape_to_single_line(message), err=True)


def _format_stats(exercise_stats: Stats) -> str:
    lines = [f"{exercise_stats.exercise} | {exercise_stats.title}"]
    if exercise_stats.graded_count:
        lines.append(
            f"{exercise_stats.graded_count:,} graded: "
            f"mean {exercise_stats.mean}, median {exercise_stats.median} of {exercise_stats.max_score}; "
            f"{exercise_stats.full_score_count:,} with full marks, {exercise_stats.late_count:,} late"
        )
        lines += ["", *format_part_table(exercise_stats.parts)]
    else:
        lines.append("0 graded")
    if library_counts := exercise_stats.library_counts:
        lines += ["", "Libraries used: " + ", ".join(f"{name} ({count:,})" for name, count in library_counts.items())]
    lines += _format_student_list("Not submitted", exercise_stats.not_submitted)
    lines += _format_student_list("Not on the roster", exercise_stats.not_on_roster)
    return "\n".join(lines)


def _format_student_list(heading: str, students: list[Student]) -> list[str]:
    if not students:
        return []
    lines = ["", f"{heading} ({len(students):,}):"]
    for student in students:
        unique_fields = dict.fromkeys((student.display_id, student.name, student.email))
        lines.append("  " + "  ".join(filter(None, unique_fields)))
    return lines

"""The commands that package a course: as a class kit, or as a Gradescope autograder."""

import time
from pathlib import Path
lazy import zipfile

import click
from click.core import ParameterSource

from grader.author.declaration_checks import check_kit_requirements
from grader.classroom.course_binding import open_gradebook
from grader.classroom.gradebook.database_url import get_sqlite_path
from grader.cli.options import course_option, notebooks_option
from grader.cli.staff import options as staff_options
from grader.course.catalog import Course, Exercise
from grader.distribution.bundle import write_zip
from grader.distribution.kit import (
    KitOptions,
    extract_certificates,
    generate_kit_files,
    list_omitted_files,
    validate_kit_destination,
    validate_public_modules,
    write_kit,
)
from grader.engine.answer_key.validation import refuse_on_error
from grader.engine.grading.exercise_gate import validate_exercise
from grader.errors import GraderError
from grader.learner.server_address import validate_server_url
from grader.views.output_path import OutputKind, validate_output_file
lazy from grader.classroom.assignments import list_open_exercises
lazy from grader.distribution.gradescope import generate_autograder_files


@click.command()
@click.argument("destination", type=click.Path(path_type=Path))
@click.argument("exercise_names", metavar="[EXERCISE]...", nargs=-1)
@click.option(
    "--server",
    "server_url",
    metavar="URL",
    help="The server that `python submit.py` submits to. Without it, the kit is for practice only.",
)
@click.option(
    "--cert",
    "certificate_path",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The server's certificate, as a PEM file.",
)
@notebooks_option
@staff_options.database_option
@staff_options.course_option
def release(
    *,
    destination: Path,
    exercise_names: tuple[str, ...],
    server_url: str | None,
    certificate_path: Path | None,
    has_notebooks: bool,
    database_url: str,
    course: Course,
) -> None:
    """Write the class kit to DESTINATION, a new directory or .zip file. The kit contains no answers.

    It has each EXERCISE or, by default, the exercises that are open in the gradebook.
    """
    if certificate_path and not (server_url or "").lower().startswith("https:"):
        raise click.UsageError("--cert requires an https:// --server.")
    validate_kit_destination(destination)
    options = KitOptions(
        server_url=validate_server_url(server_url) if server_url else None,
        certificate=extract_certificates(certificate_path) if certificate_path else None,
        has_notebooks=has_notebooks,
    )
    selected_exercises = _select_exercises(course, exercise_names, database_url)
    left_out_names = _find_unfit_exercises(selected_exercises)
    exercises = [exercise for exercise in selected_exercises if exercise.name not in left_out_names]
    for exercise in exercises:
        validate_public_modules(exercise, [selected.name for selected in selected_exercises])
    write_kit(generate_kit_files(exercises, options), destination)
    for path in list_omitted_files(exercises):
        click.echo(f"{path} is not in the kit. If students need it, move it into {path.parent / 'files'}.", err=True)
    server_notice = f"It submits to {server_url}." if server_url else "It has no server: practice only."
    left_out_clause = f", without {', '.join(left_out_names)}" if left_out_names else ""
    click.echo(f"Wrote {destination}{left_out_clause}. {server_notice}")
    if len(selected_exercises) < len(course.exercises):
        click.echo(f"It has only {', '.join(exercise.name for exercise in exercises)}.")


@click.command()
@click.argument("exercise_name", metavar="EXERCISE")
@click.option(
    "-o",
    "--output",
    "output_path",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The zip file to write.",
)
@course_option
def gradescope(exercise_name: str, output_path: Path, course: Course) -> None:
    """Write a Gradescope autograder for EXERCISE. It contains the answers, so do not share it with students."""
    exercise = course.find_exercise(exercise_name)
    output_kind = OutputKind("a Gradescope autograder", _is_autograder_archive)
    validate_output_file(output_path, output_kind, creates_parents=True)
    validate_exercise(exercise)
    write_zip(generate_autograder_files(exercise), output_path)
    click.echo(f"Wrote {output_path}. Upload it to an assignment worth {exercise.max_score} points.")


def _select_exercises(course: Course, exercise_names: tuple[str, ...], database_url: str) -> list[Exercise]:
    """Return the named exercises in the course's order or, without `exercise_names`, the open ones."""
    named_exercises = set(map(course.find_exercise, exercise_names))
    open_exercises = _list_open_exercises(course, database_url)
    if not named_exercises and not open_exercises:
        raise GraderError("No exercise is open yet. Name the exercises to release, or open one with `grader assign`.")
    exercises = [exercise for exercise in course.exercises if exercise in (named_exercises or open_exercises)]
    for exercise in exercises:
        if exercise not in open_exercises:
            click.echo(f"{exercise.name} is not open yet. Do not hand out this kit before it opens.", err=True)
    return exercises


def _list_open_exercises(course: Course, database_url: str) -> list[Exercise]:
    """Only the default gradebook may be absent: a mistyped --db must not release the whole course."""
    is_default = click.get_current_context().get_parameter_source("database_url") is ParameterSource.DEFAULT
    if is_default and (path := get_sqlite_path(database_url)) and not path.exists():
        return course.exercises
    with open_gradebook(database_url, course) as gradebook, gradebook.read() as connection:
        return list_open_exercises(connection, course.exercises, time.time())


def _find_unfit_exercises(exercises: list[Exercise]) -> list[str]:
    """Return the names of the `exercises` that cannot be released. Raise GraderError if none can."""
    problems = {}
    for exercise in exercises:
        try:
            validate_exercise(exercise)
            with refuse_on_error(exercise):
                check_kit_requirements(exercise)
        except GraderError as error:
            problems[exercise.name] = str(error)
    if len(problems) == len(exercises):
        raise GraderError("\n".join(problems.values()))
    for name, problem in problems.items():
        click.echo(f"{name} is left out of the kit. {problem}", err=True)
    return list(problems)


def _is_autograder_archive(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return {"run_autograder", "grader/__init__.py"} <= set(archive.namelist())
    except zipfile.BadZipFile:
        return False

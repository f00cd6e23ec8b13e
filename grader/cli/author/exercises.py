"""`grader verify`, `grader stubs` and `grader new`."""

import sys
from contextlib import closing
from pathlib import Path

import click

from grader.cli.options import course_option
from grader.common.paths import TEMPLATE_DIRECTORY_NAME
from grader.course.catalog import Course, Exercise
from grader.errors import GraderError
lazy from grader.author.scaffold import scaffold_exercise
lazy from grader.author.sharpness import format_sharpness, measure_sharpness
lazy from grader.author.verify import verify_exercise
lazy from grader.course.stubs import update_stubs
lazy from grader.engine.runner.launchers import create_local_launcher

_DIRECTORY = click.Path(file_okay=False, path_type=Path)
_MAX_MUTATION_SEED_COUNT = 3


@click.command()
@click.argument("exercise_names", metavar="[EXERCISE]...", nargs=-1)
@click.option("--seeds", "seed_count", type=click.IntRange(1), default=10, show_default=True, help="Seeds to try.")
@click.option(
    "--mutants/--no-mutants",
    "tests_mutants",
    default=True,
    show_default=True,
    help="Mutate the reference, and list the mutants that pass.",
)
@course_option
def verify(*, exercise_names: tuple[str, ...], seed_count: int, tests_mutants: bool, course: Course) -> None:
    """Check that correct answers pass, and that stubs, constants and known mistakes fail, on every seed."""
    has_problems = False
    with closing(create_local_launcher(warm=True)) as launcher:
        for exercise in _select_exercises(course, exercise_names):
            problems = verify_exercise(exercise, launcher, range(seed_count))
            sharpness = None
            if tests_mutants and not problems:
                try:
                    sharpness = measure_sharpness(exercise, range(min(seed_count, _MAX_MUTATION_SEED_COUNT)))
                except GraderError as error:
                    problems.append(str(error))
            click.echo(f"{exercise.name}: {'FAILED' if problems else 'ok'}")
            for problem in problems:
                click.echo(f"  - {problem}")
                has_problems = True
            if sharpness:
                click.echo("\n".join(format_sharpness(sharpness)))
    sys.exit(1 if has_problems else 0)


@click.command()
@click.argument("output_directory", metavar="[DIR]", type=_DIRECTORY, default=TEMPLATE_DIRECTORY_NAME)
@click.argument("exercise_names", metavar="[EXERCISE]...", nargs=-1)
@course_option
def stubs(output_directory: Path, exercise_names: tuple[str, ...], course: Course) -> None:
    """Write the stubs to DIR. A file that has been edited is not replaced."""
    for exercise in _select_exercises(course, exercise_names):
        for message in update_stubs(exercise, output_directory / exercise.name):
            click.echo(message)


@click.command()
@click.argument("name")
@click.option(
    "--course", "course_directory", type=_DIRECTORY, default="exercises", envvar="GRADER_COURSE", show_default=True
)
def new(name: str, course_directory: Path) -> None:
    """Create a working exercise called NAME in a course directory."""
    scaffold_exercise(course_directory, name)
    verify_command = f"grader verify {name} --course {course_directory}"
    click.echo(f"Created {course_directory / name}. Edit its files, then run `{verify_command}`.")


def _select_exercises(course: Course, exercise_names: tuple[str, ...]) -> list[Exercise]:
    return [course.find_exercise(name) for name in exercise_names] or course.exercises

"""`grader submit`, which is the command that `python submit.py` runs."""

import json
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from grader.cli.options import course_option
from grader.common.atomic_write import write_atomically
from grader.course.catalog import Course, Exercise
from grader.engine.runner.launchers import create_local_launcher
from grader.errors import GraderError
from grader.learner.practice import PracticeGrader, PracticeOptions, select_server
from grader.learner.progress import find_next_part, get_file_to_edit, record_progress
from grader.learner.workspace import find_solutions_path, format_path, read_solutions
from grader.report import Report, Status
from grader.views.output_path import JUNIT_REPORT, validate_output_file
from grader.views.table import render_table
lazy from grader.cli.overview import print_overview
lazy from grader.cli.update import update_kit
lazy from grader.learner.client import SubmissionClient, WithheldResult
lazy from grader.learner.demo import run_demo
lazy from grader.learner.server_address import ServerAddress
lazy from grader.learner.watch import watch_solutions
lazy from grader.views.junit import render_junit

_PATH_TYPE = click.Path(path_type=Path)


def _validate_junit_path(context: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
    if path:
        validate_output_file(path, JUNIT_REPORT)
    return path


@click.command()
@click.argument("exercise_name", metavar="[EXERCISE]", required=False)
@click.option(
    "--solutions",
    "explicit_solutions_path",
    type=_PATH_TYPE,
    help="The directory or file to grade. Default: solutions/, or else solutions_template/.",
)
@click.option("--part", "part_numbers", type=int, multiple=True, help="Grade only this part.")
@click.option("--seed", type=click.IntRange(0), help="Replay the inputs of an earlier run.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.option(
    "--junit",
    "junit_path",
    type=_PATH_TYPE,
    callback=_validate_junit_path,
    help="Also write the report to this file as JUnit XML.",
)
@click.option("--fail-under", "minimum_score", type=float, help="Exit with status 1 if the score is below this value.")
@click.option("--watch", is_flag=True, help="Grade again whenever a file is saved.")
@click.option("--local", is_flag=True, help="In a class kit: grade on practice cases, without submitting.")
@click.option("--update", is_flag=True, help="In a class kit: fetch new and corrected exercises. Your edits are kept.")
@click.option("--demo", is_flag=True, help="Run the exercise's demo, with plots, on your functions.")
@click.option("--out", "output_directory", type=_PATH_TYPE, help="With --demo: save the figures in this directory.")
@click.option(
    "--data",
    "original_data_directory",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="With --demo: the directory of the original course's data files.",
)
@course_option
@click.pass_obj
def submit(
    script_directory: Path | None,
    *,
    exercise_name: str | None,
    explicit_solutions_path: Path | None,
    part_numbers: tuple[int, ...],
    seed: int | None,
    as_json: bool,
    junit_path: Path | None,
    minimum_score: float | None,
    watch: bool,
    local: bool,
    update: bool,
    demo: bool,
    output_directory: Path | None,
    original_data_directory: Path | None,
    course: Course,
) -> None:
    """Grade EXERCISE, such as ex2. Without an exercise, show your progress and the next step."""
    workspace_directory = script_directory or Path.cwd()
    practice_options = PracticeOptions(local=local, watch=watch, part_numbers=part_numbers, seed=seed)
    has_grading_option = practice_options != PracticeOptions() or minimum_score is not None
    needs_exercise = has_grading_option or explicit_solutions_path or junit_path or demo
    _validate_option_combination(click.get_current_context().params, needs_exercise=bool(needs_exercise))
    if update:
        update_kit(workspace_directory)
        return
    if exercise_name is None:
        print_overview(workspace_directory, course, as_json=as_json)
        return

    exercise = course.find_exercise(exercise_name)
    solutions_path = find_solutions_path(workspace_directory, exercise, explicit_solutions_path)
    if demo:
        run_demo(exercise, read_solutions(solutions_path, exercise), output_directory, original_data_directory)
        return

    server_address = select_server(workspace_directory, practice_options)

    def output_report(report: Report) -> None:
        _print_report(report, exercise, solutions_path, as_json=as_json, clear_screen=watch)
        if junit_path:
            write_atomically(junit_path, render_junit([report]))
        record_progress(workspace_directory, report, is_submitted=server_address is not None)

    if server_address:
        report = _submit_to_server(server_address, exercise, solutions_path, as_json=as_json)
    else:
        report = _grade_locally(exercise, solutions_path, practice_options, output_report)
    if report:
        output_report(report)
        _exit_on_failure(report, minimum_score)


def _validate_option_combination(parameters: dict[str, Any], *, needs_exercise: bool) -> None:
    if (parameters["output_directory"] or parameters["original_data_directory"]) and not parameters["demo"]:
        raise click.UsageError("--out and --data require --demo.")
    if parameters["update"] and (parameters["exercise_name"] or parameters["as_json"] or needs_exercise):
        raise click.UsageError("--update takes no exercise and no other option.")
    if parameters["exercise_name"] is None and needs_exercise:
        raise click.UsageError(f"Name an exercise, such as {parameters['course'].exercise_names[0]}.")


def _submit_to_server(
    address: ServerAddress, exercise: Exercise, solutions_path: Path, *, as_json: bool
) -> Report | None:
    """If the result is withheld, print the server's notice and return None."""
    submission = read_solutions(solutions_path, exercise)
    result = SubmissionClient(address).submit_solutions(exercise, submission, format_path(solutions_path))
    if isinstance(result, WithheldResult):
        click.echo(json.dumps({"exercise": exercise.name, **result.to_dict()}) if as_json else result.notice)
        return None
    return result


def _grade_locally(
    exercise: Exercise, solutions_path: Path, options: PracticeOptions, output_report: Callable[[Report], None]
) -> Report | None:
    """In watch mode, pass each report to `output_report`, and return None at the end."""
    with closing(create_local_launcher(warm=options.watch)) as launcher:
        practice_grader = PracticeGrader(exercise, solutions_path, launcher, options)
        if not options.watch:
            return practice_grader.grade_solutions()
        watch_solutions(solutions_path, practice_grader.grade_solutions, output_report)
        return None


def _print_report(
    report: Report, exercise: Exercise, solutions_path: Path, *, as_json: bool, clear_screen: bool
) -> None:
    if as_json:
        click.echo(json.dumps({**report.to_dict(), "solutions": format_path(solutions_path)}))
        return
    if clear_screen:
        click.clear()
    seed_hint = "" if exercise.is_recorded else f" (--seed {report.seed})"
    click.echo(f"== {report.exercise} | {report.title}\n== Graded {format_path(solutions_path)}{seed_hint}")
    click.echo(render_table(report, color=True))
    next_part = find_next_part(report)
    if next_part and next_part.file:
        action = "write" if next_part.status == Status.MISSING else "fix"
        source_path = (
            solutions_path / get_file_to_edit(report, next_part) if solutions_path.is_dir() else solutions_path
        )
        click.echo(f"\nNext: {action} part {next_part.number}, in {format_path(source_path)}")


def _exit_on_failure(report: Report, minimum_score: float | None) -> None:
    if report.has_grader_error:
        raise GraderError(report.parts[0].feedback)
    if minimum_score is not None and report.score < minimum_score:
        sys.exit(1)

"""`python submit.py` without an exercise: the scores so far, the recorded grades and the next step."""

import json
from collections.abc import Iterable
from pathlib import Path

import click

from grader.common.formatting import format_score
from grader.course.catalog import Course, Exercise
from grader.errors import GraderError
from grader.learner.kit_version import format_outdated_note, is_known_outdated
from grader.learner.progress import (
    ExerciseProgress,
    ProgressStore,
    find_next_exercise,
    find_unsubmitted_exercise,
    get_next_stub_path,
)
from grader.learner.server_address import has_server_config, read_server_address
from grader.learner.workspace import format_path
lazy from grader.learner.server_queries import RecordedExercise, RecordedTerm, fetch_term

_MIN_NAME_WIDTH = 6
_PROGRESS_BAR_WIDTH = 10
_SCORE_COLUMN_WIDTH = _PROGRESS_BAR_WIDTH + len(" 100 / 100")


def print_overview(workspace_directory: Path, course: Course, *, as_json: bool) -> None:
    summaries = ProgressStore(workspace_directory).summarize_course(course)
    if as_json:
        term = _fetch_term(workspace_directory)
        for summary in summaries:
            recorded = term.documents.get(summary.exercise.name) if term else None
            click.echo(json.dumps({**summary.to_dict(), "recorded": recorded}))
        return
    is_kit = has_server_config(workspace_directory) or any(exercise.is_recorded for exercise in course.exercises)
    if is_kit:
        _print_kit_scores(summaries)
        if term := _fetch_term(workspace_directory):
            _print_term(term, course)
        _print_kit_next_step(workspace_directory, summaries, term)
        return
    for summary, heading in zip(summaries, _format_row_headings(summaries), strict=True):
        score_text = _format_score_bar(summary.best_score, summary.exercise)
        click.echo(f"{heading}  {score_text}")
    total_score = sum(summary.best_score for summary in summaries)
    total_max_score = sum(exercise.max_score for exercise in course.exercises)
    click.echo(f"\nTotal of best scores: {total_score} / {total_max_score}")
    click.echo(_format_next_function(workspace_directory, summaries) or "You have finished the course.")


def _print_kit_scores(summaries: list[ExerciseProgress]) -> None:
    headings = _format_row_headings(summaries)
    click.echo(f"{'':{len(headings[0])}}  {'Practice':{_SCORE_COLUMN_WIDTH}}  Submitted")
    for summary, heading in zip(summaries, headings, strict=True):
        exercise = summary.exercise
        practice_text = _format_score_bar(summary.practice_score, exercise)
        submitted_text = _format_score_bar(summary.submitted_score, exercise)
        click.echo(f"{heading}  {practice_text}  {submitted_text}")
    total_max_score = sum(summary.exercise.max_score for summary in summaries)
    practice_total = sum(summary.practice_score or 0 for summary in summaries)
    submitted_total = sum(summary.submitted_score or 0 for summary in summaries)
    click.echo(f"\nPractice total: {practice_total} / {total_max_score}. Practice runs earn no grade.")
    click.echo(f"Submitted from this directory: {submitted_total} / {total_max_score}, before any late penalty.")
    for summary in summaries:
        if is_known_outdated(summary.exercise):
            click.echo(format_outdated_note(summary.exercise))


def _fetch_term(workspace_directory: Path) -> RecordedTerm | None:
    try:
        address = read_server_address(workspace_directory)
        return fetch_term(address) if address else None
    except GraderError as error:
        click.echo(f"Your recorded grades are not shown. {error}", err=True)
        return None


def _print_term(term: RecordedTerm, course: Course) -> None:
    click.echo(f"\nRecorded on the server for {term.student}:")
    name_width = _get_name_width(term.exercises)
    for exercise in term.exercises.values():
        deadline = f"due {exercise.due_at:%a %Y-%m-%d %H:%M %Z}" if exercise.due_at else ""
        click.echo(
            f"{exercise.name:>{name_width}}  {_format_grade(exercise):{_SCORE_COLUMN_WIDTH}}  {deadline}".rstrip()
        )
        for note in exercise.notes:
            click.echo(f"{'':{name_width}}    {note}")
    if term.percent is not None:
        click.echo(f"Term total: {format_score(term.percent)}%.")
    if term.slip_days_left is not None:
        click.echo(f"Slip days left: {term.slip_days_left}.")
    if missing_names := [name for name in term.exercises if name not in course.exercise_names]:
        click.echo(f"Open, and not in this kit: {', '.join(missing_names)}. Run `python submit.py --update`.")
    click.echo()


def _format_grade(exercise: RecordedExercise) -> str:
    if exercise.score is not None:
        return f"{exercise.score} / {exercise.max_score}"
    if not exercise.attempt_scores:
        return "not submitted"
    return "submitted, withheld" if exercise.is_withheld else "submitted"


def _is_on_server(summary: ExerciseProgress, term: RecordedTerm | None) -> bool:
    """Return whether the server has an attempt that may be as good as the best local score."""
    recorded = term.exercises.get(summary.exercise.name) if term else None
    scores = recorded.attempt_scores if recorded else []
    return any(score is None or score >= summary.best_score for score in scores)


def _print_kit_next_step(
    workspace_directory: Path, summaries: list[ExerciseProgress], term: RecordedTerm | None
) -> None:
    next_function_text = _format_next_function(workspace_directory, summaries)
    unsubmitted = find_unsubmitted_exercise([summary for summary in summaries if not _is_on_server(summary, term)])
    if unsubmitted and has_server_config(workspace_directory):
        name = unsubmitted.exercise.name
        click.echo(f"Your best work on {name} has not been submitted from here. To submit: `python submit.py {name}`.")
    elif not next_function_text and unsubmitted:
        click.echo("You have passed every practice case. Hand in your solutions as your instructor asks.")
    elif not next_function_text and has_server_config(workspace_directory):
        click.echo("You have finished the course so far. `python submit.py --update` fetches any new exercise.")
    elif not next_function_text:
        click.echo("You have finished the course.")
    if next_function_text:
        click.echo(next_function_text)


def _format_next_function(workspace_directory: Path, summaries: list[ExerciseProgress]) -> str | None:
    summary = find_next_exercise(summaries)
    if summary is None:
        return None
    stub_path = get_next_stub_path(workspace_directory, summary)
    notebook_path = stub_path.with_name(f"{summary.exercise.name}.ipynb")
    location = f"{format_path(stub_path)} or {notebook_path.name}" if notebook_path.exists() else format_path(stub_path)
    return f"Next: write {summary.next_function} in {location}, then run `python submit.py {summary.exercise.name}`."


def _get_name_width(exercise_names: Iterable[str]) -> int:
    return max([_MIN_NAME_WIDTH, *map(len, exercise_names)])


def _format_row_headings(summaries: list[ExerciseProgress]) -> list[str]:
    """Return each exercise's name and title, padded to one width."""
    exercises = [summary.exercise for summary in summaries]
    name_width = _get_name_width(exercise.name for exercise in exercises)
    title_width = max(len(exercise.title) for exercise in exercises)
    return [f"{exercise.name:>{name_width}}  {exercise.title:{title_width}}" for exercise in exercises]


def _format_score_bar(score: int | None, exercise: Exercise) -> str:
    filled_width = min(_PROGRESS_BAR_WIDTH, round(_PROGRESS_BAR_WIDTH * (score or 0) / max(exercise.max_score, 1)))
    progress_bar = click.style("#" * filled_width, fg="green") + "." * (_PROGRESS_BAR_WIDTH - filled_width)
    return f"{progress_bar} {'-' if score is None else score:>3} / {exercise.max_score:<3}"

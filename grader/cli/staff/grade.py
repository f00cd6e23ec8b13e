"""`grader grade` and `grader regrade`."""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from grader.classroom.course_binding import open_gradebook
from grader.classroom.gradebook.database_url import get_sqlite_path, list_database_files
from grader.cli.staff.options import (
    actor_option,
    course_option,
    database_option,
    jobs_option,
    reason_option,
    sandbox_option,
    scheduler_option,
)
from grader.common.atomic_write import write_atomically
from grader.common.escaping import escape_to_single_line
from grader.common.formatting import format_count, format_score
from grader.course.catalog import Course
from grader.errors import GraderError
from grader.report import Report
from grader.views.output_path import JUNIT_REPORT, validate_output_file
lazy from grader.classroom.batch import BatchImport, ImportResult, ImportStatus, format_batch_summary
lazy from grader.classroom.class_download import read_downloads, validate_download
lazy from grader.classroom.gradebook.attempts import PartScore
lazy from grader.classroom.gradebook.grades import Grade
lazy from grader.classroom.gradebook.scratch_copy import copy_gradebook
lazy from grader.classroom.open_items.listing import format_open_item_count, list_open_items
lazy from grader.classroom.participants import apply_groups, apply_worksheet
lazy from grader.classroom.pool.grading_pool import GradingPool
lazy from grader.classroom.regrade import list_regrade_jobs, regrade_attempts
lazy from grader.classroom.stats import compute_part_stats
lazy from grader.cli.staff.part_table import format_part_table
lazy from grader.engine.grading import generate_seed
lazy from grader.engine.grading.exercise_gate import validate_exercise
lazy from grader.views.junit import render_junit

_SEED_RANGE = click.IntRange(0, 2**63 - 1)
_INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_MAX_PROGRESS_REDRAWS = 200


def _add_grading_options(command: Callable[..., None]) -> Callable[..., None]:
    json_option = click.option("--json", "as_json", is_flag=True, help="Print each report as one line of JSON.")
    gradebook_options = course_option, database_option, actor_option, reason_option
    for option in (*gradebook_options, scheduler_option, sandbox_option, jobs_option, json_option):
        command = option(command)
    return command


@contextmanager
def _show_progress(step_count: int, *, as_json: bool) -> Iterator[Callable[[], None]]:
    """Show a progress bar on stderr, and yield a function that advances it by one step."""
    with click.progressbar(
        length=step_count,
        label="Grading",
        show_pos=True,
        file=sys.stderr,
        hidden=not sys.stderr.isatty() or (as_json and sys.stdout.isatty()),
        update_min_steps=step_count // _MAX_PROGRESS_REDRAWS + 1,
    ) as progress_bar:
        yield partial(progress_bar.update, 1)


@click.command()
@click.argument("exercise_name", metavar="EXERCISE")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--worksheet", type=_INPUT_FILE, help="Moodle's grading worksheet, for times, drafts and group members.")
@click.option("--include-drafts", is_flag=True, help="Also grade the drafts that --worksheet lists.")
@click.option("--groups", "groups_path", type=_INPUT_FILE, help="Canvas's CSV of the group set, for group members.")
@click.option("--dry-run", is_flag=True, is_eager=True, help="Show results and pass rates, and record nothing.")
@click.option("--seed", type=_SEED_RANGE, help="Replay the inputs of an earlier run.")
@click.option(
    "--junit",
    "junit_path",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the reports as JUnit XML.",
)
@_add_grading_options
def grade(
    *,
    exercise_name: str,
    paths: tuple[Path, ...],
    worksheet: Path | None,
    include_drafts: bool,
    groups_path: Path | None,
    dry_run: bool,
    seed: int | None,
    junit_path: Path | None,
    as_json: bool,
    database_url: str,
    course: Course,
    **pool_options: Any,
) -> None:
    """Grade EXERCISE for a class, and record the attempts.

    Each of PATHS is an LMS download, or a directory with one entry per student.
    """
    exercise = course.find_exercise(exercise_name)
    if junit_path:
        validate_output_file(junit_path, JUNIT_REPORT, database_path=get_sqlite_path(database_url), input_paths=paths)
    hidden_paths = [*list_database_files(database_url), *(path.resolve() for path in paths)]
    with ExitStack() as stack:
        copy_path = Path(stack.enter_context(TemporaryDirectory(prefix="grader-")), "gradebook.db") if dry_run else None
        if copy_path:
            hidden_paths.append(copy_path.parent)
        # The pool is created first, so that it warms up while the database libraries are imported.
        pool = stack.push(GradingPool(course, hidden_paths=hidden_paths, **pool_options))
        run_seed = generate_seed() if seed is None else seed
        validate_exercise(exercise, run_seed)
        download = read_downloads(paths, exercise)
        validate_download(download.submissions, exercise)
        if worksheet:
            download = apply_worksheet(download, worksheet, include_drafts=include_drafts)
        if groups_path:
            download = apply_groups(download, groups_path)
        if copy_path:
            copy_gradebook(database_url, copy_path)
        with (
            pool,
            open_gradebook(str(copy_path or database_url), course, create=True) as gradebook,
            _show_progress(len(download.submissions), as_json=as_json) as advance_progress,
        ):
            batch = BatchImport(gradebook, exercise, download, run_seed, is_replay=seed is not None)
            output = _BatchOutput(advance_progress, as_json=as_json, keep_reports=junit_path is not None)
            batch.grade_submissions(pool, output.add_result)
            output.add_grades(batch.get_differing_grades(output.scores))
            with gradebook.read() as connection:
                open_items = list_open_items(connection, [exercise])
    if output.table_rows:
        click.echo("\n".join(line for row in output.table_rows.values() for line in row))
    if dry_run and output.table_rows:
        part_stats = [compute_part_stats(part, output.part_score_counts) for part in exercise.parts]
        click.echo("\n".join(["", *format_part_table(part_stats)]))
    recorded_text = "would be recorded" if dry_run else f"recorded in {gradebook.name} as import {batch.import_id}"
    messages = [
        *download.skip_messages,
        *output.warnings,
        *_format_unmatched_warnings(batch.list_unmatched_keys()),
        format_batch_summary(output.status_counts, recorded_text),
    ]
    if open_items and not dry_run:
        messages.append(format_open_item_count(len(open_items)))
    click.echo("\n".join(messages), err=True)
    if junit_path:
        write_atomically(junit_path, render_junit(output.reports))
    _check_status_counts(output.status_counts, exercise.name)


def _check_status_counts(status_counts: Counter[ImportStatus], exercise_name: str) -> None:
    if error_count := status_counts[ImportStatus.GRADER_ERROR]:
        raise GraderError(
            f"The grader failed on {format_count(error_count, 'submission')}. Run the same command again."
        )
    if status_counts[ImportStatus.UNATTEMPTED] == status_counts.total():
        raise GraderError(f"No submission is an attempt at {exercise_name}. Check the exercise and the path.")


class _BatchOutput:
    """Formats results in download order, although they arrive in order of completion."""

    def __init__(self, advance_progress: Callable[[], None], *, as_json: bool, keep_reports: bool) -> None:
        self.table_rows: dict[int, list[str]] = {}  # A result's line, then its notes. Keyed by submission index.
        self.scores: dict[int, int] = {}
        self.part_score_counts: Counter[PartScore] = Counter()
        self._submitter_keys: dict[int, str] = {}
        self.warnings: list[str] = []
        self.reports: list[Report] = []
        self.status_counts: Counter[ImportStatus] = Counter()
        self._advance_progress, self._as_json, self._keep_reports = advance_progress, as_json, keep_reports
        self._reorder_buffer: dict[int, ImportResult] = {}
        self._next_index = 0

    def add_result(self, result: ImportResult) -> None:
        self._advance_progress()
        self._reorder_buffer[result.submission_index] = result
        while self._next_index in self._reorder_buffer:
            self._emit_result(self._reorder_buffer.pop(self._next_index))
            self._next_index += 1

    def add_grades(self, grades: dict[int, Grade]) -> None:
        """Show `grades`, which are keyed by submission index, beside the scores that they differ from."""
        for index, grade in grades.items():
            if self._as_json:
                self.warnings.append(escape_to_single_line(f"{self._submitter_keys[index]}: {_format_grade(grade)}"))
            else:
                self.table_rows[index][0] += f"  ({_format_grade(grade)})"

    def _emit_result(self, result: ImportResult) -> None:
        self.status_counts[result.status] += 1
        if self._keep_reports:
            self.reports.append(result.report)
        if self._as_json:
            print(json.dumps(result.to_dict()), flush=True)

        submitter_key, notes = result.downloaded_submission.submitter_key, result.report.notes
        if not result.is_graded:
            self.warnings.append(escape_to_single_line(f"{submitter_key} has no score: {result.error_message}"))
            return
        index = result.submission_index
        self.scores[index], self._submitter_keys[index] = result.report.score, submitter_key
        self.part_score_counts.update(
            PartScore(part.number, part.score, part.status, part.mistake) for part in result.report.parts
        )
        if self._as_json:
            self.warnings += [escape_to_single_line(f"{submitter_key}: {note}") for note in notes]
        else:
            self.table_rows[index] = [
                _format_result_line(result),
                *(f"    {escape_to_single_line(note)}" for note in notes),
            ]


def _format_grade(grade: Grade) -> str:
    origin = "an override" if grade.override or not grade.attempt else f"attempt {grade.attempt.id}"
    clauses = [f"the grade is {format_score(grade.score)}", f"from {origin}"]
    if grade.penalty:
        clauses.append(f"{format_count(grade.days_late, 'day')} late")
    if grade.penalty and grade.slip_days:
        clauses.append(f"less {format_count(grade.slip_days, 'slip day')}")
    if grade.adjustment_points:
        clauses.append(f"adjusted by {format_score(grade.adjustment_points):+}")
    return ", ".join(clauses)


def _format_result_line(result: ImportResult) -> str:
    report, submission = result.report, result.downloaded_submission
    annotations = []
    if submission.is_late:
        annotations.append("marked late")
    elif submission.submitted_at:
        annotations.append(str(submission.submitted_at))
    part_numbers_by_cause = defaultdict(list)
    for part in report.parts:
        if not part.passed:
            part_numbers_by_cause[part.mistake or part.status].append(str(part.number))
    annotations += [f"{cause} in {', '.join(part_numbers)}" for cause, part_numbers in part_numbers_by_cause.items()]
    line = f"{report.student:30} {report.score:>4} / {report.max_score}  {'; '.join(annotations)}"
    return escape_to_single_line(line).rstrip()


def _format_unmatched_warnings(submitter_keys: list[str]) -> list[str]:
    warnings = [f"{key} matches no single student on the roster." for key in submitter_keys]
    if warnings:
        warnings.append("Unmatched submissions are kept. Assign each to its student with `grader roster link`.")
    return warnings


@click.command()
@click.argument("exercise_name", metavar="EXERCISE")
@click.argument("student_identifiers", metavar="[STUDENTS]...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Show what would change, without saving it.")
@click.option("--waiting", is_flag=True, help="Grade the attempts that are in the server's queue instead.")
@click.option("--seed", type=_SEED_RANGE, help="Generate the inputs from this seed. Default: each attempt's own seed.")
@_add_grading_options
def regrade(
    *,
    exercise_name: str,
    student_identifiers: tuple[str, ...],
    waiting: bool,
    dry_run: bool,
    seed: int | None,
    as_json: bool,
    database_url: str,
    course: Course,
    **pool_options: Any,
) -> None:
    """Regrade the stored attempts at EXERCISE, for STUDENTS or for all students, and show what changed."""
    exercise = course.find_exercise(exercise_name)
    with open_gradebook(database_url, course) as gradebook, gradebook.read() as connection:
        jobs = list_regrade_jobs(connection, exercise.name, student_identifiers, pending=waiting)
    if jobs:
        validate_exercise(exercise, jobs[0].attempt.seed if seed is None else seed)
    change_lines, error_messages = {}, []
    with (
        GradingPool(course, hidden_paths=list_database_files(database_url), **pool_options) as pool,
        open_gradebook(database_url, course) as gradebook,  # Reopened, so that the pool inherits no connection.
        _show_progress(len(jobs), as_json=as_json) as advance_progress,
        closing(regrade_attempts(gradebook, pool, jobs, seed, dry_run=dry_run)) as results,
    ):
        for result in results:
            advance_progress()
            attempt, report = result.attempt, result.report
            if as_json:
                print(json.dumps(result.to_dict()))
            if report.has_grader_error:
                error_messages.append(report.parts[0].feedback)
            elif change_line := result.format_change():
                change_lines[attempt.id] = change_line
    for attempt_id in sorted(change_lines):
        click.echo(change_lines[attempt_id], err=as_json)
    regraded_text = format_count(len(jobs) - len(error_messages), "attempt")
    change_verb = "would change" if dry_run else "changed"
    click.echo(f"{regraded_text} graded again; {len(change_lines):,} {change_verb}.", err=as_json)
    if error_messages:
        failed_text = format_count(len(error_messages), "attempt")
        raise GraderError(f"The previous report was kept for {failed_text}. {error_messages[0]}")

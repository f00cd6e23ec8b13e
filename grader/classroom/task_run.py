"""One run of a queued import or regrade. A run that follows an interrupted one completes it."""

import threading
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing

from sqlalchemy import Connection

from grader.classroom.batch import BatchImport, ImportResult, ImportStatus, format_batch_summary
from grader.classroom.class_download import ClassDownload, SubmissionOrigin, read_downloads, validate_download
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.imports import NewEntry, add_import, list_imports
from grader.classroom.gradebook.tasks import FileRole, Task, TaskKind, get_task_files, set_task_import
from grader.classroom.participants import apply_groups, apply_worksheet
from grader.classroom.pool.grading_pool import GradingPool
from grader.classroom.regrade import list_regrade_jobs, regrade_attempts
from grader.common.formatting import format_count
from grader.course.catalog import Exercise
from grader.engine.grading import generate_seed
from grader.errors import GraderError


class TaskInterruptedError(Exception):
    """The server is stopping, or the lease was lost. The task stays in the queue."""


class TaskRun:
    def __init__(self, task: Task, gradebook: Gradebook, pool: GradingPool) -> None:
        self.task = task
        self.completed_count = self.total_count = 0
        self.interrupt_event = threading.Event()
        self._gradebook, self._pool = gradebook, pool

    def execute(self, exercise: Exercise) -> list[str]:
        """Return the messages for staff, the summary first."""
        if self.task.kind is TaskKind.REGRADE:
            return self._regrade(exercise)
        with ExitStack() as stack:
            return self._import_download(exercise, self._read_download(exercise, stack))

    def _advance(self) -> None:
        if self.interrupt_event.is_set():
            raise TaskInterruptedError
        self.completed_count += 1

    def _read_download(self, exercise: Exercise, stack: ExitStack) -> ClassDownload:
        with self._gradebook.read() as connection:
            files = get_task_files(connection, self.task.id)
        # The temporary path differs between runs. This name takes its place, so that they identify the same submitters.
        location = f"upload-{self.task.id}"
        paths = {role: stack.enter_context(file.open_as_path(location)) for role, file in files.items()}
        download = read_downloads([paths[FileRole.DOWNLOAD]], exercise)
        download = download._replace(
            paths=[files[FileRole.DOWNLOAD].filename],
            origins=[SubmissionOrigin(location, key, f"{location}/{key}") for _, key, _ in download.origins],
        )
        validate_download(download.submissions, exercise)
        if path := paths.get(FileRole.WORKSHEET):
            download = apply_worksheet(download, path, include_drafts=self.task.options.include_drafts)
        if path := paths.get(FileRole.GROUPS):
            download = apply_groups(download, path)
        return download

    def _register_import(
        self, connection: Connection, exercise_name: str, paths: Sequence[str], entries: Sequence[NewEntry]
    ) -> int:
        import_id = self.task.import_id or add_import(connection, exercise_name, paths, entries)
        if not set_task_import(connection, self.task, import_id):
            raise TaskInterruptedError
        if any(stored.id == import_id and stored.is_undone for stored in list_imports(connection)):
            raise GraderError(f"Import {import_id} was undone before it finished.")
        return import_id

    def _import_download(self, exercise: Exercise, download: ClassDownload) -> list[str]:
        self.total_count = len(download.submissions)
        status_counts: Counter[ImportStatus] = Counter()
        warnings = []

        def add_result(result: ImportResult) -> None:
            self._advance()
            status_counts[result.status] += 1
            if not result.is_graded:
                warnings.append(f"{result.downloaded_submission.submitter_key} has no score: {result.error_message}")

        batch = BatchImport(self._gradebook, exercise, download, generate_seed(), register_import=self._register_import)
        batch.grade_submissions(self._pool, add_result)
        return [
            format_batch_summary(status_counts, f"recorded as import {batch.import_id}"),
            *download.skip_messages,
            *sorted(warnings),
            *(f"{key} matches no single student on the roster." for key in batch.list_unmatched_keys()),
        ]

    def _regrade(self, exercise: Exercise) -> list[str]:
        options = self.task.options
        with self._gradebook.read() as connection:
            jobs = list_regrade_jobs(connection, exercise.name, options.student_identifiers, pending=options.pending)
        self.total_count = len(jobs)
        change_lines, error_lines = [], []
        with closing(regrade_attempts(self._gradebook, self._pool, jobs, None, dry_run=options.dry_run)) as results:
            for result in results:
                self._advance()
                if result.report.has_grader_error:
                    error_lines.append(f"Attempt {result.attempt.id} is unchanged. {result.report.parts[0].feedback}")
                elif change_line := result.format_change():
                    change_lines.append(change_line)
        regraded_text = format_count(len(jobs) - len(error_lines), "attempt")
        change_verb = "would change" if options.dry_run else "changed"
        summary = f"{regraded_text} graded again; {len(change_lines):,} {change_verb}."
        return [summary, *error_lines, *sorted(change_lines)]

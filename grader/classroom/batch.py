"""Grading of a download into the gradebook. Submissions are streamed, so their source is never all in memory."""

import hashlib
import json
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC
from enum import StrEnum, auto
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import Connection

from grader.classroom.class_download import ClassDownload, SubmitterKeyResolver
from grader.classroom.downloads.reader import DownloadedSubmission
from grader.classroom.gradebook.attempts import AttemptSource, NewAttempt, get_report, is_empty_report, revive_attempt
from grader.classroom.gradebook.commit_buffer import CommitBuffer
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.grades import Grade, get_grades
from grader.classroom.gradebook.imports import (
    EntryOutcome,
    ImportedAttempt,
    NewEntry,
    add_import,
    apply_imports,
    get_imported_attempts,
    get_submitter_locations,
    list_import_ids,
    save_entry_outcomes,
)
from grader.classroom.gradebook.matching import Matcher, Submitter
from grader.classroom.gradebook.students import list_roster_students, list_students
from grader.classroom.gradebook.submitters import (
    SubmissionError,
    add_imported_attempts,
    get_submitters,
    link_submitter,
    register_submitters,
    set_errors,
)
from grader.classroom.pool.grading_pool import GradingPool
from grader.common.escaping import escape_to_single_line
from grader.common.formatting import format_count
from grader.course.catalog import Exercise
from grader.engine.submission.attempted_functions import explain_missing_attempt
from grader.engine.submission.collector import Submission
from grader.errors import GraderError
from grader.report import PartResult, Report, Status


class ImportStatus(StrEnum):
    RECORDED = auto()
    DUPLICATE = auto()  # The gradebook already has this attempt.
    VOIDED = auto()  # The gradebook already has this attempt, and staff voided it.
    UNREADABLE = auto()
    UNATTEMPTED = auto()  # Empty, untouched, or for another exercise.
    GRADER_ERROR = auto()
    DRAFT = auto()  # Saved in Moodle, but not submitted.


class ImportResult(NamedTuple):
    submission_index: int  # In the download.
    downloaded_submission: DownloadedSubmission
    report: Report
    status: ImportStatus

    @property
    def is_graded(self) -> bool:
        return self.status in (ImportStatus.RECORDED, ImportStatus.DUPLICATE)

    @property
    def error_message(self) -> str | None:
        """Why the submission has no score, or None if it has one."""
        return None if self.is_graded else escape_to_single_line(self.report.parts[0].feedback)

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.report.to_dict(),
            "submission": self.downloaded_submission.submitter_key,
            "graded": self.is_graded,
        }


class _Job(NamedTuple):
    submission_index: int
    received_at: float  # Increases in download order, whereas results arrive in order of completion.
    idempotency_key: str = ""  # Empty, like `submission`, if the submission is unreadable.
    submission: Submission = Submission({})


class BatchImport:
    """One run of `grader grade`. Attempts are keyed by content, so a repeated run grades only what is missing.

    With `is_replay`, a stored attempt that had a different seed is graded again for display, and is not modified.
    `register_import` may return the id of an interrupted import of the same download, which this run then completes.
    """

    def __init__(
        self,
        gradebook: Gradebook,
        exercise: Exercise,
        download: ClassDownload,
        seed: int,
        *,
        is_replay: bool = False,
        register_import: Callable[[Connection, str, Sequence[str], Sequence[NewEntry]], int] = add_import,
    ) -> None:
        self._gradebook, self._exercise = gradebook, exercise
        self._seed, self._is_replay = seed, is_replay
        with gradebook.read() as connection:
            self._stored_attempts = get_imported_attempts(connection, exercise.name)
            stored_submitters = get_submitters(connection, exercise.name)
            self._submissions = self._create_key_resolver(connection, stored_submitters).resolve_keys(download)
            _validate_groups(connection, self._submissions, stored_submitters)
        with gradebook.write() as connection:
            self._submitters = register_submitters(connection, exercise.name, map(_to_submitter, self._submissions))
            if _link_by_identifiers(connection, self._submissions, self._submitters):
                self._submitters = get_submitters(connection, exercise.name)
            self._students = {student.id: student for student in list_students(connection, include_dropped=True)}
            self._entries = [
                _to_entry(submission, self._submitters[submission.submitter_key], origin.location)
                for submission, origin in zip(self._submissions, download.origins)
            ]
            self.import_id = register_import(connection, exercise.name, download.paths, self._entries)
        self._latest_indices = {submission.submitter_key: index for index, submission in enumerate(self._submissions)}
        self._has_repeated_submitter = bool(stored_submitters) or len(self._latest_indices) < len(self._submissions)
        self._queued_keys: set[str] = set()
        self._recorded_keys: set[str] = set()
        self._buffer = CommitBuffer(gradebook, self._write_results)

    def grade_submissions(self, pool: GradingPool, on_result: Callable[[ImportResult], None]) -> None:
        """Call `on_result` in order of completion. If it raises, the attempts graded so far are still committed."""
        with self._buffer:
            for job, report in pool.stream(self._iter_jobs(on_result)):
                on_result(self._record_graded_job(job, report))
        if self._has_repeated_submitter:
            with self._gradebook.write() as connection:
                apply_imports(connection, self._exercise.name)

    def list_unmatched_keys(self) -> list[str]:
        """Return the submitter keys that match no roster student, or [] if there is no roster."""
        if not any(student.on_roster for student in self._students.values()):
            return []
        return [key for key in self._latest_indices if not self._students[self._submitters[key].student_id].on_roster]

    def get_differing_grades(self, scores: dict[int, int]) -> dict[int, Grade]:
        """Given each submission's score by index, return the student's grade wherever it differs from that score."""
        with self._gradebook.read() as connection:
            grades = get_grades(connection, self._exercise.name)
        student_ids = {index: self._submitters[self._submissions[index].submitter_key].student_id for index in scores}
        return {
            index: grade
            for index, score in scores.items()
            if (grade := grades.get(student_ids[index])) and grade.score != score
        }

    def _create_key_resolver(self, connection: Connection, submitters: dict[str, Submitter]) -> SubmitterKeyResolver:
        locations = get_submitter_locations(connection, self._exercise.name)
        locations_by_key = {
            key: locations.get(submitter.id, set())
            for key, submitter in submitters.items()
            if submitter.lms is None and not submitter.is_withdrawn
        }
        matcher = Matcher(list_roster_students(connection) if locations_by_key else ())
        return SubmitterKeyResolver(locations_by_key, matcher.is_roster_id, self._is_recorded)

    def _is_recorded(self, downloaded_submission: DownloadedSubmission) -> bool:
        try:
            submission = downloaded_submission.read_submission()
        except GraderError:
            return False
        return _compute_idempotency_key(self._exercise, downloaded_submission, submission) in self._stored_attempts

    def _iter_jobs(self, on_result: Callable[[ImportResult], None]) -> Iterator[tuple[_Job, str, Submission, int]]:
        """Yield a pool job for each submission that needs grading, and call `on_result` for each other one."""
        for index, downloaded_submission in enumerate(self._submissions):
            if downloaded_submission.is_draft:
                message = "It is a draft that was never submitted."
                on_result(self._record_rejection(_Job(index, time.time()), ImportStatus.DRAFT, message))
                continue
            try:
                submission = downloaded_submission.read_submission()
                if not downloaded_submission.lms:
                    self._validate_ownership(submission)
            except GraderError as error:
                on_result(self._record_rejection(_Job(index, time.time()), ImportStatus.UNREADABLE, str(error)))
                continue
            job = _Job(index, time.time(), self._find_idempotency_key(downloaded_submission, submission), submission)
            attempt = self._find_stored_attempt(job)
            if attempt and attempt.is_voided:
                message = f"Attempt {attempt.id} is voided. `grader attempts restore {attempt.id}` makes it count."
                on_result(self._record_rejection(job, ImportStatus.VOIDED, message))
            elif attempt and (report := self._load_reusable_report(attempt)):
                on_result(self._record_graded_job(job, report))
            else:
                self._queued_keys.add(job.idempotency_key)
                yield job, self._exercise.name, submission, self._seed

    def _validate_ownership(self, submission: Submission) -> None:
        """Raise GraderError if a subdirectory is named after a student who has no submission of their own."""
        for name in sorted({*path.split("/")[:-1] for path in submission.files}):
            is_draft_number = name.isdigit() and len(name) <= 2
            if not is_draft_number and (student := self._absent_student_matcher.find_student([name])):
                raise GraderError(
                    f"Its directory {name} is named after {student.display_id}, so it may hold the work of two "
                    "students. Move that directory out or rename it, and grade again."
                )

    @cached_property
    def _absent_student_matcher(self) -> Matcher:
        submitter_ids = {submitter.student_id for submitter in self._submitters.values()}
        return Matcher(s for s in self._students.values() if s.on_roster and s.id not in submitter_ids)

    def _find_idempotency_key(self, downloaded_submission: DownloadedSubmission, submission: Submission) -> str:
        key = _compute_idempotency_key(self._exercise, downloaded_submission, submission)
        if downloaded_submission.lms == "moodle" and downloaded_submission.submitted_at:
            # It is one attempt with or without the worksheet's time. The same files at another time are a new one.
            untimed_submission = downloaded_submission._replace(submitted_at=None)
            untimed_key = _compute_idempotency_key(self._exercise, untimed_submission, submission)
            attempt = self._stored_attempts.get(untimed_key)
            is_resubmission = (
                attempt and attempt.lms_times and _get_lms_time(downloaded_submission) not in attempt.lms_times
            )
            return key if is_resubmission else untimed_key
        if downloaded_submission.lms != "canvas":
            return key
        # Canvas adds or removes LATE when a due date changes, so one upload is looked up under both of its names.
        other_key = _compute_idempotency_key(self._exercise, _toggle_late_marker(downloaded_submission), submission)
        # Release 1.0.0 stored both. The on-time one is preferred, so that it becomes late too.
        keys = [other_key, key] if downloaded_submission.is_late else [key, other_key]
        return next((known for known in keys if known in self._stored_attempts or known in self._queued_keys), key)

    def _find_stored_attempt(self, job: _Job) -> ImportedAttempt | None:
        attempt = self._stored_attempts.get(job.idempotency_key)
        return attempt if attempt and not attempt.is_undone else None

    def _load_reusable_report(self, attempt: ImportedAttempt) -> Report | None:
        if self._is_replay and attempt.seed != self._seed:
            return None
        with self._gradebook.read() as connection:
            return get_report(connection, attempt.id)

    def _record_graded_job(self, job: _Job, report: Report) -> ImportResult:
        if report.has_grader_error:
            return self._record_result(job, report, ImportStatus.GRADER_ERROR)
        if self._find_stored_attempt(job) and not (is_empty_report(report) and report.fingerprint):  # See has_score.
            return self._record_result(job, report, ImportStatus.DUPLICATE)
        if reason := self._explain_missing_attempt(job.submission, report):
            return self._record_rejection(job, ImportStatus.UNATTEMPTED, reason)
        status = ImportStatus.DUPLICATE if job.idempotency_key in self._recorded_keys else ImportStatus.RECORDED
        self._recorded_keys.add(job.idempotency_key)
        return self._record_result(job, report, status)

    def _explain_missing_attempt(self, submission: Submission, report: Report) -> str | None:
        if report.score > report.max_score / 2:  # Most submissions are attempts, and need no search of their text.
            return None
        reason = explain_missing_attempt(submission, self._exercise)
        if reason is None and is_empty_report(report):
            return f"No part of {self._exercise.name} is written. {report.parts[0].feedback}"
        return reason

    def _record_rejection(self, job: _Job, status: ImportStatus, reason: str) -> ImportResult:
        exercise, message = self._exercise, escape_to_single_line(reason)
        parts = [
            PartResult(part.number, part.name, part.function, 0, part.points, Status.MISSING, feedback=message)
            for part in exercise.parts
        ]
        report = Report(exercise.name, exercise.title, self._seed, parts, [message], fingerprint=exercise.fingerprint)
        return self._record_result(job, report, status)

    def _record_result(self, job: _Job, report: Report, status: ImportStatus) -> ImportResult:
        downloaded_submission = self._submissions[job.submission_index]
        submitter = self._submitters[downloaded_submission.submitter_key]
        report = report._replace(student=self._students[submitter.student_id].display_id)
        result = ImportResult(job.submission_index, downloaded_submission, report, status)
        self._buffer.append((job, result))
        self._buffer.flush_if_due()
        return result

    def _write_results(self, connection: Connection, items: list[tuple[_Job, ImportResult]]) -> None:
        new_items = [(job, result) for job, result in items if result.is_graded and not self._find_stored_attempt(job)]
        new_ids = add_imported_attempts(connection, [self._to_attempt(job, result) for job, result in new_items])
        attempt_ids = {}  # By submission index.
        for (job, result), attempt_id in zip(new_items, new_ids):
            attempt_ids[job.submission_index] = attempt_id
            if job.idempotency_key in self._stored_attempts:  # Its import was undone.
                revive_attempt(connection, attempt_id, result.report)

        outcomes, errors = [], {}
        for job, result in items:
            index, submitter = job.submission_index, self._submitters[result.downloaded_submission.submitter_key]
            if attempt := self._find_stored_attempt(job):
                attempt_ids[index] = attempt.id
            error = SubmissionError(result.status, result.error_message)
            if result.is_graded or result.status == ImportStatus.VOIDED:
                error = SubmissionError(None, None)
            outcomes.append(EntryOutcome(index, job.received_at, attempt_ids.get(index), error.kind, error.message))
            if self._latest_indices[submitter.submitter_key] == index and error.message != submitter.error_message:
                errors[submitter.id] = error
        save_entry_outcomes(connection, self.import_id, outcomes)
        set_errors(connection, errors)

    def _to_attempt(self, job: _Job, result: ImportResult) -> NewAttempt:
        entry = self._entries[job.submission_index]
        return NewAttempt(
            student_id=self._submitters[result.downloaded_submission.submitter_key].student_id,
            exercise=self._exercise.name,
            idempotency_key=job.idempotency_key,
            source=AttemptSource.IMPORT,
            seed=self._seed,
            received_at=job.received_at,
            submission=job.submission,
            report=result.report,
            submitter_id=entry.submitter_id,
            lms_time=entry.lms_time,
            lms_late=entry.lms_late,
            upload_number=entry.upload_number,
        )


def format_batch_summary(status_counts: Counter[ImportStatus], recorded_text: str) -> str:
    """Return a line such as "30 submissions: 28 recorded in gradebook.db as import 1, 2 not graded."."""
    clauses = [f"{status_counts[ImportStatus.RECORDED]:,} {recorded_text}"]
    if duplicate_count := status_counts[ImportStatus.DUPLICATE]:
        clauses.append(f"{duplicate_count:,} already there (`grader regrade` grades those again)")
    if ungraded_count := status_counts.total() - status_counts[ImportStatus.RECORDED] - duplicate_count:
        clauses.append(f"{ungraded_count:,} not graded")
    return f"{format_count(status_counts.total(), 'submission')}: {', '.join(clauses)}."


def _validate_groups(
    connection: Connection, submissions: list[DownloadedSubmission], stored_submitters: dict[str, Submitter]
) -> None:
    """Raise GraderError if a group would be recorded both as one submitter and as its members."""
    active_submitters = [stored for stored in stored_submitters.values() if not stored.is_withdrawn]
    stored_group_keys = {stored.group_key for stored in active_submitters}
    for submission in submissions:
        if submission.lms and submission.submitter_key in stored_group_keys:
            option_name = "--groups" if submission.lms == "canvas" else "--worksheet"
            raise GraderError(f"{submission.submitter_key} is a group. Pass {option_name} again, to grade its members.")
    group_keys = {_to_submitter(submission).group_key for submission in submissions}
    if group_ids := {stored.id for stored in active_submitters if stored.submitter_key in group_keys}:
        commands = [f"`grader imports undo {import_id}`" for import_id in list_import_ids(connection, group_ids)]
        raise GraderError(
            f"These groups are already recorded without their members. Run {' and '.join(commands)}, and then this "
            "command again."
        )


def _link_by_identifiers(
    connection: Connection, submissions: list[DownloadedSubmission], submitters: dict[str, Submitter]
) -> bool:
    """Link the submitters whose email or id identifies a student that their name did not. Return whether any was."""
    identified_submissions = [submission for submission in submissions if submission.identifiers]
    matcher = Matcher(list_roster_students(connection) if identified_submissions else ())
    has_new_link = False
    for submission in identified_submissions:
        submitter, student = submitters[submission.submitter_key], matcher.find_student(submission.identifiers)
        if student and student.id != submitter.student_id and not submitter.linked:
            link_submitter(connection, submitter.submitter_key, student)
            has_new_link = True
    return has_new_link


def _get_lms_time(submission: DownloadedSubmission) -> float | None:
    return submission.submitted_at.replace(tzinfo=UTC).timestamp() if submission.submitted_at else None


def _to_submitter(submission: DownloadedSubmission) -> Submitter:
    return Submitter(
        submitter_key=submission.submitter_key,
        name=submission.name,
        lms=submission.lms,
        lms_id=submission.lms_id,
        feedback_filename_prefix=submission.feedback_filename_prefix,
    )


def _to_entry(submission: DownloadedSubmission, submitter: Submitter, location: str) -> NewEntry:
    return NewEntry(
        submitter_id=submitter.id,
        location=location,
        feedback_filename_prefix=submission.feedback_filename_prefix,
        upload_number=_parse_upload_number(submission),
        lms_time=_get_lms_time(submission),
        lms_late=submission.is_late,
    )


def _parse_upload_number(submission: DownloadedSubmission) -> int | None:
    """Return the number that follows the user's id in a Canvas file name. A text entry has none."""
    if submission.lms != "canvas":
        return None
    match = re.search(r"_(\w+?)_(\d{1,18})_$", submission.feedback_filename_prefix)
    return int(match[2]) if match and match[1].endswith(submission.group_lms_id or submission.lms_id or "") else None


def _toggle_late_marker(submission: DownloadedSubmission) -> DownloadedSubmission:
    """Return the Canvas `submission` as it is named with the opposite value of `is_late`."""
    prefix = submission.feedback_filename_prefix
    if submission.is_late:
        prefix = re.sub(r"(?:^|(?<=_))(?:LATE|late)_(?=\d|anon_)", "", prefix, count=1)
    elif user_id := submission.group_lms_id or submission.lms_id:
        prefix = prefix.replace(f"_{user_id}_", f"_LATE_{user_id}_", 1)
    else:
        prefix = f"LATE_{prefix}"
    return submission._replace(feedback_filename_prefix=prefix, is_late=not submission.is_late)


def _compute_idempotency_key(
    exercise: Exercise, downloaded_submission: DownloadedSubmission, submission: Submission
) -> str:
    """The key is stored: any change to `hashed_values` makes a repeated import record every attempt again."""
    # Canvas's file name prefix contains an id that is unique to each upload.
    upload_id = downloaded_submission.feedback_filename_prefix if downloaded_submission.lms == "canvas" else ""
    hashed_values = [
        exercise.name,
        downloaded_submission.submitter_key,
        upload_id,
        downloaded_submission.is_late,
        str(downloaded_submission.submitted_at),
        sorted(submission.files.items()),
    ]
    return hashlib.sha256(json.dumps(hashed_values).encode()).hexdigest()[:32]

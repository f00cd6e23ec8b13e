"""Record the submissions that students send to the class server, and queue them for grading."""

import hashlib
import json
from collections.abc import Mapping

from sqlalchemy import Connection

from grader.classroom.assignments import validate_new_attempt
from grader.classroom.gradebook.attempts import (
    AttemptSource,
    NewAttempt,
    find_attempt_id,
    get_submission,
    list_latest_code_attempt_ids,
)
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.queue import enqueue_attempt
from grader.classroom.gradebook.students import Student
from grader.classroom.submissions.dispatcher import Dispatcher
from grader.classroom.submissions.rate_limits import check_rate_limits
from grader.course.catalog import Exercise
from grader.engine.grading import generate_seed
from grader.engine.submission.archive import expand_archives
from grader.engine.submission.attempted_functions import complete_from_earlier, explain_missing_attempt
from grader.engine.submission.collector import Submission, collect_sources
from grader.engine.submission.file_entries import FileEntry
from grader.errors import GraderError
from grader.report import Report

_MAX_EARLIER_ATTEMPTS = 20  # Each attempt includes what it took from those before it, so a few are enough.


class SubmissionService:
    def __init__(self, gradebook: Gradebook, dispatcher: Dispatcher) -> None:
        self._gradebook = gradebook
        self._dispatcher = dispatcher

    def record_submission(
        self,
        student: Student,
        exercise: Exercise,
        submission: Submission,
        *,
        source: AttemptSource,
        client_key: str,
        received_at: float,
        self_reported_report: Report | None = None,
    ) -> int:
        """Store an attempt durably and return its id. The same files with the same `client_key` are stored once.

        Unless `self_reported_report` is given, the attempt is queued for grading, with the functions that it lacks
        taken from earlier attempts. Raise GraderError if `submission` is not an attempt at `exercise`, or if the
        exercise is not open, or the student has no attempts left.
        """
        attempt = NewAttempt(
            student_id=student.id,
            exercise=exercise.name,
            idempotency_key=_compute_idempotency_key(source, client_key, exercise, submission),
            source=source,
            seed=generate_seed(),
            received_at=received_at,
            submission=submission,
            report=self_reported_report,
            self_reported=self_reported_report is not None,
        )
        if self_reported_report:
            with self._dispatcher.begin_write() as connection:
                validate_new_attempt(connection, attempt)
                check_rate_limits(connection, attempt)
                return enqueue_attempt(connection, attempt)

        with self._gradebook.read() as connection:
            if stored_attempt_id := find_attempt_id(connection, attempt):
                return stored_attempt_id
        if reason := explain_missing_attempt(submission, exercise):
            raise GraderError(reason)
        attempt_id = self._complete_and_enqueue(attempt, exercise)
        self._dispatcher.wake_up()
        return attempt_id

    def _complete_and_enqueue(self, attempt: NewAttempt, exercise: Exercise) -> int:
        """Complete `attempt` without the write lock, and start again if the student's attempts change meanwhile."""
        while True:
            with self._gradebook.read() as connection:
                earlier_ids = _list_earlier_attempt_ids(connection, attempt)
                earlier_submissions = (get_submission(connection, attempt_id) for attempt_id in earlier_ids)
                submission = complete_from_earlier(attempt.submission, earlier_submissions, exercise)
            with self._dispatcher.begin_write() as connection:
                validate_new_attempt(connection, attempt)
                check_rate_limits(connection, attempt)
                if earlier_ids == _list_earlier_attempt_ids(connection, attempt):
                    return enqueue_attempt(connection, attempt._replace(submission=submission))


def _list_earlier_attempt_ids(connection: Connection, attempt: NewAttempt) -> list[int]:
    return list_latest_code_attempt_ids(connection, attempt.student_id, attempt.exercise, _MAX_EARLIER_ATTEMPTS)


def collect_client_sources(files: Mapping[str, str], exercise: Exercise) -> Submission:
    """Build a submission from the `files` (path -> text) that the client has already selected for `exercise`.

    Their order is preserved, so that the server grades the same candidate file as the student's local check.
    """
    entries = expand_archives(FileEntry(path, len(text), text.encode) for path, text in files.items())
    submission = collect_sources(entries, exercise, skip_exercise_filter=True)
    ordered_files = {path: submission.files[path] for path in files if path in submission.files}
    return submission._replace(files=ordered_files | submission.files)


def _compute_idempotency_key(source: AttemptSource, client_key: str, exercise: Exercise, submission: Submission) -> str:
    # The result is stored. If this serialization changes, a retry that spans an upgrade is recorded twice.
    serialized = json.dumps([source.value, client_key, exercise.name, submission.files])
    return hashlib.sha256(serialized.encode()).hexdigest()

"""One function for each kind of open item. A new kind needs a member of ItemKind and an entry in `FINDERS`."""

import time
from collections.abc import Callable, Iterable, Iterator

from sqlalchemy import Connection

from grader.classroom.gradebook.assignments import get_assignments
from grader.classroom.gradebook.attempts import (
    Attempt,
    list_attempt_ids_before,
    list_flagged_late_attempts,
    list_stale_attempt_ids,
)
from grader.classroom.gradebook.dates import SECONDS_PER_DAY
from grader.classroom.gradebook.grades import list_empty_selected_attempts
from grader.classroom.gradebook.imports import get_interrupted_submitter_ids, get_latest_import_paths
from grader.classroom.gradebook.lti_platforms import list_platforms
from grader.classroom.gradebook.lti_users import get_users
from grader.classroom.gradebook.matching import Submitter, get_directory_name, may_be_group
from grader.classroom.gradebook.policy import AttemptSelection, get_extensions, get_policy
from grader.classroom.gradebook.queue import list_stuck_attempts
from grader.classroom.gradebook.regrade_requests import list_regrade_requests
from grader.classroom.lti.outbox import list_pending_scores
from grader.classroom.open_items.items import Command, ExerciseRecords, ItemKind, OpenItem
from grader.common.formatting import format_count, format_score

_MAX_DAYS_LATE = 10**6
_MAX_LTI_IDLE_SECONDS = 3600


def list_grade_dependent_ids(connection: Connection, exercise_name: str, submitters: list[Submitter]) -> list[int]:
    """Return the ids of the students whose grades a finder reads. A new finder may need to add to them."""
    interrupted_ids = get_interrupted_submitter_ids(connection, exercise_name)
    attempts = [
        *list_empty_selected_attempts(connection, exercise_name),
        *list_flagged_late_attempts(connection, exercise_name),
    ]
    return [attempt.student_id for attempt in attempts] + [
        submitter.student_id
        for submitter in submitters
        if submitter.error_message or submitter.id in interrupted_ids or submitter.lms == "moodle"
    ]


def _find_ungraded_submissions(connection: Connection, records: ExerciseRecords) -> Iterator[OpenItem]:
    exercise_name = records.exercise.name
    interrupted_ids = get_interrupted_submitter_ids(connection, exercise_name)
    for submitter in records.submitters:
        if submitter.id in interrupted_ids:
            kind, cause = ItemKind.INTERRUPTED, "The import has not finished."
        elif submitter.error_message:
            kind, cause = ItemKind(submitter.error_kind or ItemKind.UNREADABLE), submitter.error_message
        else:
            continue
        if records.has_override(submitter.student_id):
            continue
        subject = f"{submitter.id} {submitter.feedback_filename_prefix} {cause}"
        message = f"{submitter.submitter_key} has no score. {cause}"
        if kind is ItemKind.DRAFT:
            message += " `grader grade --include-drafts` grades drafts."
        if kind in (ItemKind.INTERRUPTED, ItemKind.GRADER_ERROR):
            command = Command(
                "grade", [exercise_name, *(get_latest_import_paths(connection, submitter.id) or ["PATH"])]
            )
            yield OpenItem(kind, exercise_name, records.students[submitter.student_id], subject, message, command)
        else:
            yield _build_no_score_item(kind, records, submitter.student_id, subject, message)


def _find_empty_attempts(connection: Connection, records: ExerciseRecords) -> Iterator[OpenItem]:
    students_with_error = {submitter.student_id for submitter in records.submitters if submitter.error_message}
    for attempt in list_empty_selected_attempts(connection, records.exercise.name):
        if attempt.student_id not in students_with_error and not records.has_override(attempt.student_id):
            message = f"No part is written in attempt {attempt.id}."
            yield _build_no_score_item(ItemKind.UNATTEMPTED, records, attempt.student_id, message, message)


def _build_no_score_item(
    kind: ItemKind, records: ExerciseRecords, student_id: int, subject: str, message: str
) -> OpenItem:
    exercise_name, student, grade = records.exercise.name, records.students[student_id], records.grades.get(student_id)
    if grade:
        advice, command = f"Grade a corrected submission, or keep the grade of {format_score(grade.score)}.", None
    else:
        advice = "Grade a corrected submission, or record a zero."
        command = Command("override", [exercise_name, student.display_id, "0"], ["--reason", f"{kind} submission"])
    return OpenItem(kind, exercise_name, student, subject, f"{message} {advice}", command)


def _find_namesakes(connection: Connection, records: ExerciseRecords) -> Iterator[OpenItem]:
    first_submitters: dict[str, Submitter] = {}
    for submitter in records.submitters:
        if submitter.lms is not None:
            continue
        key, student = submitter.submitter_key, records.students[submitter.student_id]
        first_submitter = first_submitters.setdefault(get_directory_name(key), submitter)
        if first_submitter.student_id != student.id and not student.on_roster and not submitter.linked:
            message = (
                f"{key} and {first_submitter.submitter_key} have the same name, and count as two students. "
                "Link them if they are one."
            )
            command = Command("roster link", [key, records.students[first_submitter.student_id].display_id])
            yield OpenItem(ItemKind.AMBIGUOUS, records.exercise.name, student, key, message, command)


def _find_unmatched_submitters(connection: Connection, records: ExerciseRecords) -> Iterator[OpenItem]:
    if not any(student.on_roster for student in records.students.values()):
        return
    for submitter in records.submitters:
        key, student = submitter.submitter_key, records.students[submitter.student_id]
        if not student.on_roster:
            message = f"{key} matches no single student on the roster."
            command = Command("roster link", [key, "STUDENT"])
            yield OpenItem(ItemKind.UNMATCHED, records.exercise.name, student, key, message, command)


def _find_unlisted_groups(_: Connection, records: ExerciseRecords) -> Iterator[OpenItem]:
    exercise_name = records.exercise.name
    keys = [
        submitter.submitter_key
        for submitter in records.submitters
        if may_be_group(submitter, records.students[submitter.student_id])
    ]
    if keys:
        message = f"Named like a group's, but recorded for one member only: {', '.join(keys)}."
        command = Command("grade", [exercise_name, "PATH"], ["--groups", "FILE"])
        yield OpenItem(ItemKind.GROUP, exercise_name, None, " ".join(keys), message, command)


def _find_missing_worksheet(connection: Connection, records: ExerciseRecords) -> Iterator[OpenItem]:
    """Yield one item if lateness is penalized, and grades come from a Moodle download that has no times."""
    exercise_name = records.exercise.name
    policy = get_policy(connection, exercise_name)
    student_ids = {
        submitter.student_id
        for submitter in records.submitters
        if submitter.lms == "moodle" and submitter.error_kind != ItemKind.DRAFT
    }
    attempt_ids = [
        grade.attempt.id
        for student_id in student_ids
        if (grade := records.grades.get(student_id)) and grade.attempt and not grade.override
        if policy.get_submission_time(grade.attempt) is None
    ]
    if attempt_ids and policy.get_credit_fraction(_MAX_DAYS_LATE) < 1:
        message = (
            f"A Moodle download has no submission times, so no late penalty applies to "
            f"{format_count(len(attempt_ids), 'grade')}. The grading worksheet has the times."
        )
        command = Command("grade", [exercise_name, "PATH"], ["--worksheet", "FILE"])
        yield OpenItem(ItemKind.LATE_UNKNOWN, exercise_name, None, f"moodle {max(attempt_ids)}", message, command)


def _find_unknown_lateness(connection: Connection, records: ExerciseRecords) -> Iterator[OpenItem]:
    """Yield an item for each attempt that is marked late with no time, if the time could change a grade."""
    exercise_name = records.exercise.name
    policy, extensions = get_policy(connection, exercise_name), get_extensions(connection, exercise_name)
    for attempt in list_flagged_late_attempts(connection, exercise_name):
        grade, extension = records.grades.get(attempt.student_id), extensions.get(attempt.student_id)
        max_credit = policy.get_credit_fraction(0 if extension or policy.grace_minutes else 1)
        if grade is None or grade.override or max_credit == policy.get_credit_fraction(_MAX_DAYS_LATE):
            continue
        days_late = policy.get_days_late(attempt, extension)
        if policy.attempt_selection == AttemptSelection.BEST:
            could_be_selected = (attempt.score or 0) * max_credit > grade.score
        else:
            could_be_selected = not policy.get_credit_fraction(days_late)
        if could_be_selected or attempt == grade.attempt:
            yield _build_lateness_item(records, attempt, days_late, f"{attempt.id} {policy.get_due_at(extension)}")


def _build_lateness_item(records: ExerciseRecords, attempt: Attempt, days_late: int, subject: str) -> OpenItem:
    assumption = f"{format_count(days_late, 'day')} late" if days_late else "within the extension"
    message = (
        f"Attempt {attempt.id} is late by an unknown time, and counts as {assumption}. "
        'Give the time that the LMS shows, such as "2030-03-06 09:30".'
    )
    command = Command("attempts set-time", [str(attempt.id), "TIME"])
    student = records.students[attempt.student_id]
    return OpenItem(ItemKind.LATE_UNKNOWN, attempt.exercise, student, subject, message, command)


def _find_attempts_before_opening(connection: Connection, records: ExerciseRecords) -> Iterator[OpenItem]:
    exercise_name = records.exercise.name
    assignment = get_assignments(connection).get(exercise_name)
    if assignment is None or assignment.opens_at is None:
        return
    # An LMS timestamp has no time zone, and no zone is a day or more from UTC.
    if attempt_ids := list_attempt_ids_before(connection, exercise_name, assignment.opens_at - SECONDS_PER_DAY):
        message = (
            f"The LMS dates {format_count(len(attempt_ids), 'attempt')} before {exercise_name} opened. "
            "If the download is from another term, run `grader imports undo`."
        )
        command = Command("attempts void", [str(attempt_id) for attempt_id in attempt_ids])
        yield OpenItem(ItemKind.BEFORE_OPENING, exercise_name, None, str(attempt_ids[-1]), message, command)


def _find_stale_grades(connection: Connection, records: ExerciseRecords) -> Iterator[OpenItem]:
    exercise = records.exercise
    if attempt_ids := list_stale_attempt_ids(connection, exercise.name, exercise.fingerprint):
        message = (
            f"Stale grades: {format_count(len(attempt_ids), 'attempt')} graded by another or an unknown version of "
            f"{exercise.name}."
        )
        subject = f"{exercise.fingerprint} {max(attempt_ids)}"
        yield OpenItem(ItemKind.STALE, exercise.name, None, subject, message, Command("regrade", [exercise.name]))


def _find_stuck_attempts(connection: Connection, records: ExerciseRecords) -> Iterator[OpenItem]:
    exercise_name = records.exercise.name
    for attempt in list_stuck_attempts(connection, exercise_name, time.time()):
        student = records.students[attempt.student_id]
        message = f"Attempt {attempt.id} is still in the queue. No server is running, or the grader fails on it."
        command = Command("regrade", [exercise_name, student.display_id], ["--waiting"])
        yield OpenItem(ItemKind.STUCK, exercise_name, student, str(attempt.id), message, command)


def _find_regrade_requests(connection: Connection, records: ExerciseRecords) -> Iterator[OpenItem]:
    for request in list_regrade_requests(connection, exercise_name=records.exercise.name, only_open=True):
        if student := records.students.get(request.student_id):
            message = f"Request {request.id}, about attempt {request.attempt_id}: {request.message}"
            command = Command("requests answer", [str(request.id), "TEXT"])
            yield OpenItem(ItemKind.REGRADE_REQUEST, request.exercise, student, str(request.id), message, command)


def _find_undelivered_grades(connection: Connection, records: ExerciseRecords) -> Iterator[OpenItem]:
    for platform in list_platforms(connection):
        deliveries = [pending.delivery for pending in list_pending_scores(connection, platform.id, [records.exercise])]
        if failures := [delivery for delivery in deliveries if delivery.error_message]:
            cause = f"{max(failures, key=lambda delivery: delivery.sent_at).error_message} The server keeps retrying."
        elif deliveries and platform.synced_at and time.time() - platform.synced_at > _MAX_LTI_IDLE_SECONDS:
            cause = "No server has contacted it in the last hour. Start `grader serve`."
        else:
            continue
        message = f"{format_count(len(deliveries), 'grade')} not delivered to {platform.issuer}. {cause}"
        subject = str(sorted((item.line_item_id, item.user_id, str(item.score)) for item in deliveries))
        yield OpenItem(ItemKind.LTI_GRADES, records.exercise.name, None, subject, message, None)


def find_lti_roster_problems(connection: Connection) -> Iterator[OpenItem]:
    for platform in list_platforms(connection):
        if platform.error_message:
            message = f"The course cannot be read from {platform.issuer}. {platform.error_message}"
            yield OpenItem(ItemKind.LTI_ROSTER, "", None, f"{platform.id} {message}", message, None)
        for user in get_users(connection, platform.id).values():
            if user.is_learner and user.error_message:
                message = f"{user.format_identity()} cannot sign in from the LMS. {user.error_message}"
                command = Command("lti match", [str(platform.id), user.user_id, "STUDENT"])
                yield OpenItem(ItemKind.LTI_USER, "", None, f"{platform.id} {user.user_id}", message, command)


FINDERS: tuple[Callable[[Connection, ExerciseRecords], Iterable[OpenItem]], ...] = (
    _find_ungraded_submissions,
    _find_empty_attempts,
    _find_namesakes,
    _find_unmatched_submitters,
    _find_unlisted_groups,
    _find_missing_worksheet,
    _find_unknown_lateness,
    _find_attempts_before_opening,
    _find_stale_grades,
    _find_stuck_attempts,
    _find_regrade_requests,
    _find_undelivered_grades,
)

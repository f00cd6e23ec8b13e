"""The staff's forms that change a student's grade. A TA can use them for the students of their section."""

from fastapi import APIRouter, Response

from grader.classroom.adjustment_file import read_adjustment_file
from grader.classroom.adjustments import (
    StudentAdjustment,
    adjust_grades,
    create_adjustment,
    list_student_adjustments,
    parse_points,
    remove_adjustments,
)
from grader.classroom.gradebook.corrections import restore_attempt, set_submission_time, void_attempt
from grader.classroom.gradebook.students import StudentIndex, list_students
from grader.classroom.policies import excuse_student, extend_deadline, override_grade, parse_override_score
from grader.classroom.regrade_requests import answer_regrade_request
from grader.server.authorization import ALLOW_STAFF, get_attempt_or_404, get_regrade_request_or_404, get_student_or_404
from grader.server.forms import parse_number_field
from grader.server.parameters import MAX_ROW_ID, MAX_TIME_TEXT_LENGTH, RowId
from grader.server.staff_changes import Change, ChangeWithSpreadsheet
from grader.server.uploads import require_upload

router = APIRouter(include_in_schema=False)


@router.post("/extend/{student_id}/{exercise_name}", dependencies=[ALLOW_STAFF])
def update_extension(change: Change, student_id: RowId, exercise_name: str) -> Response:
    exercise = change.context.get_exercise_or_404(exercise_name)
    due_text = None if change.get_field("remove") else change.get_field("when")[:MAX_TIME_TEXT_LENGTH]
    with change.begin_write() as connection:
        student = get_student_or_404(connection, change.principal, student_id)
        extend_deadline(connection, exercise, student, due_text, change.get_field("reason"))
    return change.redirect_to(f"students/{student_id}/{exercise.name}")


@router.post("/override/{student_id}/{exercise_name}", dependencies=[ALLOW_STAFF])
def update_override(change: Change, student_id: RowId, exercise_name: str) -> Response:
    exercise = change.context.get_exercise_or_404(exercise_name)
    score = None if change.get_field("remove") else parse_override_score(change.get_field("score"))
    with change.begin_write() as connection:
        student = get_student_or_404(connection, change.principal, student_id)
        override_grade(connection, exercise, student, score, change.get_field("reason"))
    return change.redirect_to(f"students/{student_id}/{exercise.name}")


@router.post("/excuse/{student_id}/{exercise_name}", dependencies=[ALLOW_STAFF])
def update_excusal(change: Change, student_id: RowId, exercise_name: str) -> Response:
    exercise = change.context.get_exercise_or_404(exercise_name)
    with change.begin_write() as connection:
        student = get_student_or_404(connection, change.principal, student_id)
        excuse_student(
            connection, exercise, student, None if change.get_field("remove") else change.get_field("reason")
        )
    return change.redirect_to(f"students/{student_id}/{exercise.name}")


@router.post("/adjust/{student_id}/{exercise_name}", dependencies=[ALLOW_STAFF])
def update_adjustment(change: Change, student_id: RowId, exercise_name: str) -> Response:
    exercise = change.context.get_exercise_or_404(exercise_name)
    part_number, comment = parse_number_field(change.form, "part", int, MAX_ROW_ID), change.get_field("comment")
    is_removal = bool(change.get_field("remove"))
    with change.begin_write("reason" if is_removal else "comment") as connection:
        student = get_student_or_404(connection, change.principal, student_id)
        if is_removal:
            entries = list_student_adjustments(connection, exercise, student, part_number, comment)
            # A `part_number` of None matches every part, but here it means the whole exercise.
            entries = [entry for entry in entries if entry.adjustment.part_number == part_number]
            remove_adjustments(connection, exercise, entries)
        else:
            adjustment = create_adjustment(exercise, parse_points(change.get_field("points")), comment, part_number)
            adjust_grades(connection, exercise, [StudentAdjustment(student, adjustment)])
    return change.redirect_to(f"students/{student_id}/{exercise.name}")


@router.post("/adjustments/{exercise_name}", dependencies=[ALLOW_STAFF])
def import_adjustments(change: ChangeWithSpreadsheet, exercise_name: str) -> Response:
    exercise = change.context.get_exercise_or_404(exercise_name)
    with change.context.gradebook.read() as connection:
        students = StudentIndex(filter(change.principal.can_access, list_students(connection, include_dropped=True)))
    with require_upload(change.form, "adjustments").open_as_path() as path:
        sheet_name, encoding = change.get_field("sheet") or None, change.get_field("encoding") or None
        entries = read_adjustment_file(path, exercise, students, sheet_name=sheet_name, encoding=encoding)
    with change.begin_write() as connection:
        (remove_adjustments if change.get_field("remove") else adjust_grades)(connection, exercise, entries)
    return change.redirect_to(f"class/{exercise.name}")


@router.post("/attempts/{attempt_id}/void", dependencies=[ALLOW_STAFF])
def update_voiding(change: Change, attempt_id: RowId) -> Response:
    with change.begin_write() as connection:
        attempt = get_attempt_or_404(connection, change.principal, attempt_id)
        if change.get_field("restore"):
            restore_attempt(connection, attempt)
        else:
            void_attempt(connection, attempt, change.get_field("reason"))
    return change.redirect_to(f"attempts/{attempt_id}")


@router.post("/attempts/{attempt_id}/time", dependencies=[ALLOW_STAFF])
def update_submission_time(change: Change, attempt_id: RowId) -> Response:
    with change.begin_write() as connection:
        attempt = get_attempt_or_404(connection, change.principal, attempt_id)
        set_submission_time(connection, attempt, change.get_field("when")[:MAX_TIME_TEXT_LENGTH])
    return change.redirect_to(f"attempts/{attempt_id}")


@router.post("/requests/{request_id}/answer", dependencies=[ALLOW_STAFF])
def answer_request(change: Change, request_id: RowId) -> Response:
    with change.begin_write("answer") as connection:
        regrade_request = get_regrade_request_or_404(connection, change.principal, request_id)
        answer_regrade_request(connection, regrade_request, change.get_field("answer"))
    return change.redirect_to(f"students/{regrade_request.student_id}/{regrade_request.exercise}")

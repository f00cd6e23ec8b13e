"""`grader adjust` and `grader requests`."""

import json
from pathlib import Path

import click
from sqlalchemy import Connection

from grader.classroom.adjustment_file import read_adjustment_file
from grader.classroom.adjustments import (
    AdjustedGrade,
    StudentAdjustment,
    adjust_grades,
    create_adjustment,
    list_student_adjustments,
    parse_points,
    remove_adjustments,
)
from grader.classroom.course_binding import open_gradebook
from grader.classroom.grade_remarks import format_adjustment, format_grade
from grader.classroom.gradebook.adjustments import get_adjustments
from grader.classroom.gradebook.regrade_requests import list_regrade_requests
from grader.classroom.gradebook.students import StudentIndex, find_student, list_students
from grader.classroom.regrade_requests import answer_regrade_request, find_regrade_request, serialize_regrade_request
from grader.cli.staff.options import actor_option, course_option, database_option, reason_option
from grader.course.catalog import Course, Exercise


@click.command()
@click.argument("exercise_name", metavar="EXERCISE")
@click.argument("student_identifier", metavar="[STUDENT]", required=False)
@click.option("--points", "points_text", metavar="P", help="The points to add, or to deduct if negative.")
@click.option("--part", "part_number", type=int, metavar="N", help="Adjust this part. Default: the whole exercise.")
@click.option("--comment", help="Required with --points. The student sees it.")
@click.option(
    "--from",
    "input_path",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A CSV or xlsx file with the columns student, points, comment and, optionally, part.",
)
@click.option("--sheet", "sheet_name", metavar="NAME", help="The sheet of --from, if it has several.")
@click.option("--encoding", help="The encoding of --from, unless it is UTF-8, UTF-16 or Windows-1252.")
@click.option("--clear", is_flag=True, help="Remove STUDENT's adjustments, or those that the file lists.")
@reason_option
@actor_option
@database_option
@course_option
def adjust(
    *,
    exercise_name: str,
    student_identifier: str | None,
    points_text: str | None,
    part_number: int | None,
    comment: str | None,
    input_path: Path | None,
    sheet_name: str | None,
    encoding: str | None,
    clear: bool,
    database_url: str,
    course: Course,
) -> None:
    """Add points to STUDENT's grade, or deduct points. With only EXERCISE, list its adjustments.

    An adjustment stays through resubmissions and regrades, except that credit for a part lapses once the part passes.
    One with the same part and comment as an earlier one replaces it.
    """
    exercise = course.find_exercise(exercise_name)
    has_values = any(value is not None for value in (points_text, part_number, comment))
    if input_path and (student_identifier or has_values):
        raise click.UsageError("With --from, the file gives the students, points, parts and comments.")
    if student_identifier is None and input_path is None:
        if has_values or clear:
            raise click.UsageError("Name a student, or give --from.")
        with open_gradebook(database_url, course) as gradebook, gradebook.read() as connection:
            click.echo(_format_adjustment_list(connection, exercise))
        return
    if student_identifier is not None and (points_text is not None) == clear:
        raise click.UsageError("Give either --points with --comment, or --clear.")
    if points_text is not None and comment is None:
        raise click.UsageError("An adjustment needs --comment, which the student sees.")

    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        if input_path:
            students = StudentIndex(list_students(connection, include_dropped=True))
            entries = read_adjustment_file(input_path, exercise, students, sheet_name=sheet_name, encoding=encoding)
        else:
            student = find_student(connection, student_identifier or "")
            if points_text is None:
                entries = list_student_adjustments(connection, exercise, student, part_number, comment)
            else:
                adjustment = create_adjustment(exercise, parse_points(points_text), comment or "", part_number)
                entries = [StudentAdjustment(student, adjustment)]
        changes = (remove_adjustments if clear else adjust_grades)(connection, exercise, entries)
    click.echo("\n".join(_format_change(exercise, change) for change in changes))


def _format_change(exercise: Exercise, change: AdjustedGrade) -> str:
    change_text = f"{format_grade(change.old_grade)} -> {format_grade(change.new_grade)}"
    lines = [f"{exercise.name}, {change.student.display_id}: {change_text}."]
    lines += [f"  {format_adjustment(adjustment)}" for adjustment in change.adjustments]
    if change.new_grade and change.new_grade.override:
        lines.append("  An override sets this grade. Adjustments apply after `grader override --clear`.")
    return "\n".join(lines)


def _format_adjustment_list(connection: Connection, exercise: Exercise) -> str:
    adjustments = get_adjustments(connection, exercise.name)
    lines = [
        f"{student.display_id}: {format_adjustment(adjustment)}"
        for student in list_students(connection)
        for adjustment in adjustments.get(student.id, ())
    ]
    return "\n".join(lines) or f"{exercise.name} has no adjustments."


@click.group()
def requests() -> None:
    """List or answer students' regrade requests."""


@requests.command("list")
@click.argument("exercise_name", metavar="[EXERCISE]", required=False)
@click.option("--all", "include_answered", is_flag=True, help="Also list the requests that have an answer.")
@click.option("--json", "as_json", is_flag=True, help="Print each request as one line of JSON.")
@database_option
@course_option
def list_requests(
    *, exercise_name: str | None, include_answered: bool, as_json: bool, database_url: str, course: Course
) -> None:
    """List the open regrade requests."""
    name = course.find_exercise(exercise_name).name if exercise_name else None
    with open_gradebook(database_url, course) as gradebook, gradebook.read() as connection:
        students = list_students(connection, include_withdrawn=True, include_dropped=True)
        listed_requests = list_regrade_requests(connection, exercise_name=name, only_open=not include_answered)
    display_ids = {student.id: student.display_id for student in students}
    for request in listed_requests:
        display_id = display_ids[request.student_id]
        if as_json:
            click.echo(json.dumps({**serialize_regrade_request(request), "student": display_id}))
        else:
            click.echo(
                f"{request.id}  {request.exercise}, {display_id}, attempt {request.attempt_id}: {request.message}"
            )
            if request.answer:
                click.echo(f"    Answer: {request.answer}")
    if not listed_requests:
        click.echo("There are no requests." if include_answered else "No request is open.", err=True)


@requests.command("answer")
@click.argument("request_id", metavar="N", type=int)
@click.argument("answer_words", metavar="TEXT...", nargs=-1, required=True)
@reason_option
@actor_option
@database_option
@course_option
def answer_request(*, request_id: int, answer_words: tuple[str, ...], database_url: str, course: Course) -> None:
    """Close request N with TEXT, which the student sees. To change the grade too, use `grader adjust`."""
    with open_gradebook(database_url, course) as gradebook, gradebook.write() as connection:
        request = find_regrade_request(connection, request_id)
        answer_regrade_request(connection, request, " ".join(answer_words))
    click.echo(f"Answered request {request.id}, about attempt {request.attempt_id}. An answer changes no grade.")
    if request.answer:
        click.echo(f"The previous answer was: {request.answer}")

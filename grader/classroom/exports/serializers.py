"""The public JSON keys and spreadsheet columns of exported grades."""

from collections.abc import Callable
from typing import Any

from grader.classroom.gradebook.dates import format_time
from grader.classroom.gradebook.grade_rules import Grade, Total
from grader.classroom.gradebook.students import Student
from grader.classroom.results import Results
from grader.classroom.roster.spreadsheets import Cell
from grader.classroom.term_grades import TermExercise, TermGrades
from grader.common.formatting import format_score

_EXCUSED_CELL = "EX"
_IDENTITY_COLUMNS: dict[str, Callable[[Student], str]] = {
    "id": lambda student: student.label or student.roster_id,
    "name": lambda student: student.name,
    "email": lambda student: student.email,
}


def build_exercise_records(results: Results) -> list[dict[str, Any]]:
    """Return a JSON object for each student's grade in one exercise."""
    records = []
    for student in results.students:
        grade = results.grades.get(student.id)
        part_scores = grade.attempt.part_scores if grade and grade.attempt else ()
        records.append(
            {
                **_serialize_student(student),
                "exercise": results.exercise.name,
                **_serialize_grade(results, grade, _get_note(results, student)),
                "parts": [part_score.to_dict() for part_score in part_scores],
                **_serialize_term_fields(grade),
            }
        )
    return records


def build_exercise_rows(results: Results) -> list[list[Cell]]:
    """Return a header, and a row for each student's grade in one exercise."""
    part_numbers = [part.number for part in results.exercise.parts]
    grade_columns = _serialize_grade(results, grade=None, ungraded_reason=None).keys()
    rows: list[list[Cell]] = [
        [
            *_IDENTITY_COLUMNS,
            *grade_columns,
            *(f"part {number}" for number in part_numbers),
            *_serialize_term_fields(None),
        ]
    ]
    for student in results.students:
        grade = results.grades.get(student.id)
        grade_cells = _serialize_grade(results, grade, _get_note(results, student)).values()
        part_scores = grade.attempt.part_scores if grade and grade.attempt else ()
        scores_by_part = {part_score.number: part_score.score for part_score in part_scores}
        rows.append(
            [
                *_serialize_identity(student).values(),
                *grade_cells,
                *map(scores_by_part.get, part_numbers),
                *_serialize_term_fields(grade).values(),
            ]
        )
    return rows


def build_total_records(term: TermGrades, students: list[Student]) -> list[dict[str, Any]]:
    """Return a JSON object for each student's scores and total."""
    records = []
    for student in students:
        total = term.compute_total(student.id)
        records.append(
            {
                **_serialize_student(student),
                **_serialize_point_sum(term, student),
                "exercises": {entry.exercise.name: _get_score(entry, student) for entry in term.exercises},
                "percent": _serialize_percent(total),
                "excused": [entry.exercise.name for entry in term.exercises if student.id in entry.excusals],
                "dropped": total.dropped_names,
            }
        )
    return records


def build_total_rows(term: TermGrades, students: list[Student]) -> list[list[Cell]]:
    """Return a header, and a row for each student's scores and total."""
    score_columns = _serialize_score(score=None, max_score=0).keys()
    exercise_names = [entry.exercise.name for entry in term.exercises]
    rows: list[list[Cell]] = [[*_IDENTITY_COLUMNS, *score_columns, *exercise_names, "percent"]]
    for student in students:
        rows.append(
            [
                *_serialize_identity(student).values(),
                *_serialize_point_sum(term, student).values(),
                *(
                    _EXCUSED_CELL if student.id in entry.excusals else _get_score(entry, student)
                    for entry in term.exercises
                ),
                _serialize_percent(term.compute_total(student.id)),
            ]
        )
    return rows


def _serialize_identity(student: Student) -> dict[str, Cell]:
    return {column: get_value(student) for column, get_value in _IDENTITY_COLUMNS.items()}


def _serialize_student(student: Student) -> dict[str, Cell]:
    return {"student": student.display_id, **_serialize_identity(student)}


def _serialize_score(score: float | None, max_score: int) -> dict[str, Cell]:
    return {"score": None if score is None else format_score(score), "max_score": max_score}


def _serialize_grade(results: Results, grade: Grade | None, ungraded_reason: str | None) -> dict[str, Cell]:
    attempt = grade.attempt if grade else None
    submitted_at = results.policy.get_submission_time(attempt) if attempt else None
    return {
        **_serialize_score(grade.score if grade else None, results.max_score),
        "days_late": grade.days_late if grade else None,
        "penalty": format_score(grade.penalty) if grade else None,
        "attempts": grade.attempt_count if grade else 0,
        "submitted": format_time(submitted_at, results.policy.timezone) if submitted_at else None,
        "override": grade.override.reason if grade and grade.override else None,
        "note": ungraded_reason or ("Self-reported." if attempt and attempt.self_reported else None),
    }


def _serialize_term_fields(grade: Grade | None) -> dict[str, Cell]:
    return {
        "adjustment": format_score(grade.adjustment_points) if grade else None,
        "slip_days": grade.slip_days if grade else None,
    }


def _get_note(results: Results, student: Student) -> str | None:
    return "Excused." if student.id in results.excused_ids else results.ungraded_reasons.get(student.id)


def _serialize_point_sum(term: TermGrades, student: Student) -> dict[str, Cell]:
    entries = [entry for entry in term.exercises if student.id not in entry.excusals]
    scores = [entry.grades[student.id].score for entry in entries if student.id in entry.grades]
    return _serialize_score(sum(scores) if scores else None, sum(entry.max_score for entry in entries))


def _serialize_percent(total: Total) -> Cell:
    return None if total.percent is None else format_score(total.percent)


def _get_score(entry: TermExercise, student: Student) -> Cell:
    grade = entry.grades.get(student.id)
    return format_score(grade.score) if grade and student.id not in entry.excusals else None

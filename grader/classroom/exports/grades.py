"""Export of grades as CSV, xlsx, JSON or a file that an LMS imports."""

import json
import time
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection

from grader.classroom.exports.max_score import validate_max_score
from grader.classroom.exports.serializers import (
    build_exercise_records,
    build_exercise_rows,
    build_total_records,
    build_total_rows,
)
from grader.classroom.exports.term_file import build_term_file, parse_column_headings
from grader.classroom.gradebook.students import Student, list_students
from grader.classroom.lms import canvas, moodle
from grader.classroom.lms.filename import Lms
from grader.classroom.lms.grade_file import GradeFile
from grader.classroom.open_items.listing import list_open_items
from grader.classroom.results import Results, get_results, list_withheld_warnings
from grader.classroom.roster.spreadsheets import to_csv, to_xlsx
from grader.classroom.term_grades import TermGrades, get_term_grades, list_unassigned_warnings, validate_term_exercises
from grader.course.catalog import Course, Exercise
from grader.errors import GraderError


class ExportFormat(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    JSON = "json"
    CANVAS = "canvas"
    MOODLE = "moodle"


_FORMATS_BY_SUFFIX = {".xlsx": ExportFormat.XLSX, ".json": ExportFormat.JSON}


class Export(NamedTuple):
    data: bytes
    warnings: list[str]  # For the instructor; they are not part of the file.


def infer_export_format(output_path: Path | None) -> ExportFormat:
    """Return the format that the suffix of `output_path` implies. The default is CSV."""
    suffix = output_path.suffix.lower() if output_path else ""
    return _FORMATS_BY_SUFFIX.get(suffix, ExportFormat.CSV)


def export_grades(
    connection: Connection,
    course: Course,
    exercise: Exercise | None,
    export_format: ExportFormat,
    *,
    self_reported: bool = False,
    template: Path | None = None,
    columns: Sequence[str] = (),
    students: list[Student] | None = None,
) -> Export:
    """Export the grades of `exercise` in detail or, if it is None, those of the whole term with the totals.

    For an LMS format, `template` is a file exported from the LMS. `columns` has the heading of the grade column or,
    for the whole term, any number of EXERCISE=HEADING. Only `students` are exported, by default `list_students`.
    """
    if students is None:
        students = list_students(connection)
    term, now = None, time.time()
    if exercise:
        exercise_results = [get_results(connection, exercise, self_reported=self_reported, students=students)]
    else:
        validate_term_exercises(connection, course.exercises)
        term = get_term_grades(connection, course.exercises, now, self_reported=self_reported)
        exercise_results = [
            get_results(connection, entry.exercise, students=students, class_grades=entry.grades)
            for entry in term.exercises
        ]
    for results in exercise_results:
        validate_max_score(results)
    warnings = [*results.list_warnings() for results in exercise_results]
    if term:
        warnings += list_unassigned_warnings(connection)

    if export_format not in (ExportFormat.CANVAS, ExportFormat.MOODLE):
        if template or columns:
            raise GraderError("--template and --column require --format canvas or --format moodle.")
        return Export(_encode_table(export_format, term, exercise_results, students), warnings)
    if term and term.has_assignments:
        lms, headings = Lms(export_format.value), parse_column_headings(course, columns)
        undecided_ids = _find_undecided_students(connection, term)
        grade_file = build_term_file(lms, term, exercise_results, students, template, headings, undecided_ids)
        if names := [student.display_id for student in students if student.id in undecided_ids]:
            warnings.append(f"These students get no total until their open items are resolved: {', '.join(names)}.")
    elif len(exercise_results) == 1:
        grade_file = _build_lms_file(export_format, exercise_results[0], template, columns[-1] if columns else None)
    else:
        raise GraderError(
            f"--format {export_format} exports one exercise. Specify it, such as {course.exercise_names[0]}. "
            "For one file with every assignment and the total, first run `grader assign`."
        )
    warnings += list_withheld_warnings(connection, exercise_results, now)
    return Export(grade_file.text.encode(), warnings + grade_file.warnings)


def _find_undecided_students(connection: Connection, term: TermGrades) -> set[int]:
    """Return the ids of the students who have an open item, and no grade, in an exercise that counts for them."""
    entries = {entry.exercise.name: entry for entry in term.exercises}
    return {
        item.student.id
        for item in list_open_items(connection, [entry.exercise for entry in term.exercises])
        if item.student
        and item.student.id not in entries[item.exercise].grades
        and entries[item.exercise].get_weighted_grade(item.student.id, term.now)
    }


def _encode_table(
    export_format: ExportFormat, term: TermGrades | None, exercise_results: list[Results], students: list[Student]
) -> bytes:
    if export_format == ExportFormat.JSON:
        return _encode_json(
            build_total_records(term, students) if term else build_exercise_records(exercise_results[0])
        )
    rows = build_total_rows(term, students) if term else build_exercise_rows(exercise_results[0])
    if export_format == ExportFormat.XLSX:
        return to_xlsx("All exercises" if term else exercise_results[0].exercise.name, rows)
    return to_csv(rows).encode()


def _build_lms_file(
    export_format: ExportFormat, results: Results, template: Path | None, column: str | None
) -> GradeFile:
    """An excused student is left out, because the LMS would count their score."""
    grades = {
        student_id: grade for student_id, grade in results.grades.items() if student_id not in results.excused_ids
    }
    results = results._replace(grades=grades)
    lms_module = canvas if export_format == ExportFormat.CANVAS else moodle
    text, warnings = (
        lms_module.fill_template(results, template, column)
        if template
        else lms_module.build_grade_file(results, column)
    )
    if excused_names := [student.display_id for student in results.students if student.id in results.excused_ids]:
        warnings.append(f"Excused, and so left out: {', '.join(excused_names)}. Excuse them in the LMS too.")
    return GradeFile(text, warnings)


def _encode_json(records: list[dict[str, Any]]) -> bytes:
    """Return a JSON array with one record per line."""
    return ("[\n" + ",\n".join(map(json.dumps, records)) + "\n]\n").encode()

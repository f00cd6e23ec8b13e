"""Logic shared by the grade files that Canvas and Moodle import.

A grade file omits students who have no grade, because a blank cell would erase their grade in the LMS. A template is a
file exported from the LMS, whose rows are filled in.
"""

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from grader.classroom.gradebook.merge import RosterEntry
from grader.classroom.gradebook.students import Student, normalize_identifier
from grader.classroom.lms.filename import Lms
from grader.classroom.results import Results
from grader.classroom.roster.spreadsheets import Cell, escape_cell, normalize_cell, to_csv
from grader.classroom.roster.table import NAME_FIELDS, RosterField, RosterTable, read_table
from grader.common.formatting import format_score
from grader.errors import GraderError


class GradeFile(NamedTuple):
    text: str
    warnings: list[str]  # For the instructor; they are not part of the file.


class MatchedRow(NamedTuple):
    """A template's row, and the graded student whom it describes."""

    student: Student
    cells: list[str]


class GradeColumn(NamedTuple):
    """One of the columns of a file that covers a term."""

    heading: str
    max_score: int
    scores: dict[int, float]  # By student id.
    excused_ids: Collection[int] = ()

    def get_score(self, student_id: int) -> float | None:
        return (
            None
            if student_id in self.excused_ids or student_id not in self.scores
            else format_score(self.scores[student_id])
        )


def list_graded_students(results: Results) -> list[Student]:
    return [student for student in results.students if student.id in results.grades]


def list_download_ids(results: Results, student: Student, lms: Lms) -> list[str]:
    """Return the ids under which `student` appears in the downloads from `lms`."""
    submitters = results.submitters.get(student.id, ())
    return [submitter.lms_id for submitter in submitters if submitter.lms == lms and submitter.lms_id]


def create_grade_file(lms: Lms, results: Results, header: list[str], rows: dict[int, list[Cell]]) -> GradeFile:
    """Return a grade file that is not based on a template. `rows` is keyed by student id."""
    warnings = [
        f"Scores are out of {results.max_score}. With --template they are scaled to the assignment's points.",
        *check_unidentified_students(lms, results, rows.keys()),
    ]
    return GradeFile(to_csv([header, *rows.values()]), warnings)


def check_unidentified_students(lms: Lms, results: Results, exported_ids: Collection[int]) -> list[str]:
    reason = f"no id identifies them to {lms.display_name}. Import its roster, or use --template"
    return _check_omitted_students(results, exported_ids, reason)


def read_template(path: Path, id_field: RosterField, description: str) -> RosterTable:
    """Read the template at `path`, which must have an `id_field` column. `description` names the expected file."""
    table = read_table(path)
    if id_field not in table.column_indices:
        raise GraderError(f"{path} is not a {description}: it has no id column. Download it again.")
    return table


def check_unmatched_students(results: Results, matched_rows: list[MatchedRow], template: Path) -> list[str]:
    """Return a warning for each graded student who has no row in `template`."""
    matched_ids = {row.student.id for row in matched_rows}
    return _check_omitted_students(results, matched_ids, f"{template} has no row for them")


def _check_omitted_students(results: Results, exported_ids: Collection[int], reason: str) -> list[str]:
    """Return a warning for each graded student outside `exported_ids`. Raise GraderError if that is all of them."""
    omitted_students = [student for student in list_graded_students(results) if student.id not in exported_ids]
    if omitted_students and not exported_ids:
        raise GraderError(f"No graded student can be exported: {reason}.")
    return [f"{student.display_id} has a grade but is left out: {reason}." for student in omitted_students]


def format_name_warnings(message: str, names: Collection[str]) -> list[str]:
    """Return one warning that ends in `names`, or [] if there are none."""
    return [f"{message}: {', '.join(names)}."] if names else []


class IdentifierIndex:
    """Finds students by roster id, email, login or label, for template rows whose LMS id is unknown."""

    def __init__(self, students: list[Student]) -> None:
        self._students_by_identifier: dict[str, Student] = {}
        for student in students:
            logins = student.aliases.get("login", ())
            for identifier in filter(None, (student.roster_id, student.email, student.label, *logins)):
                # The first student wins, and `Results.students` starts with the roster.
                self._students_by_identifier.setdefault(normalize_identifier(identifier), student)

    def find_student(self, entry: RosterEntry) -> Student | None:
        for identifier in (entry.email, entry.roster_id, *entry.aliases.get("login", ())):
            if student := self._students_by_identifier.get(normalize_identifier(identifier)):
                return student
        return None


def sanitize_row(table: RosterTable, row: list[str], id_field: RosterField) -> list[str]:
    """Return a copy of `row` with a normalized id, and with formulas escaped in names, which students can edit."""
    cells = list(row)
    cells[table.column_indices[id_field]] = table.get_cell(row, id_field)
    for field in table.column_indices.keys() & NAME_FIELDS:
        index = table.column_indices[field]
        cells[index] = escape_cell(cells[index])
    return cells


def format_scaled_score(results: Results, student: Student, max_points_cell: str, *, max_decimals: int = 2) -> str:
    """Return `student`'s score scaled to the points in `max_points_cell`, with that cell's decimal separator.

    Leave `max_decimals` below 3 if the LMS may write one thousand as 1,000.
    """
    return scale_score(results.grades[student.id].score, results.max_score, max_points_cell, max_decimals=max_decimals)


def scale_score(score: float, max_score: int, max_points_cell: str, *, max_decimals: int = 2) -> str:
    max_points_text = normalize_cell(max_points_cell)
    is_number = re.fullmatch(rf"\d+([.,]\d{{1,{max_decimals}}})?", max_points_text)
    if not is_number or not (max_points := float(max_points_text.replace(",", "."))):
        raise GraderError(
            f"The assignment's maximum points in the template are {max_points_text!r}, not a positive number. "
            "Set the assignment to be graded by points, and export the template again."
        )
    score_text = f"{score * max_points / max_score:.2f}"
    return score_text.replace(".", ",") if "," in max_points_text else score_text

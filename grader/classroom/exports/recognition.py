"""Recognition of the files that `grader export` wrote earlier, which a later export may replace."""

import csv
import io
import re
import zipfile
from pathlib import Path

lazy import openpyxl

from grader.classroom.exports.term_file import TOTAL_HEADING
from grader.classroom.lms.moodle import is_generated_comment
from grader.classroom.roster.table import RosterField, read_table
from grader.errors import GraderError
from grader.views.output_path import OutputKind, read_header

_TABLE_HEADINGS = ["id", "name", "email", "score", "max_score"]
_MOODLE_WORKSHEET_HEADINGS = ["Identifier", "Grade", "Last modified (grade)"]
_JSON_PATTERN = re.compile(rb'\[\n(\{"student": .*"max_score": |\n\]\n\Z)')
_SCALED_SCORE_PATTERN = re.compile(r"\d+[.,]\d\d")


def _is_grade_export(path: Path) -> bool:
    if zipfile.is_zipfile(path):
        return _read_workbook_headings(path)[: len(_TABLE_HEADINGS)] == _TABLE_HEADINGS
    header = read_header(path)
    if _JSON_PATTERN.match(header):
        return True
    headings = next(csv.reader(header.decode("utf-8-sig", "replace").splitlines()), [])
    if headings[: len(_TABLE_HEADINGS)] == _TABLE_HEADINGS or headings == _MOODLE_WORKSHEET_HEADINGS:
        return True
    is_moodle_import = len(headings) == 3 and headings[2] == f"{headings[1]} feedback"
    return is_moodle_import or _is_term_file(header) or _is_filled_lms_file(path)


def _is_term_file(header: bytes) -> bool:
    """An LMS's own export has more columns after the total."""
    return bool(re.match(rf'.*[,;]"?{TOTAL_HEADING}( \(\d+\))?"?\n'.encode(), header))


def _read_workbook_headings(path: Path) -> list[object]:
    """Return the first row of a workbook that has one sheet, and otherwise []."""
    try:
        sheets = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True).worksheets
    except zipfile.BadZipFile, KeyError, OSError, ValueError:
        return []
    return list(next(sheets[0].values, ())) if len(sheets) == 1 else []


def _is_filled_lms_file(path: Path) -> bool:
    """Unlike the file that an LMS exports, ours has a grade in every row, and for Canvas only one assignment."""
    try:
        table = read_table(path)
    except GraderError:
        return False
    rows = [row for _, row in table.rows]
    if RosterField.CANVAS_ID in table.column_indices:
        has_one_assignment = table.column_indices.get(RosterField.SECTION) == len(table.header) - 2
        return has_one_assignment and all(re.fullmatch(r"[\d.,]+", row[-1]) for row in rows)
    return RosterField.MOODLE_ID in table.column_indices and all(map(_is_filled_worksheet_row, rows))


def _is_filled_worksheet_row(row: list[str]) -> bool:
    number_count = len(list(filter(_SCALED_SCORE_PATTERN.fullmatch, row)))  # The grade and the maximum grade.
    return number_count >= 2 or any(map(is_generated_comment, row))


GRADE_EXPORT = OutputKind("an export of grades", _is_grade_export)

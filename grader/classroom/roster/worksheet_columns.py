"""Detection of the columns of a Moodle grading worksheet.

Moodle translates every heading, but writes the columns in one order (optional ones are in brackets):

    identifier, [name, identity fields], status, [3 dates], [group], [marker], grade, maximum grade, [workflow state],
    editable, submission time, [online text], grading time, [feedback comments]
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from grader.classroom.gradebook.matching import normalize_name
from grader.classroom.roster.spreadsheets import normalize_cell

type Rows = Sequence[Sequence[str]]

STATUS_SEPARATOR = " - "
_IDENTIFIER_PATTERN = re.compile(r"\D{3,}\d+")
_NUMBER_PATTERN = re.compile(r"\d+([.,]\d+)?")
_GRADE_PATTERN = re.compile(r"(-?\d+([.,]\d+)?)?")
_TIME_PATTERN = re.compile(r"-?|(?=.*\d{4})(?=.*\d\s?[:.h時时시]\s?\d\d).{1,100}")
_WORD_PATTERN = re.compile(r"\D+")


class WorksheetColumns(NamedTuple):
    """Column indices. None means that the worksheet has no such column, or that it was not found."""

    identifier: int | None = None
    name: int | None = None
    status: int | None = None
    group: int | None = None  # Without `has_group_heading`, this may be the marker's column.
    grade: int | None = None
    max_grade: int | None = None
    editable: int | None = None
    submitted_at: int | None = None
    graded_at: int | None = None
    comment: int | None = None
    has_group_heading: bool = False


# Normalized headings. They also find the columns of a worksheet that was rearranged in a spreadsheet program.
_HEADINGS_BY_COLUMN = {
    "status": ("status",),
    "group": ("group", "gruppe"),
    "grade": ("grade", "bewertung"),
    "max_grade": ("maximumgrade", "bestwertung"),
    "editable": ("gradecanbechanged",),
    "submitted_at": ("lastmodifiedsubmission",),
    "graded_at": ("lastmodifiedgrade",),
    "comment": ("feedbackcomments", "feedbackalskommentar"),
}


def find_columns(header: Sequence[str], rows: Rows) -> WorksheetColumns:
    """Find each column by its heading, or else by its position and its values in `rows`."""
    headings = list(map(normalize_name, header))
    indices = {
        column: headings.index(heading)
        for column, known_headings in _HEADINGS_BY_COLUMN.items()
        for heading in known_headings
        if heading in headings
    }
    # In English, a heading that is missing means that the column is.
    inferred_columns = None if "maximumgrade" in headings else infer_columns(len(header), rows)
    columns: dict[str, Any] = (inferred_columns or WorksheetColumns())._asdict() | indices
    return WorksheetColumns(**columns)._replace(has_group_heading="group" in indices)


def find_header(rows: Rows) -> tuple[int, WorksheetColumns] | None:
    """Return the index of the header in `rows` and the columns, or None if `rows` are not a worksheet's."""
    filled_indices = [index for index, row in enumerate(rows) if sum(map(bool, row)) > 1]
    if len(filled_indices) < 2:
        return None
    header_index, *row_indices = filled_indices
    columns = infer_columns(len(rows[header_index]), [rows[index] for index in row_indices])
    return (header_index, columns) if columns else None


def infer_columns(column_count: int, rows: Rows) -> WorksheetColumns | None:
    """Return None unless the values in `rows` are in a worksheet's order."""
    columns = _ColumnValues(column_count, rows)
    identifier = next((index for index in range(column_count) if any(columns.values[index])), None)
    if identifier is None or not columns.matches(identifier, _IDENTIFIER_PATTERN):
        return None
    for max_grade in range(column_count - 1, identifier + 2, -1):
        if columns.matches(max_grade, _NUMBER_PATTERN) and columns.matches(max_grade - 1, _GRADE_PATTERN):
            submitted_at = columns.find_time((max_grade + 2, max_grade + 3))
            if submitted_at is not None and columns.matches(submitted_at - 1, _WORD_PATTERN):
                return _build_columns(columns, identifier, max_grade, submitted_at)
    return None


class _ColumnValues:
    def __init__(self, column_count: int, rows: Rows) -> None:
        filled_rows = [row for row in rows if sum(map(bool, row)) > 1]  # A title or a note has one cell.
        self.values = [
            {normalize_cell(row[index]) if index < len(row) else "" for row in filled_rows}
            for index in range(column_count)
        ]

    def matches(self, index: int, pattern: re.Pattern[str]) -> bool:
        return index < len(self.values) and all(map(pattern.fullmatch, self.values[index]))

    def find_time(self, indices: Iterable[int]) -> int | None:
        return next(
            (index for index in indices if self.matches(index, _TIME_PATTERN) and all(self.values[index])), None
        )


def _build_columns(columns: _ColumnValues, identifier: int, max_grade: int, submitted_at: int) -> WorksheetColumns:
    grade = max_grade - 1
    text_indices = [index for index in range(identifier + 1, grade) if not columns.matches(index, _TIME_PATTERN)]
    status = _find_status(columns, text_indices)
    has_workflow = submitted_at == max_grade + 3
    group_indices = (grade - 2, grade - 1) if has_workflow else (grade - 1,)
    has_name = status != identifier + 1 and not all("@" in value for value in columns.values[identifier + 1])
    graded_at = columns.find_time((submitted_at + 1, submitted_at + 2))
    return WorksheetColumns(
        identifier=identifier,
        name=identifier + 1 if has_name else None,
        status=status,
        group=next((index for index in group_indices if index in text_indices and index > (status or 0)), None),
        grade=grade,
        max_grade=max_grade,
        editable=submitted_at - 1,
        submitted_at=submitted_at,
        graded_at=graded_at,
        comment=graded_at + 1 if graded_at and graded_at + 1 < len(columns.values) else None,
    )


def _find_status(columns: _ColumnValues, text_indices: list[int]) -> int | None:
    for index in text_indices:
        if all(STATUS_SEPARATOR in value for value in columns.values[index]):  # As Moodle 4.5 writes it.
            return index
    # Otherwise it follows the name and the email address.
    email_indices = [index for index in text_indices if any("@" in value for value in columns.values[index])]
    later_indices = [index for index in text_indices[1:] if index > max(email_indices, default=0)]
    return next(iter(later_indices or text_indices), None)

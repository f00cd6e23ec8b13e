"""Reading of a spreadsheet that has one adjustment in each row."""

import re
from pathlib import Path

from grader.classroom.adjustments import StudentAdjustment, create_adjustment, parse_points
from grader.classroom.gradebook.matching import normalize_name
from grader.classroom.gradebook.students import Student, StudentIndex
from grader.classroom.roster.spreadsheets import normalize_cell
from grader.classroom.roster.table import RosterField, RosterTable, read_table
from grader.course.catalog import Exercise
from grader.errors import GraderError

_MAX_LISTED_ERRORS = 10
_HEADINGS_BY_COLUMN = {
    "points": ("points", "adjustment"),
    "comment": ("comment", "comments"),
    "part": ("part",),
    "exercise": ("exercise",),
}
_ID_FIELDS = (
    RosterField.SIS_ID,
    RosterField.ROSTER_ID,
    RosterField.CANVAS_ID,
    RosterField.IDENTIFIER,
    RosterField.EMAIL,
    RosterField.LOGIN,
    RosterField.GITHUB_LOGIN,
)


def read_adjustment_file(
    path: Path,
    exercise: Exercise,
    students: StudentIndex,
    *,
    sheet_name: str | None = None,
    encoding: str | None = None,
) -> list[StudentAdjustment]:
    """Return the adjustments in the CSV or xlsx file at `path`. Raise GraderError that lists the invalid rows."""
    table = read_table(path, sheet_name, encoding)
    column_indices = _find_columns(path, table.header)
    entries: dict[tuple[int, int | None, str], StudentAdjustment] = {}
    errors = []
    for row_number, row in table.rows:
        cells = {column: normalize_cell(row[index]) for column, index in column_indices.items()}
        try:
            _validate_cell_boundaries(table, row)
            if not cells["comment"] and not parse_points(cells["points"] or "0"):
                continue
            student = _find_row_student(table, row, students)
            adjustment = create_adjustment(
                exercise, parse_points(cells["points"]), cells["comment"], _parse_part(cells, exercise)
            )
            entry = StudentAdjustment(student, adjustment, f"Row {row_number}")
            first_entry = entries.setdefault((student.id, adjustment.part_number, adjustment.comment), entry)
            if first_entry is not entry:
                raise GraderError(f"{first_entry.location} has the same student, part and comment. Keep one row.")
        except GraderError as error:
            errors.append(f"Row {row_number}: {error}")
    if errors:
        raise GraderError(_format_errors(path, errors))
    if not entries:
        raise GraderError(f"{path} has no row with points and a comment.")
    return list(entries.values())


def _find_columns(path: Path, header: list[str]) -> dict[str, int]:
    headings = list(map(normalize_name, header))
    column_indices = {}
    for column, accepted_headings in _HEADINGS_BY_COLUMN.items():
        indices = [index for index, heading in enumerate(headings) if heading in accepted_headings]
        if len(indices) > 1:
            raise GraderError(f"{path} has {len(indices)} columns for {column!r}. Keep one.")
        if indices:
            column_indices[column] = indices[0]
        elif column in ("points", "comment"):
            raise GraderError(f"{path} has no column {column!r}. Use a header such as: student,points,comment,part")
    return column_indices


def _validate_cell_boundaries(table: RosterTable, row: list[str]) -> None:
    if any(map(str.strip, row[len(table.header) :])):
        raise GraderError("It has more cells than the header. Quote each value that contains the delimiter.")
    delimiter = re.escape(table.delimiter)
    is_text_file = bool(table.encoding)
    if is_text_file and any(re.search(rf"(?m)\n.*{delimiter}[+-]?\d[\d.]*({delimiter}|\r?$)", cell) for cell in row):
        raise GraderError("A cell seems to contain the rows below it. Check for an unclosed quotation mark.")


def _find_row_student(table: RosterTable, row: list[str], students: StudentIndex) -> Student:
    """Every id in `row` must identify the same student. The name is used only if there is no id."""
    identifiers = [identifier for field in _ID_FIELDS if (identifier := table.get_cell(row, field))]
    full_name = " ".join(table.get_cell(row, field) for field in (RosterField.FIRST_NAME, RosterField.LAST_NAME))
    name = table.get_cell(row, RosterField.FULL_NAME) or full_name.strip()
    matches = {students.find_student(identifier) for identifier in identifiers or [name]}
    if len(matches) > 1:
        raise GraderError(f"{' and '.join(identifiers)} are different students.")
    return matches.pop()


def _parse_part(cells: dict[str, str], exercise: Exercise) -> int | None:
    if cells.get("exercise", "").lower() not in ("", exercise.name.lower()):
        raise GraderError(f"The exercise is {cells['exercise']!r}, not {exercise.name}. Use one file per exercise.")
    if not (text := cells.get("part")):
        return None
    if not (match := re.fullmatch(r"(?i)(?:part ?)?(\d{1,9})(?:[.,]0+)?", text)):
        raise GraderError(f"The part must be one number, or empty for the whole exercise, not {text!r}.")
    return int(match[1])


def _format_errors(path: Path, errors: list[str]) -> str:
    lines = [f"Nothing changed, because {path} has invalid rows.", *errors[:_MAX_LISTED_ERRORS]]
    if len(errors) > _MAX_LISTED_ERRORS:
        lines.append(f"... and {len(errors) - _MAX_LISTED_ERRORS:,} more.")
    return "\n".join(lines)

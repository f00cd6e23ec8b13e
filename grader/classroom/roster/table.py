"""Detection of the header row in a roster file, and of the field that each column contains."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from grader.classroom.gradebook.matching import normalize_name
from grader.classroom.roster import worksheet_columns
from grader.classroom.roster.spreadsheets import Sheet, normalize_cell, read_sheets
from grader.errors import GraderError


class RosterField(Enum):
    ROSTER_ID = auto()
    SIS_ID = auto()
    CANVAS_ID = auto()
    MOODLE_ID = auto()
    IDENTIFIER = auto()  # GitHub Classroom's column, which may contain an id or an email.
    EMAIL = auto()
    LOGIN = auto()
    GITHUB_LOGIN = auto()
    FIRST_NAME = auto()
    LAST_NAME = auto()
    FULL_NAME = auto()
    SECTION = auto()


NAME_FIELDS = frozenset({RosterField.FIRST_NAME, RosterField.LAST_NAME, RosterField.FULL_NAME})
EMAIL_PATTERN = re.compile(r"[^@\s,;<>]+@[^@\s,;<>]+")
MAX_HEADER_SEARCH_ROWS = 50
_SAMPLE_ROW_COUNT = 100
_PARTICIPANT_PATTERN = re.compile(r"(?:participant|teilnehmer)\D*\d+", re.IGNORECASE)
_NULL_VALUES = {"n/a", "#n/a", "null"}

# Normalized headings, separated by spaces. If a header has several for one field, the first listed here is used.
_HEADINGS_BY_FIELD = {
    RosterField.SIS_ID: "sisuserid sisid",
    RosterField.ROSTER_ID: (
        "studentid studentnumber studentno studentnr studentidnumber idnumber orgdefinedid matrikelnummer "
        "matriculationnumber idnummer registrationnumber rollnumber rollno universityid sid id userid uid"
    ),
    RosterField.EMAIL: (
        "email emailaddress studentemail studentemailaddress emailid mail emailadresse adressedecourriel courriel "
        "correo correoelectronico direcciondecorreo"
    ),
    RosterField.FIRST_NAME: "firstname givenname givennames forename first vorname prenom",
    RosterField.LAST_NAME: "lastname surname familyname last nachname apellido apellidos nomdefamille",
    RosterField.FULL_NAME: (
        "fullname studentname name student displayname sortablename vollstandigername nomcomplet nombrecompleto "
        "nom nombre"
    ),
    RosterField.LOGIN: "sisloginid username login loginid netid anmeldename",
    RosterField.GITHUB_LOGIN: "githubusername github",
    RosterField.IDENTIFIER: "identifier rosteridentifier",
    RosterField.SECTION: "section sections",
}
_FIELDS_BY_HEADING = {heading: field for field, headings in _HEADINGS_BY_FIELD.items() for heading in headings.split()}

type ColumnIndices = dict[RosterField, int]
type NumberedRow = tuple[int, list[str]]  # Row numbers start at 1, as in a spreadsheet program.


class MissingHeaderError(GraderError):
    """No row of a file has a recognized column."""


class RosterTable(NamedTuple):
    """The unmodified cells of a roster file, and the field of each recognized column."""

    header: list[str]
    rows: list[NumberedRow]  # The non-empty rows below the header, padded to its length.
    column_indices: ColumnIndices
    delimiter: str
    encoding: str

    def get_cell(self, row: list[str], field: RosterField) -> str:
        """Return the normalized value of `field` in `row`, or "" if it is missing or a placeholder such as N/A."""
        if field not in self.column_indices:
            return ""
        text = normalize_cell(row[self.column_indices[field]])
        text = re.sub(r"^(\d+)[.,]0+$", r"\1", text)  # An id that was saved as a float, such as 12.0.
        return "" if not normalize_name(text) or text.lower() in _NULL_VALUES else text


class _TableCandidate(NamedTuple):
    sheet: Sheet
    header: list[str]
    column_indices: ColumnIndices
    rows: Iterator[NumberedRow]


def read_table(path: Path, sheet_name: str | None = None, encoding: str | None = None) -> RosterTable:
    """Read the sheet, or use the delimiter, whose header has the most recognized columns."""
    sheets = read_sheets(path, encoding)
    if sheet_name:
        sheets = [sheet for sheet in sheets if sheet.name.casefold() == sheet_name.casefold()]
        if not sheets:
            raise GraderError(f"{path} has no sheet called {sheet_name!r}.")
    sheet, header, column_indices, numbered_rows = _select_table(path, sheets)
    rows = [
        (row_number, row + [""] * (len(header) - len(row)))
        for row_number, row in numbered_rows
        if any(map(str.strip, row))
    ]
    sample_rows = [row for _, row in rows[:_SAMPLE_ROW_COUNT]]
    column_indices = _infer_columns_from_values(len(header), column_indices, sample_rows)
    return RosterTable(header, rows, column_indices, sheet.delimiter, sheet.encoding)


def _select_table(path: Path, sheets: list[Sheet]) -> _TableCandidate:
    candidates = [candidate for sheet in sheets if (candidate := _find_table(sheet))]
    if not candidates:
        raise MissingHeaderError(f"{path} has no header row with a recognized column. Add a row such as: id,name,email")
    best_candidate = max(candidates, key=lambda candidate: (len(candidate.column_indices), len(candidate.header)))
    min_column_count = min(2, len(best_candidate.column_indices))
    sheet_names = [
        candidate.sheet.name
        for candidate in candidates
        if candidate.sheet.name and len(candidate.column_indices) >= min_column_count
    ]
    if len(sheet_names) > 1:
        raise GraderError(f"{path} has a roster on several sheets ({', '.join(sheet_names)}). Select one with --sheet.")
    return best_candidate


def _find_table(sheet: Sheet) -> _TableCandidate | None:
    """Find the header among the first MAX_HEADER_SEARCH_ROWS rows of `sheet`, which may include titles."""
    remaining_rows = enumerate(sheet.rows, 1)
    leading_rows = list(islice(remaining_rows, MAX_HEADER_SEARCH_ROWS))
    if not leading_rows:
        return None
    if worksheet := worksheet_columns.find_header([row for _, row in leading_rows]):
        header_index, columns = worksheet
        header = leading_rows[header_index][1]
        rows = chain(leading_rows[header_index + 1 :], remaining_rows)
        return _TableCandidate(sheet, header, _parse_worksheet_header(header, columns), rows)
    header_row_number, header = max(leading_rows, key=lambda numbered_row: len(_parse_header(numbered_row[1])))
    column_indices = _parse_header(header)
    if column_indices.keys() - {RosterField.SECTION}:
        return _TableCandidate(sheet, header, column_indices, chain(leading_rows[header_row_number:], remaining_rows))

    # A list of email addresses needs no header.
    row_values = [list_values(row) for _, row in leading_rows]
    if any(row_values) and all(len(values) < 2 and all(map(EMAIL_PATTERN.fullmatch, values)) for values in row_values):
        return _TableCandidate(sheet, ["email"], {RosterField.EMAIL: 0}, chain(leading_rows, remaining_rows))
    return None


def list_values(row: list[str]) -> list[str]:
    """Return the normalized, non-empty cells of `row`."""
    return list(filter(None, map(normalize_cell, row)))


def _parse_header(row: list[str]) -> ColumnIndices:
    # A trailing remark such as "(optional)" is removed, but Canvas's assignment id in "Name (554)" is not.
    headings = [normalize_name(re.sub(r"\(\D*\)\s*$", "", cell).replace("#", " number")) for cell in row]
    column_indices: ColumnIndices = {}
    for heading, field in _FIELDS_BY_HEADING.items():
        if heading in headings:
            column_indices.setdefault(field, headings.index(heading))
    if _is_canvas_header(headings):
        return _assign_column(column_indices, headings.index("id"), RosterField.CANVAS_ID)
    return column_indices


def _parse_worksheet_header(header: list[str], columns: worksheet_columns.WorksheetColumns) -> ColumnIndices:
    """Add the columns that a Moodle worksheet has in any language."""
    column_indices = _parse_header(header)
    if columns.identifier is not None:
        column_indices = _assign_column(column_indices, columns.identifier, RosterField.MOODLE_ID)
    if columns.name is not None:
        column_indices.setdefault(RosterField.FULL_NAME, columns.name)
    return column_indices


def _is_canvas_header(headings: list[str]) -> bool:
    if "id" not in headings:
        return False
    has_sis_column = "sisuserid" in headings or "sisloginid" in headings
    return has_sis_column or list(filter(None, headings))[:3] == ["student", "id", "section"]


def _assign_column(column_indices: ColumnIndices, column_index: int, field: RosterField) -> ColumnIndices:
    """Return a copy of `column_indices` in which `column_index` belongs to `field` only."""
    other_columns = {other_field: index for other_field, index in column_indices.items() if index != column_index}
    return other_columns | {field: column_index}


def _infer_columns_from_values(
    column_count: int, column_indices: ColumnIndices, sample_rows: list[list[str]]
) -> ColumnIndices:
    """Add the columns of Moodle identifiers and of emails, which are recognizable under any heading."""

    def find_matching_columns(pattern: re.Pattern[str]) -> list[int]:
        return [
            index
            for index in range(column_count)
            if sum(1 for row in sample_rows if pattern.fullmatch(normalize_cell(row[index]))) > len(sample_rows) / 2
        ]

    if participant_indices := find_matching_columns(_PARTICIPANT_PATTERN):
        column_indices = _assign_column(column_indices, participant_indices[0], RosterField.MOODLE_ID)
    if RosterField.EMAIL not in column_indices:
        email_indices = set(find_matching_columns(EMAIL_PATTERN)) - set(column_indices.values())
        if len(email_indices) == 1:
            column_indices = _assign_column(column_indices, email_indices.pop(), RosterField.EMAIL)
    return column_indices

"""Conversion of a roster file, which is an instructor's spreadsheet or an LMS export, to validated entries."""

import re
from pathlib import Path
from typing import NamedTuple

from grader.classroom.gradebook.matching import normalize_name
from grader.classroom.gradebook.merge import RosterEntry, merge_rosters
from grader.classroom.roster.spreadsheets import FALLBACK_ENCODING, normalize_cell
from grader.classroom.roster.table import (
    EMAIL_PATTERN,
    NAME_FIELDS,
    RosterField,
    RosterTable,
    list_values,
    read_table,
)
from grader.errors import GraderError

MAX_CELL_LENGTH = 300
_MAX_EXCERPT_LENGTH = 80
# The keys are stored in the gradebook, in each student's aliases.
_FIELDS_BY_ALIAS_KIND = {
    "canvas": RosterField.CANVAS_ID,
    "moodle": RosterField.MOODLE_ID,
    "sis": RosterField.SIS_ID,
    "github": RosterField.GITHUB_LOGIN,
    "login": RosterField.LOGIN,
}
# Moodle's participant numbers differ between assignments.
_NON_IDENTIFYING_FIELDS = NAME_FIELDS | {RosterField.SECTION, RosterField.MOODLE_ID}
_COMMENT_OR_TOTAL_PATTERN = re.compile(r"#\s|(grand )?(total|count|sum|average)s?\b", re.IGNORECASE)
_SCIENTIFIC_NOTATION_PATTERN = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


class Roster(NamedTuple):
    entries: list[RosterEntry]
    headings: list[str]  # Of the recognized columns.
    notes: list[str]


def read_roster(path: Path, sheet_name: str | None = None, encoding: str | None = None) -> Roster:
    """Read the students in `path`. Raise GraderError if a row is invalid or conflicts with another."""
    table = read_table(path, sheet_name, encoding)
    normalized_header = list(map(normalize_name, table.header))
    entries = []
    notes = []
    for row_number, row in table.rows:
        if is_points_row(row) or list(map(normalize_name, row)) == normalized_header:
            continue
        entry = parse_entry(table, row_number, row)
        if skip_reason := _find_skip_reason(table, row, entry):
            # Canvas puts rows of assignment settings, which have no name, below the header.
            if entry.name or RosterField.CANVAS_ID not in table.column_indices:
                excerpt = ", ".join(list_values(row))[:_MAX_EXCERPT_LENGTH]
                notes.append(f"Row {row_number} ({excerpt}) was skipped: {skip_reason}.")
        elif error_message := _find_row_error(table, row, entry):
            raise GraderError(f"{path}, row {row_number}: {error_message}.")
        else:
            entries.append(entry)
    if not entries:
        raise GraderError(f"{path} lists no student. Each student needs a row with an id, an email or a name.")
    if table.encoding == FALLBACK_ENCODING and encoding != FALLBACK_ENCODING:
        notes.append("The file was decoded as Windows-1252. If names are corrupted, import it again with --encoding.")
    merge_rosters([], entries)  # Rejects conflicting rows before the caller creates a gradebook.
    headings = [normalize_cell(table.header[index]) for index in sorted(table.column_indices.values())]
    return Roster(entries, headings, notes)


def is_points_row(row: list[str]) -> bool:
    """Return whether `row` is the "Points Possible" row of a Canvas export."""
    return any(cell.lower().split() == ["points", "possible"] for cell in row)


def parse_entry(table: RosterTable, row_number: int, row: list[str]) -> RosterEntry:
    """Return the student in `row`, without validation."""
    values = {field: table.get_cell(row, field) for field in RosterField}
    # Brightspace prefixes ids and logins with #.
    id_fields = (RosterField.LOGIN, RosterField.IDENTIFIER, RosterField.ROSTER_ID)
    for field in id_fields:
        values[field] = values[field].removeprefix("#")

    email = re.sub(r"(?i)^mailto:|.*<(?=.+>$)|>$", "", values[RosterField.EMAIL])
    if not email:
        email = next((values[field] for field in id_fields if EMAIL_PATTERN.fullmatch(values[field])), "")
    roster_id = values[RosterField.SIS_ID] or values[RosterField.ROSTER_ID]
    if not roster_id and values[RosterField.IDENTIFIER] != email:
        roster_id = values[RosterField.IDENTIFIER]
    return RosterEntry(
        roster_id=roster_id,
        name=_build_full_name(table, values),
        email=email,
        section=values[RosterField.SECTION],
        aliases={kind: [values[field]] for kind, field in _FIELDS_BY_ALIAS_KIND.items() if values[field]},
        row_number=row_number,
    )


def _build_full_name(table: RosterTable, values: dict[RosterField, str]) -> str:
    first_name = values[RosterField.FIRST_NAME]
    last_name = values[RosterField.LAST_NAME]
    full_name = values[RosterField.FULL_NAME]
    has_both_columns = RosterField.FIRST_NAME in table.column_indices and RosterField.LAST_NAME in table.column_indices
    if has_both_columns and (first_name or last_name):
        name_parts = [first_name, last_name]
    elif first_name in full_name and last_name in full_name:
        name_parts = [full_name]
    else:
        # Beside a column of first names, a column called Name contains the last name.
        name_parts = [first_name, full_name, last_name]
    return " ".join(filter(None, name_parts))


def _find_skip_reason(table: RosterTable, row: list[str], entry: RosterEntry) -> str | None:
    """Return why `row` does not describe a student, or None if it does."""
    is_canvas_export = RosterField.CANVAS_ID in table.column_indices
    if is_canvas_export and normalize_name(entry.name) in ("studenttest", "teststudent") and not entry.email:
        return "it is Canvas's test student"

    has_id = bool(entry.roster_id or entry.email or entry.aliases.keys() - {"moodle"})
    has_id_column = bool(table.column_indices.keys() - _NON_IDENTIFYING_FIELDS)
    if not has_id and (has_id_column or not entry.name):
        return "it has no id or email"

    values = list_values(row)
    is_comment_or_total = _COMMENT_OR_TOTAL_PATTERN.match(values[0]) and not EMAIL_PATTERN.fullmatch(entry.email)
    is_text_in_id_column = has_id and len(values) == 1 and " " in values[0] and len(table.column_indices) > 1
    if is_comment_or_total or is_text_in_id_column:
        return "it is a comment or a total, not a student"
    return None


def _find_row_error(table: RosterTable, row: list[str], entry: RosterEntry) -> str | None:
    """Return the cause of and the fix for an invalid `row`, or None if it is valid."""
    cells = [row[index] for index in table.column_indices.values()]
    if any(len(cell) > MAX_CELL_LENGTH or ("\n" in cell.strip() and table.delimiter in cell) for cell in cells):
        return (
            f"a cell is over {MAX_CELL_LENGTH} characters or contains whole rows. Check for an unclosed quotation mark"
        )
    if any(map(str.strip, row[len(table.header) :])):
        return f"it has more cells than the header. Put quotation marks around a name that contains {table.delimiter!r}"
    if entry.email and not EMAIL_PATTERN.fullmatch(entry.email):
        return f"{entry.email!r} is not one email address. Correct it, or leave the cell empty"
    if _SCIENTIFIC_NOTATION_PATTERN.fullmatch(entry.roster_id):
        return (
            f"a spreadsheet has rounded the id to {entry.roster_id}. Format the column as text and enter the id again"
        )
    return None

"""Canvas's file names, `<user name>[_LATE]_<user id>_<upload id>_<original name>`, and its gradebook import."""

import re
from pathlib import Path

from grader.classroom.lms.filename import Lms, LmsFilename
from grader.common.formatting import format_score
from grader.errors import GraderError

# Parsing file names must not load the gradebook.
lazy from grader.classroom.gradebook.matching import may_be_group, normalize_name, parse_participant_number
lazy from grader.classroom.gradebook.students import Student, normalize_identifier
lazy from grader.classroom.lms import grade_file
lazy from grader.classroom.results import Results
lazy from grader.classroom.roster.reader import is_points_row, parse_entry
lazy from grader.classroom.roster.spreadsheets import Cell, normalize_cell, to_csv
lazy from grader.classroom.roster.table import RosterField, RosterTable

_ANONYMOUS_FILENAME_PATTERN = re.compile(
    r"(?P<prefix>(?P<late>LATE_|late_)?(?P<user_name>anon_(?!LATE_)[A-Za-z0-9]{5})_(?:\d+_|(?=(?:text|link)\.html$)))"
    r"(?P<original_name>.+)"
)
# The ids are the first two numbers, except that a group's name may end in one, as in team_1_101_9001_sigmoid.py.
_FILENAME_PATTERN = re.compile(
    r"(?P<prefix>(?P<user_name>[^\sA-Z]*?(?:(?:(?<=team)|(?<=group)|(?<=pair))_\d\d?(?=_\d{3,}_\d{3,}_))?)"
    r"(?P<late>_LATE|_late)?"
    r"_(?P<user_id>[1-9]\d*)_(?:[1-9]\d*_|(?=(?:text|link)\.html$)))(?P<original_name>.+)",
    re.DOTALL,
)
_ASSIGNMENT_HEADING_PATTERN = re.compile(r"(?P<title>.*) \(\d+\)")
# Normalized headings. Canvas requires these columns first, and in this order.
_IDENTITY_HEADINGS = (
    "student",
    "lastname",
    "firstname",
    "id",
    "sisuserid",
    "sisloginid",
    "integrationid",
    "rootaccount",
    "section",
)
_EXPORTED_ID_HEADINGS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
_EXCUSED_GRADE = "EX"
_POINTS_ROW_LABEL = "    Points Possible"


def parse_filename(name: str) -> LmsFilename | None:
    match = _ANONYMOUS_FILENAME_PATTERN.fullmatch(name) if "anon_" in name else None
    if match and not match["user_name"].removeprefix("anon_").isdigit():
        user_id = None
    elif match := _FILENAME_PATTERN.fullmatch(name):
        user_id = match["user_id"]
    else:
        return None
    return LmsFilename(
        lms=Lms.CANVAS,
        user_name=match["user_name"],
        user_id=user_id,
        prefix=match["prefix"],
        original_name=match["original_name"],
        is_late=bool(match["late"]),
    )


def build_grade_file(results: Results, column: str | None) -> grade_file.GradeFile:
    """Return a gradebook import with the scores under `column`, or else under the exercise's name."""
    header = [*_EXPORTED_ID_HEADINGS, column or results.exercise.name]
    rows = {
        student.id: [*_build_id_cells(results, student), format_score(results.grades[student.id].score)]
        for student in grade_file.list_graded_students(results)
    }
    text, warnings = grade_file.create_grade_file(Lms.CANVAS, results, header, rows)
    return grade_file.GradeFile(text, [*warnings, *_check_unidentified_students(results), *_check_groups(results)])


def _check_unidentified_students(results: Results) -> list[str]:
    display_ids = [
        student.display_id
        for student in grade_file.list_graded_students(results)
        if not student.on_roster and not _list_user_ids(results, student)
    ]
    message = (
        "Canvas will ignore these rows unless each name is a student's login, because they match nobody on the roster "
        "(see `grader roster link`)"
    )
    return grade_file.format_name_warnings(message, display_ids)


def _check_groups(results: Results) -> list[str]:
    """Name the students who may lack a grade because a group's submission was recorded for one member."""
    group_keys = [
        submitter.submitter_key
        for student in results.students
        for submitter in results.submitters.get(student.id, ())
        if may_be_group(submitter, student)
    ]
    if not group_keys:
        return []
    display_ids = [
        student.display_id
        for student in results.students
        if student.id not in results.grades and student.id not in results.submitters
    ]
    message = (
        f"If {', '.join(group_keys)} are groups, run `grader grade` with --groups to give every member the grade. "
        "These students have none"
    )
    return grade_file.format_name_warnings(message, display_ids)


def _build_id_cells(results: Results, student: Student) -> list[Cell]:
    aliases = student.aliases
    user_ids = _list_user_ids(results, student)
    user_id = user_ids[-1] if user_ids else ""
    if "sis" in aliases:
        sis_id = aliases["sis"][-1]
    elif student.roster_id == user_id:
        sis_id = ""
    else:
        sis_id = student.roster_id
    if "login" in aliases:
        login = aliases["login"][-1]
    elif student.email or user_id:
        login = student.email
    else:
        login = student.label or ""  # With no other id, the submission's name may be a login.
    return [student.name, user_id, sis_id, login, student.section]


def _list_user_ids(results: Results, student: Student) -> list[str]:
    """Prefer the roster's ids, because a manually linked submission may have another user's."""
    return student.aliases.get("canvas") or grade_file.list_download_ids(results, student, Lms.CANVAS)


def fill_template(results: Results, template: Path, column: str | None) -> grade_file.GradeFile:
    """Return the gradebook export at `template`, reduced to its identity columns and one assignment's new grades."""
    table = grade_file.read_template(template, RosterField.CANVAS_ID, "Canvas gradebook export")
    matched_rows = _match_rows(table, results)
    grade_index = _find_assignment_column(table.header, results.exercise.name, column)
    identity_indices = _find_identity_columns(table)

    rows = [[table.header[index] for index in (*identity_indices, grade_index)]]
    max_points = _find_points_row(table, template, results)[grade_index]
    rows.append([_POINTS_ROW_LABEL, *("" for _ in identity_indices[1:]), max_points])
    for student, cells in matched_rows:
        if normalize_cell(cells[grade_index]).upper() != _EXCUSED_GRADE:  # A score would cancel the excusal.
            score = grade_file.format_scaled_score(results, student, max_points)
            rows.append([*(cells[index] for index in identity_indices), score])

    warnings = [
        f"The grades are in {normalize_cell(table.header[grade_index])!r}. Use --column to choose another column.",
        *grade_file.check_unmatched_students(results, matched_rows, template),
        *_check_groups(results),
    ]
    return grade_file.GradeFile(_format_filled_rows(table, rows), warnings)


def build_term_file(listing: Results, columns: list[grade_file.GradeColumn]) -> grade_file.GradeFile:
    """Return a gradebook import with `columns`, and a row for each graded student of `listing`."""
    rows: list[list[Cell]] = [
        [*_EXPORTED_ID_HEADINGS, *(column.heading for column in columns)],
        [_POINTS_ROW_LABEL, *("" for _ in _EXPORTED_ID_HEADINGS[1:]), *(column.max_score for column in columns)],
    ]
    for student in grade_file.list_graded_students(listing):
        cells = [
            _EXCUSED_GRADE if student.id in column.excused_ids else column.get_score(student.id) for column in columns
        ]
        rows.append([*_build_id_cells(listing, student), *cells])
    return grade_file.GradeFile(to_csv(rows), _check_unidentified_students(listing))


def fill_term_template(
    listing: Results, template: Path, columns: list[grade_file.GradeColumn], total_column: grade_file.GradeColumn
) -> grade_file.GradeFile:
    """Like `fill_template`, for several columns. A cell that has no new grade keeps the template's value."""
    table = grade_file.read_template(template, RosterField.CANVAS_ID, "Canvas gradebook export")
    points_row = _find_points_row(table, template, listing)
    if not _list_assignment_columns(table.header, total_column.heading):  # Canvas offers to create it.
        table = table._replace(
            header=[*table.header, total_column.heading],
            rows=[(number, [*row[: len(table.header)], ""]) for number, row in table.rows],
        )
        points_row = [*points_row[: len(table.header) - 1], "100,00" if table.delimiter == ";" else "100.00"]
        total_index = len(table.header) - 1
    else:
        total_index = _find_term_column(table.header, total_column.heading)
    columns_by_index = {_find_term_column(table.header, column.heading): column for column in columns}
    columns_by_index[total_index] = total_column
    if len(columns_by_index) <= len(columns):
        raise GraderError("Two exercises match one column of the template. Give each --column EXERCISE=HEADING.")
    identity_indices, matched_rows = _find_identity_columns(table), _match_rows(table, listing)
    indices = [*identity_indices, *columns_by_index]

    rows = [[table.header[index] for index in indices]]
    rows.append(
        [_POINTS_ROW_LABEL, *("" for _ in identity_indices[1:]), *(points_row[index] for index in columns_by_index)]
    )
    for student, cells in matched_rows:
        for index, column in columns_by_index.items():
            if student.id in column.excused_ids:
                cells[index] = _EXCUSED_GRADE
            elif student.id in column.scores and normalize_cell(cells[index]).upper() != _EXCUSED_GRADE:
                cells[index] = grade_file.scale_score(column.scores[student.id], column.max_score, points_row[index])
        rows.append([cells[index] for index in indices])
    warnings = grade_file.check_unmatched_students(listing, matched_rows, template)
    return grade_file.GradeFile(_format_filled_rows(table, rows), warnings)


def _find_term_column(header: list[str], title: str) -> int:
    indices = _list_assignment_columns(header, title)
    if len(indices) != 1:
        raise GraderError(
            f"{title!r} matches {len(indices)} assignments in the template. Create it in Canvas and export the "
            "gradebook again, or give its title with --column EXERCISE=HEADING."
        )
    return indices[0]


def _find_identity_columns(table: RosterTable) -> list[int]:
    headings = list(map(normalize_name, table.header))
    return [headings.index(heading) for heading in _IDENTITY_HEADINGS if heading in headings]


def _find_points_row(table: RosterTable, template: Path, results: Results) -> list[str]:
    if points_row := next((row for _, row in table.rows if is_points_row(row)), None):
        return points_row
    raise GraderError(
        f'{template} has no "Points Possible" row, so the scores cannot be scaled to the assignment. Export the '
        f"gradebook from Canvas again, or omit --template to export scores out of {results.max_score}."
    )


def _format_filled_rows(table: RosterTable, rows: list[list[str]]) -> str:
    delimiter = ";" if table.delimiter == ";" else ","  # A spreadsheet may have saved the template with tabs.
    return to_csv(rows, delimiter, verbatim=True)


def _match_rows(table: RosterTable, results: Results) -> list[grade_file.MatchedRow]:
    students_by_user_id: dict[str, Student] = {}
    students_without_user_id = []
    for student in grade_file.list_graded_students(results):
        user_ids = _list_user_ids(results, student)
        for user_id in user_ids:
            students_by_user_id.setdefault(user_id, student)
        if not user_ids:
            students_without_user_id.append(student)
    identifier_index = grade_file.IdentifierIndex(students_without_user_id)

    matched_rows = []
    for row_number, row in table.rows:
        user_id = parse_participant_number(table.get_cell(row, RosterField.CANVAS_ID))
        entry = parse_entry(table, row_number, row)
        if matched_student := students_by_user_id.get(user_id) or identifier_index.find_student(entry):
            cells = grade_file.sanitize_row(table, row, RosterField.CANVAS_ID)
            matched_rows.append(grade_file.MatchedRow(matched_student, cells))
    return matched_rows


def _get_assignment_titles(header: list[str]) -> dict[int, str]:
    return {
        index: normalize_identifier(match["title"])
        for index, heading in enumerate(header)
        if (match := _ASSIGNMENT_HEADING_PATTERN.fullmatch(normalize_cell(heading)))
    }


def _list_assignment_columns(header: list[str], text: str) -> list[int]:
    """Return the indices of the assignments whose title equals, or else contains, `text`."""
    titles, query = _get_assignment_titles(header), normalize_identifier(text)
    indices = [index for index, title in titles.items() if query in (title, normalize_identifier(header[index]))]
    return indices or [index for index, title in titles.items() if re.search(rf"\b{re.escape(query)}\b", title)]


def _find_assignment_column(header: list[str], exercise_name: str, column: str | None) -> int:
    """Return the index of the one assignment that matches `column`, or else `exercise_name`."""
    titles, indices = _get_assignment_titles(header), _list_assignment_columns(header, column or exercise_name)
    if len(indices) == 1:
        return indices[0]

    if not titles:
        raise GraderError(
            f"The template has no assignment column. Create {exercise_name} in Canvas, and export the gradebook again."
        )
    choices = ", ".join(repr(normalize_cell(header[index])) for index in indices or titles)
    message = f"Use --column to specify which assignment is {exercise_name}. The template has: {choices}."
    if column:
        message = f"--column {column!r} does not match exactly one assignment. {message}"
    raise GraderError(message)

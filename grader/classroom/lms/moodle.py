"""Moodle's file names, `<user name>_<participant number>_assignsubmission_<plugin>`, and its two grade files.

A grading worksheet identifies students by participant number, and a grade import by email, id or username.
"""

import html
import re
from collections.abc import Iterator
from datetime import UTC
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from grader.classroom.lms.filename import Lms, LmsFilename
from grader.common.formatting import format_score
from grader.errors import GraderError

# Parsing file names must not load the gradebook.
lazy from grader.classroom.grade_remarks import list_grade_remarks
lazy from grader.classroom.gradebook.grades import Grade
lazy from grader.classroom.gradebook.matching import Submitter, is_participant, normalize_name, parse_participant_number
lazy from grader.classroom.gradebook.students import Student
lazy from grader.classroom.lms import grade_file
lazy from grader.classroom.lms.worksheet import Participant, Worksheet
lazy from grader.classroom.results import Results
lazy from grader.classroom.roster.spreadsheets import Cell, to_csv
lazy from grader.classroom.roster.table import RosterField

_FILENAME_PATTERN = re.compile(
    r"(?P<prefix>(?P<user_name>.+?)(?:_(?P<user_id>\d{1,12}))?_assignsubmission_[a-z0-9]+(?:_|$))(?P<original_name>.*)",
    re.DOTALL,
)
_MAX_DECIMALS = 5  # Moodle's limit. It writes no thousands separator.
_UPDATE_OPTION = '"Allow updating records that have been modified more recently in Moodle than in the spreadsheet"'

# A stored format. Moodle keeps each comment and includes it in later worksheets, where this prefix distinguishes a
# generated comment, which is updated, from an instructor's, which is kept. The pattern must match all released forms.
_COMMENT_PREFIX_TEMPLATE = "Score: {score} / {max_score}."
_COMMENT_PREFIX_PATTERN = re.compile(r"Score: [\d.]+ / \d+\.")


def format_comment(grade: Grade, max_score: int) -> str:
    """Return the feedback comment for `grade`, as HTML."""
    prefix = _COMMENT_PREFIX_TEMPLATE.format(score=format_score(grade.score), max_score=max_score)
    return html.escape(" ".join([prefix, *list_grade_remarks(grade)]), quote=False)


def is_generated_comment(comment: str) -> bool:
    """Return whether `format_comment` wrote `comment`, in this or an earlier release."""
    return bool(_COMMENT_PREFIX_PATTERN.match(comment))


def parse_filename(name: str) -> LmsFilename | None:
    # The substring test is much faster than a failed match.
    if "_assignsubmission_" not in name or not (match := _FILENAME_PATTERN.fullmatch(name)):
        return None
    return LmsFilename(
        lms=Lms.MOODLE,
        user_name=match["user_name"],
        user_id=match["user_id"],
        prefix=match["prefix"],
        original_name=match["original_name"],
    )


class _IdColumn(StrEnum):
    """The headings of the columns that can identify students, in order of preference."""

    EMAIL = "Email address"
    ROSTER_ID = "ID number"
    USERNAME = "Username"
    PARTICIPANT = "Identifier"


def build_grade_file(results: Results, column: str | None) -> grade_file.GradeFile:
    """Return a worksheet or a grade import, keyed by the one kind of id that the most graded students have."""
    ids_by_column = _collect_student_ids(results)
    id_column = max(_IdColumn, key=lambda candidate: len(ids_by_column[candidate]))
    is_worksheet = id_column is _IdColumn.PARTICIPANT
    if is_worksheet:
        header = [id_column.value, "Grade", "Last modified (grade)"]
    else:
        title = column or results.exercise.name
        header = [id_column.value, title, f"{title} feedback"]

    rows: dict[int, list[Cell]] = {}
    for student_id, moodle_id in ids_by_column[id_column].items():
        grade = results.grades[student_id]
        last_cell = None if is_worksheet else format_comment(grade, results.max_score)
        rows[student_id] = [moodle_id, format_score(grade.score), last_cell]
    text, warnings = grade_file.create_grade_file(Lms.MOODLE, results, header, rows)
    if is_worksheet:
        exported_students = [student for student in results.students if student.id in rows]
        zero_ids = [student.display_id for student in exported_students if not results.grades[student.id].score]
        warnings += _list_upload_warnings(graded_names=[], zero_names=zero_ids)
    return grade_file.GradeFile(text, warnings)


def build_term_file(listing: Results, columns: list[grade_file.GradeColumn]) -> grade_file.GradeFile:
    """Return a grade import with `columns`, and a row for each graded student of `listing`."""
    ids_by_column = _collect_student_ids(listing)
    del ids_by_column[_IdColumn.PARTICIPANT]  # Participant numbers differ between assignments.
    id_column, moodle_ids = max(ids_by_column.items(), key=lambda item: len(item[1]))
    rows: list[list[Cell]] = [[id_column.value, *(column.heading for column in columns)]]
    rows += [
        [moodle_id, *(column.get_score(student_id) for column in columns)]
        for student_id, moodle_id in moodle_ids.items()
    ]
    return grade_file.GradeFile(to_csv(rows), grade_file.check_unidentified_students(Lms.MOODLE, listing, moodle_ids))


def _collect_student_ids(results: Results) -> dict[_IdColumn, dict[int, str]]:
    """Return each column's non-empty values, by student id."""
    has_roster = any(student.on_roster for student in results.students)
    ids_by_column: dict[_IdColumn, dict[int, str]] = {id_column: {} for id_column in _IdColumn}
    for student in grade_file.list_graded_students(results):
        submitters = _list_moodle_submitters(results, student)
        # One unknown id aborts Moodle's whole import, so a submission's name is used only if there is no roster.
        guessed_id = "" if has_roster or submitters else student.display_id
        student_ids = {
            _IdColumn.EMAIL: student.email or (guessed_id if "@" in guessed_id else ""),
            _IdColumn.ROSTER_ID: student.roster_id,
            _IdColumn.USERNAME: student.aliases.get("login", [guessed_id])[-1],
            _IdColumn.PARTICIPANT: _find_identifier(student, submitters),
        }
        for id_column, moodle_id in student_ids.items():
            if moodle_id:
                ids_by_column[id_column][student.id] = moodle_id
    return ids_by_column


def _list_moodle_submitters(results: Results, student: Student) -> list[Submitter]:
    return [submitter for submitter in results.submitters.get(student.id, ()) if submitter.lms == Lms.MOODLE]


def _find_identifier(student: Student, submitters: list[Submitter]) -> str:
    """Return "" unless a worksheet confirmed the number. In a download alone, it may be a group's id."""
    identifiers = student.aliases.get("moodle", [])
    for submitter in reversed(submitters):
        is_listed = submitter.lms_id in {*map(parse_participant_number, identifiers)}
        if submitter.group_key or (is_listed and is_participant(submitter, student.name, identifiers)):
            return f"Participant {submitter.lms_id}"
    return ""


class _GradedRow(NamedTuple):
    participant: Participant
    student: Student  # Whose grade the row gets. This is a group, if it was graded without its members.


def fill_template(results: Results, template: Path, column: str | None) -> grade_file.GradeFile:
    """Return the graded students' rows of the worksheet at `template`. `column` is the grade column's heading."""
    worksheet = Worksheet(template)
    table, comment_index = worksheet.table, worksheet.columns.comment
    grade_index, max_grade_index = _find_grade_columns(worksheet, column)
    graded_rows = list(_match_rows(worksheet, results))
    warnings = grade_file.check_unmatched_students(
        results, [grade_file.MatchedRow(row.student, row.participant.cells) for row in graded_rows], template
    )
    unchecked_rows = [row for row in graded_rows if _was_graded_without_worksheet(results, row.student)]
    drafts = {
        row.participant.number: row.participant.display_name for row in unchecked_rows if row.participant.is_draft
    }
    _validate_lateness(worksheet, results, [row for row in unchecked_rows if not row.participant.is_draft])

    output_rows, participants, zero_names = [], [], []
    for participant, student in graded_rows:
        if participant.number in drafts:
            continue
        cells = grade_file.sanitize_row(table, participant.cells, RosterField.MOODLE_ID)
        cells[grade_index] = grade_file.format_scaled_score(
            results, student, cells[max_grade_index], max_decimals=_MAX_DECIMALS
        )
        if comment_index is not None and not _is_instructor_comment(cells[comment_index]):
            cells[comment_index] = format_comment(results.grades[student.id], results.max_score)
        output_rows.append(cells)
        participants.append(participant)
        if not cells[grade_index].strip("0.,"):
            zero_names.append(participant.display_name)

    warnings += [
        *grade_file.format_name_warnings(
            "These drafts were never submitted, and are left out (see `grader grade --include-drafts`)", drafts.values()
        ),
        *grade_file.format_name_warnings(
            "Moodle will ignore these grades, which are locked or overridden in its gradebook",
            [participant.display_name for participant in participants if participant.is_locked],
        ),
        *_list_upload_warnings(
            [participant.display_name for participant in participants if participant.has_grade_record], zero_names
        ),
    ]
    return grade_file.GradeFile(to_csv([table.header, *output_rows], table.delimiter, verbatim=True), warnings)


def _list_upload_warnings(graded_names: list[str], zero_names: list[str]) -> list[str]:
    return [
        f"When you upload this worksheet, tick {_UPDATE_OPTION}. Otherwise Moodle skips each student whose grade or "
        "feedback has changed since the worksheet was downloaded, as after an earlier upload.",
        *grade_file.format_name_warnings("Without that option, Moodle may keep the current grades of", graded_names),
        *grade_file.format_name_warnings(
            "Moodle 5.3 ignores a grade of 0 in a worksheet, and keeps any earlier grade. There, enter 0 by hand for",
            zero_names,
        ),
    ]


def _is_instructor_comment(comment: str) -> bool:
    return bool(comment.strip()) and not is_generated_comment(comment)


def _find_grade_columns(worksheet: Worksheet, heading: str | None) -> tuple[int, int]:
    """Return the indices of the grade and of the maximum grade."""
    headings = list(map(normalize_name, worksheet.table.header))
    grade_index = worksheet.columns.grade
    if heading:
        grade_index = headings.index(normalize_name(heading)) if normalize_name(heading) in headings else None
    if grade_index is None:
        raise GraderError(
            f"{worksheet.path} has no column called {heading or 'Grade'!r}. "
            "Specify the grade column's heading with --column."
        )
    if worksheet.columns.max_grade is None:
        return grade_index, min(grade_index + 1, len(headings) - 1)
    return grade_index, worksheet.columns.max_grade


def _match_rows(worksheet: Worksheet, results: Results) -> Iterator[_GradedRow]:
    graded_students = grade_file.list_graded_students(results)
    students_by_id = {student.id: student for student in graded_students}
    identifier_index = grade_file.IdentifierIndex(graded_students)
    # Participant numbers differ between assignments, so those in the roster are not used.
    submitters = [*_list_moodle_submitters(results, student) for student in graded_students]
    is_group_assignment = worksheet.is_group_assignment(submitters)
    participants_by_key = worksheet.match_submitters(submitters)
    individuals: dict[str, Student] = {}  # This and `groups` are keyed by participant number.
    groups: dict[str, Student] = {}
    for submitter in submitters:
        owner, is_group = students_by_id[submitter.student_id], is_group_assignment and not submitter.group_key
        if is_group and owner.on_roster and results.grades[owner.id].override:
            continue  # The group is linked to one member, whose override is not the others'.
        for participant in participants_by_key.get(submitter.submitter_key, ()):
            (groups if is_group else individuals).setdefault(participant.number, owner)

    excused_students = [student for student in results.students if student.id in results.excused_ids]
    excused_index = grade_file.IdentifierIndex(excused_students)
    for participant in worksheet.participants:
        student = individuals.get(participant.number) or identifier_index.find_student(participant.entry)
        if student is None and not excused_index.find_student(participant.entry):
            student = groups.get(participant.number)
        if student:
            yield _GradedRow(participant, student)


def _was_graded_without_worksheet(results: Results, student: Student) -> bool:
    grade = results.grades[student.id]
    if grade.override or grade.attempt is None or not _list_moodle_submitters(results, student):
        return False
    return results.policy.get_submission_time(grade.attempt) is None


def _validate_lateness(worksheet: Worksheet, results: Results, rows: list[_GradedRow]) -> None:
    """Raise GraderError if `worksheet` shows that one of `rows`, which count as on time, would be penalized."""
    policy, late_names = results.policy, []
    if policy.due_at is None:
        return
    for participant, student in rows:
        attempt, submitted_at = results.grades[student.id].attempt, worksheet.parse_submission_time(participant)
        if attempt and submitted_at:
            timed_attempt = attempt._replace(lms_time=submitted_at.replace(tzinfo=UTC).timestamp())
            if policy.get_credit_fraction(policy.get_days_late(timed_attempt, None)) < 1:
                late_names.append(participant.display_name)
    if late_names:
        raise GraderError(
            f"{worksheet.path} shows that {', '.join(late_names)} submitted after the deadline, but the gradebook has "
            f"no time for them. Run `grader grade {results.exercise.name} DOWNLOAD --worksheet {worksheet.path}`, and "
            "export again."
        )

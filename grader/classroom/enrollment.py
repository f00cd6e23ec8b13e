"""Staff operations on the roster and its tokens."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from grader.classroom.gradebook.drops import drop_students, restore_students
from grader.classroom.gradebook.grades import get_started_exercise_names
from grader.classroom.gradebook.merge import RosterDifference, RosterEntry, compare_roster, import_roster
from grader.classroom.gradebook.students import Student, find_student, list_roster_students, list_students
from grader.classroom.gradebook.submitters import get_submitters, link_submitter
from grader.classroom.gradebook.tokens import issue_tokens, replace_tokens, revoke_tokens
from grader.classroom.roster.spreadsheets import to_csv
from grader.errors import GraderError


class EnrollmentSummary(NamedTuple):
    added_count: int
    updated_count: int
    roster_size: int
    unmatched_keys: list[str]  # Submitter keys that match no roster student.


def enroll_students(connection: Connection, entries: Sequence[RosterEntry]) -> EnrollmentSummary:
    """Call `import_roster`, and summarize the resulting roster."""
    changes = import_roster(connection, entries)
    students = list_students(connection)
    unmatched_keys = [student.display_id for student in students if not student.on_roster]
    return EnrollmentSummary(
        added_count=changes.added_count,
        updated_count=changes.updated_count,
        roster_size=len(students) - len(unmatched_keys),
        unmatched_keys=unmatched_keys,
    )


def sync_roster(
    connection: Connection, entries: Sequence[RosterEntry], confirmed_difference: RosterDifference
) -> EnrollmentSummary:
    """Make `entries` the enrolled students. `confirmed_difference` is the `compare_roster` result that staff saw."""
    if compare_roster(connection, entries) != confirmed_difference:
        raise GraderError("The roster changed after these adds and drops were listed. Import the file again.")
    drop_students(connection, confirmed_difference.absent_students)
    restore_students(connection, confirmed_difference.returning_students)
    return enroll_students(connection, entries)


def find_students(connection: Connection, student_identifiers: Sequence[str]) -> list[Student]:
    """Return the student for each of `student_identifiers`, without duplicates."""
    return list(dict.fromkeys(find_student(connection, identifier) for identifier in student_identifiers))


def issue_missing_tokens(connection: Connection) -> list[tuple[Student, str]]:
    """Return a new token for each roster student who has none, and is neither revoked nor dropped."""
    if not list_roster_students(connection):
        raise GraderError("The roster is empty. Load it with `grader roster import FILE`.")
    return issue_tokens(connection)


def replace_student_tokens(connection: Connection, student_identifiers: Sequence[str]) -> list[tuple[Student, str]]:
    """Return a new token for each of `student_identifiers`. Their previous tokens stop working."""
    students = find_students(connection, student_identifiers)
    return [(student, replace_student_token(connection, student)) for student in students]


def replace_student_token(connection: Connection, student: Student) -> str:
    if student.is_dropped:
        raise GraderError(f"{student.display_id} is dropped. Run `grader roster restore` first.")
    if not student.on_roster:
        raise GraderError(f"{student.display_id} is not on the roster. Add them with `grader roster import FILE`.")
    [(_, token)] = replace_tokens(connection, [student])
    return token


def reassign_submitter(connection: Connection, submitter_key: str, student: Student) -> list[Student]:
    """Call `link_submitter`, and return the roster students whom `submitter_key` was assigned to before."""
    old_student_ids = {
        submitter.student_id
        for exercise_name in get_started_exercise_names(connection)
        if (submitter := get_submitters(connection, exercise_name).get(submitter_key))
    }
    link_submitter(connection, submitter_key, student)
    return [old_student for old_student in list_roster_students(connection) if old_student.id in old_student_ids]


def revoke_student_tokens(connection: Connection, student_identifiers: Sequence[str]) -> int:
    """Revoke the tokens of `student_identifiers`, and return the number of tokens revoked."""
    return sum(revoke_tokens(connection, student) for student in find_students(connection, student_identifiers))


def format_roster_csv(students: Sequence[Student]) -> str:
    rows = [
        [
            student.label or student.roster_id,
            student.name,
            student.email,
            student.section,
            "yes" if student.on_roster else "no",
        ]
        for student in students
    ]
    return to_csv([["id", "name", "email", "section", "on_roster"], *rows])


def format_tokens_csv(issued_tokens: Sequence[tuple[Student, str]]) -> str:
    rows = [[student.email or student.display_id, token] for student, token in issued_tokens]
    return to_csv([["email", "token"], *rows])

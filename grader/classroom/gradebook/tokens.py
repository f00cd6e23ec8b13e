"""Students' access tokens. Only hashes are stored; a token has enough entropy that an unsalted SHA-256 suffices."""

import hashlib
import secrets
from collections.abc import Sequence

from sqlalchemy import Connection, bindparam

from grader.classroom.gradebook.events import NewEvent, record_event, record_events
from grader.classroom.gradebook.schema import students
from grader.classroom.gradebook.sessions import SessionOwner, delete_all_student_sessions, delete_owner_sessions
from grader.classroom.gradebook.students import Student, normalize_identifier, query_students

# No digits, which a spreadsheet could reformat, and none of the easily confused l, o, I and O.
_TOKEN_ALPHABET = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ"
_TOKEN_LENGTH = 24
_HAS_ACCESS = students.c.label.is_(None) & ~students.c.is_revoked & ~students.c.is_dropped


def hash_token(token: str) -> str:
    return hashlib.sha256(token.strip().encode(errors="replace")).hexdigest()


def issue_tokens(connection: Connection) -> list[tuple[Student, str]]:
    """Generate a token for each student on the roster who has none and is neither revoked nor dropped."""
    recipients = query_students(connection, _HAS_ACCESS, students.c.token_hash.is_(None))
    return _store_new_tokens(connection, recipients, "Issued a token.")


def replace_tokens(connection: Connection, recipients: Sequence[Student]) -> list[tuple[Student, str]]:
    """Generate a token for each of `recipients`, even a revoked one, and end their sessions."""
    for student in recipients:
        delete_owner_sessions(connection, SessionOwner.from_student(student))
    return _store_new_tokens(connection, recipients, "Issued a token, which replaces any earlier one.")


def revoke_tokens(connection: Connection, student: Student | None) -> int:
    """Revoke the token of `student`, or every token if `student` is None. Return the number revoked.

    Only a `student` is marked as revoked: revoking every token is the first step of replacing them all.
    """
    statement = students.update().where(students.c.token_hash.is_not(None)).values(token_hash=None)
    if student:
        connection.execute(students.update().where(students.c.id == student.id).values(is_revoked=True))
        statement = statement.where(students.c.id == student.id)
        delete_owner_sessions(connection, SessionOwner.from_student(student))
    else:
        delete_all_student_sessions(connection)
    record_event(connection, "roster revoke", "Revoked access." if student else "Revoked every token.", student=student)
    return connection.execute(statement).rowcount


def list_revoked_students(connection: Connection) -> list[Student]:
    return query_students(connection, students.c.label.is_(None), students.c.is_revoked, ~students.c.is_dropped)


def get_authorized_student(connection: Connection, student_id: int) -> Student | None:
    """Return the student if they are on the roster and are neither revoked nor dropped. They need not have a token."""
    return next(iter(query_students(connection, students.c.id == student_id, _HAS_ACCESS)), None)


def find_token_owner(connection: Connection, token_hash: str) -> Student | None:
    return next(iter(query_students(connection, students.c.token_hash == token_hash, _HAS_ACCESS)), None)


def authenticate_student(connection: Connection, login: str, token: str) -> Student | None:
    """Return the owner of `token` if `login` is their email or id, and otherwise None."""
    student = find_token_owner(connection, hash_token(token))
    if student is None:
        return None
    valid_logins = {normalize_identifier(student.email), normalize_identifier(student.display_id)} - {""}
    return student if normalize_identifier(login) in valid_logins else None


def _store_new_tokens(
    connection: Connection, recipients: Sequence[Student], event_description: str
) -> list[tuple[Student, str]]:
    """Return the tokens, which cannot be retrieved later."""
    issued_tokens = [(student, _generate_token()) for student in recipients]
    if issued_tokens:
        rows = [{"student_id": student.id, "token_hash": hash_token(token)} for student, token in issued_tokens]
        connection.execute(
            students.update().where(students.c.id == bindparam("student_id")).values(is_revoked=False), rows
        )
    record_events(connection, [NewEvent("roster tokens", event_description, student=student) for student in recipients])
    return issued_tokens


def _generate_token() -> str:
    return "".join(secrets.choice(_TOKEN_ALPHABET) for _ in range(_TOKEN_LENGTH))

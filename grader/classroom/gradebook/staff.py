"""Named instructor and TA accounts. As with tokens, only the hash of a generated password is stored."""

import re
import secrets
from enum import StrEnum, auto
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from grader.classroom.gradebook.events import record_event
from grader.classroom.gradebook.schema import staff
from grader.classroom.gradebook.sessions import AccountKind, SessionOwner, delete_owner_sessions
from grader.classroom.gradebook.students import Student, list_roster_students, normalize_identifier
from grader.classroom.gradebook.tokens import hash_token
from grader.errors import GraderError

_MAX_EMAIL_LENGTH = 254


class Role(StrEnum):
    INSTRUCTOR = auto()
    TA = auto()


class StaffMember(NamedTuple):
    email: str  # Normalized. It identifies the account.
    role: Role
    section: str | None = None  # None gives access to every student.

    def can_access(self, student: Student) -> bool:
        return self.section is None or normalize_identifier(student.section) == normalize_identifier(self.section)

    def format_role(self) -> str:
        role_name = "instructor" if self.role == Role.INSTRUCTOR else "TA"
        return role_name if self.section is None else f"{role_name} for {self.section}"

    def to_dict(self) -> dict[str, Any]:
        return {"email": self.email, "role": str(self.role), "section": self.section}


def generate_password() -> str:
    return secrets.token_hex(16)


def add_staff_member(connection: Connection, email: str, role: Role, section: str | None) -> tuple[StaffMember, str]:
    """Create an account, and return it with its password, which cannot be retrieved later."""
    if len(email) > _MAX_EMAIL_LENGTH or not email.isprintable() or not re.fullmatch(r"[^@\s]+@[^@\s]+", email.strip()):
        raise GraderError(f"{email!r} is not an email address, such as ada@example.org.")
    if stored_member := get_staff_member(connection, email):
        raise GraderError(
            f"{stored_member.email} already has an account, as {stored_member.format_role()}. "
            "To change it or to replace its password, run `grader staff remove` first."
        )
    if section is not None:
        if role != Role.TA:
            raise GraderError("Only a TA can be limited to a section. Omit --section, or give --role ta.")
        section = _find_section(connection, section)
    member, password = StaffMember(normalize_identifier(email), role, section), generate_password()
    values = {"email": member.email, "role": role, "section": section, "password_hash": hash_token(password)}
    connection.execute(staff.insert(), values)
    record_event(connection, "staff add", f"Added {member.email} as {member.format_role()}.")
    return member, password


def remove_staff_member(connection: Connection, email: str) -> StaffMember:
    """Delete the account and its sessions. Its events stay in the log."""
    member = get_staff_member(connection, email)
    if member is None:
        raise GraderError(f"There is no staff member {email!r}. `grader staff list` shows them all.")
    # Logged first, because `member` may be the actor.
    record_event(connection, "staff remove", f"Removed {member.email}, who was {member.format_role()}.")
    connection.execute(staff.delete().where(staff.c.email == member.email))
    delete_owner_sessions(connection, SessionOwner(AccountKind.STAFF, member.email))
    return member


def list_staff_members(connection: Connection) -> list[StaffMember]:
    return _query_staff(connection)


def get_staff_member(connection: Connection, email: str) -> StaffMember | None:
    if not email.strip().isprintable():  # A database driver refuses NUL and surrogates.
        return None
    return next(iter(_query_staff(connection, staff.c.email == normalize_identifier(email))), None)


def authenticate_staff_member(connection: Connection, email: str, password: str) -> StaffMember | None:
    members = _query_staff(connection, staff.c.password_hash == hash_token(password))
    return next((member for member in members if member.email == normalize_identifier(email)), None)


def _query_staff(connection: Connection, *conditions: ColumnElement[bool]) -> list[StaffMember]:
    rows = connection.execute(select(staff).where(*conditions).order_by(staff.c.email))
    return [StaffMember(row.email, Role(row.role), row.section) for row in rows]


def _find_section(connection: Connection, name: str) -> str:
    """Return the roster's spelling of the section `name`. Before a roster is imported, any name is accepted."""
    if not name.strip() or not name.isprintable():
        raise GraderError(f"{name!r} is not a section's name. To give a TA every section, omit --section.")
    roster = list_roster_students(connection)
    if not roster:
        return name.strip()
    sections = {normalize_identifier(student.section): student.section for student in roster if student.section}
    if section := sections.get(normalize_identifier(name)):
        return section
    known_text = ", ".join(map(repr, sorted(sections.values()))) or "none"
    raise GraderError(f"No student is in the section {name!r}. The roster's sections: {known_text}.")

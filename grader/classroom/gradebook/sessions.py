"""Stored sessions. Each maps the hash of a session id to the account that signed in."""

from enum import StrEnum, auto
from typing import NamedTuple, Self

from sqlalchemy import ColumnElement, Connection, select

from grader.classroom.gradebook.schema import sessions
from grader.classroom.gradebook.students import Student


class AccountKind(StrEnum):
    STUDENT = auto()
    STAFF = auto()


class SessionOwner(NamedTuple):
    kind: AccountKind
    key: str  # A student's row id, or a staff member's login.

    @classmethod
    def from_student(cls, student: Student) -> Self:
        return cls(AccountKind.STUDENT, str(student.id))


def add_session(connection: Connection, cookie_hash: str, owner: SessionOwner, expires_at: float) -> None:
    values = {"cookie_hash": cookie_hash, "owner_kind": owner.kind, "owner_key": owner.key, "expires": expires_at}
    connection.execute(sessions.insert(), values)


def delete_session(connection: Connection, cookie_hash: str) -> None:
    connection.execute(sessions.delete().where(sessions.c.cookie_hash == cookie_hash))


def delete_owner_sessions(connection: Connection, owner: SessionOwner) -> None:
    connection.execute(sessions.delete().where(_belongs_to(owner)))


def delete_all_student_sessions(connection: Connection) -> None:
    connection.execute(sessions.delete().where(sessions.c.owner_kind == AccountKind.STUDENT))


def prune_sessions(connection: Connection, owner: SessionOwner, max_count: int) -> None:
    """Delete all but the newest `max_count` sessions of `owner`."""
    oldest_sessions = (
        select(sessions.c.cookie_hash).where(_belongs_to(owner)).order_by(sessions.c.expires.desc()).offset(max_count)
    )
    connection.execute(sessions.delete().where(sessions.c.cookie_hash.in_(oldest_sessions)))


def get_session_owner(connection: Connection, cookie_hash: str, now: float) -> SessionOwner | None:
    """Return None if the session is unknown or has expired at `now`."""
    query = select(sessions).where(sessions.c.cookie_hash == cookie_hash, sessions.c.expires > now)
    row = connection.execute(query).first()
    return SessionOwner(AccountKind(row.owner_kind), row.owner_key) if row else None


def _belongs_to(owner: SessionOwner) -> ColumnElement[bool]:
    return (sessions.c.owner_kind == owner.kind) & (sessions.c.owner_key == owner.key)

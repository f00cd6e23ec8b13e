"""Authentication of students and staff, and their sessions."""

import re
import secrets
import time
from typing import NamedTuple

from sqlalchemy import Connection

from grader.classroom.gradebook.events import record_event
from grader.classroom.gradebook.sessions import (
    AccountKind,
    SessionOwner,
    add_session,
    delete_owner_sessions,
    delete_session,
    get_session_owner,
    prune_sessions,
)
from grader.classroom.gradebook.settings import get_setting, set_setting
from grader.classroom.gradebook.staff import (
    Role,
    StaffMember,
    authenticate_staff_member,
    generate_password,
    get_staff_member,
)
from grader.classroom.gradebook.students import Student, list_students, normalize_identifier
from grader.classroom.gradebook.tokens import authenticate_student, get_authorized_student, hash_token
from grader.errors import GraderError

INSTRUCTOR_LOGIN = "instructor"
SHARED_INSTRUCTOR = StaffMember(INSTRUCTOR_LOGIN, Role.INSTRUCTOR)  # Its password is the one that `serve` prints.
SESSION_LIFETIME_SECONDS = 12 * 3600
MAX_SESSIONS_PER_USER = 20
_PASSWORD_HASH_SETTING = "instructor"

type Account = Student | StaffMember


class AuthenticationError(GraderError):
    def __init__(self, message: str = "Invalid email or token.") -> None:
        super().__init__(message)


class Principal(NamedTuple):
    """The user of a session: a student, a staff member, or an anonymous user who has not signed in."""

    session_id: str
    student: Student | None = None
    staff_member: StaffMember | None = None

    @property
    def is_authenticated(self) -> bool:
        return self.is_staff or self.student is not None

    @property
    def is_staff(self) -> bool:
        return self.staff_member is not None

    @property
    def is_instructor(self) -> bool:
        return self.staff_member is not None and self.staff_member.role == Role.INSTRUCTOR

    def can_access(self, student: Student) -> bool:
        if self.staff_member:
            return self.staff_member.can_access(student)
        return self.student is not None and self.student.id == student.id


def list_accessible_students(connection: Connection, principal: Principal) -> list[Student]:
    """Return `list_students`, without those whom `principal` cannot access."""
    return [student for student in list_students(connection) if principal.can_access(student)]


def has_instructor_password(connection: Connection) -> bool:
    return bool(get_setting(connection, _PASSWORD_HASH_SETTING))


def reset_instructor_password(connection: Connection) -> str:
    """Generate and return the password of SHARED_INSTRUCTOR, store only its hash, and end that account's sessions."""
    if has_instructor_password(connection):
        record_event(connection, "serve", f"Replaced the password of {INSTRUCTOR_LOGIN}.")
    password = generate_password()
    set_setting(connection, _PASSWORD_HASH_SETTING, hash_token(password))
    delete_owner_sessions(connection, _to_session_owner(SHARED_INSTRUCTOR))
    return password


def verify_student_credentials(connection: Connection, login: str, token: str) -> Student:
    """Return the student with this `login` and `token`, or raise AuthenticationError."""
    if student := authenticate_student(connection, login, token):
        return student
    raise AuthenticationError


def verify_credentials(connection: Connection, login: str, secret: str) -> Account:
    """Return the account with this `login` whose token or password is `secret`, or raise AuthenticationError."""
    is_shared_login = normalize_identifier(login) == INSTRUCTOR_LOGIN
    if is_shared_login and hash_token(secret) == get_setting(connection, _PASSWORD_HASH_SETTING):
        return SHARED_INSTRUCTOR
    account = authenticate_staff_member(connection, login, secret) or authenticate_student(connection, login, secret)
    if account:
        return account
    if is_shared_login:
        raise AuthenticationError("Wrong password for instructor. `grader serve --new-password` replaces a lost one.")
    # One message for students and staff, so that it does not reveal who has an account.
    raise AuthenticationError("Invalid email, token or password. If yours is lost, ask the instructor for a new one.")


def generate_session_id(previous_session_id: str = "") -> str:
    """Return `BROWSER_ID.SECRET`, with the browser id of `previous_session_id` if that has one, and a new secret."""
    browser_id = get_browser_id(previous_session_id)
    if not re.fullmatch(r"[\w-]{43}", browser_id, re.ASCII):
        browser_id = secrets.token_urlsafe(32)
    return f"{browser_id}.{secrets.token_urlsafe(32)}"


def get_browser_id(session_id: str) -> str:
    """Return the part of `session_id` that signing in and signing out do not change. It grants no access."""
    return session_id.partition(".")[0]


def start_session(connection: Connection, account: Account, previous_session_id: str = "") -> str:
    """Start a session for `account`, whose identity the caller has verified, and return its id.

    The id is new, to prevent session fixation, unless `previous_session_id` is already signed in as `account`: that
    session is renewed, so that the forms in its other tabs stay valid.
    """
    owner, now = _to_session_owner(account), time.time()
    if _get_account(connection, owner) is None:
        raise AuthenticationError("This account no longer has access to the class. Ask the instructor.")
    is_renewal = get_session_owner(connection, hash_token(previous_session_id), now) == owner
    session_id = previous_session_id if is_renewal else generate_session_id(previous_session_id)
    end_session(connection, previous_session_id)
    prune_sessions(connection, owner, max_count=MAX_SESSIONS_PER_USER - 1)
    add_session(connection, hash_token(session_id), owner, expires_at=now + SESSION_LIFETIME_SECONDS)
    return session_id


def end_session(connection: Connection, session_id: str) -> None:
    delete_session(connection, hash_token(session_id))


def get_principal(connection: Connection, session_id: str) -> Principal:
    """Return the user of `session_id`, who is anonymous if the session has ended or the account has lost access."""
    owner = get_session_owner(connection, hash_token(session_id), time.time())
    account = _get_account(connection, owner) if owner else None
    if isinstance(account, StaffMember):
        return Principal(session_id, staff_member=account)
    return Principal(session_id, student=account)


def _to_session_owner(account: Account) -> SessionOwner:
    if isinstance(account, StaffMember):
        return SessionOwner(AccountKind.STAFF, account.email)
    return SessionOwner.from_student(account)


def _get_account(connection: Connection, owner: SessionOwner) -> Account | None:
    if owner.kind == AccountKind.STUDENT:
        return get_authorized_student(connection, int(owner.key))
    return SHARED_INSTRUCTOR if owner.key == INSTRUCTOR_LOGIN else get_staff_member(connection, owner.key)

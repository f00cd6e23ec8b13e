"""The users of an LTI platform, each with the student or staff account that they sign in to."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from grader.classroom.gradebook.schema import lti_users, students


class LtiUser(NamedTuple):
    """A row of `lti_users`."""

    platform_id: int
    user_id: str
    name: str
    email: str
    roster_id: str
    is_learner: bool
    seen_at: float
    student_id: int | None = None
    staff_email: str | None = None
    error_message: str | None = None

    def format_identity(self) -> str:
        return ", ".join(filter(None, (self.name, self.email, self.roster_id))) or f"user {self.user_id}"


def get_users(connection: Connection, platform_id: int) -> dict[str, LtiUser]:
    """Return the platform's users by `user_id`."""
    rows = connection.execute(select(lti_users).where(lti_users.c.platform_id == platform_id))
    return {row.user_id: LtiUser(**row._mapping) for row in rows}


def get_user(connection: Connection, platform_id: int, user_id: str) -> LtiUser | None:
    query = select(lti_users).where(lti_users.c.platform_id == platform_id, lti_users.c.user_id == user_id)
    row = connection.execute(query).first()
    return LtiUser(**row._mapping) if row else None


def save_user(connection: Connection, user: LtiUser) -> None:
    update = lti_users.update().where(lti_users.c.platform_id == user.platform_id, lti_users.c.user_id == user.user_id)
    if not connection.execute(update.values(user._asdict())).rowcount:
        connection.execute(lti_users.insert(), user._asdict())


def add_roster_student(connection: Connection, user: LtiUser) -> int:
    """Add a student for `user`, and return their id. Unlike `import_roster`, this never merges by name."""
    # Without an id or an email, commands could not distinguish two students who have the same name.
    roster_id = user.roster_id or ("" if user.email else f"lti-{user.platform_id}-{user.user_id}")
    values = {"roster_id": roster_id, "name": user.name, "email": user.email}
    student_id: int = connection.execute(students.insert().returning(students.c.id), values).scalar_one()
    return student_id

"""Staff accounts, the log, dropped students, and sessions that belong to an account instead of a token."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, Integer, Text, false

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("students", Column("is_dropped", Boolean, nullable=False, server_default=false()))
    op.create_table(
        "staff",
        Column("email", Text, primary_key=True),
        Column("role", Text, nullable=False),
        Column("section", Text),
        Column("password_hash", Text, nullable=False),
    )
    op.create_table(
        "events",
        Column("id", Integer, primary_key=True),
        Column("created_at", Double, nullable=False),
        Column("actor", Text, nullable=False),
        Column("interface", Text, nullable=False),
        Column("action", Text, nullable=False),
        Column("exercise", Text),
        Column("student_id", Integer, index=True),
        Column("student_display_id", Text),
        Column("description", Text, nullable=False),
        Column("reason", Text, nullable=False),
    )
    _assign_sessions_to_accounts()


def _assign_sessions_to_accounts() -> None:
    """A session whose token or password is no longer valid has already ended, and is not copied."""
    op.execute("CREATE TABLE sessions_backup AS SELECT * FROM sessions")
    op.drop_table("sessions")
    op.create_table(
        "sessions",
        Column("cookie_hash", Text, primary_key=True),
        Column("owner_kind", Text, nullable=False),
        Column("owner_key", Text, nullable=False, index=True),
        Column("expires", Double, nullable=False),
    )
    op.execute(
        "INSERT INTO sessions (cookie_hash, owner_kind, owner_key, expires)"
        " SELECT cookie_hash, 'student', CAST(students.id AS TEXT), expires FROM sessions_backup"
        " JOIN students ON students.token_hash = sessions_backup.token_hash"
        " UNION ALL SELECT cookie_hash, 'staff', 'instructor', expires FROM sessions_backup"
        " JOIN settings ON settings.name = 'instructor' AND settings.value = sessions_backup.token_hash"
    )
    op.drop_table("sessions_backup")

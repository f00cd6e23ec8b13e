"""The initial schema."""

from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Integer, Text, UniqueConstraint
from sqlalchemy.types import TypeEngine

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "students",
        Column("id", Integer, primary_key=True),
        *_build_required_columns(Text, "roster_id", "name", "email", "section", "aliases"),
        Column("label", Text, unique=True),
        Column("token_hash", Text, unique=True),
    )
    op.create_table(
        "senders",
        Column("id", Integer, primary_key=True),
        *_build_required_columns(Text, "exercise", "label", "name", "prefix"),
        *_build_nullable_columns(Text, "lms", "lms_id", "problem"),
        *_build_required_columns(Boolean, "linked"),
        Column("student_id", Integer, ForeignKey("students.id"), nullable=False, index=True),
        UniqueConstraint("exercise", "label"),
    )
    op.create_table(
        "attempts",
        Column("id", Integer, primary_key=True),
        Column("student_id", Integer, ForeignKey("students.id"), nullable=False),
        Column("sender_id", Integer, ForeignKey("senders.id"), index=True),
        *_build_required_columns(Text, "exercise", "key", "origin", "state"),
        *_build_required_columns(BigInteger, "seed"),
        *_build_required_columns(Double, "arrived"),
        *_build_required_columns(Boolean, "lms_late", "self_reported"),
        *_build_required_columns(Integer, "tries"),
        *_build_nullable_columns(Double, "lms_time", "lease_until"),
        *_build_nullable_columns(Integer, "score", "max_score"),
        *_build_nullable_columns(Text, "claimed_by", "parts"),
        UniqueConstraint("student_id", "key"),
    )
    op.create_index("ix_attempts_exercise_student_id", "attempts", ["exercise", "student_id"])
    op.create_index("ix_attempts_state_lease_until", "attempts", ["state", "lease_until"])
    op.create_table(
        "contents",
        Column("attempt_id", Integer, ForeignKey("attempts.id"), primary_key=True, autoincrement=False),
        *_build_required_columns(Text, "work"),
        *_build_nullable_columns(Text, "report"),
    )
    op.create_table(
        "policies",
        Column("exercise", Text, primary_key=True),
        *_build_required_columns(Text, "zone", "counts"),
        *_build_required_columns(Double, "penalty"),
        *_build_required_columns(Integer, "grace_minutes"),
        *_build_nullable_columns(Double, "due"),
        *_build_nullable_columns(Integer, "late_days"),
    )
    for table_name, columns in (
        ("extensions", _build_nullable_columns(Double, "until", "seconds")),
        ("overrides", _build_required_columns(Double, "score", "made")),
    ):
        op.create_table(
            table_name,
            Column("student_id", Integer, ForeignKey("students.id"), primary_key=True),
            Column("exercise", Text, primary_key=True),
            *_build_required_columns(Text, "reason"),
            *columns,
        )
    op.create_table(
        "sessions",
        Column("cookie_hash", Text, primary_key=True),
        Column("token_hash", Text, nullable=False, index=True),
        *_build_required_columns(Double, "expires"),
    )
    op.create_table("settings", Column("name", Text, primary_key=True), *_build_required_columns(Text, "value"))


def _build_required_columns(column_type: type[TypeEngine[Any]], *names: str) -> list[Column[Any]]:
    return [Column(name, column_type, nullable=False) for name in names]


def _build_nullable_columns(column_type: type[TypeEngine[Any]], *names: str) -> list[Column[Any]]:
    return [Column(name, column_type) for name in names]

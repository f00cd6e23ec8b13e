"""Assignments, adjustments, excusals and regrade requests."""

from alembic import op
from sqlalchemy import Column, Double, ForeignKey, Integer, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "assignments",
        Column("exercise", Text, primary_key=True),
        Column("opens_at", Double),
        Column("weight", Double, nullable=False),
        Column("max_attempts", Integer),
        Column("feedback", Text, nullable=False),
    )
    op.create_table(
        "adjustments",
        Column("id", Integer, primary_key=True),
        Column("student_id", Integer, ForeignKey("students.id"), nullable=False, index=True),
        Column("exercise", Text, nullable=False),
        Column("part_number", Integer),
        Column("points", Double, nullable=False),
        Column("comment", Text, nullable=False),
        Column("created_at", Double, nullable=False),
        Column("voided_at", Double),
    )
    op.create_table(
        "excusals",
        Column("student_id", Integer, ForeignKey("students.id"), primary_key=True),
        Column("exercise", Text, primary_key=True),
        Column("reason", Text, nullable=False),
    )
    op.create_table(
        "regrade_requests",
        Column("id", Integer, primary_key=True),
        Column("attempt_id", Integer, ForeignKey("attempts.id"), nullable=False, index=True),
        Column("message", Text, nullable=False),
        Column("created_at", Double, nullable=False),
        Column("answer", Text),
        Column("answered_at", Double),
    )

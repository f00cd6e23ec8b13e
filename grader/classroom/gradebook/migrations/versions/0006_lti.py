"""LTI: registered platforms, their users and line items, the outbox of scores, and single-use tickets."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, ForeignKey, Integer, Text, UniqueConstraint

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "lti_platforms",
        Column("id", Integer, primary_key=True),
        Column("issuer", Text, nullable=False),
        Column("client_id", Text, nullable=False),
        Column("auth_url", Text, nullable=False),
        Column("token_url", Text, nullable=False),
        Column("jwks_url", Text, nullable=False),
        Column("server_url", Text, nullable=False),
        Column("token_audience", Text),
        Column("deployment_id", Text),
        Column("context_id", Text),
        Column("memberships_url", Text),
        Column("line_items_url", Text),
        Column("synced_at", Double),
        Column("error_message", Text),
        UniqueConstraint("issuer", "client_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "lti_users",
        Column("platform_id", Integer, ForeignKey("lti_platforms.id", ondelete="CASCADE"), primary_key=True),
        Column("user_id", Text, primary_key=True),
        Column("name", Text, nullable=False),
        Column("email", Text, nullable=False),
        Column("roster_id", Text, nullable=False),
        Column("is_learner", Boolean, nullable=False),
        Column("seen_at", Double, nullable=False),
        Column("student_id", Integer, ForeignKey("students.id", ondelete="SET NULL")),
        Column("staff_email", Text),
        Column("error_message", Text),
        UniqueConstraint("student_id", "platform_id"),
    )
    op.create_table(
        "lti_line_items",
        Column("id", Integer, primary_key=True),
        Column("platform_id", Integer, ForeignKey("lti_platforms.id", ondelete="CASCADE"), nullable=False),
        Column("url", Text, nullable=False),
        Column("exercise", Text, nullable=False),
        UniqueConstraint("platform_id", "url"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "lti_deliveries",
        Column("line_item_id", Integer, ForeignKey("lti_line_items.id", ondelete="CASCADE"), primary_key=True),
        Column("user_id", Text, primary_key=True),
        Column("score", Double),
        Column("max_score", Integer, nullable=False),
        Column("sent_at", Double, nullable=False),
        Column("is_confirmed", Boolean, nullable=False),
        Column("available_at", Double, nullable=False),
        Column("retry_count", Integer, nullable=False),
        Column("error_message", Text),
    )
    op.create_table(
        "lti_tickets",
        Column("ticket_hash", Text, primary_key=True),
        Column("value", Text, nullable=False),
        Column("expires_at", Double, nullable=False, index=True),
    )

"""The tables. A change needs a new file in migrations/versions/, and its revision in REVISIONS.

A column's first argument is its stored name, and `key` is its name in Python where the two differ.
Times are Unix timestamps in seconds. Grades are not stored: grades.py computes them on every read.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    false,
)

REVISIONS = ("0001", "0002", "0003", "0004", "0005", "0006")
VERSION_TABLE = "grader_version"

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

students = Table(
    "students",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("roster_id", Text, nullable=False, default=""),  # Exactly as imported.
    Column("name", Text, nullable=False, default=""),
    Column("email", Text, nullable=False, default=""),
    Column("section", Text, nullable=False, default=""),
    Column("aliases", Text, nullable=False, default="{}"),  # JSON: see Student.aliases.
    Column("label", Text, unique=True),  # The submitter key, for a student who is not on the roster.
    Column("token_hash", Text, unique=True),
    Column("is_revoked", Boolean, nullable=False, server_default=false()),  # Gets a new token only by name.
    Column("is_dropped", Boolean, nullable=False, server_default=false()),  # Has no access, and is in no results.
    # Only this table's rows are ever deleted. A reused id would make an open form apply to another student.
    sqlite_autoincrement=True,
)

# The authors of imported submissions, as a download identifies them. They are rematched when the roster changes.
submitters = Table(
    "senders",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("exercise", Text, nullable=False),
    Column("label", Text, key="submitter_key", nullable=False),
    Column("name", Text, nullable=False),
    Column("lms", Text),
    Column("lms_id", Text),
    # The LMS returns a feedback file with this prefix to the submitter.
    Column("prefix", Text, key="feedback_filename_prefix", nullable=False),
    Column("student_id", ForeignKey("students.id"), nullable=False, index=True),
    Column("linked", Boolean, nullable=False, default=False),  # Whether staff chose `student_id`.
    Column("problem", Text, key="error_message"),  # Why the latest submission has no score.
    Column("error_kind", Text),  # An ImportStatus. NULL if release 1.0.0 stored the message.
    Column("is_withdrawn", Boolean, nullable=False, server_default=false()),  # All of its imports were undone.
    UniqueConstraint("exercise", "submitter_key"),
)

attempts = Table(
    "attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("student_id", ForeignKey("students.id"), nullable=False),
    Column("sender_id", ForeignKey("senders.id"), key="submitter_id", index=True),
    Column("exercise", Text, nullable=False),
    # A repeated request or import has the same key, and adds no attempt.
    Column("key", Text, key="idempotency_key", nullable=False),
    Column("origin", Text, key="source", nullable=False),  # An AttemptSource.
    Column("seed", BigInteger, nullable=False),
    Column("arrived", Double, key="received_at", nullable=False),  # Determines lateness, except for imports.
    Column("lms_time", Double),  # The LMS's local time, encoded as if UTC. The policy supplies the time zone.
    Column("lms_late", Boolean, nullable=False, default=False),
    Column("self_reported", Boolean, nullable=False, default=False),
    Column("state", Text, nullable=False),  # An AttemptState.
    Column("claimed_by", Text, key="lease_owner"),  # The id of the server that is grading the attempt.
    # When the lease or retry delay ends. The queue is ordered by this column.
    Column("lease_until", Double, key="available_at"),
    Column("tries", Integer, key="retry_count", nullable=False, default=0),  # Grader errors so far.
    Column("score", Integer),
    Column("max_score", Integer),
    Column("parts", Text),  # JSON: [number, score, status, mistake] per part, so that summaries load no report.
    Column("fingerprint", Text),  # Of the exercise that gave the score. NULL if release 1.0.0 graded the attempt.
    Column("is_empty", Boolean, nullable=False, server_default=false()),  # Whether every part has status `missing`.
    Column("upload_number", BigInteger),  # Canvas's id of the upload, which increases with time.
    Column("voided_at", Double),  # A voided attempt is kept, and counts for nothing.
    Column("void_reason", Text),
    UniqueConstraint("student_id", "idempotency_key"),
    Index(None, "exercise", "student_id"),
    Index(None, "state", "available_at"),
)

# The large columns have their own table, so that a scan of `attempts` reads few pages.
attempt_contents = Table(
    "contents",
    metadata,
    Column("attempt_id", ForeignKey("attempts.id"), primary_key=True, autoincrement=False),
    Column("work", Text, key="submission", nullable=False),
    Column("report", Text),
)

# The runs of `grader grade`.
imports = Table(
    "imports",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),  # Numbered from 1, without gaps.
    Column("exercise", Text, nullable=False),
    Column("paths", Text, nullable=False),  # JSON: a list of absolute paths.
    Column("created_at", Double, nullable=False),
    Column("undone_at", Double),
)

# Each submission that an import listed, including one that an earlier import had already recorded.
import_entries = Table(
    "import_entries",
    metadata,
    Column("import_id", ForeignKey("imports.id"), primary_key=True),
    Column("submission_index", Integer, primary_key=True),
    Column("submitter_id", ForeignKey("senders.id"), nullable=False),
    Column("location", Text),  # The directory or archive that contained the submission.
    Column("feedback_filename_prefix", Text, nullable=False),
    Column("upload_number", BigInteger),
    Column("lms_time", Double),
    Column("lms_late", Boolean, nullable=False),
    Column("received_at", Double),  # This column and the next three are NULL until the submission is processed.
    Column("attempt_id", ForeignKey("attempts.id")),
    Column("error_kind", Text),
    Column("error_message", Text),
)

# The items of `grader status` that staff accepted as they are.
dismissals = Table(
    "dismissals",
    metadata,
    Column("item_id", Text, primary_key=True),
    Column("reason", Text, nullable=False),
    Column("created_at", Double, nullable=False),
)

policies = Table(
    "policies",
    metadata,
    Column("exercise", Text, primary_key=True),
    Column("due", Double, key="due_at"),
    Column("zone", Text, key="timezone", nullable=False),
    Column("penalty", Double, nullable=False),
    Column("grace_minutes", Integer, nullable=False),
    Column("late_days", Integer, key="max_late_days"),
    Column("counts", Text, key="attempt_selection", nullable=False),
)

extensions = Table(
    "extensions",
    metadata,
    Column("student_id", ForeignKey("students.id"), primary_key=True),
    Column("exercise", Text, primary_key=True),
    Column("until", Double, key="due_at"),  # Either an absolute deadline,
    Column("seconds", Double, key="duration_seconds"),  # or an offset from the policy's deadline.
    Column("reason", Text, nullable=False),
    Column("is_elapsed_time", Boolean, nullable=False, server_default=false()),  # 48h, as opposed to 2d.
)

overrides = Table(
    "overrides",
    metadata,
    Column("student_id", ForeignKey("students.id"), primary_key=True),
    Column("exercise", Text, primary_key=True),
    Column("score", Double, nullable=False),
    Column("reason", Text, nullable=False),
    Column("made", Double, key="created_at", nullable=False),
    Column("max_score", Integer),  # The exercise's at that time. NULL if release 1.0.0 stored the override.
)

# The exercises of the term. While this table is empty, every exercise is open.
assignments = Table(
    "assignments",
    metadata,
    Column("exercise", Text, primary_key=True),
    Column("opens_at", Double),
    Column("weight", Double, nullable=False),
    Column("max_attempts", Integer),
    Column("feedback", Text, nullable=False),  # A FeedbackMode.
)

adjustments = Table(
    "adjustments",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("student_id", ForeignKey("students.id"), nullable=False, index=True),
    Column("exercise", Text, nullable=False),
    Column("part_number", Integer),  # NULL for the whole exercise.
    Column("points", Double, nullable=False),
    Column("comment", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("voided_at", Double),
)

excusals = Table(
    "excusals",
    metadata,
    Column("student_id", ForeignKey("students.id"), primary_key=True),
    Column("exercise", Text, primary_key=True),
    Column("reason", Text, nullable=False),
)

regrade_requests = Table(
    "regrade_requests",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("attempt_id", ForeignKey("attempts.id"), nullable=False, index=True),
    Column("message", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("answer", Text),  # This column and the next are NULL while the request is open.
    Column("answered_at", Double),
)

# Named accounts. The shared `instructor` account is not one of them: its password's hash is a setting.
staff = Table(
    "staff",
    metadata,
    Column("email", Text, primary_key=True),
    Column("role", Text, nullable=False),  # A Role.
    Column("section", Text),  # NULL gives access to every student.
    Column("password_hash", Text, nullable=False),
)

# The log. It has no foreign keys, because an event outlives a removed student or staff member.
events = Table(
    "events",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("created_at", Double, nullable=False),
    Column("actor", Text, nullable=False),
    Column("interface", Text, nullable=False),  # An Interface.
    Column("action", Text, nullable=False),
    Column("exercise", Text),
    Column("student_id", Integer, index=True),
    Column("student_display_id", Text),
    Column("description", Text, nullable=False),
    Column("reason", Text, nullable=False),
)

# Browser sessions. Replacing or revoking an account's token or password deletes its sessions.
sessions = Table(
    "sessions",
    metadata,
    Column("cookie_hash", Text, primary_key=True),
    Column("owner_kind", Text, nullable=False),  # This column and the next are a SessionOwner.
    Column("owner_key", Text, nullable=False, index=True),
    Column("expires", Double, nullable=False),
)

settings = Table(
    "settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# The imports and regrades that staff start on a page. A server runs them in order of `id`.
tasks = Table(
    "tasks",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("idempotency_key", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),  # A TaskKind.
    Column("exercise", Text, nullable=False),
    Column("options", Text, nullable=False),  # JSON: a TaskOptions.
    Column("actor", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("state", Text, nullable=False),  # A TaskState.
    Column("run_count", Integer, nullable=False, default=0),  # Identifies the run that holds the lease.
    Column("lease_expires_at", Double, nullable=False, default=0),
    Column("completed_count", Integer, nullable=False, default=0),
    Column("total_count", Integer, nullable=False, default=0),
    Column("import_id", ForeignKey("imports.id")),
    Column("messages", Text, nullable=False, default="[]"),  # JSON: a list of text, the summary first.
)

# The uploads of a task. They are deleted when it ends.
task_files = Table(
    "task_files",
    metadata,
    Column("task_id", ForeignKey("tasks.id"), primary_key=True),
    Column("role", Text, primary_key=True),  # A FileRole.
    Column("filename", Text, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

# This server's registrations with an LMS. The key pair that they share is a setting.
lti_platforms = Table(
    "lti_platforms",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("issuer", Text, nullable=False),
    Column("client_id", Text, nullable=False),
    Column("auth_url", Text, nullable=False),
    Column("token_url", Text, nullable=False),
    Column("jwks_url", Text, nullable=False),
    Column("server_url", Text, nullable=False),  # This server's address, as the LMS knows it.
    Column("token_audience", Text),  # NULL means `token_url`.
    Column("deployment_id", Text),
    Column("context_id", Text),  # The linked course. While it is NULL, every launch is refused.
    Column("memberships_url", Text),  # This column and the next come from a launch.
    Column("line_items_url", Text),
    Column("synced_at", Double),  # When the members and line items were last requested,
    Column("error_message", Text),  # and why that failed.
    UniqueConstraint("issuer", "client_id"),
    sqlite_autoincrement=True,
)

lti_users = Table(
    "lti_users",
    metadata,
    Column("platform_id", ForeignKey("lti_platforms.id", ondelete="CASCADE"), primary_key=True),
    Column("user_id", Text, primary_key=True),  # The `sub` claim.
    Column("name", Text, nullable=False),
    Column("email", Text, nullable=False),
    Column("roster_id", Text, nullable=False),
    Column("is_learner", Boolean, nullable=False),  # Whether they are now an active learner in the linked course.
    Column("seen_at", Double, nullable=False),
    Column("student_id", ForeignKey("students.id", ondelete="SET NULL")),  # Always a roster student.
    Column("staff_email", Text),
    Column("error_message", Text),  # Why a learner has no `student_id`.
    UniqueConstraint("student_id", "platform_id"),
)

# The columns of the LMS's gradebook.
lti_line_items = Table(
    "lti_line_items",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("platform_id", ForeignKey("lti_platforms.id", ondelete="CASCADE"), nullable=False),
    Column("url", Text, nullable=False),
    Column("exercise", Text, nullable=False),
    UniqueConstraint("platform_id", "url"),
    sqlite_autoincrement=True,
)

# The latest score that was sent for each line item and user. It is stored before the request is made.
lti_deliveries = Table(
    "lti_deliveries",
    metadata,
    Column("line_item_id", ForeignKey("lti_line_items.id", ondelete="CASCADE"), primary_key=True),
    Column("user_id", Text, primary_key=True),
    Column("score", Double),  # NULL clears the grade.
    Column("max_score", Integer, nullable=False),
    Column("sent_at", Double, nullable=False),
    Column("is_confirmed", Boolean, nullable=False),
    Column("available_at", Double, nullable=False),  # When the lease or retry delay ends.
    Column("retry_count", Integer, nullable=False),
    Column("error_message", Text),
)

# Single-use secrets: the nonce of a login, and the key of a registration URL.
lti_tickets = Table(
    "lti_tickets",
    metadata,
    Column("ticket_hash", Text, primary_key=True),
    Column("value", Text, nullable=False),
    Column("expires_at", Double, nullable=False, index=True),
)

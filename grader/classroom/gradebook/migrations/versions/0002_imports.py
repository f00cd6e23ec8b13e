"""Imports, voided attempts, fingerprints, dismissed items, and student ids that are never reused."""

import hashlib
import json
import re
from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Connection, Double, ForeignKey, Integer, Text, false, text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    connection = op.get_bind()
    if connection.dialect.name == "sqlite":  # A PostgreSQL sequence never repeats a value.
        _rebuild_students_with_autoincrement()
    _add_tables_and_columns()
    _mark_empty_attempts(connection)
    _recover_upload_numbers(connection)
    _reconstruct_imports(connection)


def _rebuild_students_with_autoincrement() -> None:
    # Foreign keys cannot be disabled inside a transaction. Deferred, they hold again once the rows are reinserted.
    op.execute("PRAGMA defer_foreign_keys=ON")
    op.execute("CREATE TABLE students_backup AS SELECT * FROM students")
    op.drop_table("students")
    op.create_table(
        "students",
        Column("id", Integer, primary_key=True),
        *(Column(name, Text, nullable=False) for name in ("roster_id", "name", "email", "section", "aliases")),
        Column("label", Text, unique=True),
        Column("token_hash", Text, unique=True),
        sqlite_autoincrement=True,
    )
    column_names = "id, roster_id, name, email, section, aliases, label, token_hash"
    op.execute(f"INSERT INTO students ({column_names}) SELECT {column_names} FROM students_backup")
    op.drop_table("students_backup")


def _add_tables_and_columns() -> None:
    op.add_column("attempts", Column("fingerprint", Text))
    op.add_column("attempts", Column("is_empty", Boolean, nullable=False, server_default=false()))
    op.add_column("attempts", Column("upload_number", BigInteger))
    op.add_column("attempts", Column("voided_at", Double))
    op.add_column("attempts", Column("void_reason", Text))
    op.add_column("senders", Column("error_kind", Text))
    op.add_column("senders", Column("is_withdrawn", Boolean, nullable=False, server_default=false()))
    op.add_column("students", Column("is_revoked", Boolean, nullable=False, server_default=false()))
    op.add_column("extensions", Column("is_elapsed_time", Boolean, nullable=False, server_default=false()))
    op.add_column("overrides", Column("max_score", Integer))
    op.create_table(
        "imports",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("exercise", Text, nullable=False),
        Column("paths", Text, nullable=False),
        Column("created_at", Double, nullable=False),
        Column("undone_at", Double),
    )
    op.create_table(
        "import_entries",
        Column("import_id", Integer, ForeignKey("imports.id"), primary_key=True),
        Column("submission_index", Integer, primary_key=True),
        Column("submitter_id", Integer, ForeignKey("senders.id"), nullable=False),
        Column("location", Text),
        Column("feedback_filename_prefix", Text, nullable=False),
        Column("upload_number", BigInteger),
        Column("lms_time", Double),
        Column("lms_late", Boolean, nullable=False),
        Column("received_at", Double),
        Column("attempt_id", Integer, ForeignKey("attempts.id")),
        Column("error_kind", Text),
        Column("error_message", Text),
    )
    op.create_table(
        "dismissals",
        Column("item_id", Text, primary_key=True),
        Column("reason", Text, nullable=False),
        Column("created_at", Double, nullable=False),
    )


def _mark_empty_attempts(connection: Connection) -> None:
    for attempt_id, parts in connection.execute(text("SELECT id, parts FROM attempts WHERE score = 0")).all():
        if all(status == "missing" for _, _, status, _ in json.loads(parts)):
            connection.execute(text("UPDATE attempts SET is_empty = TRUE WHERE id = :id"), {"id": attempt_id})


def _recover_upload_numbers(connection: Connection) -> None:
    """A sender's prefix has the number of one Canvas upload. The attempt whose key hashes that prefix gets it."""
    query = text(
        "SELECT attempts.id, attempts.exercise, attempts.key, lms_late, label, prefix, work FROM attempts"
        " JOIN senders ON senders.id = sender_id JOIN contents ON attempt_id = attempts.id WHERE lms = 'canvas'"
    )
    updates = []
    for row in connection.execute(query):
        files = sorted(json.loads(row.work)["files"].items())
        hashed_text = json.dumps([row.exercise, row.label, row.prefix, bool(row.lms_late), "None", files])
        match = re.search(r"_\d+_(\d{1,18})_$", row.prefix)
        if match and hashlib.sha256(hashed_text.encode()).hexdigest().startswith(row.key):
            updates.append({"id": row.id, "number": int(match[1])})
    if updates:
        connection.execute(text("UPDATE attempts SET upload_number = :number WHERE id = :id"), updates)


def _reconstruct_imports(connection: Connection) -> None:
    """The attempts of one run of `grader grade` share its start time."""
    query = text(
        "SELECT attempts.id AS attempt_id, attempts.exercise, sender_id, arrived, upload_number, lms_time, lms_late,"
        " prefix, NULL AS problem FROM attempts JOIN senders ON senders.id = sender_id ORDER BY arrived, attempts.id"
    )
    entries_by_run: dict[tuple[str, float], list[dict[str, Any]]] = {}
    for row in connection.execute(query).mappings():
        entries_by_run.setdefault((row["exercise"], row["arrived"]), []).append(dict(row))

    # The run that rejected a submission was not stored, so the exercise's last run gets it.
    last_runs = {exercise: entries for (exercise, _), entries in entries_by_run.items()}
    query = text("SELECT id AS sender_id, exercise, prefix, problem FROM senders WHERE problem IS NOT NULL")
    for row in connection.execute(query).mappings():
        if entries := last_runs.get(row["exercise"]):
            unknown_values = dict.fromkeys(("attempt_id", "upload_number", "lms_time"))
            entries.append({**row, **unknown_values, "arrived": entries[0]["arrived"], "lms_late": False})

    insert_import = text("INSERT INTO imports (id, exercise, paths, created_at) VALUES (:id, :exercise, '[]', :time)")
    insert_entry = text(
        "INSERT INTO import_entries (import_id, submission_index, submitter_id, feedback_filename_prefix,"
        " upload_number, lms_time, lms_late, received_at, attempt_id, error_message) VALUES (:import_id, :index,"
        " :sender_id, :prefix, :upload_number, :lms_time, :lms_late, :arrived, :attempt_id, :problem)"
    )
    for import_id, ((exercise, started_at), entries) in enumerate(entries_by_run.items(), start=1):
        connection.execute(insert_import, {"id": import_id, "exercise": exercise, "time": started_at})
        rows = [{**entry, "import_id": import_id, "index": index} for index, entry in enumerate(entries)]
        connection.execute(insert_entry, rows)

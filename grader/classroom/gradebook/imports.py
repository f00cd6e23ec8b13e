"""The runs of `grader grade`, and the submissions that each one listed.

`apply_imports` derives the state of attempts and submitters from the imports that were not undone, so undoing one
leaves the grades as if it had never run.
"""

import json
import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, Table, bindparam, func, select

from grader.classroom.gradebook.events import record_event
from grader.classroom.gradebook.schema import attempts, import_entries, imports, submitters
from grader.classroom.gradebook.submitters import rematch_submitters
from grader.common.formatting import format_count
from grader.errors import GraderError

_ACTIVE_ENTRIES = select(import_entries).join(imports).where(imports.c.undone_at.is_(None))
_UPDATE_ENTRY = import_entries.update().where(
    import_entries.c.import_id == bindparam("target_import_id"),
    import_entries.c.submission_index == bindparam("target_index"),
)


class Import(NamedTuple):
    id: int
    exercise: str
    paths: list[str]  # Empty for an import that release 1.0.0 ran.
    created_at: float
    is_undone: bool
    submission_count: int
    attempt_count: int  # Includes the attempts that an earlier import had recorded.

    def to_dict(self) -> dict[str, Any]:
        return {
            "import": self.id,
            "exercise": self.exercise,
            "paths": self.paths,
            "submissions": self.submission_count,
            "graded": self.attempt_count,
            "undone": self.is_undone,
        }


class NewEntry(NamedTuple):
    submitter_id: int
    location: str
    feedback_filename_prefix: str
    upload_number: int | None
    lms_time: float | None
    lms_late: bool


class EntryOutcome(NamedTuple):
    submission_index: int
    received_at: float
    attempt_id: int | None
    error_kind: str | None
    error_message: str | None


class ImportedAttempt(NamedTuple):
    id: int
    seed: int
    is_voided: bool
    is_undone: bool  # Whether it is voided, and every import that listed it was undone.
    lms_times: Collection[float]  # The submission times that the imports give it.


class UndoSummary(NamedTuple):
    voided_count: int
    kept_count: int  # Attempts that another import also lists.
    other_import_ids: list[int]


def add_import(connection: Connection, exercise_name: str, paths: Sequence[str], entries: Sequence[NewEntry]) -> int:
    """Store an import whose `entries` are not yet processed, and return its id."""
    import_id = (connection.scalar(select(func.max(imports.c.id))) or 0) + 1
    values = {"id": import_id, "exercise": exercise_name, "paths": json.dumps(paths), "created_at": time.time()}
    connection.execute(imports.insert(), values)
    rows = [
        {
            "import_id": import_id,
            "submission_index": index,
            "submitter_id": entry.submitter_id,
            "location": entry.location,
            "feedback_filename_prefix": entry.feedback_filename_prefix,
            "upload_number": entry.upload_number,
            "lms_time": entry.lms_time,
            "lms_late": entry.lms_late,
        }
        for index, entry in enumerate(entries)
    ]
    connection.execute(import_entries.insert(), rows)
    description = f"Import {import_id}: {format_count(len(entries), 'submission')} from {', '.join(paths)}."
    record_event(connection, "grade", description, exercise_name=exercise_name)
    return import_id


def save_entry_outcomes(connection: Connection, import_id: int, outcomes: Sequence[EntryOutcome]) -> None:
    rows = [
        {
            "target_import_id": import_id,
            "target_index": outcome.submission_index,
            "received_at": outcome.received_at,
            "attempt_id": outcome.attempt_id,
            "error_kind": outcome.error_kind,
            "error_message": outcome.error_message,
        }
        for outcome in outcomes
    ]
    connection.execute(_UPDATE_ENTRY, rows)


def list_imports(connection: Connection) -> list[Import]:
    query = (
        select(imports, func.count().label("submission_count"), func.count(import_entries.c.attempt_id).label("total"))
        .join(import_entries)
        .group_by(imports.c.id)
        .order_by(imports.c.id)
    )
    return [
        Import(
            id=row.id,
            exercise=row.exercise,
            paths=json.loads(row.paths),
            created_at=row.created_at,
            is_undone=row.undone_at is not None,
            submission_count=row.submission_count,
            attempt_count=row.total,
        )
        for row in connection.execute(query)
    ]


def get_import_ids_by_attempt(connection: Connection) -> dict[int, list[int]]:
    """Return the imports that list each attempt, oldest first."""
    query = select(import_entries.c.attempt_id, import_entries.c.import_id).distinct()
    import_ids = defaultdict(list)
    for attempt_id, import_id in connection.execute(query.order_by(import_entries.c.import_id)):
        import_ids[attempt_id].append(import_id)
    return import_ids


def get_imported_attempts(connection: Connection, exercise_name: str) -> dict[str, ImportedAttempt]:
    """Return the exercise's imported attempts by idempotency key."""
    entries = _list_active_entries(connection, exercise_name)
    listed_ids, lms_times = {entry.attempt_id for entry in entries}, _collect_lms_times(entries)
    query = select(attempts.c.idempotency_key, attempts.c.id, attempts.c.seed, attempts.c.voided_at.is_not(None)).where(
        attempts.c.exercise == exercise_name, attempts.c.submitter_id.is_not(None)
    )
    return {
        key: ImportedAttempt(
            attempt_id,
            seed,
            is_voided,
            is_undone=is_voided and attempt_id not in listed_ids,
            lms_times=lms_times.get(attempt_id, ()),
        )
        for key, attempt_id, seed, is_voided in connection.execute(query).all()
    }


def get_submitter_locations(connection: Connection, exercise_name: str) -> dict[int, set[str]]:
    """Return, by submitter id, the locations that their submissions came from. Release 1.0.0 stored none."""
    locations = defaultdict(set)
    for entry in _list_active_entries(connection, exercise_name):
        if entry.location is not None:
            locations[entry.submitter_id].add(entry.location)
    return locations


def list_import_ids(connection: Connection, submitter_ids: Collection[int]) -> list[int]:
    """Return the imports that list any of `submitter_ids` and were not undone."""
    query = _ACTIVE_ENTRIES.with_only_columns(import_entries.c.import_id, import_entries.c.submitter_id)
    return sorted({row.import_id for row in connection.execute(query) if row.submitter_id in submitter_ids})


def get_latest_import_paths(connection: Connection, submitter_id: int) -> list[str]:
    """Return the paths of the last import that lists `submitter_id`, or [] if they are unknown."""
    query = _ACTIVE_ENTRIES.with_only_columns(imports.c.paths).where(import_entries.c.submitter_id == submitter_id)
    paths: list[str] = json.loads(connection.scalar(query.order_by(imports.c.id.desc()).limit(1)) or "[]")
    return paths


def get_interrupted_submitter_ids(connection: Connection, exercise_name: str) -> set[int]:
    """Return the submitters whose last import has not processed their submission."""
    submitter_id, import_id = import_entries.c.submitter_id, import_entries.c.import_id
    unfinished_query = (
        _ACTIVE_ENTRIES.with_only_columns(submitter_id)
        .where(imports.c.exercise == exercise_name)
        .group_by(submitter_id)
        .having(func.max(import_id).filter(import_entries.c.received_at.is_(None)) == func.max(import_id))
    )
    # Release 1.0.0 stored no entries, so its interrupted runs show as a submitter with no attempt and no error.
    unrecorded_query = select(submitters.c.id).where(
        submitters.c.exercise == exercise_name,
        submitters.c.error_message.is_(None),
        ~submitters.c.is_withdrawn,
        ~select(attempts.c.id).where(attempts.c.submitter_id == submitters.c.id).exists(),
    )
    return {*connection.scalars(unfinished_query), *connection.scalars(unrecorded_query)}


def undo_import(connection: Connection, import_id: int) -> UndoSummary:
    """Void the attempts that `import_id` lists, except those that another import also lists."""
    stored_import = next((stored for stored in list_imports(connection) if stored.id == import_id), None)
    if stored_import is None:
        raise GraderError(f"There is no import {import_id}. `grader imports list` shows all imports.")
    if stored_import.is_undone:
        raise GraderError(f"Import {import_id} is already undone. To redo it, run `grader grade` on the same download.")
    entries = _list_active_entries(connection, stored_import.exercise)
    attempt_ids = {entry.attempt_id for entry in entries if entry.import_id == import_id} - {None}
    other_entries = [entry for entry in entries if entry.import_id != import_id and entry.attempt_id in attempt_ids]
    kept_ids = {entry.attempt_id for entry in other_entries}

    now = time.time()
    connection.execute(imports.update().where(imports.c.id == import_id), {"undone_at": now})
    if rows := [{"target_id": attempt_id} for attempt_id in attempt_ids - kept_ids]:
        statement = attempts.update().where(attempts.c.id == bindparam("target_id"), attempts.c.voided_at.is_(None))
        connection.execute(statement.values(voided_at=now, void_reason=f"Import {import_id} was undone."), rows)
    apply_imports(connection, stored_import.exercise)
    rematch_submitters(connection)
    description = f"Undid import {import_id}: {format_count(len(rows), 'attempt')} voided."
    record_event(connection, "imports undo", description, exercise_name=stored_import.exercise)
    return UndoSummary(len(rows), len(kept_ids), sorted({entry.import_id for entry in other_entries}))


def apply_imports(connection: Connection, exercise_name: str) -> None:
    """Update the exercise's attempts and submitters from the entries of the imports that were not undone."""
    entries = _list_active_entries(connection, exercise_name)
    query = select(attempts).where(attempts.c.exercise == exercise_name, attempts.c.submitter_id.is_not(None))
    attempt_rows = {row.id: row for row in connection.execute(query).all()}
    _update_changed_rows(connection, attempts, attempt_rows, _derive_attempt_values(entries, attempt_rows))
    _update_changed_rows(connection, attempts, attempt_rows, _derive_lms_times(connection, entries, attempt_rows))

    query = select(submitters).where(submitters.c.exercise == exercise_name)
    submitter_rows = {row.id: row for row in connection.execute(query).all()}
    listed_ids = connection.scalars(
        select(import_entries.c.submitter_id).join(imports).where(imports.c.exercise == exercise_name)
    )
    ids_with_attempt = {row.submitter_id for row in attempt_rows.values() if row.voided_at is None}
    values: dict[int, dict[str, Any]] = {
        submitter_id: {"is_withdrawn": submitter_id not in ids_with_attempt, "error_kind": None, "error_message": None}
        for submitter_id in listed_ids
    }
    for submitter_id, entry in _find_latest_entries(entries).items():
        values[submitter_id] = {
            "is_withdrawn": False,
            "error_kind": entry.error_kind,
            "error_message": entry.error_message,
            "feedback_filename_prefix": entry.feedback_filename_prefix,
        }
    _update_changed_rows(connection, submitters, submitter_rows, values)


def _list_active_entries(connection: Connection, exercise_name: str) -> Sequence[Row[Any]]:
    query = _ACTIVE_ENTRIES.where(imports.c.exercise == exercise_name)
    return connection.execute(query.order_by(import_entries.c.import_id, import_entries.c.submission_index)).all()


def _derive_attempt_values(entries: Sequence[Row[Any]], attempt_rows: dict[int, Row[Any]]) -> dict[int, dict[str, Any]]:
    values: dict[int, dict[str, Any]] = {}
    last_attempt_ids: dict[int, int] = {}  # By student id.
    for entry in entries:
        if (attempt := attempt_rows.get(entry.attempt_id)) is None:
            continue
        attempt_values = values.setdefault(attempt.id, {"lms_late": False, "received_at": entry.received_at})
        attempt_values["lms_late"] |= entry.lms_late
        attempt_values["upload_number"] = entry.upload_number
        # If the download gives no order, work that is imported again after other work was handed in again.
        has_own_order = entry.lms_time is not None or entry.upload_number is not None
        if not has_own_order and last_attempt_ids.get(attempt.student_id) != attempt.id:
            attempt_values["received_at"] = entry.received_at
        last_attempt_ids[attempt.student_id] = attempt.id
    return values


def _collect_lms_times(entries: Sequence[Row[*tuple[Any, ...]]]) -> dict[int, set[float]]:
    lms_times: dict[int, set[float]] = {}
    for entry in entries:
        if entry.lms_time is not None:
            lms_times.setdefault(entry.attempt_id, set()).add(entry.lms_time)
    return lms_times


def _derive_lms_times(
    connection: Connection, entries: Sequence[Row[Any]], attempt_rows: dict[int, Row[Any]]
) -> dict[int, dict[str, Any]]:
    """A Moodle worksheet can give a stored attempt its time. A time that staff set, which no entry has, is kept."""
    query = select(import_entries.c.attempt_id, import_entries.c.lms_time).where(import_entries.c.lms_time.is_not(None))
    imported_times, active_times = _collect_lms_times(connection.execute(query).all()), _collect_lms_times(entries)
    return {
        attempt.id: {"lms_time": min(active_times.get(attempt.id, ()), default=None)}
        for attempt in attempt_rows.values()
        if attempt.id in imported_times and attempt.lms_time in (None, *imported_times[attempt.id])
    }


def _find_latest_entries(entries: Sequence[Row[Any]]) -> dict[int, Row[Any]]:
    """Return, by submitter id, the entry that was handed in last."""
    latest_entries: dict[int, Row[Any]] = {}
    for entry in entries:
        latest_entry = latest_entries.get(entry.submitter_id)
        if latest_entry is None or not _is_known_to_precede(entry, latest_entry):
            latest_entries[entry.submitter_id] = entry
    return latest_entries


def _is_known_to_precede(entry: Row[Any], other_entry: Row[Any]) -> bool:
    value_pairs = [(entry.lms_time, other_entry.lms_time), (entry.upload_number, other_entry.upload_number)]
    return any(value < other for value, other in value_pairs if value is not None and other is not None)


def _update_changed_rows(
    connection: Connection, table: Table, stored_rows: dict[int, Row[Any]], values_by_id: dict[int, dict[str, Any]]
) -> None:
    for row_id, values in values_by_id.items():
        stored_row = stored_rows[row_id]._mapping
        if any(stored_row[table.c[key]] != value for key, value in values.items()):
            connection.execute(table.update().where(table.c.id == row_id), values)

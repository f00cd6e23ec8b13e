"""Changes to the roster. Importing rosters from several sources merges each student's fields."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, exists, select

from grader.classroom.gradebook.events import NewEvent, record_event, record_events
from grader.classroom.gradebook.matching import list_name_spellings, split_words
from grader.classroom.gradebook.schema import (
    adjustments,
    attempts,
    excusals,
    extensions,
    overrides,
    students,
    submitters,
)
from grader.classroom.gradebook.students import Aliases, Student, list_roster_students, normalize_identifier
from grader.classroom.gradebook.submitters import rematch_submitters
from grader.errors import GraderError


class RosterEntry(NamedTuple):
    roster_id: str
    name: str
    email: str
    section: str
    aliases: Aliases
    row_number: int = 0  # In the file being imported. 0 for an entry that comes from the gradebook.


class RosterChanges(NamedTuple):
    added_count: int
    updated_count: int


class RosterDifference(NamedTuple):
    """How the enrolled students differ from the entries of a file."""

    new_entries: list[RosterEntry]
    absent_students: list[Student]  # Enrolled, and not in the file.
    returning_students: list[Student]  # Dropped, and in the file.


class _IdentityField(StrEnum):
    ROSTER_ID = auto()
    EMAIL = auto()
    CANVAS_ID = auto()
    LOGIN = auto()
    GITHUB = auto()
    NAME = auto()


def import_roster(connection: Connection, entries: Sequence[RosterEntry]) -> RosterChanges:
    """Add or update a student for each of `entries`, and rematch imported submissions. No student is removed."""
    stored_students = list_roster_students(connection)
    stored_entries = [_to_roster_entry(student) for student in stored_students]
    merged_rows = [_serialize_entry(entry) for entry in merge_rosters(stored_entries, entries)]
    updated_rows = [
        {"student_id": student.id, **merged_row}
        for student, stored_entry, merged_row in zip(stored_students, stored_entries, merged_rows)
        if merged_row != _serialize_entry(stored_entry)
    ]
    if updated_rows:
        connection.execute(students.update().where(students.c.id == bindparam("student_id")), updated_rows)
    if added_rows := merged_rows[len(stored_entries) :]:
        connection.execute(students.insert(), added_rows)
    rematch_submitters(connection)
    _record_roster_changes(connection, stored_students)
    return RosterChanges(added_count=len(added_rows), updated_count=len(updated_rows))


def compare_roster(connection: Connection, entries: Sequence[RosterEntry]) -> RosterDifference:
    """Match `entries`, which must have row numbers, as `import_roster` would. Nothing is changed."""
    stored_students = list_roster_students(connection)
    merged_entries = merge_rosters([_to_roster_entry(student) for student in stored_students], entries)
    listed_ids = {student.id for student, entry in zip(stored_students, merged_entries) if entry.row_number}
    return RosterDifference(
        new_entries=merged_entries[len(stored_students) :],
        absent_students=[
            student for student in stored_students if not student.is_dropped and student.id not in listed_ids
        ],
        returning_students=[student for student in stored_students if student.is_dropped and student.id in listed_ids],
    )


def _record_roster_changes(connection: Connection, old_roster: Sequence[Student]) -> None:
    old_rows = {student.id: _serialize_entry(_to_roster_entry(student)) for student in old_roster}
    new_events = []
    for student in list_roster_students(connection):
        old_row, row = old_rows.get(student.id), _serialize_entry(_to_roster_entry(student))
        if old_row is None:
            details = ", ".join(filter(None, (student.name, student.email, student.section))) or student.display_id
            new_events.append(NewEvent("roster import", f"Added {details}.", student=student))
        elif changes := [f"{key} {old_row[key]!r} -> {row[key]!r}" for key in row if row[key] != old_row[key]]:
            new_events.append(NewEvent("roster import", f"Changed {', '.join(changes)}.", student=student))
    record_events(connection, new_events)


def remove_student(connection: Connection, student: Student) -> None:
    """Remove `student` from the roster. Their imported attempts are kept, under the submitter key."""
    if not student.on_roster:
        raise GraderError(f"{student.display_id} is not on the roster.")
    has_server_attempt = exists().where(attempts.c.student_id == student.id, attempts.c.submitter_id.is_(None))
    has_override = exists().where(overrides.c.student_id == student.id)
    if connection.scalar(select(has_server_attempt | has_override)):
        raise GraderError(
            f"{student.display_id} has server attempts or an override, which would be lost. "
            "To end their access and keep their work, run `grader roster drop`."
        )
    if connection.scalar(
        select(exists().where(adjustments.c.student_id == student.id, adjustments.c.voided_at.is_(None)))
    ):
        raise GraderError(
            f"{student.display_id} has an adjustment, which would be lost. Remove it with `grader adjust --clear`."
        )
    for table in (extensions, excusals, adjustments):
        connection.execute(table.delete().where(table.c.student_id == student.id))
    connection.execute(submitters.update().where(submitters.c.student_id == student.id).values(linked=False))
    # A label takes the student off the roster, and no submitter key is empty, so every submitter is reassigned.
    connection.execute(students.update().where(students.c.id == student.id).values(label=""))
    rematch_submitters(connection)
    connection.execute(students.delete().where(students.c.label == ""))
    record_event(connection, "roster remove", "Removed from the roster.", student=student)


def merge_rosters(roster: Sequence[RosterEntry], entries: Sequence[RosterEntry]) -> list[RosterEntry]:
    """Return `roster` updated from `entries`, followed by the new entries.

    Raises GraderError if that could merge two different people.
    """
    merged_entries = list(roster)
    index_by_key = {key: index for index, entry in enumerate(roster) for key in _get_identity(entry).items()}
    indices_by_name = defaultdict(list)
    for index, entry in enumerate(roster):
        indices_by_name[_get_name_key(entry)].append(index)
    name_counts = Counter(map(_get_name_key, entries))

    def find_index(entry: RosterEntry) -> int | None:
        indices = sorted({index_by_key[key] for key in _get_identity(entry).items() if key in index_by_key})
        if len(indices) > 1:
            raise _build_conflict_error(entry, [merged_entries[index] for index in indices])
        if indices:
            return indices[0]
        # A name identifies a student only if it is unique in both rosters, and no identifier contradicts it.
        name_key = _get_name_key(entry)
        if not entry.name or name_counts[name_key] != 1 or len(indices_by_name[name_key]) != 1:
            return None
        [index] = indices_by_name[name_key]
        candidate = merged_entries[index]
        return None if candidate.row_number or _find_conflicting_fields(candidate, entry) else index

    for entry in entries:
        if (entry_index := find_index(entry)) is None:
            entry_index = len(merged_entries)
            merged_entries.append(entry)
        else:
            merged_entries[entry_index] = _merge_entries(merged_entries[entry_index], entry)
        index_by_key |= dict.fromkeys(_get_identity(merged_entries[entry_index]).items(), entry_index)
    return _fill_missing_roster_ids(merged_entries)


def _fill_missing_roster_ids(entries: list[RosterEntry]) -> list[RosterEntry]:
    """Use an entry's Canvas id as its `roster_id` if it has none, unless another entry has that `roster_id`."""
    used_ids = {entry.roster_id for entry in entries}
    return [
        entry._replace(roster_id=canvas_id)
        if not entry.roster_id and (canvas_id := _get_latest_alias(entry, "canvas")) not in used_ids
        else entry
        for entry in entries
    ]


def _get_identity(entry: RosterEntry) -> dict[_IdentityField, str]:
    """Return the non-empty values that identify `entry`. Its name is used only if it has no other."""
    canvas_id = _get_latest_alias(entry, "canvas")
    is_id_from_canvas = entry.roster_id == canvas_id and "sis" not in entry.aliases
    identity = {
        _IdentityField.ROSTER_ID: "" if is_id_from_canvas else entry.roster_id,
        _IdentityField.EMAIL: normalize_identifier(entry.email),
        _IdentityField.CANVAS_ID: canvas_id,
        _IdentityField.LOGIN: normalize_identifier(_get_latest_alias(entry, "login")),
        _IdentityField.GITHUB: normalize_identifier(_get_latest_alias(entry, "github")),
    }
    if not any(identity.values()):
        identity[_IdentityField.NAME] = _get_name_key(entry)
    return {field: value for field, value in identity.items() if value}


def _get_latest_alias(entry: RosterEntry, kind: str) -> str:
    values = entry.aliases.get(kind)
    return values[-1] if values else ""


def _get_name_key(entry: RosterEntry) -> str:
    return " ".join(sorted(split_words(entry.name)))


def _find_conflicting_fields(old_entry: RosterEntry, new_entry: RosterEntry) -> set[_IdentityField]:
    old_identity, new_identity = _get_identity(old_entry), _get_identity(new_entry)
    fields = {field for field, value in old_identity.items() if new_identity.get(field, value) != value}
    have_names = old_entry.name and new_entry.name
    if have_names and list_name_spellings(old_entry.name).isdisjoint(list_name_spellings(new_entry.name)):
        fields.add(_IdentityField.NAME)
    return fields


def _validate_same_student(old_entry: RosterEntry, new_entry: RosterEntry) -> None:
    conflicting_fields = _find_conflicting_fields(old_entry, new_entry)
    is_same_file = old_entry.row_number > 0
    # One field, such as the name or the email, may change between two imports. Within one file, none may.
    max_conflict_count = 0 if is_same_file else 1
    has_changed_id = bool(conflicting_fields & {_IdentityField.ROSTER_ID, _IdentityField.CANVAS_ID})
    if len(conflicting_fields) > max_conflict_count or (has_changed_id and not (old_entry.name and new_entry.name)):
        raise _build_conflict_error(new_entry, [old_entry])
    if is_same_file and _IdentityField.NAME in _get_identity(new_entry):
        raise GraderError(
            f"Rows {old_entry.row_number} and {new_entry.row_number} are both {new_entry.name}. "
            "Add a column of ids or emails."
        )


def _merge_entries(old_entry: RosterEntry, new_entry: RosterEntry) -> RosterEntry:
    _validate_same_student(old_entry, new_entry)
    aliases = dict(old_entry.aliases)
    for kind, new_values in new_entry.aliases.items():
        aliases[kind] = [value for value in aliases.get(kind, []) if value not in new_values] + new_values
    # Spreadsheets strip leading zeros, so 7 does not replace 007.
    keeps_old_id = new_entry.roster_id in ("", old_entry.roster_id.lstrip("0"))
    return RosterEntry(
        roster_id=old_entry.roster_id if keeps_old_id else new_entry.roster_id,
        name=new_entry.name or old_entry.name,
        email=new_entry.email or old_entry.email,
        section=new_entry.section or old_entry.section,
        aliases=aliases,
        row_number=new_entry.row_number,
    )


def _build_conflict_error(entry: RosterEntry, conflicting_entries: list[RosterEntry]) -> GraderError:
    conflicts = " and ".join(map(_format_entry, conflicting_entries))
    return GraderError(
        f"Nothing was imported: {_format_entry(entry)} shares an id or email with {conflicts}, "
        "but seems to be someone else. Correct the file, or run `grader roster remove`."
    )


def _format_entry(entry: RosterEntry) -> str:
    location = f"row {entry.row_number}" if entry.row_number else "the roster's student"
    return f"{location} ({', '.join(filter(None, (entry.roster_id, entry.name, entry.email)))})"


def _to_roster_entry(student: Student) -> RosterEntry:
    return RosterEntry(
        roster_id=student.roster_id,
        name=student.name,
        email=student.email,
        section=student.section,
        aliases=student.aliases,
    )


def _serialize_entry(entry: RosterEntry) -> dict[str, str]:
    return {
        "roster_id": entry.roster_id,
        "name": entry.name,
        "email": entry.email,
        "section": entry.section,
        "aliases": json.dumps(entry.aliases, sort_keys=True),
    }

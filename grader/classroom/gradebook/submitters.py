"""Assignment of imported attempts to students, whether the download or the roster was imported first."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, select

from grader.classroom.gradebook.attempts import NewAttempt, add_attempts
from grader.classroom.gradebook.events import NewEvent, record_events
from grader.classroom.gradebook.matching import Matcher, Submitter, get_directory_name
from grader.classroom.gradebook.schema import (
    adjustments,
    attempts,
    excusals,
    extensions,
    overrides,
    students,
    submitters,
)
from grader.classroom.gradebook.students import Student, get_student, list_roster_students
from grader.errors import GraderError

_UPDATE_SUBMITTER = submitters.update().where(submitters.c.id == bindparam("target_id"))


class SubmissionError(NamedTuple):
    """Why a submitter's latest submission has no score. Both fields are None if it has one."""

    kind: str | None
    message: str | None


class _Reassignment(NamedTuple):
    submitter_id: int
    old_student_id: int
    new_student_id: int


def get_submitters(connection: Connection, exercise_name: str) -> dict[str, Submitter]:
    """Return the exercise's submitters by submitter key."""
    query = select(submitters).where(submitters.c.exercise == exercise_name).order_by(submitters.c.id)
    return {
        row.submitter_key: Submitter(
            submitter_key=row.submitter_key,
            name=row.name,
            lms=row.lms,
            lms_id=row.lms_id,
            feedback_filename_prefix=row.feedback_filename_prefix,
            id=row.id,
            student_id=row.student_id,
            linked=row.linked,
            error_message=row.error_message,
            error_kind=row.error_kind,
            is_withdrawn=row.is_withdrawn,
        )
        for row in connection.execute(query).all()
    }


def add_imported_attempts(connection: Connection, new_attempts: Sequence[NewAttempt]) -> list[int]:
    """Like `add_attempts`, under each submitter's current student, whom a concurrent roster import may have changed."""
    submitter_ids = {attempt.submitter_id for attempt in new_attempts}
    query = select(submitters.c.id, submitters.c.student_id).where(submitters.c.id.in_(submitter_ids))
    student_ids = {row.id: row.student_id for row in connection.execute(query).all()}
    return add_attempts(
        connection, [attempt._replace(student_id=student_ids[attempt.submitter_id]) for attempt in new_attempts]
    )


def register_submitters(
    connection: Connection, exercise_name: str, new_submitters: Iterable[Submitter]
) -> dict[str, Submitter]:
    """Assign each of `new_submitters` to a roster student or a placeholder, and return `get_submitters`."""
    incoming_submitters = {submitter.submitter_key: submitter for submitter in new_submitters}
    withdrawn_query = select(submitters.c.submitter_key, submitters.c.id).where(
        submitters.c.exercise == exercise_name, submitters.c.is_withdrawn
    )
    for key, submitter_id in connection.execute(withdrawn_query).all():
        if key in incoming_submitters:
            connection.execute(_UPDATE_SUBMITTER, {"target_id": submitter_id, "is_withdrawn": False})
    _assign_students(connection, exercise_name, incoming_submitters, Matcher(list_roster_students(connection)))
    return get_submitters(connection, exercise_name)


def rematch_submitters(connection: Connection) -> None:
    """Match every stored submitter against the current roster."""
    matcher = Matcher(list_roster_students(connection))
    for exercise_name in connection.scalars(select(submitters.c.exercise).distinct()).all():
        _assign_students(connection, exercise_name, {}, matcher)


def get_submission_errors(connection: Connection, exercise_name: str) -> dict[int, str]:
    """Return, by student id, why their latest imported submission has no score."""
    query = select(submitters.c.student_id, submitters.c.error_message).where(
        submitters.c.exercise == exercise_name, submitters.c.error_message.is_not(None), ~submitters.c.is_withdrawn
    )
    return dict(connection.execute(query).all())


def link_submitter(connection: Connection, submitter_key: str, student: Student) -> None:
    """Assign `submitter_key` to `student` in every exercise that has it. Rematching does not undo this."""
    is_namesake = get_directory_name(student.display_id) == get_directory_name(submitter_key)
    if not student.on_roster and not is_namesake:
        raise GraderError(f"{student.display_id} is not on the roster. Name the submission first, then the student.")
    query = select(submitters.c.id, submitters.c.student_id).where(submitters.c.submitter_key == submitter_key)
    rows = connection.execute(query).all()
    if not rows:
        raise GraderError(
            f"There is no submission named {submitter_key!r}. `grader roster list` shows the unmatched submissions."
        )
    # The student who loses the submissions gets an event too, because their grade changes.
    description = f"Assigned the submissions named {submitter_key} to {student.display_id}."
    affected_students = [
        get_student(connection, row_id) for row_id in sorted({student.id, *(row.student_id for row in rows)})
    ]
    record_events(
        connection,
        [
            NewEvent("roster link", description, student=affected)
            for affected in affected_students
            if affected and (affected.on_roster or affected.id == student.id)
        ],
    )
    connection.execute(_UPDATE_SUBMITTER, [{"target_id": row.id, "linked": True} for row in rows])
    _reassign_submitters(
        connection, [_Reassignment(row.id, row.student_id, student.id) for row in rows if row.student_id != student.id]
    )


def set_errors(connection: Connection, errors: dict[int, SubmissionError]) -> None:
    """Store `errors`, which are keyed by submitter id."""
    rows = [
        {"target_id": submitter_id, "error_kind": error.kind, "error_message": error.message}
        for submitter_id, error in errors.items()
    ]
    if rows:
        connection.execute(_UPDATE_SUBMITTER, rows)


def _assign_students(
    connection: Connection, exercise_name: str, incoming_submitters: dict[str, Submitter], matcher: Matcher
) -> None:
    """Insert or update `incoming_submitters`, and reassign each stored submitter whose match has changed."""
    stored_submitters = get_submitters(connection, exercise_name)
    all_submitters = incoming_submitters | stored_submitters
    student_ids = matcher.match_submitters(all_submitters.values(), exercise_name)
    unmatched_submitters = [submitter for key, submitter in all_submitters.items() if key not in student_ids]
    student_ids |= _ensure_placeholder_students(connection, unmatched_submitters)
    # A submitter who was linked to a namesake's placeholder follows that namesake onto the roster.
    for key, submitter in stored_submitters.items():
        if submitter.linked and (student := get_student(connection, submitter.student_id)) and student.label:
            student_ids[key] = student_ids.get(student.label, student.id)

    new_rows, prefix_updates = [], []
    for key, submitter in incoming_submitters.items():
        prefix = submitter.feedback_filename_prefix
        if key not in stored_submitters:
            new_rows.append(_serialize_submitter(submitter, exercise_name, student_ids[key]))
        elif prefix != stored_submitters[key].feedback_filename_prefix:
            prefix_updates.append({"target_id": stored_submitters[key].id, "feedback_filename_prefix": prefix})
    if new_rows:
        connection.execute(submitters.insert(), new_rows)
    if prefix_updates:
        connection.execute(_UPDATE_SUBMITTER, prefix_updates)

    reassignments = [
        _Reassignment(submitter.id, submitter.student_id, student_ids[key])
        for key, submitter in stored_submitters.items()
        if submitter.student_id != student_ids[key]
    ]
    _reassign_submitters(connection, reassignments)


def _serialize_submitter(submitter: Submitter, exercise_name: str, student_id: int) -> dict[str, Any]:
    return {
        "exercise": exercise_name,
        "submitter_key": submitter.submitter_key,
        "name": submitter.name,
        "lms": submitter.lms,
        "lms_id": submitter.lms_id,
        "feedback_filename_prefix": submitter.feedback_filename_prefix,
        "student_id": student_id,
    }


def _ensure_placeholder_students(connection: Connection, unmatched_submitters: list[Submitter]) -> dict[str, int]:
    """Return the id of an off-roster student for each submitter key, inserting the missing students."""
    student_ids = _get_placeholder_ids(connection)
    new_rows = [
        {"label": submitter.submitter_key, "name": submitter.name}
        for submitter in unmatched_submitters
        if submitter.submitter_key not in student_ids
    ]
    if new_rows:
        connection.execute(students.insert(), new_rows)
        student_ids = _get_placeholder_ids(connection)
    return {submitter.submitter_key: student_ids[submitter.submitter_key] for submitter in unmatched_submitters}


def _get_placeholder_ids(connection: Connection) -> dict[str, int]:
    query = select(students.c.label, students.c.id).where(students.c.label.is_not(None))
    return {row.label: row.id for row in connection.execute(query).all()}


def _reassign_submitters(connection: Connection, reassignments: list[_Reassignment]) -> None:
    """Move each submitter and its attempts to the new student, then delete the unreferenced placeholders."""
    if not reassignments:
        return
    rows = [{"target_id": change.submitter_id, "student_id": change.new_student_id} for change in reassignments]
    connection.execute(_UPDATE_SUBMITTER, rows)
    connection.execute(attempts.update().where(attempts.c.submitter_id == bindparam("target_id")), rows)
    _transfer_staff_decisions(connection, reassignments)
    unreferenced_conditions = [
        ~select(table.c.student_id).where(table.c.student_id == students.c.id).exists()
        for table in (submitters, attempts, extensions, overrides, excusals, adjustments)
    ]
    connection.execute(students.delete().where(students.c.label.is_not(None), *unreferenced_conditions))


def _transfer_staff_decisions(connection: Connection, reassignments: list[_Reassignment]) -> None:
    """Move a placeholder's extensions, overrides, excusals and adjustments along with its attempts.

    Where the new student has an equivalent record, theirs is kept.
    """
    old_id, new_id = (bindparam(name, type_=students.c.id.type) for name in ("old_id", "new_id"))
    is_placeholder = select(students.c.id).where(students.c.id == old_id, students.c.label.is_not(None)).exists()
    parameters = [{"old_id": change.old_student_id, "new_id": change.new_student_id} for change in reassignments]
    for table in (extensions, overrides, excusals, adjustments):
        existing_rows = table.alias()
        is_equivalent = (existing_rows.c.student_id == new_id) & (existing_rows.c.exercise == table.c.exercise)
        if table is adjustments:
            is_equivalent &= (
                existing_rows.c.voided_at.is_(None)
                & (existing_rows.c.comment == table.c.comment)
                & existing_rows.c.part_number.is_not_distinct_from(table.c.part_number)
            )
        statement = table.update().where(
            table.c.student_id == old_id,
            is_placeholder,
            table.c.exercise.not_in(select(submitters.c.exercise).where(submitters.c.student_id == old_id)),
            ~select(existing_rows.c.exercise).where(is_equivalent).correlate(table).exists(),
        )
        connection.execute(statement.values(student_id=new_id), parameters)

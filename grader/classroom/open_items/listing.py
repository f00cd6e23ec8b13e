"""The list of open items, and their dismissal."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection

from grader.classroom.gradebook.corrections import add_dismissals, get_dismissed_item_ids, remove_dismissals
from grader.classroom.gradebook.events import NewEvent, record_events
from grader.classroom.gradebook.grades import get_grades_by_exercise
from grader.classroom.gradebook.students import Student, list_students
from grader.classroom.gradebook.submitters import get_submitters
from grader.classroom.open_items.finders import FINDERS, find_lti_roster_problems, list_grade_dependent_ids
from grader.classroom.open_items.items import ExerciseRecords, ItemKind, OpenItem
from grader.common.formatting import format_count
from grader.course.catalog import Exercise
from grader.errors import GraderError

_MAX_FILTERED_STUDENTS = 500


def list_open_items(connection: Connection, exercises: Iterable[Exercise]) -> list[OpenItem]:
    """Return the items of `exercises` that are neither resolved nor dismissed."""
    students, all_students = _index_students(list_students(connection)), _get_all_students(connection)
    submitters = {
        exercise: [stored for stored in get_submitters(connection, exercise.name).values() if not stored.is_withdrawn]
        for exercise in exercises
    }
    # Computing every grade of the term would take most of the time.
    student_ids = {
        *list_grade_dependent_ids(connection, exercise.name, submitters[exercise]) for exercise in submitters
    }
    id_filter = student_ids if len(student_ids) <= _MAX_FILTERED_STUDENTS else None
    grades = get_grades_by_exercise(connection, [exercise.name for exercise in submitters], id_filter)
    items = []
    for exercise in submitters:
        records = ExerciseRecords(exercise, students, grades[exercise.name], submitters[exercise])
        items += _run_finders(connection, records, all_students)
    dismissed_ids = get_dismissed_item_ids(connection)
    return items + [item for item in find_lti_roster_problems(connection) if item.id not in dismissed_ids]


def find_open_items(connection: Connection, records: ExerciseRecords) -> list[OpenItem]:
    """Like `list_open_items`, for a caller that has already loaded one exercise's `records`.

    An item is left out if its student is not in `records.students`, such as a dropped student.
    """
    return _run_finders(connection, records, _get_all_students(connection))


def _index_students(students: Iterable[Student]) -> dict[int, Student]:
    return {student.id: student for student in students}


def _get_all_students(connection: Connection) -> dict[int, Student]:
    return _index_students(list_students(connection, include_dropped=True))


def _run_finders(connection: Connection, records: ExerciseRecords, all_students: dict[int, Student]) -> list[OpenItem]:
    dismissed_ids = get_dismissed_item_ids(connection)
    class_records = records._replace(students=all_students)
    return [
        item
        for find_items in FINDERS
        for item in find_items(connection, class_records)
        if item.id not in dismissed_ids and (item.student is None or item.student.id in records.students)
    ]


def dismiss_items(connection: Connection, exercises: Iterable[Exercise], item_ids: Sequence[str], reason: str) -> None:
    """Record that staff accept the open items `item_ids` as they are. No grade changes."""
    items = {item.id: item for item in list_open_items(connection, exercises) if item.id in item_ids}
    if unknown_ids := set(item_ids) - items.keys():
        raise GraderError(f"There is no open item {min(unknown_ids)!r}. `grader status` shows the open items.")
    if any(item.kind is ItemKind.REGRADE_REQUEST for item in items.values()):
        raise GraderError(
            "The student is waiting for an answer. Close a regrade request with `grader requests answer`."
        )
    add_dismissals(connection, set(item_ids), reason)
    new_events = [
        NewEvent("dismiss", f"Dismissed {item.id}: {item.message}", item.exercise, item.student)
        for item in items.values()
    ]
    record_events(connection, new_events, reason)


def reopen_items(connection: Connection, item_ids: Sequence[str], reason: str = "") -> None:
    if unknown_ids := set(item_ids) - get_dismissed_item_ids(connection):
        raise GraderError(f"The item {min(unknown_ids)!r} is not dismissed.")
    remove_dismissals(connection, item_ids)
    record_events(
        connection, [NewEvent("dismiss", f"Reopened {item_id}.") for item_id in dict.fromkeys(item_ids)], reason
    )


def format_open_item_count(item_count: int) -> str:
    verb = "needs" if item_count == 1 else "need"
    return f"{format_count(item_count, 'open item')} {verb} a decision. Run `grader status`."

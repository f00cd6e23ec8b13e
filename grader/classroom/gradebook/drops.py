"""Dropped students. They keep their work and their token, which is refused until they are restored."""

from collections.abc import Sequence

from sqlalchemy import Connection

from grader.classroom.gradebook.events import NewEvent, record_events
from grader.classroom.gradebook.schema import students
from grader.classroom.gradebook.sessions import SessionOwner, delete_owner_sessions
from grader.classroom.gradebook.students import Student
from grader.errors import GraderError


def drop_students(connection: Connection, selected_students: Sequence[Student]) -> None:
    for student in selected_students:
        if not student.on_roster:
            raise GraderError(
                f"{student.display_id} is not on the roster. To discard work, see `grader attempts void`."
            )
        if student.is_dropped:
            raise GraderError(f"{student.display_id} is already dropped. `grader roster restore` undoes that.")
        connection.execute(students.update().where(students.c.id == student.id), {"is_dropped": True})
        delete_owner_sessions(connection, SessionOwner.from_student(student))
    record_events(connection, [NewEvent("roster drop", "Dropped.", student=student) for student in selected_students])


def restore_students(connection: Connection, selected_students: Sequence[Student]) -> None:
    for student in selected_students:
        if not student.is_dropped:
            raise GraderError(f"{student.display_id} is not dropped. `grader roster list --dropped` shows who is.")
        connection.execute(students.update().where(students.c.id == student.id), {"is_dropped": False})
    new_events = [NewEvent("roster restore", "Restored.", student=student) for student in selected_students]
    record_events(connection, new_events)

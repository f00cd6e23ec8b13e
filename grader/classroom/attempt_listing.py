"""The attempts of a class, with what staff need to decide whether to void or restore one."""

from typing import Any, NamedTuple

from sqlalchemy import Connection

from grader.classroom.gradebook.attempts import Attempt, list_attempts
from grader.classroom.gradebook.corrections import get_void_reasons
from grader.classroom.gradebook.dates import format_time
from grader.classroom.gradebook.grades import get_grades
from grader.classroom.gradebook.imports import get_import_ids_by_attempt
from grader.classroom.gradebook.policy import get_policy
from grader.classroom.gradebook.students import Student, list_students


class ListedAttempt(NamedTuple):
    attempt: Attempt
    student: Student
    time_text: str  # When it was handed in or, if that is unknown, imported.
    import_ids: list[int]
    is_selected: bool  # Whether it gives the student's grade.
    void_reason: str | None

    def to_dict(self) -> dict[str, Any]:
        attempt = self.attempt
        return {
            "attempt": attempt.id,
            "exercise": attempt.exercise,
            "student": self.student.display_id,
            "time": self.time_text,
            "source": str(attempt.source),
            "imports": self.import_ids,
            "score": attempt.score,
            "max_score": attempt.max_score,
            "fingerprint": attempt.fingerprint,
            "counts": self.is_selected,
            "voided": attempt.is_voided,
            "void_reason": self.void_reason,
        }


def list_class_attempts(
    connection: Connection, exercise_name: str | None, student: Student | None
) -> list[ListedAttempt]:
    """Return attempts in order of recording, voided ones included. A filter that is None matches every attempt."""
    student_ids = [student.id] if student else None
    attempts = list_attempts(connection, exercise_name=exercise_name, student_ids=student_ids, include_voided=True)
    policies = {name: get_policy(connection, name) for name in {attempt.exercise for attempt in attempts}}
    grades = [*get_grades(connection, name, student_ids).values() for name in policies]
    selected_ids = {grade.attempt.id for grade in grades if grade.attempt and not grade.override}
    students = {
        student.id: student for student in list_students(connection, include_withdrawn=True, include_dropped=True)
    }
    import_ids, void_reasons = get_import_ids_by_attempt(connection), get_void_reasons(connection)

    def format_attempt_time(attempt: Attempt) -> str:
        policy = policies[attempt.exercise]
        return format_time(policy.get_submission_time(attempt) or attempt.received_at, policy.timezone)

    return [
        ListedAttempt(
            attempt=attempt,
            student=students[attempt.student_id],
            time_text=format_attempt_time(attempt),
            import_ids=import_ids.get(attempt.id, []),
            is_selected=attempt.id in selected_ids,
            void_reason=void_reasons.get(attempt.id),
        )
        for attempt in attempts
    ]

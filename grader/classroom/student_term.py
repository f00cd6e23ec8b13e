"""One student's whole term: each exercise's status, the slip-day balance and the total."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection

from grader.classroom.assignments import get_withheld_notice, list_open_exercises
from grader.classroom.exercise_status import ExerciseStatus
from grader.classroom.gradebook.assignments import TermPolicy, get_assignments, get_term_policy
from grader.classroom.gradebook.attempts import list_attempts
from grader.classroom.gradebook.grade_rules import Total
from grader.classroom.gradebook.grades import get_student_grades
from grader.classroom.gradebook.regrade_requests import list_regrade_requests
from grader.classroom.gradebook.students import Student
from grader.classroom.term_grades import get_term_grades
from grader.course.catalog import Exercise


class StudentTerm(NamedTuple):
    student: Student
    statuses: dict[str, ExerciseStatus]  # By exercise name, in course order.
    policy: TermPolicy
    remaining_slip_days: int
    total: Total

    def to_dict(self) -> dict[str, Any]:
        return {
            "student": self.student.display_id,
            "percent": self.total.percent,
            "slip_days": self.policy.slip_days,
            "slip_days_left": self.remaining_slip_days,
            "drop_lowest": self.policy.drop_lowest,
            "exercises": [
                {
                    **status.to_dict(),
                    "in_total": name in self.total.counted_names,
                    "dropped": name in self.total.dropped_names,
                }
                for name, status in self.statuses.items()
            ],
        }


def get_student_term(
    connection: Connection, exercises: Sequence[Exercise], student: Student, now: float, *, for_staff: bool = False
) -> StudentTerm:
    """Return the term as `student` may see it at `now`. `for_staff` adds unopened exercises and withheld results."""
    if not for_staff:
        exercises = list_open_exercises(connection, exercises, now)
    assignments, policy = get_assignments(connection), get_term_policy(connection)
    grades = get_student_grades(connection, [exercise.name for exercise in exercises], student.id)
    attempts = list_attempts(connection, student_ids=[student.id], include_voided=True)
    requests = list_regrade_requests(connection, student_id=student.id)
    statuses = {}
    for exercise in exercises:
        grade, rules = grades[exercise.name]
        status = ExerciseStatus(
            exercise=exercise,
            assignment=assignments.get(exercise.name),
            rules=rules,
            grade=grade,
            history=[attempt for attempt in attempts if attempt.exercise == exercise.name],
            regrade_requests=[request for request in requests if request.exercise == exercise.name],
            cost_now=rules.compute_late_cost(rules.policy.get_days_late_at(now, rules.extension)),
        )
        notice = None if for_staff else get_withheld_notice(connection, exercise.name, student.id, now)
        statuses[exercise.name] = status.withhold_results(notice) if notice else status

    withheld_names = {name for name, status in statuses.items() if status.withheld_notice}
    total = get_term_grades(connection, exercises, now, [student.id]).compute_total(student.id, withheld_names)
    spent_slip_days = sum(grade.slip_days for grade, _ in grades.values() if grade)
    return StudentTerm(student, statuses, policy, policy.slip_days - spent_slip_days, total)

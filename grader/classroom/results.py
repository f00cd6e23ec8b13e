"""A class's results for one exercise: the input of exports, feedback files and statistics."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from grader.classroom.gradebook.assignments import FeedbackMode, get_assignments
from grader.classroom.gradebook.attempts import get_pending_student_ids, get_self_reporting_student_ids
from grader.classroom.gradebook.grades import (
    Grade,
    get_grades,
    get_started_exercise_names,
    list_empty_selected_attempts,
)
from grader.classroom.gradebook.imports import get_interrupted_submitter_ids
from grader.classroom.gradebook.matching import Submitter
from grader.classroom.gradebook.policy import Policy, get_excusals, get_extensions, get_policy
from grader.classroom.gradebook.students import Student, list_students
from grader.classroom.gradebook.submitters import get_submitters
from grader.classroom.open_items.items import ExerciseRecords, OpenItem
from grader.classroom.open_items.listing import find_open_items, format_open_item_count
from grader.common.formatting import format_count
from grader.course.catalog import Course, Exercise
from grader.errors import GraderError


class Results(NamedTuple):
    """`grades`, `submitters` and `ungraded_reasons` are keyed by student id."""

    exercise: Exercise
    max_score: int
    policy: Policy
    students: list[Student]  # The roster, followed by the other students who submitted this exercise.
    grades: dict[int, Grade]
    submitters: dict[int, list[Submitter]]
    ungraded_reasons: dict[int, str]  # Why one of the student's submissions is not part of `grades`.
    open_items: Sequence[OpenItem] = ()
    excused_ids: Collection[int] = ()

    def list_warnings(self) -> list[str]:
        """Return the messages that staff should read before publishing these grades."""
        exercise_name = self.exercise.name
        display_ids_by_reason = defaultdict(list)
        for student in self.students:
            if reason := self.ungraded_reasons.get(student.id):
                display_ids_by_reason[reason].append(student.display_id)
        warnings = [
            f"{exercise_name}, {', '.join(display_ids)}: {reason}"
            for reason, display_ids in display_ids_by_reason.items()
        ]
        if penalized_grades := [grade for grade in self.grades.values() if grade.penalty]:
            count_text = format_count(len(penalized_grades), "grade")
            warnings.append(f"{exercise_name}: late penalties lowered {count_text}. {self.policy.format_summary()}")
        if any(grade.attempt and grade.attempt.max_score != self.max_score for grade in self.grades.values()):
            warnings.append(
                f"{exercise_name}'s points have changed since it was graded. Run `grader regrade {exercise_name}`."
            )
        if self.open_items:
            warnings.append(f"{exercise_name}: {format_open_item_count(len(self.open_items))}")
        return warnings


def get_results(
    connection: Connection,
    exercise: Exercise,
    *,
    self_reported: bool = False,
    students: list[Student] | None = None,
    class_grades: dict[int, Grade] | None = None,
) -> Results:
    """Load the exercise's results. They cover only `students`, which defaults to `list_students`.

    Pass `class_grades` if they are already loaded.
    """
    if students is None:
        students = list_students(connection)
    students_by_id = {student.id: student for student in students}
    if class_grades is None:
        class_grades = get_grades(connection, exercise.name, self_reported=self_reported)
    grades = {student_id: grade for student_id, grade in class_grades.items() if student_id in students_by_id}
    submitters = [
        stored
        for stored in get_submitters(connection, exercise.name).values()
        if not stored.is_withdrawn and stored.student_id in students_by_id
    ]
    submitters_by_student: dict[int, list[Submitter]] = {}
    for submitter in submitters:
        submitters_by_student.setdefault(submitter.student_id, []).append(submitter)
    ungraded_reasons = {
        student_id: reason
        for student_id, reason in _get_ungraded_reasons(connection, exercise.name, grades, submitters).items()
        if student_id in students_by_id
    }
    records = ExerciseRecords(exercise, students_by_id, grades, submitters)
    return Results(
        exercise=exercise,
        max_score=exercise.max_score,
        policy=get_policy(connection, exercise.name),
        students=[
            student
            for student in students
            if student.on_roster or student.id in grades or student.id in ungraded_reasons
        ],
        grades=grades,
        submitters=submitters_by_student,
        ungraded_reasons=ungraded_reasons,
        open_items=find_open_items(connection, records),
        excused_ids=get_excusals(connection, exercise.name).keys(),
    )


def list_withheld_warnings(connection: Connection, exercise_results: list[Results], now: float) -> list[str]:
    """Return a warning for each exercise in which a file for students would reveal withheld results."""
    assignments, warnings = get_assignments(connection), []
    for results in exercise_results:
        name = results.exercise.name
        if name in assignments and assignments[name].feedback is FeedbackMode.AFTER_DUE:
            extensions = get_extensions(connection, name)
            if count := sum(not results.policy.get_days_late_at(now, extensions.get(key)) for key in results.grades):
                warnings.append(f"{name}: publishing this would reveal {format_count(count, 'withheld result')}.")
    return warnings


def list_started_exercises(connection: Connection, course: Course) -> list[Exercise]:
    """Return the exercises that have a submission or a grade, in course order."""
    exercise_names = get_started_exercise_names(connection)
    if unknown_names := exercise_names - set(course.exercise_names):
        raise GraderError(
            f"The gradebook has grades for {min(unknown_names)}, which is not in this course. "
            "Pass --course, or name an exercise."
        )
    return [exercise for exercise in course.exercises if exercise.name in exercise_names]


def _get_ungraded_reasons(
    connection: Connection, exercise_name: str, grades: dict[int, Grade], submitters: list[Submitter]
) -> dict[int, str]:
    reasons = {
        attempt.student_id: f"Not graded. No part of {exercise_name} is written."
        for attempt in list_empty_selected_attempts(connection, exercise_name)
        if attempt.student_id not in grades
    }
    interrupted_ids = get_interrupted_submitter_ids(connection, exercise_name)
    for submitter in submitters:
        if submitter.id in interrupted_ids:
            reasons[submitter.student_id] = "Not graded. The run was interrupted. Run `grader grade` again."
        elif submitter.error_message:
            reasons[submitter.student_id] = f"Not graded. {submitter.error_message}"
        elif submitter.student_id not in grades:
            reasons.setdefault(submitter.student_id, "Not graded. The attempt was voided.")
    for student_id in get_self_reporting_student_ids(connection, exercise_name) - grades.keys():
        reasons[student_id] = "Only self-reported scores, which count with --self-reported."
    for student_id in get_pending_student_ids(connection, exercise_name):
        reasons[student_id] = "An attempt is waiting for `grader serve` to grade it."
    overridden_ids = {student_id for student_id, grade in grades.items() if grade.override}
    return {student_id: reason for student_id, reason in reasons.items() if student_id not in overridden_ids}

"""The table of students by exercises: each grade, what qualifies it, and each student's total."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from grader.classroom.exports.max_score import find_class_max_score_problem
from grader.classroom.gradebook.attempts import get_pending_student_ids
from grader.classroom.gradebook.grades import Grade, get_grades_by_exercise, get_started_exercise_names
from grader.classroom.gradebook.policy import get_excusals, get_extensions
from grader.classroom.gradebook.students import Student
from grader.classroom.gradebook.submitters import get_submission_errors
from grader.classroom.term_grades import get_term_grades
from grader.course.catalog import Exercise


class OverviewColumn(NamedTuple):
    """`grades` and the collections are keyed by student id."""

    exercise: Exercise
    max_score: int
    grades: dict[int, Grade]
    extended_ids: Collection[int]
    excused_ids: Collection[int]
    refused_ids: Collection[int]  # Their latest imported submission has no score.
    pending_ids: Collection[int]


class ClassOverview(NamedTuple):
    columns: list[OverviewColumn]
    percents: dict[int, float | None]  # The totals, by student id.
    max_score_problems: list[str]


def get_class_overview(
    connection: Connection, exercises: Sequence[Exercise], students: list[Student], now: float, *, self_reported: bool
) -> ClassOverview:
    """Once an exercise is assigned, one that is neither assigned nor started has no column."""
    student_ids = [student.id for student in students]
    term = get_term_grades(connection, exercises, now, student_ids, self_reported=self_reported)
    grades = {entry.exercise.name: entry.grades for entry in term.exercises}
    unassigned_names = get_started_exercise_names(connection) - grades.keys() if term.has_assignments else set()
    if unassigned_names:
        grades |= get_grades_by_exercise(connection, unassigned_names, student_ids, self_reported=self_reported)
    columns = [
        OverviewColumn(
            exercise=exercise,
            max_score=exercise.max_score,
            grades=grades.get(exercise.name, {}),
            extended_ids=get_extensions(connection, exercise.name),
            excused_ids=get_excusals(connection, exercise.name),
            refused_ids=get_submission_errors(connection, exercise.name),
            pending_ids=get_pending_student_ids(connection, exercise.name),
        )
        for exercise in exercises
        if exercise.name in grades or not term.has_assignments
    ]
    problems = (find_class_max_score_problem(column.exercise, students, column.grades) for column in columns)
    percents = {student_id: term.compute_total(student_id).percent for student_id in student_ids}
    return ClassOverview(columns, percents, list(filter(None, problems)))

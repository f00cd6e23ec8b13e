"""A class's grades in every exercise of the term, and each student's total."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from grader.classroom.gradebook.assignments import Assignment, get_assignments, get_term_policy
from grader.classroom.gradebook.grade_rules import Grade, Total, WeightedGrade, compute_total
from grader.classroom.gradebook.grades import get_grades_by_exercise, get_started_exercise_names
from grader.classroom.gradebook.policy import Extension, Policy, get_excusals, get_extensions, get_policy
from grader.course.catalog import Exercise
from grader.errors import GraderError


class TermExercise(NamedTuple):
    """`grades`, `extensions` and `excusals` are keyed by student id."""

    exercise: Exercise
    max_score: int
    assignment: Assignment | None  # None while nothing is assigned.
    policy: Policy
    grades: dict[int, Grade]
    extensions: dict[int, Extension]
    excusals: dict[int, str]

    def get_weighted_grade(self, student_id: int, now: float) -> WeightedGrade | None:
        """Return the student's share of the total, or None if the exercise does not count for them at `now`."""
        if student_id in self.excusals:
            return None
        grade = self.grades.get(student_id)
        fraction = grade.score / self.max_score if grade else 0
        if self.assignment is None:
            return WeightedGrade(self.exercise.name, fraction, self.max_score)
        if not self.assignment.is_open_at(now) or (grade is None and self._is_before_deadline(student_id, now)):
            return None
        return WeightedGrade(self.exercise.name, fraction, self.assignment.weight)

    def _is_before_deadline(self, student_id: int, now: float) -> bool:
        due_at = self.policy.get_due_at(self.extensions.get(student_id))
        return due_at is not None and int(now) <= due_at + 60 * self.policy.grace_minutes


class TermGrades(NamedTuple):
    exercises: list[TermExercise]
    drop_lowest: int
    now: float

    @property
    def has_assignments(self) -> bool:
        return any(entry.assignment for entry in self.exercises)

    def compute_total(self, student_id: int, hidden_names: Collection[str] = ()) -> Total:
        """Return the student's weighted total, without the exercises in `hidden_names`."""
        entries = [entry for entry in self.exercises if entry.exercise.name not in hidden_names]
        if not self.has_assignments and not any(student_id in entry.grades for entry in entries):
            return Total(None)
        grades = [grade for entry in entries if (grade := entry.get_weighted_grade(student_id, self.now))]
        return compute_total(grades, self.drop_lowest)


def get_term_exercise_names(connection: Connection) -> set[str]:
    """Return the assigned exercises or, while there are none, those that have a submission or a grade."""
    return set(get_assignments(connection)) or get_started_exercise_names(connection)


def validate_term_exercises(connection: Connection, exercises: Iterable[Exercise]) -> None:
    """Raise GraderError if an exercise of the term is not in `exercises`, because totals would then omit it."""
    if unknown_names := get_term_exercise_names(connection) - {exercise.name for exercise in exercises}:
        raise GraderError(
            f"The gradebook has grades or an assignment for {min(unknown_names)}, which is not in this course. "
            "Pass --course, or name an exercise."
        )


def list_unassigned_warnings(connection: Connection) -> list[str]:
    """Return a warning for each exercise that has submissions or grades, and is not part of the term."""
    return [
        f"{name} has submissions but is not assigned, so students cannot see it and totals omit it. "
        f"To keep it as practice, run `grader assign {name} --weight 0`."
        for name in sorted(get_started_exercise_names(connection) - get_term_exercise_names(connection))
    ]


def get_term_grades(
    connection: Connection,
    exercises: Sequence[Exercise],
    now: float,
    student_ids: Collection[int] | None = None,
    *,
    self_reported: bool = False,
) -> TermGrades:
    """Return the grades, as staff see them, in those of `exercises` that are part of the term."""
    assignments, term_names = get_assignments(connection), get_term_exercise_names(connection)
    term_exercises = {exercise.name: exercise for exercise in exercises if exercise.name in term_names}
    grades = get_grades_by_exercise(connection, term_exercises, student_ids, self_reported=self_reported)
    entries = [
        TermExercise(
            exercise=exercise,
            max_score=exercise.max_score,
            assignment=assignments.get(name),
            policy=get_policy(connection, name),
            grades=grades[name],
            extensions=get_extensions(connection, name),
            excusals=get_excusals(connection, name),
        )
        for name, exercise in term_exercises.items()
    ]
    return TermGrades(entries, get_term_policy(connection).drop_lowest, now)

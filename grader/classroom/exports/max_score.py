"""The check that no score is published against another maximum than the one that it was given out of."""

from grader.classroom.gradebook.grades import Grade
from grader.classroom.gradebook.students import Student
from grader.classroom.results import Results
from grader.course.catalog import Exercise
from grader.errors import GraderError


def validate_max_score(results: Results) -> None:
    """Raise GraderError if the exercise's points have changed since one of `results.grades` was given."""
    if problem := find_class_max_score_problem(results.exercise, results.students, results.grades):
        raise GraderError(problem)


def find_class_max_score_problem(exercise: Exercise, students: list[Student], grades: dict[int, Grade]) -> str | None:
    problems = (find_max_score_problem(exercise, student, grades.get(student.id)) for student in students)
    return next(filter(None, problems), None)


def find_max_score_problem(exercise: Exercise, student: Student, grade: Grade | None) -> str | None:
    """Return a message for staff if the exercise's points have changed since `grade` was given."""
    name, max_score = exercise.name, exercise.max_score
    if grade and grade.override:
        if grade.override.max_score not in (None, max_score) or grade.override.score > max_score:
            return (
                f"{name} is now out of {max_score}, but the override for {student.display_id} was set against "
                "another maximum. Set it again with `grader override`."
            )
    elif grade and grade.attempt and grade.attempt.max_score != max_score:
        return (
            f"{name} is now out of {max_score}, but {student.display_id} was graded out of "
            f"{grade.attempt.max_score}. Run `grader regrade {name}`, or restore the exercise's points."
        )
    return None

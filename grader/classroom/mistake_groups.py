"""The students who failed a part, grouped by their mistake."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import Connection

from grader.classroom.gradebook.attempts import PartScore, get_report
from grader.classroom.gradebook.students import Student
from grader.classroom.results import Results
from grader.course.authoring import Part
from grader.course.catalog import Exercise


class FailedAttempt(NamedTuple):
    student: Student
    attempt_id: int
    part_score: PartScore


class MistakeGroup(NamedTuple):
    mistake: str | None  # None for the failures that have no diagnosis.
    explanation: str
    attempts: list[FailedAttempt]


def list_mistake_groups(connection: Connection, results: Results, part: Part) -> list[MistakeGroup]:
    """Group the selected attempts that fail `part`. The largest group is first, and the undiagnosed one is last."""
    attempts_by_mistake = defaultdict(list)
    for student in results.students:
        if (grade := results.grades.get(student.id)) and grade.attempt:
            for part_score in grade.attempt.part_scores:
                if part_score.number == part.number and not part_score.passed:
                    attempts_by_mistake[part_score.mistake].append(FailedAttempt(student, grade.attempt.id, part_score))
    groups = [
        MistakeGroup(mistake, _explain_mistake(connection, results.exercise, part, attempts[0]), attempts)
        for mistake, attempts in attempts_by_mistake.items()
    ]
    return sorted(groups, key=lambda group: (group.mistake is None, -len(group.attempts)))


def _explain_mistake(connection: Connection, exercise: Exercise, part: Part, example: FailedAttempt) -> str:
    """Return the course's advice or, for a mistake that the engine diagnoses, the feedback on `example`."""
    if example.part_score.mistake is None:
        return "No known mistake explains these results."
    for mistake in getattr(exercise.import_module("mistakes"), "MISTAKES", {}).get(part.function, ()):
        if mistake.name == example.part_score.mistake:
            return str(mistake.advice)
    report = get_report(connection, example.attempt_id)
    results = [result for result in report.parts if result.number == part.number] if report else []
    return f"For example: {results[0].feedback}" if results else ""

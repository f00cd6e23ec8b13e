"""Class statistics for one exercise, computed from each student's selected attempt."""

import statistics
from collections import Counter
from typing import Any, NamedTuple

from grader.classroom.gradebook.attempts import PartScore
from grader.classroom.gradebook.students import Student
from grader.classroom.results import Results
from grader.common.formatting import format_score
from grader.course.authoring import Part
from grader.report import Status


class PartStats(NamedTuple):
    number: int
    name: str
    passed_count: int
    graded_count: int
    status_counts: dict[str, int]  # Excludes `passed`. Both dicts are in decreasing order of count.
    mistake_counts: dict[str, int]

    @property
    def pass_rate(self) -> float:
        return self.passed_count / self.graded_count if self.graded_count else 0

    def to_dict(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "name": self.name,
            "passed": self.passed_count,
            "graded": self.graded_count,
            "statuses": self.status_counts,
            "mistakes": self.mistake_counts,
            "pass_rate": round(self.pass_rate, 4),
        }


class Stats(NamedTuple):
    exercise: str
    title: str
    max_score: int
    graded_count: int
    mean: float | None
    median: float | None
    full_score_count: int
    late_count: int
    parts: list[PartStats]
    not_submitted: list[Student]
    not_on_roster: list[Student]  # Empty if there is no roster.
    library_counts: dict[str, int]  # From `count_library_users`.

    def to_dict(self) -> dict[str, Any]:
        return {
            "exercise": self.exercise,
            "title": self.title,
            "max_score": self.max_score,
            "graded": self.graded_count,
            "mean": self.mean,
            "median": self.median,
            "full_marks": self.full_score_count,
            "late": self.late_count,
            "parts": [part.to_dict() for part in self.parts],
            "libraries": self.library_counts,
            "not_submitted": [student.display_id for student in self.not_submitted],
            "not_on_roster": [student.display_id for student in self.not_on_roster],
        }


def compute_stats(results: Results, library_counts: dict[str, int] | None = None) -> Stats:
    grades = results.grades.values()
    scores = [grade.score for grade in grades]
    part_score_counts = Counter(*grade.attempt.part_scores for grade in grades if grade.attempt)
    roster = [student for student in results.students if student.on_roster]
    accounted_ids = results.grades.keys() | results.ungraded_reasons.keys() | set(results.excused_ids)
    return Stats(
        exercise=results.exercise.name,
        title=results.exercise.title,
        max_score=results.max_score,
        graded_count=len(scores),
        mean=format_score(statistics.fmean(scores)) if scores else None,
        median=format_score(statistics.median(scores)) if scores else None,
        full_score_count=sum(score >= results.max_score for score in scores),
        late_count=sum(grade.days_late > 0 for grade in grades),
        parts=[compute_part_stats(part, part_score_counts) for part in results.exercise.parts],
        not_submitted=[student for student in roster if student.id not in accounted_ids],
        not_on_roster=[student for student in results.students if not student.on_roster] if roster else [],
        library_counts=library_counts or {},
    )


def compute_part_stats(part: Part, part_score_counts: Counter[PartScore]) -> PartStats:
    status_counts: Counter[str] = Counter()
    mistake_counts: Counter[str] = Counter()
    for part_score, count in part_score_counts.items():
        if part_score.number == part.number:
            status_counts[part_score.status] += count
            if part_score.mistake:
                mistake_counts[part_score.mistake] += count
    passed_count = status_counts.pop(Status.PASSED, 0)
    return PartStats(
        number=part.number,
        name=part.name,
        passed_count=passed_count,
        graded_count=passed_count + status_counts.total(),
        status_counts=dict(status_counts.most_common()),
        mistake_counts=dict(mistake_counts.most_common()),
    )

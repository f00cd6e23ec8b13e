"""Regrading of stored attempts, for example after a correction to an exercise."""

from collections.abc import Generator, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection

from grader.classroom.gradebook.attempts import Attempt, get_submission, list_regradable_attempts, save_report
from grader.classroom.gradebook.commit_buffer import CommitBuffer
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.events import record_event
from grader.classroom.gradebook.students import find_student, get_student, list_students
from grader.classroom.pool.grading_pool import GradingPool
from grader.engine.submission.collector import Submission
from grader.report import Report


class RegradeResult(NamedTuple):
    attempt: Attempt  # As it was before regrading.
    report: Report

    def list_part_changes(self) -> list[str]:
        """Return text such as "part 2: wrong 0 -> passed 30" for each part whose status or score changed."""
        old_results = {part.number: f"{part.status} {part.score}" for part in self.attempt.part_scores}
        new_results = {part.number: f"{part.status} {part.score}" for part in self.report.parts}
        return [
            f"part {number}: {old_results.get(number, 'absent')} -> {new_results.get(number, 'absent')}"
            for number in old_results | new_results
            if old_results.get(number) != new_results.get(number)
        ]

    def format_change(self) -> str | None:
        """Return a line that names the student and what changed, or None if nothing did."""
        if not (part_changes := "; ".join(self.list_part_changes())):
            return None
        attempt, report = self
        old_score = "waiting" if attempt.score is None else attempt.score
        return f"{report.student}, attempt {attempt.id}: {old_score} -> {report.score} ({part_changes})"

    def to_dict(self) -> dict[str, Any]:
        return {**self.report.to_dict(), "attempt": self.attempt.id, "previous_score": self.attempt.score}


class RegradeJob(NamedTuple):
    attempt: Attempt
    student_display_id: str


def list_regrade_jobs(
    connection: Connection, exercise_name: str, student_identifiers: Sequence[str] = (), *, pending: bool = False
) -> list[RegradeJob]:
    """Return a job for each regradable attempt of `student_identifiers`, or of all students if that is empty."""
    student_ids = [find_student(connection, identifier).id for identifier in student_identifiers]
    display_ids = {student.id: student.display_id for student in list_students(connection, include_dropped=True)}
    attempts = list_regradable_attempts(connection, exercise_name, student_ids or None, pending=pending)
    return [RegradeJob(attempt, display_ids[attempt.student_id]) for attempt in attempts]


def regrade_attempts(
    gradebook: Gradebook, pool: GradingPool, jobs: Sequence[RegradeJob], seed: int | None, *, dry_run: bool = False
) -> Generator[RegradeResult]:
    """Regrade `jobs` with `seed`, or with each attempt's stored seed. Close the generator to commit the last reports.

    An attempt keeps its stored report if `dry_run` is set or the grader fails.
    """

    def iter_pool_jobs() -> Iterator[tuple[RegradeJob, str, Submission, int]]:
        for job in jobs:
            with gradebook.read() as connection:
                submission = get_submission(connection, job.attempt.id)
            yield job, job.attempt.exercise, submission, job.attempt.seed if seed is None else seed

    with CommitBuffer(gradebook, _save_reports) as buffer:
        for job, report in pool.stream(iter_pool_jobs()):
            if not dry_run and not report.has_grader_error:
                buffer.append(RegradeResult(job.attempt, report))
            buffer.flush_if_due()
            yield RegradeResult(job.attempt, report._replace(student=job.student_display_id))


def _save_reports(connection: Connection, results: list[RegradeResult]) -> None:
    for result in results:
        save_report(connection, result.attempt.id, result.report)
        if part_changes := "; ".join(result.list_part_changes()):
            attempt = result.attempt
            old_score = "waiting" if attempt.score is None else attempt.score
            description = f"Attempt {attempt.id}: {old_score} -> {result.report.score} ({part_changes})."
            student = get_student(connection, attempt.student_id)
            record_event(connection, "regrade", description, exercise_name=attempt.exercise, student=student)

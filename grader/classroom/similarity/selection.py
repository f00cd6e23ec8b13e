"""Selection of one submission per student to compare, from downloads or from the gradebook."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from sqlalchemy import Connection

from grader.classroom.class_download import read_downloads
from grader.classroom.gradebook.attempts import get_submission
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.grades import get_grades
from grader.classroom.gradebook.students import list_students
from grader.classroom.gradebook.submitters import get_submitters
from grader.course.catalog import Exercise
from grader.engine.submission.collector import Submission
from grader.errors import GraderError

type SubmissionLoader = Callable[[], Submission]


@dataclass
class SubmissionSelection:
    """Submissions by student. They are read on demand, so that the class's source is never in memory at once."""

    loaders: dict[str, SubmissionLoader]
    warnings: list[str] = field(default_factory=list)

    def read_files(self, student: str) -> dict[str, str]:
        return self.loaders[student]().files

    def read_submissions(self, students: Iterable[str]) -> Iterator[tuple[str, dict[str, str]]]:
        """Yield `(student, files)` for each of `students`. An unreadable submission is added to `warnings` instead."""
        for student in students:
            try:
                yield student, self.read_files(student)
            except GraderError as error:
                self.warnings.append(f"{student} was not compared: {error}")


@contextmanager
def select_submissions(exercise: Exercise, paths: Sequence[Path], database_url: str) -> Iterator[SubmissionSelection]:
    """Select each student's latest attempt in `paths` or, if it is empty, the attempt that determines their grade."""
    if paths:
        download = read_downloads(paths, exercise)
        # Attempts are in chronological order, so the latest replaces the others.
        loaders = {submission.submitter_key: submission.read_submission for submission in download.submissions}
        yield SubmissionSelection(loaders, list(download.skip_messages))
    else:
        with Gradebook(database_url) as gradebook, gradebook.read() as connection:
            yield select_graded_attempts(connection, exercise.name)


def select_graded_attempts(connection: Connection, exercise_name: str) -> SubmissionSelection:
    grades = get_grades(connection, exercise_name)
    loaders: dict[str, SubmissionLoader] = {}
    submitters = [stored for stored in get_submitters(connection, exercise_name).values() if not stored.is_withdrawn]
    group_keys = {submitter.student_id: submitter.group_key for submitter in submitters if submitter.group_key}
    for student in list_students(connection):
        if student.id in grades and (attempt := grades[student.id].attempt):
            if student.id in group_keys:  # The members share one submission, which is compared once.
                loaders.setdefault(group_keys[student.id], partial(get_submission, connection, attempt.id))
                continue
            label = f"{student.display_id} ({student.id})" if student.display_id in loaders else student.display_id
            loaders[label] = partial(get_submission, connection, attempt.id)
    if not loaders:
        raise GraderError(
            f"The gradebook has no graded attempt for {exercise_name}. "
            "Run `grader grade` first, or pass a download as PATH."
        )
    return SubmissionSelection(loaders)

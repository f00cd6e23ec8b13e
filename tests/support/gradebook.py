"""Helpers for tests of the gradebook and the staff commands."""

import csv
import io
import uuid
from concurrent.futures import Future
from datetime import UTC, datetime

import pytest

from grader.classroom.gradebook.attempts import AttemptSource, NewAttempt, add_attempts, get_submission, list_attempts
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.grades import get_grades
from grader.classroom.gradebook.merge import RosterEntry
from grader.classroom.gradebook.students import list_students
from grader.classroom.gradebook.submitters import register_submitters
from grader.classroom.pool.grading_pool import GradingPool
from grader.engine.submission.collector import Submission
from grader.report import Status
from tests.support.reports import build_report

DUE_AT = datetime(2030, 3, 5, 12, tzinfo=UTC).timestamp()
SIGMOID_SOURCE = "import numpy as np\ndef sigmoid(z):\n    return 1 / (1 + np.exp(-np.asarray(z)))\n"
CANVAS_EXPORT = """Student,ID,SIS User ID,SIS Login ID,Section,ex1 (554),Homework ex2 (555),Current Score
    Points Possible,,,,,100.00,20.00,(read only)
"Example, Ada",101,007,ada@example.org,A,1.00,,
=1+1,102,S2,bo@example.org,A,2.00,,
"Absent, Cy",103,S3,cy@example.org,A,3.00,17.00,
"Broken, Di",104,S4,di@example.org,A,4.00,,
"""

on_both_databases = pytest.mark.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)


class SynchronousPool(GradingPool):
    """Calls `build_report(submission, seed)` in the caller's thread."""

    jobs = 1

    def __init__(self, build_report):
        self.build_report = build_report

    def submit(self, exercise_name, submission, seed):
        future = Future()
        future.set_result(self.build_report(submission, seed))
        return future


def make_roster_entry(roster_id, name="", email="", **aliases):
    return RosterEntry(roster_id, name, email, "", {kind: [value] for kind, value in aliases.items()}, row_number=1)


SAMPLE_ROSTER = [
    make_roster_entry("007", "Ada Example", "ada@example.org", github="ada-ex"),
    make_roster_entry("7", "Zoë van Dijk", "zoe@example.org"),
    make_roster_entry("S1", "Li Wei", canvas="101", moodle="Participant 41"),
    make_roster_entry("S2", "Li Wei", canvas="102", moodle="Participant 42"),
]


def add_graded_attempt(
    connection, student_id, score, received_at=DUE_AT, source=AttemptSource.CLIENT, status=Status.PASSED, **fields
):
    """Store an attempt at ex2, and return its id. `fields` are passed to NewAttempt."""
    report = build_report(score, status)
    attempt = NewAttempt(student_id, "ex2", uuid.uuid4().hex, source, 1, received_at, Submission({}), report, **fields)
    [attempt_id] = add_attempts(connection, [attempt])
    return attempt_id


def get_final_score(connection, student, **options):
    return get_grades(connection, "ex2", **options)[student.id].score


def match_to_roster(connection, *submitters):
    """Register `submitters` for ex2, and return each one's roster student's display id, or None if unmatched."""
    stored_submitters = register_submitters(connection, "ex2", submitters)
    display_ids = {student.id: student.display_id for student in list_students(connection) if student.on_roster}
    return [display_ids.get(stored_submitters[submitter.submitter_key].student_id) for submitter in submitters]


def load_stored_attempts(database_url):
    """Return (attempt, submission) for each attempt."""
    with Gradebook(database_url) as gradebook, gradebook.read() as connection:
        return [(attempt, get_submission(connection, attempt.id)) for attempt in list_attempts(connection)]


def parse_csv(text):
    return list(csv.reader(io.StringIO(text)))


def parse_score_column(csv_text):
    return [row["score"] for row in csv.DictReader(io.StringIO(csv_text))]

import pytest

from grader.classroom.gradebook.attempts import (
    AttemptSource,
    NewAttempt,
    add_attempts,
    get_attempt,
    get_report,
    get_submission,
    list_attempts,
    list_regradable_attempts,
    save_report,
)
from grader.classroom.gradebook.grades import get_grades
from grader.engine.submission.collector import Submission
from grader.report import Status
from tests.support.gradebook import DUE_AT, add_graded_attempt, get_final_score, on_both_databases
from tests.support.reports import build_report

pytestmark = on_both_databases


@pytest.fixture
def pending_attempt(roster_student):
    submission = Submission({"é.py": "\0\ud800"}, ("note",))
    return NewAttempt(roster_student.id, "ex2", "key", AttemptSource.CLIENT, 2**48, DUE_AT, submission)


def test_repeated_idempotency_key_adds_no_attempt(connection, pending_attempt):
    first_ids = add_attempts(connection, [pending_attempt, pending_attempt])
    [attempt] = list_attempts(connection)
    assert first_ids == add_attempts(connection, [pending_attempt, pending_attempt]) == [attempt.id, attempt.id]
    assert list_attempts(connection) == [attempt]


def test_pending_attempt_has_a_submission_and_no_grade(connection, pending_attempt):
    [attempt_id] = add_attempts(connection, [pending_attempt])
    assert get_submission(connection, attempt_id) == pending_attempt.submission
    assert get_report(connection, attempt_id) is None
    assert get_grades(connection, "ex2") == {}


def test_enums_are_stored_by_value(connection, pending_attempt):
    [attempt_id] = add_attempts(connection, [pending_attempt])
    assert connection.exec_driver_sql("SELECT origin, state FROM attempts").all() == [("client", "waiting")]
    assert get_attempt(connection, attempt_id).source is AttemptSource.CLIENT


def test_saved_report_gives_a_grade(connection, roster_student, pending_attempt):
    [attempt_id] = add_attempts(connection, [pending_attempt])
    save_report(connection, attempt_id, build_report(80))
    assert get_report(connection, attempt_id) == build_report(80)
    assert get_final_score(connection, roster_student) == 80


def test_grader_error_is_not_saved(connection, pending_attempt):
    [attempt_id] = add_attempts(connection, [pending_attempt])
    with pytest.raises(ValueError, match="never recorded"):
        save_report(connection, attempt_id, build_report(0, Status.GRADER_ERROR))
    assert get_report(connection, attempt_id) is None


def test_list_attempts_filters_by_exercise_and_student(connection, roster_student, pending_attempt):
    add_attempts(connection, [pending_attempt, pending_attempt._replace(exercise="ex3", idempotency_key="other")])
    assert [attempt.exercise for attempt in list_attempts(connection, exercise_name="ex3")] == ["ex3"]
    assert len(list_attempts(connection, student_ids=[roster_student.id])) == 2
    assert list_attempts(connection, student_ids=[]) == []


def test_pending_and_self_reported_attempts_are_not_regradable(connection, roster_student, pending_attempt):
    add_attempts(connection, [pending_attempt])
    add_graded_attempt(connection, roster_student.id, 100, self_reported=True)
    graded_id = add_graded_attempt(connection, roster_student.id, 40)
    assert [attempt.id for attempt in list_regradable_attempts(connection, "ex2")] == [graded_id]

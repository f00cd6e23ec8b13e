import pytest

from grader.classroom.gradebook.attempts import AttemptSource
from grader.classroom.gradebook.dates import SECONDS_PER_DAY
from grader.classroom.gradebook.grades import get_grades
from grader.classroom.gradebook.merge import import_roster
from grader.classroom.gradebook.policy import (
    AttemptSelection,
    Policy,
    set_extension,
    set_override,
    set_policy,
)
from grader.classroom.gradebook.students import list_students
from grader.report import Status
from tests.support.gradebook import DUE_AT, SAMPLE_ROSTER, add_graded_attempt, get_final_score, on_both_databases


@pytest.mark.parametrize(
    ("policy_fields", "seconds_late", "expected_score"),
    [
        ({}, 0, 80),
        ({}, 1, 0),
        ({"penalty": 10}, 1, 72),
        ({"penalty": 10}, SECONDS_PER_DAY, 72),
        ({"penalty": 10}, SECONDS_PER_DAY + 1, 64),
        ({"penalty": 60}, 2 * SECONDS_PER_DAY, 0),
        ({"penalty": 10, "max_late_days": 1}, SECONDS_PER_DAY + 1, 0),
        ({"grace_minutes": 5}, 300, 80),
    ],
)
def test_late_policy_scales_the_score(connection, roster_student, policy_fields, seconds_late, expected_score):
    add_graded_attempt(connection, roster_student.id, 80, DUE_AT + seconds_late)
    assert get_final_score(connection, roster_student) == 80
    set_policy(connection, "ex2", Policy(DUE_AT, **policy_fields))
    assert get_final_score(connection, roster_student) == expected_score


@on_both_databases
def test_grade_reflects_changes_to_deadline_extension_and_override(connection, roster_student, course):
    exercise = course.find_exercise("ex2")
    add_graded_attempt(connection, roster_student.id, 85, DUE_AT - 1)
    add_graded_attempt(connection, roster_student.id, 100, DUE_AT + 2 * SECONDS_PER_DAY)
    set_policy(connection, "ex2", Policy(DUE_AT, penalty=10))
    assert get_final_score(connection, roster_student) == 85
    set_extension(connection, exercise, roster_student, "1d")
    assert get_final_score(connection, roster_student) == 90
    set_policy(connection, "ex2", Policy(DUE_AT + SECONDS_PER_DAY, penalty=10))
    assert get_final_score(connection, roster_student) == 100
    set_override(connection, exercise, roster_student, 0, "copied")
    assert get_final_score(connection, roster_student) == 0
    set_override(connection, exercise, roster_student, None)
    set_extension(connection, exercise, roster_student, None)
    assert get_final_score(connection, roster_student) == 90


@on_both_databases
@pytest.mark.parametrize(("selection", "expected_score"), [(AttemptSelection.LATEST, 50), (AttemptSelection.BEST, 90)])
def test_attempt_too_late_for_credit_is_not_selected(connection, roster_student, selection, expected_score):
    for score, received_at in ((90, DUE_AT - 2), (50, DUE_AT - 1), (100, DUE_AT + 1)):
        add_graded_attempt(connection, roster_student.id, score, received_at)
    set_policy(connection, "ex2", Policy(DUE_AT, attempt_selection=selection))
    grade = get_grades(connection, "ex2")[roster_student.id]
    assert (grade.score, grade.attempt_count) == (expected_score, 3)


@on_both_databases
def test_best_selects_each_students_latest_attempt_with_their_highest_score(connection):
    import_roster(connection, SAMPLE_ROSTER[:2])
    first_student, second_student = list_students(connection)
    first_ids = [add_graded_attempt(connection, first_student.id, score) for score in (90, 90, 50)]
    second_ids = [add_graded_attempt(connection, second_student.id, score) for score in (50, 10)]
    selected_ids = {student_id: grade.attempt.id for student_id, grade in get_grades(connection, "ex2").items()}
    assert selected_ids == {first_student.id: first_ids[1], second_student.id: second_ids[0]}


def test_latest_skips_an_import_with_every_part_missing(connection, roster_student):
    add_graded_attempt(connection, roster_student.id, 90, DUE_AT - 2, AttemptSource.IMPORT)
    add_graded_attempt(connection, roster_student.id, 0, DUE_AT - 1, AttemptSource.IMPORT, Status.MISSING)
    set_policy(connection, "ex2", Policy(attempt_selection=AttemptSelection.LATEST))
    assert get_final_score(connection, roster_student) == 90


def test_lateness_of_an_import_depends_only_on_lms_data(connection, roster_student, course):
    def import_attempt(score, **lms_fields):
        imported_at = DUE_AT + 9 * SECONDS_PER_DAY
        add_graded_attempt(connection, roster_student.id, score, imported_at, AttemptSource.IMPORT, **lms_fields)

    set_policy(connection, "ex2", Policy(DUE_AT, "America/New_York", penalty=10))
    import_attempt(50)
    assert get_final_score(connection, roster_student) == 50
    import_attempt(70, lms_time=DUE_AT - 3600)  # 11:00 in New York is after 12:00 UTC.
    assert get_final_score(connection, roster_student) == 63
    import_attempt(100, lms_late=True)
    assert get_final_score(connection, roster_student) == 90
    set_extension(connection, course.find_exercise("ex2"), roster_student, "1h")
    assert get_final_score(connection, roster_student) == 90
    set_extension(connection, course.find_exercise("ex2"), roster_student, "1d")
    assert get_final_score(connection, roster_student) == 100


def test_self_reported_attempts_are_excluded_by_default(connection, roster_student):
    add_graded_attempt(connection, roster_student.id, 40)
    add_graded_attempt(connection, roster_student.id, 100, self_reported=True)
    assert get_final_score(connection, roster_student) == 40
    assert get_final_score(connection, roster_student, self_reported=True) == 100

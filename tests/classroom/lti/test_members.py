"""Matching the members of an LMS course to students."""

import time

import pytest

from grader.classroom.gradebook.drops import drop_students
from grader.classroom.gradebook.lti_platforms import remove_platform
from grader.classroom.gradebook.lti_users import get_users, save_user
from grader.classroom.gradebook.merge import import_roster, remove_student
from grader.classroom.gradebook.students import find_student, list_students
from grader.classroom.lti.claims import CourseRole, Member
from grader.classroom.lti.members import match_user, record_member, sync_members
from tests.support.gradebook import SAMPLE_ROSTER, on_both_databases

ADA = Member("1", "Ada Example", "ada@example.org", "007", CourseRole.LEARNER)


def make_learner(user_id, name, email="", roster_id=""):
    return Member(user_id, name, email, roster_id, CourseRole.LEARNER)


def sync_and_match(connection, platform_id, *members):
    """Return the display id of each member's enrolled student, or None."""
    sync_members(connection, platform_id, members, time.time())
    users = get_users(connection, platform_id)
    display_ids = {student.id: student.display_id for student in list_students(connection)}
    return [display_ids.get(users[member.user_id].student_id) for member in members]


@pytest.mark.parametrize(
    ("name", "email", "roster_id", "expected"),
    [
        ("Ada Example", "ADA@example.org", "", "007"),
        ("Ada Married", "ada@example.org", "007", "007"),
        ("Example, Ada", "", "007", "007"),
        ("Wei Li", "li@example.org", "S2", "S2"),
        ("Ada Example", "another@example.org", "008", "008"),
        ("Ada Example", "another@example.org", "007", None),
        ("Someone Else", "ada@example.org", "009", None),
        ("Someone Else", "else@example.org", "S1", None),
        ("Ada Example", "ada@example.org", "7", None),
        ("Li Wei", "li@example.org", "", None),
    ],
)
def test_member_is_matched_only_when_it_is_certain(connection, platform_id, name, email, roster_id, expected):
    import_roster(connection, SAMPLE_ROSTER)

    assert sync_and_match(connection, platform_id, make_learner("1", name, email, roster_id)) == [expected]


def test_two_members_never_get_one_student(connection, platform_id, roster_student):
    members = [make_learner("1", ADA.name, email=ADA.email), make_learner("2", ADA.name, roster_id=ADA.roster_id)]
    assert sync_and_match(connection, platform_id, *members) == [None, None]

    match_user(connection, platform_id, "1", roster_student)
    assert sync_and_match(connection, platform_id, *members) == ["007", None]

    match_user(connection, platform_id, "2", roster_student)
    assert sync_and_match(connection, platform_id, *members) == [None, "007"]


def test_namesakes_without_identifiers_become_two_students(connection, platform_id):
    assert sync_and_match(connection, platform_id, make_learner("1", "Alex Kim")) == ["lti-1-1"]

    members = [make_learner("1", "Alex Kim"), make_learner("2", "Alex Kim")]
    assert sync_and_match(connection, platform_id, *members) == ["lti-1-1", "lti-1-2"]


def test_match_survives_a_change_of_email(connection, platform_id):
    import_roster(connection, SAMPLE_ROSTER)
    sync_and_match(connection, platform_id, ADA)

    assert sync_and_match(connection, platform_id, ADA._replace(email="zoe@example.org", roster_id="7")) == ["007"]


@on_both_databases
def test_only_a_matched_student_who_leaves_is_dropped_and_is_restored_on_return(connection, platform_id):
    import_roster(connection, SAMPLE_ROSTER)
    sync_and_match(connection, platform_id, ADA)

    sync_and_match(connection, platform_id)

    assert [student.display_id for student in list_students(connection)] == ["7", "S1", "S2"]
    assert sync_and_match(connection, platform_id, ADA) == ["007"]


def test_sync_does_not_revert_a_manual_drop(connection, platform_id, roster_student):
    sync_and_match(connection, platform_id, ADA)
    drop_students(connection, [roster_student])

    assert sync_and_match(connection, platform_id, ADA) == [None]


def test_list_older_than_a_launch_does_not_drop_its_user(connection, platform_id, roster_student):
    sync_and_match(connection, platform_id, ADA)
    requested_at = time.time()
    record_member(connection, platform_id, ADA, requested_at + 1)

    sync_members(connection, platform_id, [], requested_at)

    assert not find_student(connection, "007").is_dropped


def test_staff_member_whom_moodle_lists_as_a_learner_is_not_enrolled(connection, platform_id):
    assert sync_and_match(connection, platform_id, ADA) == ["007"]
    user = record_member(connection, platform_id, ADA._replace(role=CourseRole.INSTRUCTOR), time.time())
    save_user(connection, user._replace(staff_email=ADA.email))

    assert sync_and_match(connection, platform_id, ADA) == [None]


@on_both_databases
def test_matched_student_and_platform_can_be_removed(connection, platform_id, roster_student):
    sync_and_match(connection, platform_id, ADA)

    remove_student(connection, roster_student)
    assert get_users(connection, platform_id)["1"].student_id is None
    remove_platform(connection, platform_id)
    assert get_users(connection, platform_id) == {}

import pytest

from grader.classroom.gradebook.merge import RosterChanges, import_roster, remove_student
from grader.classroom.gradebook.policy import set_override
from grader.classroom.gradebook.students import list_students
from grader.errors import GraderError
from tests.support.gradebook import add_graded_attempt, make_roster_entry, on_both_databases


def test_rosters_from_several_sources_merge_into_one_student(connection):
    entries = [
        make_roster_entry("007", "Ada Example"),
        make_roster_entry("", "Example, Ada", "ada@example.org", moodle="Participant 4"),
        make_roster_entry("7", "Ada Example", "ADA@example.org"),
    ]
    assert [import_roster(connection, [entry]) for entry in entries] == [
        RosterChanges(added_count=1, updated_count=0),
        RosterChanges(added_count=0, updated_count=1),
        RosterChanges(added_count=0, updated_count=1),
    ]
    [student] = list_students(connection)
    assert (student.roster_id, student.aliases) == ("007", {"moodle": ["Participant 4"]})


def test_same_id_with_a_different_name_and_email_is_rejected(connection, roster_student):
    with pytest.raises(GraderError, match="someone else"):
        import_roster(connection, [make_roster_entry("007", "Bo Sample", "bo@example.org")])


@on_both_databases
def test_student_with_a_server_attempt_cannot_be_removed(connection, roster_student):
    add_graded_attempt(connection, roster_student.id, 80)
    with pytest.raises(GraderError, match="would be lost"):
        remove_student(connection, roster_student)


def test_student_with_an_override_cannot_be_removed(connection, roster_student, course):
    set_override(connection, course.find_exercise("ex2"), roster_student, 80, "on paper")
    with pytest.raises(GraderError, match="would be lost"):
        remove_student(connection, roster_student)

import pytest

from grader.classroom.accounts import AuthenticationError, get_principal, start_session, verify_credentials
from grader.classroom.gradebook.drops import drop_students, restore_students
from grader.classroom.gradebook.events import list_events
from grader.classroom.gradebook.staff import Role, add_staff_member, remove_staff_member
from grader.classroom.gradebook.students import find_student
from grader.classroom.gradebook.tokens import issue_tokens, replace_tokens, revoke_tokens
from grader.errors import GraderError
from tests.support.gradebook import on_both_databases


@on_both_databases
def test_removed_accounts_session_stays_ended_when_the_email_is_added_again(connection):
    member, password = add_staff_member(connection, "Kim@Example.org", Role.TA, None)
    session_id = start_session(connection, verify_credentials(connection, " KIM@example.org", password))
    assert get_principal(connection, session_id).staff_member == member

    remove_staff_member(connection, member.email)
    add_staff_member(connection, member.email, Role.INSTRUCTOR, None)

    assert not get_principal(connection, session_id).is_authenticated
    with pytest.raises(AuthenticationError):
        verify_credentials(connection, member.email, password)
    assert [event.action for event in list_events(connection)] == ["staff add", "staff remove", "staff add"]


@on_both_databases
def test_restored_student_has_their_token_but_not_their_session(connection, roster_student):
    [(_, token)] = issue_tokens(connection)
    session_id = start_session(connection, roster_student)

    drop_students(connection, [roster_student])
    with pytest.raises(AuthenticationError):
        start_session(connection, roster_student)
    restore_students(connection, [find_student(connection, "007")])

    assert verify_credentials(connection, "007", token) == roster_student
    assert not get_principal(connection, session_id).is_authenticated


@pytest.mark.parametrize(
    "end_access",
    [
        revoke_tokens,
        lambda connection, student: revoke_tokens(connection, None),
        lambda connection, student: replace_tokens(connection, [student]),
    ],
)
def test_session_needs_no_token_and_ends_with_a_revocation_or_a_replacement(connection, roster_student, end_access):
    session_id = start_session(connection, roster_student)
    assert get_principal(connection, session_id).student == roster_student

    end_access(connection, roster_student)

    assert not get_principal(connection, session_id).is_authenticated


def test_student_who_is_also_a_ta_gets_the_account_of_the_secret(connection, roster_student):
    [(_, token)] = issue_tokens(connection)
    member, password = add_staff_member(connection, roster_student.email, Role.TA, None)

    assert verify_credentials(connection, roster_student.email, token) == roster_student
    assert verify_credentials(connection, roster_student.email, password) == member


@pytest.mark.parametrize(
    ("email", "role", "section", "message"),
    [
        ("instructor", Role.TA, None, "not an email address"),
        ("KIM@example.org", Role.INSTRUCTOR, None, "already has an account, as TA"),
        ("lee@example.org", Role.INSTRUCTOR, "A", "Only a TA"),
        ("lee@example.org", Role.TA, "", "not a section's name"),
        ("lee@example.org", Role.TA, "Sec Z", "No student is in the section"),
    ],
)
def test_invalid_account_is_refused(connection, roster_student, email, role, section, message):
    add_staff_member(connection, "kim@example.org", Role.TA, None)

    with pytest.raises(GraderError, match=message):
        add_staff_member(connection, email, role, section)

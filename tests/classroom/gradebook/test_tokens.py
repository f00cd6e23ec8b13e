import pytest

from grader.classroom.gradebook import schema
from grader.classroom.gradebook.tokens import authenticate_student, issue_tokens, replace_tokens, revoke_tokens


@pytest.fixture
def token(connection, roster_student):
    [(_, token)] = issue_tokens(connection)
    return token


def test_token_is_not_stored_in_plain_text(connection, token):
    [row] = connection.execute(schema.students.select()).all()
    assert row.token_hash
    assert token not in str(row)


def test_student_with_a_token_gets_no_second_one(connection, token):
    assert issue_tokens(connection) == []


@pytest.mark.parametrize("login", [" ADA@example.org", "007"])
def test_token_authenticates_with_email_or_id(connection, roster_student, token, login):
    assert authenticate_student(connection, login, token) == roster_student


def test_wrong_login_or_empty_token_is_rejected(connection, token):
    assert authenticate_student(connection, "bo@example.org", token) is None
    assert authenticate_student(connection, "", token) is None
    assert authenticate_student(connection, "007", "") is None


def test_revoked_token_is_rejected_and_replaced_only_by_name(connection, roster_student, token):
    assert revoke_tokens(connection, roster_student) == 1
    assert authenticate_student(connection, "007", token) is None
    assert issue_tokens(connection) == []
    [(_, new_token)] = replace_tokens(connection, [roster_student])
    assert new_token != token

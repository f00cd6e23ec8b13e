import pytest

from grader.classroom.gradebook.policy import Policy, get_policy, set_policy
from grader.classroom.policies import update_policy
from grader.errors import GraderError
from tests.support.gradebook import DUE_AT


def test_first_deadline_uses_the_timezone_of_the_latest_deadline(connection):
    set_policy(connection, "ex1", Policy(DUE_AT, "Europe/Berlin"))
    assert update_policy(connection, "ex2", {}, due_text="2030-03-05 13:00") == Policy(DUE_AT, "Europe/Berlin")


def test_clearing_the_deadline_keeps_the_other_fields(connection):
    set_policy(connection, "ex2", Policy(DUE_AT, penalty=10))
    update_policy(connection, "ex2", {"grace_minutes": 5}, clear_deadline=True)
    assert get_policy(connection, "ex2") == Policy(penalty=10, grace_minutes=5)


def test_changing_the_timezone_of_a_deadline_requires_its_date(connection):
    set_policy(connection, "ex2", Policy(DUE_AT))
    with pytest.raises(GraderError, match="date again"):
        update_policy(connection, "ex2", {"timezone": "Asia/Tokyo"})

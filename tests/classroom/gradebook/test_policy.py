import math

import pytest

from grader.classroom.gradebook.dates import parse_time
from grader.classroom.gradebook.policy import Policy, get_overrides, set_extension, set_override, set_policy
from grader.errors import GraderError
from tests.support.gradebook import DUE_AT


@pytest.mark.parametrize(
    ("score", "reason", "expected_message"),
    [(101, "x", "0 to 100"), (math.nan, "x", "0 to 100"), (-1, "x", "0 to 100"), (50, " ", "needs a reason")],
)
def test_invalid_override_is_rejected(connection, roster_student, course, score, reason, expected_message):
    with pytest.raises(GraderError, match=expected_message):
        set_override(connection, course.find_exercise("ex2"), roster_student, score, reason)
    assert get_overrides(connection, "ex2") == {}


@pytest.mark.parametrize(("due_text", "expected_message"), [("2029-03-09", "no later"), ("2", "needs a unit")])
def test_invalid_extension_is_rejected(connection, roster_student, course, due_text, expected_message):
    set_policy(connection, "ex2", Policy(DUE_AT))
    with pytest.raises(GraderError, match=expected_message):
        set_extension(connection, course.find_exercise("ex2"), roster_student, due_text)


@pytest.mark.parametrize(
    ("due_text", "submitted_text", "expected_days"),
    [
        ("2030-10-26", "2030-10-27 23:30", 1),
        ("2030-10-26", "2030-10-28 00:00", 2),
        ("2030-03-30", "2030-03-31 23:59", 1),
        ("2030-03-30", "2030-04-01 00:30", 2),
    ],
)
def test_late_days_follow_the_wall_clock(due_text, submitted_text, expected_days):
    policy = Policy(parse_time(due_text, "Europe/Berlin"), "Europe/Berlin")
    assert policy.get_days_late_at(parse_time(submitted_text, "Europe/Berlin"), None) == expected_days

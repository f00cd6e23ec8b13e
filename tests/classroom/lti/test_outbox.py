"""Which scores are pending, and their leases and retries."""

import time
from types import SimpleNamespace

import pytest

from grader.classroom.gradebook.assignments import Assignment, FeedbackMode, set_assignment
from grader.classroom.gradebook.lti_deliveries import save_line_item
from grader.classroom.gradebook.matching import Submitter
from grader.classroom.gradebook.policy import Policy, set_excusal, set_extension, set_policy
from grader.classroom.gradebook.students import find_student
from grader.classroom.gradebook.submitters import link_submitter, register_submitters
from grader.classroom.lti import outbox
from grader.classroom.lti.claims import CourseRole, Member
from grader.classroom.lti.members import sync_members
from tests.support.gradebook import DUE_AT, add_graded_attempt, on_both_databases


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=DUE_AT - 100, time=lambda: clock.now)
    monkeypatch.setattr(outbox, "time", clock)
    return clock


@pytest.fixture
def list_pending(connection, platform_id, roster_student, course, clock):
    sync_members(connection, platform_id, [Member("1", "", roster_student.email, "", CourseRole.LEARNER)], time.time())
    save_line_item(connection, platform_id, "https://lms.invalid/items/1", "ex2")
    return lambda: outbox.list_pending_scores(connection, platform_id, course.exercises)


@pytest.fixture
def deliver_scores(connection, list_pending, clock):
    """A function that confirms every pending score a second later, and returns the scores."""

    def deliver_scores():
        clock.now += 1
        deliveries = [outbox.acquire_delivery(connection, pending, 60) for pending in list_pending()]
        for delivery in deliveries:
            outbox.confirm_delivery(connection, delivery)
        return [delivery.score for delivery in deliveries]

    return deliver_scores


@on_both_databases
def test_each_change_is_delivered_once(connection, roster_student, deliver_scores):
    assert deliver_scores() == []
    add_graded_attempt(connection, roster_student.id, 80)
    assert [deliver_scores(), deliver_scores()] == [[80], []]
    set_policy(connection, "ex2", Policy(DUE_AT - 3600, penalty=50))
    assert [deliver_scores(), deliver_scores()] == [[40], []]
    set_excusal(connection, "ex2", roster_student, "Ill")
    assert [deliver_scores(), deliver_scores()] == [[None], []]


def test_withheld_score_is_pending_only_after_the_deadline(connection, roster_student, deliver_scores, clock):
    set_policy(connection, "ex2", Policy(DUE_AT))
    set_assignment(connection, "ex2", Assignment(feedback=FeedbackMode.AFTER_DUE))
    add_graded_attempt(connection, roster_student.id, 80)
    assert deliver_scores() == []

    clock.now = DUE_AT + 1

    assert deliver_scores() == [80]


def test_extension_withholds_only_its_own_students_score(connection, platform_id, course, deliver_scores, clock):
    members = [Member(user_id, "", f"{user_id}@example.org", "", CourseRole.LEARNER) for user_id in "abc"]
    sync_members(connection, platform_id, members, time.time())
    set_policy(connection, "ex2", Policy(DUE_AT))
    set_assignment(connection, "ex2", Assignment(feedback=FeedbackMode.AFTER_DUE))
    for member, score in zip(members, (10, 20, 30)):
        add_graded_attempt(connection, find_student(connection, member.email).id, score)
    set_extension(connection, course.find_exercise("ex2"), find_student(connection, "b@example.org"), "2d")

    clock.now = DUE_AT + 1

    assert sorted(deliver_scores()) == [10, 30]


def test_score_of_an_unopened_exercise_is_not_pending(connection, roster_student, deliver_scores):
    set_assignment(connection, "ex2", Assignment(opens_at=DUE_AT))
    add_graded_attempt(connection, roster_student.id, 80)

    assert deliver_scores() == []


def test_linked_submission_is_delivered_for_its_new_student(connection, roster_student, deliver_scores):
    submitter = register_submitters(connection, "ex2", [Submitter("unknown", "unknown")])["unknown"]
    add_graded_attempt(connection, submitter.student_id, 80, submitter_id=submitter.id)
    assert deliver_scores() == []

    link_submitter(connection, "unknown", roster_student)

    assert deliver_scores() == [80]


def test_lease_excludes_other_servers_and_the_next_one_sends_the_newer_grade(
    connection, roster_student, list_pending, clock
):
    add_graded_attempt(connection, roster_student.id, 10)
    [pending] = list_pending()
    first = outbox.acquire_delivery(connection, pending, 60)
    add_graded_attempt(connection, roster_student.id, 90)
    clock.now += 59
    assert outbox.acquire_delivery(connection, pending, 60) is None

    clock.now += 1
    second = outbox.acquire_delivery(connection, pending, 60)
    outbox.confirm_delivery(connection, second)
    assert (second.score, second.sent_at - first.sent_at, list_pending()) == (90, 60, [])

    outbox.confirm_delivery(connection, first)
    assert [pending.delivery.score for pending in list_pending()] == [90]


def test_two_scores_never_have_a_timestamp_in_the_same_second(connection, roster_student, deliver_scores, list_pending):
    add_graded_attempt(connection, roster_student.id, 10)
    deliver_scores()
    add_graded_attempt(connection, roster_student.id, 90)

    assert outbox.acquire_delivery(connection, list_pending()[0], 60) is None


def test_retry_delay_doubles_up_to_its_limit(connection, roster_student, list_pending, clock):
    add_graded_attempt(connection, roster_student.id, 10)
    delays = []

    for _ in range(4):
        outbox.schedule_retry(connection, outbox.acquire_delivery(connection, list_pending()[0], 60), "HTTP 503", 200)
        delays.append(list_pending()[0].delivery.available_at - clock.now)
        clock.now += delays[-1]

    assert delays == [200, 400, 800, 900]

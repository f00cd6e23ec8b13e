"""The scores that the LMS still lacks: each current grade that differs from the last confirmed delivery.

Nothing is enqueued when a grade changes, so no change can be missed, whichever process or deadline causes it.
"""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from grader.classroom.assignments import get_withheld_notice, is_exercise_open
from grader.classroom.gradebook.grade_rules import Grade
from grader.classroom.gradebook.grades import get_grades, get_grades_by_exercise
from grader.classroom.gradebook.lti_deliveries import Delivery, LineItem, get_deliveries, list_line_items, save_delivery
from grader.classroom.gradebook.lti_users import LtiUser, get_user, get_users
from grader.classroom.gradebook.policy import Extension, get_excusals, get_extensions
from grader.classroom.gradebook.students import list_dropped_students
from grader.course.catalog import Exercise

MAX_RETRY_DELAY_SECONDS = 900
_MAX_BACKOFF_EXPONENT = 20


class PendingScore(NamedTuple):
    line_item: LineItem
    exercise: Exercise
    delivery: Delivery  # The current score, with the times and the error of the previous delivery.


def list_pending_scores(connection: Connection, platform_id: int, exercises: Sequence[Exercise]) -> list[PendingScore]:
    exercises_by_name = {exercise.name: exercise for exercise in exercises}
    line_items = [item for item in list_line_items(connection, platform_id) if item.exercise in exercises_by_name]
    if not line_items:
        return []
    users = list(get_users(connection, platform_id).values())
    grades = get_grades_by_exercise(connection, {item.exercise for item in line_items})
    return [
        *_find_pending_scores(connection, item, exercises_by_name[item.exercise], users, grades[item.exercise])
        for item in line_items
    ]


def acquire_delivery(connection: Connection, pending: PendingScore, lease_seconds: float) -> Delivery | None:
    """Lease the delivery, or return None if it is no longer due.

    The grade is read again and timestamped in this write transaction, so a later timestamp always has a later grade.
    """
    line_item, now = pending.line_item, time.time()
    user = get_user(connection, line_item.platform_id, pending.delivery.user_id)
    if user is None or user.student_id is None or line_item not in list_line_items(connection, line_item.platform_id):
        return None
    grades = get_grades(connection, line_item.exercise, [user.student_id])
    current = next(_find_pending_scores(connection, line_item, pending.exercise, [user], grades), None)
    # Moodle compares timestamps in whole seconds, and refuses one that is not later than the stored one.
    if current is None or now < current.delivery.available_at or int(now) <= int(current.delivery.sent_at):
        return None
    delivery = current.delivery._replace(sent_at=now, is_confirmed=False, available_at=now + lease_seconds)
    save_delivery(connection, delivery)
    return delivery


def confirm_delivery(connection: Connection, delivery: Delivery) -> None:
    _update_delivery(
        connection, delivery._replace(is_confirmed=True, available_at=0, retry_count=0, error_message=None)
    )


def schedule_retry(connection: Connection, delivery: Delivery, error_message: str, base_delay_seconds: float) -> None:
    delay_seconds = base_delay_seconds * 2 ** min(delivery.retry_count, _MAX_BACKOFF_EXPONENT)
    failed_delivery = delivery._replace(
        available_at=time.time() + min(delay_seconds, MAX_RETRY_DELAY_SECONDS),
        retry_count=delivery.retry_count + 1,
        error_message=error_message,
    )
    _update_delivery(connection, failed_delivery)


def _update_delivery(connection: Connection, delivery: Delivery) -> None:
    stored = get_deliveries(connection, delivery.line_item_id, delivery.user_id).get(delivery.user_id)
    if stored and stored.sent_at == delivery.sent_at:
        save_delivery(connection, delivery)
    elif stored:  # The lease expired, and the LMS may have received this request after a later one.
        save_delivery(connection, stored._replace(is_confirmed=False))


def _find_pending_scores(
    connection: Connection, line_item: LineItem, exercise: Exercise, users: Sequence[LtiUser], grades: dict[int, Grade]
) -> Iterator[PendingScore]:
    now = time.time()
    if not is_exercise_open(connection, exercise.name, now):
        return
    user_ids = {user.student_id: user.user_id for user in users if user.is_learner and user.student_id}
    deliveries = get_deliveries(connection, line_item.id, users[0].user_id if len(users) == 1 else None)
    excusals, extensions = get_excusals(connection, exercise.name), get_extensions(connection, exercise.name)
    notices: dict[Extension | None, str | None] = {}  # Students who have the same extension get the same notice.
    for student_id in user_ids.keys() - {student.id for student in list_dropped_students(connection)}:
        user_id = user_ids[student_id]
        score = grades[student_id].score if student_id in grades and student_id not in excusals else None
        previous = deliveries.get(user_id) or Delivery(line_item.id, user_id, None, 0, is_confirmed=True)
        has_changed = score != previous.score or (score is not None and exercise.max_score != previous.max_score)
        if previous.is_confirmed and not has_changed:
            continue
        if (extension := extensions.get(student_id)) not in notices:
            notices[extension] = get_withheld_notice(connection, exercise.name, student_id, now)
        if score is None or not notices[extension]:
            yield PendingScore(line_item, exercise, previous._replace(score=score, max_score=exercise.max_score))

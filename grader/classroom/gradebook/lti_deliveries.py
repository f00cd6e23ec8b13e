"""The columns of an LMS's gradebook, and the latest score that was sent to each of their cells."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, select

from grader.classroom.gradebook.schema import lti_deliveries, lti_line_items


class LineItem(NamedTuple):
    id: int
    platform_id: int
    url: str
    exercise: str


class Delivery(NamedTuple):
    """A row of `lti_deliveries`."""

    line_item_id: int
    user_id: str
    score: float | None
    max_score: int
    sent_at: float = 0
    is_confirmed: bool = False
    available_at: float = 0
    retry_count: int = 0
    error_message: str | None = None


def list_line_items(connection: Connection, platform_id: int) -> list[LineItem]:
    query = select(lti_line_items).where(lti_line_items.c.platform_id == platform_id).order_by(lti_line_items.c.id)
    return [LineItem(**row._mapping) for row in connection.execute(query)]


def save_line_item(connection: Connection, platform_id: int, url: str, exercise_name: str) -> None:
    update = lti_line_items.update().where(lti_line_items.c.platform_id == platform_id, lti_line_items.c.url == url)
    if not connection.execute(update.values(exercise=exercise_name)).rowcount:
        connection.execute(lti_line_items.insert().values(platform_id=platform_id, url=url, exercise=exercise_name))


def delete_line_items(connection: Connection, line_item_ids: Collection[int]) -> None:
    connection.execute(lti_line_items.delete().where(lti_line_items.c.id.in_(line_item_ids)))


def get_deliveries(connection: Connection, line_item_id: int, user_id: str | None = None) -> dict[str, Delivery]:
    """Return the deliveries of the line item by user id, for `user_id` or for all users."""
    query = select(lti_deliveries).where(lti_deliveries.c.line_item_id == line_item_id)
    if user_id is not None:
        query = query.where(lti_deliveries.c.user_id == user_id)
    return {row.user_id: Delivery(**row._mapping) for row in connection.execute(query)}


def save_delivery(connection: Connection, delivery: Delivery) -> None:
    update = lti_deliveries.update().where(
        lti_deliveries.c.line_item_id == delivery.line_item_id, lti_deliveries.c.user_id == delivery.user_id
    )
    if not connection.execute(update.values(delivery._asdict())).rowcount:
        connection.execute(lti_deliveries.insert(), delivery._asdict())

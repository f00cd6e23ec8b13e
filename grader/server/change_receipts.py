"""The confirmation after a staff form: the events that it logged. The URL has only their ids, never text to show."""

import re
from typing import NamedTuple

from fastapi import Request

from grader.classroom.accounts import Principal
from grader.classroom.gradebook.events import Event, list_events
from grader.server.parameters import MAX_ROW_ID

_MAX_LISTED_EVENTS = 10


class ChangeReceipt(NamedTuple):
    events: list[Event]
    omitted_count: int


def format_receipt_query(event_ids: range) -> str:
    return f"saved={event_ids.start}-{event_ids.stop}"


def get_change_receipt(request: Request, principal: Principal) -> ChangeReceipt | None:
    """Return the events that the URL names, if they are the signed-in staff member's own."""
    match = re.fullmatch(r"(\d{1,10})-(\d{1,10})", request.query_params.get("saved", ""))
    if not match or not principal.staff_member:
        return None
    event_ids = range(*(min(int(text), MAX_ROW_ID) for text in match.groups()))
    with request.app.state.context.gradebook.read() as connection:
        events = list_events(connection, id_range=event_ids, limit=_MAX_LISTED_EVENTS)
    if any(event.actor != principal.staff_member.email for event in events):
        return None
    return ChangeReceipt(events, len(event_ids) - len(events) if len(events) == _MAX_LISTED_EVENTS else 0)

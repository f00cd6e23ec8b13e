"""The log of changes to grades, dates, the roster and the staff. Events are only ever appended."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select

from grader.classroom.attribution import Actor, Interface, current_reason, get_actor
from grader.classroom.gradebook.schema import events, staff
from grader.classroom.gradebook.students import Student, normalize_identifier
from grader.common.escaping import escape_to_single_line
from grader.errors import GraderError


class NewEvent(NamedTuple):
    action: str  # The command that makes this change, such as "roster drop".
    description: str  # What changed, with the old and the new value.
    exercise_name: str | None = None
    student: Student | None = None


class Event(NamedTuple):
    id: int
    created_at: float
    actor: str
    interface: Interface
    action: str
    exercise_name: str | None
    student_id: int | None
    student_display_id: str | None  # As it was at `created_at`.
    description: str
    reason: str

    def to_dict(self) -> dict[str, Any]:
        return {
            "event": self.id,
            "time": datetime.fromtimestamp(self.created_at, UTC).isoformat(timespec="seconds"),
            "actor": self.actor,
            "interface": str(self.interface),
            "action": self.action,
            "exercise": self.exercise_name,
            "student": self.student_display_id,
            "description": self.description,
            "reason": self.reason,
        }


def record_event(
    connection: Connection,
    action: str,
    description: str,
    *,
    exercise_name: str | None = None,
    student: Student | None = None,
    reason: str = "",
) -> None:
    """Log a change that the transaction of `connection` makes. An empty `reason` means `current_reason`."""
    record_events(connection, [NewEvent(action, description, exercise_name, student)], reason)


def record_events(connection: Connection, new_events: Sequence[NewEvent], reason: str = "") -> None:
    """Like `record_event`, for any number of changes."""
    if not new_events:
        return
    actor = get_actor()
    shared_values = {
        "created_at": time.time(),
        "actor": _resolve_actor_name(connection, actor),
        "interface": actor.interface,
        "reason": escape_to_single_line(reason.strip() or current_reason.get().strip()),
    }
    rows = [
        {
            **shared_values,
            "action": event.action,
            "exercise": event.exercise_name,
            "student_id": event.student.id if event.student else None,
            "student_display_id": event.student.display_id if event.student else None,
            "description": escape_to_single_line(event.description),
        }
        for event in new_events
    ]
    connection.execute(events.insert(), rows)


def list_events(
    connection: Connection,
    *,
    exercise_name: str | None = None,
    student_id: int | None = None,
    id_range: range | None = None,
    limit: int | None = None,
) -> list[Event]:
    """Return the last `limit` events, oldest first. A filter that is None matches every event."""
    query = select(events).order_by(events.c.id.desc()).limit(limit)
    if id_range is not None:
        query = query.where(events.c.id >= id_range.start, events.c.id < id_range.stop)
    if exercise_name is not None:
        query = query.where(events.c.exercise == exercise_name)
    if student_id is not None:
        query = query.where(events.c.student_id == student_id)
    return [
        Event(
            id=row.id,
            created_at=row.created_at,
            actor=row.actor,
            interface=Interface(row.interface),
            action=row.action,
            exercise_name=row.exercise,
            student_id=row.student_id,
            student_display_id=row.student_display_id,
            description=row.description,
            reason=row.reason,
        )
        for row in reversed(connection.execute(query).all())
    ]


def get_latest_event_id(connection: Connection) -> int:
    """Return 0 if the log is empty."""
    return connection.scalar(select(func.max(events.c.id))) or 0


def _resolve_actor_name(connection: Connection, actor: Actor) -> str:
    name = escape_to_single_line(actor.name)
    if not actor.needs_staff_lookup:
        return name
    email: str | None = connection.scalar(select(staff.c.email).where(staff.c.email == normalize_identifier(name)))
    if email is None:
        raise GraderError(
            f"--as or GRADER_STAFF names {actor.name!r}, who is not a staff member. `grader staff list` shows them all."
        )
    return email

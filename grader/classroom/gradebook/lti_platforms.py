"""LTI registrations, the key pair that they share, and single-use tickets."""

import time
from enum import StrEnum, auto
from typing import NamedTuple

from sqlalchemy import Connection, select

from grader.classroom.gradebook.events import record_event
from grader.classroom.gradebook.schema import lti_line_items, lti_platforms, lti_tickets
from grader.classroom.gradebook.settings import get_setting, set_setting
from grader.classroom.gradebook.tokens import hash_token
from grader.errors import GraderError


class Platform(NamedTuple):
    """A row of `lti_platforms`."""

    issuer: str
    client_id: str
    auth_url: str
    token_url: str
    jwks_url: str
    server_url: str
    token_audience: str | None = None
    deployment_id: str | None = None
    context_id: str | None = None
    memberships_url: str | None = None
    line_items_url: str | None = None
    synced_at: float | None = None
    error_message: str | None = None
    id: int = 0  # 0 until it is stored.


class KeyPair(NamedTuple):
    private_pem: str
    public_pem: str


class TicketKind(StrEnum):
    NONCE = auto()
    REGISTRATION = auto()


def list_platforms(connection: Connection) -> list[Platform]:
    return [Platform(**row._mapping) for row in connection.execute(select(lti_platforms).order_by(lti_platforms.c.id))]


def find_platform(connection: Connection, platform_id: int) -> Platform:
    for platform in list_platforms(connection):
        if platform.id == platform_id:
            return platform
    raise GraderError(f"There is no LTI platform {platform_id}. `grader lti list` shows them all.")


def add_platform(connection: Connection, platform: Platform) -> Platform:
    for stored in list_platforms(connection):
        if (stored.issuer, stored.client_id) == (platform.issuer, platform.client_id):
            raise GraderError(
                f"{stored.issuer} is already registered with this client id. "
                f"To replace it, run `grader lti remove {stored.id}` first."
            )
    values = {name: value for name, value in platform._asdict().items() if name != "id"}
    platform_id = connection.execute(lti_platforms.insert().returning(lti_platforms.c.id), values).scalar_one()
    record_event(connection, "lti add", f"Registered platform {platform_id}: {platform.issuer}, {platform.client_id}.")
    return platform._replace(id=platform_id)


def update_platform(connection: Connection, platform_id: int, **values: str | float | None) -> None:
    connection.execute(lti_platforms.update().where(lti_platforms.c.id == platform_id), values)


def link_course(connection: Connection, platform_id: int, context_id: str, deployment_id: str | None) -> None:
    """Accept launches from the course `context_id` only. A `deployment_id` of None keeps the stored one."""
    platform = find_platform(connection, platform_id)
    if not (deployment_id := deployment_id or platform.deployment_id):
        raise GraderError(f"Platform {platform_id} has no deployment id yet. Give --deployment-id too.")
    if context_id != platform.context_id:
        connection.execute(lti_line_items.delete().where(lti_line_items.c.platform_id == platform_id))
        update_platform(connection, platform_id, memberships_url=None, line_items_url=None, error_message=None)
    update_platform(connection, platform_id, context_id=context_id, deployment_id=deployment_id)
    record_event(connection, "lti link", f"Linked platform {platform_id} to the course {context_id}.")


def remove_platform(connection: Connection, platform_id: int) -> Platform:
    """Delete the registration, with its users and line items. Students, staff accounts and grades are kept."""
    platform = find_platform(connection, platform_id)
    connection.execute(lti_platforms.delete().where(lti_platforms.c.id == platform_id))
    record_event(connection, "lti remove", f"Removed platform {platform_id}: {platform.issuer}.")
    return platform


def get_key_pair(connection: Connection) -> KeyPair | None:
    private_pem, public_pem = get_setting(connection, "lti_private_key"), get_setting(connection, "lti_public_key")
    return KeyPair(private_pem, public_pem) if private_pem and public_pem else None


def set_key_pair(connection: Connection, key_pair: KeyPair) -> None:
    set_setting(connection, "lti_private_key", key_pair.private_pem)
    set_setting(connection, "lti_public_key", key_pair.public_pem)


def add_ticket(connection: Connection, kind: TicketKind, secret: str, value: str, lifetime_seconds: float) -> None:
    now = time.time()
    connection.execute(lti_tickets.delete().where(lti_tickets.c.expires_at <= now))
    values = {"ticket_hash": hash_token(f"{kind} {secret}"), "value": value, "expires_at": now + lifetime_seconds}
    connection.execute(lti_tickets.insert(), values)


def get_ticket(connection: Connection, kind: TicketKind, secret: str) -> str | None:
    """Return the ticket's value, or None if it is unknown, consumed or expired."""
    is_match = lti_tickets.c.ticket_hash == hash_token(f"{kind} {secret}")
    query = select(lti_tickets.c.value).where(is_match, lti_tickets.c.expires_at > time.time())
    value: str | None = connection.scalar(query)
    return value


def consume_ticket(connection: Connection, kind: TicketKind, secret: str) -> str | None:
    """Like `get_ticket`, and delete the ticket."""
    value = get_ticket(connection, kind, secret)
    connection.execute(lti_tickets.delete().where(lti_tickets.c.ticket_hash == hash_token(f"{kind} {secret}")))
    return value

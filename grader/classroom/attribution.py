"""Who is changing the gradebook, and why. A command or a request sets both once, and the log reads them.

This module imports no database library, because commands load it before their grading pool starts.
"""

import getpass
import os
from contextvars import ContextVar
from enum import StrEnum, auto
from typing import NamedTuple


class Interface(StrEnum):
    CLI = auto()
    WEB = auto()


class Actor(NamedTuple):
    name: str
    interface: Interface
    needs_staff_lookup: bool = False  # Whether `name` was typed by the user, and must be a staff member's email.


current_actor: ContextVar[Actor | None] = ContextVar("current_actor", default=None)
current_reason: ContextVar[str] = ContextVar("current_reason", default="")


def get_actor() -> Actor:
    """Return `current_actor`, or else the operating system's user."""
    return current_actor.get() or Actor(_get_os_user_name(), Interface.CLI)


def _get_os_user_name() -> str:
    try:
        return getpass.getuser()
    except OSError:  # A container's user may have no entry in the password database.
        return f"uid {os.getuid()}"

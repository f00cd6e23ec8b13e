"""Protection of the machine from edits. A learner's own worker has no sandbox, and nobody wrote an edit on purpose.

One edit can turn `os.remove(scratch)` into `os.remove(path)`. This prevents accidents, and is no security boundary.
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

# Audit events that computation and imports raise. Every other event is refused.
_HARMLESS_EVENT_PREFIXES = (
    *("array.", "builtins.id", "code.", "compile", "exec", "function.", "import", "marshal.", "object."),
    *("os.listdir", "os.scandir", "sys._getframe", "time.sleep"),
)
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
_FOREIGN_FUNCTION_LIBRARY = re.compile(r"\b(?:ctypes|cffi)\b")


class SideEffectError(BaseException):
    """A student's `except Exception` must not catch it."""


def can_bypass_guard(sources: Iterable[str]) -> bool:
    """A call of a C function need not raise an audit event."""
    return any(map(_FOREIGN_FUNCTION_LIBRARY.search, sources))


class SideEffectGuard:
    def __init__(self) -> None:
        self._is_active = False
        sys.addaudithook(self._check_event)

    @contextmanager
    def refuse_side_effects(self) -> Iterator[None]:
        self._is_active = True
        try:
            yield
        finally:
            self._is_active = False

    def _check_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self._is_active or event.startswith(_HARMLESS_EVENT_PREFIXES):
            return
        if event == "open" and not arguments[2] & _WRITE_FLAGS:
            return
        raise SideEffectError(event)

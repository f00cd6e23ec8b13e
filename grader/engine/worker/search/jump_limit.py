"""A limit on loop iterations, which stops an edit that hangs at the same point on every machine."""

import math
import sys
from collections.abc import Container, Iterator
from contextlib import contextmanager
from types import CodeType

_TOOL_ID = 4  # One of the two that `sys.monitoring` reserves for no kind of tool.


class JumpLimitExceeded(BaseException):
    """A student's `except Exception` must not catch it."""


class JumpCounter:
    def __init__(self, student_paths: Container[str]) -> None:
        self.count = 0
        self.limit = math.inf
        self._student_paths = student_paths

    @contextmanager
    def monitor_jumps(self) -> Iterator[None]:
        sys.monitoring.use_tool_id(_TOOL_ID, "grader")
        sys.monitoring.register_callback(_TOOL_ID, sys.monitoring.events.JUMP, self._count_jump)
        sys.monitoring.set_events(_TOOL_ID, sys.monitoring.events.JUMP)
        try:
            yield
        finally:
            sys.monitoring.free_tool_id(_TOOL_ID)

    def _count_jump(self, code: CodeType, source_offset: int, destination_offset: int) -> object:
        if code.co_filename not in self._student_paths:
            return sys.monitoring.DISABLE
        self.count += 1
        if self.count > self.limit:
            raise JumpLimitExceeded
        return None

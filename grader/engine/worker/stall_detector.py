"""Samples of the stack, which show where a call is stuck. They distinguish a hang from slow code."""

import dis
import re
from collections.abc import Container, Iterator
from functools import cache
from types import CodeType, FrameType
from typing import NamedTuple

from grader.engine.protocol.timeout_report import MIN_STALL_SECONDS, Stall

# These run at a steady speed. Another library may compile code or fill a cache in its first call.
_STEADY_PACKAGES = ("numpy", "grader", "utils")
_CLOCK_NAME_PATTERN = "time|clock|perf_counter|monotonic"


class _Scope(NamedTuple):
    frame: FrameType
    line_number: int
    is_unbounded_loop: bool
    is_in_callee: bool


class _WhileLoop(NamedTuple):
    offsets: range  # Of its bytecode.
    line_number: int


class StallDetector:
    def __init__(self, student_paths: Container[str]) -> None:
        self._student_paths = student_paths
        self._seconds_by_scope: dict[_Scope, float] = {}

    def reset(self) -> None:
        self._seconds_by_scope = {}

    def add_sample(self, stack: list[FrameType], elapsed_seconds: float) -> list[Stall]:
        """Return the scopes that have been on every recent `stack`, which lists the outermost frame first."""
        added_seconds = 0.0 if self._is_in_library(stack) else elapsed_seconds
        previous_seconds = self._seconds_by_scope
        self._seconds_by_scope = seconds_by_scope = {
            scope: previous_seconds.get(scope, 0.0) + added_seconds for scope in self._list_scopes(stack)
        }
        return [
            Stall(
                scope.frame.f_code.co_filename, scope.line_number, seconds, scope.is_unbounded_loop, scope.is_in_callee
            )
            for scope, seconds in seconds_by_scope.items()
            if seconds >= MIN_STALL_SECONDS
        ]

    def _is_in_library(self, stack: list[FrameType]) -> bool:
        for frame in reversed(stack):
            if frame.f_code.co_filename in self._student_paths:
                break
            if str(frame.f_globals.get("__name__")).partition(".")[0] not in _STEADY_PACKAGES:
                return True
        return False

    def _list_scopes(self, stack: list[FrameType]) -> Iterator[_Scope]:
        is_loading = False
        student_frames = (frame for frame in stack if frame.f_code.co_filename in self._student_paths)
        for depth, frame in enumerate(student_frames):
            code = frame.f_code
            is_top_level = code.co_name == "<module>"
            is_loading = is_loading or is_top_level  # The reference's cost says nothing about a top-level statement.
            # A loop that reads a clock can end although it makes no progress.
            is_unbounded = not is_loading and not re.search(_CLOCK_NAME_PATTERN, " ".join(code.co_names))
            line_number = (frame.f_lineno or 1) if is_top_level else code.co_firstlineno
            yield _Scope(frame, line_number, is_unbounded_loop=False, is_in_callee=depth > 0)
            for loop in _find_while_loops(code):
                if frame.f_lasti in loop.offsets:
                    yield _Scope(frame, loop.line_number, is_unbounded, is_in_callee=depth > 0)


@cache
def _find_while_loops(code: CodeType) -> list[_WhileLoop]:
    """A loop is a backward jump. That of a `for` loop, which ends with its iterator, leads to FOR_ITER."""
    instructions = [item for item in dis.get_instructions(code) if item.opname != "EXTENDED_ARG"]
    instructions_by_start = {instruction.start_offset: instruction for instruction in instructions}
    loops = {}
    for jump in instructions:
        if jump.opname == "JUMP_BACKWARD" and (head := instructions_by_start[jump.argval]).opname != "FOR_ITER":
            loops[head.start_offset] = _WhileLoop(range(head.start_offset, jump.offset + 1), head.line_number or 1)
    return [loops[offset] for offset in sorted(loops)]

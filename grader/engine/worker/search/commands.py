"""The functions that the trusted process calls in a worker during a search. Each returns plain data."""

import math
import sys
import time
from collections.abc import Callable
from functools import partial
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from grader.engine.mutation import Edit
from grader.engine.protocol.codec import decode_frame
from grader.engine.protocol.request import CallRequest
from grader.engine.protocol.response import CallError, ErrorKind, Outcome, list_base_names, serialize_outcomes
from grader.engine.protocol.values import Call, copy_arguments, to_plain_data
from grader.engine.worker.drivers import Solution, load_driver
from grader.engine.worker.loader.importer import SubmissionImporter
from grader.engine.worker.output_capture import OutputCapture
from grader.engine.worker.search.definitions import LoadedDefinition, find_definitions
from grader.engine.worker.search.jump_limit import JumpCounter
from grader.engine.worker.search.side_effects import SideEffectGuard, can_bypass_guard
from grader.engine.worker.search.tracing import list_statements, trace_call

# An edit may take this many times the jumps of the unedited code, and this many more.
_JUMP_MULTIPLIER = 5
_EXTRA_JUMPS = 2000
_MAX_RESULT_SIZE = 20_000  # A larger array is an edit's accident, and would fill the response.


class _Search:
    current: _Search

    def __init__(self, importer: SubmissionImporter, request: CallRequest, correct_functions: list[list[str]]) -> None:
        importer.preferred_paths = request.preferred_paths
        candidate_indices = {request.function_name: request.candidate_index}
        if request.driver:
            candidate_indices = request.driver.candidate_indices | candidate_indices
        solution = Solution(importer, candidate_indices)
        self.entry_point: Callable[..., Any] = getattr(solution, request.function_name)
        roots = [self.entry_point]
        if request.driver:
            self.entry_point = partial(load_driver(request.driver, importer), solution)
            roots += [getattr(solution, name, None) for name in request.driver.candidate_indices]
        self.definitions = [
            definition
            for definition in find_definitions(importer, roots)
            if [definition.module.path, definition.node.name] not in correct_functions
        ]
        self.calls = list(request.calls)
        self.edits: list[tuple[LoadedDefinition, Edit]] = []
        self.jump_counter = JumpCounter(importer.modules)
        self._guard = SideEffectGuard()
        self._jump_limits: dict[int, float] = {}
        self._compiled_edits: dict[int, tuple[FunctionType, CodeType]] = {}

    def run_call(self, call_index: int) -> Outcome:
        call = self.calls[call_index]
        try:
            result = self.entry_point(*copy_arguments(call.args), **copy_arguments(call.kwargs))
            return to_plain_data(result)
        except BaseException as error:
            return CallError(
                ErrorKind.EXCEPTION, exception_name=type(error).__name__, base_names=list_base_names(error)
            )

    def run_edit(self, edit_index: int, call_index: int) -> Outcome:
        jump_limit = self._get_jump_limit(call_index)
        try:
            if edit_index not in self._compiled_edits:
                definition, edit = self.edits[edit_index]
                self._compiled_edits[edit_index] = definition.compile_edit(edit)
            function, code = self._compiled_edits[edit_index]
            original_code, function.__code__ = function.__code__, code
        except Exception:
            return CallError(ErrorKind.EXCEPTION)
        self.jump_counter.count, self.jump_counter.limit = 0, jump_limit
        with self._guard.refuse_side_effects():
            outcome = self.run_call(call_index)
        function.__code__ = original_code
        return outcome

    def _get_jump_limit(self, call_index: int) -> float:
        if call_index not in self._jump_limits:
            self.jump_counter.count, self.jump_counter.limit = 0, math.inf
            self.run_call(call_index)
            self._jump_limits[call_index] = self.jump_counter.count * _JUMP_MULTIPLIER + _EXTRA_JUMPS
        return self._jump_limits[call_index]


def start_search(
    importer: SubmissionImporter, frame: np.ndarray, correct_functions: list[list[str]], traced_indices: list[int]
) -> object:
    """Load the function of the `CallRequest` in `frame`. Return its statements, and their values in some calls."""
    sys.stdout = sys.stderr = OutputCapture()
    request = CallRequest.from_message(decode_frame(frame.tobytes()))
    _Search.current = search = _Search(importer, request, correct_functions)
    statements = list_statements((definition.module.path, definition.node) for definition in search.definitions)
    traces = [trace_call(statements, partial(search.run_call, index)) for index in traced_indices]
    return {
        "function_name": search.definitions[0].node.name if search.definitions else "",
        "statements": list(map(list, statements)),
        "traces": [list(map(list, trace)) for trace in traces if trace is not None],
    }


def list_edits(importer: SubmissionImporter, insertion_lines: list[int] | None) -> object:
    if can_bypass_guard(module.source for module in importer.modules.values()):
        return []
    search = _Search.current
    search.edits = [
        (definition, edit) for definition in search.definitions for edit in definition.list_edits(insertion_lines)
    ]
    return [[definition.module.path, edit.line_number, edit.cost] for definition, edit in search.edits]


def describe_edit(importer: SubmissionImporter, edit_index: int) -> object:
    edit = _Search.current.edits[edit_index][1]
    return [str(edit.kind), edit.expression]


def add_calls(importer: SubmissionImporter, args: list[Any], kwargs: list[Any]) -> object:
    _Search.current.calls += map(Call, args, kwargs)
    return True


def run_edits(
    importer: SubmissionImporter, edit_indices: list[int], call_indices: list[int], timeout_seconds: float
) -> object:
    """Return the outcomes of each edit on `call_indices`. After `timeout_seconds`, the other edits are omitted."""
    search, deadline = _Search.current, time.process_time() + timeout_seconds
    outcomes: list[Outcome] = []
    with search.jump_counter.monitor_jumps():
        for edit_index in edit_indices:
            outcomes += [_limit_size(search.run_edit(edit_index, call_index)) for call_index in call_indices]
            if time.process_time() > deadline:
                break
    return serialize_outcomes(outcomes)


def _limit_size(outcome: Outcome) -> Outcome:
    items = outcome if type(outcome) is list else [outcome]
    is_oversized = any(isinstance(item, np.ndarray) and item.size > _MAX_RESULT_SIZE for item in items)
    return None if is_oversized else outcome

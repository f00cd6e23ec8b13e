"""Execution of a `CallRequest` on a student's functions."""

import math
import sys
from collections.abc import Callable, Iterable
from functools import partial
from types import CodeType, FrameType
from typing import Any

import numpy as np

from grader.engine.protocol.limits import MAX_MESSAGE_CHARACTERS, MAX_STACK_FRAMES, PRELOADABLE_MODULES
from grader.engine.protocol.request import DRIVERS_FILENAME, CallRequest
from grader.engine.protocol.response import CallError, CallResponse, ErrorKind, Outcome, StackFrame, list_base_names
from grader.engine.protocol.values import copy_arguments, to_plain_data
from grader.engine.worker.drivers import Solution, load_driver
from grader.engine.worker.instrumentation import instrument_function
from grader.engine.worker.loader.importer import SubmissionImporter
from grader.engine.worker.loader.lazy_module import LazyModule
from grader.engine.worker.output_capture import OutputCapture
from grader.engine.worker.watchdog import Watchdog

_OUTPUT_LIMIT_CHARACTERS = 100_000  # A timeout after this much output is reported as OUTPUT_LIMIT.
_MUTATION_CHECKED_CALLS = 2  # Comparing the arguments of every call would cost more than most calls do.

type _Stack = Iterable[tuple[FrameType, int | None]]  # Frames with their line numbers, outermost first.


class CallExecutor:
    def __init__(self, files: dict[str, str], utils_code: CodeType | None, watchdog: Watchdog) -> None:
        self._importer = SubmissionImporter(files, utils_code, import_context=watchdog.pause)
        self._watchdog = watchdog
        self._output = OutputCapture()
        self._response = CallResponse()  # Built in steps, so that a timeout reports what is known so far.

    @property
    def importer(self) -> SubmissionImporter:
        return self._importer

    def handle_request(self, request: CallRequest) -> CallResponse:
        sys.stdout = sys.stderr = self._output = OutputCapture()
        self._response = CallResponse()
        self._watchdog.start_request(request.timeout_seconds)
        self._importer.preferred_paths = request.preferred_paths
        try:
            driver = load_driver(request.driver, self._importer) if request.driver else None
            candidates = self._find_candidates(request)
            self._response = CallResponse(candidate_files=tuple(module.path for module in candidates))
            if candidates and self._load_function(candidates[0], request.function_name):
                self._run_calls(candidates[0], request, driver)
        except BaseException as error:
            self._response = self._response._replace(fatal_error=self._describe_exception(error))
        self._watchdog.stop_request()
        imported_modules = frozenset(name for name in PRELOADABLE_MODULES if name in sys.modules)
        return self._response._replace(captured_output=self._output.text, imported_modules=imported_modules)

    def build_timeout_response(self, frame: FrameType | None) -> CallResponse:
        """Return the response for a request that timed out while `frame` was executing."""
        stack = []
        while frame:
            stack.append((frame, frame.f_lineno))
            frame = frame.f_back
        was_printing = self._output.character_count > _OUTPUT_LIMIT_CHARACTERS
        error = self._create_error(ErrorKind.OUTPUT_LIMIT if was_printing else ErrorKind.TIMEOUT, reversed(stack))
        return self._response._replace(fatal_error=error, captured_output=self._output.text)

    def _find_candidates(self, request: CallRequest) -> list[LazyModule]:
        if not request.calls:  # This request only tests that the driver loads, and runs no student code.
            return []
        return self._importer.find_candidate_modules(request.function_name)[request.candidate_index :]

    def _load_function(self, module: LazyModule, function_name: str) -> bool:
        """Run the statements that `function_name` needs, and return whether any statement binds that name."""
        if function_name not in module.bindings:  # The file is named for the function, so any error in it is the cause.
            module.run_statements(module.statements)
        module.load_names([function_name])
        if module.skipped_errors:
            self._response = self._response._replace(load_error=self._describe_exception(module.skipped_errors[0]))
        is_bound = function_name in module.namespace or function_name in module.binding_errors
        if not is_bound and module.skipped_errors:
            raise module.skipped_errors[0]
        return is_bound

    def _run_calls(self, module: LazyModule, request: CallRequest, driver: Callable[..., Any] | None) -> None:
        function = entry_point = module.get_attribute(request.function_name)
        if driver and request.driver:
            candidate_indices = request.driver.candidate_indices | {request.function_name: request.candidate_index}
            entry_point = partial(driver, Solution(self._importer, candidate_indices))
        if request.instrumentation:
            entry_point = instrument_function(entry_point, request.instrumentation, self._importer.modules.values())
        for other_module in self._importer.modules.values():
            other_module.namespace.update(dict.fromkeys(request.stubbed_functions, lambda *args, **kwargs: math.nan))
        outcomes: list[Outcome] = []
        mutated_indices: set[int] = set()
        for arguments, keyword_arguments in request.calls:
            self._watchdog.start_call()
            with self._watchdog.pause():  # Rebuilding a data frame imports pandas.
                copies, keyword_copies = copy_arguments(arguments), copy_arguments(keyword_arguments)
            try:
                outcomes.append(to_plain_data(entry_point(*copies, **keyword_copies)))
            except BaseException as error:
                outcomes.append(self._describe_exception(error))
            if len(outcomes) <= _MUTATION_CHECKED_CALLS and not driver:  # A driver may test in-place updates.
                mutated_indices.update(i for i, original in enumerate(arguments) if _was_mutated(original, copies[i]))
        self._response = self._response._replace(
            outcomes=tuple(outcomes),
            mutated_argument_indices=frozenset(mutated_indices),
            reachable_functions=self._importer.find_reachable_functions(function),
        )

    def _describe_exception(self, exception: BaseException) -> CallError:
        exception = self._importer.find_root_cause(exception)
        stack, traceback = [], exception.__traceback__
        while traceback:
            stack.append((traceback.tb_frame, traceback.tb_lineno))
            traceback = traceback.tb_next
        # NumPy raises a private subclass of MemoryError.
        exception_type = MemoryError if isinstance(exception, MemoryError) else type(exception)
        error = self._create_error(ErrorKind.EXCEPTION, stack)
        error = error._replace(exception_name=exception_type.__name__, base_names=list_base_names(exception))
        if isinstance(exception, SyntaxError) and exception.filename in self._importer.modules:
            location = StackFrame(exception.filename, exception.lineno or 1, function_name="")
            return error._replace(message=exception.msg, frames=(*error.frames, location), array_shapes=())
        return error._replace(message=str(exception)[:MAX_MESSAGE_CHARACTERS])

    def _create_error(self, kind: ErrorKind, stack: _Stack) -> CallError:
        stack = list(stack)
        driver_lines = [line for frame, line in stack if frame.f_code.co_filename == DRIVERS_FILENAME]
        student_stack = [(frame, line) for frame, line in stack if frame.f_code.co_filename in self._importer.modules]
        local_variables = dict(student_stack[-1][0].f_locals) if student_stack else {}
        return CallError(
            kind,
            driver_line_number=(driver_lines[-1] or 0) if driver_lines else 0,
            frames=tuple(
                StackFrame(frame.f_code.co_filename, line_number or 1, frame.f_code.co_qualname.partition(".")[0])
                for frame, line_number in student_stack[-MAX_STACK_FRAMES:]
            ),
            array_shapes=tuple(
                (name, str(value.shape)) for name, value in local_variables.items() if isinstance(value, np.ndarray)
            ),
        )


def _was_mutated(original: object, copy: np.ndarray) -> bool:
    return isinstance(original, np.ndarray) and original.dtype.kind != "O" and original.tobytes() != copy.tobytes()

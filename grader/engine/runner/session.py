"""The requests and responses of one submission. The worker is replaced whenever it times out or crashes."""

import marshal
import os
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any
lazy import signal

from grader.course.data_files import write_data_files
from grader.engine.protocol import codec
from grader.engine.protocol.limits import MAX_RESPONSE_BYTES
from grader.engine.protocol.request import EncodedRequest, ExtensionRequest, WorkerSetup
from grader.engine.protocol.response import READY_MESSAGE, CallError, CallResponse, ErrorKind, parse_response
from grader.engine.protocol.timeout_report import TimeoutReport
from grader.engine.runner import disk_space
from grader.engine.runner.hang_tracker import HangLimitsGetter, HangTracker
from grader.engine.runner.process import Launcher, WorkerProcess
from grader.engine.runner.request_timer import RequestTimer
from grader.errors import InternalError

# The fraction of a part's timeout that one call may use, so that a hang ends well before a slow answer would.
# It is halved after a timeout that was not recognized early as a hang.
CALL_TIMEOUT_FRACTION = 0.4
_POLL_INTERVAL_SECONDS = 0.05
_START_TIMEOUT_SECONDS = 120
_SIGKILL_EXIT_STATUS = -9


class WorkerSession:
    def __init__(
        self,
        launcher: Launcher,
        files: dict[str, str],
        utils_source: str | None,
        data_files: Mapping[str, bytes] = frozendict(),
    ) -> None:
        self._data_files = data_files
        self._launcher = launcher
        self._files = files
        self._utils_bytecode = _compile_utils(utils_source) if utils_source else b""
        self._call_timeout_fraction = CALL_TIMEOUT_FRACTION
        self._worker: WorkerProcess | None = None
        self._receive_buffer = bytearray()
        self._imported_modules: set[str] = set()
        self._hang_tracker = HangTracker()

    def send_request(
        self,
        request: EncodedRequest,
        on_wait: Callable[[], object] = lambda: None,
        get_hang_limits: HangLimitsGetter | None = None,
    ) -> CallResponse:
        """Return the response to `request`. `on_wait` runs in this process while the worker is busy.

        Without `get_hang_limits`, even a hang runs until its timeout.
        """
        if not self._files:
            on_wait()
            return CallResponse()
        worker = self._worker or self._start_worker()
        worker.send(request.frame)
        on_wait()
        try:
            response = self._receive_response(worker, request, get_hang_limits)
        except ValueError:
            response = _build_error_response(ErrorKind.CRASH, "it corrupted its own response")
        self._imported_modules |= response.imported_modules
        if disk_space.has_os_error(response):
            self._check_disk_space(os.path.dirname(worker.scratch_directory))
        if response.fatal_error and response.fatal_error.ends_worker:
            self.close()
        return response

    def call_extension(self, request: ExtensionRequest, timeout_seconds: float) -> tuple[Any, float]:
        """Return the worker's unvalidated response, and the seconds that it used.

        The response is None if the worker timed out, crashed or exceeded a limit. It is then terminated.
        """
        worker = self._worker or self._start_worker()
        start_clock_seconds, start_cpu_seconds = worker.get_clock_seconds(), worker.get_cpu_seconds()
        worker.send(request.encode())
        clock_seconds = 0.0  # Includes sleep. It is not read after the response, when the worker is always asleep.
        while clock_seconds < timeout_seconds and len(self._receive_buffer) <= MAX_RESPONSE_BYTES:
            data = worker.receive(_POLL_INTERVAL_SECONDS)
            self._receive_buffer += data or b""
            if (frame := self._pop_frame()) is not None:
                with suppress(ValueError):
                    return codec.decode_frame(frame), max(clock_seconds, worker.get_cpu_seconds() - start_cpu_seconds)
            if data == b"" or worker.get_exceeded_limit():
                break
            clock_seconds = worker.get_clock_seconds() - start_clock_seconds
        self.close()
        return None, timeout_seconds

    def close(self) -> int:
        """Terminate the worker, and return its exit status. The next request starts a new worker."""
        worker, self._worker = self._worker, None
        self._launcher.preload_modules(self._imported_modules)
        return worker.terminate() if worker else 0

    def replace_sources(self, files: dict[str, str], utils_source: str | None) -> WorkerSession:
        """Return a session for other sources. A launcher runs one worker at a time, so close it before reusing this."""
        self.close()
        return WorkerSession(self._launcher, files, utils_source)

    def _start_worker(self) -> WorkerProcess:
        try:
            self._worker = worker = self._launcher.start_worker(self._files)
        except OSError as error:
            raise InternalError(f"the worker process did not start ({error.strerror})") from None
        self._receive_buffer.clear()
        while (frame := self._pop_frame()) is None and (data := worker.receive(_START_TIMEOUT_SECONDS)):
            self._receive_buffer += data
        if frame is None or codec.decode_frame(frame) != READY_MESSAGE:
            raise InternalError("the worker process did not start")
        try:  # No student code has run yet, so the directory has no link that could redirect a write.
            write_data_files(self._data_files, worker.scratch_directory)
        except OSError as error:
            raise InternalError(f"the exercise's data files could not be written ({error.strerror})") from None
        worker.send(WorkerSetup(self._files, self._utils_bytecode, self._call_timeout_fraction).encode())
        return worker

    def _receive_response(
        self, worker: WorkerProcess, request: EncodedRequest, get_hang_limits: HangLimitsGetter | None
    ) -> CallResponse:
        # A fast response arrives before the first check of the limits, which would cost more than the call did.
        next_check_time = time.monotonic() + _POLL_INTERVAL_SECONDS
        timer = RequestTimer(worker, request.timeout_seconds, self._call_timeout_fraction)
        while True:
            while (frame := self._pop_frame()) is not None:
                match codec.decode_frame(frame):
                    case str():
                        timer.start_call()
                    case list(fields):
                        report = TimeoutReport.from_message(fields)
                        if self._accept_timeout_report(report, timer, get_hang_limits):
                            return parse_response(report.serialized_response, request.call_count, self._files)
                    case message:
                        return parse_response(message, request.call_count, self._files)
            data = worker.receive(_POLL_INTERVAL_SECONDS)
            if data == b"":
                return self._handle_worker_exit(worker)
            self._receive_buffer += data or b""
            if len(self._receive_buffer) > MAX_RESPONSE_BYTES:
                return _build_error_response(ErrorKind.RESOURCE_LIMIT, f"returned over {MAX_RESPONSE_BYTES >> 20} MB")
            if time.monotonic() > next_check_time:
                next_check_time = time.monotonic() + _POLL_INTERVAL_SECONDS / 2
                if error_response := self._check_limits(worker, timer):
                    return error_response

    def _check_limits(self, worker: WorkerProcess, timer: RequestTimer) -> CallResponse | None:
        timer.update()
        if exceeded_limit := worker.get_exceeded_limit():
            return _build_error_response(ErrorKind.RESOURCE_LIMIT, exceeded_limit)
        if timer.has_reached_hard_timeout:
            self._call_timeout_fraction = CALL_TIMEOUT_FRACTION / 2
            return _build_error_response(ErrorKind.TIMEOUT)
        return None

    def _accept_timeout_report(
        self, report: TimeoutReport, timer: RequestTimer, get_hang_limits: HangLimitsGetter | None
    ) -> bool:
        if report.is_over_limit and timer.has_timed_out:
            self._call_timeout_fraction = CALL_TIMEOUT_FRACTION / 2
        elif not (
            report.stalls
            and get_hang_limits
            and self._hang_tracker.is_hang(report.stalls, get_hang_limits(), timer.request_seconds)
        ):
            return False
        self._hang_tracker.record_timeout(report.stalls)
        return True

    def _handle_worker_exit(self, worker: WorkerProcess) -> CallResponse:
        # Sandboxed code cannot send a signal. It can close its stream, but then the SIGKILL comes from `close`.
        has_exited = worker.wait_for_exit()
        exit_status = self.close()
        if has_exited and exit_status == _SIGKILL_EXIT_STATUS:
            raise InternalError("the operating system killed the worker process, probably for lack of memory")
        return _build_error_response(ErrorKind.CRASH, _describe_exit_status(exit_status))

    def _check_disk_space(self, temporary_directory: str) -> None:
        """Raise InternalError if the disk is full, unless that is because the worker exceeded its own quota."""
        if disk_space.is_disk_full(temporary_directory):
            self.close()  # This frees all that the worker wrote, including deleted files that it kept open.
            if not disk_space.has_space_for_worker(temporary_directory):
                raise InternalError("the disk of its temporary directory is full")

    def _pop_frame(self) -> bytes | None:
        """Remove and return the first frame in the receive buffer, if it is complete."""
        if len(self._receive_buffer) < codec.HEADER.size:
            return None
        frame_length = codec.get_frame_length(self._receive_buffer)
        if len(self._receive_buffer) < frame_length:
            return None
        return self._receive_buffer.take_bytes(frame_length)


def _build_error_response(kind: ErrorKind, message: str = "") -> CallResponse:
    return CallResponse(fatal_error=CallError(kind, message))


def _describe_exit_status(exit_status: int) -> str:
    if exit_status >= 0:
        return f"it exited with status {exit_status}"
    return f"it was terminated by a signal ({signal.strsignal(-exit_status)})"


@lru_cache(32)
def _compile_utils(source: str) -> bytes:
    return marshal.dumps(compile(source, "<utils>", "exec"))

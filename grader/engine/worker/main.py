"""A worker's main loop: receive a student's files, then handle call requests until the process is terminated."""

import _thread
import gc
import marshal
import os
import sys
import warnings
from contextlib import suppress
from types import FrameType
from typing import Any, BinaryIO, NoReturn

from grader.engine.protocol import codec
from grader.engine.protocol.request import EXTENSION_KEY, CallRequest, ExtensionRequest, WorkerSetup
from grader.engine.protocol.response import HEARTBEAT_MESSAGE, READY_MESSAGE, OsExit, serialize_response
from grader.engine.protocol.timeout_report import Stall, TimeoutReport
from grader.engine.worker.executor import CallExecutor
from grader.engine.worker.extensions import call_extension
from grader.engine.worker.watchdog import Watchdog

exit_process = os._exit  # `configure_process` replaces os._exit.
_GC_THRESHOLD = 20_000  # Most workers exit before a collection would be worth its time.


class Worker:
    def __init__(self, request_stream: BinaryIO, response_stream: BinaryIO) -> None:
        self._request_stream = request_stream
        self._response_stream = response_stream
        self._send_lock = _thread.allocate_lock()

    def serve_requests(self) -> NoReturn:
        def send_report(frame: FrameType, stalls: list[Stall], *, is_over_limit: bool) -> None:
            with suppress(RuntimeError):  # The student's variables changed while they were read. The next tick retries.
                response = serialize_response(executor.build_timeout_response(frame))
                self._send_message(TimeoutReport(is_over_limit, stalls, response).to_message())

        self._send_message(READY_MESSAGE)
        setup = WorkerSetup.from_message(self._receive_message())
        watchdog = Watchdog(setup.call_timeout_fraction, student_paths=setup.files)
        watchdog.monitor_current_thread(lambda: self._send_message(HEARTBEAT_MESSAGE), send_report)
        utils_code = marshal.loads(setup.utils_bytecode) if setup.utils_bytecode else None
        executor = CallExecutor(setup.files, utils_code, watchdog)
        while True:
            message = self._receive_message()
            if EXTENSION_KEY in message:
                self._send_message(call_extension(ExtensionRequest.from_message(message), executor))
            else:
                self._send_message(serialize_response(executor.handle_request(CallRequest.from_message(message))))

    def _send_message(self, message: object) -> None:
        with self._send_lock:
            self._response_stream.write(codec.encode_frame(message))
            self._response_stream.flush()

    def _receive_message(self) -> Any:
        header = self._request_stream.read(codec.HEADER.size)
        if not header:
            exit_process(0)
        return codec.decode_frame(header + self._request_stream.read(codec.get_frame_length(header) - len(header)))


def configure_process() -> None:
    """Prepare this process for student code: no arguments, terminal or windows, and no exit without a response."""

    def raise_os_exit(status: int = 0) -> NoReturn:
        raise OsExit(status)

    null_descriptor = os.open(os.devnull, os.O_RDWR)
    for standard_descriptor in (0, 1, 2):
        os.dup2(null_descriptor, standard_descriptor)
    os.close(null_descriptor)
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    sys.argv, sys.orig_argv = [""], [sys.executable]  # As in an interactive interpreter.
    sys.dont_write_bytecode = True
    sys.breakpointhook = lambda *args, **kwargs: None
    os._exit = raise_os_exit
    os.environ.update(MPLBACKEND="Agg", OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", JOBLIB_MULTIPROCESSING="0")
    warnings.simplefilter("ignore")
    gc.set_threshold(_GC_THRESHOLD)


def main() -> NoReturn:
    """Run as a spawned worker, with requests on standard input and responses on standard output."""
    request_stream, response_stream = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    configure_process()
    Worker(request_stream, response_stream).serve_requests()

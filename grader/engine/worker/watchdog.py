"""The worker's own clock. Unlike the trusted process's, it can report the line that is running."""

import _thread
import math
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Protocol

from grader.engine.protocol.timeout_report import Stall
from grader.engine.worker.stall_detector import StallDetector

_START_DELAY_SECONDS = 0.05
_TICK_SECONDS = 0.025
_SLEEP_WINDOW_TICKS = 8
_IDLE_CPU_SECONDS = 0.005  # A worker that used less CPU time than this in a whole window is sleeping.
# If the finished calls took more than this fraction of the current call's time, the function is slow but it works.
_FINISHED_CALLS_FRACTION = 0.1


class ReportSender(Protocol):
    def __call__(self, frame: FrameType, stalls: list[Stall], *, is_over_limit: bool) -> None: ...


class Watchdog:
    """Counts CPU time and sleep, but not time spent waiting for a busy machine or importing a library."""

    def __init__(self, call_timeout_fraction: float = 1, student_paths: Container[str] = ()) -> None:
        self._call_timeout_fraction = call_timeout_fraction
        self._stall_detector = StallDetector(student_paths)
        self._pause_depth = 0
        self.stop_request()

    def monitor_current_thread(self, send_heartbeat: Callable[[], None], send_report: ReportSender) -> None:
        """Call `send_heartbeat` and `send_report` from a second thread."""

        # A forked worker inherits older frames, which may belong to an import that is running the grader.
        self._base_frame = sys._getframe(1)

        def start_thread(*signal_arguments: object) -> None:
            with suppress(RuntimeError):  # If no thread can start, the hard timeout still applies.
                _thread.start_new_thread(self._run_ticks, (_thread.get_ident(), send_heartbeat, send_report))

        if sys.platform == "win32":
            start_thread()
        else:  # Most workers finish before the first tick, and a second thread would slow them down.
            signal.signal(signal.SIGALRM, start_thread)
            signal.setitimer(signal.ITIMER_REAL, _START_DELAY_SECONDS)

    def start_request(self, timeout_seconds: float) -> None:
        self._request_seconds = self._call_seconds = self._finished_calls_seconds = 0.0
        self._has_progressed = self._has_started_calls = False
        self._timeout_seconds = timeout_seconds

    def stop_request(self) -> None:
        self.start_request(math.inf)

    def start_call(self) -> None:
        if self._has_started_calls:
            self._finished_calls_seconds += self._call_seconds
        self._call_seconds = 0.0
        self._has_progressed = self._has_started_calls = True

    @contextmanager
    def pause(self) -> Iterator[None]:
        self._pause_depth += 1
        try:
            yield
        finally:
            self._pause_depth -= 1

    def _run_ticks(self, thread_id: int, send_heartbeat: Callable[[], None], send_report: ReportSender) -> None:
        for charged_seconds in _generate_ticks():
            if self._timeout_seconds == math.inf:
                self._stall_detector.reset()
                continue
            frames_by_thread = sys._current_frames()
            stack = _list_stack(frames_by_thread[thread_id], self._base_frame)
            # A library may also import on first use, long after the student's import statement.
            is_importing = self._pause_depth or any(map(_is_import_frame, stack))
            if self._has_progressed or is_importing:
                self._has_progressed = False
                send_heartbeat()
            if is_importing:
                continue
            self._request_seconds += charged_seconds
            self._call_seconds += charged_seconds
            stalls = self._stall_detector.add_sample(stack, charged_seconds)
            has_other_threads = len(frames_by_thread) > 2  # The main thread may be waiting for their work.
            if has_other_threads or self._finished_calls_seconds > self._call_seconds * _FINISHED_CALLS_FRACTION:
                stalls = []
            is_over_limit = self._is_over_limit()
            if stalls or is_over_limit:
                send_report(stack[-1], stalls, is_over_limit=is_over_limit)

    def _is_over_limit(self) -> bool:
        return max(self._request_seconds, self._call_seconds / self._call_timeout_fraction) > self._timeout_seconds


def _generate_ticks() -> Iterator[float]:
    """Sleep for a tick, and yield the other threads' CPU time in it, or its length if they were sleeping too."""
    recent_cpu_seconds: deque[float] = deque(maxlen=_SLEEP_WINDOW_TICKS)
    previous_seconds = time.process_time() - time.thread_time()
    while True:
        time.sleep(_TICK_SECONDS)
        current_seconds = time.process_time() - time.thread_time()
        recent_cpu_seconds.append(max(current_seconds - previous_seconds, 0.0))
        previous_seconds = current_seconds
        yield recent_cpu_seconds[-1] if sum(recent_cpu_seconds) > _IDLE_CPU_SECONDS else _TICK_SECONDS


def _list_stack(innermost_frame: FrameType, base_frame: FrameType) -> list[FrameType]:
    """Return the frames from `base_frame` to `innermost_frame`."""
    stack = [innermost_frame]
    while stack[-1] is not base_frame and (caller_frame := stack[-1].f_back):
        stack.append(caller_frame)
    return stack[::-1]


def _is_import_frame(frame: FrameType) -> bool:
    return frame.f_code.co_filename == "<frozen importlib._bootstrap>"

"""The trusted process's decision that a request has timed out."""

from grader.engine.runner.process import WorkerProcess


class RequestTimer:
    """Measures one request on the worker's clock, from the first call of `update`."""

    def __init__(self, worker: WorkerProcess, timeout_seconds: float, call_timeout_fraction: float) -> None:
        self.request_seconds = 0.0
        self._call_seconds = 0.0
        self._worker = worker
        self._timeout_seconds = timeout_seconds
        self._call_timeout_fraction = call_timeout_fraction
        self._clock_seconds: float | None = None

    def update(self) -> None:
        previous_seconds, self._clock_seconds = self._clock_seconds, self._worker.get_clock_seconds()
        if previous_seconds is not None:
            self.request_seconds += self._clock_seconds - previous_seconds
            self._call_seconds += self._clock_seconds - previous_seconds

    def start_call(self) -> None:
        self._call_seconds = 0.0

    @property
    def has_timed_out(self) -> bool:
        """This confirms the watchdog's report. It includes imports, so it is not sufficient by itself."""
        return self._get_used_fraction() > 1

    @property
    def has_reached_hard_timeout(self) -> bool:
        return self._get_used_fraction() > self._worker.hard_timeout_factor

    def _get_used_fraction(self) -> float:
        return max(self.request_seconds, self._call_seconds / self._call_timeout_fraction) / self._timeout_seconds

"""Results that take too long to compute within a request, such as the analysis of a whole class's code."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from typing import NamedTuple

_WAIT_SECONDS = 0.05


class CachedResult[Value](NamedTuple):
    value: Value | None  # None until the first computation ends.
    is_current: bool


class BackgroundCache[Value]:
    """Holds one value for each key, and computes one at a time, each in a thread."""

    def __init__(self) -> None:
        self._computations: dict[Hashable, tuple[Hashable, Future[Value]]] = {}  # The latest, with its version.
        self._values: dict[Hashable, Value] = {}
        self._state_lock, self._computation_lock = threading.Lock(), threading.Lock()

    def get_result(self, key: Hashable, version: Hashable, compute: Callable[[], Value]) -> CachedResult[Value]:
        """Return the latest value of `key`, and start `compute` unless that value is for `version`."""
        with self._state_lock:
            started_version, future = self._computations.get(key, (None, None))
            if future is None or (future.done() and started_version != version):
                started_version, future = self._computations[key] = version, Future[Value]()
                threading.Thread(target=self._compute_value, args=(key, compute, future), daemon=True).start()
        wait([future], _WAIT_SECONDS)
        if not future.done():
            return CachedResult(self._values.get(key), is_current=False)
        if future.exception():
            self._computations.pop(key, None)  # This request raises the error, and the next one tries again.
        return CachedResult(future.result(), is_current=started_version == version)

    def _compute_value(self, key: Hashable, compute: Callable[[], Value], future: Future[Value]) -> None:
        try:
            with self._computation_lock:
                self._values[key] = value = compute()
        except Exception as error:
            future.set_exception(error)
        else:
            future.set_result(value)

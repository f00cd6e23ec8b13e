"""The worker's side of each `InstrumentationKind`."""

import inspect
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial, wraps
from typing import Any

import numpy as np

from grader.engine.protocol.instrumentation import Instrumentation, InstrumentationKind
from grader.engine.protocol.values import to_plain_data
from grader.engine.worker.loader.lazy_module import LazyModule

_RECORDED_CALL_COUNT = 8  # This many of the first calls, and as many of the last.

type _Function = Callable[..., Any]


def instrument_function(
    entry_point: _Function, instrumentation: Instrumentation, modules: Iterable[LazyModule]
) -> _Function:
    """Return `entry_point` with `instrumentation` applied for the duration of each call."""
    name = instrumentation.function_name

    def call_with_wrapper(wrapper: _Function, call: Callable[[], Any]) -> Any:
        originals = [(m.namespace, m.namespace[name]) for m in modules if callable(m.namespace.get(name))]
        for namespace, function in originals:
            namespace[name] = wraps(function)(partial(wrapper, function))
        try:
            return call()
        finally:
            for namespace, function in originals:
                namespace[name] = function

    def run_call(*args: Any, **kwargs: Any) -> Any:
        call = partial(entry_point, *args, **kwargs)
        match instrumentation.kind:
            case InstrumentationKind.RAISE_FLOAT_ERRORS:
                with np.errstate(invalid="raise", divide="raise", over="raise"):
                    return call()
            case InstrumentationKind.FLATTEN_RESULTS:
                return call_with_wrapper(_call_and_flatten, call)
            case InstrumentationKind.RECORD_CALLS:
                recorder = _CallRecorder()
                with suppress(Exception):  # The calls before an exception are the ones of interest.
                    call_with_wrapper(recorder.record_call, call)
                return {"calls": [*recorder.first_calls, *recorder.last_calls]}

    return run_call


def _call_and_flatten(function: _Function, /, *args: Any, **kwargs: Any) -> Any:
    def flatten_array(value: Any) -> Any:
        return np.asarray(value).squeeze() if isinstance(value, np.ndarray) and value.ndim > 1 else value

    result = function(*args, **kwargs)
    return tuple(map(flatten_array, result)) if isinstance(result, tuple | list) else flatten_array(result)


class _CallRecorder:
    def __init__(self) -> None:
        self.first_calls: list[dict[str, Any]] = []
        self.last_calls: deque[dict[str, Any]] = deque(maxlen=_RECORDED_CALL_COUNT)

    def record_call(self, function: _Function, /, *args: Any, **kwargs: Any) -> Any:
        record: dict[str, Any] = {"args": None, "result": None, "raised": True}
        (self.first_calls if len(self.first_calls) < _RECORDED_CALL_COUNT else self.last_calls).append(record)
        with suppress(TypeError, ValueError):
            arguments = inspect.signature(function).bind(*args, **kwargs)
            if not arguments.kwargs:
                record["args"] = dict(enumerate(map(to_plain_data, arguments.args)))
        result = function(*args, **kwargs)
        record.update(result=to_plain_data(result), raised=False)
        return result

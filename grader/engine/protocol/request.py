"""The messages that the trusted process sends to a worker: one `WorkerSetup`, then any number of requests."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from grader.engine.protocol.codec import encode_frame
from grader.engine.protocol.instrumentation import Instrumentation, InstrumentationKind
from grader.engine.protocol.values import Call

DRIVERS_FILENAME = "<drivers>"  # The file name in the bytecode of drivers.py.
EXTENSION_KEY = "extension"  # Only the message of an `ExtensionRequest` has it.


class WorkerSetup(NamedTuple):
    files: dict[str, str]
    utils_bytecode: bytes  # The exercise's utils.py, compiled and marshalled. Empty if there is none.
    call_timeout_fraction: float  # The fraction of a request's timeout that one call may use.

    def encode(self) -> bytes:
        return encode_frame(
            {
                "files": self.files,
                "utils_bytecode": np.frombuffer(self.utils_bytecode, np.uint8),
                "call_timeout_fraction": self.call_timeout_fraction,
            }
        )

    @classmethod
    def from_message(cls, message: dict[str, Any]) -> Self:
        return cls(message["files"], message["utils_bytecode"].tobytes(), message["call_timeout_fraction"])


class EncodedRequest(NamedTuple):
    """A `CallRequest` that is encoded once and then sent to any number of workers."""

    frame: bytes
    call_count: int
    timeout_seconds: float


class DriverSpec(NamedTuple):
    name: str  # A function in drivers.py.
    bytecode: bytes  # drivers.py, compiled and marshalled.
    candidate_indices: dict[str, int]  # For each function in the part's `needs`, the candidate file to use.


class CallRequest(NamedTuple):
    """A request to call `function_name` once for each of `calls`, directly or through `driver`."""

    function_name: str
    calls: Sequence[Call]
    timeout_seconds: float
    candidate_index: int = 0  # Selects one of the files that define the function, in order of likelihood.
    stubbed_functions: Sequence[str] = ()  # These are replaced by functions that return NaN.
    preferred_paths: Sequence[str] = ()  # An import that could mean several files gets one of these.
    driver: DriverSpec | None = None
    instrumentation: Instrumentation | None = None

    def encode(self) -> EncodedRequest:
        message = {
            "function_name": self.function_name,
            "args": [call.args for call in self.calls],
            "kwargs": [call.kwargs for call in self.calls],
            "driver": self.driver and _serialize_driver(self.driver),
            "instrumentation": self.instrumentation and list(map(str, self.instrumentation)),
            "timeout_seconds": self.timeout_seconds,
            "candidate_index": self.candidate_index,
            "stubbed_functions": list(self.stubbed_functions),
            "preferred_paths": list(self.preferred_paths),
        }
        return EncodedRequest(encode_frame(message), len(self.calls), self.timeout_seconds)

    @classmethod
    def from_message(cls, message: dict[str, Any]) -> Self:
        return cls(
            function_name=message["function_name"],
            calls=list(map(Call, message["args"], message["kwargs"])),
            driver=message["driver"] and _parse_driver(message["driver"]),
            instrumentation=message["instrumentation"] and _parse_instrumentation(*message["instrumentation"]),
            timeout_seconds=message["timeout_seconds"],
            candidate_index=message["candidate_index"],
            stubbed_functions=message["stubbed_functions"],
            preferred_paths=message["preferred_paths"],
        )


def _parse_instrumentation(kind: str, function_name: str) -> Instrumentation:
    return Instrumentation(InstrumentationKind(kind), function_name)


class ExtensionRequest(NamedTuple):
    """A request to call a function of the grader that few workers need, and that no worker imports in advance."""

    function_path: str  # Such as "package.module:function".
    arguments: dict[str, Any]
    modules: bytes = b""  # A marshalled dict of module name -> code, because the sandbox hides the package's files.

    def encode(self) -> bytes:
        modules = np.frombuffer(self.modules, np.uint8)
        return encode_frame({EXTENSION_KEY: self.function_path, "arguments": self.arguments, "modules": modules})

    @classmethod
    def from_message(cls, message: dict[str, Any]) -> Self:
        return cls(message[EXTENSION_KEY], message["arguments"], message["modules"].tobytes())


def _serialize_driver(driver: DriverSpec) -> dict[str, Any]:
    bytecode = np.frombuffer(driver.bytecode, np.uint8)
    return {"name": driver.name, "bytecode": bytecode, "candidate_indices": driver.candidate_indices}


def _parse_driver(record: dict[str, Any]) -> DriverSpec:
    return DriverSpec(record["name"], record["bytecode"].tobytes(), record["candidate_indices"])

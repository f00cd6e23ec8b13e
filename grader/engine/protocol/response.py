"""The messages that a worker sends. Student code can forge any of them, so parsing validates and escapes each field."""

from collections.abc import Container, Sequence
from enum import StrEnum, auto
from typing import Any, NamedTuple

from grader.common.escaping import escape_control_characters, escape_to_single_line
from grader.engine.protocol.limits import (
    MAX_CAPTURED_CHARACTERS,
    MAX_MESSAGE_CHARACTERS,
    MAX_STACK_FRAMES,
    PRELOADABLE_MODULES,
)
from grader.engine.protocol.values import PlainData, normalize_result

READY_MESSAGE = "ready"
HEARTBEAT_MESSAGE = "heartbeat"  # Sent when a call completes or a library is being imported.
_MAX_LIST_LENGTH = 10_000
_MAX_NAME_CHARACTERS = 100
_MAX_PATH_CHARACTERS = 999
_MAX_LINE_NUMBER = 10**7
_MAX_ARRAY_SHAPES = 100
_MAX_ARGUMENT_COUNT = 20
_MAX_BASE_CLASSES = 20


class ErrorKind(StrEnum):
    EXCEPTION = auto()
    TIMEOUT = auto()
    OUTPUT_LIMIT = auto()  # A timeout in a call that was printing continuously.
    RESOURCE_LIMIT = auto()
    CRASH = auto()


def list_base_names(exception: BaseException) -> tuple[str, ...]:
    return tuple(base.__name__ for base in type(exception).__mro__[1:-1])


class OsExit(SystemExit):
    """Raised in a worker in place of `os._exit`, so that the feedback can name the line that called it."""


class StackFrame(NamedTuple):
    path: str
    line_number: int
    function_name: str  # The top-level function or class that contains the line.


class CallError(NamedTuple):
    kind: ErrorKind
    message: str = ""
    exception_name: str = ""  # The name of the exception's class, if `kind` is EXCEPTION.
    frames: tuple[StackFrame, ...] = ()  # Only the student's frames, innermost last.
    array_shapes: tuple[tuple[str, str], ...] = ()  # The name and shape of each array in the innermost frame.
    base_names: tuple[str, ...] = ()  # The names of the exception's base classes.
    driver_line_number: int = 0  # The innermost line of drivers.py in the traceback, or 0.

    @property
    def ends_worker(self) -> bool:
        return self.kind != ErrorKind.EXCEPTION

    @property
    def is_timeout(self) -> bool:
        return self.kind in (ErrorKind.TIMEOUT, ErrorKind.OUTPUT_LIMIT)

    def is_exception(self, *exception_types: type[BaseException]) -> bool:
        return any(self.exception_name == exception_type.__name__ for exception_type in exception_types)

    def has_same_type(self, other: CallError) -> bool:
        return self.kind == other.kind and self.exception_name == other.exception_name


type Outcome = PlainData | CallError


class CallResponse(NamedTuple):
    candidate_files: tuple[str, ...] = ()  # The file that was called, then the later files that define the function.
    outcomes: tuple[Outcome, ...] = ()  # One for each call, or none if the function is not defined.
    fatal_error: CallError | None = None  # The error that prevented the calls from completing.
    load_error: CallError | None = None  # The first error in a top-level statement, which was skipped.
    reachable_functions: frozenset[tuple[str, str]] = frozenset()  # The path and name of each function it may call.
    mutated_argument_indices: frozenset[int] = frozenset()
    captured_output: str = ""
    imported_modules: frozenset[str] = frozenset()  # Those of PRELOADABLE_MODULES that are now imported.


def serialize_response(response: CallResponse) -> dict[str, Any]:
    return {
        "candidate_files": list(response.candidate_files),
        "outcomes": serialize_outcomes(response.outcomes),
        "fatal_error": _serialize_error(response.fatal_error),
        "load_error": _serialize_error(response.load_error),
        "reachable_functions": list(map(list, response.reachable_functions)),
        "mutated_argument_indices": list(response.mutated_argument_indices),
        "captured_output": response.captured_output,
        "imported_modules": list(response.imported_modules),
    }


def parse_response(message: Any, call_count: int, known_paths: Container[str]) -> CallResponse:
    """Raise ValueError unless `message` is a valid response to `call_count` calls."""

    def get_list(key: str) -> list[Any]:
        return _require_list(message[key])

    def get_error(key: str) -> CallError | None:
        return None if message[key] is None else _parse_error(message[key], known_paths)

    try:
        if len(_require_list(message["outcomes"]["results"])) not in (0, call_count):
            raise ValueError(f"expected {call_count} outcomes")
        return CallResponse(
            candidate_files=tuple(dict.fromkeys(path for path in get_list("candidate_files") if path in known_paths)),
            outcomes=parse_outcomes(message["outcomes"], known_paths),
            fatal_error=get_error("fatal_error"),
            load_error=get_error("load_error"),
            reachable_functions=frozenset(
                (_parse_text(path, _MAX_PATH_CHARACTERS), _parse_text(name))
                for path, name in get_list("reachable_functions")
            ),
            mutated_argument_indices=frozenset(map(int, get_list("mutated_argument_indices")[:_MAX_ARGUMENT_COUNT])),
            captured_output=escape_control_characters(
                str.strip(message["captured_output"][:MAX_CAPTURED_CHARACTERS], "\n")
            ),
            imported_modules=PRELOADABLE_MODULES.intersection(get_list("imported_modules")),
        )
    except (LookupError, TypeError, AttributeError, OverflowError) as error:
        raise ValueError(f"invalid response: {error}") from None


def serialize_outcomes(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    return {
        "results": [None if isinstance(outcome, CallError) else outcome for outcome in outcomes],
        "errors": [_serialize_error(outcome) if isinstance(outcome, CallError) else None for outcome in outcomes],
    }


def parse_outcomes(record: Any, known_paths: Container[str] = ()) -> tuple[Outcome, ...]:
    return tuple(
        normalize_result(result) if error is None else _parse_error(error, known_paths)
        for result, error in zip(_require_list(record["results"]), _require_list(record["errors"]), strict=True)
    )


def _serialize_error(error: CallError | None) -> dict[str, Any] | None:
    if error is None:
        return None
    return {
        "kind": str(error.kind),
        "message": error.message,
        "exception_name": error.exception_name,
        "frames": [[frame.path, frame.line_number, frame.function_name] for frame in error.frames],
        "array_shapes": list(map(list, error.array_shapes)),
        "base_names": list(error.base_names),
        "driver_line_number": error.driver_line_number,
    }


def _parse_error(record: Any, known_paths: Container[str]) -> CallError:
    frames = (
        StackFrame(path, int(line_number), _parse_text(function_name))
        for path, line_number, function_name in _require_list(record["frames"])[-MAX_STACK_FRAMES:]
    )
    array_shapes = _require_list(record["array_shapes"])[:_MAX_ARRAY_SHAPES]
    return CallError(
        kind=ErrorKind(_parse_text(record["kind"])),
        message=_parse_text(record["message"], MAX_MESSAGE_CHARACTERS),
        exception_name=_parse_text(record["exception_name"]),
        frames=tuple(f for f in frames if f.path in known_paths and 0 < f.line_number < _MAX_LINE_NUMBER),
        array_shapes=tuple((_parse_text(name), _parse_text(shape)) for name, shape in array_shapes),
        base_names=tuple(map(_parse_text, _require_list(record["base_names"])[:_MAX_BASE_CLASSES])),
        driver_line_number=min(max(int(record["driver_line_number"]), 0), _MAX_LINE_NUMBER),
    )


def _parse_text(value: Any, max_length: int = _MAX_NAME_CHARACTERS) -> str:
    return escape_to_single_line(str.strip(value[:max_length]))


def _require_list(value: object) -> list[Any]:
    if type(value) is not list or len(value) > _MAX_LIST_LENGTH:
        raise TypeError(f"expected a list of at most {_MAX_LIST_LENGTH} items")
    return value

"""Changes to how a worker runs a request, with which a diagnosis tests a hypothesis. No verdict uses them."""

from enum import StrEnum, auto
from typing import NamedTuple


class InstrumentationKind(StrEnum):
    # Each outcome becomes {"calls": [{"args": {index: value}, "result": value, "raised": bool}]}.
    RECORD_CALLS = auto()
    FLATTEN_RESULTS = auto()  # The axes of length 1 are removed from each array that the function returns.
    RAISE_FLOAT_ERRORS = auto()  # An operation that produces NaN or infinity raises FloatingPointError.


class Instrumentation(NamedTuple):
    kind: InstrumentationKind
    function_name: str = ""  # The student's function whose calls are recorded or changed.

"""The watchdog's evidence for a timeout. The worker keeps running unless the trusted process accepts it."""

from typing import Any, NamedTuple, Self

from grader.engine.protocol.limits import MAX_STACK_FRAMES

MIN_STALL_SECONDS = 0.1  # Shorter stalls are not reported.


class HangLimits(NamedTuple):
    """How long a stall may last in one group of cases."""

    timeout_seconds: float
    is_overridden: bool  # Whether the author set `Part.seconds`. Then only a known hang in a callee ends early.


class Stall(NamedTuple):
    """A function invocation or a `while` loop, in the student's code, that the current call has not left."""

    path: str
    line_number: int  # Where the function or the loop starts.
    seconds: float
    is_unbounded_loop: bool
    is_in_callee: bool  # As opposed to the graded function itself.


class TimeoutReport(NamedTuple):
    is_over_limit: bool  # Whether the watchdog's count exceeds the timeout of the request or of the call.
    stalls: list[Stall]  # Outermost first.
    serialized_response: Any  # The response to use if the worker is stopped now.

    def to_message(self) -> list[Any]:
        """A list, which distinguishes it from a response."""
        return [self.is_over_limit, list(map(list, self.stalls[:MAX_STACK_FRAMES])), self.serialized_response]

    @classmethod
    def from_message(cls, message: list[Any]) -> Self:
        """Raise ValueError if `message` is invalid."""
        match message:
            case [bool(is_over_limit), list(stalls), serialized_response] if len(stalls) <= MAX_STACK_FRAMES:
                return cls(is_over_limit, list(map(_parse_stall, stalls)), serialized_response)
        raise ValueError("invalid timeout report")


def _parse_stall(fields: Any) -> Stall:
    match fields:
        case [str(), int(), float(), bool(), bool()]:
            return Stall(*fields)
    raise ValueError("invalid stall")

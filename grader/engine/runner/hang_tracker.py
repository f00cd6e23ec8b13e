"""The decision that a stalled call is a hang, long before its timeout. docs/security.md gives the rules."""

from collections.abc import Callable

from grader.engine.protocol.limits import MIN_HANG_SECONDS
from grader.engine.protocol.timeout_report import HangLimits, Stall

_KNOWN_HANG_FRACTION = 0.1  # Of the hang timeout, for code that has already hung in this submission.
_STUCK_FRACTION = 0.9  # Of the longest stall. A shorter one is in code that does return.


# Called only after a stall, because it may have to time the reference.
type HangLimitsGetter = Callable[[], HangLimits]


class HangTracker:
    """Remembers where one submission has hung."""

    def __init__(self) -> None:
        self._known_locations: set[tuple[str, int]] = set()

    def is_hang(self, stalls: list[Stall], limits: HangLimits, request_seconds: float) -> bool:
        """`request_seconds` is from the trusted clock, since the watchdog may mistake waiting for a core for sleep."""
        for stall in stalls:
            is_known = (stall.path, stall.line_number) in self._known_locations
            if is_known and (stall.is_in_callee or not limits.is_overridden):
                timeout_seconds = limits.timeout_seconds * _KNOWN_HANG_FRACTION
            elif stall.is_unbounded_loop and not limits.is_overridden:
                timeout_seconds = limits.timeout_seconds
            else:
                continue
            if min(stall.seconds, request_seconds) >= timeout_seconds:
                return True
        return False

    def record_timeout(self, stalls: list[Stall]) -> None:
        """Remember the innermost scope that the call was stuck in. Slow code that made progress has none."""
        longest_seconds = max((stall.seconds for stall in stalls), default=0)
        if longest_seconds >= MIN_HANG_SECONDS:
            stuck_stalls = [stall for stall in stalls if stall.seconds >= longest_seconds * _STUCK_FRACTION]
            self._known_locations.add((stuck_stalls[-1].path, stuck_stalls[-1].line_number))

"""Per-student submission rate limits. They are counted in the gradebook, so they hold across servers and restarts."""

import math
from typing import NamedTuple

from sqlalchemy import Connection

from grader.classroom.gradebook.attempts import NewAttempt
from grader.classroom.gradebook.queue import list_recently_enqueued
from grader.common.formatting import format_count
from grader.errors import GraderError


class RateLimit(NamedTuple):
    max_attempts: int
    window_seconds: int
    window_description: str


RATE_LIMITS = (
    RateLimit(max_attempts=1000, window_seconds=86400, window_description="a day"),
    RateLimit(max_attempts=100, window_seconds=600, window_description="10 minutes"),
)


class RateLimitError(GraderError):
    def __init__(self, limit: RateLimit, retry_after_seconds: int) -> None:
        delay = format_count(math.ceil(retry_after_seconds / 60), "minute")
        super().__init__(
            f"You have reached the rate limit of {limit.max_attempts:,} submissions in {limit.window_description}. "
            f"Try again in {delay}."
        )
        self.retry_after_seconds = retry_after_seconds


def check_rate_limits(connection: Connection, attempt: NewAttempt) -> None:
    """Raise RateLimitError if `attempt` exceeds one of RATE_LIMITS. A retry of a stored attempt never does."""
    max_attempts = max(limit.max_attempts for limit in RATE_LIMITS)
    recent_attempts = list_recently_enqueued(connection, attempt.student_id, limit=max_attempts)
    if any(recent.idempotency_key == attempt.idempotency_key for recent in recent_attempts):
        return
    for limit in RATE_LIMITS:
        if len(recent_attempts) < limit.max_attempts:
            continue
        window_end = recent_attempts[limit.max_attempts - 1].received_at + limit.window_seconds
        if window_end > attempt.received_at:
            raise RateLimitError(limit, retry_after_seconds=math.ceil(window_end - attempt.received_at))

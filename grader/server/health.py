"""The health check, for load balancers and monitoring. It needs no sign-in, so it never writes or takes a lock."""

import asyncio
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter
from starlette.exceptions import HTTPException

from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.queue import count_pending_attempts
from grader.server.authorization import ALLOW_ANYONE
from grader.server.context import ContextDependency

router = APIRouter()
_QUERY_TIMEOUT_SECONDS = 5


@router.get("/health", dependencies=[ALLOW_ANYONE])
async def check_health(context: ContextDependency) -> dict[str, Any]:
    """Return status 200 and the queue length if the server can accept and grade submissions, and 503 otherwise."""
    if outage := context.dispatcher.describe_outage():
        raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, outage)
    try:
        async with asyncio.timeout(_QUERY_TIMEOUT_SECONDS):
            # Not the request thread pool, whose threads may all be waiting for the write lock.
            return {"status": "ok", "waiting": await asyncio.to_thread(_get_queue_length, context.gradebook)}
    except TimeoutError:
        raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, "The gradebook does not respond.") from None


def _get_queue_length(gradebook: Gradebook) -> int:
    with gradebook.read() as connection:
        return count_pending_attempts(connection)

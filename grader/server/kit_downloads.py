"""The class kit with the open exercises: for a browser, and for `python submit.py --update`."""

import asyncio
import time
from collections.abc import AsyncIterator
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from grader.classroom.assignments import list_open_exercises
from grader.course.catalog import Exercise
from grader.distribution.kit import KitOptions
from grader.distribution.kit_cache import KitCache
from grader.learner.server_address import validate_server_url
from grader.server.authorization import ALLOW_SIGNED_IN, ALLOW_TOKEN_HOLDER
from grader.server.context import AppContext, ContextDependency

_CHUNK_BYTES = 1 << 16

WithNotebooks = Annotated[bool, Query(alias="notebooks", description="Add a starter notebook to each exercise.")]


def create_kit_router() -> APIRouter:
    router, cache = APIRouter(), KitCache()
    cache_lock = asyncio.Lock()  # The requests that wait for a build must not occupy the thread pool.

    @router.get("/kit.zip", dependencies=[ALLOW_SIGNED_IN], include_in_schema=False)
    @router.get("/api/v1/kit", dependencies=[ALLOW_TOKEN_HOLDER], response_class=Response)
    async def download_kit(
        request: Request, context: ContextDependency, *, has_notebooks: WithNotebooks = False
    ) -> Response:
        """Get the kit as a zip, or status 304 if `If-None-Match` has the quoted `id` of its `kit.json`."""
        server_url = validate_server_url(str(request.base_url))
        options = KitOptions(server_url, context.kit_certificate, has_notebooks=has_notebooks)
        exercises = await run_in_threadpool(_list_open_exercises_or_404, context)
        async with cache_lock:
            archive = await run_in_threadpool(cache.get_archive, exercises, options)
        if archive is None:
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, "The kit cannot be built. Tell your instructor.")
        headers = {"ETag": f'"{archive.kit_id}"'}
        if request.headers.get("If-None-Match", "").removeprefix("W/") == headers["ETag"]:
            return Response(status_code=HTTPStatus.NOT_MODIFIED, headers=headers)
        headers["Content-Length"] = str(len(archive.contents))
        headers["Content-Disposition"] = 'attachment; filename="kit.zip"'
        return StreamingResponse(_iterate_chunks(archive.contents), headers=headers, media_type="application/zip")

    return router


def _list_open_exercises_or_404(context: AppContext) -> list[Exercise]:
    with context.gradebook.read() as connection:
        if exercises := list_open_exercises(connection, context.exercises, time.time()):
            return exercises
    raise HTTPException(HTTPStatus.NOT_FOUND, "No exercise is open yet, so there is no kit.")


async def _iterate_chunks(contents: bytes) -> AsyncIterator[bytes]:
    """Each slow connection then buffers a chunk, instead of its own copy of `contents`."""
    for offset in range(0, len(contents), _CHUNK_BYTES):
        yield contents[offset : offset + _CHUNK_BYTES]

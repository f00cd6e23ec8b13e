"""Read a request body into memory, with a size limit and a timeout. Every route reads its body through this."""

import asyncio
from http import HTTPStatus

from fastapi import Request
from starlette.exceptions import HTTPException

BODY_TIMEOUT_SECONDS = 300


async def read_body(request: Request, max_bytes: int) -> bytes:
    _check_size(int(request.headers.get("content-length", 0)), max_bytes)
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_TIMEOUT_SECONDS):
            async for chunk in request.stream():
                body += chunk
                _check_size(len(body), max_bytes)
    except TimeoutError:
        message = f"The upload timed out after {BODY_TIMEOUT_SECONDS // 60} minutes. Try again."
        raise HTTPException(HTTPStatus.REQUEST_TIMEOUT, message) from None
    return bytes(body)


def _check_size(byte_count: int, max_bytes: int) -> None:
    if byte_count > max_bytes:
        limit = f"{max_bytes // 10**6} MB" if max_bytes >= 10**6 else f"{max_bytes // 1000} kB"
        message = f"The request is over the limit of {limit}. Send only the files that the exercise needs."
        raise HTTPException(HTTPStatus.CONTENT_TOO_LARGE, message)

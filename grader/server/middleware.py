"""ASGI middleware that applies to every response, including those for unhandled exceptions."""

import logging
import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grader.common.escaping import escape_to_single_line

logger = logging.getLogger(__name__)
_MAX_LOGGED_PATH_LENGTH = 200
_CONTENT_SECURITY_POLICY = (
    b"default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_SECURITY_HEADERS = [
    (b"content-security-policy", _CONTENT_SECURITY_POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


class SecurityHeadersMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                # The LTI pages that an LMS may frame set their own policy.
                own_names = {name for name, _ in message["headers"]} & {b"content-security-policy"}
                added_headers = [(name, value) for name, value in _SECURITY_HEADERS if name not in own_names]
                message["headers"] = [*message["headers"], *added_headers]
            await send(message)

        await self._app(scope, receive, send_with_headers)


class AccessLogMiddleware:
    """Log each request without its query string, headers or body, which can contain secrets."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start_time = time.perf_counter()

        async def log_and_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                client_host = scope["client"][0] if scope.get("client") else "-"
                line = f"{client_host} {scope['method']} {scope['path'][:_MAX_LOGGED_PATH_LENGTH]} {message['status']}"
                logger.info("%s %.0f ms", escape_to_single_line(line), 1000 * (time.perf_counter() - start_time))
            await send(message)

        await self._app(scope, receive, log_and_send)

"""Bind the listening socket, and serve the application on it with Uvicorn."""

import asyncio
import gc
import socket
import ssl
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import override
lazy import resource

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from grader.errors import GraderError

HEADER_TIMEOUT_SECONDS = 20.0
_LISTEN_BACKLOG = 4096


class _ProtocolWithHeaderTimeout(H11Protocol):
    """Closes a connection that sends no complete request headers in HEADER_TIMEOUT_SECONDS.

    Uvicorn's own timer starts only after a response, and any byte cancels it. An unfinished TLS handshake never reaches
    this class: asyncio aborts it after 60 seconds.
    """

    _header_timer: asyncio.TimerHandle | None = None

    @override
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._restart_header_timer()

    @override
    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._restart_header_timer()

    @override
    def connection_lost(self, exc: Exception | None) -> None:
        self._cancel_header_timer()
        super().connection_lost(exc)

    def _restart_header_timer(self) -> None:
        self._cancel_header_timer()
        self._header_timer = self.loop.call_later(HEADER_TIMEOUT_SECONDS, self._close_unless_handling_request)

    def _cancel_header_timer(self) -> None:
        if self._header_timer:
            self._header_timer.cancel()

    def _close_unless_handling_request(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.close()


class _ServerWithShutdownHook(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, on_shutdown: Callable[[], None]) -> None:
        super().__init__(config)
        self._on_shutdown = on_shutdown

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._on_shutdown()
        await super().shutdown(sockets)


def validate_certificate(certificate_path: Path, key_path: Path) -> None:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate_path, key_path, password="")
    except ssl.SSLError:
        raise GraderError(
            f"{certificate_path} and {key_path} must be a PEM certificate and its key, without a passphrase."
        ) from None


def bind_socket(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        server_socket = socket.create_server((host, port), family=family, backlog=_LISTEN_BACKLOG)
    except (OSError, TypeError) as error:
        # create_server appends "(while attempting to bind on address ...)", which would repeat the host and port.
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise GraderError(f"Cannot listen on {host}, port {port}: {reason}. Choose another --host or --port.") from None
    # Nagle's algorithm would delay each response body until the headers are acknowledged.
    server_socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return server_socket


def run_server(
    app: ASGIApp,
    server_socket: socket.socket,
    *,
    certificate_path: Path | None,
    key_path: Path | None,
    on_shutdown: Callable[[], None],
) -> None:
    """Serve until SIGINT or SIGTERM. `on_shutdown` is called before the server waits for open requests to finish."""
    _raise_open_file_limit()
    config = uvicorn.Config(
        app,
        ssl_certfile=certificate_path,
        ssl_keyfile=key_path,
        backlog=_LISTEN_BACKLOG,
        lifespan="off",
        http=_ProtocolWithHeaderTimeout,
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    gc.freeze()  # Otherwise a large page triggers a collection that traverses every loaded library.
    _ServerWithShutdownHook(config, on_shutdown).run([server_socket])


def _raise_open_file_limit() -> None:
    """Raise the soft limit to the hard limit, because a whole class may be connected at once."""
    if sys.platform != "win32":
        with suppress(ValueError, OSError):
            _, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard_limit, hard_limit))

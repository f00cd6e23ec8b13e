"""Connections that never finish a request are closed, and slow responses are not."""

import select
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest

from tests.support.certificates import create_certificate

SERVER_SOURCE = """
import asyncio, sys
from starlette.responses import Response
from grader.server import listener

listener.HEADER_TIMEOUT_SECONDS = asyncio.constants.SSL_HANDSHAKE_TIMEOUT = 0.3

async def app(scope, receive, send):
    await asyncio.sleep(0.7 if scope["path"] == "/slow" else 0)
    await Response(status_code=204)(scope, receive, send)

server_socket = listener.bind_socket("127.0.0.1", 0)
print(server_socket.getsockname()[1], flush=True)
certificate_path, key_path = sys.argv[1:] or [None, None]
listener.run_server(app, server_socket, certificate_path=certificate_path, key_path=key_path, on_shutdown=list)
"""
PARTIAL_REQUEST = b"GET / HTTP/1.1\r\nHost: class\r\n"


@contextmanager
def start_listener(*certificate_and_key_paths):
    command = [sys.executable, "-c", SERVER_SOURCE, *certificate_and_key_paths]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield "127.0.0.1", int(process.stdout.readline())
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def address():
    with start_listener() as address:
        yield address


def read_until_closed(connection):
    received = b""
    with suppress(ConnectionResetError):
        while data := connection.recv(4096):
            received += data
    return received


@pytest.mark.parametrize("data", [b"", PARTIAL_REQUEST], ids=["nothing", "partial"])
def test_unfinished_headers_close_the_connection(address, data):
    with socket.create_connection(address, timeout=15) as connection:
        connection.sendall(data)
        assert read_until_closed(connection) == b""


def test_trickled_headers_of_a_second_request_close_the_connection(address):
    with socket.create_connection(address, timeout=15) as connection:
        connection.sendall(PARTIAL_REQUEST + b"\r\n")
        assert connection.recv(4096).startswith(b"HTTP/1.1 204")
        connection.sendall(PARTIAL_REQUEST + b"Padding: ")
        for _ in range(200):
            if select.select([connection], [], [], 0.05)[0]:
                break
            connection.sendall(b"x")
        else:
            pytest.fail("the connection stayed open")
        assert read_until_closed(connection) == b""


def test_response_may_take_longer_than_the_header_timeout(address):
    with socket.create_connection(address, timeout=15) as connection:
        connection.sendall(b"GET /slow HTTP/1.1\r\nHost: class\r\n\r\n")
        assert read_until_closed(connection).startswith(b"HTTP/1.1 204")


def test_unfinished_tls_handshake_closes_the_connection(tmp_path):
    with (
        start_listener(*create_certificate(tmp_path)) as address,
        socket.create_connection(address, timeout=15) as connection,
    ):
        connection.sendall(b"\x16\x03\x01")
        assert read_until_closed(connection) == b""

"""PostgreSQL's connection settings, and a write lock that a paused or unreachable process cannot keep."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import sqlalchemy as sa
from sqlalchemy import Connection
lazy import psycopg

from grader.errors import GraderError

IDLE_TIMEOUT_SECONDS = 15.0  # A writer that sends nothing for this long loses the lock, and is rolled back.
MAX_TRANSACTION_SECONDS = 1800.0
_HEARTBEATS_PER_TIMEOUT = 5
_ADVISORY_LOCK_ID = 0x67726164  # Arbitrary, but it must be the same in every process and release.
_DEFAULT_PARAMETERS = {
    "connect_timeout": "10",
    "client_encoding": "utf8",  # The default is the database's, and for SQL_ASCII the driver returns bytes.
    # Without these, a query to a host that has disappeared waits for hours.
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "4",
    "tcp_user_timeout": "30000",
}
_TERMINATE_STALLED_WRITER = sa.text(
    "SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid) "
    "WHERE locktype = 'advisory' AND classid = 0 AND objid = :lock_id AND granted AND datname = current_database() "
    "AND wait_event_type = 'Client' AND extract(epoch FROM clock_timestamp() - state_change) > :idle_seconds"
)


def create_engine(database_url: str, pool_timeout_seconds: float) -> sa.Engine:
    with suppress(sa.exc.ArgumentError, ValueError):
        url = sa.make_url(database_url)
        if url.get_backend_name() in ("postgresql", "postgres"):
            url = url.set(drivername="postgresql+psycopg", query={**_DEFAULT_PARAMETERS, **url.query})
            return sa.create_engine(url, pool_pre_ping=True, pool_timeout=pool_timeout_seconds)
    raise GraderError("--db takes a file path, or a URL such as postgresql://user:password@host/name.")


def require_unicode_support(connection: Connection, gradebook_name: str) -> None:
    encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
    if encoding not in ("UTF8", "SQL_ASCII"):  # SQL_ASCII stores the client's bytes unchanged.
        raise GraderError(
            f"{gradebook_name} has the encoding {encoding}, which cannot store every name and submission. "
            "Create the database with `createdb -E UTF8 -T template0 NAME`."
        )


def begin_read(connection: Connection, lock_timeout_seconds: float) -> None:
    timeout_statements = _format_timeout_statements(lock_timeout_seconds, MAX_TRANSACTION_SECONDS)
    connection.exec_driver_sql(f"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; {timeout_statements}")


@contextmanager
def lock_for_writing(connection: Connection, lock_timeout_seconds: float) -> Iterator[None]:
    """Acquire the lock that serializes writers. It is released when the transaction ends, after this block."""
    timeout_statements = _format_timeout_statements(lock_timeout_seconds, IDLE_TIMEOUT_SECONDS)
    statement = f"{timeout_statements}; SELECT pg_advisory_xact_lock({_ADVISORY_LOCK_ID})"
    try:
        connection.exec_driver_sql(statement)
    except sa.exc.OperationalError as error:
        if not isinstance(error.orig, psycopg.errors.LockNotAvailable) or not _terminate_stalled_writer(connection):
            raise
        connection.exec_driver_sql(statement)

    stop_event = threading.Event()
    driver_connection = connection.connection.driver_connection
    heartbeat_thread = threading.Thread(target=_send_heartbeats, args=[driver_connection, stop_event], daemon=True)
    heartbeat_thread.start()
    try:
        yield
    finally:
        stop_event.set()
        heartbeat_thread.join()


def _format_timeout_statements(lock_timeout_seconds: float, idle_timeout_seconds: float) -> str:
    lock_timeout_ms = max(1, math.ceil(1000 * lock_timeout_seconds))  # 0 would disable the timeout.
    return (
        f"SET LOCAL lock_timeout = {lock_timeout_ms}; "
        f"SET LOCAL idle_in_transaction_session_timeout = {math.ceil(1000 * idle_timeout_seconds)}"
    )


def _terminate_stalled_writer(connection: Connection) -> bool:
    """End the session that holds the lock if it has stalled, and return whether it had.

    PostgreSQL's idle timeout misses a client that is paused in the middle of a pipeline or of a large result.
    """
    connection.rollback()
    parameters = {"lock_id": _ADVISORY_LOCK_ID, "idle_seconds": IDLE_TIMEOUT_SECONDS}
    return bool(connection.scalar(_TERMINATE_STALLED_WRITER, parameters))


def _send_heartbeats(driver_connection: psycopg.Connection, stop_event: threading.Event) -> None:
    """Keep a transaction alive while its process computes between statements, up to MAX_TRANSACTION_SECONDS."""
    deadline = time.monotonic() + MAX_TRANSACTION_SECONDS
    while not stop_event.wait(IDLE_TIMEOUT_SECONDS / _HEARTBEATS_PER_TIMEOUT) and time.monotonic() < deadline:
        with suppress(psycopg.Error):  # The transaction's next statement reports the failure.
            driver_connection.execute("SELECT 1", prepare=False)

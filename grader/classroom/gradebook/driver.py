"""Access to a gradebook through the database's own driver, which loads much faster than SQLAlchemy."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

lazy import psycopg

from grader.classroom.gradebook.database_url import get_sqlite_path
from grader.errors import DatabaseError

_CONNECT_TIMEOUT_SECONDS = 10


def peek_setting(database_url: str, name: str) -> str | None:
    """Return the setting `name`, or None on any failure, which `Gradebook` reports. No connection stays open."""
    if path := get_sqlite_path(database_url):
        try:
            with closing(_connect_for_reading(path)) as connection:
                row = connection.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        except sqlite3.Error:
            return None
    else:
        url = f"postgresql://{database_url.partition('://')[2]}"
        try:
            with psycopg.connect(url, connect_timeout=_CONNECT_TIMEOUT_SECONDS) as server_connection:
                row = server_connection.execute("SELECT value FROM settings WHERE name = %s", [name]).fetchone()
        except psycopg.Error:
            return None
    return row[0] if row else None


def is_read_only(path: Path) -> bool:
    """Return whether the SQLite file at `path` exists, and it or its -wal file cannot be written."""
    return path.is_file() and not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK))


def copy_database(path: Path, directory: Path) -> Path:
    """Copy a consistent snapshot of the SQLite file at `path` into `directory`, and return the copy's path."""
    copy_path = directory / path.name
    try:
        with closing(_connect_for_reading(path)) as source, closing(sqlite3.connect(copy_path)) as destination:
            source.backup(destination)
    except sqlite3.Error as error:
        raise DatabaseError(f"The read-only gradebook {path} cannot be read: {error}. Check --db.") from error
    return copy_path


def _connect_for_reading(path: Path) -> sqlite3.Connection:
    if not is_read_only(path):
        parameter = "mode=rw"  # A read-only connection would leave -wal and -shm files behind.
    elif Path(f"{path}-wal").exists():
        parameter = "mode=ro"
    else:
        parameter = "immutable=1"  # Otherwise SQLite tries to create the -wal file.
    return sqlite3.connect(f"{path.as_uri()}?{parameter}", uri=True)

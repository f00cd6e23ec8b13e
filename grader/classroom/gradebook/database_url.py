"""Parsing of the `--db` value. It imports no database library, so that workers can start before one is loaded."""

from pathlib import Path

_SQLITE_URL_PREFIX = "sqlite:///"


def get_sqlite_path(database_url: str) -> Path | None:
    """Return the path of the SQLite file, or None if `database_url` names a database server."""
    path = database_url.removeprefix(_SQLITE_URL_PREFIX)
    return None if "://" in path else Path(path).expanduser().resolve()


def list_database_files(database_url: str) -> list[Path]:
    """Return the SQLite file and its -wal and -shm files, which student code must not read."""
    path = get_sqlite_path(database_url)
    return [Path(f"{path}{suffix}") for suffix in ("", "-wal", "-shm")] if path else []

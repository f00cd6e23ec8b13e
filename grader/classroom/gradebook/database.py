"""Connections, transactions and migrations. The package's other modules are functions that take a connection."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import sqlalchemy as sa
from sqlalchemy import Connection
lazy from alembic import command
lazy from alembic.config import Config

from grader.classroom.gradebook import postgresql
from grader.classroom.gradebook.database_url import get_sqlite_path
from grader.classroom.gradebook.driver import copy_database, is_read_only
from grader.classroom.gradebook.schema import REVISIONS, VERSION_TABLE, metadata
from grader.errors import DatabaseError, GradebookNotFoundError, GraderError

LOCK_TIMEOUT_SECONDS = 60
_LOCK_RETRY_SECONDS = 0.05
_SQLITE_PRIMARY_CODE_MASK = 0xFF  # The low byte of an extended result code is its primary result code.
_LOCK_ADVICE = "Another process holds its write lock. Try again, or resume or stop that process if it is paused."
_DISK_ADVICE = "Free some space on its disk."
# By SQLite's primary result code, or PostgreSQL's SQLSTATE.
_ADVICE_BY_ERROR_CODE: dict[int | str | None, str] = {
    sqlite3.SQLITE_BUSY: _LOCK_ADVICE,
    sqlite3.SQLITE_FULL: _DISK_ADVICE,
    "55P03": _LOCK_ADVICE,
    "53100": _DISK_ADVICE,
    "25P03": "This process was paused in a transaction, which was rolled back. Try again.",
    "42501": (
        "The role in --db must own the database and its tables. Create it with `createdb -O ROLE NAME`, "
        "or have an administrator run `ALTER DATABASE NAME OWNER TO ROLE`."
    ),
}
_version_table = sa.Table(VERSION_TABLE, sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True))


class Gradebook:
    """An open SQLite or PostgreSQL gradebook. Threads may share it, and other processes may open the same database."""

    def __init__(self, database_url: str | os.PathLike[str], *, create: bool = False) -> None:
        database_url = os.fspath(database_url)
        self.sqlite_path = get_sqlite_path(database_url)
        self._is_read_only = False
        self._snapshot_directory: TemporaryDirectory[str] | None = None
        if path := self.sqlite_path:
            if is_read_only(path):  # Even reading needs a -shm file, and may need a migration.
                self._snapshot_directory = TemporaryDirectory(prefix="grader-")
                path = copy_database(path, Path(self._snapshot_directory.name))
            self.engine = _create_sqlite_engine(path, create=create)
            self.name = database_url
        else:
            self.engine = postgresql.create_engine(database_url, LOCK_TIMEOUT_SECONDS)
            self.name = self.engine.url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)
        try:
            self._prepare_schema(create=create)
            self._is_read_only = self._snapshot_directory is not None
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception_info: object) -> None:
        self.close()

    def close(self) -> None:
        self.engine.dispose()
        if self._snapshot_directory:
            self._snapshot_directory.cleanup()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Open a transaction that reads one snapshot and blocks no writer."""
        with self._open_connection() as connection:
            if self.sqlite_path:
                _begin_sqlite_transaction(connection, "BEGIN", LOCK_TIMEOUT_SECONDS)
            else:
                postgresql.begin_read(connection, LOCK_TIMEOUT_SECONDS)
            yield connection

    @contextmanager
    def write(self, lock_timeout_seconds: float = LOCK_TIMEOUT_SECONDS) -> Iterator[Connection]:
        """Open a transaction that is durable when the block ends. Writers are serialized, so its reads stay valid."""
        if self._is_read_only:
            raise DatabaseError(f"The gradebook {self.name} or its directory is read-only. Make both writable.")
        with self._open_connection() as connection:
            if self.sqlite_path:
                _begin_sqlite_transaction(connection, "BEGIN IMMEDIATE", lock_timeout_seconds)
                yield connection
            else:
                with postgresql.lock_for_writing(connection, lock_timeout_seconds):
                    yield connection
            connection.commit()

    @contextmanager
    def _open_connection(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except sa.exc.IntegrityError:
            raise
        except sa.exc.TimeoutError as error:
            raise DatabaseError(f"The gradebook {self.name} cannot be used: every connection is busy.") from error
        except sa.exc.DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            advice = _ADVICE_BY_ERROR_CODE.get(_get_error_code(error.orig), "Check --db.")
            raise DatabaseError(f"The gradebook {self.name} cannot be used: {cause}. {advice}") from error

    def _prepare_schema(self, *, create: bool) -> None:
        with self.read() as connection:
            revision = self._read_revision(connection)
        if revision is None and not create:
            raise _build_not_found_error(self.name)
        if self.sqlite_path:
            self._enable_write_ahead_log()
        if revision == REVISIONS[-1]:
            return
        with self.write() as connection:
            if self._read_revision(connection):  # Another process may have created the schema since the first read.
                run_migrations(connection)
            else:  # Equivalent to running every migration, without the cost of importing Alembic.
                if not self.sqlite_path:
                    postgresql.require_unicode_support(connection, self.name)
                metadata.create_all(connection, checkfirst=False)
                _version_table.create(connection)
                connection.execute(_version_table.insert().values(version_num=REVISIONS[-1]))

    def _enable_write_ahead_log(self) -> None:
        # SQLite does not apply its busy timeout to this statement, so it is retried here.
        deadline = time.monotonic() + LOCK_TIMEOUT_SECONDS
        while time.monotonic() < deadline:
            with self._open_connection() as connection:
                try:
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                    return
                except sa.exc.OperationalError as error:
                    if _get_error_code(error.orig) not in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                        raise
            time.sleep(_LOCK_RETRY_SECONDS)

    def _read_revision(self, connection: Connection) -> str | None:
        """Return the schema revision, or None if the database has no gradebook yet."""
        table_names = set(sa.inspect(connection).get_table_names())
        if VERSION_TABLE not in table_names:
            # A PostgreSQL database may be shared with other programs, provided that no table name collides.
            conflicting_names = table_names if self.sqlite_path else table_names & set(metadata.tables)
            if conflicting_names:
                raise GraderError(f"{self.name} contains another program's tables. Pass a different gradebook to --db.")
            return None
        revision: str | None = connection.scalar(_version_table.select())
        if revision not in REVISIONS:
            raise GraderError(f"The gradebook {self.name} is from a later release. Upgrade the grader to open it.")
        return revision


def run_migrations(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    command.upgrade(config, "head")


def _begin_sqlite_transaction(connection: Connection, statement: str, lock_timeout_seconds: float) -> None:
    connection.exec_driver_sql(f"PRAGMA busy_timeout={round(1000 * lock_timeout_seconds)}")
    connection.exec_driver_sql(statement)


def _get_error_code(driver_error: BaseException | None) -> int | str | None:
    if extended_code := getattr(driver_error, "sqlite_errorcode", None):
        return int(extended_code) & _SQLITE_PRIMARY_CODE_MASK
    return getattr(driver_error, "sqlstate", None)


def _build_not_found_error(location: str | Path) -> GraderError:
    return GradebookNotFoundError(
        f"There is no gradebook at {location}. Pass an existing one to --db, or create one with `grader grade` or "
        "`grader roster import`."
    )


def _create_sqlite_engine(path: Path, *, create: bool) -> sa.Engine:
    if path.is_dir():
        raise GraderError(f"{path} is a directory. Pass a file name to --db, such as gradebook.db.")
    if create:
        with suppress(FileExistsError):  # SQLite gives its -wal and -shm files the same mode.
            path.touch(0o600, exist_ok=False)
    elif not path.exists():
        raise _build_not_found_error(path)

    def open_connection() -> sqlite3.Connection:
        # With isolation_level=None the driver issues no BEGIN, so `read` and `write` can issue their own.
        connection = sqlite3.connect(path, timeout=LOCK_TIMEOUT_SECONDS, isolation_level=None, check_same_thread=False)
        connection.execute("PRAGMA synchronous=FULL")
        connection.execute("PRAGMA foreign_keys=ON")
        return connection

    return sa.create_engine("sqlite://", creator=open_connection, poolclass=sa.QueuePool, max_overflow=-1)

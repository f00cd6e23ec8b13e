"""Lock timeouts, encodings and privileges, on a real PostgreSQL server."""

import time
import uuid

import psycopg
import pytest

from grader.classroom.gradebook import postgresql
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.settings import get_setting, set_setting
from grader.errors import DatabaseError, GraderError
from tests.support.outages import pause_writer


@pytest.fixture
def gradebook(postgres_url):
    with Gradebook(postgres_url, create=True) as gradebook:
        yield gradebook


def run_as_administrator(server_url, statement):
    with psycopg.connect(f"{server_url}/postgres", autocommit=True) as connection:
        connection.execute(statement)


def test_paused_writer_loses_the_lock_and_is_rolled_back(gradebook, postgres_url):
    with pause_writer(postgres_url, idle_timeout_seconds=1) as writer, gradebook.write(10) as connection:
        assert get_setting(connection, "paused") is None

    assert "DatabaseError" in writer.error_output


def test_waiter_terminates_a_stalled_writer_that_the_idle_timeout_misses(gradebook, postgres_url, monkeypatch):
    monkeypatch.setattr(postgresql, "IDLE_TIMEOUT_SECONDS", 0.4)

    with pause_writer(postgres_url), gradebook.write(0.5) as connection:
        assert get_setting(connection, "paused") is None


def test_long_transaction_survives_and_a_waiter_times_out(gradebook, monkeypatch):
    monkeypatch.setattr(postgresql, "IDLE_TIMEOUT_SECONDS", 0.5)

    with gradebook.write() as connection:
        set_setting(connection, "import", "complete")
        with pytest.raises(DatabaseError, match="holds its write lock"), gradebook.write(0.8):
            pass
        connection.exec_driver_sql("SELECT pg_sleep(0.6)")

    with gradebook.read() as connection:
        assert get_setting(connection, "import") == "complete"


def test_transaction_that_never_ends_loses_the_lock(gradebook, monkeypatch):
    monkeypatch.setattr(postgresql, "IDLE_TIMEOUT_SECONDS", 0.2)
    monkeypatch.setattr(postgresql, "MAX_TRANSACTION_SECONDS", 0.1)

    with pytest.raises(DatabaseError, match="rolled back"), gradebook.write():
        time.sleep(0.8)


def test_sql_ascii_database_stores_unicode(postgres_server_url):
    run_as_administrator(postgres_server_url, "CREATE DATABASE ascii_class ENCODING 'SQL_ASCII' TEMPLATE template0")

    with Gradebook(f"{postgres_server_url}/ascii_class", create=True) as gradebook, gradebook.write() as connection:
        set_setting(connection, "name", "Zoë 李")
        assert get_setting(connection, "name") == "Zoë 李"


def test_latin1_database_is_refused(postgres_server_url):
    run_as_administrator(postgres_server_url, "CREATE DATABASE latin_class ENCODING 'LATIN1' TEMPLATE template0")

    with pytest.raises(GraderError, match="LATIN1.*createdb -E UTF8"):
        Gradebook(f"{postgres_server_url}/latin_class", create=True)


def test_advice_for_a_database_of_another_role_works(postgres_server_url, postgres_url):
    role_name, database_name = f"role_{uuid.uuid4().hex}", postgres_url.rpartition("/")[2]
    run_as_administrator(postgres_server_url, f"CREATE ROLE {role_name} LOGIN")
    role_url = postgres_url.replace("grader@", f"{role_name}@")

    with pytest.raises(DatabaseError, match="permission denied for schema public.*createdb -O.*ALTER DATABASE"):
        Gradebook(role_url, create=True)

    run_as_administrator(postgres_server_url, f"ALTER DATABASE {database_name} OWNER TO {role_name}")
    Gradebook(role_url, create=True).close()

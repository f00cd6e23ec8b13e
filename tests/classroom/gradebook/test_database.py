import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from grader.classroom.gradebook import database, schema
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.settings import get_setting, set_setting
from grader.errors import DatabaseError, GraderError
from tests.support.gradebook import on_both_databases


@on_both_databases
def test_migrations_produce_the_declared_schema(connection):
    schema.metadata.drop_all(connection)
    connection.exec_driver_sql(f"DROP TABLE {schema.VERSION_TABLE}")

    database.run_migrations(connection)

    context = MigrationContext.configure(connection, opts={"version_table": schema.VERSION_TABLE})
    assert compare_metadata(context, schema.metadata) == []
    assert context.get_current_revision() == schema.REVISIONS[-1]


def test_revisions_list_every_migration():
    scripts = ScriptDirectory(Path(database.__file__).with_name("migrations"))
    assert [script.revision for script in scripts.walk_revisions()] == list(reversed(schema.REVISIONS))


def test_creating_a_gradebook_does_not_import_alembic(database_url):
    source = (
        "import sys\n"
        "from grader.classroom.gradebook.database import Gradebook\n"
        "Gradebook(sys.argv[1], create=True)\n"
        "print(*sys.modules)"
    )
    module_names = subprocess.check_output([sys.executable, "-c", source, database_url], text=True).split()
    assert "sqlalchemy" in module_names
    assert "alembic" not in module_names


def test_sqlite_files_are_private_and_synchronous(connection, tmp_path):
    set_setting(connection, "secret", "a")
    assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
    assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2
    assert [path.stat().st_mode & 0o777 for path in tmp_path.iterdir()] == [0o600] * 3


def test_enabling_write_ahead_log_waits_for_another_writer(database_url):
    with closing(sqlite3.connect(database_url, isolation_level=None, check_same_thread=False)) as other_connection:
        other_connection.execute("BEGIN IMMEDIATE")
        rollback_timer = threading.Timer(0.3, other_connection.rollback)
        rollback_timer.start()
        with Gradebook(database_url, create=True) as gradebook, gradebook.read() as connection:
            assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        rollback_timer.join()


@on_both_databases
def test_concurrent_creation_and_writes_lose_no_update(database_url):
    def increment_counter(increment_count):
        with Gradebook(database_url, create=True) as gradebook:
            for _ in range(increment_count):
                with gradebook.write() as connection:
                    set_setting(connection, "count", str(int(get_setting(connection, "count") or 0) + 1))

    with ThreadPoolExecutor(4) as executor:
        list(executor.map(increment_counter, [5] * 4))
    with Gradebook(database_url) as gradebook, gradebook.read() as connection:
        assert get_setting(connection, "count") == "20"


@on_both_databases
def test_missing_gradebook_is_rejected(database_url):
    with pytest.raises(GraderError, match="no gradebook"):
        Gradebook(database_url)


@on_both_databases
def test_unknown_revision_is_rejected(database_url):
    with Gradebook(database_url, create=True) as gradebook, gradebook.write() as connection:
        connection.exec_driver_sql(f"UPDATE {schema.VERSION_TABLE} SET version_num = '9999'")
    with pytest.raises(GraderError, match="later release"):
        Gradebook(database_url, create=True)


@pytest.mark.parametrize(
    ("filename", "expected_message"),
    [("other.db", "another program"), ("list.csv", "not a database"), ("", "is a directory")],
)
def test_unrelated_path_is_rejected_and_not_modified(tmp_path, filename, expected_message):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other_connection:
        other_connection.execute("CREATE TABLE assignment (id)")
    (tmp_path / "list.csv").write_text("id,name\n" * 100)
    original_contents = {path: path.read_bytes() for path in tmp_path.iterdir()}

    with pytest.raises(GraderError, match=expected_message):
        Gradebook(tmp_path / filename, create=True)

    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == original_contents


def test_connection_error_omits_the_password(tmp_path):
    with pytest.raises(DatabaseError, match="cannot be used") as error_info:
        Gradebook(f"postgresql://me:hunter2@/class?host={tmp_path}")
    assert "hunter2" not in str(error_info.value)

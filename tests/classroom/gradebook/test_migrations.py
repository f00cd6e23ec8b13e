"""The upgrade of a gradebook that release 1.0.0 wrote."""

import shutil
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
lazy import psycopg

from grader.classroom.gradebook import schema
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.events import list_events
from grader.classroom.gradebook.merge import import_roster, remove_student
from grader.classroom.gradebook.students import find_student, list_dropped_students
from tests.support.gradebook import make_roster_entry, on_both_databases

FIXTURES = Path(__file__).parents[2] / "released/fixtures"


@pytest.fixture
def upgraded_connection(database_url):
    if database_url.startswith("postgresql:"):
        with psycopg.connect(database_url) as connection:
            connection.execute((FIXTURES / "gradebook.postgresql.sql").read_text(encoding="utf-8"))
    else:
        shutil.copyfile(FIXTURES / "gradebook.sqlite3", database_url)
    with Gradebook(database_url) as gradebook, gradebook.write() as connection:
        yield connection


@on_both_databases
def test_upgrade_keeps_every_row_and_numbers_the_imports(upgraded_connection):
    def query_rows(statement):
        return [tuple(row) for row in upgraded_connection.exec_driver_sql(statement)]

    context = MigrationContext.configure(upgraded_connection, opts={"version_table": schema.VERSION_TABLE})
    assert compare_metadata(context, schema.metadata) == []
    assert query_rows("SELECT count(*) FROM students") == [(12,)]
    assert query_rows("SELECT count(*) FROM attempts WHERE voided_at IS NULL") == [(17,)]
    assert query_rows(
        "SELECT id, exercise, count(attempt_id), count(error_message) FROM imports"
        " JOIN import_entries ON import_id = id GROUP BY id ORDER BY id"
    ) == [(1, "ex1", 1, 0), (2, "ex1", 1, 0), (3, "ex2", 11, 1)]
    assert query_rows("SELECT upload_number FROM attempts WHERE upload_number > 0 ORDER BY 1") == [
        (9001,),
        (9002,),
        (9003,),
    ]


@on_both_databases
@pytest.mark.parametrize("fixture_name", ["connection", "upgraded_connection"])
def test_id_of_a_removed_student_is_not_reused(request, database_url, fixture_name):
    connection = request.getfixturevalue(fixture_name)
    import_roster(connection, [make_roster_entry("old", "Removed Student")])
    removed_student = find_student(connection, "old")
    remove_student(connection, removed_student)

    import_roster(connection, [make_roster_entry("new", "Added Student")])

    assert find_student(connection, "new").id > removed_student.id


@on_both_databases
def test_upgrade_assigns_each_session_to_its_account_and_starts_an_empty_log(upgraded_connection):
    owners = upgraded_connection.exec_driver_sql("SELECT owner_kind, owner_key FROM sessions ORDER BY 1, 2").all()

    assert [tuple(owner) for owner in owners] == [("staff", "instructor"), ("student", "9")]
    assert list_events(upgraded_connection) == []
    assert list_dropped_students(upgraded_connection) == []

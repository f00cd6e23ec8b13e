"""Fixtures for tests that use a gradebook."""

import pytest

from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.merge import import_roster
from grader.classroom.gradebook.students import find_student
from tests.support.gradebook import make_roster_entry


@pytest.fixture
def database_url(request, tmp_path):
    """An unused SQLite path that contains URL metacharacters, or a PostgreSQL URL under `on_both_databases`."""
    if getattr(request, "param", None) == "postgresql":
        return request.getfixturevalue("postgres_url")
    return str(tmp_path / "a ?b#%.db")


@pytest.fixture
def connection(database_url):
    """A write transaction on an empty gradebook."""
    with Gradebook(database_url, create=True) as gradebook, gradebook.write() as connection:
        yield connection


@pytest.fixture
def roster_student(connection):
    import_roster(connection, [make_roster_entry("007", "Ada Example", "ada@example.org")])
    return find_student(connection, "007")

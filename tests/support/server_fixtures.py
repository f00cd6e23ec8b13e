"""Fixtures for tests that need a running class server."""

import pytest

from benchmarks.common import generate_solution
from benchmarks.serving import ServerProcess, enroll_students, load_attempts
from grader.classroom.gradebook.database import Gradebook


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A server shared by the session. Tests are isolated by using different students."""
    directory = tmp_path_factory.mktemp("class")
    all_credentials = enroll_students(directory / "gradebook.db", 150)
    with (
        ServerProcess(directory, "--classic", "--jobs", 2) as server,
        Gradebook(directory / "gradebook.db") as gradebook,
    ):
        server.gradebook, server.unused_credentials = gradebook, iter(all_credentials)
        yield server
    assert "Traceback" not in server.log
    assert server.process.returncode == 0
    assert not any(credentials.token in server.log for credentials in all_credentials)


@pytest.fixture
def credentials(server):
    return next(server.unused_credentials)


@pytest.fixture
def other_credentials(server):
    return next(server.unused_credentials)


@pytest.fixture
def student_id(credentials):
    """The row id of the student who has `credentials`: 1 for s00000@example.org."""
    return int(credentials.email[1:6]) + 1


@pytest.fixture
def list_recorded_attempts(server, student_id):
    """A function that returns the attempts of the student who has `credentials`."""
    database_path = server.directory / "gradebook.db"
    return lambda: [attempt for attempt in load_attempts(database_path) if attempt.student_id == student_id]


@pytest.fixture(scope="session")
def correct_files(course):
    """A solution to ex2 that scores 100."""
    return generate_solution(course.find_exercise("ex2"))

"""Tests that need their own `grader serve` process: startup, crash recovery, a shared database and TLS."""

import io
import re
import shutil
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.common import write_files
from benchmarks.serving import ServerProcess, create_http_session, enroll_students, load_attempts
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.schema import attempts
from tests.support.certificates import create_certificate

SLOW_FILES = {"sigmoid.py": "import time\ntime.sleep(0.2)\ndef sigmoid(z): pass"}
INFINITE_LOOP_FILES = {"sigmoid.py": "def sigmoid(z):\n    while True: pass"}
IS_LEASED = attempts.c.lease_owner.is_not(None)


@pytest.fixture
def course_directory(tmp_path, course):
    """A copy of the course with only ex2, and short timeouts."""
    directory = tmp_path / "course"
    shutil.copytree(course.directory, directory, ignore=lambda _, names: set(course.exercise_names) - {"ex2"})
    with (directory / "ex2/parts.py").open("a") as parts_file:
        parts_file.write("PARTS = [part._replace(seconds=0.6) for part in PARTS]\n")
    return directory


def test_acknowledged_attempts_and_sessions_survive_sigkill(tmp_path, course_directory, correct_files):
    database_path = tmp_path / "gradebook.db"
    all_credentials = enroll_students(database_path, 6)
    with ServerProcess(tmp_path, "--course", course_directory, "--jobs", 1) as server:
        session = server.sign_in()
        attempt_ids = [
            server.submit(credentials, correct_files | SLOW_FILES, wait_seconds=0).json()["attempt"]
            for credentials in all_credentials
        ]

        server.crash_and_restart()
        with Gradebook(database_path) as gradebook, gradebook.write() as connection:
            # Expire the killed process's leases now, so that the test does not wait LEASE_SECONDS.
            assert connection.execute(attempts.update().where(IS_LEASED).values(available_at=time.time())).rowcount
        server.wait_until_queue_is_empty()

        assert "password" not in server.startup_output
        assert "<h1>Class" in session.get(f"{server.url}/class").text
    stored_attempts = load_attempts(database_path)
    assert [attempt.id for attempt in stored_attempts] == attempt_ids
    assert None not in [attempt.score for attempt in stored_attempts]


def test_new_password_ends_instructor_sessions(tmp_path, course_directory):
    options = "--course", course_directory, "--jobs", 1
    with ServerProcess(tmp_path, *options) as server:
        session = server.sign_in()

    with ServerProcess(tmp_path, *options, "--new-password") as server:
        assert "<h1>Sign in" in session.get(f"{server.url}/class").text
        assert "<h1>Class" in server.sign_in().get(f"{server.url}/class").text


def test_infinite_loops_do_not_starve_other_students(tmp_path, course_directory, correct_files):
    *looping_credentials, other_credentials = enroll_students(tmp_path / "gradebook.db", 3)
    with ServerProcess(tmp_path, "--course", course_directory, "--jobs", 2) as server:
        with ThreadPoolExecutor() as executor:
            futures = [
                executor.submit(server.submit, credentials, INFINITE_LOOP_FILES) for credentials in looping_credentials
            ]
        assert [future.result().json()["report"]["parts"][0]["status"] for future in futures] == ["timeout"] * 2
        for credentials in looping_credentials * 10:
            server.submit(credentials, INFINITE_LOOP_FILES, wait_seconds=0)

        assert server.submit(other_credentials, correct_files).json()["report"]["score"] == 100
        with Gradebook(tmp_path / "gradebook.db") as gradebook, gradebook.read() as connection:
            assert len(connection.execute(attempts.select().where(IS_LEASED)).all()) == 1
        assert create_http_session().get(f"{server.url}/health").json()["waiting"] > 10


def test_two_servers_on_postgresql_grade_each_attempt_once(tmp_path, course_directory, postgres_url, correct_files):
    all_credentials = enroll_students(postgres_url, 12)
    options = "--db", postgres_url, "--course", course_directory, "--jobs", 1
    with (
        ServerProcess(tmp_path, *options) as first_server,
        ServerProcess(tmp_path, *options) as second_server,
        ThreadPoolExecutor(24) as executor,
    ):
        futures = [
            executor.submit(server.submit, credentials, correct_files | SLOW_FILES, key="same")
            for credentials in all_credentials
            for server in (first_server, second_server)
        ]
        assert {future.result().json()["state"] for future in futures} == {"graded"}
        assert first_server.sign_in().get(f"{second_server.url}/export").text.count("example.org") == 12

    stored_ids = [attempt.id for attempt in load_attempts(postgres_url)]
    combined_log = first_server.log + second_server.log
    assert len(stored_ids) == 12
    assert "Graded attempt" in first_server.log
    assert "Graded attempt" in second_server.log
    assert sorted(map(int, re.findall(r"Graded attempt (\d+)", combined_log))) == stored_ids
    assert "discarded its report" not in combined_log


def test_kit_submits_over_tls_with_its_bundled_certificate(
    tmp_path, course_directory, run_grader, run_submit_script, correct_files
):
    create_certificate(tmp_path)
    [credentials] = enroll_students(tmp_path / "gradebook.db", 1)
    environment = {"XDG_CONFIG_HOME": tmp_path / "config"}
    options = "--course", course_directory, "--cert", "cert.pem", "--key", "key.pem", "--jobs", 1
    with ServerProcess(tmp_path, *options) as server:
        run_grader("release", "kit", "--server", server.url, "--cert", "cert.pem", "--course", course_directory)
        write_files(tmp_path / "kit/solutions/ex2", correct_files)
        result = run_submit_script(
            tmp_path / "kit", "ex2", input=f"{credentials.email}\n{credentials.token}\n", env=environment
        )
        assert "100 / 100" in result.stdout

        (tmp_path / "kit/solutions/ex2/utils.py").unlink()
        result = run_submit_script(tmp_path / "kit", "--update", input="y", env=environment)
        assert "Updated: ex2." in result.stdout
        headers = {"Authorization": f"Bearer {credentials.token}"}
        response = create_http_session().get(f"{server.url}/api/v1/kit", headers=headers, verify=tmp_path / "cert.pem")
        certificate = zipfile.ZipFile(io.BytesIO(response.content)).read("kit/server.pem")
        assert certificate == (tmp_path / "cert.pem").read_bytes()

        (tmp_path / "kit/server.pem").unlink()
        result = run_submit_script(tmp_path / "kit", "ex2", input="y", env=environment)
        assert result.returncode == 2
        assert re.search("not trusted.*Nothing was recorded", result.stderr)

        response = create_http_session().get(f"{server.url}/sign-in", verify=tmp_path / "cert.pem")
        assert {"Secure", "HttpOnly", "SameSite=lax"} <= set(response.headers["Set-Cookie"].split("; "))


def test_startup_failure_names_the_cause_and_creates_no_gradebook(run_grader, server, tmp_path):
    (tmp_path / "a.pem").write_text("not a certificate")
    for options, expected_message in [
        (["--port", server.port], "Choose another"),
        (["--cert", "a.pem"], "must be given together"),
        (["--cert", "a.pem", "--key", "a.pem"], "PEM certificate"),
    ]:
        result = run_grader("serve", "--jobs", 1, *options)
        assert result.returncode == 2
        assert expected_message in result.stderr
        assert not (tmp_path / "gradebook.db").exists()

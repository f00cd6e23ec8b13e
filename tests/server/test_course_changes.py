"""A server and a kit, while the instructor edits the course."""

import json
import re
import shutil
import time

import pytest

from benchmarks.serving import ServerProcess, enroll_students
from grader.author.scaffold import scaffold_exercise
from grader.course.catalog import Course
from tests.support.programs import requires_sandbox, run_python
from tests.support.samples import build_function_files, write_files

pytestmark = requires_sandbox

RELOAD_TIMEOUT_SECONDS = 60
CORRECTION = '\ndef predict(theta, X):\n    """Now the opposite class."""\n    return X @ theta < 0\n'


@pytest.fixture
def course_directory(tmp_path, course):
    directory = tmp_path / "course"
    shutil.copytree(course.directory, directory, ignore=lambda _, names: set(course.exercise_names) - {"ex2"})
    return directory


def wait_for_log(server, text):
    deadline = time.monotonic() + RELOAD_TIMEOUT_SECONDS
    while text not in server.log:
        assert time.monotonic() < deadline, server.log
        time.sleep(0.05)


def test_server_and_kit_follow_a_broken_edit_a_correction_and_a_new_exercise(tmp_path, course_directory):
    [credentials] = enroll_students(tmp_path / "gradebook.db", 1)
    reference_path = course_directory / "ex2/reference.py"
    original_source, original_fingerprint = (
        reference_path.read_text(),
        Course(course_directory).exercises[0].fingerprint,
    )
    files = build_function_files()
    write_files(course_directory, {"unfinished/parts.py": ""})
    with ServerProcess(tmp_path, "--course", course_directory, "--jobs", 2) as server:

        def collect_results():
            reports = [server.submit(credentials, files).json()["report"] for _ in range(4)]
            return {(report["score"], report["fingerprint"]) for report in reports}

        def run_kit(*arguments):
            environment = {"GRADER_EMAIL": credentials.email, "GRADER_TOKEN": credentials.token}
            environment["XDG_CONFIG_HOME"] = tmp_path / "config"
            result = run_python("submit.py", *arguments, cwd=tmp_path / "kit", env=environment)
            assert result.returncode == 0, result.stderr
            return result.stdout

        assert "not available yet" in server.submit(credentials, files, exercise="unfinished").json()["message"]
        shutil.rmtree(course_directory / "unfinished")
        run_python("-m", "grader", "release", "kit", "--course", course_directory, "--server", server.url, cwd=tmp_path)
        write_files(tmp_path / "kit/solutions/ex2", files)
        instructor_session, student_session = server.sign_in(), server.sign_in(credentials)
        assert "out of date" not in run_kit("ex2", "--local")
        assert "finished" not in run_kit()

        reference_path.write_text(f"{original_source}\ndef predict(")
        wait_for_log(server, "ex2 is still graded with its last good version")
        assert collect_results() == {(100, original_fingerprint)}
        assert "ex2/reference.py does not load" in instructor_session.get(f"{server.url}/class").text
        assert "does not load" not in student_session.get(server.url).text

        reference_path.write_text(original_source + CORRECTION)
        scaffold_exercise(course_directory, "lab")
        wait_for_log(server, "Loaded lab")
        wait_for_log(server, "Reloaded ex2")
        assert collect_results() == {(95, Course(course_directory).exercises[0].fingerprint)}
        assert "does not load" not in instructor_session.get(f"{server.url}/class").text
        lab_files = {"lab.py": "def rowMeans(X):\n    return X.mean(axis=1)"}
        assert server.submit(credentials, lab_files, exercise="lab").json()["report"]["score"] == 100

        assert "This kit is out of date" in run_kit("ex2")
        assert "This kit is out of date" in run_kit("ex2", "--local")
        progress = json.loads(run_kit("--json"))
        assert (progress["practice_score"], progress["submitted_score"], progress["outdated"]) == (100, 95, True)
        assert re.search(r"Practice +Submitted\n.* 100 / 100 .* 95 / 100", run_kit())

        reference_path.write_text(original_source)
        wait_for_log(server, f"Reloaded ex2: version {original_fingerprint}")
        assert "out of date" not in run_kit("ex2") + run_kit("ex2", "--local")
        assert "You have finished the course" in run_kit()

"""A student's kit through a term: download, update, overview and notebook, against a real server."""

import io
import json
import shutil
import socket
import time
import zipfile
from types import SimpleNamespace

import nbformat
import pytest
from nbclient import NotebookClient

from benchmarks.serving import ServerProcess, enroll_students
from grader.author.scaffold import scaffold_exercise
from tests.support.programs import requires_sandbox, run_python
from tests.support.samples import write_files

pytestmark = requires_sandbox

SOLUTION = "def rowMeans(X):\n    return X.mean(axis=1)\n"
STUB_PATH = "solutions/first/rowMeans.py"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """`first` is open, `later` opens during one test, and `secret` never does."""
    directory = tmp_path_factory.mktemp("term")
    for name in ("first", "later", "secret"):
        scaffold_exercise(directory / "course", name)
    unused_credentials = enroll_students(directory / "gradebook.db", 10)

    def run_staff_command(*arguments):
        result = run_python("-m", "grader", *arguments, cwd=directory)
        assert result.returncode == 0, result.stderr
        return result

    run_staff_command("assign", "first", "--course", "course")
    with ServerProcess(directory, "--jobs", 1) as server:
        yield SimpleNamespace(server=server, directory=directory, credentials=unused_credentials, run=run_staff_command)
    assert "Traceback" not in server.log


@pytest.fixture
def student(site, tmp_path):
    """A student who has downloaded the kit with notebooks."""
    credentials = site.credentials.pop()
    session = site.server.sign_in(credentials)
    zipfile.ZipFile(io.BytesIO(session.get(f"{site.server.url}/kit.zip?notebooks=true").content)).extractall(tmp_path)
    environment = {"GRADER_EMAIL": credentials.email, "GRADER_TOKEN": credentials.token}

    def run(*arguments, env=environment):
        env = {"XDG_CONFIG_HOME": tmp_path / "config", **env}
        return run_python("submit.py", *arguments, cwd=tmp_path / "kit", env=env)

    return SimpleNamespace(kit=tmp_path / "kit", run=run, session=session, environment=environment)


def test_download_equals_the_release_and_never_names_an_unopened_exercise(site, student, tmp_path):
    site.run("release", tmp_path / "released", "--notebooks", "--server", site.server.url)

    paths = [
        path for path in student.kit.rglob("*") if path.is_file() and path.parts[len(student.kit.parts)] != "grader"
    ]
    assert student.kit / STUB_PATH in paths
    assert [path for path in paths if b"secret" in path.read_bytes() or "secret" in path.parts] == []
    assert (student.kit / "kit.json").read_text() == (tmp_path / "released/kit.json").read_text()
    assert f"The class pages are at <{site.server.url}>" in (student.kit / "README.md").read_text()


def test_update_fetches_an_opened_exercise_and_the_graded_version_of_a_corrected_one(site, student):
    write_files(student.kit, {STUB_PATH: SOLUTION})
    assert student.run("--update").stdout == "The kit is up to date.\n"
    assert "GET /api/v1/kit 304" in site.server.log
    reference_path = site.directory / "course/first/reference.py"
    corrected_source = reference_path.read_text().replace('X):\n    """', 'X):\n    """Corrected. ', 1)
    corrected_source = corrected_source.replace('ndarray:\n    """', 'ndarray:\n    """Corrected. ', 1)
    for source, log_text in [(corrected_source, "Loaded first"), ("def rowMeans(", "last good version")]:
        log_length, deadline = len(site.server.log), time.monotonic() + 60
        reference_path.write_text(source)
        while log_text not in site.server.log[log_length:]:
            assert time.monotonic() < deadline, site.server.log
            time.sleep(0.05)
    site.run("assign", "later")
    assert "Open, and not in this kit: later." in student.run(env={}).stdout

    output = student.run("--update", env={}).stdout

    reference_path.write_text(corrected_source)
    assert "New: later.\nUpdated: first.\n" in output
    assert f"You edited {STUB_PATH}, so it was kept. Compare it with the new version, updates/{STUB_PATH}." in output
    assert (student.kit / STUB_PATH).read_text() == SOLUTION
    assert "Corrected." in (student.kit / "updates" / STUB_PATH).read_text()
    assert "Corrected." in (student.kit / "solutions/first/first.ipynb").read_text()
    assert json.loads(student.run("later", "--local", "--json", "--solutions", STUB_PATH).stdout)["score"] == 100


def test_update_with_a_wrong_token_says_so(student):
    result = student.run("--update", env={**student.environment, "GRADER_TOKEN": "wrong"})

    assert (result.returncode, "Invalid email or token" in result.stderr) == (2, True)


def test_overview_shows_the_recorded_grade_and_deadline_but_no_withheld_result(site, student):
    write_files(student.kit, {STUB_PATH: SOLUTION})
    site.run("deadline", "first", "2090-03-01T17:00+00:00")
    student.run("first")

    output = student.run(env={"TZ": "UTC"}).stdout
    shutil.rmtree(student.kit / ".grader")
    site.run("assign", "first", "--feedback", "after-due")
    withheld_output, withheld_json = student.run().stdout, student.run("--json").stdout
    site.run("assign", "first", "--feedback", "immediate")

    assert "first 100 / 100 due Wed 2090-03-01 17:00 UTC" in " ".join(output.split())
    assert "submitted, withheld" in withheld_output
    assert "100 / 100" not in withheld_output
    assert json.loads(withheld_json.splitlines()[0])["recorded"]["score"] is None


def test_overview_falls_back_without_a_prompt_if_there_is_no_token_or_no_response(student):
    with socket.create_server(("127.0.0.1", 0)) as silent_server:
        url = f"http://127.0.0.1:{silent_server.getsockname()[1]}"
        start_time = time.monotonic()
        timeout_result = student.run(env={**student.environment, "GRADER_SERVER": url})
        assert time.monotonic() - start_time < 9  # The connect timeout of a submission is 10 s.

    for result in (timeout_result, student.run(env={})):
        assert (result.returncode, "Next: write rowMeans" in result.stdout) == (0, True)
        assert result.stderr.startswith("Your recorded grades are not shown.")
        assert result.stderr.count("\n") == 1


def test_notebook_is_checked_and_submitted_in_a_real_kernel_and_graded_as_a_file(site, student, monkeypatch, tmp_path):
    path = student.kit / "solutions/first/first.ipynb"
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        cell.source = cell.source.replace("raise NotImplementedError", "return X.mean(axis=1)")
        cell.source = cell.source.replace("# grader.submit", "print(grader.__file__)\ngrader.submit")
    for name, value in {**student.environment, "XDG_CONFIG_HOME": tmp_path, "IPYTHONDIR": tmp_path}.items():
        monkeypatch.setenv(name, str(value))

    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": path.parent}}).execute()
    nbformat.write(notebook, path)

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    tables = [output.data["text/plain"] for output in outputs if "data" in output]
    assert ["100 / 100" in table for table in tables] == [True, True, True]
    assert str(student.kit / "grader") in str(outputs)
    assert "Recorded as attempt" in str(outputs)
    assert json.loads(student.run("--json").stdout.splitlines()[0])["recorded"]["score"] == 100
    [part, *_] = json.loads(student.run("first", "--json").stdout)["parts"]
    assert (part["status"], part["file"]) == ("passed", "first.ipynb")

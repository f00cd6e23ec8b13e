"""Black-box compatibility with the files and outputs of release 1.0.0. See README.md."""

import csv
import hashlib
import io
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

import psycopg
import pytest
import requests

FIXTURES = Path(__file__).parent / "fixtures"
SEED = 20260305
PENDING_ATTEMPT_ID = 17
TIMEOUT_SECONDS = 120
REPORT_PROSE_KEYS = {"feedback", "warning", "notes"}

requires_sandbox = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox requires Linux")


def read_text(name):
    return (FIXTURES / name).read_text(encoding="utf-8")


def read_json(name):
    return json.loads(read_text(name))


def parse_json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def parse_csv(text):
    return list(csv.reader(io.StringIO(text)))


def parse_junit(text):
    """Return each element's tag and attributes, without the feedback in `message`."""
    return [
        {"tag": element.tag, **element.attrib, "message": bool(element.get("message"))}
        for element in ElementTree.fromstring(text).iter()
    ]


def extract_fixture(name, directory, **placeholders):
    """Extract the zip `name` into `directory`, replacing each '@PLACEHOLDER@' literal with its path."""
    with zipfile.ZipFile(FIXTURES / name) as archive:
        archive.extractall(directory)
    for script in directory.glob("*.py"):
        source = script.read_text(encoding="utf-8")
        for placeholder, path in placeholders.items():
            source = source.replace(f"'@{placeholder.upper()}@'", ascii(str(path)))
        script.write_text(source, encoding="utf-8")
    return directory


def extract_workspace(name, directory, **placeholders):
    library = Path(find_spec("grader").origin).parent.parent
    return extract_fixture(name, directory, python=sys.executable, library=library, **placeholders)


def copy_gradebook(directory):
    return shutil.copyfile(FIXTURES / "gradebook.sqlite3", directory / "gradebook.db")


def query_rows(gradebook, statement):
    with closing(sqlite3.connect(gradebook)) as connection:
        return connection.execute(statement).fetchall()


def list_attempts(gradebook):
    return query_rows(gradebook, "SELECT id, student_id, exercise, key, seed FROM attempts ORDER BY id")


def build_environment(**variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("GRADER_", "PYTHON"))}
    return inherited | {"PYTHONUTF8": "1"} | {name: str(value) for name, value in variables.items()}


def run_command(*arguments, cwd, stdin="", exit_status=0, **variables):
    """Run a command with the extra environment `variables`, check its `exit_status` and return its stdout."""
    result = subprocess.run(
        list(map(str, arguments)),
        cwd=cwd,
        env=build_environment(**variables),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=TIMEOUT_SECONDS,
    )
    assert result.returncode == exit_status, result.stdout + result.stderr
    return result.stdout


def run_python(*arguments, **options):
    return run_command(sys.executable, *arguments, **options)


def run_grader(*arguments, **options):
    return run_python("-m", "grader", *arguments, **options)


def assert_compatible(actual, expected, prose_keys=(), path="$"):
    """Assert that `actual` has every key and value of `expected`. For `prose_keys`, compare type and emptiness."""
    if isinstance(expected, dict):
        assert isinstance(actual, dict), path
        for key, value in expected.items():
            assert key in actual, f"{path}.{key} is missing"
            if key in prose_keys:
                assert (type(actual[key]), bool(actual[key])) == (type(value), bool(value)), f"{path}.{key}"
            else:
                assert_compatible(actual[key], value, prose_keys, f"{path}.{key}")
    elif isinstance(expected, list):
        assert isinstance(actual, list) and len(actual) == len(expected), f"{path}: {actual} != {expected}"
        for index, (actual_item, expected_item) in enumerate(zip(actual, expected)):
            assert_compatible(actual_item, expected_item, prose_keys, f"{path}[{index}]")
    else:
        assert (type(actual), actual) == (type(expected), expected), path


def normalize_cell(heading, cell):
    """Remove the sentences that may be reworded. A Moodle comment's prefix is how a later export recognizes it."""
    if heading == "note":
        return bool(cell)
    prefix = re.match(r"Score: [\d.]+ / \d+\.", cell)
    return prefix[0] if prefix else cell


def assert_output_matches(actual, name):
    """Compare the text `actual` with the file `name` in outputs/, according to its suffix."""
    expected = read_text(f"outputs/{name}")
    prose_keys = {*REPORT_PROSE_KEYS, "note"}
    match Path(name).suffix:
        case ".json":
            assert_compatible(json.loads(actual), json.loads(expected), prose_keys)
        case ".jsonl":
            assert_compatible(parse_json_lines(actual), parse_json_lines(expected), prose_keys)
        case ".xml":
            expected_elements = parse_junit(expected)
            del expected_elements[0]["skipped"]  # junit-10.xsd does not allow it on <testsuites>.
            assert_compatible(parse_junit(actual), expected_elements)
        case _:
            header = parse_csv(expected)[0]
            actual_rows, expected_rows = (
                [list(map(normalize_cell, header, row)) for row in parse_csv(text)] for text in (actual, expected)
            )
            assert parse_csv(actual)[0][: len(header)] == header
            assert actual_rows == expected_rows


# The gradebook


@pytest.fixture
def gradebook(tmp_path):
    return copy_gradebook(tmp_path)


@pytest.fixture
def downloads(tmp_path):
    directory = extract_fixture("downloads/directory.zip", tmp_path / "directory")
    return [directory, *(FIXTURES / f"downloads/{lms}.zip" for lms in ("canvas", "moodle", "blackboard"))]


CANVAS_TEMPLATE = FIXTURES / "inputs/canvas-grades.csv"
MOODLE_TEMPLATE = FIXTURES / "inputs/moodle-worksheet.csv"
OUTPUT_COMMANDS = {
    "export-ex2.csv": ["export", "ex2"],
    "export-ex2.json": ["export", "ex2", "--format", "json"],
    "export-totals.csv": ["export"],
    "export-totals-self-reported.json": ["export", "--format", "json", "--self-reported"],
    "canvas.csv": ["export", "ex2", "--format", "canvas"],
    "canvas-template.csv": ["export", "ex2", "--format", "canvas", "--template", CANVAS_TEMPLATE],
    "moodle.csv": ["export", "ex2", "--format", "moodle"],
    "moodle-template.csv": ["export", "ex2", "--format", "moodle", "--template", MOODLE_TEMPLATE],
    "stats.jsonl": ["stats", "--json"],
    "similar.jsonl": ["similar", "ex2", "--json"],
    "roster.csv": ["roster", "list"],
}


@pytest.mark.parametrize("name", OUTPUT_COMMANDS)
def test_sqlite_gradebook_gives_released_output(gradebook, name):
    assert_output_matches(run_grader(*OUTPUT_COMMANDS[name], cwd=gradebook.parent), name)


def test_postgresql_gradebook_gives_released_exports(postgres_url, tmp_path):
    with psycopg.connect(postgres_url) as connection:
        connection.execute(read_text("gradebook.postgresql.sql"))

    for name in ("export-ex2.json", "export-totals.csv"):
        assert_output_matches(run_grader(*OUTPUT_COMMANDS[name], "--db", postgres_url, cwd=tmp_path), name)


def test_roster_tokens_keeps_header_and_issues_only_missing_token(gradebook):
    header, *rows = parse_csv(run_grader("roster", "tokens", cwd=gradebook.parent))

    assert [header[:2]] == parse_csv(read_text("outputs/tokens-header.csv"))
    assert [row[0] for row in rows] == ["gus@example.org"]


def test_feedback_files_keep_released_names(gradebook, tmp_path):
    run_grader("feedback", "ex2", "-o", "feedback.zip", cwd=tmp_path)

    with zipfile.ZipFile(tmp_path / "feedback.zip") as archive:
        assert sorted(archive.namelist()) == read_json("outputs/feedback-names.json")


@requires_sandbox
def test_importing_same_downloads_adds_no_attempt(gradebook, downloads, tmp_path):
    attempts_before = list_attempts(gradebook)

    stdout = run_grader("grade", "ex2", *downloads, "--json", cwd=tmp_path)

    assert list_attempts(gradebook) == attempts_before
    actual = [report for report in parse_json_lines(stdout) if report["graded"]]
    expected = [report for report in parse_json_lines(read_text("outputs/grade.jsonl")) if report["graded"]]
    for report in expected:
        if report["submission"] == "laptop":
            report["student"] = "009"  # `grader roster link` ran after the first import.
    assert_compatible(actual, expected)


@requires_sandbox
def test_grade_with_released_seed_gives_released_reports(downloads, tmp_path):
    for roster in (FIXTURES / "inputs/roster.csv", CANVAS_TEMPLATE):
        run_grader("roster", "import", roster, cwd=tmp_path)

    stdout = run_grader("grade", "ex2", *downloads, "--seed", SEED, "--json", "--junit", "junit.xml", cwd=tmp_path)

    assert_output_matches(stdout, "grade.jsonl")
    assert_output_matches((tmp_path / "junit.xml").read_text(encoding="utf-8"), "grade.xml")


@requires_sandbox
def test_regrade_replays_stored_seeds_and_changes_no_result(gradebook, tmp_path):
    statement = "SELECT id, seed, score, max_score, json(parts) FROM attempts ORDER BY id"
    results_before = query_rows(gradebook, statement)

    stdout = run_grader("regrade", "ex2", "--json", cwd=tmp_path)

    actual, expected = (
        sorted(parse_json_lines(text), key=lambda report: report["attempt"])
        for text in (stdout, read_text("outputs/regrade.jsonl"))
    )
    assert_compatible(actual, expected, REPORT_PROSE_KEYS)
    assert query_rows(gradebook, statement) == results_before


# The server


@pytest.fixture(scope="module")
def server_gradebook(tmp_path_factory):
    return copy_gradebook(tmp_path_factory.mktemp("server"))


@pytest.fixture(scope="module")
def server_url(server_gradebook):
    if sys.platform != "linux":
        pytest.skip("the server requires Linux")
    command = [sys.executable, "-m", "grader", "serve", "--port", "0", "--jobs", "1"]
    with subprocess.Popen(
        command, cwd=server_gradebook.parent, env=build_environment(), stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            urls = (match[0] for line in process.stdout if (match := re.search(r"http://127\.0\.0\.1:\d+", line)))
            url = next(urls, None)
            assert url, "`grader serve` exited without printing its URL"
            yield url
        finally:
            process.terminate()


@pytest.fixture
def http():
    with requests.Session() as session:
        session.trust_env = False
        yield session


def get_attempt(http, server_url, attempt_id, token):
    url = f"{server_url}/api/v1/submissions/{attempt_id}?wait=30"
    return http.get(url, headers={"Authorization": f"Bearer {token}"}, timeout=TIMEOUT_SECONDS)


def test_released_kit_request_returns_same_attempt(http, server_url, server_gradebook):
    request, expected = read_json("http/kit-request.json"), read_json("http/kit-response.json")
    attempts_before = list_attempts(server_gradebook)

    response = http.post(server_url + request["path"], request["body"].encode(), headers=request["headers"])

    assert_compatible({"status": response.status_code, "body": response.json()}, expected, {"late"})
    assert list_attempts(server_gradebook) == attempts_before


def test_stored_tokens_retrieve_stored_reports_unchanged(http, server_url, gradebook):
    tokens = read_json("secrets.json")["tokens"]
    rows = query_rows(
        gradebook,
        "SELECT attempts.id, email, roster_id, report FROM attempts JOIN contents ON attempt_id = attempts.id"
        " JOIN students ON students.id = student_id WHERE token_hash IS NOT NULL AND report IS NOT NULL",
    )

    assert len(rows) == 14
    for attempt_id, email, roster_id, report in rows:
        response = get_attempt(http, server_url, attempt_id, tokens[email])
        assert_compatible(response.json(), {"report": json.loads(report) | {"student": roster_id}})


def test_revoked_token_is_rejected_with_released_error_code(http, server_url):
    response = get_attempt(http, server_url, 1, read_json("secrets.json")["revoked_token"])

    assert response.status_code == 401
    assert_compatible(response.json(), {"error": "bad_token", "message": "any"}, {"message"})


def test_pending_attempt_is_graded_with_its_stored_seed(http, server_url):
    token = read_json("secrets.json")["tokens"]["bo@example.org"]
    # The pending attempt has the same functions and seed as this student's Canvas notebook.
    [expected] = (report for report in parse_json_lines(read_text("outputs/grade.jsonl")) if report["student"] == "008")
    expected_parts = [part | {"file": "ex2.py"} for part in expected["parts"]]

    body = get_attempt(http, server_url, PENDING_ATTEMPT_ID, token).json()

    expected_report = {"seed": SEED, "score": 85, "parts": expected_parts}
    assert_compatible(body, {"state": "graded", "late": None, "report": expected_report}, REPORT_PROSE_KEYS)


@pytest.mark.parametrize(("cookie_name", "path"), [("student_cookie", "/students/9"), ("instructor_cookie", "/class")])
def test_stored_session_cookie_is_signed_in(http, server_url, cookie_name, path):
    response = http.get(server_url, cookies={"grader_session": read_json("secrets.json")[cookie_name]})

    assert (response.status_code, response.url) == (200, server_url + path)
    assert "Ida Upload" in response.text


@pytest.mark.parametrize(("login", "path"), [("ada@example.org", "/students/1"), ("instructor", "/class")])
def test_stored_token_and_instructor_password_sign_in(http, server_url, login, path):
    secrets = read_json("secrets.json")
    token = secrets["instructor_password"] if login == "instructor" else secrets["tokens"][login]
    csrf_token = re.search(r'name="csrf" value="([^"]+)"', http.get(f"{server_url}/sign-in").text)[1]

    response = http.post(f"{server_url}/sign-in", {"csrf": csrf_token, "login": login, "token": token})

    assert (response.status_code, response.url) == (200, server_url + path)


def normalize_openapi(node, document):
    """Inline each `$ref` and drop documentation, so that schema and handler names do not matter."""
    if isinstance(node, list):
        return [normalize_openapi(item, document) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return normalize_openapi(document["components"]["schemas"][node["$ref"].rpartition("/")[2]], document)
    ignored_keys = {"title", "summary", "description", "operationId"}
    normalized = {key: normalize_openapi(value, document) for key, value in node.items() if key not in ignored_keys}
    if isinstance(node.get("required"), list):
        normalized["required"] = dict.fromkeys(node["required"], True)  # A response may gain required fields.
    return normalized


def test_openapi_keeps_released_paths_and_schema_fields(http, server_url):
    actual, expected = http.get(f"{server_url}/openapi.json").json(), read_json("outputs/openapi.json")

    assert_compatible(normalize_openapi(actual["paths"], actual), normalize_openapi(expected["paths"], expected))


def test_kit_resends_unacknowledged_submission_with_saved_credentials(server_url, server_gradebook, tmp_path):
    kit = extract_fixture("kit.zip", tmp_path / "kit")
    class_json = (kit / "class.json").read_text()
    released_url = json.loads(class_json)["server"]
    (kit / "class.json").write_text(class_json.replace(released_url, server_url))
    # A credentials file's name contains a hash of the server's URL, whose port differs in each run.
    released_hash, current_hash = (hashlib.sha256(url.encode()).hexdigest()[:16] for url in (released_url, server_url))
    config_directory = tmp_path / "config/grader"
    config_directory.mkdir(parents=True)
    for purpose in ("token", "unfinished"):
        contents = read_text(f"credentials/{purpose}-{released_hash}.json").replace(released_url, server_url)
        (config_directory / f"{purpose}-{current_hash}.json").write_text(contents)
    attempts_before = list_attempts(server_gradebook)

    stdout = run_python("submit.py", "ex2", "--json", cwd=kit, stdin="y\n", XDG_CONFIG_HOME=config_directory.parent)

    assert_compatible(json.loads(stdout), read_json("http/kit-response.json")["body"]["report"])
    assert list_attempts(server_gradebook) == attempts_before


# A learner's workspace


@pytest.fixture
def workspace(tmp_path):
    directory = extract_workspace("workspace.zip", tmp_path / "workspace")
    (directory / ".grader").mkdir()
    shutil.copyfile(FIXTURES / "progress.json", directory / ".grader/progress.json")
    return directory


def test_submit_script_reads_released_progress_from_another_interpreter(workspace):
    # With -S the package cannot be imported, so the script starts the interpreter whose path it contains.
    stdout = run_python("-S", "submit.py", "--json", cwd=workspace)

    actual, expected = (
        {row["exercise"]: row for row in parse_json_lines(text)}
        for text in (stdout, read_text("outputs/progress.jsonl"))
    )
    assert_compatible(actual, expected)


def test_submit_script_replays_seed_and_updates_released_progress(workspace):
    stdout = run_python("submit.py", "ex2", "--seed", SEED, "--json", "--junit", "junit.xml", cwd=workspace)

    assert_output_matches(stdout, "submit.json")
    assert_output_matches((workspace / "junit.xml").read_text(encoding="utf-8"), "submit.xml")
    assert_output_matches((workspace / ".grader/progress.json").read_text(), "progress-updated.json")


def run_pytest(workspace, *arguments):
    """Return whether each test passed, by its id."""
    options = ["-rA", "--tb=no", *arguments]
    stdout = run_python("-m", "pytest", *options, cwd=workspace, exit_status=1, PYTEST_DISABLE_PLUGIN_AUTOLOAD=1)
    outcomes = re.findall(r"^(PASSED|FAILED) test_exercises\.py::test_part\[(.+?)\]", stdout, re.MULTILINE)
    return {test_id: outcome == "PASSED" for outcome, test_id in outcomes}


def get_pytest_outcomes(report):
    return {
        f"{report['exercise']}-{part['number']}-{part['function']}": part["status"] == "passed"
        for part in report["parts"]
    }


def test_generated_pytest_file_runs_one_test_per_part(workspace):
    assert run_pytest(workspace, "-k", "ex2-") == get_pytest_outcomes(read_json("outputs/submit.json"))


def test_released_import_paths_work(workspace):
    script = workspace / "solutions/ex2/ex2.py"
    with script.open("a") as file:
        file.write("""
import json
import grader
import grader.errors
from grader.cli import main

assert issubclass(grader.errors.GraderError, Exception) and callable(main)
report = grader.check("ex2")
print(json.dumps([report.exercise, report.score, report.max_score, [part.mistake for part in report.parts]]))
""")

    stdout = run_python(script, cwd=workspace)

    expected_mistakes = [part["mistake"] for part in read_json("outputs/submit.json")["parts"]]
    assert json.loads(stdout.splitlines()[-1]) == ["ex2", 80, 100, expected_mistakes]


@requires_sandbox
def test_gradescope_results_keep_released_fields(tmp_path):
    run_grader("gradescope", "ex2", "-o", "autograder.zip", cwd=tmp_path)
    root = tmp_path / "autograder"
    shutil.unpack_archive(tmp_path / "autograder.zip", root / "source")
    shutil.copy(root / "source/run_autograder", root)
    extract_fixture("gradescope-submission.zip", root / "submission")
    # This interpreter replaces the one that setup.sh installs.
    (root / "venv").symlink_to(sys.prefix)

    run_command("bash", "run_autograder", cwd=root, PATH=f"{Path(sys.executable).parent}:{os.environ['PATH']}")

    actual = json.loads((root / "results/results.json").read_text(encoding="utf-8"))
    assert_compatible(actual, read_json("outputs/gradescope-results.json"), {"output", "seed"})


# A private course


@pytest.fixture
def private_course(tmp_path):
    return extract_fixture("private-course.zip", tmp_path) / "course"


@pytest.fixture
def private_workspace(private_course, tmp_path):
    return extract_workspace("private-workspace.zip", tmp_path / "workspace", course=private_course)


def test_private_course_passes_verification(private_course, tmp_path):
    assert "lab1" in run_grader("verify", "--course", private_course, "--seeds", 2, cwd=tmp_path)


@requires_sandbox
def test_private_course_gives_released_reports_with_authors_text(private_course, tmp_path):
    stdout = run_grader("grade", "lab1", "submissions", "--course", private_course, "--seed", 7, "--json", cwd=tmp_path)

    assert_output_matches(stdout, "private-grade.jsonl")
    for authors_text in ("Multiply theta by factor.", "It is not perpendicular to v.", "X has one column"):
        assert authors_text in stdout


def test_private_workspace_runs_one_test_per_part(private_workspace):
    reports = parse_json_lines(read_text("outputs/private-grade.jsonl"))
    [expected] = (report for report in reports if report["student"] == "mistaken")

    assert run_pytest(private_workspace) == get_pytest_outcomes(expected)


def test_private_course_demo_runs(private_workspace):
    stdout = run_python("submit.py", "lab1", "--demo", "--out", "figures", cwd=private_workspace)

    assert "file=residuals.csv original=False" in stdout
    assert "loss=3.3333" in stdout
    assert (private_workspace / "figures/residuals.png").read_bytes().startswith(b"\x89PNG")

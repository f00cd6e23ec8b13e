"""The submission client, against a real server and a proxy that injects faults."""

import io
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from benchmarks.serving import create_http_session
from grader.classroom.gradebook.policy import Policy, set_policy
from grader.engine.submission.collector import Submission
from grader.errors import GraderError
from grader.learner import client
from grader.learner.server_address import ServerAddress
from tests.support.samples import write_files


@pytest.fixture
def submit_solutions(monkeypatch, tmp_path, course, correct_files):
    """A function that submits `correct_files` to a URL, and answers the prompts with `input_lines`."""
    for variable_name in ("HOME", "XDG_CONFIG_HOME", "APPDATA"):
        monkeypatch.setenv(variable_name, str(tmp_path / "config"))
    monkeypatch.setattr(client, "RETRY_DELAYS_SECONDS", (0, 0))

    def submit_solutions(server_url, *input_lines, exercise_name="ex2", files=correct_files):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(input_lines)))
        submission_client = client.SubmissionClient(ServerAddress(server_url, None))
        exercise = course.find_exercise(exercise_name)
        return submission_client.submit_solutions(exercise, Submission(files), "solutions")

    return submit_solutions


@pytest.fixture
def proxy(server):
    """An HTTP proxy for `server`.

    A test sets `proxy.build_response`, which receives a function that forwards the request. It returns a status and a
    body, or None to close the connection without a response.
    """

    class ProxyHandler(BaseHTTPRequestHandler):
        def do_POST(self):
            request_body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            upstream_url = server.url + self.path

            def forward_request():
                with create_http_session() as session:
                    return session.request(self.command, upstream_url, data=request_body, headers=dict(self.headers))

            if response := proxy_server.build_response(forward_request):
                status_code, response_body = response
                self.send_response(status_code)
                self.send_header("Location", upstream_url)
                self.end_headers()
                self.wfile.write(response_body.encode())

        do_GET = do_POST

    with HTTPServer(("127.0.0.1", 0), ProxyHandler) as proxy_server:
        proxy_server.url = f"http://127.0.0.1:{proxy_server.server_port}"
        threading.Thread(target=proxy_server.serve_forever, kwargs={"poll_interval": 0.01}).start()
        yield proxy_server
        proxy_server.shutdown()


def test_command_prompts_once_lists_sent_files_and_prints_report(
    run_grader, tmp_path, server, credentials, correct_files
):
    write_files(tmp_path / "solutions/ex2", {**correct_files, "diary.txt": "private"})
    environment = {"GRADER_SERVER": server.url, "XDG_CONFIG_HOME": tmp_path / "config", "HOME": tmp_path}

    first_result = run_grader("submit", "ex2", env=environment, input="\n".join(credentials))

    assert "100 / 100" in first_result.stdout
    assert "Login (email address): \nToken: " in first_result.stderr
    assert "sigmoid.py" in first_result.stderr
    assert "diary" not in first_result.stderr
    assert credentials.token not in first_result.stderr
    [token_path] = tmp_path.rglob("token-*")
    assert token_path.stat().st_mode & 0o077 == 0

    second_result = run_grader("submit", "ex2", "--json", env=environment, input="\n")

    assert f"Use token from last successful submission ({credentials.email})? (Y/n): " in second_result.stderr
    assert json.loads(second_result.stdout)["score"] == 100


@pytest.mark.parametrize(
    ("token", "expected_message"), [("wrong", "Invalid email or token.*Nothing was recorded"), ("tökén", "not a token")]
)
def test_rejected_token_is_not_saved(submit_solutions, server, credentials, tmp_path, token, expected_message):
    with pytest.raises(GraderError, match=expected_message):
        submit_solutions(server.url, credentials.email, token)

    assert list(tmp_path.rglob("*.json")) == []


def test_saved_token_is_not_sent_to_another_server(submit_solutions, server, proxy, credentials):
    submit_solutions(server.url, *credentials)

    with pytest.raises(GraderError, match="cancelled"):
        submit_solutions(proxy.url)


def test_declining_saved_token_saves_the_new_one(submit_solutions, server, credentials, other_credentials):
    submit_solutions(server.url, *credentials)
    expected_student = other_credentials.email.partition("@")[0]

    assert submit_solutions(server.url, "n", *other_credentials).student == expected_student
    assert submit_solutions(server.url, "y").student == expected_student


def test_environment_supplies_credentials_but_no_proxy(submit_solutions, server, proxy, credentials, monkeypatch):
    proxy.build_response = lambda forward_request: (500, "")
    monkeypatch.setenv("GRADER_EMAIL", credentials.email)
    monkeypatch.setenv("GRADER_TOKEN", credentials.token)
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "")

    assert submit_solutions(server.url).score == 100


def test_refused_connection_reports_that_nothing_was_recorded(submit_solutions):
    with socket.socket() as bound_socket:
        bound_socket.bind(("127.0.0.1", 0))
        _, port = bound_socket.getsockname()

        with pytest.raises(GraderError, match="cannot be reached.*Nothing was recorded"):
            submit_solutions(f"http://127.0.0.1:{port}", "ada@example.org", "token")


def test_lost_responses_record_one_attempt_across_runs(submit_solutions, proxy, credentials, list_recorded_attempts):
    def drop_response(forward_request):
        forward_request()

    proxy.build_response = drop_response
    with pytest.raises(GraderError, match="was lost.*may or may not have been recorded"):
        submit_solutions(proxy.url, *credentials)

    proxy.build_response = lambda forward_request: (200, forward_request().text)
    assert submit_solutions(proxy.url, *credentials).score == 100
    assert len(list_recorded_attempts()) == 1
    assert submit_solutions(proxy.url).score == 100
    assert len(list_recorded_attempts()) == 2


@pytest.mark.parametrize(
    ("status_code", "body", "expected_message"),
    [
        (502, "<html>Bad gateway", r"not the grader's \(HTTP 502\).*may or may not"),
        (404, "<html>Not found", r"not the grader's \(HTTP 404\).*Nothing was recorded"),
        (200, "<html>Welcome to our network", "not the grader's.*may or may not"),
        (200, '{"attempt": 1, "state": "graded", "late": null, "report": {"parts": 1}}', "not the grader's"),
        (307, "", "redirect.*Nothing was recorded"),
        (429, r'{"error": "rate_limit", "message": "Wait.\u001b[2J"}', r"Wait.\\x1b\[2J Nothing was recorded"),
        (202, '{"attempt": 7, "state": "delayed", "late": null, "report": null}', "no fault.*recorded as attempt 7"),
    ],
)
def test_error_states_whether_submission_was_recorded(
    submit_solutions, proxy, credentials, list_recorded_attempts, status_code, body, expected_message
):
    proxy.build_response = lambda forward_request: (status_code, body)

    with pytest.raises(GraderError, match=expected_message):
        submit_solutions(proxy.url, *credentials)

    assert list_recorded_attempts() == []  # The proxy forwards nothing, so only a followed redirect could record one.


def test_polling_survives_a_lost_response_and_escapes_the_report(
    submit_solutions, server, proxy, credentials, correct_files
):
    graded_body = server.submit(credentials, correct_files).json()
    pending_body = {**graded_body, "state": "waiting", "report": None}
    control_character_body = {**graded_body, "report": {**graded_body["report"], "title": "\x1b[2J"}}
    responses = iter([(202, json.dumps(pending_body)), None, (200, json.dumps(control_character_body))])
    proxy.build_response = lambda forward_request: next(responses)

    assert submit_solutions(proxy.url, *credentials).title == r"\x1b[2J"


def test_late_submission_is_recorded_with_a_notice(
    submit_solutions, server, credentials, course, list_recorded_attempts, capsys
):
    with server.gradebook.write() as connection:
        set_policy(connection, "ex10", Policy(10**9))

    files = {"ex10.py": course.find_exercise("ex10").read_source("reference")}

    submit_solutions(server.url, *credentials, exercise_name="ex10", files=files)

    stderr = capsys.readouterr().err
    assert "The deadline was 2001-09-09" in stderr
    assert "earns nothing" in stderr
    assert len(list_recorded_attempts()) == 1

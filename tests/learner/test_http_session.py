"""The client's proxy and certificate settings, against an HTTPS server and a CONNECT proxy on loopback."""

import os
import select
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from benchmarks.serving import ServerProcess, enroll_students, load_attempts
from grader.engine.submission.collector import Submission
from grader.errors import GraderError
from grader.learner import client
from grader.learner.server_address import ServerAddress
from tests.support.certificates import create_certificate


@pytest.fixture(scope="module")
def https_server(tmp_path_factory):
    directory = tmp_path_factory.mktemp("https")
    all_credentials = enroll_students(directory / "gradebook.db", 30)
    certificate_path, key_path = create_certificate(directory)
    with ServerProcess(directory, "--cert", certificate_path, "--key", key_path, "--jobs", 1) as server:
        server.certificate_path, server.unused_credentials = certificate_path, iter(all_credentials)
        yield server


@pytest.fixture
def submit_solutions(monkeypatch, tmp_path, course, correct_files, https_server):
    """A function that submits with `variables` as its only network settings. It returns the score."""
    for name in list(os.environ):
        if name.upper().endswith(("_PROXY", "_CA_BUNDLE")) or name.startswith("SSL_CERT_"):
            monkeypatch.delenv(name)
    for name in ("HOME", "XDG_CONFIG_HOME", "APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    credentials = next(https_server.unused_credentials)
    monkeypatch.setenv("GRADER_EMAIL", credentials.email)
    monkeypatch.setenv("GRADER_TOKEN", credentials.token)
    monkeypatch.setattr(client, "RETRY_DELAYS_SECONDS", ())

    def submit_solutions(kit_certificate_path=None, **variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))
        submission_client = client.SubmissionClient(ServerAddress(https_server.url, kit_certificate_path))
        return submission_client.submit_solutions(course.find_exercise("ex2"), Submission(correct_files), ".").score

    return submit_solutions


@pytest.fixture
def connect_proxy(https_server):
    """A proxy that tunnels to `https_server` only, for the user ada with the password hunter2."""

    class ConnectHandler(BaseHTTPRequestHandler):
        def do_CONNECT(self):
            proxy.received_headers.append(dict(self.headers))
            if self.headers["Proxy-Authorization"] != "Basic YWRhOmh1bnRlcjI=":
                self.send_error(407)
                return
            with socket.create_connection(("127.0.0.1", https_server.port)) as upstream:
                self.send_response(200)
                self.end_headers()
                peers = {self.connection: upstream, upstream: self.connection}
                while data := (source := select.select(list(peers), [], [])[0][0]).recv(65536):
                    if source is upstream and proxy.should_disconnect():
                        return
                    peers[source].sendall(data)

    with ThreadingHTTPServer(("127.0.0.1", 0), ConnectHandler) as proxy:
        proxy.url, proxy.received_headers = f"http://ada:hunter2@127.0.0.1:{proxy.server_port}", []
        proxy.should_disconnect = lambda: False
        threading.Thread(target=proxy.serve_forever, kwargs={"poll_interval": 0.01}).start()
        yield proxy
        proxy.shutdown()


@pytest.mark.parametrize("variable_name", ["HTTPS_PROXY", "https_proxy", "ALL_PROXY"])
def test_proxy_tunnels_the_submission_and_never_sees_the_token(
    submit_solutions, https_server, connect_proxy, variable_name
):
    assert submit_solutions(SSL_CERT_FILE=https_server.certificate_path, **{variable_name: connect_proxy.url}) == 100
    assert connect_proxy.received_headers
    assert os.environ["GRADER_TOKEN"] not in str(connect_proxy.received_headers)


def test_tunnel_that_loses_the_response_reports_a_possibly_recorded_submission(
    submit_solutions, https_server, connect_proxy
):
    database_path = https_server.directory / "gradebook.db"
    attempt_count = len(load_attempts(database_path))
    connect_proxy.should_disconnect = lambda: len(load_attempts(database_path)) > attempt_count

    with pytest.raises(GraderError, match="may or may not have been recorded"):
        submit_solutions(https_server.certificate_path, HTTPS_PROXY=connect_proxy.url)


def test_no_proxy_bypasses_the_proxy(submit_solutions, https_server, connect_proxy):
    assert submit_solutions(https_server.certificate_path, HTTPS_PROXY=connect_proxy.url, NO_PROXY="127.0.0.1") == 100
    assert connect_proxy.received_headers == []


@pytest.mark.parametrize(
    "url_template",
    [
        "http://ada:secret@127.0.0.1:{proxy_port}",
        "http://ada:secret@127.0.0.1:{closed_port}",
        "socks5://ada:secret@127.0.0.1:{closed_port}",
        "ftp://ada:secret@127.0.0.1:{closed_port}",
        "http://ada:secret@127.0.0.1:port",
        "http://",
    ],
)
def test_proxy_failure_names_the_variable_and_omits_the_password(submit_solutions, connect_proxy, url_template):
    with socket.socket() as bound_socket:
        bound_socket.bind(("127.0.0.1", 0))
        proxy_url = url_template.format(proxy_port=connect_proxy.server_port, closed_port=bound_socket.getsockname()[1])

        with pytest.raises(GraderError, match="proxy.*HTTPS_PROXY.*Nothing was recorded") as error_info:
            submit_solutions(HTTPS_PROXY=proxy_url)

    assert "secret" not in str(error_info.value)


@pytest.mark.parametrize("variable_name", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_certificate_is_trusted_only_when_a_variable_names_it(submit_solutions, https_server, variable_name):
    with pytest.raises(GraderError, match="not trusted.*SSL_CERT_FILE.*Nothing was recorded"):
        submit_solutions()

    assert submit_solutions(**{variable_name: https_server.certificate_path}) == 100


def test_missing_certificate_bundle_is_named(submit_solutions, tmp_path):
    with pytest.raises(GraderError, match="absent.pem does not exist.*Nothing was recorded"):
        submit_solutions(REQUESTS_CA_BUNDLE=tmp_path / "absent.pem")


def test_kit_certificate_replaces_every_other_source_of_trust(submit_solutions, https_server, tmp_path):
    server_path, (other_path, _) = https_server.certificate_path, create_certificate(tmp_path)

    assert submit_solutions(server_path, SSL_CERT_FILE=other_path, REQUESTS_CA_BUNDLE=other_path) == 100
    with pytest.raises(GraderError, match="not trusted.*Ask for a new kit"):
        submit_solutions(other_path, SSL_CERT_FILE=server_path, REQUESTS_CA_BUNDLE=server_path)


def test_netrc_does_not_replace_the_token(submit_solutions, https_server, tmp_path):
    (tmp_path / ".netrc").write_text("default login ada password other\n")

    assert submit_solutions(https_server.certificate_path, NETRC=tmp_path / ".netrc") == 100

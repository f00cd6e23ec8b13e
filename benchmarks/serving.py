"""Run `grader serve` on loopback with a generated roster. The server's benchmarks and tests share this module."""

import re
import secrets
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple, Self

import requests

from benchmarks.common import ENVIRONMENT
from grader.classroom.gradebook.attempts import Attempt, list_attempts
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.merge import RosterEntry, import_roster
from grader.classroom.gradebook.tokens import issue_tokens


class Credentials(NamedTuple):
    email: str
    token: str


def enroll_students(database_url: str | Path, student_count: int) -> list[Credentials]:
    """Create a gradebook whose roster is s00000, s00001, ..., and issue a token to each student."""
    roster = [
        RosterEntry(f"s{index:05}", f"Student {index}", f"s{index:05}@example.org", "", {})
        for index in range(student_count)
    ]
    with Gradebook(database_url, create=True) as gradebook, gradebook.write() as connection:
        import_roster(connection, roster)
        return [Credentials(student.email, token) for student, token in issue_tokens(connection)]


def load_attempts(database_url: str | Path) -> list[Attempt]:
    with Gradebook(database_url) as gradebook, gradebook.read() as connection:
        return list_attempts(connection)


def create_http_session() -> requests.Session:
    """Return a session that ignores the proxy environment variables."""
    session = requests.Session()
    session.trust_env = False
    return session


def extract_csrf_token(html: str) -> str:
    return str(re.findall(r'name="csrf" value="(\w+)"', html)[0])


class ServerProcess:
    """A `grader serve` subprocess that runs in `directory` and listens on an ephemeral port."""

    def __init__(self, directory: Path, *options: object, python: str | Path = sys.executable) -> None:
        self.directory = directory
        self._command = [str(argument) for argument in (python, "-m", "grader", "serve", *options)]
        self._log_path = directory / f"server-{secrets.token_hex(4)}.log"
        self._start(port=0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception_info: object) -> None:
        self.process.terminate()
        self.process.wait(30)

    @property
    def log(self) -> str:
        return self._log_path.read_text()

    @property
    def instructor_credentials(self) -> Credentials:
        """Only available if this process generated the password."""
        return Credentials("instructor", re.findall(r"once: (\w+)", self.startup_output)[0])

    def crash_and_restart(self) -> None:
        self.process.kill()
        self.process.wait()
        self._start(self.port)

    def submit(
        self, credentials: Credentials, files: dict[str, str], wait_seconds: float = 30, **fields: Any
    ) -> requests.Response:
        """POST `files` to the API as ex2. `fields` add to or replace the keys of the request body."""
        body = {"email": credentials.email, "exercise": "ex2", "files": files, "key": secrets.token_hex(), **fields}
        url = f"{self.url}/api/v1/submissions?wait={wait_seconds}"
        with create_http_session() as session:
            return session.post(url, json=body, headers={"Authorization": f"Bearer {credentials.token}"}, timeout=90)

    def wait_until_queue_is_empty(self, timeout_seconds: float = 120) -> None:
        deadline = time.monotonic() + timeout_seconds
        with create_http_session() as session:
            while session.get(f"{self.url}/health").json()["waiting"]:
                assert time.monotonic() < deadline, self.log[-2000:]
                time.sleep(0.05)

    def sign_in(self, credentials: Credentials | None = None) -> requests.Session:
        """Return a session with the cookie for `credentials`, which default to the instructor's."""
        credentials = credentials or self.instructor_credentials
        session = create_http_session()
        csrf_token = extract_csrf_token(session.get(f"{self.url}/sign-in").text)
        form = {"csrf": csrf_token, "login": credentials.email, "token": credentials.token}
        session.post(f"{self.url}/sign-in", form).raise_for_status()
        return session

    def _start(self, port: int) -> None:
        with self._log_path.open("a") as log_file:
            self.process = subprocess.Popen(
                [*self._command, "--port", str(port)],
                cwd=self.directory,
                env=ENVIRONMENT,
                stdout=subprocess.PIPE,
                stderr=log_file,
                text=True,
            )
        assert self.process.stdout
        self.startup_output = ""
        with self.process.stdout as stdout:
            while not (match := re.search(r"Serving on (\S+:(\d+))", self.startup_output)):
                if not (line := stdout.readline()):
                    raise RuntimeError(f"The server did not start:\n{self.log}")
                self.startup_output += line
        self.url, self.port = match[1], int(match[2])

"""The requests that record nothing: the current kit, and the student's grades and deadlines."""

import threading
from contextlib import suppress
from datetime import datetime
from http import HTTPStatus
from pathlib import Path
from typing import Any, NamedTuple, Self

import requests
from urllib3.exceptions import LocationValueError

from grader.errors import GraderError
from grader.learner.client import (
    ErrorResponse,
    convert_connect_error,
    describe_unexpected_response,
    escape_json_strings,
)
from grader.learner.credentials import (
    delete_credentials,
    find_token,
    load_credentials,
    resolve_credentials,
    save_credentials,
)
from grader.learner.http_session import create_session
from grader.learner.kit_manifest import read_manifest
from grader.learner.kit_update import MAX_KIT_BYTES
from grader.learner.server_address import ServerAddress

TERM_TIMEOUT_SECONDS = 2  # In total, including the name lookup.
_CONNECT_TIMEOUT_SECONDS = 10
_KIT_READ_TIMEOUT_SECONDS = 300  # The first request after a change waits while the server records the practice cases.
_CHUNK_BYTES = 1 << 16


class RecordedExercise(NamedTuple):
    name: str
    score: str | None
    max_score: int
    due_at: datetime | None  # In this machine's time zone.
    notes: list[str]
    is_withheld: bool
    attempt_scores: list[float | None]  # Before any penalty. None if pending or withheld.

    @classmethod
    def from_dict(cls, document: dict[str, Any]) -> Self:
        notes = list(document["reasons"])
        if document["dropped"]:
            notes.append("Dropped from your total, as one of your lowest grades.")
        if document["attempts_left"] != 0:
            notes.append(document["cost_now"]["message"])
        if document["attempts_left"] is not None:
            notes.append(f"Attempts left: {document['attempts_left']}.")
        scores = [attempt["score"] for attempt in document["attempts"] if not attempt["voided"]]
        return cls(
            name=str(document["exercise"]),
            score=None if document["score"] is None else str(document["score"]),
            max_score=int(document["max_score"]),
            due_at=datetime.fromtimestamp(document["due_at"]).astimezone() if document["due_at"] else None,
            notes=[str(note) for note in notes if note],
            is_withheld=bool(document["withheld"]),
            attempt_scores=[None if score is None else float(score) for score in scores],
        )


class RecordedTerm(NamedTuple):
    student: str
    percent: float | None
    slip_days_left: int | None  # None if the term has no slip days.
    exercises: dict[str, RecordedExercise]
    documents: dict[str, Any]  # Each exercise as the server sent it, for `--json`.

    @classmethod
    def from_dict(cls, document: dict[str, Any]) -> Self:
        exercises = list(map(RecordedExercise.from_dict, document["exercises"]))
        return cls(
            student=str(document["student"]),
            percent=None if document["percent"] is None else float(document["percent"]),
            slip_days_left=int(document["slip_days_left"]) if document["slip_days"] else None,
            exercises={exercise.name: exercise for exercise in exercises},
            documents={record["exercise"]: record for record in document["exercises"]},
        )


def fetch_term(address: ServerAddress) -> RecordedTerm:
    """Never prompts. Raise GraderError if there is no token, or no valid response in TERM_TIMEOUT_SECONDS."""
    token = find_token(address.url)
    if not token:
        raise GraderError("They appear after your first submission or `python submit.py --update`.")
    outcome: RecordedTerm | GraderError = GraderError(f"{address.url} did not respond.")

    def request_term() -> None:
        nonlocal outcome
        try:
            with create_session(address) as session, suppress(OSError):
                response = _send_request(session, address.url, "term", token, TERM_TIMEOUT_SECONDS, {})
                outcome = _parse_term(response, address.url)
        except GraderError as error:
            outcome = error

    # A socket's timeout covers neither the name lookup nor a response that arrives slowly.
    thread = threading.Thread(target=request_term, daemon=True)
    thread.start()
    thread.join(TERM_TIMEOUT_SECONDS)
    if isinstance(outcome, GraderError):
        raise outcome
    return outcome


def download_kit(address: ServerAddress, kit_directory: Path) -> bytes | None:
    """Return the server's kit as a zip, or None if `kit_directory` already has every file of that version."""
    manifest = read_manifest(kit_directory)
    is_complete = all((kit_directory / path).exists() for path in manifest.checksums)
    headers = {"If-None-Match": f'"{manifest.kit_id}"'} if is_complete else {}
    path = "kit?notebooks=true" if manifest.has_notebooks else "kit"
    credentials = resolve_credentials(load_credentials(address.url), action="Update")
    with create_session(address) as session:
        response = _send_request(session, address.url, path, credentials.token, _KIT_READ_TIMEOUT_SECONDS, headers)
        if response.status_code == HTTPStatus.NOT_MODIFIED:
            archive_bytes = None
        elif response.headers.get("Content-Type") == "application/zip":
            archive_bytes = _read_body(response, address.url)
        else:
            raise GraderError(describe_unexpected_response(response, address.url))
    save_credentials(address.url, credentials)
    return archive_bytes


def _send_request(
    session: requests.Session, server_url: str, path: str, token: str, timeout_seconds: float, headers: dict[str, str]
) -> requests.Response:
    """Return a response with status 200 or 304, whose body has not been read."""
    try:
        response = session.get(
            f"{server_url}/api/v1/{path}",
            headers={"Authorization": f"Bearer {token}", **headers},
            timeout=(_CONNECT_TIMEOUT_SECONDS, timeout_seconds),
            allow_redirects=False,
            stream=True,
        )
    except (OSError, LocationValueError) as error:
        raise convert_connect_error(error, server_url, session) or _create_lost_connection_error(server_url) from None
    if response.status_code in (HTTPStatus.OK, HTTPStatus.NOT_MODIFIED):
        return response
    try:
        error_response = ErrorResponse.from_dict(response.json())
    except OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError:
        raise GraderError(describe_unexpected_response(response, server_url)) from None
    if error_response.is_token_rejected:
        delete_credentials(server_url, token)
        raise GraderError(f"{error_response.message} Check the token, or ask your instructor for a new one.")
    raise GraderError(error_response.message)


def _parse_term(response: requests.Response, server_url: str) -> RecordedTerm:
    try:
        return RecordedTerm.from_dict(escape_json_strings(response.json()))
    except ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError:
        raise GraderError(describe_unexpected_response(response, server_url)) from None


def _read_body(response: requests.Response, server_url: str) -> bytes:
    body = bytearray()
    try:
        for chunk in response.iter_content(_CHUNK_BYTES):
            body += chunk
            if len(body) > MAX_KIT_BYTES:
                raise GraderError(f"The kit is larger than {MAX_KIT_BYTES // 10**6} MB. Tell your instructor.")
    except OSError:
        raise _create_lost_connection_error(server_url) from None
    return bytes(body)


def _create_lost_connection_error(server_url: str) -> GraderError:
    return GraderError(f"The connection to {server_url} was lost. Try again.")

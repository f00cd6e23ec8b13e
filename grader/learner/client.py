"""The class server's HTTP client. Every error message states whether the submission was recorded."""

import hashlib
import json
import os
import secrets
import ssl
import time
from collections.abc import Iterator
from http import HTTPMethod, HTTPStatus
from typing import Any, NamedTuple, Self

import click
import requests
from requests.exceptions import InvalidSchema, InvalidURL
from urllib3.exceptions import ConnectTimeoutError, LocationValueError

from grader.common.escaping import escape_control_characters, escape_to_single_line
from grader.course.catalog import Exercise
from grader.engine.submission.collector import Submission
from grader.errors import GraderError
from grader.learner.credentials import (
    Credentials,
    CredentialStore,
    SecretKind,
    StoredSecret,
    delete_credentials,
    load_credentials,
    resolve_credentials,
    save_credentials,
)
from grader.learner.http_session import create_session
from grader.learner.kit_version import compare_with_server
from grader.learner.server_address import ServerAddress
from grader.learner.workspace import format_no_sources_message
from grader.report import Report
from grader.views.table import render_table

RETRY_DELAYS_SECONDS = (0.25, 0.5, 1, 2)
POLL_INTERVAL_SECONDS = 0.25
QUEUE_TIMEOUT_SECONDS = 600
_CONNECT_TIMEOUT_SECONDS = 10
_READ_TIMEOUT_SECONDS = 60
_LONG_POLL_SECONDS = 10
_MAX_MESSAGE_LENGTH = 2000
_PROXY_ADVICE = "Check the address and password in HTTPS_PROXY, or add the server's host name to NO_PROXY."
_RETRY_ADVICE = "Run the same command again later: it will not be recorded twice."


class TransientError(GraderError):
    """A request failed, and a retry may succeed."""


class VoidedAttemptError(GraderError):
    """The staff voided the attempt before it was graded."""


class WithheldResult(NamedTuple):
    attempt_id: int
    notice: str

    def to_dict(self) -> dict[str, Any]:
        return {"attempt": self.attempt_id, "withheld": self.notice}


class SubmissionResponse(NamedTuple):
    attempt_id: int
    is_delayed: bool  # The server's grader failed, and the server will retry.
    late_notice: str | None
    report: Report | None
    withheld_notice: str | None

    @classmethod
    def from_dict(cls, document: dict[str, Any]) -> Self:
        report_document = document["report"]
        return cls(
            attempt_id=int(document["attempt"]),
            is_delayed=document["state"] == "delayed",
            late_notice=document["late"],
            report=Report.from_dict(report_document) if report_document else None,
            withheld_notice=document.get("withheld"),
        )


class ErrorResponse(NamedTuple):
    is_token_rejected: bool
    message: str

    @classmethod
    def from_dict(cls, document: dict[str, Any]) -> Self:
        return cls(
            is_token_rejected=document["error"] == "bad_token",
            message=escape_to_single_line(document["message"])[:_MAX_MESSAGE_LENGTH],
        )


class SubmissionClient:
    """Sends one submission, and waits for its report."""

    def __init__(self, address: ServerAddress) -> None:
        self._server_url = address.url
        self._idempotency_key_store = CredentialStore(address.url, SecretKind.IDEMPOTENCY_KEY)
        self._session = create_session(address)
        self._credentials = Credentials(email="", token="")
        self._may_be_recorded = False
        self._last_response: SubmissionResponse | None = None

    def submit_solutions(
        self, exercise: Exercise, submission: Submission, display_path: str
    ) -> Report | WithheldResult:
        """Return the server's report on `submission`, which was read from `display_path`."""
        if not submission.files:
            no_sources_message = format_no_sources_message(display_path, exercise)
            raise GraderError(" ".join([no_sources_message, *submission.notes, "Nothing was recorded."]))
        _print_status(f"Submitting solutions | {exercise.title}...")
        _print_status(f"Sending the source in {escape_to_single_line(display_path)} to {self._server_url}:")
        for path, source in submission.files.items():
            _print_status(f"  {path} ({len(source.encode()):,} bytes)")
        self._credentials = resolve_credentials(load_credentials(self._server_url))
        self._session.headers["Authorization"] = f"Bearer {self._credentials.token}"

        email = escape_control_characters(self._credentials.email)
        report = self._submit_idempotently({"email": email, "exercise": exercise.name, "files": submission.files})
        if isinstance(report, WithheldResult):
            return report
        return report._replace(notes=[*submission.notes, *report.notes, *compare_with_server(exercise, report)])

    def _submit_idempotently(self, payload: dict[str, Any]) -> Report | WithheldResult:
        """Reuse the idempotency key of an earlier run that sent the same `payload` and received no report."""
        payload_digest = hashlib.sha256(json.dumps(payload).encode()).hexdigest()
        saved_key = self._idempotency_key_store.load_secret()
        idempotency_key = saved_key.value if saved_key and saved_key.owner == payload_digest else secrets.token_hex(16)
        try:
            report = self._wait_for_report(self._post_submission({**payload, "key": idempotency_key}))
        except VoidedAttemptError as error:
            if saved_key:
                self._idempotency_key_store.delete_secret()
            raise GraderError(f"{error} Run the same command to submit again.") from None
        except (GraderError, KeyboardInterrupt) as error:
            if self._may_be_recorded:
                self._idempotency_key_store.save_secret(StoredSecret(owner=payload_digest, value=idempotency_key))
            raise GraderError(f"{str(error) or 'Interrupted.'} {self._format_delivery_status()}") from None
        finally:
            self._session.close()
        if saved_key:
            self._idempotency_key_store.delete_secret()
        return report

    def _post_submission(self, payload: dict[str, Any]) -> SubmissionResponse:
        response = self._send_with_retries(HTTPMethod.POST, "", json.dumps(payload, ensure_ascii=False).encode())
        save_credentials(self._server_url, self._credentials)
        pending_notice = "" if response.report or response.withheld_notice else " Waiting for its grade..."
        _print_status(f"Recorded as attempt {response.attempt_id}.{pending_notice}")
        if response.late_notice:
            _print_status(response.late_notice)
        return response

    def _wait_for_report(self, response: SubmissionResponse) -> Report | WithheldResult:
        deadline = time.monotonic() + QUEUE_TIMEOUT_SECONDS
        while response.report is None:
            if response.withheld_notice:
                return WithheldResult(response.attempt_id, response.withheld_notice)
            if response.is_delayed:
                raise GraderError("The server's grader failed, through no fault of yours. Tell your instructor.")
            if time.monotonic() > deadline:
                raise GraderError(f"The server is busy, and returned no grade in {QUEUE_TIMEOUT_SECONDS} seconds.")
            time.sleep(POLL_INTERVAL_SECONDS)
            response = self._send_with_retries(HTTPMethod.GET, f"/{response.attempt_id}?wait={_LONG_POLL_SECONDS}")
        return response.report

    def _format_delivery_status(self) -> str:
        if self._last_response:
            attempt_id = self._last_response.attempt_id
            return f"Your submission was recorded as attempt {attempt_id}, and will be graded. {_RETRY_ADVICE}"
        if self._may_be_recorded:
            return f"Your submission may or may not have been recorded. {_RETRY_ADVICE}"
        return "Nothing was recorded."

    def _send_with_retries(self, method: HTTPMethod, path: str, body: bytes | None = None) -> SubmissionResponse:
        for delay_seconds in RETRY_DELAYS_SECONDS:
            try:
                return self._send_request(method, path, body)
            except TransientError:
                time.sleep(delay_seconds)
        return self._send_request(method, path, body)

    def _send_request(self, method: HTTPMethod, path: str, body: bytes | None) -> SubmissionResponse:
        # Set the flag first, so that it is correct after Ctrl-C. Restore it if this request certainly had no effect.
        previous_may_be_recorded = self._may_be_recorded
        self._may_be_recorded = True
        try:
            http_response = self._session.request(
                method.value,
                f"{self._server_url}/api/v1/submissions{path}",
                data=body,
                headers={"Content-Type": "application/json"},
                timeout=(_CONNECT_TIMEOUT_SECONDS, _READ_TIMEOUT_SECONDS),
                allow_redirects=False,
            )
        except (OSError, LocationValueError) as error:
            if connect_error := convert_connect_error(error, self._server_url, self._session):
                self._may_be_recorded = previous_may_be_recorded
                raise connect_error from None
            raise TransientError(f"The connection to {self._server_url} was lost before a response arrived.") from None
        if HTTPStatus.MULTIPLE_CHOICES <= http_response.status_code < HTTPStatus.INTERNAL_SERVER_ERROR:
            self._may_be_recorded = previous_may_be_recorded
        self._last_response = self._parse_response(http_response)
        return self._last_response

    def _parse_response(self, http_response: requests.Response) -> SubmissionResponse:
        """Raise TransientError for a 5xx status, and GraderError for any other error status or a malformed body."""
        is_server_error = http_response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR
        error_type = TransientError if is_server_error else GraderError
        try:
            document = escape_json_strings(http_response.json())
            if http_response.status_code < HTTPStatus.MULTIPLE_CHOICES:
                response = SubmissionResponse.from_dict(document)
                if response.report:
                    render_table(response.report)  # Validates the field types while a failure can still be explained.
                return response
            error_response = ErrorResponse.from_dict(document)
        except ValueError, LookupError, TypeError, AttributeError, RecursionError:
            raise error_type(describe_unexpected_response(http_response, self._server_url)) from None

        if http_response.status_code == HTTPStatus.GONE:
            raise VoidedAttemptError(error_response.message)
        if not error_response.is_token_rejected:
            raise error_type(error_response.message)
        if self._credentials == load_credentials(self._server_url):
            delete_credentials(self._server_url, self._credentials.token)
        raise error_type(f"{error_response.message} Check both, or ask your instructor for a new token.")


def _print_status(message: str) -> None:
    click.echo(f"== {message}", err=True)


def describe_unexpected_response(http_response: requests.Response, server_url: str) -> str:
    description = (
        "a redirect, which is not followed" if http_response.is_redirect else "a page that is not the grader's"
    )
    if http_response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR:
        advice = "Try again later."
    else:
        advice = "Check the address, and whether the network requires a sign-in."
    return f"{server_url} responded with {description} (HTTP {http_response.status_code}). {advice}"


def convert_connect_error(error: Exception, server_url: str, session: requests.Session) -> GraderError | None:
    """Return the error to report if `error` occurred before any request data was sent, and None otherwise."""
    exception_chain = list(_iterate_exception_chain(error))
    # urllib3's errors for a refused connection and an unknown host name are subclasses of ConnectTimeoutError.
    is_unreachable = any(isinstance(cause, ConnectTimeoutError) for cause in exception_chain)
    if session.proxies and (is_unreachable or any(map(_is_proxy_setup_error, exception_chain))):
        # The proxy's URL is omitted, because it can contain a password.
        return TransientError(f"The proxy did not connect to {server_url}. {_PROXY_ADVICE}")
    if is_unreachable:
        return TransientError(f"The server at {server_url} cannot be reached: it is down, or you are offline.")
    for cause in exception_chain:
        if reason := _describe_handshake_error(cause):
            return GraderError(f"No secure connection to {server_url}: {reason}. {_get_trust_advice(session)}")
    if isinstance(session.verify, str) and not os.path.exists(session.verify):
        return GraderError(f"The certificate file {session.verify} does not exist. Correct REQUESTS_CA_BUNDLE.")
    return None


def _is_proxy_setup_error(error: BaseException) -> bool:
    # ProxyError proves nothing: urllib3 also raises it for a tunnel that closes after the request was sent.
    is_tunnel_refused = str(error).startswith("Tunnel connection failed")
    return is_tunnel_refused or isinstance(error, (LocationValueError, InvalidURL, InvalidSchema))


def _get_trust_advice(session: requests.Session) -> str:
    if session.verify is True:
        return "If your network inspects HTTPS, set SSL_CERT_FILE to its certificate. Otherwise ask for a new kit."
    return "Ask for a new kit."


def _iterate_exception_chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _describe_handshake_error(error: BaseException) -> str | None:
    """Return the reason for a failed TLS handshake, or None if `error` is another kind of failure."""
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message.rstrip('.')})"
    if isinstance(error, ssl.SSLError) and error.reason in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE"):
        return "it does not support HTTPS"
    if isinstance(error, ssl.SSLError) and error.library in ("X509", "PEM"):
        return "the kit's certificate is corrupt"
    return None


def escape_json_strings(value: Any) -> Any:
    """Return a copy of `value` with the control characters in every key and string escaped."""
    match value:
        case dict():
            return {escape_control_characters(key): escape_json_strings(item) for key, item in value.items()}
        case list():
            return [escape_json_strings(item) for item in value]
        case str():
            return escape_control_characters(value)
        case _:
            return value

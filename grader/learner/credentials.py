"""A student's email and token: prompting for them, and storing them in the user's configuration directory."""

import getpass
import hashlib
import json
import os
import re
import sys
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import click

from grader.common.atomic_write import write_atomically
from grader.common.escaping import escape_to_single_line
from grader.errors import GraderError

_OWNER_KEY = "for"
_VALUE_KEY = "value"
_TOKEN_PATTERN = r"[!-~]{1,200}"
_FILE_MODE = 0o600
_DIRECTORY_MODE = 0o700


class Credentials(NamedTuple):
    email: str
    token: str


class SecretKind(StrEnum):
    """The value is the prefix of the store's file name."""

    TOKEN = "token"  # Owned by an email address.
    IDEMPOTENCY_KEY = "unfinished"  # Owned by the digest of a submission whose report was not received.


class StoredSecret(NamedTuple):
    owner: str
    value: str


class CredentialStore:
    """One secret for one server, in a file that only the user can read."""

    def __init__(self, server_url: str, kind: SecretKind) -> None:
        self._server_url = server_url
        url_digest = hashlib.sha256(server_url.encode()).hexdigest()[:16]
        self.path = Path(click.get_app_dir("grader"), f"{kind}-{url_digest}.json")

    def load_secret(self) -> StoredSecret | None:
        """Return None if the file is missing or corrupt."""
        try:
            document = json.loads(self.path.read_bytes())
            return StoredSecret(owner=str(document[_OWNER_KEY]), value=str(document[_VALUE_KEY]))
        except OSError, ValueError, LookupError, TypeError:
            return None

    def save_secret(self, secret: StoredSecret) -> None:
        """A failure only prints a warning, because the submission does not depend on the file."""
        document = {"server": self._server_url, _OWNER_KEY: secret.owner, _VALUE_KEY: secret.value}
        try:
            self.path.parent.mkdir(_DIRECTORY_MODE, parents=True, exist_ok=True)
            if self.path.is_file():
                self.path.chmod(_FILE_MODE)  # `write_atomically` keeps the mode of an existing file.
            write_atomically(self.path, json.dumps(document), mode=_FILE_MODE)
        except OSError as error:
            click.echo(f"{self.path} could not be saved: {error.strerror}.", err=True)

    def delete_secret(self) -> None:
        with suppress(OSError):
            self.path.unlink()


def load_credentials(server_url: str) -> Credentials | None:
    secret = CredentialStore(server_url, SecretKind.TOKEN).load_secret()
    return Credentials(email=secret.owner, token=secret.value) if secret else None


def save_credentials(server_url: str, credentials: Credentials) -> None:
    CredentialStore(server_url, SecretKind.TOKEN).save_secret(StoredSecret(credentials.email, credentials.token))


def delete_credentials(server_url: str, rejected_token: str) -> None:
    """Delete the saved credentials only if they have `rejected_token`."""
    if (credentials := load_credentials(server_url)) and credentials.token == rejected_token:
        CredentialStore(server_url, SecretKind.TOKEN).delete_secret()


def find_token(server_url: str) -> str | None:
    """Return the token that is available without a prompt. A saved one is not used for another GRADER_EMAIL."""
    email, token = _read_environment()
    saved_credentials = load_credentials(server_url)
    if not token and saved_credentials and email.casefold() in ("", saved_credentials.email.casefold()):
        token = saved_credentials.token
    return token if re.fullmatch(_TOKEN_PATTERN, token) else None


def resolve_credentials(saved_credentials: Credentials | None, action: str = "Submission") -> Credentials:
    """Return credentials from the environment, from `saved_credentials` or from prompts, in that order."""
    email, token = _read_environment()
    if saved_credentials and not token and _should_reuse_credentials(saved_credentials, email):
        return saved_credentials

    # The prompts match those of the original course's submit script.
    email = email or _read_input("Login (email address): ")
    if email and not token:
        token = _read_input("Token: ", hide_input=True)
    if not token:
        raise GraderError(
            f"{action} cancelled: it needs your email and token. Nothing was recorded. "
            "Without a terminal, set GRADER_EMAIL and GRADER_TOKEN. To practice, add --local."
        )
    if not re.fullmatch(_TOKEN_PATTERN, token):
        raise GraderError(
            "That is not a token: a token has at most 200 printable ASCII characters and no spaces. "
            "Nothing was recorded."
        )
    return Credentials(email, token)


def _read_environment() -> Credentials:
    return Credentials(os.environ.get("GRADER_EMAIL", "").strip(), os.environ.get("GRADER_TOKEN", "").strip())


def _should_reuse_credentials(saved_credentials: Credentials, requested_email: str) -> bool:
    if requested_email:
        return requested_email.casefold() == saved_credentials.email.casefold()
    prompt = f"Use token from last successful submission ({escape_to_single_line(saved_credentials.email)})? (Y/n): "
    return _read_input(prompt)[:1] in ("", "y", "Y")


def _read_input(prompt: str, *, hide_input: bool = False) -> str:
    """Write `prompt` to standard error, because standard output may be JSON, and read one line."""
    if "ipykernel" in sys.modules:  # A kernel has no standard input. It redirects these two functions to the notebook.
        try:
            return (getpass.getpass(prompt) if hide_input else input(prompt)).strip()
        except NotImplementedError, EOFError:  # The notebook is being run by a program.
            return ""
    if hide_input and sys.stdin.isatty():
        return getpass.getpass(prompt, sys.stderr).strip()
    click.echo(prompt, nl=False, err=True)
    input_line: str = sys.stdin.readline()
    if not sys.stdin.isatty():
        click.echo(err=True)
    return input_line.strip()

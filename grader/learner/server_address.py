"""The address of a workspace's class server, and validation that a token can be sent to it safely."""

# `grader.bootstrap` imports this module before third-party libraries are installed.

import json
import os
import re
from pathlib import Path
from typing import NamedTuple

from grader.common.loopback import is_loopback_host
from grader.errors import GraderError

SERVER_CONFIG_FILENAME = "class.json"
CERTIFICATE_FILENAME = "server.pem"  # The certificate to trust, if no public authority signed the server's.
_SERVER_VARIABLE = "GRADER_SERVER"
_CONFIG_VERSION = 1
_SERVER_KEY = "server"
_MAX_PORT = 65535
# Stricter than any URL parser, so that no parser can read a different host from a URL that matches.
_URL_PATTERN = r"(?P<scheme>https?)://(?P<host>[\w.-]+|\[[\da-f:.]+\])(:(?P<port>\d{1,5}))?(/[\w./~%-]*)?"


class ServerAddress(NamedTuple):
    url: str
    certificate_path: Path | None


def serialize_server_config(url: str) -> bytes:
    """Return the contents of a kit's `class.json`."""
    return json.dumps({"version": _CONFIG_VERSION, _SERVER_KEY: url}, indent=1).encode()


def has_server_config(workspace_directory: str | Path) -> bool:
    return _SERVER_VARIABLE in os.environ or Path(workspace_directory, SERVER_CONFIG_FILENAME).exists()


def read_server_address(workspace_directory: Path) -> ServerAddress | None:
    """Return the server that `GRADER_SERVER` or the workspace's `class.json` names, or None if neither does."""
    url = os.environ.get(_SERVER_VARIABLE) or _read_configured_url(workspace_directory / SERVER_CONFIG_FILENAME)
    if not url:
        return None
    certificate_path = workspace_directory / CERTIFICATE_FILENAME
    return ServerAddress(validate_server_url(url), certificate_path if certificate_path.exists() else None)


def validate_server_url(url: str) -> str:
    """Return `url` without a trailing slash. Raise GraderError unless it uses HTTPS or has a loopback host."""
    url_match = re.fullmatch(_URL_PATTERN, url.strip(), re.IGNORECASE)
    if not url_match or int(url_match["port"] or 0) > _MAX_PORT:
        raise GraderError(f"{url!r} is not a server address. Use the form https://grader.example.org:8443")
    if url_match["scheme"].lower() == "http" and not is_loopback_host(url_match["host"]):
        raise GraderError(f"{url} is plain HTTP, which would send tokens unencrypted. Use an https:// address.")
    return url_match[0].rstrip("/")


def _read_configured_url(config_path: Path) -> str | None:
    if not config_path.exists():
        return None
    try:
        url = json.loads(config_path.read_bytes())[_SERVER_KEY]
        return url.strip() if url else None
    except ValueError, LookupError, TypeError, AttributeError:
        raise GraderError(f"{config_path} is corrupt. Copy it again from the class kit.") from None

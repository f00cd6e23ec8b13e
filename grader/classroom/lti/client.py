"""Requests to a platform's services. PyLTI1p3 signs and obtains the access tokens."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from http import HTTPStatus
from itertools import islice
from typing import Any, override

import requests
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.exception import LtiException, LtiServiceException
from pylti1p3.grade import Grade
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector
from urllib3.util import Url, parse_url

from grader import __version__
from grader.classroom.gradebook.lti_deliveries import Delivery
from grader.classroom.gradebook.lti_platforms import KeyPair, Platform
from grader.classroom.lti.claims import LINE_ITEM_SCOPE, MEMBERSHIP_SCOPE, SCORE_SCOPE, Member, parse_listed_member
from grader.common.escaping import escape_to_single_line
from grader.common.loopback import is_loopback_host
from grader.errors import GraderError

REQUEST_TIMEOUT_SECONDS = 20
_MAX_PAGE_COUNT = 2000
_TOKEN_EXPIRY_MARGIN_SECONDS = 60
# What parsing a JSON document with an unexpected structure raises. The library checks some fields with `assert`.
MALFORMED_DATA_ERRORS = (LookupError, TypeError, ValueError, AttributeError, AssertionError)


class ServiceError(GraderError):
    def __init__(self, message: str, *, is_outage: bool = False) -> None:
        super().__init__(escape_to_single_line(message))
        self.is_outage = is_outage  # Whether other requests would fail too.


def validate_platform_url(url: str) -> str:
    """Return `url`, or raise GraderError unless it uses HTTPS or has a loopback host."""
    try:
        parts = parse_url(url)  # The parser that `requests` uses, so that both read the same host.
    except ValueError:
        parts = Url()
    if not (parts.scheme in ("http", "https") and parts.host and url.isprintable()):
        raise GraderError(f"{url!r} is not a URL, such as https://lms.example.org/token.")
    if parts.scheme == "http" and not is_loopback_host(parts.host):
        raise GraderError(f"The LMS at {parts.host} must use HTTPS: plain HTTP would expose grades and tokens.")
    return url


class PlatformSession(requests.Session):
    """Adds a timeout, which the library never sets, and refuses unencrypted requests, including redirects."""

    def __init__(self) -> None:
        super().__init__()
        self.headers["User-Agent"] = f"grader/{__version__}"

    @override
    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        validate_platform_url(request.url or "")
        options["timeout"] = REQUEST_TIMEOUT_SECONDS
        return super().send(request, **options)


@contextmanager
def convert_service_errors() -> Iterator[None]:
    """Raise every failure of a request as ServiceError. Its message has no query string, which may hold a token."""
    try:
        yield
    except LtiServiceException as error:
        status_code, url = error.response.status_code, error.response.url.partition("?")[0]
        is_outage = status_code >= HTTPStatus.INTERNAL_SERVER_ERROR or status_code == HTTPStatus.TOO_MANY_REQUESTS
        problem = "an invalid response" if error.response.ok else f"HTTP {status_code}"
        raise ServiceError(f"The LMS answered {url} with {problem}.", is_outage=is_outage) from error
    except (LtiException, *MALFORMED_DATA_ERRORS) as error:
        raise ServiceError(f"The LMS sent an invalid response ({type(error).__name__}: {error}).") from error
    except requests.RequestException as error:
        raise ServiceError(f"The LMS cannot be reached ({type(error).__name__}).", is_outage=True) from error
    except GraderError as error:
        raise ServiceError(str(error)) from error


def build_registration(platform: Platform, key_pair: KeyPair) -> Registration:
    registration = Registration().set_issuer(platform.issuer).set_client_id(platform.client_id)
    registration.set_auth_login_url(platform.auth_url).set_key_set_url(platform.jwks_url)
    registration.set_auth_token_url(platform.token_url).set_auth_audience(platform.token_audience or platform.token_url)
    return registration.set_tool_private_key(key_pair.private_pem).set_tool_public_key(key_pair.public_pem)


class PlatformClient(ServiceConnector):
    """The library's key for a cached token omits the client id, so each registration has its own cache."""

    def __init__(self, platform: Platform, key_pair: KeyPair, session: PlatformSession) -> None:
        super().__init__(build_registration(platform, key_pair), session)
        self._tokens: dict[str, tuple[str, float]] = {}

    def fetch_members(self, memberships_url: str) -> list[Member]:
        with convert_service_errors():
            pages = self._fetch_pages(MEMBERSHIP_SCOPE, memberships_url, "lti-nrps.v2.membershipcontainer")
            members = [parse_listed_member(entry) for page in pages for entry in page["members"]]
        if not members:  # Applying this would drop the whole class.
            raise ServiceError("The LMS lists no members in the course.")
        return members

    def fetch_line_items(self, line_items_url: str) -> dict[str, str]:
        """Return each line item's `resourceId` by its URL."""
        with convert_service_errors():
            pages = self._fetch_pages(LINE_ITEM_SCOPE, line_items_url, "lis.v2.lineitemcontainer")
            return {str(item["id"]): str(item.get("resourceId") or "") for page in pages for item in page}

    def send_score(self, line_item_url: str, delivery: Delivery) -> None:
        grade = Grade().set_user_id(delivery.user_id)
        grade.set_timestamp(datetime.fromtimestamp(delivery.sent_at, UTC).isoformat(timespec="milliseconds"))
        with convert_service_errors():
            if delivery.score is None:
                grade.set_activity_progress("Initialized").set_grading_progress("NotReady")
            else:
                grade.set_activity_progress("Completed").set_grading_progress("FullyGraded")
                grade.set_score_given(delivery.score)
            grade.set_score_maximum(delivery.max_score)
            AssignmentsGradesService(self, {"scope": [SCORE_SCOPE], "lineitem": line_item_url}).put_grade(grade)

    def _fetch_pages(self, scope: str, url: str, media_type: str) -> list[Any]:
        responses = self.get_paginated_data([scope], url, accept=f"application/vnd.ims.{media_type}+json")
        pages = [response["body"] for response in islice(responses, _MAX_PAGE_COUNT + 1)]
        if len(pages) > _MAX_PAGE_COUNT:
            raise ServiceError(f"The LMS's list has more than {_MAX_PAGE_COUNT:,} pages.")
        return pages

    @override
    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, expires_at = self._tokens.get(scope_key, ("", 0))
        return token if time.monotonic() < expires_at else None

    @override
    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._tokens[scope_key] = access_token, time.monotonic() + float(expires_in) - _TOKEN_EXPIRY_MARGIN_SECONDS

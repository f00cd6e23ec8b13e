"""Register a platform, from its values or by dynamic registration."""

import secrets
from typing import Any, override
from urllib.parse import urlsplit

from pylti1p3.dynamic_registration import DynamicRegistration, generate_key_pair
from sqlalchemy import Connection

from grader.classroom.gradebook.lti_platforms import (
    KeyPair,
    Platform,
    TicketKind,
    add_platform,
    add_ticket,
    get_key_pair,
    set_key_pair,
)
from grader.classroom.lti import claims
from grader.classroom.lti.client import PlatformSession, convert_service_errors, validate_platform_url
from grader.errors import GraderError

REGISTRATION_LIFETIME_DAYS = 7
_KEY_SIZE_BITS = 2048
_TOOL_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration"


def ensure_key_pair(connection: Connection) -> KeyPair:
    if (key_pair := get_key_pair(connection)) is None:
        key_pair = KeyPair(*generate_key_pair(_KEY_SIZE_BITS))
        set_key_pair(connection, key_pair)
    return key_pair


def register_platform(connection: Connection, platform: Platform) -> Platform:
    for url in (platform.issuer, platform.auth_url, platform.token_url, platform.jwks_url):
        validate_platform_url(url)
    ensure_key_pair(connection)
    return add_platform(connection, platform)


def create_registration_url(connection: Connection, server_url: str) -> str:
    """Return a secret URL with which an LMS can register once."""
    ensure_key_pair(connection)
    key = secrets.token_urlsafe(32)
    add_ticket(connection, TicketKind.REGISTRATION, key, server_url, REGISTRATION_LIFETIME_DAYS * 86400)
    return f"{server_url}{claims.REGISTRATION_PATH}?key={key}"


def request_registration(server_url: str, configuration_url: str, registration_token: str | None) -> Platform:
    """Register with the LMS whose OpenID configuration is at `configuration_url`. The result is not stored yet."""
    with convert_service_errors():
        result = _Registration(server_url, configuration_url, registration_token).register()
    platform: Platform = result["platform"]
    return platform


class _Registration(DynamicRegistration):
    client_name = "Grader"
    description = "Grades programming exercises."

    def __init__(self, server_url: str, configuration_url: str, registration_token: str | None) -> None:
        self._server_url, self._configuration_url, self._token = server_url, configuration_url, registration_token

    @override
    def get_request_session(self) -> PlatformSession:
        return PlatformSession()

    @override
    def get_openid_configuration_endpoint(self) -> str:
        return self._configuration_url

    @override
    def get_registration_token(self) -> Any:
        return self._token

    @override
    def get_openid_configuration(self) -> dict[str, Any]:
        """The specification requires this check, so that one LMS cannot register as another. The library omits it."""
        with PlatformSession() as session:
            headers = {"Authorization": f"Bearer {self._token}"} if self._token else {}
            configuration: dict[str, Any] = session.get(self._configuration_url, headers=headers).json()
        if urlsplit(configuration["issuer"])[:2] != urlsplit(self._configuration_url)[:2]:
            raise GraderError(
                f"The issuer {configuration['issuer']!r} is not the host of its configuration. "
                "Register from its values instead: see `grader lti add --help`."
            )
        return configuration

    @override
    def lti_registration_data(self) -> dict[str, Any]:
        launch_url, deep_link_url = self._server_url + claims.LAUNCH_PATH, self._server_url + claims.DEEP_LINK_PATH
        return {
            "application_type": "web",
            "client_name": self.client_name,
            "response_types": self.response_types,
            "grant_types": self.grant_types,
            "token_endpoint_auth_method": "private_key_jwt",
            "initiate_login_uri": self._server_url + claims.LOGIN_PATH,
            "redirect_uris": [launch_url],
            "jwks_uri": self._server_url + claims.JWKS_PATH,
            "scope": f"{claims.LINE_ITEM_SCOPE} {claims.SCORE_SCOPE} {claims.MEMBERSHIP_SCOPE}",
            _TOOL_CONFIGURATION: {
                "domain": urlsplit(self._server_url).netloc,
                "target_link_uri": launch_url,
                "description": self.description,
                "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
                "messages": [{"type": "LtiDeepLinkingRequest", "target_link_uri": deep_link_url}],
            },
        }

    @override
    def complete_registration(
        self, openid_configuration: dict[str, Any], openid_registration: dict[str, Any]
    ) -> dict[str, Platform]:
        platform = Platform(
            issuer=openid_configuration["issuer"],
            client_id=str(openid_registration["client_id"]),
            auth_url=openid_configuration["authorization_endpoint"],
            token_url=openid_configuration["token_endpoint"],
            jwks_url=openid_configuration["jwks_uri"],
            server_url=self._server_url,
            token_audience=openid_configuration.get("authorization_server"),
            deployment_id=openid_registration[_TOOL_CONFIGURATION].get("deployment_id"),
        )
        return {"platform": platform}

"""The messages that pass through the browser: login, launch and deep-linking response. PyLTI1p3 builds and verifies
them, and the classes here adapt it to plain parameters and to the gradebook."""

# The library marks methods as abstract that only its other code paths call, and does not enforce that at run time.
# mypy: disable-error-code="abstract"

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, override

from jwcrypto.common import JWException
from jwt import PyJWTError
from pylti1p3.cookie import CookieService
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.deployment import Deployment
from pylti1p3.exception import LtiException, LtiInvalidNonceException, OIDCException
from pylti1p3.lineitem import LineItem
from pylti1p3.message_launch import MessageLaunch
from pylti1p3.oidc_login import OIDCLogin
from pylti1p3.registration import Registration
from pylti1p3.request import Request
from pylti1p3.session import SessionService
from pylti1p3.tool_config.abstract import ToolConfAbstract

from grader.classroom.gradebook.lti_platforms import KeyPair, Platform
from grader.classroom.lti.admission import LaunchError
from grader.classroom.lti.claims import DEEP_LINKING_CLAIM, DEPLOYMENT_CLAIM, LAUNCH_PATH, Claims
from grader.classroom.lti.client import MALFORMED_DATA_ERRORS, PlatformSession, build_registration
from grader.course.catalog import Exercise


class Login(NamedTuple):
    redirect_url: str
    state: str
    nonce: str


class _Parameters(Request):
    def __init__(self, values: Mapping[str, str]) -> None:
        self._values = values

    @override
    def get_param(self, key: str) -> str:
        return self._values.get(key, "")


class _ToolConfig(ToolConfAbstract[Any]):
    def __init__(self, platforms: Sequence[Platform], key_pair: KeyPair) -> None:
        self._platforms, self._key_pair = platforms, key_pair

    def find_platform(self, issuer: str, client_id: str) -> Platform:
        """A login may omit `client_id` if the issuer has only one registration."""
        matches = [item for item in self._platforms if item.issuer == issuer and client_id in ("", item.client_id)]
        if len(matches) != 1:
            raise LaunchError(f"The issuer {issuer!r} with client id {client_id!r} is not registered with this server.")
        return matches[0]

    @override
    def check_iss_has_one_client(self, iss: str) -> bool:
        return False

    @override
    def find_registration_by_params(self, iss: str, client_id: str, *args: Any, **kwargs: Any) -> Registration:
        return build_registration(self.find_platform(iss, client_id), self._key_pair)

    @override
    def find_deployment_by_params(self, iss: str, deployment_id: str, *args: Any, **kwargs: Any) -> Deployment:
        """`admit_launch` checks the deployment together with the course."""
        return Deployment().set_deployment_id(deployment_id)


class _LoginRecorder(SessionService, CookieService):
    """Captures the state and the nonce that the library generates."""

    def __init__(self) -> None:
        self.state = self.nonce = ""

    @override
    def set_cookie(self, name: str, value: str | int, exp: int | None = None) -> None:
        self.state = str(value)

    @override
    def save_nonce(self, nonce: str) -> None:
        self.nonce = nonce


class _NonceChecker(SessionService):
    def __init__(self, consume_nonce: Callable[[str], bool]) -> None:
        self._consume_nonce = consume_nonce

    @override
    def check_nonce(self, nonce: str) -> bool:
        return self._consume_nonce(nonce)


class _Login(OIDCLogin[Any, Any, Any, Any, str]):
    def build_redirect_url(self, launch_url: str) -> str:
        return self._prepare_redirect_url(launch_url)


class _Launch(MessageLaunch[Any, Any, Any, Any]):
    @override
    def _get_request_param(self, key: str) -> str:
        return str(self._request.get_param(key))

    @override
    def validate_state(self) -> _Launch:
        """The nonce is bound to the state, and the route checks the state's cookie before it starts a session."""
        return self

    @override
    def save_launch_data(self) -> _Launch:
        return self


class _WindowResource(DeepLinkResource):
    @override
    def to_dict(self) -> dict[str, object]:
        return super().to_dict() | {"window": {"targetName": "_blank"}}


def begin_login(parameters: Mapping[str, str], platforms: Sequence[Platform], key_pair: KeyPair) -> Login:
    config, recorder = _ToolConfig(platforms, key_pair), _LoginRecorder()
    platform = config.find_platform(parameters.get("iss", ""), parameters.get("client_id", ""))
    login = _Login(_Parameters(parameters), config, session_service=recorder, cookie_service=recorder)
    try:
        redirect_url = login.build_redirect_url(platform.server_url + LAUNCH_PATH)
    except OIDCException as error:
        raise LaunchError(f"The LMS's login request is invalid: {error}.") from None
    return Login(redirect_url, recorder.state, recorder.nonce)


def verify_launch(
    id_token: str, platforms: Sequence[Platform], key_pair: KeyPair, consume_nonce: Callable[[str], bool]
) -> tuple[Platform, Claims]:
    """Check the nonce, issuer, audience, signature, expiry and message format, or raise LaunchError."""
    config = _ToolConfig(platforms, key_pair)
    with PlatformSession() as session:
        launch = _Launch(
            _Parameters({"id_token": id_token}),
            config,
            session_service=_NonceChecker(consume_nonce),
            cookie_service=_LoginRecorder(),
            requests_session=session,
        )
        # The library compares `aud` itself. `iat` is not compared, because the LMS's clock may be slightly ahead.
        launch.set_jwt_verify_options({"verify_aud": False, "verify_iat": False, "require": ["exp"]})
        try:
            claims = launch.get_launch_data()
        except LtiInvalidNonceException:
            raise LaunchError("This launch was already used, or has expired. Open the link in the LMS again.") from None
        except (LtiException, PyJWTError, JWException) as error:
            raise LaunchError(f"The launch cannot be verified: {str(error)[:300]}") from None
        except MALFORMED_DATA_ERRORS:
            raise LaunchError("The launch cannot be verified: its token or the LMS's key set is malformed.") from None
    return config.find_platform(launch.get_iss(), launch.get_client_id()), claims


def sign_deep_link(platform: Platform, key_pair: KeyPair, claims: Claims, exercise: Exercise) -> str:
    """Return the JWT that makes the LMS create a link to `exercise`, with a gradebook column."""
    title = f"{exercise.name}: {exercise.title}"
    line_item = LineItem().set_score_maximum(exercise.max_score).set_label(title).set_resource_id(exercise.name)
    resource = _WindowResource().set_title(title).set_url(platform.server_url + LAUNCH_PATH).set_lineitem(line_item)
    resource.set_custom_params({"exercise": exercise.name})
    deep_link = DeepLink(build_registration(platform, key_pair), claims[DEPLOYMENT_CLAIM], claims[DEEP_LINKING_CLAIM])
    return deep_link.get_response_jwt([resource])


def build_key_set(key_pair: KeyPair) -> dict[str, Any]:
    return {"keys": [Registration.get_jwk(key_pair.public_pem)]}

"""The names that the LTI specifications define, this server's URLs, and the meaning of LMS roles."""

from collections.abc import Iterable, Mapping
from enum import StrEnum, auto
from typing import Any, Final, NamedTuple

from grader.common.escaping import escape_to_single_line

type Claims = Mapping[str, Any]

CONTEXT_CLAIM = "https://purl.imsglobal.org/spec/lti/claim/context"
CUSTOM_CLAIM = "https://purl.imsglobal.org/spec/lti/claim/custom"
DEPLOYMENT_CLAIM = "https://purl.imsglobal.org/spec/lti/claim/deployment_id"
LIS_CLAIM = "https://purl.imsglobal.org/spec/lti/claim/lis"
MESSAGE_TYPE_CLAIM = "https://purl.imsglobal.org/spec/lti/claim/message_type"
ROLES_CLAIM = "https://purl.imsglobal.org/spec/lti/claim/roles"
DEEP_LINKING_CLAIM = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
GRADE_SERVICE_CLAIM = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
ROSTER_SERVICE_CLAIM = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"

LINE_ITEM_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
SCORE_SCOPE: Final = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
MEMBERSHIP_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"

LOGIN_PATH = "/lti/login"
LAUNCH_PATH = "/lti/launch"
JWKS_PATH = "/lti/jwks"
REGISTRATION_PATH = "/lti/register"
# The query tells the login, which has no message type yet, that the launch can stay in the LMS's frame.
DEEP_LINK_PATH = f"{LAUNCH_PATH}?type=deep-link"

_CONTEXT_ROLE_PREFIX = "http://purl.imsglobal.org/vocab/lis/v2/membership"


class CourseRole(StrEnum):
    INSTRUCTOR = auto()
    TA = auto()
    LEARNER = auto()


class Member(NamedTuple):
    """A person, as a launch or the membership service describes them."""

    user_id: str
    name: str
    email: str
    roster_id: str
    role: CourseRole | None  # None for an observer, a suspended student, or anyone else without access.


def parse_course_role(role_names: Iterable[str]) -> CourseRole | None:
    """Only context roles count: an instructor or administrator of the institution has no role in this course."""
    names = {name.removeprefix(_CONTEXT_ROLE_PREFIX).removeprefix("#") for name in role_names}
    # A TA also has the principal role Instructor.
    if any(name.startswith(("/Instructor#TeachingAssistant", "/Instructor#Grader")) for name in names):
        return CourseRole.TA
    if "Instructor" in names:
        return CourseRole.INSTRUCTOR
    return CourseRole.LEARNER if "Learner" in names else None


def parse_launch_member(claims: Claims) -> Member:
    roster_id = (claims.get(LIS_CLAIM) or {}).get("person_sourcedid")
    return _build_member(claims["sub"], claims, roster_id, claims[ROLES_CLAIM])


def parse_listed_member(entry: Claims) -> Member:
    role_names = entry["roles"] if entry.get("status", "Active") == "Active" else []
    return _build_member(entry["user_id"], entry, entry.get("lis_person_sourcedid"), role_names)


def _build_member(user_id: object, fields: Claims, roster_id: object, role_names: Iterable[str]) -> Member:
    name = fields.get("name") or f"{fields.get('given_name') or ''} {fields.get('family_name') or ''}"
    return Member(
        user_id=str(user_id),
        name=_to_text(name),
        email=_to_text(fields.get("email")),
        roster_id=_to_text(roster_id),
        role=parse_course_role(role_names),
    )


def _to_text(value: object) -> str:
    return escape_to_single_line(str(value or "").strip())

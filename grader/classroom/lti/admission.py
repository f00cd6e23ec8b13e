"""Decide what an authentic launch may do: which course it must come from, and whose account it signs in to."""

import shlex
import time

from sqlalchemy import Connection

from grader.classroom.accounts import Account
from grader.classroom.attribution import Actor, Interface
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.lti_deliveries import save_line_item
from grader.classroom.gradebook.lti_platforms import KeyPair, Platform, update_platform
from grader.classroom.gradebook.lti_users import LtiUser, get_user, get_users, save_user
from grader.classroom.gradebook.staff import Role, StaffMember, add_staff_member, get_staff_member
from grader.classroom.gradebook.students import Student, get_student, normalize_identifier
from grader.classroom.lti.claims import (
    CONTEXT_CLAIM,
    CUSTOM_CLAIM,
    DEPLOYMENT_CLAIM,
    GRADE_SERVICE_CLAIM,
    LINE_ITEM_SCOPE,
    ROSTER_SERVICE_CLAIM,
    Claims,
    CourseRole,
    Member,
    parse_launch_member,
)
from grader.classroom.lti.members import match_learners, record_member
from grader.errors import GraderError
lazy from grader.classroom.lti.client import PlatformClient, PlatformSession

LMS_ACTOR = Actor("LMS", Interface.WEB)


class LaunchError(GraderError):
    """The launch is not authentic, or its user has no access."""


class UnmatchedUserError(LaunchError):
    """The transaction must still be committed, so that `grader status` shows the user."""


def identify_member(gradebook: Gradebook, platform: Platform, key_pair: KeyPair, claims: Claims) -> Member:
    """Return the launch's user. A new instructor whom the member list calls a learner is only a TA.

    Moodle describes a non-editing teacher that way, and no claim of the launch distinguishes them from a teacher.
    """
    member = parse_launch_member(claims)
    _validate_course(platform, claims, is_instructor=member.role is CourseRole.INSTRUCTOR)
    memberships_url = (claims.get(ROSTER_SERVICE_CLAIM) or {}).get("context_memberships_url")
    if member.role is not CourseRole.INSTRUCTOR or not memberships_url:
        return member
    with gradebook.read() as connection:
        user = get_user(connection, platform.id, member.user_id)
        if user and user.staff_email and get_staff_member(connection, user.staff_email):
            return member
    with PlatformSession() as session:
        listed_members = PlatformClient(platform, key_pair, session).fetch_members(memberships_url)
    is_learner = any(item.user_id == member.user_id and item.role is CourseRole.LEARNER for item in listed_members)
    return member._replace(role=CourseRole.TA) if is_learner else member


def admit_launch(connection: Connection, platform: Platform, claims: Claims, member: Member) -> Account:
    """Return the account of `member`, and store the service URLs. `claims` must have been verified."""
    _validate_course(platform, claims, is_instructor=member.role is CourseRole.INSTRUCTOR)
    if member.role is None:
        raise LaunchError("You are not a student, TA or instructor of this course in the LMS.")
    user = record_member(connection, platform.id, member, time.time())
    _record_services(connection, platform, claims)
    if member.role is CourseRole.LEARNER:
        return _get_student(connection, user)
    update_platform(connection, platform.id, synced_at=None)  # A staff launch requests a roster sync.
    return _get_staff_member(connection, user, Role(member.role))


def get_exercise_name(claims: Claims) -> str:
    """Return the exercise that the link was created for, or "" for a link to the whole course."""
    return str((claims.get(CUSTOM_CLAIM) or {}).get("exercise") or "")


def _validate_course(platform: Platform, claims: Claims, *, is_instructor: bool) -> None:
    context_id, deployment_id = str((claims.get(CONTEXT_CLAIM) or {}).get("id") or ""), str(claims[DEPLOYMENT_CLAIM])
    if not context_id:
        raise LaunchError("The launch does not come from a course. Open the link in your course.")
    if platform.deployment_id not in (None, deployment_id):
        problem = f"The deployment {deployment_id!r} is not registered with this server."
    elif platform.context_id is None or platform.deployment_id is None:
        problem = "This server is not linked to a course yet."
    elif platform.context_id != context_id:
        problem = "This server is linked to another course."
    else:
        return
    if not is_instructor:
        raise LaunchError(f"{problem} Tell your instructor.")
    # Any instructor of the LMS can get here, so only someone with access to the gradebook can link a course.
    command = shlex.join([str(platform.id), "--context-id", context_id, "--deployment-id", deployment_id])
    raise LaunchError(f"{problem} To use it for this course only, run this on the server: grader lti link {command}")


def _record_services(connection: Connection, platform: Platform, claims: Claims) -> None:
    roster_service, grade_service = claims.get(ROSTER_SERVICE_CLAIM) or {}, claims.get(GRADE_SERVICE_CLAIM) or {}
    if (url := roster_service.get("context_memberships_url")) and url != platform.memberships_url:
        update_platform(connection, platform.id, memberships_url=url, synced_at=None)
    can_list = LINE_ITEM_SCOPE in grade_service.get("scope", [])
    if can_list and (url := grade_service.get("lineitems")) and url != platform.line_items_url:
        update_platform(connection, platform.id, line_items_url=url, synced_at=None)
    if (url := grade_service.get("lineitem")) and (exercise_name := get_exercise_name(claims)):
        save_line_item(connection, platform.id, url, exercise_name)


def _get_student(connection: Connection, user: LtiUser) -> Student:
    if user.student_id is None:
        match_learners(connection, user.platform_id)
        user = get_user(connection, user.platform_id, user.user_id) or user
    if user.student_id and (student := get_student(connection, user.student_id)):
        return student
    raise UnmatchedUserError(
        "The server cannot tell which student on its roster you are. Ask your instructor to run `grader status`."
    )


def _get_staff_member(connection: Connection, user: LtiUser, role: Role) -> StaffMember:
    """An existing account keeps its role and section, and is refused if it has more access than `role`."""
    email = user.staff_email or normalize_identifier(user.email or f"{user.user_id}@lti-{user.platform_id}.invalid")
    other_users = (other for other in get_users(connection, user.platform_id).values() if other.user_id != user.user_id)
    if any(other.staff_email == email for other in other_users):
        raise LaunchError(f"The staff account {email} belongs to another LMS account. Use another email in the LMS.")
    member = get_staff_member(connection, email) or add_staff_member(connection, email, role, None)[0]
    if member.role is Role.INSTRUCTOR and role is Role.TA:
        raise LaunchError(
            f"You are a TA in the LMS, but {email} is an instructor's account on this server. "
            "Ask the instructor to change your role, or to run `grader staff remove`."
        )
    save_user(connection, user._replace(staff_email=email))
    return member

"""Keep the roster in step with the members of the linked course, and never assign two people to one student."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection

from grader.classroom.gradebook.drops import drop_students, restore_students
from grader.classroom.gradebook.events import record_event
from grader.classroom.gradebook.lti_users import LtiUser, add_roster_student, get_user, get_users, save_user
from grader.classroom.gradebook.matching import list_name_spellings
from grader.classroom.gradebook.sessions import SessionOwner, delete_owner_sessions
from grader.classroom.gradebook.students import Student, get_student, list_roster_students, normalize_identifier
from grader.classroom.gradebook.submitters import rematch_submitters
from grader.classroom.lti.claims import CourseRole, Member
from grader.errors import GraderError

type _Key = tuple[str, str]  # A kind of identifier, and its normalized value.


def sync_members(connection: Connection, platform_id: int, members: Sequence[Member], requested_at: float) -> None:
    """Apply `members`, the complete list as of `requested_at`. A later launch takes priority."""
    users = get_users(connection, platform_id)
    absent_members = {user.user_id: Member(user.user_id, "", "", "", None) for user in users.values()}
    for member in (absent_members | {member.user_id: member for member in members}).values():
        user = users.get(member.user_id)
        if user is None or user.seen_at < requested_at:
            # Moodle lists a non-editing teacher as a learner, and launches them as an instructor.
            is_staff = user is not None and user.staff_email is not None and not user.is_learner
            record_member(connection, platform_id, member._replace(role=None) if is_staff else member, requested_at)
    match_learners(connection, platform_id)


def record_member(connection: Connection, platform_id: int, member: Member, seen_at: float) -> LtiUser:
    """Store `member`, and drop or restore their student if they have left or rejoined the course."""
    is_learner = member.role is CourseRole.LEARNER
    stored = get_user(connection, platform_id, member.user_id)
    stored = stored or LtiUser(platform_id, member.user_id, "", "", "", is_learner, seen_at)
    user = stored._replace(
        name=member.name or stored.name,
        email=member.email or stored.email,
        roster_id=member.roster_id or stored.roster_id,
        is_learner=is_learner,
        seen_at=seen_at,
    )
    save_user(connection, user)
    # Only a change in the LMS is applied, so that `grader roster drop` and `restore` are not reverted.
    if is_learner != stored.is_learner and user.student_id and (student := get_student(connection, user.student_id)):
        if is_learner and student.is_dropped:
            restore_students(connection, [student])
        elif not is_learner and not student.is_dropped:
            drop_students(connection, [student])
    return user


def match_learners(connection: Connection, platform_id: int) -> None:
    """Give each learner who has no student an existing or a new one, or else an `error_message`."""
    users = get_users(connection, platform_id).values()
    unmatched_users = [user for user in users if user.is_learner and user.student_id is None]
    if not unmatched_users:
        return
    matcher = _Matcher(list_roster_students(connection), unmatched_users, {user.student_id for user in users})
    has_new_students = False
    for user in unmatched_users:
        try:
            student = matcher.find_student(user)
        except GraderError as error:
            save_user(connection, user._replace(error_message=str(error)))
            continue
        has_new_students |= student is None
        _assign_student(connection, user, student.id if student else add_roster_student(connection, user))
    if has_new_students:
        rematch_submitters(connection)


def match_user(connection: Connection, platform_id: int, user_id: str, student: Student) -> LtiUser:
    """Record the staff decision that `user_id` is `student`. It replaces the earlier match of either."""
    users = get_users(connection, platform_id)
    if user_id not in users:
        raise GraderError(f"Platform {platform_id} has no user {user_id!r}. `grader status` shows the unmatched ones.")
    if not student.on_roster:
        raise GraderError(f"{student.display_id} is not on the roster. Add them with `grader roster import FILE`.")
    for user in users.values():
        is_replaced = (user.user_id == user_id) != (user.student_id == student.id)
        if is_replaced and user.student_id and (old_student := get_student(connection, user.student_id)):
            save_user(connection, user._replace(student_id=None))
            delete_owner_sessions(connection, SessionOwner.from_student(old_student))
    _assign_student(connection, users[user_id], student.id)
    return users[user_id]


def _assign_student(connection: Connection, user: LtiUser, student_id: int) -> None:
    save_user(connection, user._replace(student_id=student_id, error_message=None))
    description = f"Is user {user.user_id} of platform {user.platform_id} ({user.format_identity()})."
    record_event(connection, "lti match", description, student=get_student(connection, student_id))


class _Matcher:
    """Matches by email and id. A name can confirm or contradict a match, and never makes one."""

    def __init__(self, roster: Sequence[Student], users: Sequence[LtiUser], matched_ids: set[int | None]) -> None:
        self._matched_ids = matched_ids
        self._students_by_key: dict[_Key, set[Student]] = defaultdict(set)
        for student in roster:
            keys = _build_keys(student.email, student.roster_id, *student.aliases.get("sis", []))
            for key in keys | _build_name_keys(student.name):
                self._students_by_key[key].add(student)
        self._key_counts = Counter(key for user in users for key in _build_keys(user.email, user.roster_id))
        self._candidate_counts = Counter(student.id for user in users for student in self._find_candidates(user))

    def find_student(self, user: LtiUser) -> Student | None:
        """Return None if `user` is not on the roster. Raise GraderError if that, or who they are, is uncertain."""
        if any(self._key_counts[key] > 1 for key in _build_keys(user.email, user.roster_id)):
            raise GraderError("Another member of the course has the same email or id.")
        candidates = self._find_candidates(user)
        if not candidates:
            self._reject_namesakes(user)
            return None
        display_ids = " and ".join(sorted(student.display_id for student in candidates))
        if len(candidates) > 1:
            raise GraderError(f"Their email and id match several students: {display_ids}.")
        [student] = candidates
        if student.id in self._matched_ids or self._candidate_counts[student.id] > 1:
            raise GraderError(f"They match {display_ids}, and so does another LMS account.")
        if _is_contradicted(user, student):
            raise GraderError(f"They share an email or id with {display_ids}, but seem to be someone else.")
        return student

    def _find_candidates(self, user: LtiUser) -> set[Student]:
        return {*self._students_by_key[key] for key in _build_keys(user.email, user.roster_id)}

    def _reject_namesakes(self, user: LtiUser) -> None:
        for student in {*self._students_by_key[key] for key in _build_name_keys(user.name)}:
            is_claimed = student.id in self._matched_ids or self._candidate_counts[student.id]
            if not is_claimed and not (user.roster_id and student.roster_id and user.email and student.email):
                raise GraderError(f"They have the name of {student.display_id}, but no email or id confirms it.")


def _build_keys(email: str, *roster_ids: str) -> set[_Key]:
    keys = {("email", email), *(("id", roster_id) for roster_id in roster_ids)}
    return {(kind, normalize_identifier(value)) for kind, value in keys if value}


def _build_name_keys(name: str) -> set[_Key]:
    return {("name", spelling) for spelling in list_name_spellings(name)}


def _is_contradicted(user: LtiUser, student: Student) -> bool:
    """An LMS may let a user edit their id and name, but confirms an email. So a different email always contradicts."""
    is_name_different = bool(user.name and student.name) and not _build_name_keys(user.name) & _build_name_keys(
        student.name
    )
    if not (user.email and student.email):
        return is_name_different
    if normalize_identifier(user.email) != normalize_identifier(student.email):
        return True
    is_id_different = bool(user.roster_id and student.roster_id) and user.roster_id != student.roster_id
    return is_name_different and is_id_different

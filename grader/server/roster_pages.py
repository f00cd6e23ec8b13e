"""The instructor's pages for the roster, tokens and staff accounts."""

import csv
import hashlib
import io
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from grader.classroom.enrollment import (
    enroll_students,
    format_tokens_csv,
    issue_missing_tokens,
    reassign_submitter,
    replace_student_token,
    sync_roster,
)
from grader.classroom.gradebook.drops import drop_students, restore_students
from grader.classroom.gradebook.lti_platforms import list_platforms
from grader.classroom.gradebook.merge import RosterDifference, compare_roster
from grader.classroom.gradebook.staff import Role, add_staff_member, list_staff_members, remove_staff_member
from grader.classroom.gradebook.students import find_student, list_dropped_students, list_students
from grader.classroom.gradebook.tokens import revoke_tokens
from grader.classroom.lti.members import match_user
from grader.classroom.roster.reader import Roster, read_roster
from grader.classroom.student_search import search_students
from grader.classroom.uploaded_file import UploadedFile
from grader.errors import GraderError
from grader.server.authorization import ALLOW_INSTRUCTOR, get_student_or_404
from grader.server.context import ContextDependency
from grader.server.forms import parse_choice_field
from grader.server.pagination import PageNumber, SearchQuery, select_page
from grader.server.parameters import RowId
from grader.server.rendering import render_page, send_file
from grader.server.staff_changes import Change, ChangeWithSpreadsheet, StaffChange
from grader.server.uploads import encode_upload, require_upload

router = APIRouter(include_in_schema=False)

_STUDENT_FIELDS = ("id", "name", "email", "section")


@router.get("/roster", dependencies=[ALLOW_INSTRUCTOR])
def show_roster(
    request: Request,
    context: ContextDependency,
    *,
    search_query: SearchQuery = "",
    page_number: PageNumber = 1,
    only_dropped: Annotated[bool, Query(alias="dropped")] = False,
) -> Response:
    with context.gradebook.read() as connection:
        students = (
            list_dropped_students(connection) if only_dropped else list_students(connection, include_dropped=True)
        )
    page = select_page(search_students(students, search_query), page_number)
    return render_page(request, "roster.html", page=page, search_query=search_query, only_dropped=only_dropped)


@router.post("/roster/preview", dependencies=[ALLOW_INSTRUCTOR])
def preview_roster(change: ChangeWithSpreadsheet) -> Response:
    upload = require_upload(change.form, "roster")
    roster = _read_roster_upload(change, upload)
    with change.context.gradebook.read() as connection:
        difference = compare_roster(connection, roster.entries)
    fields = {name: change.get_field(name) for name in ("sheet", "encoding", "sync")}
    fields |= {"digest": _hash_difference(difference), **encode_upload("roster", upload)}
    return render_page(change.request, "roster_preview.html", roster=roster, difference=difference, fields=fields)


@router.post("/roster/import", dependencies=[ALLOW_INSTRUCTOR])
def import_roster_file(change: ChangeWithSpreadsheet) -> Response:
    entries = _read_roster_upload(change, require_upload(change.form, "roster")).entries
    with change.begin_write() as connection:
        if change.get_field("sync"):
            difference = compare_roster(connection, entries)
            if _hash_difference(difference) != change.get_field("digest"):
                raise GraderError("The roster changed after the preview. Upload the file again.")
            sync_roster(connection, entries, difference)
        else:
            enroll_students(connection, entries)
    return change.redirect_to("roster")


@router.post("/roster/add", dependencies=[ALLOW_INSTRUCTOR])
def add_student(change: Change) -> Response:
    """The fields are read as a roster of one row, so that they get the same validation as a file."""
    values = {name: value for name in _STUDENT_FIELDS if (value := change.get_field(name))}
    if values.keys().isdisjoint({"id", "email"}):
        raise GraderError("Enter the student's id or email.")
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_ALL).writerows([values.keys(), values.values()])
    entries = _read_roster_upload(change, UploadedFile("The form", buffer.getvalue().encode(errors="replace"))).entries
    with change.begin_write() as connection:
        if not compare_roster(connection, entries).new_entries:
            raise GraderError("The roster already has a student with this id or email. To update them, import a file.")
        enroll_students(connection, entries)
    return change.redirect_to("roster")


@router.post("/roster/tokens", dependencies=[ALLOW_INSTRUCTOR])
def download_new_tokens(change: Change) -> Response:
    with change.begin_write() as connection:
        if change.get_field("replace_all"):
            revoke_tokens(connection, None)
        if not (issued_tokens := issue_missing_tokens(connection)):
            raise GraderError("No student needs a token. To replace a lost one, open that student's page.")
    return send_file(format_tokens_csv(issued_tokens).encode(), "tokens.csv", "text/csv")


@router.post("/roster/link", dependencies=[ALLOW_INSTRUCTOR])
def link_submission(change: Change) -> Response:
    with change.begin_write() as connection:
        student = find_student(connection, change.get_field("student"))
        reassign_submitter(connection, change.get_field("submitter"), student)
    return change.redirect_to("roster")


@router.post("/roster/match", dependencies=[ALLOW_INSTRUCTOR])
def match_lms_user(change: Change) -> Response:
    with change.begin_write() as connection:
        student = find_student(connection, change.get_field("student"))
        platform_ids = {str(platform.id): platform.id for platform in list_platforms(connection)}
        if (platform_id := platform_ids.get(change.get_field("platform"))) is None:
            raise GraderError("That LMS is no longer registered. Reload the Status page.")
        match_user(connection, platform_id, change.get_field("user"), student)
    return change.redirect_to("status")


@router.post("/roster/{student_id}/drop", dependencies=[ALLOW_INSTRUCTOR])
def update_enrollment(change: Change, student_id: RowId) -> Response:
    with change.begin_write() as connection:
        student = get_student_or_404(connection, change.principal, student_id)
        (restore_students if change.get_field("restore") else drop_students)(connection, [student])
    return change.redirect_to(f"students/{student_id}")


@router.post("/roster/{student_id}/token", dependencies=[ALLOW_INSTRUCTOR])
def show_new_token(change: Change, student_id: RowId) -> Response:
    with change.begin_write() as connection:
        student = get_student_or_404(connection, change.principal, student_id)
        token = replace_student_token(connection, student)
    return render_page(change.request, "secret.html", noun="token", login=student.display_id, secret=token)


@router.get("/staff", dependencies=[ALLOW_INSTRUCTOR])
def show_staff(request: Request, context: ContextDependency) -> Response:
    with context.gradebook.read() as connection:
        members = list_staff_members(connection)
    return render_page(request, "staff.html", members=members)


@router.post("/staff/add", dependencies=[ALLOW_INSTRUCTOR])
def add_account(change: Change) -> Response:
    role, section = parse_choice_field(change.form, "role", Role), change.get_field("section") or None
    with change.begin_write() as connection:
        member, password = add_staff_member(connection, change.get_field("email"), role, section)
    return render_page(change.request, "secret.html", noun="password", login=member.email, secret=password)


@router.post("/staff/remove", dependencies=[ALLOW_INSTRUCTOR])
def remove_account(change: Change) -> Response:
    with change.begin_write() as connection:
        remove_staff_member(connection, change.get_field("email"))
    return change.redirect_to("staff")


def _read_roster_upload(change: StaffChange, upload: UploadedFile) -> Roster:
    with upload.open_as_path() as path:
        roster = read_roster(path, change.get_field("sheet") or None, change.get_field("encoding") or None)
    return roster._replace(notes=[note.replace(str(path), path.name) for note in roster.notes])


def _hash_difference(difference: RosterDifference) -> str:
    return hashlib.sha256(ascii(difference).encode()).hexdigest()

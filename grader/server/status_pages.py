"""The staff's lists of what needs a decision, and of what was changed."""

import secrets
from collections import Counter
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from sqlalchemy import Connection

from grader.classroom.accounts import Principal
from grader.classroom.gradebook.events import list_events
from grader.classroom.gradebook.grades import get_started_exercise_names
from grader.classroom.gradebook.policy import get_latest_timezone
from grader.classroom.gradebook.regrade_requests import list_regrade_requests
from grader.classroom.gradebook.students import find_student
from grader.classroom.open_items.items import OpenItem
from grader.classroom.open_items.listing import dismiss_items, list_open_items, reopen_items
from grader.course.catalog import Exercise
from grader.errors import GraderError
from grader.server.authentication import AuthenticatedUser
from grader.server.authorization import ALLOW_INSTRUCTOR, ALLOW_STAFF
from grader.server.context import ContextDependency
from grader.server.pagination import PAGE_SIZE, PageNumber, select_page
from grader.server.parameters import MAX_ROW_ID
from grader.server.rendering import render_page
from grader.server.staff_changes import Change

router = APIRouter(include_in_schema=False)

ExerciseFilter = Annotated[str, Query(alias="exercise")]


@router.get("/status", dependencies=[ALLOW_STAFF])
def show_open_items(
    request: Request,
    context: ContextDependency,
    principal: AuthenticatedUser,
    exercise_name: ExerciseFilter = "",
    kind: str = "",
    page_number: PageNumber = 1,
) -> Response:
    exercises = [context.get_exercise_or_404(exercise_name)] if exercise_name else context.exercises
    with context.gradebook.read() as connection:
        items = _list_accessible_items(connection, principal, exercises)
        open_requests = list_regrade_requests(connection, only_open=True)
    return render_page(
        request,
        "status.html",
        page=select_page([item for item in items if kind in ("", item.kind)], page_number),
        kind_counts=Counter(item.kind for item in items),
        exercise_names=context.course.exercise_names,
        filters={"exercise": exercise_name, "kind": kind},
        requests_by_subject={str(open_request.id): open_request for open_request in open_requests},
        client_key=secrets.token_hex(16),
    )


@router.post("/status/dismiss", dependencies=[ALLOW_STAFF])
def dismiss_item(change: Change) -> Response:
    exercise_name, item_id = change.get_field("exercise"), change.get_field("item")
    exercises = [change.context.get_exercise_or_404(exercise_name)] if exercise_name else []
    with change.begin_write() as connection:
        if all(item.id != item_id for item in _list_accessible_items(connection, change.principal, exercises)):
            raise GraderError("That item is no longer open, or you do not have access. Reload the Status page.")
        dismiss_items(connection, exercises, [item_id], change.get_field("reason"))
    return change.redirect_to("status")


@router.post("/status/reopen", dependencies=[ALLOW_INSTRUCTOR])
def reopen_item(change: Change) -> Response:
    with change.begin_write() as connection:
        reopen_items(connection, [change.get_field("item")])
    return change.redirect_to("status")


@router.get("/log", dependencies=[ALLOW_INSTRUCTOR])
def show_log(
    request: Request,
    context: ContextDependency,
    exercise_name: ExerciseFilter = "",
    student_identifier: Annotated[str, Query(alias="student")] = "",
    before_id: Annotated[int, Query(alias="before", ge=1, le=MAX_ROW_ID)] = MAX_ROW_ID,
) -> Response:
    with context.gradebook.read() as connection:
        events = list_events(
            connection,
            exercise_name=context.get_exercise_or_404(exercise_name).name if exercise_name else None,
            student_id=find_student(connection, student_identifier).id if student_identifier else None,
            id_range=range(before_id),
            limit=PAGE_SIZE + 1,
        )
        timezone = get_latest_timezone(connection) or "UTC"
    return render_page(
        request,
        "log.html",
        events=events[-PAGE_SIZE:],
        has_older_events=len(events) > PAGE_SIZE,
        timezone=timezone,
        exercise_names=context.course.exercise_names,
        filters={"exercise": exercise_name, "student": student_identifier},
    )


def _list_accessible_items(connection: Connection, principal: Principal, exercises: list[Exercise]) -> list[OpenItem]:
    """An item that concerns the whole class is for instructors only."""
    started_names = get_started_exercise_names(connection)
    items = list_open_items(connection, [exercise for exercise in exercises if exercise.name in started_names])
    return [item for item in items if (principal.can_access(item.student) if item.student else principal.is_instructor)]

"""The instructor's pages for assignments, deadlines and the term's policy."""

from fastapi import APIRouter, Request, Response
from sqlalchemy import Connection

from grader.classroom.assignments import (
    AssignmentChanges,
    assign_exercise,
    format_assignment,
    get_assignment_timezone,
    parse_opening_time,
    unassign_exercise,
    update_term_policy,
)
from grader.classroom.gradebook.assignments import (
    MAX_ATTEMPTS,
    MAX_TERM_POLICY_VALUE,
    MAX_WEIGHT,
    Assignment,
    FeedbackMode,
    get_assignments,
    get_term_policy,
)
from grader.classroom.gradebook.dates import parse_timezone
from grader.classroom.gradebook.policy import MAX_GRACE_MINUTES, MAX_LATE_DAYS, AttemptSelection, get_policy
from grader.classroom.policies import PolicyChanges, list_extended_deadlines, update_policy
from grader.classroom.term_grades import list_unassigned_warnings
from grader.errors import GraderError
from grader.server.authorization import ALLOW_INSTRUCTOR
from grader.server.context import ContextDependency
from grader.server.forms import parse_choice_field, parse_number_field
from grader.server.parameters import MAX_TIME_TEXT_LENGTH
from grader.server.rendering import format_input_time, render_page
from grader.server.staff_changes import Change

router = APIRouter(include_in_schema=False)


@router.get("/term", dependencies=[ALLOW_INSTRUCTOR])
def show_term(request: Request, context: ContextDependency) -> Response:
    exercises = context.exercises
    with context.gradebook.read() as connection:
        return render_page(
            request,
            "term.html",
            exercises=exercises,
            assignment_summaries={
                name: format_assignment(assignment, _get_timezone(connection, name))
                for name, assignment in get_assignments(connection).items()
            },
            policies={exercise.name: get_policy(connection, exercise.name) for exercise in exercises},
            term_policy=get_term_policy(connection),
            warnings=list_unassigned_warnings(connection),
        )


@router.post("/term", dependencies=[ALLOW_INSTRUCTOR])
def save_term_policy(change: Change) -> Response:
    slip_days = parse_number_field(change.form, "slip_days", int, MAX_TERM_POLICY_VALUE)
    drop_lowest = parse_number_field(change.form, "drop_lowest", int, MAX_TERM_POLICY_VALUE)
    with change.begin_write() as connection:
        update_term_policy(connection, slip_days=slip_days, drop_lowest=drop_lowest)
    return change.redirect_to("term")


@router.get("/term/{exercise_name}", dependencies=[ALLOW_INSTRUCTOR])
def show_assignment(request: Request, context: ContextDependency, exercise_name: str) -> Response:
    exercise = context.get_exercise_or_404(exercise_name)
    with context.gradebook.read() as connection:
        assignments = get_assignments(connection)
        return render_page(
            request,
            "assignment.html",
            exercise=exercise,
            assigned_names=assignments.keys(),
            assignment=assignments.get(exercise.name, Assignment()),
            policy=get_policy(connection, exercise.name),
            timezone=_get_timezone(connection, exercise.name),
            extensions=list_extended_deadlines(connection, exercise.name),
        )


@router.post("/term/{exercise_name}/assignment", dependencies=[ALLOW_INSTRUCTOR])
def save_assignment(change: Change, exercise_name: str) -> Response:
    name = change.context.get_exercise_or_404(exercise_name).name
    with change.begin_write() as connection:
        if change.get_field("remove"):
            unassign_exercise(connection, name)
        else:
            changes = AssignmentChanges(
                max_attempts=parse_number_field(change.form, "attempt_limit", int, MAX_ATTEMPTS),
                feedback=parse_choice_field(change.form, "feedback", FeedbackMode),
            )
            if (weight := parse_number_field(change.form, "weight", float, MAX_WEIGHT)) is not None:
                changes["weight"] = weight
            timezone = parse_timezone(change.get_field("timezone"))
            old_opens_at = get_assignments(connection).get(name, Assignment()).opens_at
            opens_text = change.get_field("opens")[:MAX_TIME_TEXT_LENGTH]
            if opens_text != format_input_time(old_opens_at, timezone):  # The field omits seconds.
                changes["opens_at"] = parse_opening_time(connection, name, opens_text or "now", timezone)
            assign_exercise(connection, name, changes)
    return change.redirect_to(f"term/{name}")


@router.post("/term/{exercise_name}/deadline", dependencies=[ALLOW_INSTRUCTOR])
def save_deadline(change: Change, exercise_name: str) -> Response:
    name = change.context.get_exercise_or_404(exercise_name).name
    changes = PolicyChanges(
        grace_minutes=parse_number_field(change.form, "grace", int, MAX_GRACE_MINUTES) or 0,
        max_late_days=parse_number_field(change.form, "late_days", int, MAX_LATE_DAYS),
        attempt_selection=parse_choice_field(change.form, "count", AttemptSelection),
    )
    if (penalty := parse_number_field(change.form, "penalty", float, 100)) is not None:
        changes["penalty"] = penalty
    timezone, due_text = parse_timezone(change.get_field("timezone")), change.get_field("due")[:MAX_TIME_TEXT_LENGTH]
    with change.begin_write() as connection:
        policy = get_policy(connection, name)
        if (due_text, timezone) == (format_input_time(policy.due_at, timezone), policy.timezone):
            update_policy(connection, name, changes)  # The field omits seconds, so the stored deadline is kept.
        else:
            changes["timezone"] = timezone
            update_policy(connection, name, changes, due_text=due_text, clear_deadline=not due_text)
    return change.redirect_to(f"term/{name}")


def _get_timezone(connection: Connection, exercise_name: str) -> str:
    try:
        return get_assignment_timezone(connection, exercise_name)
    except GraderError:  # The system's time zone has no name. The form shows the one that applies.
        return "UTC"

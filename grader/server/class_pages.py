"""The staff's views of a class: grades, statistics, mistakes and similarity. A TA gets only their section's."""

import secrets
import time
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from starlette.exceptions import HTTPException

from grader.classroom.accounts import list_accessible_students
from grader.classroom.class_overview import get_class_overview
from grader.classroom.exports.max_score import find_class_max_score_problem
from grader.classroom.gradebook.grades import Grade, get_grades
from grader.classroom.gradebook.queue import count_pending_attempts
from grader.classroom.gradebook.students import list_students
from grader.classroom.library_usage import count_library_users
from grader.classroom.mistake_groups import list_mistake_groups
from grader.classroom.results import get_results
from grader.classroom.similarity.leads import SimilarityLeads, find_similarity_leads
from grader.classroom.stats import compute_stats
from grader.classroom.student_search import search_students
from grader.course.catalog import Exercise
from grader.server.authentication import AuthenticatedUser
from grader.server.authorization import ALLOW_INSTRUCTOR, ALLOW_STAFF
from grader.server.context import ContextDependency
from grader.server.pagination import PageNumber, SearchQuery, select_page
from grader.server.parameters import IncludeSelfReported
from grader.server.rendering import render_page

router = APIRouter(include_in_schema=False)


@router.get("/class", dependencies=[ALLOW_STAFF])
def show_class_grades(
    request: Request,
    context: ContextDependency,
    principal: AuthenticatedUser,
    *,
    search_query: SearchQuery = "",
    page_number: PageNumber = 1,
    include_self_reported: IncludeSelfReported = False,
) -> Response:
    with context.gradebook.read() as connection:
        page = select_page(search_students(list_accessible_students(connection, principal), search_query), page_number)
        overview = get_class_overview(
            connection, context.exercises, page.items, time.time(), self_reported=include_self_reported
        )
        pending_count = count_pending_attempts(connection)
    return render_page(
        request,
        "class_grades.html",
        page=page,
        overview=overview,
        pending_count=pending_count,
        search_query=search_query,
        include_self_reported=include_self_reported,
    )


@router.get("/class/{exercise_name}", dependencies=[ALLOW_STAFF])
def show_exercise_stats(
    request: Request,
    context: ContextDependency,
    principal: AuthenticatedUser,
    exercise_name: str,
    *,
    include_self_reported: IncludeSelfReported = False,
) -> Response:
    exercise = context.get_exercise_or_404(exercise_name)
    with context.gradebook.read() as connection:
        students = list_accessible_students(connection, principal)
        results = get_results(connection, exercise, self_reported=include_self_reported, students=students)
        groups_by_part = {part.number: list_mistake_groups(connection, results, part) for part in exercise.parts}

    def count_libraries() -> dict[str, int]:
        with context.gradebook.read() as connection:
            return count_library_users(connection, results)

    assert principal.staff_member is not None
    cache_key = exercise.name, principal.staff_member.section, include_self_reported
    return render_page(
        request,
        "exercise_stats.html",
        exercise=exercise,
        stats=compute_stats(results),
        policy=results.policy,
        max_score_problem=find_class_max_score_problem(exercise, results.students, results.grades),
        warnings=results.list_warnings(),
        groups_by_part=groups_by_part,
        libraries=context.library_counts.get_result(cache_key, _get_version(exercise, results.grades), count_libraries),
        include_self_reported=include_self_reported,
        client_key=secrets.token_hex(16),
    )


@router.get("/class/{exercise_name}/parts/{part_number}", dependencies=[ALLOW_STAFF])
def show_part_mistakes(
    request: Request,
    context: ContextDependency,
    principal: AuthenticatedUser,
    exercise_name: str,
    part_number: int,
    *,
    include_self_reported: IncludeSelfReported = False,
) -> Response:
    exercise = context.get_exercise_or_404(exercise_name)
    part = next((part for part in exercise.parts if part.number == part_number), None)
    if part is None:
        raise HTTPException(HTTPStatus.NOT_FOUND, f"{exercise.name} has no part {part_number}.")
    with context.gradebook.read() as connection:
        students = list_accessible_students(connection, principal)
        results = get_results(connection, exercise, self_reported=include_self_reported, students=students)
        groups = list_mistake_groups(connection, results, part)
    return render_page(request, "part_mistakes.html", exercise=exercise, part=part, groups=groups)


@router.get("/class/{exercise_name}/similar", dependencies=[ALLOW_INSTRUCTOR])
def show_similarity_leads(
    request: Request, context: ContextDependency, exercise_name: str, rank: Annotated[int, Query(ge=1)] = 1
) -> Response:
    """`rank` selects the pair whose code is shown."""
    exercise = context.get_exercise_or_404(exercise_name)
    with context.gradebook.read() as connection:
        students, class_grades = list_students(connection), get_grades(connection, exercise.name)
    grades = {student.id: grade for student in students if (grade := class_grades.get(student.id)) and grade.attempt}

    def find_leads() -> SimilarityLeads:
        with context.gradebook.read() as connection:
            return find_similarity_leads(connection, exercise) if grades else SimilarityLeads(0, {}, [])

    result = context.similarity_leads.get_result(exercise.name, _get_version(exercise, grades), find_leads)
    return render_page(request, "similarity.html", exercise=exercise, result=result, rank=rank)


def _get_version(exercise: Exercise, grades: dict[int, Grade]) -> tuple[object, ...]:
    """Return a value that changes whenever an analysis of the selected attempts can."""
    return exercise.fingerprint, frozenset(grade.attempt for grade in grades.values())

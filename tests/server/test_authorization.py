"""Every route, called by every role. The target of each request is Ada, who is in Sec A."""

import asyncio
import json
import re
from types import SimpleNamespace

import pytest
from fastapi import APIRouter, FastAPI
from fastapi.routing import iter_route_contexts
from starlette.exceptions import HTTPException

from benchmarks.serving import Credentials, ServerProcess, create_http_session
from grader.classroom.accounts import SHARED_INSTRUCTOR, Principal, start_session
from grader.classroom.assignments import assign_exercise
from grader.classroom.gradebook.attempts import get_attempt
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.drops import drop_students
from grader.classroom.gradebook.events import list_events
from grader.classroom.gradebook.merge import RosterEntry, import_roster
from grader.classroom.gradebook.policy import Policy, set_policy
from grader.classroom.gradebook.staff import Role, add_staff_member, remove_staff_member
from grader.classroom.gradebook.tokens import issue_tokens, replace_tokens
from grader.classroom.regrade_requests import request_regrade
from grader.server.app import create_routed_app
from grader.server.authentication import SESSION_COOKIE_NAME, compute_csrf_token
from grader.server.authorization import ALLOW_INSTRUCTOR, validate_access_rules
from grader.server.classic_api import ORIGINAL_PROTOCOL_PATH, PROTOCOL_2021_PATH
from tests.support.gradebook import DUE_AT

# The roles of each column of MATRIX.
COLUMNS = (
    ("anonymous", "dropped", "removed-ta"),
    ("ada",),
    ("classmate",),
    ("other-ta", "empty-section-ta"),
    ("section-ta", "class-ta"),
    ("instructor", "shared-instructor"),
)
MATRIX = {
    "GET /": (303, 303, 303, 303, 303, 303),
    "GET /health": (200, 200, 200, 200, 200, 200),
    "GET /openapi.json": (200, 200, 200, 200, 200, 200),
    "GET /static": (200, 200, 200, 200, 200, 200),
    "GET /sign-in": (200, 200, 200, 200, 200, 200),
    "POST /sign-in": (401, 303, 303, 303, 303, 303),
    "POST /sign-out": (303, 303, 303, 303, 303, 303),
    "GET /students/{student_id}": (303, 200, 404, 404, 200, 200),
    "GET /students/{student_id}/{exercise_name}": (303, 200, 404, 404, 200, 200),
    "GET /attempts/{attempt_id}": (303, 200, 404, 404, 200, 200),
    "POST /upload/{exercise_name}": (401, 303, 303, 403, 403, 403),
    "GET /class": (303, 403, 403, 200, 200, 200),
    "GET /class/{exercise_name}": (303, 403, 403, 200, 200, 200),
    "GET /export": (303, 403, 403, 200, 200, 200),
    "POST /extend/{student_id}/{exercise_name}": (401, 403, 403, 404, 303, 303),
    "POST /override/{student_id}/{exercise_name}": (401, 403, 403, 404, 303, 303),
    "GET /kit.zip": (303, 200, 200, 200, 200, 200),
    "GET /api/v1/kit": (401, 200, 200, 401, 401, 401),
    "GET /class/{exercise_name}/parts/{part_number}": (303, 403, 403, 200, 200, 200),
    "GET /class/{exercise_name}/similar": (303, 403, 403, 403, 403, 200),
    "GET /status": (303, 403, 403, 200, 200, 200),
    "GET /log": (303, 403, 403, 403, 403, 200),
    "GET /roster": (303, 403, 403, 403, 403, 200),
    "GET /staff": (303, 403, 403, 403, 403, 200),
    "GET /term": (303, 403, 403, 403, 403, 200),
    "GET /term/{exercise_name}": (303, 403, 403, 403, 403, 200),
    "GET /imports": (303, 403, 403, 403, 403, 200),
    "POST /export": (401, 403, 403, 200, 200, 200),
    "POST /excuse/{student_id}/{exercise_name}": (401, 403, 403, 404, 303, 303),
    "POST /adjust/{student_id}/{exercise_name}": (401, 403, 403, 404, 303, 303),
    "POST /attempts/{attempt_id}/regrade-requests": (401, 303, 404, 403, 403, 403),
    "POST /requests/{request_id}/answer": (401, 403, 403, 404, 303, 303),
    "POST /token": (401, 200, 200, 403, 403, 403),
    "POST /term": (401, 403, 403, 403, 403, 303),
    # Below, 400 or an instructor's 404 means that the role is authorized, and that the request is incomplete or would
    # be refused for any role. The other tests of this module therefore keep their class.
    "GET /feedback/{exercise_name}": (303, 403, 403, 400, 400, 400),
    "GET /tasks/{task_id}": (303, 403, 403, 403, 403, 404),
    "POST /attempts/{attempt_id}/void": (401, 403, 403, 404, 400, 400),
    "POST /attempts/{attempt_id}/time": (401, 403, 403, 404, 400, 400),
    "POST /adjustments/{exercise_name}": (401, 403, 403, 400, 400, 400),
    "POST /status/dismiss": (401, 403, 403, 400, 400, 400),
    "POST /status/reopen": (401, 403, 403, 403, 403, 400),
    "POST /imports": (401, 403, 403, 403, 403, 400),
    "POST /imports/{import_id}/undo": (401, 403, 403, 403, 403, 400),
    "POST /regrade/{exercise_name}": (401, 403, 403, 403, 403, 303),
    "POST /term/{exercise_name}/assignment": (401, 403, 403, 403, 403, 400),
    "POST /term/{exercise_name}/deadline": (401, 403, 403, 403, 403, 400),
    "POST /roster/preview": (401, 403, 403, 403, 403, 400),
    "POST /roster/import": (401, 403, 403, 403, 403, 400),
    "POST /roster/add": (401, 403, 403, 403, 403, 400),
    "POST /roster/link": (401, 403, 403, 403, 403, 400),
    "POST /roster/match": (401, 403, 403, 403, 403, 400),
    "POST /roster/tokens": (401, 403, 403, 403, 403, 400),
    "POST /roster/{student_id}/drop": (401, 403, 403, 403, 403, 400),
    "POST /roster/{student_id}/token": (401, 403, 403, 403, 403, 200),
    "POST /staff/add": (401, 403, 403, 403, 403, 400),
    "POST /staff/remove": (401, 403, 403, 403, 403, 400),
    # This site has no LMS. test_lti.py covers launches, which no session or token authorizes.
    "GET /lti/jwks": (404, 404, 404, 404, 404, 404),
    "GET /lti/register": (404, 404, 404, 404, 404, 404),
    "GET /lti/login": (404, 404, 404, 404, 404, 404),
    "POST /lti/login": (404, 404, 404, 404, 404, 404),
    "POST /lti/launch": (404, 404, 404, 404, 404, 404),
    "GET /api/v1/term": (401, 200, 200, 401, 401, 401),
    "POST /api/v1/submissions": (401, 200, 200, 401, 401, 401),
    "GET /api/v1/submissions/{number}": (401, 200, 404, 401, 401, 401),
    "POST /api/v1/submissions/{number}/regrade-requests": (401, 200, 404, 401, 401, 401),
    f"POST {ORIGINAL_PROTOCOL_PATH}": (401, 200, 200, 401, 401, 401),
    f"POST {PROTOCOL_2021_PATH}": (401, 200, 200, 401, 401, 401),
}
SECTIONS = {"ada": "Sec A", "classmate": "Sec A", "dropped": "Sec A", "outsider": "Sec B"}
TA_SECTIONS = {"section-ta": "sec a", "other-ta": "Sec B", "class-ta": None, "removed-ta": None}
WRONG_FILES = {"ex2.py": "import numpy as np\ndef sigmoid(z):\n    return 1 / (1 + np.exp(z))\n"}


def create_accounts(connection):
    """Return each role's account and its token or password."""
    # Before the roster exists, a TA can be given a section that will have no students.
    accounts = {"empty-section-ta": add_staff_member(connection, "empty-section-ta@example.org", Role.TA, "Sec C")}
    roster = [RosterEntry(name, name.title(), f"{name}@example.org", section, {}) for name, section in SECTIONS.items()]
    import_roster(connection, roster)
    accounts |= {student.roster_id: (student, token) for student, token in issue_tokens(connection)}
    for name, section in TA_SECTIONS.items():
        accounts[name] = add_staff_member(connection, f"{name}@example.org", Role.TA, section)
    accounts["instructor"] = add_staff_member(connection, "lee@example.org", Role.INSTRUCTOR, None)
    return accounts


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    directory = tmp_path_factory.mktemp("roles")
    with (
        Gradebook(directory / "gradebook.db", create=True) as gradebook,
        ServerProcess(directory, "--classic", "--jobs", 1) as server,
    ):
        with gradebook.write() as connection:
            accounts = create_accounts(connection)
            set_policy(connection, "ex2", Policy(DUE_AT))
            for name in ("ex2", "ex3"):  # A kit of two exercises is quick to build.
                assign_exercise(connection, name, {})
        accounts["shared-instructor"] = SHARED_INSTRUCTOR, server.instructor_credentials.token
        credentials = {role: Credentials(account.email, secret) for role, (account, secret) in accounts.items()}
        credentials["anonymous"] = Credentials("ada@example.org", "wrong")
        attempt_ids = {
            name: server.submit(credentials[name], WRONG_FILES).json()["attempt"]
            for name in ("ada", "outsider", "dropped")
        }
        with gradebook.write() as connection:
            request_regrade(connection, get_attempt(connection, attempt_ids["ada"]), "Look again", 0)
            ended_session_ids = {
                role: start_session(connection, accounts[role][0]) for role in ("dropped", "removed-ta")
            }
            drop_students(connection, [accounts["dropped"][0]])
            remove_staff_member(connection, "removed-ta@example.org")
        yield SimpleNamespace(
            url=server.url,
            gradebook=gradebook,
            accounts={role: account for role, (account, _) in accounts.items()},
            credentials=credentials,
            attempt_ids=attempt_ids,
            ended_session_ids={"anonymous": "unknown", **ended_session_ids},
        )
    assert "Traceback" not in server.log


def send_request(site, role, route):
    """Send a valid request for `route`, with both the session and the token or password of `role`."""
    method, path_format = route.split()
    attempt_id, (login, secret) = site.attempt_ids["ada"], site.credentials[role]
    path = path_format.format(
        student_id=site.accounts["ada"].id,
        exercise_name="ex3" if path_format.startswith("/feedback") else "ex2",
        attempt_id=attempt_id,
        number=attempt_id,
        part_number=1,
        request_id=1,
        import_id=1,
        task_id=999,
    )
    session_id = site.ended_session_ids.get(role)
    if session_id is None:
        with site.gradebook.write() as connection:
            session_id = start_session(connection, site.accounts[role])
    if method == "GET":
        body = {}
    elif path.startswith("/api/v1/"):
        body = {"json": {"email": login, "exercise": "ex2", "files": WRONG_FILES, "key": "1", "message": "Look again"}}
    elif path.startswith("/api/"):
        assignment = {"assignmentSlug": "logistic-regression", "parts": {"1": {"output": "1"}}}
        body = {"json": {"submitterEmail": login, "secret": secret, **assignment}}
    else:
        fields = {"login": login, "token": secret, "score": 1, "when": "2d", "reason": f"By {role}"}
        fields |= {"points": 1, "comment": "Neat", "message": "Look again", "answer": "No", "restore": "yes"}
        fields |= {"exercise": "ex2", "format": "csv", "dry_run": "yes"}
        body = {"data": {"csrf": compute_csrf_token(Principal(session_id)), **fields}}
        if path.startswith("/upload/"):
            body["files"] = {"files": next(iter(WRONG_FILES.items()))}
    with create_http_session() as session:
        return session.request(
            method,
            site.url + ("/static/style.css" if path == "/static" else path),
            cookies={SESSION_COOKIE_NAME: session_id},
            headers={"Authorization": f"Bearer {secret}"},
            allow_redirects=False,
            **body,
        )


def get_status_code(response):
    """The classic protocols answer with status 200, and put a refusal in the body."""
    if response.url.endswith(".v1") and "errorMessage" in response.json():
        assert response.json()["message"] == "Invalid email or token."
        return 401
    return response.status_code


def test_matrix_has_a_row_for_every_route():
    app = create_routed_app(None, enable_classic_api=True)

    routes = {
        f"{method} {route.path}" for route in iter_route_contexts(app.routes) for method in route.methods or ["GET"]
    }

    assert routes == MATRIX.keys()


@pytest.mark.parametrize("route", MATRIX)
def test_route_gives_each_role_its_status(site, route):
    expected = {role: status_code for roles, status_code in zip(COLUMNS, MATRIX[route], strict=True) for role in roles}

    actual = {role: get_status_code(send_request(site, role, route)) for role in expected}
    if route.endswith("/token"):
        with site.gradebook.write() as connection:
            for student, token in replace_tokens(connection, [site.accounts["ada"], site.accounts["classmate"]]):
                site.credentials[student.roster_id] = Credentials(student.email, token)

    assert actual == expected


def test_route_without_an_access_rule_is_refused():
    app, router = FastAPI(docs_url=None, redoc_url=None), APIRouter()
    router.get("/forgotten")(lambda: None)
    app.include_router(router)

    with pytest.raises(TypeError, match="/forgotten has no access rule"):
        validate_access_rules(app)


def test_instructor_rule_refuses_a_ta(site):
    def check_role(role):
        asyncio.run(ALLOW_INSTRUCTOR.dependency(Principal("", staff_member=site.accounts[role])))

    check_role("instructor")
    check_role("shared-instructor")
    with pytest.raises(HTTPException, match="403"):
        check_role("class-ta")


@pytest.mark.parametrize(
    ("role", "expected_ids"),
    [
        ("section-ta", ["ada", "classmate"]),
        ("other-ta", ["outsider"]),
        ("empty-section-ta", []),
        ("class-ta", ["ada", "classmate", "outsider"]),
    ],
)
def test_lists_and_exports_have_only_accessible_students(site, role, expected_ids):
    for path in ("/class", "/class?find=example", "/export", "/export?exercise=ex2"):
        text = send_request(site, role, f"GET {path}").text
        assert [name for name in SECTIONS if name.title() in text] == expected_ids, path
    records = json.loads(send_request(site, role, "GET /export?format=json&exercise=ex2").text)
    assert [record["student"] for record in records] == expected_ids


def test_stats_and_mistake_examples_cover_only_the_section(site):
    outsider_link = f"attempts/{site.attempt_ids['outsider']}"
    stats_page = send_request(site, "other-ta", "GET /class/ex2").text
    page, other_page, empty_page = (
        send_request(site, role, "GET /class/ex2/parts/1").text
        for role in ("section-ta", "other-ta", "empty-section-ta")
    )

    assert re.findall(r"attempts/\d+", other_page) == [outsider_link]
    assert "(0/1)" in stats_page
    assert "Classmate" not in stats_page
    assert outsider_link not in re.findall(r"attempts/\d+", page)
    assert "attempts/" not in empty_page


def test_form_is_logged_under_the_signed_in_account_and_a_refused_form_is_not(site):
    for role in ("section-ta", "other-ta"):
        send_request(site, role, "POST /override/{student_id}/{exercise_name}")

    with site.gradebook.read() as connection:
        event = list_events(connection)[-1]
    assert (event.actor, event.interface, event.action) == ("section-ta@example.org", "web", "override")
    assert (event.student_display_id, event.reason) == ("ada", "By section-ta")

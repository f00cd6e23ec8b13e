"""A real server and a platform on loopback: registration, launches, the roster and grades."""

import html
import json
import re
import threading
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
from pylti1p3.dynamic_registration import generate_key_pair
lazy from playwright.sync_api import sync_playwright

from benchmarks.common import ENVIRONMENT
from benchmarks.serving import Credentials, ServerProcess, create_http_session, extract_csrf_token
from grader.classroom.accounts import get_principal
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.lti_platforms import get_key_pair, list_platforms, update_platform
from grader.classroom.gradebook.merge import import_roster
from grader.classroom.gradebook.policy import set_override
from grader.classroom.gradebook.staff import Role, add_staff_member
from grader.classroom.gradebook.students import find_student, list_students
from grader.classroom.lti.client import PlatformClient, PlatformSession
from grader.classroom.lti.registration import create_registration_url
from grader.classroom.open_items.listing import list_open_items
from grader.server.authentication import SESSION_COOKIE_NAME
from tests.support.gradebook import SIGMOID_SOURCE, make_roster_entry
from tests.support.lti_platform import CLAIM, CLIENT_ID, CONTEXT_ID, ROLE, LoopbackPlatform, build_posting_page
from tests.support.outages import wait_until
from tests.support.programs import require_program, run_python

INSTITUTION_ROLE = "http://purl.imsglobal.org/vocab/lis/v2/institution/person"


def send_request(method, url, **options):
    with create_http_session() as session:
        return session.request(method, url, allow_redirects=False, **options)


def build_launch(site, claims, private_key=None):
    """Log in, and return the options of the launch request."""
    response = send_request("POST", f"{site.url}/lti/login", data={"iss": site.platform.url, "login_hint": "1"})
    query = dict(parse_qsl(urlsplit(response.headers["location"]).query))
    id_token = site.platform.sign_claims({"nonce": query["nonce"], **claims}, private_key)
    return {"data": {"id_token": id_token, "state": query["state"]}, "cookies": response.cookies.get_dict()}


def send_launch(site, options):
    return send_request("POST", f"{site.url}/lti/launch", **options)


def launch_user(site, user_id):
    return send_launch(site, build_launch(site, site.platform.build_claims(user_id)))


def get_launched_principal(site, response):
    assert response.status_code == 303, response.text
    with site.gradebook.read() as connection:
        return get_principal(connection, response.cookies[SESSION_COOKIE_NAME])


def open_session(launch_response):
    session = create_http_session()
    session.cookies[SESSION_COOKIE_NAME] = launch_response.cookies[SESSION_COOKIE_NAME]
    return session


def assert_refused(response, expected_text):
    assert (response.status_code, SESSION_COOKIE_NAME in response.cookies) == (403, False)
    assert expected_text in html.unescape(response.text)


def run_command(site, *arguments):
    result = run_python("-m", "grader", *arguments, cwd=site.server.directory)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def site(tmp_path_factory, course):
    """The platform is registered dynamically, and its course is linked with the command that a launch shows."""
    directory = tmp_path_factory.mktemp("lti")
    with (
        LoopbackPlatform() as platform,
        ServerProcess(directory, "--jobs", 1, "--lti-interval", 0.1) as server,
        Gradebook(directory / "gradebook.db") as gradebook,
    ):
        # For a browser, localhost and 127.0.0.1 are different sites.
        url = f"http://localhost:{server.port}"
        site = SimpleNamespace(url=url, server=server, platform=platform, gradebook=gradebook, course=course)
        site.registration_url = re.search(r"http\S+key=\S+", run_command(site, "lti", "add", url))[0]
        parameters = {"openid_configuration": f"{platform.url}/configuration", "registration_token": "secret"}
        send_request("GET", site.registration_url, params=parameters).raise_for_status()
        platform.add_member("lee", "Instructor")
        platform.add_member("ada")
        site.unlinked_responses = {user_id: launch_user(site, user_id) for user_id in ("lee", "ada")}
        run_command(site, *re.search(r"server: grader ([^<]+)", site.unlinked_responses["lee"].text)[1].split())
        yield site
    assert "Traceback" not in server.log


def set_grade(site, user_id, score):
    with site.gradebook.write() as connection:
        student = find_student(connection, f"{user_id}@example.org")
        set_override(connection, site.course.find_exercise("ex2"), student, score, "Test")


def enroll_user(site, user_id):
    site.platform.add_member(user_id)
    return get_launched_principal(site, launch_user(site, user_id)).student


def list_item_messages(site, kind):
    with site.gradebook.read() as connection:
        items = list_open_items(connection, [site.course.find_exercise("ex2")])
    return [item.message for item in items if item.kind == kind]


def request_roster_sync(site):
    with site.gradebook.write() as connection:
        update_platform(connection, 1, synced_at=None)


def list_enrolled_emails(site):
    with site.gradebook.read() as connection:
        return {student.email for student in list_students(connection)}


def test_nobody_is_signed_in_before_a_course_is_linked(site):
    assert_refused(site.unlinked_responses["lee"], f"grader lti link 1 --context-id {CONTEXT_ID}")
    assert_refused(site.unlinked_responses["ada"], "not linked to a course yet. Tell your instructor.")


def test_registration_url_works_only_once(site):
    parameters = {"openid_configuration": f"{site.platform.url}/configuration"}

    assert_refused(send_request("GET", site.registration_url, params=parameters), "invalid, used or expired")


def test_platform_cannot_register_as_another_issuer(site):
    with site.gradebook.write() as connection:
        registration_url = create_registration_url(connection, site.url)
    parameters = {"openid_configuration": f"{site.platform.url}/configuration?issuer=https://lms.invalid"}

    response = send_request("GET", registration_url, params=parameters)

    assert (response.status_code, "is not the host of its configuration" in response.text) == (400, True)


def test_key_set_has_only_the_public_key(site):
    [key] = send_request("GET", f"{site.url}/lti/jwks").json()["keys"]

    assert key.keys() == {"kty", "kid", "n", "e", "alg", "use"}


def test_student_is_signed_in_on_the_page_of_the_exercise(site):
    response = launch_user(site, "ada")

    student = get_launched_principal(site, response).student
    assert (student.email, response.headers["location"]) == ("ada@example.org", f"../students/{student.id}/ex2")


def test_launched_student_gets_a_token_that_submits(site):
    site.platform.add_member("flo")

    with open_session(launch_user(site, "flo")) as session:
        csrf_token = extract_csrf_token(session.get(site.url).text)
        token = re.search(
            r"<code[^>]*>([\w-]{16,})</code>", session.post(f"{site.url}/token", {"csrf": csrf_token}).text
        )

    site.server.submit(Credentials("flo@example.org", token[1]), {"ex2.py": SIGMOID_SOURCE}).raise_for_status()
    wait_until(lambda: site.platform.get_scores("flo") == [5])


@pytest.mark.parametrize(
    ("user_id", "roles", "expected_role"),
    [
        ("teacher", [f"{ROLE}#Instructor"], Role.INSTRUCTOR),
        ("assistant", [f"{ROLE}#Instructor", f"{ROLE}/Instructor#TeachingAssistant"], Role.TA),
        ("visitor", [f"{ROLE}#Learner", f"{INSTITUTION_ROLE}#Instructor", f"{INSTITUTION_ROLE}#Administrator"], None),
    ],
)
def test_only_course_roles_give_a_staff_role(site, user_id, roles, expected_role):
    site.platform.add_member(user_id, roles=roles)

    principal = get_launched_principal(site, launch_user(site, user_id))

    assert (principal.staff_member and principal.staff_member.role) == expected_role


def test_moodles_non_editing_teacher_is_a_ta_and_not_a_student(site):
    site.platform.add_member("tutor", "Learner")
    claims = site.platform.build_claims("tutor") | {CLAIM + "roles": [f"{ROLE}#Instructor"]}

    principals = [get_launched_principal(site, send_launch(site, build_launch(site, claims))) for _ in range(2)]

    assert [principal.staff_member.role for principal in principals] == [Role.TA, Role.TA]
    assert "tutor@example.org" not in list_enrolled_emails(site)


def test_launch_never_gives_more_access_than_the_lms_role_or_the_existing_account(site):
    with site.gradebook.write() as connection:
        add_staff_member(connection, "limited@example.org", Role.TA, None)
        add_staff_member(connection, "head@example.org", Role.INSTRUCTOR, None)
    site.platform.add_member("limited", "Instructor")
    site.platform.add_member("head", f"{ROLE}/Instructor#TeachingAssistant")

    assert get_launched_principal(site, launch_user(site, "limited")).staff_member.role == Role.TA
    assert_refused(launch_user(site, "head"), "You are a TA in the LMS")


@pytest.mark.parametrize(
    ("changed_claims", "expected_text"),
    [
        ({"iss": "https://lms.invalid"}, "is not registered with this server"),
        ({"aud": "another-client"}, "is not registered with this server"),
        ({"aud": ""}, "cannot be verified"),
        ({CLAIM + "deployment_id": "other"}, "The deployment 'other' is not registered"),
        ({CLAIM + "context": {"id": "other"}}, "linked to another course"),
        ({CLAIM + "context": None}, "does not come from a course"),
        ({"exp": 1_000_000}, "Signature has expired"),
        ({"exp": None}, "cannot be verified"),
        ({"nonce": "never-issued"}, "already used, or has expired"),
        ({"sub": ""}, "cannot be verified"),
        ({CLAIM + "roles": [f"{INSTITUTION_ROLE}#Administrator"]}, "not a student, TA or instructor"),
    ],
)
def test_launch_with_a_wrong_claim_is_refused(site, changed_claims, expected_text):
    launch = build_launch(site, site.platform.build_claims("lee") | changed_claims)

    assert_refused(send_launch(site, launch), expected_text)


def test_launch_signed_with_another_key_is_refused(site):
    launch = build_launch(site, site.platform.build_claims("lee"), generate_key_pair(2048)[0])

    assert_refused(send_launch(site, launch), "Signature verification failed")


@pytest.mark.parametrize("id_token", ["", "a.b.c", "e30.W10.", "\x00"])
def test_malformed_token_is_refused(site, id_token):
    assert_refused(send_launch(site, {"data": {"id_token": id_token}}), "cannot be verified")


def test_replayed_launch_is_refused(site):
    launch = build_launch(site, site.platform.build_claims("ada"))
    assert send_launch(site, launch).status_code == 303

    assert_refused(send_launch(site, launch), "already used")


def test_launch_from_another_browser_is_refused(site):
    first, second, third = (build_launch(site, site.platform.build_claims("ada")) for _ in range(3))
    third["data"]["id_token"] = second["data"]["id_token"]

    assert_refused(send_launch(site, first | {"cookies": second["cookies"]}), "did not start in this browser")
    assert_refused(send_launch(site, third), "already used, or has expired")


def test_login_from_an_unknown_issuer_is_refused(site):
    response = send_request("GET", f"{site.url}/lti/login", params={"iss": "<b>", "login_hint": "1"})

    assert_refused(response, "The issuer '<b>'")
    assert "<b>" not in response.text


def test_student_cannot_deep_link(site):
    launch = build_launch(site, site.platform.build_deep_link_claims("ada"))

    assert_refused(send_launch(site, launch), "Only an instructor or a TA")


def test_other_pages_still_cannot_be_framed(site):
    policy = send_request("GET", f"{site.url}/sign-in").headers["content-security-policy"]

    assert "frame-ancestors 'none'" in policy
    assert "script-src" not in policy


def test_roster_follows_every_page_and_an_incomplete_list_drops_nobody(site):
    user_ids = ["page-a", "page-b", "page-c"]
    for user_id in user_ids:
        site.platform.add_member(user_id)
    launch_user(site, "lee")
    emails = {f"{user_id}@example.org" for user_id in user_ids}
    wait_until(lambda: emails <= list_enrolled_emails(site))

    site.platform.failing_paths.add("/members/2")
    site.platform.members["page-c"]["status"] = "Inactive"
    request_roster_sync(site)
    wait_until(lambda: list_item_messages(site, "lti_roster"))
    assert emails <= list_enrolled_emails(site)

    site.platform.failing_paths.clear()
    wait_until(lambda: not list_item_messages(site, "lti_roster"))
    assert emails - list_enrolled_emails(site) == {"page-c@example.org"}


def test_account_with_a_classmates_email_is_refused_and_listed(site):
    enroll_user(site, "original")
    site.platform.add_member("copy", name="Original", email="original@example.org")

    assert_refused(launch_user(site, "copy"), "cannot tell which student")
    [message] = list_item_messages(site, "lti_user")
    assert "so does another LMS account" in message

    with site.gradebook.write() as connection:
        import_roster(connection, [make_roster_entry("S9", "Second Person")])
    with open_session(launch_user(site, "lee")) as session:
        page = session.get(f"{site.url}/status").text
        assert "roster/match" in page
        form = {"csrf": extract_csrf_token(page), "platform": 1, "user": "copy", "student": "S9", "reason": "Test"}
        session.post(f"{site.url}/roster/match", form).raise_for_status()
    assert get_launched_principal(site, launch_user(site, "copy")).student.roster_id == "S9"


def test_grade_set_by_a_command_is_sent_and_then_cleared(site):
    enroll_user(site, "bo")

    run_command(site, "override", "ex2", "bo@example.org", "0", "--reason", "Test")
    wait_until(lambda: site.platform.get_scores("bo") == [0])
    set_grade(site, "bo", None)

    wait_until(lambda: site.platform.get_scores("bo") == [0, None])


def test_outage_is_reported_and_only_the_latest_grade_follows_it(site):
    enroll_user(site, "cy")
    site.platform.is_score_service_down = True
    set_grade(site, "cy", 40)
    wait_until(lambda: list_item_messages(site, "lti_grades"))
    set_grade(site, "cy", 70)

    [message] = list_item_messages(site, "lti_grades")
    assert message.startswith("1 grade not delivered") and "HTTP 503" in message
    wait_until(lambda: ("cy", 70) in site.platform.refused_scores)
    site.platform.is_score_service_down = False

    wait_until(lambda: site.platform.get_scores("cy") == [70])
    wait_until(lambda: not list_item_messages(site, "lti_grades"))


def test_kill_during_a_request_loses_no_grade_and_the_late_request_is_refused(site):
    enroll_user(site, "di")
    has_arrived, may_continue = threading.Event(), threading.Event()

    def delay_first_request():
        site.platform.on_score = None
        has_arrived.set()
        may_continue.wait(60)

    site.platform.on_score = delay_first_request
    set_grade(site, "di", 10)
    assert has_arrived.wait(60)
    set_grade(site, "di", 90)
    site.server.crash_and_restart()
    wait_until(lambda: site.platform.get_scores("di"))
    may_continue.set()
    wait_until(lambda: ("di", 10) in site.platform.refused_scores)

    assert site.platform.get_scores("di") == [90]


def test_registrations_with_one_issuer_share_no_access_token(site):
    with site.gradebook.read() as connection:
        platform, key_pair = list_platforms(connection)[0], get_key_pair(connection)

    with PlatformSession() as session:
        for client_id in ("first", "second"):
            client = PlatformClient(platform._replace(client_id=client_id), key_pair, session)
            for _ in range(2):
                client.fetch_line_items(f"{site.platform.url}/items")

    assert [name for name in site.platform.token_client_ids if name != CLIENT_ID] == ["first", "second"]


@pytest.fixture(scope="module")
def browser():
    executable_path = require_program("Chromium", "chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable_path, args=["--test-third-party-cookie-phaseout"])


def open_lms_frame(site, browser, claims, target_path):
    site.platform.browser_claims = claims
    fields = {"iss": site.platform.url, "login_hint": "1", "target_link_uri": site.url + target_path}
    site.platform.pages["/start"] = build_posting_page(f"{site.url}/lti/login", **fields)
    site.platform.pages["/course"] = '<iframe src="/start" width="800" height="600"></iframe>'
    page = browser.new_context().new_page()
    page.goto(f"{site.platform.url}/course")
    return page, page.frame_locator("iframe")


def test_instructor_selects_an_exercise_in_a_frame_without_cookies(site, browser):
    claims = site.platform.build_deep_link_claims("lee")
    page, frame = open_lms_frame(site, browser, claims, "/lti/launch?type=deep-link")

    frame.get_by_role("button", name="ex2:").click()

    frame.get_by_role("heading", name="Selected").wait_for()
    [item] = site.platform.content_items
    assert item["custom"] == {"exercise": "ex2"}
    assert (item["lineItem"]["resourceId"], item["lineItem"]["scoreMaximum"]) == ("ex2", 100)
    assert page.context.cookies() == []  # The browser did block them.


def test_student_launches_from_a_frame_and_their_upload_reaches_the_lms(site, browser):
    site.platform.add_member("eve")
    page, frame = open_lms_frame(site, browser, site.platform.build_claims("eve"), "/lti/launch")

    with page.context.expect_page() as new_page:
        frame.get_by_role("link", name="Open in a new tab").click()
    tab = new_page.value
    tab.wait_for_url("**/students/*/ex2")
    tab.set_input_files("[type=file]", {"name": "ex2.py", "mimeType": "text/plain", "buffer": SIGMOID_SOURCE.encode()})
    with tab.expect_navigation():
        tab.locator("form:has([type=file]) button").click()

    wait_until(lambda: site.platform.get_scores("eve") == [5])


def test_platform_is_added_from_its_values_listed_and_removed(run_grader):
    values = ["--issuer", "https://lms.invalid", "--client-id", "7", "--auth-url", "https://lms.invalid/auth"]
    command = ["lti", "add", "https://grader.invalid", *values, "--jwks-url", "https://lms.invalid/jwks"]

    assert "must use HTTPS" in run_grader(*command, "--token-url", "http://lms.invalid/token").stderr
    output = run_grader(*command, "--token-url", "https://lms.invalid/token").stdout

    assert "https://grader.invalid/lti/login" in output
    assert "PRIVATE" not in output
    assert json.loads(run_grader("lti", "list", "--json").stdout)["client_id"] == "7"
    assert run_grader("lti", "remove", "1").returncode == 0
    assert run_grader("lti", "list").stdout == ""


def test_server_without_an_lms_imports_no_lti_library(tmp_path, monkeypatch):
    monkeypatch.setitem(ENVIRONMENT, "PYTHONPROFILEIMPORTTIME", "1")

    with ServerProcess(tmp_path, "--jobs", 1) as server:
        assert send_request("GET", f"{server.url}/lti/jwks").status_code == 404
        assert send_request("POST", f"{server.url}/lti/launch").status_code == 404

    packages = set(re.findall(r"import time:.*\| +(\w+)", server.log))
    assert "fastapi" in packages
    assert packages & {"pylti1p3", "jwt", "jwcrypto", "cryptography"} == set()

"""The pages in Chromium, at the width of a phone."""

from functools import partial

import pytest
lazy from playwright.sync_api import sync_playwright

from benchmarks.common import generate_solution
from grader.classroom.gradebook.policy import Policy, set_policy
from grader.classroom.gradebook.schema import students
from tests.support.page_client import build_class_zip
from tests.support.programs import require_program

XSS_PAYLOAD = '</pre>"><img src=x onerror=alert(1)>'
VIEWPORT_WIDTH = 360


@pytest.fixture
def page(server):
    """A page that fails the test if it makes a third-party request or logs a console error."""
    executable_path = require_program("Chromium", "chromium", "chromium-browser", "google-chrome")
    requests, console_messages = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable_path)
        page = browser.new_page(viewport={"width": VIEWPORT_WIDTH, "height": 700})
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: console_messages.append((message.type, message.text)))
        yield page
        browser.close()
    assert [url for url in requests if not url.startswith(server.url)] == []
    assert [text for level, text in console_messages if level == "error"] == []


def navigate_and_check_layout(page, action):
    """Run `action`, and check that the page it loads has no injected image and no horizontal overflow."""
    with page.expect_navigation():
        action()
    assert page.evaluate("document.images.length") == 0, page.url
    assert page.evaluate("document.documentElement.scrollWidth") == VIEWPORT_WIDTH, page.url


def click_element(page, role, name):
    navigate_and_check_layout(page, page.get_by_role(role, name=name).first.click)


def sign_in_with_keyboard(page, credentials):
    page.get_by_label("Email or id").focus()
    page.keyboard.type(credentials.email)
    page.keyboard.press("Tab")
    page.keyboard.type(credentials.token)
    navigate_and_check_layout(page, lambda: page.keyboard.press("Enter"))


def test_student_uploads_and_instructor_extends_overrides_and_exports(server, page, credentials, student_id, course):
    with server.gradebook.write() as connection:
        connection.execute(students.update().where(students.c.id == student_id).values(name=XSS_PAYLOAD))
        set_policy(connection, "ex11", Policy(due_at=10**9, penalty=0))
    exercise = course.find_exercise("ex11")
    source = f"def {exercise.function_names[0]}(*args):\n    print({XSS_PAYLOAD!r})\n    return None"

    page.goto(server.url)
    sign_in_with_keyboard(page, credentials)
    click_element(page, "link", "ex11")
    page.set_input_files("[type=file]", {"name": "<img>.py", "mimeType": "text/plain", "buffer": source.encode()})
    click_element(page, "button", "Submit")
    page.get_by_role("heading", name="Feedback").wait_for()
    assert source in page.inner_text("main")
    assert "days late" in page.inner_text("main")
    click_element(page, "button", "Sign out")

    sign_in_with_keyboard(page, server.instructor_credentials)
    page.get_by_role("searchbox").fill(credentials.email)
    click_element(page, "button", "Show")
    click_element(page, "link", XSS_PAYLOAD)
    click_element(page, "link", "ex11")
    page.get_by_label("Until").fill("2999-01-01")
    page.get_by_label("Reason for the extension").fill("Illness")
    click_element(page, "button", "Extend")
    assert "Extended to 2999-01-01" in page.inner_text("main")
    assert "days late" not in page.inner_text("main")

    page.get_by_label("Final score").fill("42.5")
    page.get_by_label("not shown to the student").fill(f"appeal {XSS_PAYLOAD}")
    click_element(page, "button", "Override")
    assert "appeal" not in server.sign_in(credentials).get(page.url).text

    click_element(page, "link", "Class")
    click_element(page, "link", "ex11")
    assert page.locator("svg.success").count() == len(exercise.parts)
    assert page.locator("svg.danger").count() > 0
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    assert f"{credentials.email},42.5," in download.value.path().read_text()


def test_every_staff_page_fits_a_phone_and_labels_its_fields(server, page):
    page.goto(server.url)
    sign_in_with_keyboard(page, server.instructor_credentials)

    for path in ("class", "class/ex2", "status", "imports", "term", "term/ex2", "roster", "staff", "log", "students/1"):
        navigate_and_check_layout(page, partial(page.goto, f"{server.url}/{path}"))
        assert page.locator("input:not([type=hidden], label *), :is(select, textarea):not(label *)").count() == 0, path


def test_grid_headings_stay_visible_while_the_grid_scrolls(server, page):
    page.goto(server.url)
    sign_in_with_keyboard(page, server.instructor_credentials)

    page.locator("tbody a").last.focus()

    grid_box = page.get_by_role("region", name="Grades").bounding_box()
    heading_box = page.get_by_role("columnheader", name="Student").bounding_box()
    assert page.evaluate("document.querySelector('.scroll-container').scrollTop") > 1000
    assert heading_box["y"] == pytest.approx(grid_box["y"], abs=2)


def test_progress_page_reloads_until_the_import_has_finished(server, page, credentials, course):
    archive = build_class_zip({credentials.email: generate_solution(course.find_exercise("ex10"))})
    page.goto(f"{server.url}/imports?exercise=ex10")
    sign_in_with_keyboard(page, server.instructor_credentials)
    page.get_by_label("LMS download").set_input_files({"name": "a.zip", "mimeType": "text/plain", "buffer": archive})

    click_element(page, "button", "Upload and grade")

    page.get_by_text("Finished.").wait_for()
    assert "1 submission: 1 recorded" in page.inner_text("main")

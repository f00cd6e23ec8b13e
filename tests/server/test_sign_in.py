"""The sign-in form, and forms that stay open in one tab while another tab signs in."""

import html
import re

import pytest

from benchmarks.serving import create_http_session, extract_csrf_token


def submit_sign_in_form(server, session, form_page, credentials):
    next_path = html.unescape(re.search(r'name="next" value="(.*)"', form_page)[1])
    form = {
        "csrf": extract_csrf_token(form_page),
        "next": next_path,
        "login": credentials.email,
        "token": credentials.token,
    }
    return session.post(f"{server.url}/sign-in", form)


def test_requested_page_is_shown_after_a_wrong_and_then_a_right_password(server):
    session, credentials = create_http_session(), server.instructor_credentials
    url = f"{server.url}/class?find=Zo%C3%AB+%26+co&page=2"

    refusal = submit_sign_in_form(server, session, session.get(url).text, credentials._replace(token="wrong"))
    response = submit_sign_in_form(server, session, refusal.text, credentials)

    assert "Wrong password for instructor" in refusal.text
    assert (response.status_code, response.url) == (200, url)


@pytest.mark.parametrize(
    "next_path", ["//example.org", "https://example.org", "\\example.org", "%2e%2e/x", "a\r\nb: c"]
)
def test_next_path_outside_the_site_is_ignored(server, next_path):
    session, (login, password) = create_http_session(), server.instructor_credentials
    csrf_token = extract_csrf_token(session.get(server.url).text)
    form = {"csrf": csrf_token, "next": next_path, "login": login, "token": password}

    assert session.post(f"{server.url}/sign-in", form, allow_redirects=False).headers["location"] == "./"


def test_first_tab_signs_out_but_cannot_upload_after_another_user_signs_in(server, credentials):
    session = create_http_session()
    form_page = session.get(server.url).text
    first_tab = submit_sign_in_form(server, session, form_page, server.instructor_credentials)
    assert "Your scores" in submit_sign_in_form(server, session, form_page, credentials).text
    stale_form = {"csrf": extract_csrf_token(first_tab.text)}

    assert session.post(f"{server.url}/upload/ex2", stale_form).status_code == 403
    assert session.post(f"{server.url}/sign-out", stale_form).status_code == 200
    assert session.get(server.url).url.endswith("/sign-in")


def test_first_tabs_form_stays_valid_after_the_same_user_signs_in_again(server, student_id):
    session = create_http_session()
    form_page = session.get(server.url).text
    anonymous_cookie = session.cookies["grader_session"]
    first_tab = submit_sign_in_form(server, session, form_page, server.instructor_credentials)
    submit_sign_in_form(server, session, form_page, server.instructor_credentials)

    form = {"csrf": extract_csrf_token(first_tab.text), "score": 5, "reason": "Appeal"}
    assert session.post(f"{server.url}/override/{student_id}/ex2", form).status_code == 200
    assert session.cookies["grader_session"] != anonymous_cookie

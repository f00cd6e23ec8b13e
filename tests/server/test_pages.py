import io
import json
import zipfile

import pytest

from benchmarks.serving import create_http_session, extract_csrf_token
from grader.classroom.gradebook.attempts import get_submission
from grader.classroom.gradebook.schema import sessions
from grader.classroom.gradebook.students import get_student
from grader.classroom.gradebook.tokens import revoke_tokens
from grader.course.stubs import generate_stubs


@pytest.fixture
def sessions_by_role(server, credentials, other_credentials):
    return {
        "anonymous": create_http_session(),
        "other student": server.sign_in(other_credentials),
        "owner": server.sign_in(credentials),
        "instructor": server.sign_in(),
    }


def post_form(server, session, path, files=None, headers=None, **fields):
    fields = {"csrf": extract_csrf_token(session.get(server.url).text), **fields}
    return session.post(f"{server.url}/{path}", fields, files=files, headers=headers)


def is_signed_in(server, session):
    response = session.get(server.url)
    response.raise_for_status()
    return not response.url.endswith("/sign-in")


def test_cross_site_forms_are_rejected(server, sessions_by_role, credentials, student_id):
    fields = {"score": 1, "reason": "x", "login": credentials.email, "token": credentials.token}
    other_session_token = extract_csrf_token(server.sign_in().get(server.url).text)
    forgeries = [
        {"csrf": ""},
        {"csrf": "é"},
        {"csrf": other_session_token},
        {"headers": {"Sec-Fetch-Site": "same-site"}},
    ]
    roles_by_path = {
        f"override/{student_id}/ex2": "instructor",
        f"extend/{student_id}/ex2": "instructor",
        "upload/ex2": "owner",
        "sign-out": "owner",
        "sign-in": "anonymous",
    }

    for path, role in roles_by_path.items():
        for forgery in forgeries:
            assert post_form(server, sessions_by_role[role], path, **fields, **forgery).status_code == 403, path


def test_signing_out_ends_only_that_session(server, credentials):
    session, other_session = server.sign_in(credentials), server.sign_in(credentials)
    copied_session = create_http_session()
    copied_session.cookies.update(session.cookies)
    assert is_signed_in(server, copied_session)

    post_form(server, session, "sign-out")

    assert not is_signed_in(server, copied_session)
    assert is_signed_in(server, other_session)


def test_revoking_a_token_ends_only_its_sessions(server, credentials, other_credentials, student_id):
    session, other_session = server.sign_in(credentials), server.sign_in(other_credentials)

    with server.gradebook.write() as connection:
        revoke_tokens(connection, get_student(connection, student_id))

    assert not is_signed_in(server, session)
    assert is_signed_in(server, other_session)


def test_expired_session_is_signed_out(server, credentials):
    session = server.sign_in(credentials)
    assert is_signed_in(server, session)

    with server.gradebook.write() as connection:
        connection.execute(sessions.update().values(expires=1))

    assert not is_signed_in(server, session)


def test_instructor_login_rejects_wrong_passwords(server, credentials):
    for token in ("", "instructor", credentials.token):
        assert post_form(server, create_http_session(), "sign-in", login="instructor", token=token).status_code == 401


def test_sign_in_form_requires_https_for_a_remote_host(server):
    url, headers = f"{server.url}/sign-in", {"Host": "grader.example.org"}

    assert "plain HTTP" in create_http_session().get(url, headers=headers).text
    assert create_http_session().get(url, headers={**headers, "X-Forwarded-Proto": "https"}).ok


def test_each_upload_format_is_graded_once(server, credentials, correct_files, list_recorded_attempts):
    session, zip_buffer = server.sign_in(credentials), io.BytesIO()
    with zipfile.ZipFile(zip_buffer, "w") as archive:
        for name, source in correct_files.items():
            archive.writestr(f"ex2/{name}", source)
    cells = [
        {"cell_type": "code", "source": source, "outputs": ["PRIVATE" * 10**5]} for source in correct_files.values()
    ]

    for files in (correct_files, {"work.zip": zip_buffer.getvalue()}, {"mine (1).ipynb": json.dumps({"cells": cells})}):
        for _ in range(2):  # A double click.
            response = post_form(server, session, "upload/ex2", [("files", item) for item in files.items()], key="k")
            assert "attempts/" in response.url

    server.wait_until_queue_is_empty()
    assert [attempt.score for attempt in list_recorded_attempts()] == [100] * 3
    with server.gradebook.read() as connection:
        assert "PRIVATE" not in str(get_submission(connection, list_recorded_attempts()[-1].id))


def test_untouched_kit_is_refused_and_a_partial_upload_is_completed(
    server, credentials, course, correct_files, list_recorded_attempts
):
    session = server.sign_in(credentials)
    stubs = generate_stubs(course.find_exercise("ex2"))

    pages = [
        post_form(server, session, "upload/ex2", [("files", item) for item in files.items()]).text
        for files in (
            stubs,
            correct_files | {"predict.py": stubs["predict.py"]},
            {"predict.py": correct_files["predict.py"]},
        )
    ]

    server.wait_until_queue_is_empty()
    assert "No function of ex2" in pages[0]
    assert [attempt.score for attempt in list_recorded_attempts()] == [95, 100]


def test_invalid_upload_is_rejected_with_the_cause(server, credentials, list_recorded_attempts):
    session = server.sign_in(credentials)
    expected_messages = {"a.zip": "damaged", "a.pdf": "No .py or", "a.ipynb": "not a valid notebook"}

    for filename, expected_message in expected_messages.items():
        response = post_form(server, session, "upload/ex2", {"files": (filename, "x")})
        assert response.status_code == 400
        assert expected_message in response.text
        assert "Nothing was recorded" in response.text
    wrong_headers = {"Content-Type": "multipart/form-data; boundary=x"}
    assert post_form(server, session, "upload/ex2", headers=wrong_headers).status_code == 400
    assert not list_recorded_attempts()


@pytest.mark.parametrize(
    "query, expected_row_count", [("", 100), ("page=2", 50), ("page=9", 50), ("find=S00149", 1), ("find=%00", 0)]
)
def test_class_page_is_paginated_and_searchable(server, query, expected_row_count):
    response = server.sign_in().get(f"{server.url}/class?{query}")

    assert (response.status_code, response.text.count('scope="row"')) == (200, expected_row_count)


def test_override_rejects_invalid_scores(server, student_id):
    session = server.sign_in()
    for score in ("many", "nan", "101"):
        response = post_form(server, session, f"override/{student_id}/ex2", score=score, reason="x")
        assert response.status_code == 400
        assert "a number" in response.text


def test_export_has_the_requested_format_and_filename(server):
    session = server.sign_in()

    workbook = session.get(f"{server.url}/export?format=xlsx")
    canvas_file = session.get(f"{server.url}/export?exercise=ex2&format=canvas")

    assert workbook.content.startswith(b"PK")
    assert workbook.headers["Content-Disposition"].endswith("''all-grades.xlsx")
    assert canvas_file.headers["Content-Disposition"].endswith("''ex2-canvas.csv")
    assert canvas_file.headers["Content-Type"].startswith("text/csv")
    assert session.get(f"{server.url}/export?format=pdf").status_code == 400

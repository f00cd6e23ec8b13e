"""The instructor's forms for overrides and extensions."""

from benchmarks.serving import extract_csrf_token
from grader.classroom.gradebook.policy import Policy, set_policy
from tests.support.gradebook import DUE_AT


def post_form(server, path, **fields):
    session = server.sign_in()
    return session.post(f"{server.url}/{path}", {"csrf": extract_csrf_token(session.get(server.url).text), **fields})


def test_override_form_refuses_a_sign_and_shows_the_previous_score(server, student_id):
    path = f"override/{student_id}/ex2"
    post_form(server, path, score="50", reason="appeal")

    assert "without a sign" in post_form(server, path, score="+5", reason="bonus").text
    assert "Override set: 50 -&gt; 55." in post_form(server, path, score="55", reason="bonus").text


def test_extension_form_refuses_to_shorten_and_shows_the_previous_deadline(server, student_id):
    with server.gradebook.write() as connection:
        set_policy(connection, "ex12", Policy(DUE_AT))
    path = f"extend/{student_id}/ex12"
    post_form(server, path, when="2d", reason="ill")

    assert "already has until 2030-03-07" in post_form(server, path, when="1d", reason="ill").text
    assert "Extension set: 2030-03-07" in post_form(server, path, when="3d", reason="ill").text

"""Unopened exercises, attempt limits, withheld results and regrade requests, on a server whose class has a term."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.serving import ServerProcess, create_http_session, enroll_students
from grader.classroom.adjustments import StudentAdjustment, adjust_grades, create_adjustment
from grader.classroom.gradebook.assignments import Assignment, FeedbackMode, TermPolicy, set_assignment, set_term_policy
from grader.classroom.gradebook.attempts import AttemptSource, NewAttempt, add_attempts, get_attempt
from grader.classroom.gradebook.corrections import void_attempt
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.policy import Policy, set_extension, set_policy
from grader.classroom.gradebook.students import get_student
from grader.classroom.regrade_requests import answer_regrade_request, find_regrade_request
from grader.engine.submission.collector import Submission
from grader.learner.server_queries import RecordedTerm
from grader.server.classic_api import ORIGINAL_PROTOCOL_PATH
from tests.support.samples import write_files

WRONG_PREDICT_FILES = {"predict.py": "def predict(theta, X):\n    return X @ theta < 0"}
HOUR = 3600


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Not the session's server, because an assignment hides the other exercises from every student."""
    directory = tmp_path_factory.mktemp("term")
    all_credentials = enroll_students(directory / "gradebook.db", 20)
    with (
        ServerProcess(directory, "--classic", "--jobs", 1) as server,
        Gradebook(directory / "gradebook.db") as gradebook,
    ):
        server.gradebook, server.unused_credentials = gradebook, iter(all_credentials)
        yield server
    assert "Traceback" not in server.log


@pytest.fixture
def assign_ex2(server):
    def assign_ex2(due_at=None, slip_days=0, **fields):
        with server.gradebook.write() as connection:
            set_assignment(connection, "ex1", Assignment())
            set_assignment(connection, "ex2", Assignment(**fields))
            set_policy(connection, "ex2", Policy(due_at, penalty=10))
            set_term_policy(connection, TermPolicy(slip_days))

    return assign_ex2


@pytest.fixture
def call_api(server, credentials):
    def call_api(path, body=None, token=credentials.token):
        headers = {"Authorization": f"Bearer {token}"}
        with create_http_session() as session:
            return session.request("POST" if body else "GET", f"{server.url}/api/v1/{path}", json=body, headers=headers)

    return call_api


def post_classic_outputs(server, credentials):
    body = {
        "assignmentSlug": "logistic-regression",
        "submitterEmail": credentials.email,
        "secret": credentials.token,
        "parts": {"2": {"output": "0.76584"}},
    }
    return create_http_session().post(server.url + ORIGINAL_PROTOCOL_PATH, json=body).json()


def test_unopened_exercise_is_refused_and_absent(server, credentials, student_id, correct_files, assign_ex2, call_api):
    assign_ex2()
    attempt_id = server.submit(credentials, correct_files).json()["attempt"]
    assign_ex2(opens_at=time.time() + HOUR)
    session = server.sign_in(credentials)

    unopened, unknown = (server.submit(credentials, correct_files, exercise=name) for name in ("ex2", "ex22"))

    assert (unopened.status_code, unopened.text) == (404, unknown.text.replace("ex22", "ex2"))
    assert "does not have" in post_classic_outputs(server, credentials)["message"]
    assert [status["exercise"] for status in call_api("term").json()["exercises"]] == ["ex1"]
    assert call_api(f"submissions/{attempt_id}").status_code == 404
    scores_page = session.get(f"{server.url}/students/{student_id}").text
    assert "ex1" in scores_page and "ex2" not in scores_page and "ex3" not in scores_page
    for path in (f"students/{student_id}/ex2", f"attempts/{attempt_id}"):
        assert session.get(f"{server.url}/{path}").status_code == 404
        assert server.sign_in().get(f"{server.url}/{path}").status_code == 200


def test_attempt_limit_holds_under_concurrent_submissions(server, credentials, correct_files, assign_ex2, call_api):
    assign_ex2(max_attempts=2)
    with ThreadPoolExecutor(6) as executor:
        responses = list(executor.map(lambda key: server.submit(credentials, correct_files, key=key), "abcdef"))
    assert sorted(response.status_code for response in responses) == [200, 200, 403, 403, 403, 403]
    key, attempt_id = next(
        (key, response.json()["attempt"]) for key, response in zip("abcdef", responses) if response.ok
    )
    assert server.submit(credentials, correct_files, key=key).json()["attempt"] == attempt_id
    assert "none left" in post_classic_outputs(server, credentials)["message"]

    with server.gradebook.write() as connection:
        void_attempt(connection, get_attempt(connection, attempt_id))

    assert call_api("term").json()["exercises"][1]["attempts_left"] == 1
    assert [server.submit(credentials, correct_files).status_code for _ in range(2)] == [200, 403]


def test_withheld_result_appears_only_after_the_students_own_deadline(
    server, credentials, student_id, correct_files, assign_ex2, call_api, course
):
    assign_ex2(due_at=time.time() - HOUR, feedback=FeedbackMode.AFTER_DUE)
    exercise = course.find_exercise("ex2")
    with server.gradebook.write() as connection:
        student = get_student(connection, student_id)
        set_extension(connection, exercise, student, "1d")
    body = server.submit(credentials, correct_files | WRONG_PREDICT_FILES).json()
    with server.gradebook.write() as connection:
        adjust_grades(connection, exercise, [StudentAdjustment(student, create_adjustment(exercise, 1, "Neat"))])
    session, term = server.sign_in(credentials), call_api("term").json()

    assert body["report"] is None and body["withheld"].startswith("Results are withheld until")
    [attempt] = term["exercises"][1]["attempts"]
    assert [attempt["score"], attempt["worth"], attempt["counts"], term["exercises"][1]["score"]] == [None] * 4
    assert term["percent"] == 0 and "Neat" not in json.dumps(term)
    assert post_classic_outputs(server, credentials)["evaluation"] == {"score": 0, "maxScore": 0}
    assert call_api(f"submissions/{body['attempt']}/regrade-requests", {"message": "Why?"}).status_code == 400
    for path in (f"students/{student_id}", f"students/{student_id}/ex2", f"attempts/{body['attempt']}"):
        page = session.get(f"{server.url}/{path}").text
        assert "withheld" in page and "score-partial" not in page and "Neat" not in page and "counts</td>" not in page
        assert "score-partial" in server.sign_in().get(f"{server.url}/{path}").text

    with server.gradebook.write() as connection:
        set_extension(connection, exercise, student, None)

    assert call_api(f"submissions/{body['attempt']}").json()["report"]["score"] == 95


def test_client_prints_the_notice_in_place_of_a_withheld_report(
    run_grader, tmp_path, server, credentials, correct_files, assign_ex2
):
    assign_ex2(due_at=time.time() + HOUR, feedback=FeedbackMode.AFTER_DUE)
    write_files(tmp_path / "solutions/ex2", correct_files)
    environment = {"GRADER_SERVER": server.url, "XDG_CONFIG_HOME": tmp_path / "config", "HOME": tmp_path}

    result = run_grader("submit", "ex2", env=environment, input="\n".join(credentials))

    assert result.returncode == 0 and "Recorded as attempt" in result.stderr
    assert "Results are withheld until" in result.stdout and "100" not in result.stdout


def test_term_shows_the_cost_of_submitting_now_and_then_the_spent_slip_days(
    server, credentials, correct_files, assign_ex2, call_api
):
    assign_ex2(due_at=time.time() - 49 * HOUR, slip_days=2)
    term = call_api("term").json()
    expected_message = "An attempt now is 3 days late, and uses 2 slip days and loses 10% of its score."
    assert (term["slip_days_left"], term["exercises"][1]["cost_now"]["message"]) == (2, expected_message)

    assert "uses 2 slip days" in server.submit(credentials, correct_files).json()["late"]

    term = call_api("term").json()
    status = term["exercises"][1]
    assert (term["slip_days_left"], term["percent"], status["score"], status["attempts"][0]["worth"]) == (0, 45, 90, 90)
    assert "It was 3 days late, which cost 2 slip days and 10 points." in status["reasons"]
    assert call_api("term", token="wrong").status_code == 401


def test_student_requests_a_regrade_and_sees_the_answer(
    server, credentials, other_credentials, correct_files, assign_ex2, call_api
):
    assign_ex2()
    path = f"submissions/{server.submit(credentials, correct_files).json()['attempt']}/regrade-requests"
    assert call_api(path, {"message": "Mine?"}, token=other_credentials.token).status_code == 404
    assert [call_api(path, body).status_code for body in ({"message": " "}, {"text": "Why?"})] == [400, 400]
    request = call_api(path, {"message": "Why?"}).json()
    assert call_api(path, {"message": "Why?"}).json() == request
    assert "still open" in call_api(path, {"message": "Hello?"}).json()["message"]

    with server.gradebook.write() as connection:
        answer_regrade_request(connection, find_regrade_request(connection, request["id"]), "It is correct.")

    assert [item["answer"] for item in call_api("term").json()["exercises"][1]["requests"]] == ["It is correct."]


def test_attempt_voided_before_grading_is_not_waiting(server, credentials, student_id, assign_ex2, call_api):
    assign_ex2()
    with server.gradebook.write() as connection:
        attempt = NewAttempt(student_id, "ex2", "key", AttemptSource.CLIENT, 1, time.time(), Submission({}))
        [attempt_id] = add_attempts(connection, [attempt])
        void_attempt(connection, get_attempt(connection, attempt_id))

    response = call_api(f"submissions/{attempt_id}")

    assert (response.status_code, response.json()["error"]) == (410, "voided")
    page = server.sign_in(credentials).get(f"{server.url}/attempts/{attempt_id}").text
    assert "was voided" in page and "waiting" not in page and "refresh" not in page


def test_kit_names_the_dropped_grade_and_shows_no_late_cost_without_an_attempt_left(
    server, credentials, correct_files, assign_ex2, call_api
):
    assign_ex2(due_at=time.time() - HOUR, max_attempts=1)
    with server.gradebook.write() as connection:
        set_term_policy(connection, TermPolicy(drop_lowest=1))
    server.submit(credentials, correct_files)

    exercises = RecordedTerm.from_dict(call_api("term").json()).exercises

    assert exercises["ex1"].notes == ["Dropped from your total, as one of your lowest grades."]
    assert exercises["ex2"].notes[-2:] == ["It was 1 day late, which cost 10 points.", "Attempts left: 0."]

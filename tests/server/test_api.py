import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.serving import create_http_session
from grader.classroom.gradebook.attempts import AttemptSource, NewAttempt, add_attempts, get_submission
from grader.classroom.gradebook.policy import Policy, set_policy
from grader.classroom.gradebook.schema import attempts
from grader.classroom.gradebook.students import get_student
from grader.classroom.gradebook.tokens import revoke_tokens
from grader.course.stubs import generate_stubs
from grader.engine.submission.collector import Submission
from grader.report import Report
from grader.server.api import MAX_BODY_BYTES
from tests.support.samples import CORRECT_SOURCES, build_function_files

WRONG_PREDICT_FILES = {"predict.py": "def predict(theta, X):\n    return X @ theta < 0"}


def post_body(server, credentials, body):
    headers = {"Authorization": f"Bearer {credentials.token}"}
    return create_http_session().post(f"{server.url}/api/v1/submissions", body, headers=headers)


def fetch_attempt(server, credentials, attempt_id):
    headers = {"Authorization": f"Bearer {credentials.token}"}
    return create_http_session().get(f"{server.url}/api/v1/submissions/{attempt_id}", headers=headers)


def test_client_cannot_choose_score_or_seed(server, credentials, correct_files, list_recorded_attempts):
    server.submit(credentials, correct_files)
    wrong_files = correct_files | WRONG_PREDICT_FILES

    body = server.submit(credentials, wrong_files, score=100, seed=1, report={"score": 100}).json()

    assert (body["state"], body["report"]["score"], body["late"]) == ("graded", 95, None)
    assert [attempt.score for attempt in list_recorded_attempts()] == [100, 95]
    assert len({1, *(attempt.seed for attempt in list_recorded_attempts())}) == 3


def test_concurrent_retries_are_recorded_once(server, credentials, correct_files, list_recorded_attempts):
    with ThreadPoolExecutor(6) as executor:
        bodies = list(executor.map(lambda _: server.submit(credentials, correct_files, key="same").json(), range(6)))

    assert bodies == [bodies[0]] * 6
    assert len(list_recorded_attempts()) == 1


def test_changed_files_with_a_reused_key_are_a_new_attempt(server, credentials, correct_files, list_recorded_attempts):
    server.submit(credentials, correct_files, key="same")
    server.submit(credentials, correct_files | WRONG_PREDICT_FILES, key="same")

    assert [attempt.score for attempt in list_recorded_attempts()] == [100, 95]


def test_only_the_owner_can_fetch_an_attempt(server, credentials, other_credentials, correct_files):
    unnormalized_credentials = credentials._replace(email=f" {credentials.email.upper()}")
    attempt_id = server.submit(unnormalized_credentials, correct_files).json()["attempt"]

    assert fetch_attempt(server, credentials, attempt_id).json()["report"]["score"] == 100
    assert fetch_attempt(server, other_credentials, attempt_id).status_code == 404
    assert create_http_session().get(f"{server.url}/api/v1/submissions/{attempt_id}").status_code == 401


def test_wrong_and_revoked_tokens_are_rejected(
    server, credentials, other_credentials, student_id, correct_files, list_recorded_attempts
):
    attempt_id = server.submit(credentials, correct_files).json()["attempt"]

    responses = [
        server.submit(credentials._replace(token=token), correct_files) for token in ("wrong", other_credentials.token)
    ]
    with server.gradebook.write() as connection:
        revoke_tokens(connection, get_student(connection, student_id))
    responses += [server.submit(credentials, correct_files), fetch_attempt(server, credentials, attempt_id)]

    for response in responses:
        assert (response.status_code, response.json()["error"]) == (401, "bad_token")
        assert response.headers["WWW-Authenticate"] == "Bearer"
    assert len(list_recorded_attempts()) == 1


@pytest.mark.parametrize(
    "fields, expected_status, expected_message",
    [
        ({"exercise": "ex99"}, 404, "no exercise"),
        ({"files": {}}, 400, "no .py or .ipynb"),
        ({"files": {"a.py": 1}}, 400, "files"),
        ({"key": ""}, 400, "not a submission. key:"),
        ({"files": {"a.py": "\ud800"}}, 400, "not a submission"),
        ({"files": {"a.py": "\0"}}, 400, "not UTF-8"),
        ({"files": {"../a.py": ""}}, 400, "leads out"),
        ({"files": {"a.zip": "PK"}}, 400, "no .py or .ipynb"),
        ({"files": {"a.py": "#" * 4_000_001}}, 400, "4 MB"),
        ({"files": {f"{index}.py": "" for index in range(501)}}, 400, "500"),
    ],
)
def test_invalid_submission_is_rejected_with_the_cause(
    server, credentials, correct_files, list_recorded_attempts, fields, expected_status, expected_message
):
    response = server.submit(credentials, **{"files": correct_files, **fields})

    assert response.status_code == expected_status
    assert expected_message in response.json()["message"]
    assert not list_recorded_attempts()


def test_body_size_is_limited_with_or_without_content_length(server, credentials):
    assert post_body(server, credentials, b" " * (MAX_BODY_BYTES + 1)).status_code == 413
    assert post_body(server, credentials, (b" " * 10**6 for _ in range(17))).status_code == 413


def test_deeply_nested_json_and_out_of_range_id_are_rejected(server, credentials):
    assert post_body(server, credentials, b"[" * 10**5).status_code == 400
    assert fetch_attempt(server, credentials, 10**30).status_code == 400


def test_notebook_outputs_are_not_stored(server, credentials, correct_files):
    cell = {"cell_type": "code", "source": correct_files["sigmoid.py"], "outputs": ["PRIVATE"]}

    body = server.submit(credentials, {"work.ipynb": json.dumps({"cells": [cell]})}).json()

    assert body["report"]["score"] == 5
    with server.gradebook.read() as connection:
        assert "PRIVATE" not in str(get_submission(connection, body["attempt"]))


def test_student_code_cannot_read_the_gradebook(server, credentials):
    source = f"def sigmoid(z):\n    open({str(server.directory / 'gradebook.db')!r}, 'rb')"

    report = server.submit(credentials, {"sigmoid.py": source}).json()["report"]

    assert "PermissionError" in report["parts"][0]["feedback"]


def test_rate_limit_rejects_attempts_beyond_100(
    server, credentials, other_credentials, student_id, correct_files, list_recorded_attempts
):
    def submit_with_key(index):
        return server.submit(credentials, WRONG_PREDICT_FILES, wait_seconds=0, key=str(index))

    report = Report.from_dict(server.submit(other_credentials, correct_files).json()["report"])
    previous_attempts = [
        NewAttempt(
            student_id=student_id,
            exercise="ex2",
            idempotency_key=str(index),
            source=AttemptSource.CLIENT,
            seed=1,
            received_at=time.time(),
            submission=Submission({}),
            report=report,
        )
        for index in range(40)
    ]
    with server.gradebook.write() as connection:
        add_attempts(connection, previous_attempts)

    with ThreadPoolExecutor(20) as executor:
        rejected_responses = [response for response in executor.map(submit_with_key, range(63)) if not response.ok]

    assert [response.json()["error"] for response in rejected_responses] == ["rate_limit"] * 3
    assert len(list_recorded_attempts()) == 100
    assert 0 < int(rejected_responses[0].headers["Retry-After"]) <= 602
    assert submit_with_key(0).ok, "A retry of a recorded attempt is exempt."
    assert server.submit(other_credentials, correct_files).ok


def test_submission_time_is_when_the_last_byte_is_received(server, credentials, course):
    files = {"ex9.py": course.find_exercise("ex9").read_source("reference")}

    def stream_body_past_deadline():
        payload = {"email": credentials.email, "exercise": "ex9", "files": files, "key": "k"}
        yield json.dumps(payload).encode()[:-1]
        due_at = time.time()
        with server.gradebook.write() as connection:
            set_policy(connection, "ex9", Policy(due_at=due_at, penalty=10))
        time.sleep(int(due_at) + 1.05 - due_at)
        yield b"}"

    assert "1 day late, and loses 10%" in post_body(server, credentials, stream_body_past_deadline()).json()["late"]


def test_health_check_succeeds_and_is_logged(server):
    assert create_http_session().get(f"{server.url}/health").json()["status"] == "ok"
    assert " GET /health 200 " in server.log


def test_openapi_documents_the_request_body_and_health_check(server):
    paths = create_http_session().get(f"{server.url}/openapi.json").json()["paths"]

    schema = paths["/api/v1/submissions"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert list(schema["properties"]) == ["email", "exercise", "files", "key"]
    assert "/health" in paths


def test_files_that_attempt_nothing_are_refused(server, credentials, course, list_recorded_attempts):
    for files, expected_message in [
        ({"ex2.py": ""}, "No function of ex2"),
        (generate_stubs(course.find_exercise("ex2")), "No function of ex2"),
        ({"work.py": course.find_exercise("ex1").read_source("reference")}, "work for ex1, not for ex2"),
    ]:
        response = server.submit(credentials, files)

        assert response.status_code == 400
        assert expected_message in response.json()["message"]
    assert list_recorded_attempts() == []


def test_partial_submission_keeps_earlier_functions_and_its_retry_is_one_attempt(
    server, credentials, list_recorded_attempts
):
    correct_files = build_function_files()
    server.submit(credentials, correct_files | WRONG_PREDICT_FILES)
    partial_files = {"predict.py": correct_files["predict.py"]}

    body = server.submit(credentials, partial_files, key="same").json()
    server.submit(credentials, WRONG_PREDICT_FILES)

    assert "sigmoid.py is from an earlier attempt." in body["report"]["notes"]
    assert server.submit(credentials, partial_files, key="same").json() == body
    assert [attempt.score for attempt in list_recorded_attempts()] == [95, 100, 95]


def test_voided_attempt_completes_no_submission(server, credentials, correct_files):
    attempt_id = server.submit(credentials, correct_files).json()["attempt"]
    with server.gradebook.write() as connection:
        connection.execute(attempts.update().where(attempts.c.id == attempt_id).values(voided_at=time.time()))

    assert server.submit(credentials, WRONG_PREDICT_FILES).json()["report"]["score"] == 0


def test_successive_partial_files_with_one_name_are_all_kept(server, credentials):
    for name in ("sigmoid", "predict"):
        server.submit(credentials, {"ex2.py": f"import numpy as np\n{CORRECT_SOURCES[name]}"})

    report = server.submit(credentials, {"ex2.py": "def costFunction(theta, X, y):\n    return 1, theta"}).json()[
        "report"
    ]

    assert [part["function"] for part in report["parts"] if part["status"] == "passed"] == ["sigmoid", "predict"]

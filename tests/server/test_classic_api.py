import json
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.serving import Credentials, create_http_session
from grader.errors import GraderError
from grader.server.classic_api import MAX_BODY_BYTES, ORIGINAL_PROTOCOL_PATH, PROTOCOL_2021_PATH, parse_request

HYPOTHESIS_SETTINGS = settings(derandomize=True, deadline=None, max_examples=100, database=None)
# The encodings that the original clients apply to their JSON.
BODY_ENCODERS = [
    lambda text: f"jsonBody={quote(text)}",
    lambda text: f"jsonBody={quote_plus(text)}",
    lambda text: f"jsonBody={text}",
    lambda text: f" {text} ",
    str,
]
JSON_VALUES = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(st.characters()),
    lambda children: st.lists(children) | st.dictionaries(st.sampled_from(["1", "output", "sFxIn"]), children),
    max_leaves=5,
)


def build_payload(credentials, **fields):
    """Return a submission to ex2 in which part 2 is correct, part 3 is wrong, and the others are missing."""
    return {
        "assignmentSlug": "logistic-regression",
        "submitterEmail": credentials.email,
        "secret": credentials.token,
        "parts": {"2": {"output": "0.76584 "}, "3": {"output": "0.15835  0.22155  0.10491 "}},
    } | fields


def post_submission(server, body, path=ORIGINAL_PROTOCOL_PATH):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    response = create_http_session().post(server.url + path, data=data)
    assert response.status_code == 200
    assert response.content.startswith(b"{")
    return response.json()


def test_captured_client_requests_get_full_score(server, classic_directory, credentials, list_recorded_attempts):
    request_paths = sorted((classic_directory / "requests").iterdir())
    assert request_paths
    for path in request_paths:
        body = path.read_bytes().replace(b"student", credentials.email.partition("@")[0].encode())
        body = body.replace(b"Ab3dEf6hIj9kLm2n", credentials.token.encode())
        if "2021" in path.name:
            response = post_submission(server, body, f"{PROTOCOL_2021_PATH}?includes=evaluation")
            [evaluation] = response["linked"]["onDemandProgrammingScriptEvaluations.v1"]
            feedback = {key: part["feedback"] for key, part in evaluation["parts"].items()}
        else:
            response = post_submission(server, body)
            evaluation, feedback = response["evaluation"], response["partFeedbacks"]
        assert (evaluation["score"], evaluation["maxScore"]) == (100, 100)
        assert response.keys().isdisjoint({"errorMessage", "errorCode"})
        assert feedback == dict.fromkeys(parse_request(body).parts, "Nice work!"), path.name
    assert [attempt.self_reported for attempt in list_recorded_attempts()] == [True] * len(request_paths)


def test_self_reported_scores_are_exported_only_on_request(server, credentials):
    response = post_submission(server, build_payload(credentials))
    assert [part["score"] for part in response["partEvaluations"].values()] == [0, 30, 0, 0, 0, 0]

    for include_self_reported, expected_score in (("false", None), ("true", 30)):
        url = f"{server.url}/export?exercise=ex2&format=json&self_reported={include_self_reported}"
        rows = server.sign_in().get(url).json()
        assert [row["score"] for row in rows if row["email"] == credentials.email] == [expected_score]


@pytest.mark.parametrize("path", [ORIGINAL_PROTOCOL_PATH, PROTOCOL_2021_PATH])
def test_error_response_has_the_keys_that_each_client_reads(server, credentials, list_recorded_attempts, path):
    for body, expected_message in [
        (build_payload(credentials, secret="wrong"), "Invalid email or token."),
        (build_payload(credentials, assignmentSlug="other"), "does not have that assignment"),
        (b"", "not a submission"),
        (b"jsonBody=" + b"%5B" * 10**5, "not a submission"),
        (b" " * (MAX_BODY_BYTES + 1), "over the limit of 1 MB"),
    ]:
        response = post_submission(server, body, path)
        for key in ("errorMessage", "errorCode", "message"):
            assert expected_message in response[key]
        assert response["details"] == {"learnerMessage": "Nothing was recorded."}
    assert not list_recorded_attempts()


@HYPOTHESIS_SETTINGS
@given(email=st.text("a+&%41=@ é'\"\\{"), encode_body=st.sampled_from(BODY_ENCODERS), ensure_ascii=st.booleans())
def test_email_round_trips_through_each_body_encoding(email, encode_body, ensure_ascii):
    text = json.dumps(build_payload(Credentials(email, "token")), ensure_ascii=ensure_ascii)

    assert parse_request(encode_body(text).encode()).login == email


@HYPOTHESIS_SETTINGS
@given(random_bytes=st.binary(), prefix=st.sampled_from([b"", b"jsonBody=", b"jsonBody={", b"{"]))
def test_random_bytes_are_rejected(random_bytes, prefix):
    with pytest.raises(GraderError):
        parse_request(prefix + random_bytes)


def test_arbitrary_field_value_gets_an_evaluation_or_an_error(server, credentials):
    @HYPOTHESIS_SETTINGS
    @given(key=st.sampled_from([*build_payload(credentials), "assignmentKey", "output"]), value=JSON_VALUES)
    def check_response(key, value):
        fields = {"parts": {"1": {key: value}}} if key == "output" else {key: value}
        response = post_submission(server, build_payload(credentials, **fields))
        assert ("errorCode" in response) != ("evaluation" in response)

    check_response()

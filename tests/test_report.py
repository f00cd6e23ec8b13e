"""The report's JSON format."""

import json

from grader.report import PartResult, Report, Status

FAILED_PART = PartResult(
    number=2,
    name="Cost",
    function="costFunction",
    score=0,
    max_score=30,
    status=Status.WRONG,
    mistake="sign-flipped",
    feedback="The sign of J is flipped.",
    file="ex2.py",
    example={"expected": "1", "got": "-1"},
    printed="debug",
    warning="It modifies theta.",
)
REPORT = Report(
    "ex2", "Title", 7, [PartResult(1, "Sigmoid", "sigmoid", 5, 5, Status.PASSED), FAILED_PART], ["A note."], "ada"
)


def test_json_round_trip_keeps_every_field():
    data = json.loads(json.dumps(REPORT.to_dict()))
    assert (data["version"], data["score"], data["max_score"]) == (1, 5, 35)
    assert Report.from_dict(data) == REPORT
    assert Report.from_dict(data).parts[1].status is Status.WRONG


def test_unknown_keys_are_ignored():
    data = REPORT.to_dict() | {"added_later": 1}
    data["parts"][1]["added_later"] = 2
    assert Report.from_dict(data) == REPORT


def test_missing_optional_key_gets_its_default():
    data = FAILED_PART.to_dict()
    del data["warning"]
    assert PartResult.from_dict(data) == FAILED_PART._replace(warning="")

"""Whether a class is written, live and from a kit's recording, which cannot generate stubs."""

import pytest

from grader.engine.answer_key.recording import record_exercise
from grader.engine.grading import grade_submission
from grader.engine.submission.collector import Submission
from tests.engine.grading.test_drivers import DRIVERS, FILES, create_exercise

FIT_BODY = "self.mean = X.mean(axis=0)\n        return self"
STUB_BODY = "raise NotImplementedError"


@pytest.fixture(scope="module", params=["live", "recorded"])
def grade_class(request, tmp_path_factory, launcher):
    exercise = create_exercise(tmp_path_factory.mktemp("live"), FILES)
    if request.param == "recorded":
        files = record_exercise(exercise, seed=1) | {"drivers.py": DRIVERS}
        exercise = create_exercise(tmp_path_factory.mktemp("recorded"), files)

    def grade_class(fit_body, transform_body, name="Centerer"):
        source = f"class {name}:\n    def fit(self, X):\n        {fit_body}\n"
        source += f"    def transform(self, X):\n        {transform_body}\n"
        return grade_submission(exercise, Submission({"hw1.py": source}), 1, launcher, [1]).parts[0]

    return grade_class


@pytest.mark.parametrize("body", [STUB_BODY, "pass", "..."])
def test_class_of_placeholders_is_not_written(grade_class, body):
    assert grade_class(body, body).status == "missing"


def test_stub_method_is_named(grade_class):
    assert grade_class(FIT_BODY, STUB_BODY).feedback.startswith("Not written yet. In Centerer.transform")


def test_stub_line_in_a_written_method_is_to_be_deleted(grade_class):
    result = grade_class(FIT_BODY, f"{STUB_BODY}\n        return X - self.mean")
    assert (result.status, result.mistake) == ("error", "stub-line-left")


def test_method_without_a_return_gets_no_advice_about_the_drivers_outputs(grade_class):
    result = grade_class(FIT_BODY, "X - self.mean")
    assert result.status == "wrong"
    assert "End the function with" not in result.feedback


def test_class_name_in_another_case_is_a_mismatch(grade_class):
    assert grade_class(FIT_BODY, "return X - self.mean", name="centerer").mistake == "name-mismatch"

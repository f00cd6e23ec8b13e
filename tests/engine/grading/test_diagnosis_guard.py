"""An error while a failure is explained never changes a score."""

import pytest

from grader.course.catalog import Course
from grader.engine.grading import diagnosis_guard, grade_submission
from grader.engine.grading.exercise_gate import validate_exercise
from grader.engine.submission.collector import Submission
from grader.errors import GraderError
from tests.support.samples import write_files

REFERENCE = '''import numpy as np
def backward(dout, cache):
    """Return the gradient of an affine layer."""
    x, w, b = cache
    return dout @ w.T
def double(x):
    """Return 2 x."""
    return 2 * x
'''
PARTS = """from grader.course.authoring import Case, Part
def generate_layers(rng):
    for m in (2, 3, 5):
        yield Case(rng.normal(size=(m, 4)), (rng.normal(size=(m, 3)), rng.normal(size=(3, 4)), rng.normal(size=4)))
TITLE = "Layers"
PARTS = [Part(1, "Backward", 60, "backward", generate_layers, "dx"),
         Part(2, "Double", 40, "double", lambda rng: [Case(rng.normal())], "y")]
"""


def create_exercise(directory, **sources):
    files = {"reference": REFERENCE, "parts": PARTS} | sources
    write_files(directory / "lab", {f"{name}.py": source for name, source in files.items()})
    return Course(directory).find_exercise("lab")


def grade_wrong_answer(exercise, launcher):
    submission = Submission({"lab.py": REFERENCE.replace("dout @ w.T", "np.tanh(dout @ w.T) + 3")})
    return grade_submission(exercise, submission, 1, launcher)


def test_tuple_of_unequal_arrays_is_diagnosed_without_an_error(tmp_path, launcher, caplog):
    report = grade_wrong_answer(create_exercise(tmp_path), launcher)
    assert ([part.status for part in report.parts], report.score, caplog.text) == (["wrong", "passed"], 40, "")


def test_error_in_the_known_mistakes_is_logged_and_leaves_the_plain_verdict(tmp_path, launcher, caplog, monkeypatch):
    monkeypatch.setattr(diagnosis_guard, "_logged_errors", set())
    report = grade_wrong_answer(create_exercise(tmp_path, mistakes="1 / 0"), launcher)
    assert (report.score, report.parts[0].status, report.parts[0].mistake) == (40, "wrong", None)
    assert "Expected dx[0, 0]" in report.parts[0].feedback
    assert "lab/mistakes.py, line 1" in caplog.text


@pytest.mark.parametrize(
    ("sources", "expected_message"),
    [
        ({"reference": REFERENCE.replace("2 * x", "object()")}, "lab/reference.py, double must return"),
        ({"reference": REFERENCE.replace("2 * x", "x[0]")}, "lab/reference.py, line 8"),
        ({"parts": PARTS.replace("rng.normal())", "object())")}, "lab/parts.py, the cases of double"),
        ({"parts": PARTS.replace("size=4", "size=-1")}, "lab/parts.py, line 4"),
    ],
)
def test_error_in_an_exercise_names_the_authors_file(tmp_path, sources, expected_message):
    with pytest.raises(GraderError, match=expected_message):
        validate_exercise(create_exercise(tmp_path, **sources), 1)

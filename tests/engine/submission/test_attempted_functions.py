"""Work with no attempt in it is recognized, and a partial upload is completed from earlier attempts."""

import pytest

from grader.course.stubs import generate_stubs
from grader.engine.submission.attempted_functions import complete_from_earlier, explain_missing_attempt
from grader.engine.submission.collector import Submission
from tests.support.samples import CORRECT_SOURCES, build_function_files, build_module_source


def test_stubs_are_no_attempt_and_references_are_one_for_their_own_exercise_only(course):
    for exercise in course.exercises:
        assert "has been written" in explain_missing_attempt(Submission(generate_stubs(exercise)), exercise)
        submission = Submission({"work.py": exercise.read_source("reference")})
        assert [e.name for e in course.exercises if not explain_missing_attempt(submission, e)] == [exercise.name]


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": CORRECT_SOURCES["sigmoid"]},
        {"a.py": "sigmoid = lambda z: z"},
        {"a.py": "def sigmoid(z): return z"},
        {"a.py": "from scipy.special import expit as sigmoid"},
        {"sigmoid.py": "def sigmod(z)\n    return z"},
        {"a.py": 'def helper():\n    """never closed\n' + CORRECT_SOURCES["sigmoid"]},
    ],
)
def test_one_written_function_is_an_attempt(course, files):
    assert explain_missing_attempt(Submission(files), course.find_exercise("ex2")) is None


@pytest.mark.parametrize("source", ["", "import numpy as np\n# TODO", "def sigmoid(z):\n    pass"])
def test_empty_file_is_no_attempt(course, source):
    assert "has been written" in explain_missing_attempt(
        Submission({"sigmoid.py": source}), course.find_exercise("ex2")
    )


def test_partial_upload_keeps_the_other_functions(course, grade_source):
    exercise = course.find_exercise("ex2")
    wrong_cost = CORRECT_SOURCES["costFunctionReg"].replace("rest @ rest", "theta @ theta")
    corrected = {"costFunctionReg.py": build_function_files()["costFunctionReg.py"]}
    for earlier_files, new_files in [
        (build_function_files(costFunctionReg=wrong_cost), corrected),
        (build_function_files(costFunctionReg=wrong_cost), generate_stubs(exercise) | corrected),
        ({"ex2.py": build_module_source(costFunctionReg=wrong_cost)}, {"ex2.py": build_module_source(predict="")}),
    ]:
        submission = complete_from_earlier(Submission(new_files), [Submission(earlier_files)], exercise)
        assert grade_source("ex2", submission.files).score == 100
        assert "is from an earlier attempt" in submission.notes[0]

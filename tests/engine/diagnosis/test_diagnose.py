"""The generic diagnoses, which need no mistakes from the author."""

import shutil

import pytest

from grader.course.catalog import Course
from grader.engine.grading import grade_submission
from grader.engine.submission.collector import Submission
from tests.support.samples import CORRECT_SOURCES, build_module_source


@pytest.fixture(scope="module")
def grade_edited_part(tmp_path_factory, course, launcher):
    """A function that returns a part's result for two seeds, in a copy of ex2 without mistakes.py."""
    course_directory = tmp_path_factory.mktemp("course")
    shutil.copytree(course.directory / "ex2", course_directory / "ex2", ignore=shutil.ignore_patterns("mistakes.py"))
    shutil.copy(course.directory / "inputs.py", course_directory)
    exercise = Course(course_directory).find_exercise("ex2")

    def grade_edited_part(part_number, old_text, new_text):
        function_name = exercise.parts[part_number - 1].function
        assert old_text in CORRECT_SOURCES[function_name]
        edited_source = CORRECT_SOURCES[function_name].replace(old_text, new_text)
        submission = Submission({"ex2.py": "import math\n" + build_module_source(**{function_name: edited_source})})
        return [grade_submission(exercise, submission, seed, launcher, [part_number]).parts[0] for seed in (1, 2)]

    return grade_edited_part


@pytest.mark.parametrize(
    ("part_number", "old_text", "new_text", "expected_mistake", "expected_text"),
    [
        (2, "return J, grad", "pass", "no-return", "return J, grad"),
        (2, "J, grad", "grad, J", "returns-swapped", "order"),
        (2, "J, grad", "J, grad, h", "return-count", "2 values"),
        (
            1,
            "return 1 / (1 + np.exp(-z))",
            "return np.transpose(1 / (1 + np.exp(-z)))",
            "transposed",
            "swap its rows and columns",
        ),
        (4, "X @ theta >= 0", "(X @ theta)[:, None] >= np.zeros(len(X))", "broadcast", "(k, 1)"),
        (2, "np.mean(", "(1 / len(y)) * (", "not-summed", "J holds the separate terms"),
        (3, "return J, grad", "return J, grad.sum()", "summed", "entries of grad are merged"),
        (3, "return J, grad", "return J, grad[1:]", "entry-missing", "first"),
        (3, "(h - y)", "(y - h)", "sign-flipped", "sign of grad is flipped"),
        (2, "return J,", "return J / 2,", "constant-factor", "1/2 of"),
        (3, " / len(y)", "", "constant-factor", "multiplied by m"),
        (2, "return J,", "return J * len(y) ** 2,", "constant-factor", "^2"),
        (4, "X @ theta >= 0", "(X @ theta >= 0) + 1", "off-by-one", "too high"),
        (6, "lambda_ * rest)", "lambda_ * theta)", "first-entry-wrong", "first entry"),
        (2, "np.log(1 - h)", "np.log(h - 1)", "nan", "NaN"),
        (2, "return J,", "return J / 0,", "infinite", "J is infinite"),
        (2, "return J,", "return round(J, 2),", "rounded", "J is rounded"),
        (5, "lambda_ * rest @", "3 * rest @", "parameter-ignored", "lambda_"),
        (5, "rest @ rest", "abs(rest).sum()", "one-value-only", "lambda_ is 0"),
        (2, "return J,", "return 0.693,", "constant-answer", "same value for every input"),
        (3, "(h - y) @ X", "(h * h - y) @ X", "gradient-disagrees-with-cost", "theta["),
        (3, "sigmoid(X @ theta)", "sigmoid(X @ theta + 1)", "cost-wrong", "Fix J first"),
        (4, ">=", ">", "edge-case", "exactly 0.5"),
        (5, "rest @ rest", "sum(rest ^ 2)", "caret-for-power", "**"),
        (2, "X @ theta", "X * theta", "shape-mismatch", "h is ("),
        (3, "(h - y) @ X", "(h - y) * X", "star-for-matmul", "X is ("),
        (4, "X @ theta", "theta @ X", "matmul-shapes", "X is ("),
        (4, "X @ theta", "X(1) @ theta", "round-brackets-index", "square"),
        (4, "X @ theta", "X[len(X)] @ theta", "index-past-end", "from 0"),
        (4, "X @ theta", "X' * theta", "octave-syntax", ".T"),
        (1, "np.exp", "math.exp", "math-on-array", "NumPy"),
        (4, "X @ theta", "np.float(1)", "removed-from-numpy", "Use float"),
        (4, "X @ theta", "X[:, 1:] @ theta", "size-off-by-one", "bias"),
        (4, "X @ theta", "X @ np.ones(50)", "size-fixed", "50"),
        (4, "X @ theta", "X[:, 0:end] @ theta", "octave-syntax", "end"),
        (4, "X @ theta >= 0", "['yes' for row in X]", "not-numbers", "holds 'yes'"),
        (3, "grad = (h - y)", "grad = (h - h)", "all-zeros", "grad is zero for every input"),
        (4, "X @ theta", "np.Inf", "removed-from-numpy", "np.inf"),
        (4, "return X @ theta >= 0", "return 1 if X @ theta >= 0 else 0", "array-as-condition", "need one truth value"),
    ],
)
def test_mistake_is_diagnosed(grade_edited_part, part_number, old_text, new_text, expected_mistake, expected_text):
    for result in grade_edited_part(part_number, old_text, new_text):
        assert (result.score, result.mistake) == (0, expected_mistake), result.feedback
        assert expected_text in result.feedback


def test_no_diagnosis_unless_it_explains_every_case(grade_edited_part):
    assert [
        result.mistake for result in grade_edited_part(2, "return J,", "return J * (2 if len(y) < 5 else 3 + J),")
    ] == [None, None]


def test_undiagnosed_failure_reports_an_exception_from_another_case(grade_edited_part):
    for result in grade_edited_part(2, "return J,", "return J + 3 + J**2 if len(y) < 6 else {}[7],"):
        assert (result.status, result.mistake) == ("wrong", None) and "KeyError" in result.feedback

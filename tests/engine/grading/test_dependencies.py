"""The grading of a part whose function calls another graded function."""

import pytest

from tests.support.samples import CORRECT_SOURCES, build_module_source


def test_failure_in_a_dependency_is_diagnosed_as_prerequisite(grade_source):
    for sigmoid_source in (
        "def sigmoid(z): return 1 / (1 + np.exp(z))",
        "def sigmoid(z): raise NotImplementedError",
        "",
        "def sigmoid(z): pass",
        "def sigmoid(z) return",
    ):
        report = grade_source("ex2", build_module_source(sigmoid=sigmoid_source))
        assert [part.mistake for part in report.parts[1:]] == ["prerequisite"] * 2 + [None] + ["prerequisite"] * 2
        assert report.score == 5


def test_dependency_that_fails_only_edge_cases_is_not_the_diagnosis(grade_source):
    sigmoid_source = "def sigmoid(z): return np.ones(z.shape) / (1 + np.exp(-z))"
    report = grade_source(
        "ex2",
        build_module_source(
            sigmoid=sigmoid_source, costFunction=CORRECT_SOURCES["costFunction"].replace(" / len(y)", "")
        ),
    )
    assert report.parts[2].mistake == "gradient-not-averaged"


@pytest.mark.parametrize("cost_body", ["return 7.0", "raise NotImplementedError", "pass"])
def test_incorrect_cost_function_does_not_fail_gradient_descent(grade_source, course, cost_body):
    source = (
        course.find_exercise("ex1").read_source("reference") + f"\ndef computeCost(X, y, theta):\n    {cost_body}\n"
    )
    assert grade_source("ex1", source).score == 60
    assert grade_source("ex1", source, part_numbers=[3]).score == 50


def test_cost_passes_without_a_dependency_of_the_gradient(grade_source, course):
    source = (
        course.find_exercise("ex4").read_source("reference")
        + "\ndef sigmoidGradient(z):\n    raise NotImplementedError\n"
    )
    report = grade_source("ex4", source)
    assert (report.score, report.parts[3].mistake) == (45, "prerequisite")

"""Tests of ex1 against the original course's published values, and on typical student submissions."""

import numpy as np
import pytest

from exercises.ex1 import reference


@pytest.mark.parametrize(
    ("part", "function"),
    [(1, "warmUpExercise"), (2, "computeCost"), (3, "gradientDescent"), (5, "computeCostMulti")]
    + [(6, "gradientDescentMulti"), (7, "normalEqn")],
)
def test_reference_matches_original_test_vectors(load_classic_vector, part, function):
    vector = load_classic_vector("ex1", part)
    actual = getattr(reference, function)(*vector.args)
    assert np.ravel(actual[0] if part in (3, 6) else actual) == pytest.approx(vector.output, abs=3e-5)


def test_original_normalization_vector_uses_sample_standard_deviation(load_classic_vector):
    vector = load_classic_vector("ex1", 4)
    X_norm = reference.featureNormalize(*vector.args)[0]
    assert X_norm.ravel("F") * np.sqrt(19 / 20) == pytest.approx(vector.output, abs=1e-5)


def test_demo_prints_published_values(classic_directory, course, run_grader):
    reference_path = course.find_exercise("ex1").directory / "reference.py"
    stdout = run_grader(
        "submit", "ex1", "--demo", "--solutions", reference_path, "--data", classic_directory / "data", "--out", "f"
    ).stdout
    published_values = [
        "32.07",
        "54.24",
        "-3.6303, 1.1664",
        "2000.68",
        "794.70 and 0.7610",
        "89597.91, 139.21, -8738.02",
    ]
    assert [value for value in published_values if value not in stdout] == []
    assert stdout.count("293,081") == 2


def test_indexing_second_feature_fails_on_single_column_case(grade_edited_reference):
    part = grade_edited_reference("ex1", "    return X_norm", "    print(mu[1])\n    return X_norm").parts[3]
    assert part.status == "error" and "only one column" in part.feedback


@pytest.mark.parametrize("history", ["None", "J_history[::-1]", "sorted(J_history)[:1] * num_iters", "[1] * num_iters"])
def test_correct_theta_with_incorrect_history_scores_zero(grade_edited_reference, history):
    assert grade_edited_reference("ex1", "return theta, J_history", f"return theta, {history}").parts[2].score == 0


def test_history_may_use_either_cost_function(grade_edited_reference):
    report = grade_edited_reference("ex1", "append(computeCostMulti(", "append(computeCost(")
    assert {part.status for part in report.parts} == {"passed"}


def test_incorrect_cost_function_does_not_fail_descent_parts(grade_edited_reference):
    report = grade_edited_reference("ex1", "/ (2 * m)", "/ 2 * m")
    assert [part.number for part in report.parts if part.status != "passed"] == [2, 5]


def test_starter_code_that_returns_placeholders_has_status_missing(grade_source):
    source = """
import numpy as np
def warmUpExercise(): return []
def computeCost(X, y, theta): return 0
def gradientDescent(X, y, theta, alpha, steps): return theta, [computeCost(X, y, theta) for _ in range(steps)]
def featureNormalize(X): return X, np.zeros(X.shape[1]), np.zeros(X.shape[1])
def computeCostMulti(X, y, theta): return 0
def gradientDescentMulti(X, y, theta, alpha, steps): return theta, [computeCostMulti(X, y, theta)] * steps
def normalEqn(X, y): return np.zeros(X.shape[1])
"""
    assert [part.status for part in grade_source("ex1", source).parts] == ["missing"] * 7

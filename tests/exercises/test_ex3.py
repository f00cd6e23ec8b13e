"""Tests of ex3's references against independent implementations, and of its tolerance for optimisers."""

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from exercises.ex3 import alternatives, checks, parts, reference
from exercises.plotting import tile_images
from tests.support.cases import draw_cases

OPTIMISER_SETTINGS = [
    ("CG", "maxiter"),
    ("TNC", "maxiter"),
    ("TNC", "maxfun"),
    ("BFGS", "maxiter"),
    ("L-BFGS-B", "maxiter"),
]


def test_reference_matches_original_test_vectors(load_classic_vector):
    cost_vector, training_vector, one_vs_all_vector, network_vector = (
        load_classic_vector("ex3", part) for part in (1, 2, 3, 4)
    )
    assert np.append(*reference.lrCostFunction(*cost_vector.args)) == pytest.approx(cost_vector.output, abs=1e-5)
    X, y, K, lambda_ = training_vector.args
    assert reference.oneVsAll(X, y - 1, K, lambda_).ravel("F") == pytest.approx(training_vector.output, abs=2e-5)
    assert list(reference.predictOneVsAll(*one_vs_all_vector.args) + 1) == list(one_vs_all_vector.output)
    assert list(reference.predict(*network_vector.args) + 1) == list(network_vector.output)


def test_cost_with_boolean_labels_matches_published_values():
    X = np.column_stack([np.ones(5), np.arange(1, 16).reshape(3, 5).T / 10])
    result = reference.lrCostFunction(np.array([-2.0, -1, 1, 2]), X, np.arange(5) % 2 == 0, 3)
    assert np.append(*result) == pytest.approx([2.5348194, 0.1465614, -0.5485584, 0.7247223, 1.3980030], abs=1e-7)


def test_training_agrees_with_scikit_learn():
    for case in draw_cases(parts.generate_training_cases):
        X, y, _, lambda_ = case.args
        for c, theta in enumerate(reference.oneVsAll(*case.args)):
            model = LogisticRegression(alpha=lambda_, tol=1e-10).fit(X, y == c)
            assert theta == pytest.approx(np.append(model.intercept_, model.coef_), abs=1e-5)


@pytest.mark.filterwarnings("ignore:Unknown solver options")
@pytest.mark.parametrize(("method", "limit_option"), OPTIMISER_SETTINGS)
def test_optimiser_error_is_under_half_the_tolerance_when_cost_function_mutates_theta(method, limit_option):
    for seed in range(5):
        for case in parts.generate_training_cases(np.random.default_rng(seed)):
            error = alternatives.oneVsAll(*case.args, method, limit_option) - reference.oneVsAll(*case.args)
            assert abs(error).max() < checks.WEIGHT_TOLERANCE / 2


def test_one_optimiser_iteration_is_outside_the_tolerance():
    X, y, K, lambda_ = draw_cases(parts.generate_training_cases)[1].args
    arguments = (np.insert(X, 0, 1, axis=1), y == 0, lambda_)
    early_theta = minimize(reference.lrCostFunction, np.zeros(4), arguments, "CG", jac=True, options={"maxiter": 1}).x
    assert abs(early_theta - reference.oneVsAll(X, y, K, lambda_)[0]).max() > 2 * checks.WEIGHT_TOLERANCE


@pytest.mark.parametrize(
    ("old_text", "new_text", "expected_mistake"),
    [("y == c, lambda_", "y == c, 0", "lambda-ignored"), ("y == c,", "y == c + 1,", "labels-from-1")],
)
def test_training_mistake_is_diagnosed_with_an_inexact_optimiser(
    grade_source, course, old_text, new_text, expected_mistake
):
    source = course.find_exercise("ex3").read_source("alternatives").replace(old_text, new_text)
    assert grade_source("ex3", source, part_numbers=[2]).parts[0].mistake == expected_mistake


def test_stubs_that_return_zeros_have_status_missing(grade_source):
    source = """
import numpy as np
def lrCostFunction(theta, X, y, lambda_): return 0, np.zeros(theta.shape)
def oneVsAll(X, y, num_labels, lambda_): return np.zeros((num_labels, X.shape[1] + 1))
def predictOneVsAll(all_theta, X): return np.zeros(len(X))
def predict(Theta1, Theta2, X): return np.zeros(len(np.atleast_2d(X)))
"""
    assert [part.status for part in grade_source("ex3", source).parts] == ["missing"] * 4


def test_images_are_tiled_in_row_major_order_with_nan_padding():
    grid = tile_images(np.arange(12).reshape(3, 4), 2, column_count=2)
    assert grid.shape == (5, 5)
    assert grid[:2, 3:].tolist() == [[4, 5], [6, 7]]
    assert np.isnan(grid[2]).all() and np.isnan(grid[3:, 3:]).all()


@pytest.mark.parametrize("condition", ["abs(step).min()", "step.max()"])
def test_optimiser_that_stops_before_every_weight_converges_fails(grade_edited_reference, condition):
    assert grade_edited_reference("ex3", "abs(step).max()", condition).parts[1].status == "wrong"

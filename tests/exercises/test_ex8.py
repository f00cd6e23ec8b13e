"""The ex8 reference against the original course's figures, the check for selectThreshold, and staged scoring."""

import numpy as np
import pytest
from scipy.io import loadmat
from scipy.optimize import approx_fprime
from scipy.stats import norm
from sklearn.metrics import f1_score

from exercises.ex8 import parts, reference
from tests.support.cases import draw_arguments, draw_cases

SEARCH_TEMPLATE = """
import numpy as np

def selectThreshold(yval, pval):
    best_epsilon = best_f1 = 0
    for epsilon in {grid}:
        tp, fp = np.sum(({flagged}) & (yval == 1)), np.sum(({flagged}) & (yval == 0))
        F1 = 2 * tp / (2 * tp + fp + np.sum(({missed}) & (yval == 1)))
        if F1 > best_f1:
            best_epsilon, best_f1 = epsilon, F1
    return best_epsilon, best_f1
"""
NOTEBOOK_GRID = "np.linspace(1.01 * min(pval), max(pval), 1000)"
GRIDS = [NOTEBOOK_GRID, "np.linspace(min(pval), max(pval), 1001)", "np.linspace(0, max(pval), 30)", "pval"]


def convert_to_row_major(params, num_movies, num_features):
    """Convert X and Theta from Octave's column-major order to row-major order."""
    flat_matrices = np.split(params, [num_movies * num_features])
    return np.concatenate([flat_matrix.reshape(num_features, -1).T.ravel() for flat_matrix in flat_matrices])


def test_anomaly_detection_matches_original_vectors(load_classic_vector):
    gaussian_vector, threshold_vector = load_classic_vector("ex8", 1), load_classic_vector("ex8", 2)
    assert np.ravel(reference.estimateGaussian(*gaussian_vector.args)) == pytest.approx(
        gaussian_vector.output, abs=1e-5
    )
    assert reference.selectThreshold(*threshold_vector.args) == pytest.approx(
        (0.842, threshold_vector.output[1]), abs=1e-5
    )


@pytest.mark.parametrize("part", [3, 4, 5, 6])
def test_collaborative_filtering_matches_original_vectors(load_classic_vector, part):
    vector = load_classic_vector("ex8", part)
    params, Y, R, num_users, num_movies, num_features, lambda_ = vector.args
    params = convert_to_row_major(params, num_movies, num_features)
    J, grad = reference.cofiCostFunc(params, Y, R > 0, num_users, num_movies, num_features, lambda_)
    if part in (3, 5):
        assert abs(J - vector.output[0]) <= 1e-5
    else:
        assert grad == pytest.approx(convert_to_row_major(vector.output, num_movies, num_features), abs=1e-5)


@pytest.mark.parametrize(
    "dataset_number, epsilon, F1, outlier_count", [(1, 8.99985e-5, 0.875, 6), (2, 1.378607e-18, 0.6153846, 117)]
)
def test_threshold_matches_published_figures(classic_directory, dataset_number, epsilon, F1, outlier_count):
    dataset = loadmat(classic_directory / f"data/ex8data{dataset_number}.mat", squeeze_me=True)
    mu, sigma2 = reference.estimateGaussian(dataset["X"])
    training_densities, pval = (norm(mu, sigma2**0.5).pdf(dataset[key]).prod(1) for key in ("X", "Xval"))
    assert reference.selectThreshold(dataset["yval"], pval) == pytest.approx((epsilon, F1), rel=1e-5, abs=0)
    assert np.sum(training_densities < epsilon) == outlier_count


@pytest.mark.parametrize("lambda_, J", [(0, 22.2246037), (1.5, 31.3440562)])
def test_cost_matches_published_figures(classic_directory, lambda_, J):
    dataset = loadmat(classic_directory / "data/ex8_movies.mat") | loadmat(
        classic_directory / "data/ex8_movieParams.mat"
    )
    params = np.append(dataset["X"][:5, :3], dataset["Theta"][:4, :3])
    assert reference.cofiCostFunc(params, dataset["Y"][:5, :4], dataset["R"][:5, :4], 4, 5, 3, lambda_)[
        0
    ] == pytest.approx(J)


def test_gradient_matches_finite_differences():
    params, *other_args = draw_arguments(parts.generate_regularized_cases)[0]
    numerical_gradient = approx_fprime(params, lambda params: reference.cofiCostFunc(params, *other_args)[0])
    assert reference.cofiCostFunc(params, *other_args)[1] == pytest.approx(numerical_gradient, abs=1e-4)


def test_precomputed_f1_scores_agree_with_scikit_learn():
    cases = draw_cases(parts.generate_threshold_cases)
    assert cases
    for case in cases:
        yval, pval = case.args
        thresholds = np.unique(pval)[1:20]
        assert len(thresholds) >= 2
        for flagged in pval < thresholds[:, None]:
            assert case.facts[flagged.sum()] == pytest.approx(f1_score(yval, flagged))


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize(
    "flagged_condition, missed_condition, expected_status",
    [
        ("pval < epsilon", "pval >= epsilon", "passed"),
        ("pval < epsilon", "pval > epsilon", "wrong"),
        ("pval <= epsilon", "pval > epsilon", "wrong"),
    ],
)
def test_status_depends_on_comparison_and_not_on_grid(
    grade_source, grid, flagged_condition, missed_condition, expected_status
):
    source = SEARCH_TEMPLATE.format(grid=grid, flagged=flagged_condition, missed=missed_condition)
    assert grade_source("ex8", source, part_numbers=[2]).parts[0].status == expected_status


def test_strict_comparison_for_false_negatives_is_diagnosed(grade_source):
    source = SEARCH_TEMPLATE.format(grid=NOTEBOOK_GRID, flagged="pval < epsilon", missed="pval > epsilon")
    assert grade_source("ex8", source, part_numbers=[2]).parts[0].mistake == "boundary-not-missed"


def test_cost_function_stages_are_scored_independently(grade_source, course):
    source = course.find_exercise("ex8").read_source("reference")
    cost_only_source = source.replace("return J, grad", "return J, np.zeros(params.shape)")
    unregularized_source = source.replace("    errors = ", "    lambda_ = 0\n    errors = ")
    statuses = [
        [part.status for part in grade_source("ex8", mutated_source).parts[2:]]
        for mutated_source in (cost_only_source, unregularized_source)
    ]
    assert statuses == [["passed", "missing", "passed", "missing"], ["passed", "passed", "wrong", "wrong"]]

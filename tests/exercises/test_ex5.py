"""The ex5 reference against the original course's figures, trainLinearReg, and SciPy's optimisers as substitutes."""

from unittest.mock import Mock

import numpy as np
import pytest
from scipy.optimize import minimize

from exercises.ex5 import reference, utils
from grader.engine.answer_key import build_answer_key
from grader.engine.comparison.mismatch import find_mismatch
from grader.engine.protocol.values import to_plain_data


@pytest.mark.parametrize(
    ("part", "function_name", "output_index"),
    [(1, "linearRegCostFunction", 0), (2, "linearRegCostFunction", 1), (3, "learningCurve", slice(None))]
    + [(4, "polyFeatures", ...), (5, "validationCurve", slice(None))],
)
def test_reference_matches_original_vectors(load_classic_vector, part, function_name, output_index):
    vector = load_classic_vector("ex5", part)
    actual = getattr(reference, function_name)(*vector.args)[output_index]
    assert np.ravel(actual, "F" if part == 4 else "C") == pytest.approx(vector.output, abs=1e-5)


def test_demo_prints_published_figures(classic_directory, course, run_grader):
    reference_path = course.find_exercise("ex5").directory / "reference.py"
    stdout = run_grader(
        "submit", "ex5", "--demo", "--solutions", reference_path, "--data", classic_directory / "data", "--out", "f"
    ).stdout
    expected_figures = ["303.993192", "-15.303016, 598.250744", "3.8229, at lambda_ = 3.", "3.8599"]
    assert [figure for figure in expected_figures if figure not in stdout] == []


@pytest.mark.parametrize("method", ["TNC", "CG", "BFGS", "L-BFGS-B"])
def test_curves_pass_with_scipy_optimisers(course, monkeypatch, method):
    def train_with_scipy(cost_function, X, y, lambda_):
        return minimize(
            lambda theta: cost_function(X, y, theta, lambda_), np.zeros(X.shape[1]), jac=True, method=method
        ).x

    monkeypatch.setattr(utils, "trainLinearReg", train_with_scipy)
    case_groups = [*build_answer_key(course.find_exercise("ex5"), seed) for seed in range(2)]
    curve_groups = [case_group for case_group in case_groups if "Curve" in case_group.function_name]
    assert len(curve_groups) == 4
    for case_group in curve_groups:
        case_group.compute_expected_outputs()
        for case in case_group.cases:
            actual = to_plain_data(getattr(reference, case_group.function_name)(*case.args))
            assert find_mismatch(case_group.parts[0], case_group.output_names, case, actual) is None


def train_with_call_limit(cost_function, X, y):
    """Return the theta that trainLinearReg finds, and assert that it calls `cost_function` at most n + 8 times."""
    cost_spy = Mock(wraps=cost_function)
    theta = utils.trainLinearReg(cost_spy, X, y)
    assert cost_spy.call_count <= X.shape[1] + 8
    return theta


@pytest.mark.parametrize("max_x", [1, 40])
def test_trainer_is_exact_on_unscaled_powers(max_x):
    x = np.linspace(-max_x, max_x, 15)
    X, y = np.vander(x, 7, increasing=True), 1000 * np.exp(x / max_x)
    expected = np.polynomial.Polynomial.fit(x, y, 6)(x)
    assert X @ train_with_call_limit(reference.linearRegCostFunction, X, y) == pytest.approx(expected, rel=1e-8)


def test_trainer_fits_fewer_examples_than_weights():
    X, y = np.array([[1.0, 2, 3], [1, -1, 4]]), np.array([5.0, 7])
    assert X @ train_with_call_limit(reference.linearRegCostFunction, X, y) == pytest.approx(y)


@pytest.mark.parametrize(
    "compute_gradient",
    [np.zeros_like, np.ones_like, np.sum, np.cos, np.exp, lambda theta: theta * np.nan, lambda theta: None],
)
def test_trainer_terminates_with_finite_theta_for_wrong_gradient(compute_gradient):
    theta = train_with_call_limit(
        lambda X, y, theta, lambda_: (0, compute_gradient(theta)), np.ones((4, 3)), np.ones(4)
    )
    assert theta.shape == (3,) and np.isfinite(theta).all()


def test_trainer_rejects_non_callable_first_argument():
    with pytest.raises(TypeError, match="linearRegCostFunction itself first"):
        utils.trainLinearReg(np.ones((4, 3)), np.ones(4), 1)


def test_featureNormalize_divides_by_m_minus_one_and_handles_constant_column():
    X_norm, mu, sigma = utils.featureNormalize(np.array([[1.0, 5], [3, 5], [5, 5]]))
    assert (X_norm.tolist(), mu.tolist(), sigma.tolist()) == ([[-1, 0], [0, 0], [1, 0]], [3, 5], [2, 1])

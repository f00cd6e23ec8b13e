"""Compare the reference solutions of ex9 with scikit-learn, SciPy and finite differences."""

import numpy as np
import pytest
from scipy import special, stats
from scipy.optimize import approx_fprime
from sklearn.linear_model import LinearRegression, LogisticRegression, Perceptron, SGDRegressor
from sklearn.metrics import log_loss, r2_score

from exercises.ex9 import parts, reference
from tests.support.cases import draw_arguments

ONE_EPOCH_OPTIONS = {"fit_intercept": False, "penalty": None, "shuffle": False, "max_iter": 1, "tol": None}


def compute_logistic_gradient(theta, X, y):
    return X.T @ (special.expit(X @ theta) - y) / len(y)


def test_r_squared_matches_scikit_learn():
    for y, predictions in draw_arguments(parts.generate_r_squared_cases):
        assert reference.rSquared(y, predictions) == pytest.approx(r2_score(y, predictions))


def test_lms_epoch_matches_scikit_learn():
    for theta, X, y, alpha, order in draw_arguments(parts.generate_lms_cases):
        model = SGDRegressor(learning_rate="constant", eta0=alpha, **ONE_EPOCH_OPTIONS)
        model.fit(X[order], y[order], coef_init=theta.copy())
        assert reference.lmsEpoch(theta, X, y, alpha, order) == pytest.approx(model.coef_)


def test_local_weights_equal_normal_density_scaled_to_peak_of_1():
    for query, X, tau in draw_arguments(parts.generate_local_weight_cases):
        gaussian = stats.multivariate_normal(query, tau**2)
        assert reference.localWeights(query, X, tau) == pytest.approx(gaussian.pdf(X) / gaussian.pdf(query))


def test_local_regression_matches_weighted_least_squares():
    for queries, X, y, tau in draw_arguments(parts.generate_local_regression_cases):
        for query, prediction in zip(queries, reference.localRegression(queries, X, y, tau), strict=True):
            model = LinearRegression().fit(X[:, 1:], y, stats.multivariate_normal(query, tau**2).pdf(X))
            assert prediction == pytest.approx(model.predict([query[1:]])[0])


def test_hessian_matches_finite_differences_of_gradient():
    for theta, X in draw_arguments(parts.generate_hessian_cases):
        numerical_hessian = approx_fprime(theta, compute_logistic_gradient, 1e-7, X, np.ones(len(X)))
        assert reference.logisticHessian(theta, X) == pytest.approx(numerical_hessian, abs=1e-6)


def test_newton_step_zeroes_linearised_gradient():
    for theta, X, y, _ in draw_arguments(parts.generate_newton_cases):
        step = reference.newtonsMethod(theta, X, y, 1) - theta
        forward_gradient, backward_gradient = (
            compute_logistic_gradient(theta + epsilon * step, X, y) for epsilon in (1e-5, -1e-5)
        )
        assert (forward_gradient - backward_gradient) / 2e-5 == pytest.approx(
            -compute_logistic_gradient(theta, X, y), abs=1e-6
        )


def test_newtons_method_converges_to_maximum_likelihood_estimate():
    def generate_ordinary_cases(rng):
        """The edge cases have a separable example, so their likelihood has no maximum."""
        return [case for case in parts.generate_newton_cases(rng) if not case.edge]

    for theta, X, y, _ in draw_arguments(generate_ordinary_cases):
        model = LogisticRegression(alpha=1e-12, solver="newton-cg", tol=1e-10, fit_intercept=False).fit(X, y)
        assert reference.newtonsMethod(theta, X, y, 12) == pytest.approx(model.coef_[0], abs=1e-4)


def test_newtons_method_reproduces_published_admissions_parameters(classic_directory):
    table = np.loadtxt(classic_directory / "data" / "ex2data1.txt", delimiter=",")
    theta = reference.newtonsMethod(np.zeros(3), np.insert(table[:, :2], 0, 1, axis=1), table[:, 2], 8)
    assert theta.round(3).tolist() == [-25.161, 0.206, 0.201]


def test_perceptron_epoch_matches_scikit_learn():
    # scikit-learn handles a score of exactly 0 differently, and only the last two cases have one.
    for theta, X, y, alpha, order in draw_arguments(parts.generate_perceptron_cases)[:-2]:
        model = Perceptron(eta0=alpha, **ONE_EPOCH_OPTIONS).fit(X[order], y[order], coef_init=theta[None].copy())
        assert reference.perceptronEpoch(theta, X, y, alpha, order)[0] == pytest.approx(model.coef_[0])


def test_perceptron_predicts_1_for_zero_score_and_counts_errors_during_epoch():
    X, y = np.array([[1.0, 2], [1, -1], [1, 3]]), np.array([0.0, 1, 1])
    theta, errors = reference.perceptronEpoch(np.zeros(2), X, y, 1, np.array([2, 0, 1]))
    assert (theta.tolist(), errors) == ([-1, -2], 1)


def test_softmax_matches_scipy():
    for (Z,) in draw_arguments(parts.generate_softmax_cases):
        assert reference.softmax(Z) == pytest.approx(special.softmax(Z, axis=1))


def test_softmax_cost_matches_log_loss_and_gradient_matches_finite_differences():
    def compute_cost(flat_theta, X, y):
        return reference.softmaxCost(flat_theta.reshape(-1, X.shape[1]), X, y)[0]

    for Theta, X, y in draw_arguments(parts.generate_softmax_cost_cases):
        J, grad = reference.softmaxCost(Theta, X, y)
        assert pytest.approx(log_loss(y, special.softmax(X @ Theta.T, axis=1), labels=range(len(Theta)))) == J
        assert grad.ravel() == pytest.approx(approx_fprime(Theta.ravel(), compute_cost, 1e-7, X, y), abs=1e-6)

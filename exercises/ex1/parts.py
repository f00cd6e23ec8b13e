"""The parts of ex1, and the generators of their test cases."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from grader.course.authoring import Array, Case, Part, Rng, sizes

from ..inputs import add_intercept_column, draw_weights
from . import checks

type ShapeRanges = list[tuple[tuple[int, int], tuple[int, int]]]

# Ranges for (m, n). The first is small, because a failure shows the smallest case that fails.
UNIVARIATE_RANGES: ShapeRanges = [(m, (2, 2)) for m in [(3, 3), (4, 6), (7, 12), (21, 40), (101, 140)]]
MULTIVARIATE_RANGES: ShapeRanges = [
    ((4, 4), (3, 3)),
    ((5, 9), (2, 2)),
    ((3, 5), (6, 9)),
    ((13, 30), (4, 7)),
    ((101, 120), (8, 12)),
]


def draw_regression_problem(rng: Rng, m: int, n: int) -> tuple[Array, Array, Array]:
    """Return X, y and theta. The features have nonzero means, so the updates of theta's entries are coupled."""
    features = draw_weights(rng, m, n - 1) + draw_weights(rng, n - 1, low=1, high=2)
    features[1:n] = (features[0] + np.diag(draw_weights(rng, n - 1, low=2, high=4)))[: m - 1]  # Independent columns.
    X, theta = add_intercept_column(features.round(1)), draw_weights(rng, n)
    # Errors of both signs that are far from 0 and 1 and do not cancel.
    errors = np.resize([2, -1, 2], m) * rng.uniform(2, 3, m) * rng.choice([-1, 1])
    return X, (X @ theta - errors).round(1), theta


def generate_warm_up_cases(rng: Rng) -> Iterator[Case]:
    yield Case()


def generate_cost_cases(shape_ranges: ShapeRanges, rng: Rng) -> Iterator[Case]:
    for size_ranges in shape_ranges:
        yield Case(*draw_regression_problem(rng, *sizes(rng, *size_ranges)))


def generate_descent_cases(shape_ranges: ShapeRanges, rng: Rng) -> Iterator[Case]:
    for size_ranges, (min_iterations, max_iterations) in zip(
        shape_ranges, [(2, 2), (1, 1), (6, 12), (41, 60), (13, 20)]
    ):
        X, y, theta = draw_regression_problem(rng, *sizes(rng, *size_ranges))
        num_iters = int(rng.integers(min_iterations, max_iterations + 1))
        # Small enough that the descent is stable, and has not converged by the last step.
        alpha = float(f"{rng.uniform(0.4, 0.9) / np.sqrt(num_iters) * len(y) / np.sum(X**2):.2g}")
        yield Case(X, y, theta, alpha, num_iters, facts=compute_initial_cost(X, y, theta))
    yield draw_almost_converged_case(rng, *sizes(rng, *shape_ranges[0]))


def compute_initial_cost(X: Array, y: Array, theta: Array) -> float:
    return float(np.mean((X @ theta - y) ** 2) / 2)


def draw_almost_converged_case(rng: Rng, m: int, n: int) -> Case:
    """Draw a descent whose steps are below any common stopping tolerance, but add up to a change that is detected."""
    # Each example occurs with y and with -y, so the minimum is at theta = 0.
    X = np.tile(add_intercept_column(rng.uniform(0.2, 0.6, (m, n - 1)).round(1)), (2, 1))
    y = np.outer([1, -1], draw_weights(rng, m)).ravel()
    theta = rng.uniform(1e-4, 2e-4, n).round(5)
    max_step = 8e-7
    alpha = float(f"{max_step / np.max(X.T @ X @ theta / len(y)):.2g}")
    edge = "theta starts so close to the minimum that a convergence test would end the loop before num_iters steps"
    return Case(X, y, theta, alpha, 50, edge=edge, facts=compute_initial_cost(X, y, theta))


def generate_normalization_cases(rng: Rng) -> Iterator[Case]:
    def draw_features(m: int, n: int, scales: Array | float) -> Array:
        X = draw_weights(rng, m, n) + draw_weights(rng, n, low=3, high=9)
        X[0] = X.max(axis=0) + rng.uniform(2, 4, n)  # Separates the mean from the median, and sigma from 0.
        return np.asarray(rng.permutation(X.round(1) * scales))

    yield Case(draw_features(3, 2, 1))
    for size_ranges in MULTIVARIATE_RANGES[2:]:
        m, n = sizes(rng, *size_ranges)
        yield Case(draw_features(m, n, np.resize([1000, 1, 0.1, 30], n)))
    yield Case(draw_features(int(rng.integers(4, 9)), 1, 1), edge="X has only one column")


def generate_normal_equation_cases(rng: Rng) -> Iterator[Case]:
    for size_ranges in [UNIVARIATE_RANGES[0], ((5, 9), (3, 4)), *MULTIVARIATE_RANGES[3:]]:
        yield Case(*draw_regression_problem(rng, *sizes(rng, *size_ranges))[:2])


TITLE = "Linear Regression with Multiple Variables"
DESCENT_PART = Part(
    3,
    "Gradient Descent (for One Variable)",
    50,
    "gradientDescent",
    partial(generate_descent_cases, UNIVARIATE_RANGES),
    "theta, J_history",
    needs=("computeCost",),
    byproduct="J_history",
    check=checks.check_descent,
)
PARTS = [
    Part(1, "Warm-up Exercise", 10, "warmUpExercise", generate_warm_up_cases, "A"),
    Part(
        2, "Computing Cost (for One Variable)", 40, "computeCost", partial(generate_cost_cases, UNIVARIATE_RANGES), "J"
    ),
    DESCENT_PART,
    Part(
        4,
        "Feature Normalization",
        0,
        "featureNormalize",
        generate_normalization_cases,
        "X_norm, mu, sigma",
        check=checks.check_normalization,
    ),
    Part(
        5,
        "Computing Cost (for Multiple Variables)",
        0,
        "computeCostMulti",
        partial(generate_cost_cases, MULTIVARIATE_RANGES),
        "J",
    ),
    DESCENT_PART._replace(
        number=6,
        name="Gradient Descent (for Multiple Variables)",
        points=0,
        function="gradientDescentMulti",
        cases=partial(generate_descent_cases, MULTIVARIATE_RANGES),
        needs=("computeCost", "computeCostMulti"),
    ),
    Part(7, "Normal Equations", 0, "normalEqn", generate_normal_equation_cases, "theta", atol=2e-4),
]

"""The parts of ex5 and their case generators."""

from collections.abc import Iterator

import numpy as np

from grader.course.authoring import Array, Case, Part, Rng, sizes

from ..inputs import add_intercept_column, draw_weights


def generate_cost_cases(rng: Rng) -> Iterator[Case]:
    def draw_case(shape: list[int], lambda_: float, edge: str = "") -> Case:
        m, n = shape
        X, theta = add_intercept_column(draw_weights(rng, m, n - 1)), draw_weights(rng, n, low=1.3)
        y = (X @ theta + draw_weights(rng, m, low=1.5, high=4)).round(1)
        return Case(X, y, theta, round(lambda_, 1), edge=edge)

    yield draw_case([3, 2], rng.uniform(3.2, 3.9))
    yield draw_case(sizes(rng, (5, 12), (3, 6)), rng.uniform(0.2, 0.8))
    yield draw_case(sizes(rng, (3, 5), (6, 12)), rng.uniform(5.1, 9.9))
    yield draw_case(sizes(rng, (101, 160), (10, 30)), rng.uniform(40, 90))
    yield draw_case(sizes(rng, (13, 40), (3, 9)), 0.0, edge="lambda_ is 0")
    yield draw_case([1, 3], rng.uniform(2.1, 2.9), edge="there is only one example")


def draw_train_validation_split(rng: Rng, m: int, k: int, n: int) -> tuple[Array, Array, Array, Array]:
    """Draw X, y, Xval and yval with large true weights, so that the penalty matters, and a well-conditioned X."""
    X, Xval = (add_intercept_column(draw_weights(rng, row_count, n - 1, high=1.5)) for row_count in (m, k))
    X[:n, 1:] = X[:n, 1:] / 5 + 1.5 * np.eye(n, n - 1, -1) - 0.6  # These rows give X full column rank.
    theta = draw_weights(rng, n, low=1.5, high=3)
    y = X @ theta + draw_weights(rng, m, low=0.2, high=0.6)
    # The offset keeps the validation error far above an optimiser's tolerance, and distinct from the training error.
    yval = Xval @ theta + draw_weights(rng, k, high=0.8) + draw_weights(rng, low=2, high=3)
    return X.round(2), y.round(1), Xval, yval.round(1)


def generate_learning_curve_cases(rng: Rng) -> Iterator[Case]:
    # lambda_ is never 0: the fit to the first few rows would not be unique, so correct solutions would differ.
    yield Case(*draw_train_validation_split(rng, 3, 4, 2), round(rng.uniform(2.1, 2.9), 1))
    yield Case(*draw_train_validation_split(rng, *sizes(rng, (5, 7), (8, 15), (3, 4))), round(rng.uniform(0.4, 0.7), 1))
    yield Case(*draw_train_validation_split(rng, *sizes(rng, (13, 15), (5, 9), (2, 4))), round(rng.uniform(5, 12), 1))


def generate_polynomial_cases(rng: Rng) -> Iterator[Case]:
    def build_case(x: Array, p: int, edge: str = "") -> Case:
        return Case(x[:, None], p, or_args=(x, p), edge=edge)

    yield build_case(draw_weights(rng, 2, low=2.1, high=4).round(1), 3)
    for size_ranges in [((5, 12), (2, 4)), ((3, 5), (9, 12)), ((20, 40), (5, 8))]:
        m, p = sizes(rng, *size_ranges)
        yield build_case(rng.permutation(np.append(draw_weights(rng, m - 2), [0, -rng.integers(3, 50)])), p)
    yield build_case(draw_weights(rng, 7), 1, edge="p is 1")


def generate_validation_curve_cases(rng: Rng) -> Iterator[Case]:
    for size_ranges in [((4, 4), (3, 3), (2, 2)), ((6, 9), (11, 20), (3, 4)), ((13, 30), (6, 9), (4, 6))]:
        yield Case(*draw_train_validation_split(rng, *sizes(rng, *size_ranges)))


TITLE = "Regularized Linear Regression and Bias/Variance"
COST_PART = Part(
    1, "Regularized Linear Regression Cost Function", 25, "linearRegCostFunction", generate_cost_cases, "J, grad", "J"
)
# The tolerances allow for an optimiser that stops before the exact minimum.
LEARNING_CURVE_PART = Part(
    3, "Learning Curve", 20, "learningCurve", generate_learning_curve_cases, "error_train, error_val"
)._replace(needs=("linearRegCostFunction",), rtol=2e-3, atol=5e-4)
PARTS = [
    COST_PART,
    COST_PART._replace(
        number=2, name="Regularized Linear Regression Gradient", judged="grad", gradient_of="theta", atol=1e-5
    ),
    LEARNING_CURVE_PART,
    Part(4, "Polynomial Feature Mapping", 10, "polyFeatures", generate_polynomial_cases, "X_poly"),
    LEARNING_CURVE_PART._replace(
        number=5,
        name="Validation Curve",
        function="validationCurve",
        cases=generate_validation_curve_cases,
        returns="lambda_vec, error_train, error_val",
    ),
]

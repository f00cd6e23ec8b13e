"""The parts of ex2, and the generators of their test cases."""

from collections.abc import Iterator

import numpy as np

from grader.course.authoring import Case, Part, Rng, sizes

from ..inputs import LOGISTIC_COST_RTOL, add_intercept_column, draw_logistic_problem, draw_weights

# Ranges for (m, n). The first is small, because a failure shows the smallest case that fails.
SHAPE_RANGES = [((3, 4), (2, 3)), ((5, 12), (3, 6)), ((3, 5), (6, 12)), ((13, 40), (2, 9)), ((101, 160), (10, 30))]


def generate_sigmoid_cases(rng: Rng) -> Iterator[Case]:
    yield Case(draw_weights(rng, 3))
    yield Case(draw_weights(rng, *sizes(rng, (2, 4), (2, 5)), high=6))
    yield Case(draw_weights(rng, *sizes(rng, (5, 20), (2, 9)), low=0.01, high=12))
    yield Case(float(draw_weights(rng)), edge="z is a single number")
    yield Case(rng.permutation(np.arange(-2, 4)), edge="z holds integers")
    yield Case(np.array([-500, -40, 0, 40, 500]) * rng.uniform(0.9, 1), edge="z is very large or very negative")


def generate_cost_cases(rng: Rng) -> Iterator[Case]:
    for size_ranges in SHAPE_RANGES:
        yield Case(*draw_logistic_problem(rng, *sizes(rng, *size_ranges)))
    for label in (0.0, 1.0):
        theta, X, y = draw_logistic_problem(rng, *sizes(rng, *SHAPE_RANGES[1]))
        yield Case(theta, X, np.full_like(y, label), edge="all the labels are the same")


def generate_prediction_cases(rng: Rng) -> Iterator[Case]:
    for size_ranges in SHAPE_RANGES[1:]:
        theta, X, _ = draw_logistic_problem(rng, *sizes(rng, *size_ranges))
        # Random rows are rarely near the decision boundary, and only there does a wrong threshold change a label.
        scores = np.resize([0.002, -0.002, 0.3, -0.3, 2], len(X)) * rng.uniform(1, 1.5, len(X))
        X[:, 1] += (scores - X @ theta) / theta[1]
        yield Case(theta, rng.permutation(X.round(4)))
    # Small integers give a score of exactly 0 in any order of summation.
    root, slope = rng.integers(1, 5, 2).astype(float)
    X = add_intercept_column(root + rng.permutation([-2, -1, 0, 1, 3]))
    yield Case(np.array([-root * slope, slope]), X, edge="a probability is exactly 0.5")


def generate_regularized_cases(rng: Rng) -> Iterator[Case]:
    for size_ranges, (low, high) in zip(SHAPE_RANGES, [(2.2, 2.9), (0.2, 0.8), (3.1, 3.9), (4.1, 9.9), (40, 90)]):
        yield Case(*draw_logistic_problem(rng, *sizes(rng, *size_ranges)), round(rng.uniform(low, high), 1))
    yield Case(*draw_logistic_problem(rng, *sizes(rng, *SHAPE_RANGES[1])), 0.0, edge="lambda_ is 0")


TITLE = "Logistic Regression"
DEPENDENCIES = ("sigmoid",)
COST_PART = Part(
    2, "Logistic Regression Cost", 30, "costFunction", generate_cost_cases, "J, grad", "J", DEPENDENCIES, atol=1e-5
)
REGULARIZED_COST_PART = COST_PART._replace(function="costFunctionReg", cases=generate_regularized_cases, points=15)
PARTS = [
    Part(1, "Sigmoid Function", 5, "sigmoid", generate_sigmoid_cases, "g", atol=1e-6),
    COST_PART._replace(rtol=LOGISTIC_COST_RTOL),
    COST_PART._replace(number=3, name="Logistic Regression Gradient", judged="grad", gradient_of="theta"),
    Part(4, "Predict", 5, "predict", generate_prediction_cases, "p", needs=DEPENDENCIES),
    REGULARIZED_COST_PART._replace(number=5, name="Regularized Logistic Regression Cost", rtol=LOGISTIC_COST_RTOL),
    REGULARIZED_COST_PART._replace(
        number=6, name="Regularized Logistic Regression Gradient", judged="grad", gradient_of="theta"
    ),
]

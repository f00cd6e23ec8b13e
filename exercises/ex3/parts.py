"""The parts of ex3, and the generators of their test cases."""

from collections.abc import Callable, Iterator

import numpy as np

from grader.course.authoring import Array, Case, Part, Rng, sizes

from ..inputs import LOGISTIC_COST_RTOL, add_intercept_column, draw_logistic_problem, draw_weights
from . import checks
from .utils import sigmoid

# Ranges for the numbers of examples, features, classes and hidden units, and an offset that is added to every score.
PREDICTION_CONFIGS = [
    (((5, 6), (2, 2), (4, 4), (3, 3)), 0),
    (((12, 20), (5, 9), (3, 3), (4, 11)), -5),
    (((25, 40), (3, 5), (7, 9), (10, 16)), 4),
    (((100, 140), (15, 24), (11, 13), (5, 9)), 0),
]


def generate_cost_cases(rng: Rng) -> Iterator[Case]:
    def draw_case(
        m_range: tuple[int, int],
        n_range: tuple[int, int],
        min_lambda: float,
        max_lambda: float,
        label_type: type,
        edge: str = "",
    ) -> Case:
        theta, X, y = draw_logistic_problem(rng, *sizes(rng, m_range, n_range))
        return Case(theta, X, y.astype(label_type), round(rng.uniform(min_lambda, max_lambda), 1), edge=edge)

    yield draw_case((4, 5), (3, 3), 2.2, 2.9, int)
    yield draw_case((3, 6), (7, 12), 0.3, 0.8, int)
    yield draw_case((13, 40), (2, 9), 4.1, 9.9, float)
    yield draw_case((101, 150), (10, 25), 40, 90, int)
    yield draw_case((7, 12), (3, 6), 0, 0, int, "lambda_ is 0")
    yield draw_case((7, 12), (3, 6), 1.2, 1.9, bool, "y holds booleans")


def generate_training_cases(rng: Rng) -> Iterator[Case]:
    """Yield small, well-conditioned problems, on which any SciPy optimiser converges within 50 evaluations."""
    for n, K, class_size_unit, min_lambda, max_lambda in [
        (1, 3, 1, 1.3, 1.8),
        (3, 2, 9, 0.3, 0.6),
        (2, 5, 3, 3, 5),
        (4, 3, 8, 12, 20),
    ]:
        y = np.repeat(np.arange(K), class_size_unit * rng.permutation(np.arange(1, K + 1)))
        centres = 1.2 * np.cos(2 * np.pi * rng.permutation(K)[:, None] / K + rng.uniform(-0.5, 0.5, n) + np.arange(n))
        X = centres[y] + rng.normal(0.2, 0.7, (len(y), n))
        # Points shared by every class keep the minimum finite without a penalty, so that lambda-ignored is diagnosable.
        shared_points = np.vstack([1.5 * np.eye(n), -np.ones(n)])
        X, y = np.vstack([X, shared_points.repeat(K, axis=0)]), np.append(y, np.tile(np.arange(K), n + 1))
        order = rng.permutation(len(y))
        yield Case(X[order].round(1), y[order], K, round(rng.uniform(min_lambda, max_lambda), 1))
    # By symmetry one weight stays 0, so a search that stops when any weight has converged ends too early.
    x = np.append(rng.uniform(0.5, 1.5, 8) * [1, 1, 1, 1, 1, 1, -1, -1], [0.5, -0.5])
    X, y = np.column_stack([x.repeat(2), np.tile([1, -1], 10)]), np.repeat([0, 0, 0, 0, 0, 0, 1, 1, 1, 0], 2)
    yield Case(X.round(1), y, 2, 0.5)


def draw_output_layer(rng: Rng, inputs: Array, K: int, score_offset: float) -> Array:
    """Draw weights that give all `K` classes the same mean score, so that none is predicted for every row."""
    slopes = (draw_weights(rng, K, inputs.shape[1]) * 1.5 / np.sqrt(inputs.shape[1])).round(2)
    return np.column_stack([(score_offset - slopes @ inputs.mean(axis=0)).round(2), slopes])


def add_near_boundary_rows(X: Array, output_weights: Array, compute_features: Callable[[Array], Array]) -> Array:
    """Bisect for rows on both sides of the decision boundaries, which any wrong formula moves. Exclude ties."""

    def compute_scores(rows: Array) -> Array:
        return np.asarray(compute_features(rows) @ output_weights[:, 1:].T + output_weights[:, 0])

    inside_points, outside_points = X[:-1][:24], X[1:][:24]
    start_labels = compute_scores(inside_points).argmax(axis=1)
    for _ in range(8):
        midpoints = (inside_points + outside_points) / 2
        has_same_label = (compute_scores(midpoints).argmax(axis=1) == start_labels)[:, None]
        inside_points = np.where(has_same_label, midpoints, inside_points)
        outside_points = np.where(has_same_label, outside_points, midpoints)
    X = np.vstack([X, inside_points, outside_points]).round(4) if len(X) > 6 else X
    second_scores, top_scores = np.sort(compute_scores(X))[:, -2:].T
    untied_rows: Array = X[top_scores - second_scores > 1e-4]
    return untied_rows


def generate_one_vs_all_cases(rng: Rng) -> Iterator[Case]:
    for size_ranges, score_offset in PREDICTION_CONFIGS:
        m, n, K, _ = sizes(rng, *size_ranges)
        X = rng.uniform(-1.5, 2.5, (m, n)).round(1)
        all_theta = draw_output_layer(rng, X, K, score_offset)
        X = add_near_boundary_rows(X, all_theta, np.asarray)
        yield Case(all_theta, X)
    yield Case(all_theta, X[:1], edge="X has a single row")


def generate_network_cases(rng: Rng) -> Iterator[Case]:
    for size_ranges, score_offset in PREDICTION_CONFIGS:
        m, n, K, hidden_count = sizes(rng, *size_ranges)
        X = rng.uniform(-2, 2, (m, n)).round(1)
        Theta1 = np.column_stack(
            [draw_weights(rng, hidden_count), (draw_weights(rng, hidden_count, n) / np.sqrt(n)).round(2)]
        )

        def compute_hidden_activations(rows: Array, Theta1: Array = Theta1) -> Array:
            return sigmoid(add_intercept_column(rows) @ Theta1.T)

        Theta2 = draw_output_layer(rng, compute_hidden_activations(X), K, score_offset)
        X = add_near_boundary_rows(X, Theta2, compute_hidden_activations)
        yield Case(Theta1, Theta2, X)
    yield Case(Theta1, Theta2, X[0], edge="X is a single example, of shape (n,)")


TITLE = "Multi-class Classification and Neural Networks"
PARTS = [
    Part(
        1,
        "Regularized Logistic Regression",
        30,
        "lrCostFunction",
        generate_cost_cases,
        "J, grad",
        gradient_of="theta",
        rtol=LOGISTIC_COST_RTOL,
        atol=1e-5,
    ),
    Part(
        2,
        "One-vs-All Classifier Training",
        20,
        "oneVsAll",
        generate_training_cases,
        "all_theta",
        needs=("lrCostFunction",),
        atol=checks.WEIGHT_TOLERANCE,
        check=checks.check_near_minimum,
        seconds=20,
    ),
    Part(3, "One-vs-All Classifier Prediction", 20, "predictOneVsAll", generate_one_vs_all_cases, "p"),
    Part(4, "Neural Network Prediction Function", 30, "predict", generate_network_cases, "p"),
]

"""The parts of ex9, and their case generators."""

from collections.abc import Iterator

import numpy as np

from grader.course.authoring import Array, Case, Part, Rng, sizes

from ..inputs import add_intercept_column, draw_logistic_problem, draw_weights

# Ranges for (m, n). The first is small, because a failure shows the smallest case that fails.
SHAPE_RANGES = [((3, 3), (2, 2)), ((6, 12), (3, 5)), ((4, 5), (6, 9)), ((13, 30), (2, 6)), ((40, 60), (7, 12))]
# Ranges for (m, n) with enough examples to fit n parameters.
TALL_SHAPE_RANGES = [((5, 5), (2, 2)), ((12, 20), (3, 4)), ((21, 40), (2, 3)), ((50, 90), (5, 7))]


def generate_r_squared_cases(rng: Rng) -> Iterator[Case]:
    def draw_targets(m: int) -> Array:
        return rng.permutation(np.arange(m) * 8 / m + rng.uniform(2, 3, m)).round(1)

    for m, scale in zip(sizes(rng, (4, 4), (5, 12), (13, 40), (41, 200)), (1, 100, -1, 0.01)):
        y = draw_targets(m)
        yield Case(scale * y, scale * (y + 0.3 + draw_weights(rng, m, high=1.2)).round(1))
    y = draw_targets(6)
    yield Case(y, y + draw_weights(rng, 6, low=6, high=9), edge="the predictions are worse than the mean")
    yield Case(y, y.copy(), edge="the predictions are perfect")


def draw_cyclic_permutation(rng: Rng, m: int) -> Array:
    """Return a permutation that is a single cycle, so it has no fixed point and differs from its inverse."""
    cycle = rng.permutation(m)
    return np.roll(cycle, 1)[np.argsort(cycle)]


def generate_lms_cases(rng: Rng) -> Iterator[Case]:
    for size_ranges in SHAPE_RANGES:
        m, n = sizes(rng, *size_ranges)
        X = add_intercept_column(draw_weights(rng, m, n - 1, high=1.6).round(1))
        alpha = round(rng.uniform(0.15, 0.4) / n, 2)  # Small enough that no update overshoots.
        yield Case(
            draw_weights(rng, n).round(1),
            X,
            draw_weights(rng, m, high=9).round(1),
            alpha,
            draw_cyclic_permutation(rng, m),
        )


def draw_evenly_spread_examples(rng: Rng, m: int, n: int) -> Array:
    """Return an X that covers -2 to 2 evenly in each feature, so that every query has nearby examples."""
    grid = np.tile(np.linspace(-2, 2, m), (n - 1, 1))
    return add_intercept_column((rng.permuted(grid, axis=1).T + rng.uniform(-0.2, 0.2, (m, n - 1))).round(1))


def generate_local_problems(rng: Rng) -> Iterator[tuple[Array, Array, float]]:
    """Yield queries, X and tau. tau is never near 1 or 2, where tau^2 equals tau or 2 tau."""
    for size_ranges, (min_tau, max_tau) in zip(TALL_SHAPE_RANGES, [(1.3, 1.7), (2.3, 3.5), (0.6, 0.8), (1.3, 1.7)]):
        m, n, query_count = sizes(rng, *size_ranges, (2, 3) if size_ranges is TALL_SHAPE_RANGES[0] else (2, 8))
        queries = add_intercept_column(draw_weights(rng, query_count, n - 1, low=0.2, high=1.5).round(1))
        yield queries, draw_evenly_spread_examples(rng, m, n), round(rng.uniform(min_tau, max_tau), 1)


def generate_local_weight_cases(rng: Rng) -> Iterator[Case]:
    for queries, X, tau in generate_local_problems(rng):
        yield Case(queries[0], X, tau)
    yield Case(X[2].copy(), X[:4], tau, edge="the query is one of the examples")


def generate_local_regression_cases(rng: Rng) -> Iterator[Case]:
    for queries, X, tau in generate_local_problems(rng):
        noiseless_y = np.sum(X[:, 1:] ** 2, axis=1)
        yield Case(queries, X, (noiseless_y + draw_weights(rng, len(X))).round(1), tau)
    yield Case(
        np.array([[1, 0.5]]),
        draw_evenly_spread_examples(rng, 7, 2),
        draw_weights(rng, 7),
        1.5,
        edge="there is only one query",
    )


def generate_hessian_cases(rng: Rng) -> Iterator[Case]:
    for size_ranges in SHAPE_RANGES:
        yield Case(*draw_logistic_problem(rng, *sizes(rng, *size_ranges))[:2])


def draw_inseparable_examples(rng: Rng, m: int, n: int) -> tuple[Array, Array]:
    """Return X and y. n linearly independent rows occur with both labels, so the Hessian stays invertible."""
    duplicated_rows = np.vstack([np.zeros(n - 1), np.diag(draw_weights(rng, n - 1, low=1, high=2))])
    remaining_rows = draw_weights(rng, m - 2 * n, n - 1, high=2)
    y = np.concatenate([np.zeros(n), np.ones(n), remaining_rows[:, 0] + rng.uniform(-1, 1, len(remaining_rows)) > 0])
    order = rng.permutation(m)
    return add_intercept_column(np.vstack([duplicated_rows, duplicated_rows, remaining_rows]).round(1))[order], y[order]


def generate_newton_cases(rng: Rng) -> Iterator[Case]:
    # num_iters is small because all variants converge to the same minimum. theta is near 0, where the method is stable.
    for size_ranges, num_iters in zip(TALL_SHAPE_RANGES, (1, 2, 3, 2)):
        m, n = sizes(rng, *size_ranges)
        yield Case(draw_weights(rng, n, low=0.3 / n, high=0.7 / n), *draw_inseparable_examples(rng, m, n), num_iters)
    X, y = draw_inseparable_examples(rng, *sizes(rng, (30, 60), (3, 3)))
    X[:, 1:] = (65 + 15 * X[:, 1:]).round(1)
    yield Case(np.zeros(3), X, y, int(rng.integers(4, 8)))
    # With one separable example, theta[1] falls by about 1 / feature in every step, while the cost and the gradient
    # vanish. The larger feature triggers a convergence test on the step, and the smaller one a test on the gradient.
    for feature in rng.integers([2200, 45], [2600, 55]):
        X, y = add_intercept_column(np.append(feature, np.zeros(40))), np.arange(41) % 2.0
        yield Case(np.zeros(2), X, y, 9, edge="a convergence test would end the loop before num_iters steps")


def generate_perceptron_cases(rng: Rng) -> Iterator[Case]:
    # Every score is 0.25 plus a multiple of 0.5, so it is nonzero and exact in any summation order.
    for size_ranges, alpha, first_label in zip(SHAPE_RANGES, (0.5, 1.5, 2.0, 0.5, 2.5), (0, 1, 0, 1, 0)):
        m, n = sizes(rng, *size_ranges)
        theta = draw_weights(rng, n, low=1, high=3).round()
        X = add_intercept_column(draw_weights(rng, m, n - 1, low=1, high=4).round())
        y, order = rng.permutation(np.arange(m) % 2.0), draw_cyclic_permutation(rng, m)
        # The first example visited is misclassified by a margin of 0.25.
        y[order[0]] = first_label
        first_score = float(X[order[0]] @ theta)
        theta[0] += (-0.25 if first_label else 0.25) - first_score
        yield Case(theta, X, y, alpha, order)
    # One point with alternating labels: every example is misclassified, including the last.
    x, order = int(rng.integers(2, 7)), draw_cyclic_permutation(rng, 5)
    yield Case(np.array([0.25 - x, 1]), add_intercept_column(np.full(5, x)), np.argsort(order) % 2.0, 1.5, order)
    for y in (np.zeros(3), np.ones(3)):
        X = add_intercept_column(rng.integers(1, 6, 3))
        yield Case(np.zeros(2), X, y, 0.5, draw_cyclic_permutation(rng, 3), edge="a score is exactly 0")


def generate_softmax_cases(rng: Rng) -> Iterator[Case]:
    yield Case(draw_weights(rng, 2, 3).round(1))
    for size_ranges in SHAPE_RANGES[1:4]:
        yield Case(draw_weights(rng, *sizes(rng, *size_ranges), high=4))
    # Z is square, so that a sum along the wrong axis raises no exception and can be diagnosed.
    yield Case(draw_weights(rng, 4, 4))
    extreme_scores = np.array([[1500, 1500, -1500], [-1500, -1500, -1500], [0, 0, 0], [900, 900, 900]])
    offsets = (4 * draw_weights(rng, 4, 3)).round() / 4  # Multiples of 0.25 keep these scores exact in float32.
    yield Case(extreme_scores + offsets, edge="the scores are very large or very negative")


def draw_softmax_problem(rng: Rng, m: int, n: int, K: int) -> tuple[Array, Array, Array]:
    """Return Theta, X and y, with every class present and scores moderate enough for a clipped logarithm."""
    X = add_intercept_column(draw_weights(rng, m, n - 1, high=2).round(1))
    return draw_weights(rng, K, n, low=0.3 / n, high=1.5 / n), X, rng.permutation(np.arange(m) % K)


def generate_softmax_cost_cases(rng: Rng) -> Iterator[Case]:
    for size_ranges in [((4, 4), (2, 2), (3, 3)), ((5, 12), (3, 6), (2, 2)), ((6, 8), (9, 14), (3, 5))]:
        yield Case(*draw_softmax_problem(rng, *sizes(rng, *size_ranges)))
    yield Case(*draw_softmax_problem(rng, *sizes(rng, (40, 90), (3, 8), (6, 12))))
    for absent_class in (3, 1):
        Theta, X, y = draw_softmax_problem(rng, 7, 3, 4)
        yield Case(Theta, X, np.where(y == absent_class, 0, y), edge="a class has no example")


TITLE = "Beyond Batch Gradient Descent"
SOFTMAX_COST_PART = Part(
    9, "Softmax Regression Cost", 10, "softmaxCost", generate_softmax_cost_cases, "J, grad", "J", ("softmax",)
)
PARTS = [
    Part(1, "R Squared", 10, "rSquared", generate_r_squared_cases, "r2", atol=1e-5),
    Part(2, "Stochastic Gradient Descent", 10, "lmsEpoch", generate_lms_cases, "theta", atol=5e-6),
    Part(3, "Local Weights", 5, "localWeights", generate_local_weight_cases, "w", atol=1e-6),
    Part(
        4,
        "Locally Weighted Regression",
        15,
        "localRegression",
        generate_local_regression_cases,
        "predictions",
        needs=("localWeights",),
        atol=1e-5,
    ),
    Part(5, "Logistic Hessian", 10, "logisticHessian", generate_hessian_cases, "H", atol=1e-5),
    Part(
        6,
        "Newton's Method",
        15,
        "newtonsMethod",
        generate_newton_cases,
        "theta",
        needs=("logisticHessian",),
        rtol=3e-4,
        atol=5e-5,
    ),
    Part(7, "Perceptron", 10, "perceptronEpoch", generate_perceptron_cases, "theta, errors"),
    Part(8, "Softmax", 5, "softmax", generate_softmax_cases, "P"),
    SOFTMAX_COST_PART._replace(atol=1e-5),
    SOFTMAX_COST_PART._replace(
        number=10, name="Softmax Regression Gradient", judged="grad", gradient_of="Theta", atol=5e-6
    ),
]

"""Random inputs that the case generators of several exercises share."""

import numpy as np

from grader.course.authoring import Array, Rng

# On draw_logistic_problem's inputs, a guard of 1e-6 inside the logarithms changes the cost by under 3e-5 of its value.
LOGISTIC_COST_RTOL = 1e-4


def draw_weights(rng: Rng, *shape: int, low: float = 0.4, high: float = 2.5) -> Array:
    """Draw values of either sign with magnitudes from `low` to `high`, so that omitting one changes the result."""
    return (rng.uniform(low, high, shape) * (2 * rng.integers(0, 2, shape) - 1)).round(2)


def add_intercept_column(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])


def draw_logistic_problem(rng: Rng, m: int, n: int) -> tuple[Array, Array, Array]:
    """Return theta, X and y, with both labels present and scores moderate enough for a clipped logarithm."""
    theta = draw_weights(rng, n)
    theta[0] = draw_weights(rng, low=1.3, high=2.2)  # Far from 0 and 1, where theta[0] equals its square.
    features = draw_weights(rng, m, n - 1, low=0.2, high=3)
    scores = features @ theta[1:]
    max_row_scales = 2.5 / np.abs(scores).clip(1)
    features *= np.minimum(1, max_row_scales)[:, None]
    y = rng.integers(0, 2, m).astype(float)
    y[:2] = 0, 1
    return theta, add_intercept_column(features.round(2)), rng.permutation(y)

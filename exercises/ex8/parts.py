"""The parts of ex8 and their case generators."""

from collections.abc import Iterator

import numpy as np

from grader.course.authoring import Array, Case, Part, Rng, sizes

from ..inputs import draw_weights
from . import checks

UNRATED_EDGE = "a movie and a user have no ratings"
NONPOSITIVE_RATING_EDGE = "a rating that was given is 0 or negative"


def generate_gaussian_cases(rng: Rng) -> Iterator[Case]:
    def draw_examples(m: int, n: int) -> Array:
        # Each column is skewed and has its own location and scale, so that no other statistic is within tolerance.
        skewed_values = rng.permuted(np.tile(np.linspace(0, 2, m) ** 2, (n, 1)), axis=1).T + rng.uniform(0, 0.3, (m, n))
        X: Array = draw_weights(rng, n, low=2, high=20) + skewed_values * rng.uniform(1, 4, n)
        return X.round(1)

    for size_ranges in [((3, 4), (2, 2)), ((5, 12), (3, 6)), ((3, 5), (6, 12)), ((101, 300), (2, 15))]:
        yield Case(draw_examples(*sizes(rng, *size_ranges)))
    yield Case(draw_examples(int(rng.integers(4, 10)), 1), edge="X has one column")


def generate_threshold_cases(rng: Rng) -> Iterator[Case]:
    """Yield few cases: a correct solution that calls a library for each threshold takes seconds per case."""
    yield _draw_ranked_case(rng, "1011000", rng.uniform(0.2, 0.9))
    mixed_labels = "1" * rng.integers(4, 9) + "00" + "1" * rng.integers(4, 7) + "0" * rng.integers(20, 40)
    yield _draw_ranked_case(rng, mixed_labels + "1" + "0" * rng.integers(10, 30), 10 ** -rng.uniform(12, 18))
    yield _draw_ranked_case(
        rng, "011100001000100", rng.uniform(5, 40), "the lowest density belongs to a normal example"
    )
    yield _draw_ranked_case(rng, "1001111", rng.uniform(0.2, 0.9), "the highest density belongs to an anomaly")
    # No threshold can separate the first anomaly from the normal examples that share its density.
    low_density, tied_density, high_density = (np.array([0.1, 0.4, 0.7]) + rng.uniform(0, 0.1, 3)).round(3)
    yval = np.array([1, 0, 0, 1, 0, 0, 0])
    pval = np.array([tied_density, high_density, tied_density, low_density, tied_density, tied_density, high_density])
    yield Case(yval, pval, edge="some densities are equal", facts=_compute_f1_scores(yval[pval.argsort()]))


def _draw_ranked_case(rng: Rng, label_pattern: str, max_density: float, edge: str = "") -> Case:
    """Draw a case whose labels, in order of increasing density, are the digits of `label_pattern`."""
    yval = np.array(list(label_pattern), int)
    f1_scores = _compute_f1_scores(yval)
    density_gaps = rng.uniform(1, 2, len(yval))
    # Widen the interval of optimal thresholds, so that any grid has a point in it.
    density_gaps[f1_scores[:-1].argmax()] += len(yval) / 3
    pval = np.array([float(f"{p:.4g}") for p in density_gaps.cumsum() / density_gaps.sum() * max_density])
    row_order = rng.permutation(len(yval))
    return Case(yval[row_order], pval[row_order], edge=edge, facts=f1_scores)


def _compute_f1_scores(labels: Array) -> Array:
    """Return the F1 of flagging the first k of `labels`, for k from 0 to len(labels)."""
    f1_scores: Array = 2 * np.append(0, labels.cumsum()) / (np.arange(len(labels) + 1) + labels.sum())
    return f1_scores


def generate_rating_cases(rng: Rng, lambda_values: tuple[float, ...] = (0.0,) * 6) -> Iterator[Case]:
    small_size_ranges = (4, 7), (4, 7), (2, 3)
    case_specifications = [
        (((2, 3), (2, 4), (2, 4)), ""),
        (((5, 9), (3, 6), (2, 4)), ""),
        (((3, 5), (6, 12), (6, 12)), ""),
        (((20, 40), (13, 30), (3, 10)), ""),
        (small_size_ranges, UNRATED_EDGE),
        (small_size_ranges, NONPOSITIVE_RATING_EDGE),
    ]
    for (size_ranges, edge), lambda_ in zip(case_specifications, lambda_values):
        num_movies, num_users, num_features = sizes(rng, *size_ranges)
        R = rng.random((num_movies, num_users)) < 0.6
        R[:, 0] = R[0] = R[-1, -1] = True
        R[1, -2 if num_users > 2 else 0] = False
        R[1, -1] = True
        Y = rng.integers(1, 6, R.shape).astype(float)
        params = draw_weights(rng, (num_movies + num_users) * num_features, high=1.8)
        if edge == UNRATED_EDGE:
            R[2] = R[:, 1] = False
        elif edge == NONPOSITIVE_RATING_EDGE:
            Y -= 2.5
            Y[0, :2] = 0, -1.5
            # Theta[0] = X[0] makes the prediction for the rating of 0 far from 0.
            params[num_movies * num_features :][:num_features] = params[:num_features]
        yield Case(params, np.where(R, Y, 0), R, num_users, num_movies, num_features, lambda_, edge=edge)


def generate_regularized_cases(rng: Rng) -> Iterator[Case]:
    lambda_ranges = [(2.2, 2.9), (0.2, 0.8), (3.1, 9.9), (20, 60), (1.2, 1.8), (3.1, 3.9)]
    return generate_rating_cases(rng, tuple(round(rng.uniform(*bounds), 1) for bounds in lambda_ranges))


TITLE = "Anomaly Detection and Recommender Systems"
COST_PART = Part(3, "Collaborative Filtering Cost", 20, "cofiCostFunc", generate_rating_cases, "J, grad", "J")
GRADIENT_PART = COST_PART._replace(judged="grad", gradient_of="params", atol=3e-5)
PARTS = [
    Part(1, "Estimate Gaussian Parameters", 15, "estimateGaussian", generate_gaussian_cases, "mu, sigma2"),
    Part(
        2,
        "Select Threshold",
        15,
        "selectThreshold",
        generate_threshold_cases,
        "bestEpsilon, bestF1",
        atol=0,
        check=checks.check_f1_score,
        seconds=60,
    ),
    COST_PART,
    GRADIENT_PART._replace(number=4, name="Collaborative Filtering Gradient", points=30),
    COST_PART._replace(number=5, name="Regularized Cost", points=10, cases=generate_regularized_cases),
    GRADIENT_PART._replace(number=6, name="Regularized Gradient", points=10, cases=generate_regularized_cases),
]

"""The parts of ex10, and their case generators."""

from collections.abc import Iterator

import numpy as np

from grader.course.authoring import Array, Case, Part, Rng, sizes
from grader.course.checks import UpToRelabeling

from ..inputs import draw_weights

LINKAGE_METHODS = ("single", "complete", "average")
# Random points often have the same clusters under every linkage. For K = 3, these have different clusters under single,
# complete, average and centroid linkage. All their pairwise distances are distinct.
LINKAGE_SENSITIVE_POINTS = np.array([[19, 27], [23, 2], [10, 11], [16, 29], [29, 17], [7, 1], [5, 22], [14, 14]])
# Ranges for (m, n, K) in a mixture, and for (m, n, k) in factor analysis.
MIXTURE_SIZE_RANGES = [((4, 4), (2, 2), (3, 3)), ((7, 14), (3, 4), (2, 3)), ((30, 60), (2, 5), (4, 7))]
FACTOR_SIZE_RANGES = [((4, 4), (3, 3), (2, 2)), ((5, 8), (9, 14), (2, 4)), ((30, 60), (6, 10), (3, 5))]


def generate_cluster_pair_cases(rng: Rng) -> Iterator[Case]:
    yield Case(draw_weights(rng, 3, 2, high=5).round(1), draw_weights(rng, 4, 2, high=5).round(1))
    for size_ranges, scale in [(((6, 12), (3, 5), (3, 8)), 0.1), (((4, 9), (10, 16), (2, 12)), 2)]:
        a, b, n = sizes(rng, *size_ranges)
        yield Case(draw_weights(rng, a, n) * scale, (draw_weights(rng, b, n) + 1) * scale)
    yield Case(
        draw_weights(rng, 4, 2) * 80, draw_weights(rng, 3, 2) * 80 + 1600, edge="the coordinates are in the thousands"
    )
    # A and B have the same shape, so A - B raises no exception. The closest and farthest pairs have unequal indices.
    A, B = draw_weights(rng, 2, 4, 3)
    A[:, 0] += [0, -30, -60, -20]
    B[:, 0] += [40, 70, 30, 10]
    yield Case(A, B)
    yield Case(draw_weights(rng, 1, 3), draw_weights(rng, 4, 3), edge="A is a single point")
    yield Case(draw_weights(rng, 5, 2), draw_weights(rng, 1, 2), edge="B is a single point")
    yield Case(draw_weights(rng, 3, 1), draw_weights(rng, 5, 1) + 6, edge="there is only one feature")
    # Integer coordinates give a distance of exactly 0 by any formula.
    points = draw_weights(rng, 5, 4, low=1, high=9).round()
    yield Case(points[:3], points[2:], edge="A and B have a point in common")


def generate_distance_cases(rng: Rng) -> Iterator[Case]:
    yield from generate_cluster_pair_cases(rng)
    # With this many points, |a|^2 + |b|^2 - 2 a.b rounds to a negative value for some pair on every seed.
    points = draw_weights(rng, 80, 5)
    yield Case(points, points, edge="A and B have a point in common")


def generate_agglomerate_cases(rng: Rng) -> Iterator[Case]:
    for method, scale in zip(LINKAGE_METHODS, (0.1, 1, 120)):
        coordinates = np.cumsum(rng.uniform([0, 1, 2, 6], [3, 1.4, 2.9, 8])).round(1)
        yield Case(rng.permutation(coordinates)[:, None], 2, method)
        orthogonal_matrix = np.linalg.qr(rng.normal(size=(2, 2)))[0]
        yield Case(LINKAGE_SENSITIVE_POINTS @ orthogonal_matrix * rng.uniform(1, 1.2) * scale, 3, method)
    for method, cluster_count_range in zip(rng.permutation(LINKAGE_METHODS).tolist(), [(1, 1), (2, 4), (4, 6)]):
        m, n, K = sizes(rng, (9, 13), (3, 7), cluster_count_range)
        yield Case(rng.normal(size=(m, n)) * rng.uniform(0.5, 5), K, method)
    X = rng.normal(0, 3, (5, 3))
    X[1] = X[3] = X[1].round()
    yield Case(X, 4, "average", edge="two examples are identical")


def draw_covariance(rng: Rng, n: int) -> Array:
    """Return a well-conditioned n by n covariance matrix in which every pair of features is correlated."""
    loadings = draw_weights(rng, n, low=0.5, high=1.2)
    Sigma: Array = np.outer(loadings, loadings) + np.diag(rng.uniform(0.2, 0.9, n))
    return Sigma.round(2)


def generate_density_cases(rng: Rng) -> Iterator[Case]:
    for (m, n), scale, edge in [
        ([3, 2], 1, ""),
        (sizes(rng, (2, 4), (5, 7)), 0.6, ""),
        (sizes(rng, (20, 40), (3, 4)), 2, ""),
        ([1, 3], 1, "there is only one example"),
        ([4, 1], 3, "there is only one feature"),
    ]:
        mu = draw_weights(rng, n)
        X = mu + draw_weights(rng, m, n, low=0.2, high=1.2) * scale
        yield Case(X, mu, draw_covariance(rng, n) * scale**2, edge=edge)


def generate_mixture_sizes(rng: Rng) -> Iterator[tuple[list[int], str]]:
    for size_ranges in MIXTURE_SIZE_RANGES:
        yield sizes(rng, *size_ranges), ""
    yield [6, 1, 3], "there is only one feature"
    yield [5, 3, 1], "there is only one component"


def generate_mixture_cases(rng: Rng) -> Iterator[Case]:
    for (m, n, K), edge in generate_mixture_sizes(rng):
        phi = rng.permutation(np.arange(K) + rng.uniform(0.5, 1, K))
        # The means are close together, so that the responsibilities are not all near 0 or 1.
        mu = draw_weights(rng, K, n, low=0.2, high=1)
        X = mu[rng.integers(0, K, m)] + draw_weights(rng, m, n, low=0.1, high=0.9)
        yield Case(X, phi / phi.sum(), mu, np.array([draw_covariance(rng, n) for _ in range(K)]), edge=edge)


def generate_mixture_e_step_cases(rng: Rng) -> Iterator[Case]:
    """Scale each mixture down, which keeps its responsibilities and raises its densities far above a guard of 1e-6."""
    scale = 0.3
    for case in generate_mixture_cases(rng):
        X, phi, mu, Sigma = case.args
        yield Case(X * scale, phi, mu * scale, Sigma * scale**2, edge=case.edge)


def generate_mixture_m_step_cases(rng: Rng) -> Iterator[Case]:
    for (m, n, K), edge in generate_mixture_sizes(rng):
        W = (1 + rng.multinomial(20 - K, rng.dirichlet(np.ones(K), m))) / 20
        yield Case(draw_weights(rng, m, n, high=4) + draw_weights(rng, n), W, edge=edge)


def generate_factor_examples(rng: Rng) -> Iterator[tuple[Array, int, str]]:
    """Yield a centred X, the factor count k, and the edge-case description (empty for an ordinary case)."""
    ordinary_sizes = [(sizes(rng, *size_ranges), "") for size_ranges in FACTOR_SIZE_RANGES]
    for (m, n, k), edge in [*ordinary_sizes, ([6, 4, 1], "there is only one factor")]:
        X = draw_weights(rng, m, n, high=4).round(1)
        yield X - X.mean(axis=0), k, edge


def generate_factor_e_step_cases(rng: Rng) -> Iterator[Case]:
    for X, k, edge in generate_factor_examples(rng):
        n = X.shape[1]
        yield Case(X, draw_weights(rng, n, k, high=1.5), np.round(rng.uniform(0.3, 3, n), 1), edge=edge)


def generate_factor_m_step_cases(rng: Rng) -> Iterator[Case]:
    for X, k, edge in generate_factor_examples(rng):
        n = X.shape[1]
        yield Case(X, X @ draw_weights(rng, n, k, low=0.1, high=0.5), draw_covariance(rng, k) / 5, edge=edge)


TITLE = "Hierarchies, Mixtures and Factors"
DISTANCE_FUNCTIONS, DENSITY_FUNCTIONS = ("pairwiseDistances",), ("gaussianDensity",)
LINKAGE_FUNCTIONS = ("singleLinkage", "completeLinkage", "averageLinkage")
SINGLE_LINKAGE_PART = Part(
    2, "Single Linkage", 5, "singleLinkage", generate_cluster_pair_cases, "gap", needs=DISTANCE_FUNCTIONS, atol=1e-6
)
MERGE_HEIGHTS_PART = Part(
    5,
    "Agglomerative Merge Heights",
    10,
    "agglomerate",
    generate_agglomerate_cases,
    "labels, heights",
    "heights",
    needs=DISTANCE_FUNCTIONS + LINKAGE_FUNCTIONS,
    atol=1e-6,
)
MIXTURE_M_STEP_PART = Part(
    10,
    "Mixture M Step: Shares and Means",
    5,
    "mixtureMStep",
    generate_mixture_m_step_cases,
    "phi, mu, Sigma",
    "phi, mu",
    atol=1e-6,
)
PARTS = [
    Part(1, "Pairwise Distances", 5, "pairwiseDistances", generate_distance_cases, "D", atol=1e-6),
    SINGLE_LINKAGE_PART,
    SINGLE_LINKAGE_PART._replace(number=3, name="Complete Linkage", function="completeLinkage"),
    SINGLE_LINKAGE_PART._replace(number=4, name="Average Linkage", function="averageLinkage"),
    MERGE_HEIGHTS_PART,
    MERGE_HEIGHTS_PART._replace(
        number=6, name="Agglomerative Clusters", judged="labels", check=UpToRelabeling("labels")
    ),
    Part(7, "Gaussian Density", 10, "gaussianDensity", generate_density_cases, "p", rtol=2e-4, atol=1e-12),
    Part(
        8,
        "Mixture Log-Likelihood",
        5,
        "mixtureLogLikelihood",
        generate_mixture_cases,
        "L",
        needs=DENSITY_FUNCTIONS,
        rtol=5e-4,
    ),
    Part(
        9, "Mixture E Step", 10, "mixtureEStep", generate_mixture_e_step_cases, "W", needs=DENSITY_FUNCTIONS, atol=2e-4
    ),
    MIXTURE_M_STEP_PART,
    MIXTURE_M_STEP_PART._replace(number=11, name="Mixture M Step: Covariances", points=10, judged="Sigma"),
    Part(12, "Factor Analysis E Step", 10, "factorEStep", generate_factor_e_step_cases, "Ez, V", atol=2e-5),
    Part(13, "Factor Analysis M Step", 10, "factorMStep", generate_factor_m_step_cases, "Lambda, psi", atol=5e-5),
]

"""The parts of ex7 and their case generators."""

from collections.abc import Iterator

import numpy as np

from grader.course.authoring import Array, Case, Part, Rng, sizes
from grader.course.checks import UpToSign

from ..inputs import draw_weights

# The ranges of (m, n, K).
ASSIGNMENT_SIZE_RANGES = [((8, 12), (2, 2), (3, 5)), ((9, 14), (3, 6), (5, 8)), ((31, 36), (7, 12), (11, 16))]
PROJECTION_SIZE_RANGES = [((5, 12), (4, 7), (2, 3)), ((3, 6), (9, 14), (4, 8)), ((101, 130), (12, 20), (7, 11))]


def compute_squared_distances(X: Array, centroids: Array) -> Array:
    distances: Array = ((X[:, None] - centroids) ** 2).sum(axis=2)
    return distances


def build_assignment_case(rng: Rng, X: Array, centroids: Array, edge: str = "") -> Case:
    """Return a case without the rows of X that rounding errors could assign to either of two centroids."""
    closest_distance, second_distance = np.sort(compute_squared_distances(X, centroids))[:, :2].T
    is_unambiguous = second_distance - closest_distance > 1e-4 * second_distance
    return Case(rng.permutation(X[is_unambiguous]), centroids, edge=edge)


def build_boundary_points(X: Array, centroids: Array) -> Array:
    """For each row of X, return a point on each side of the boundary between its two closest centroids."""
    closest, second_closest = centroids[np.argsort(compute_squared_distances(X, centroids))[:, :2].T]
    normals, midpoints = second_closest - closest, (closest + second_closest) / 2
    boundary_offsets = np.sum((X - midpoints) * normals, axis=1) / np.sum(normals**2, axis=1)
    return np.vstack([X - (boundary_offsets + margin)[:, None] * normals for margin in (-0.002, 0.002)])


def draw_separated_points(rng: Rng, K: int, n: int) -> Array:
    """Draw K points, in random order, that are at least 1 apart in every coordinate."""
    return (rng.permuted(np.tile(2.0 * np.arange(K) - K, (n, 1)), axis=1).T + rng.uniform(0, 1, (K, n))).round(1)


def generate_assignment_cases(rng: Rng) -> Iterator[Case]:
    centroids = draw_separated_points(rng, 3, 2)
    X = centroids[rng.permutation([0, 1, 2, 2])] + draw_weights(rng, 4, 2, low=0.1, high=0.3)
    yield Case(X.round(1), centroids)
    # Random rows are rarely near a cluster boundary, and only there does a wrong distance change the result.
    for size_ranges, scale in zip(ASSIGNMENT_SIZE_RANGES, (1, 0.01, 0.3)):
        m, n, K = sizes(rng, *size_ranges)
        centroids = draw_separated_points(rng, K, n) * scale
        X = rng.uniform(-K, K, (m, n)) * scale
        centroid_neighbours = centroids + draw_weights(rng, K, n, low=0.1, high=0.3) * scale
        X = np.vstack([X, centroid_neighbours, build_boundary_points(X, centroids)]).round(6)
        yield build_assignment_case(rng, X, centroids)
    centroids = draw_separated_points(rng, 4, 3)
    yield Case(centroids[[3, 1, 0, 2, 1]], centroids, edge="an example lies exactly on a centroid")
    yield Case(centroids[rng.integers(1, 4, 1)] + 0.25, centroids, edge="there is only one example")
    yield Case(draw_weights(rng, 5, 3), centroids[:1], edge="there is only one centroid")
    yield build_assignment_case(
        rng, draw_weights(rng, 7, 1, high=3), draw_separated_points(rng, 3, 1), "there is only one feature"
    )
    # Each row is 1,100 to 2,900 from its closest centroid, so an initial minimum of 1e7 or more still passes.
    distant_centroids = rng.permutation([[-1, -1], [1, -1], [1, 1]]) * rng.uniform(4500, 6000, (3, 2)).round()
    X = distant_centroids[rng.permutation(6) % 3] + draw_weights(rng, 6, 2, low=800, high=2000).round()
    yield Case(X, distant_centroids, edge="the coordinates are in the thousands")


def draw_cluster_case(rng: Rng, cluster_sizes: list[int], n: int, edge: str = "") -> Case:
    """Draw clusters of `cluster_sizes`. The last one comes first in idx, so ordering them by appearance fails."""
    idx = np.repeat(np.arange(len(cluster_sizes)), cluster_sizes)
    idx = np.append(idx[-1], rng.permutation(idx[:-1]))
    return Case(draw_weights(rng, len(idx), n, high=9), idx, len(cluster_sizes), edge=edge)


def generate_centroid_cases(rng: Rng) -> Iterator[Case]:
    yield draw_cluster_case(rng, [2, 3], 3)
    for size_ranges in [((2, 2), (3, 5)), ((12, 20), (2, 3)), ((3, 9), (11, 16))]:
        n, K = sizes(rng, *size_ranges)
        yield draw_cluster_case(rng, (3 + rng.permutation(K)).tolist(), n)
    yield draw_cluster_case(rng, [3, 1, 4], 4, "a centroid has only one example")
    yield draw_cluster_case(rng, [2, 4, 3], 1, "there is only one feature")
    yield draw_cluster_case(rng, [5], 3, "there is only one centroid")


def draw_orthonormal_matrix(rng: Rng, n: int) -> Array:
    return np.linalg.qr(rng.normal(size=(n, n)))[0]


def draw_short_decimal_components(rng: Rng) -> Array:
    """Draw a 3 x 3 orthonormal matrix whose entries have at most two decimal places."""
    U: Array = rng.permutation([[0.36, 0.48, -0.8], [-0.8, 0.6, 0], [0.48, 0.64, 0.6]]) * rng.choice([-1, 1], 3)
    return U


def draw_centred_examples(rng: Rng, m: int, U: Array) -> Array:
    """Draw m centred examples whose principal components are U, with well-separated variances."""
    n = len(U)
    standard_deviations = rng.uniform(0.4, 0.7, n).cumsum()[::-1] * rng.uniform(1, 3)
    scores = np.linalg.qr(np.column_stack([np.ones(m), rng.normal(size=(m, n))]))[0][:, 1:]
    X: Array = (scores * standard_deviations * np.sqrt(m)) @ U.T
    return X


def generate_pca_cases(rng: Rng) -> Iterator[Case]:
    uncorrelated_columns = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    yield Case((uncorrelated_columns * (rng.integers(0, 3, 3) + [8, 5, 2])) @ draw_short_decimal_components(rng).T)
    for size_ranges in [((5, 12), (2, 2)), ((8, 20), (4, 6)), ((101, 130), (8, 14))]:
        m, n = sizes(rng, *size_ranges)
        yield Case(draw_centred_examples(rng, m, draw_orthonormal_matrix(rng, n)))
    # A diagonal covariance with its largest entry in the middle: a solver that does not sort leaves it in that order.
    yield Case(uncorrelated_columns * (rng.integers(0, 3, 3) + [2.0, 8, 5]))


def generate_projection_parameters(rng: Rng) -> Iterator[tuple[int, Array, int, str]]:
    """Yield m, U, K and the description of the edge case, which is empty for an ordinary case."""
    yield 4, draw_short_decimal_components(rng), 2, ""
    for size_ranges in PROJECTION_SIZE_RANGES:
        m, n, K = sizes(rng, *size_ranges)
        yield m, draw_orthonormal_matrix(rng, n), K, ""
    yield 6, draw_orthonormal_matrix(rng, 4), 1, "K is 1"
    yield 1, draw_orthonormal_matrix(rng, 5), 3, "there is only one example"


def generate_projection_cases(rng: Rng) -> Iterator[Case]:
    for m, U, K, edge in generate_projection_parameters(rng):
        yield Case(draw_weights(rng, m, len(U), high=6), U, K, edge=edge)


def generate_recovery_cases(rng: Rng) -> Iterator[Case]:
    for m, U, K, edge in generate_projection_parameters(rng):
        yield Case(draw_weights(rng, m, K, high=6), U, K, edge=edge)


TITLE = "K-Means Clustering and PCA"
PARTS = [
    Part(1, "Find Closest Centroids (k-Means)", 30, "findClosestCentroids", generate_assignment_cases, "idx"),
    Part(
        2, "Compute Centroid Means (k-Means)", 30, "computeCentroids", generate_centroid_cases, "centroids", atol=1e-5
    ),
    # S is compared first: a correct U may differ in sign from the reference's, and would be reported as the mismatch.
    Part(3, "PCA", 20, "pca", generate_pca_cases, "U, S", "S, U", rtol=1e-4, check=UpToSign("U")),
    Part(4, "Project Data (PCA)", 10, "projectData", generate_projection_cases, "Z", atol=1e-5),
    Part(5, "Recover Data (PCA)", 10, "recoverData", generate_recovery_cases, "X_rec", atol=1e-5),
]

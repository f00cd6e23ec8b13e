"""Synthetic: two small shapes to cluster, a mixture of three Gaussians, and pupils' marks in eight subjects."""

import numpy as np

from grader.course.authoring import Array, Rng


def generate_datasets(rng: Rng) -> dict[str, Array]:
    return {
        "two_arcs.csv": generate_two_arcs(rng),
        "bridged_blobs.csv": generate_bridged_blobs(rng),
        "three_gaussians.csv": generate_three_gaussians(rng),
        "school_marks.csv": generate_school_marks(rng),
    }


def generate_two_arcs(rng: Rng) -> Array:
    angles = np.linspace(0, np.pi, 20)
    arc = np.column_stack([np.cos(angles), np.sin(angles)])
    return (np.vstack([arc, [1, 0.45] - arc]) + rng.normal(0, 0.03, (40, 2))).round(3)


def generate_bridged_blobs(rng: Rng) -> Array:
    """Return two round clusters, a thin line of points between them, and one outlier."""
    clusters = [rng.normal([x, 0.25], 0.2, (16, 2)) for x in (-0.5, 1.5)]
    bridge = np.column_stack([np.linspace(-0.1, 1.1, 7), rng.normal(0.25, 0.03, 7)])
    return np.vstack([*clusters, bridge, [1.8, 1.1]]).round(3)


def generate_three_gaussians(rng: Rng) -> Array:
    components: list[tuple[list[float], list[list[float]], int]] = [
        ([0, 0], [[3, 1.6], [1.6, 1.1]], 150),
        ([0.5, 3], [[1.6, -0.3], [-0.3, 0.25]], 90),
        ([3, -1], [[0.3, 0], [0, 0.3]], 60),
    ]
    points = [
        rng.multivariate_normal(mean, Sigma, point_count, method="cholesky") for mean, Sigma, point_count in components
    ]
    return rng.permutation(np.vstack(points)).round(3)


def generate_school_marks(rng: Rng) -> Array:
    """Return marks that combine a verbal factor, a numerical factor and noise. The last subject is mostly noise."""
    loadings = np.array([[9, 8, 7, 3, 0, 1, 3, 1], [0, 1, 2, 6, 9, 8, 7, 1]])
    noise = rng.normal(0, [4, 5, 6, 5, 4, 5, 5, 9], (200, 8))
    marks: Array = 60 + rng.normal(size=(200, 2)) @ loadings + noise
    return marks.round().clip(0, 100)

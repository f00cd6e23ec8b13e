"""The parts, and the inputs that they are graded on."""

from collections.abc import Iterator

import numpy as np

from grader.course.authoring import Array, Case, Part, Rng, sizes
from grader.course.checks import FiniteDifferences, SameDistribution

from . import drivers
from .checks import check_dropout_gradient


def generate_knn_cases(rng: Rng) -> Iterator[Case]:
    # Random labels and an even k give many tied votes. Rows are not rounded, so that distances are not tied.
    for m, row_count, n, k in ((4, 3, 2, 1), (20, 30, 3, 4), (30, 40, 5, 7)):
        yield Case(rng.normal(size=(m, n)), rng.permutation(m) % 3, rng.normal(size=(row_count, n)), k)


def generate_affine_cases(rng: Rng) -> Iterator[Case]:
    for max_size in (4, 9):
        # With 2 rows, an `out` that is returned without a cache would unpack as `out, cache`.
        m, n, k = sizes(rng, (3, max_size), (2, max_size), (2, max_size))
        yield Case(*(rng.normal(size=shape).round(2) for shape in ((m, n), (n, k), k, (m, k))))


def compute_affine_loss(x: Array, w: Array, b: Array, dout: Array) -> float:
    return float(np.sum((x @ w + b) * dout))


def generate_dropout_forward_cases(rng: Rng) -> Iterator[Case]:
    value, seed = round(rng.uniform(3, 9), 1), int(rng.integers(10**6))
    yield Case((2, 5000), value, round(rng.uniform(0.7, 0.85), 2), seed)
    yield Case((5000, 2), -value, round(rng.uniform(0.15, 0.3), 2), seed)
    yield Case((10, 20), value, 0.3, seed, kwargs={"training": False}, edge="training is False")


def generate_dropout_backward_cases(rng: Rng) -> Iterator[Case]:
    for probability in (0.4, 0.7):
        x, dout = rng.normal(size=(2, 10, 12))
        yield Case(x, dout, probability, int(rng.integers(10**6)))


LIBRARIES = ("scipy", "sklearn")
TITLE = "Neighbours and Layers"
PARTS = [
    Part(
        1, "Distances", 20, "KNearestNeighbors", generate_knn_cases, returns="distances",
        driver=drivers.run_distances, atol=1e-5, forbid=LIBRARIES, max_loop_depth=0,
    ),
    Part(
        2, "Vote", 20, "KNearestNeighbors", generate_knn_cases, returns="labels",
        driver=drivers.run_predict, forbid=LIBRARIES,
    ),
    Part(
        3, "Affine Forward", 10, "affine_forward", generate_affine_cases, returns="out",
        driver=drivers.run_affine_forward, atol=1e-5,
    ),
    Part(
        4, "Affine Backward", 20, "affine_backward", generate_affine_cases, returns="dx, dw, db",
        driver=drivers.run_affine_backward, needs=("affine_forward",), atol=1e-5,
        check=tuple(FiniteDifferences(name, compute_affine_loss, i) for i, name in enumerate(["dx", "dw", "db"])),
    ),
    Part(
        5, "Dropout Forward", 15, "dropout_forward", generate_dropout_forward_cases, returns="out",
        driver=drivers.run_dropout_forward, check=SameDistribution("out"),
    ),
    Part(
        6, "Dropout Backward", 15, "dropout_backward", generate_dropout_backward_cases, returns="out, dx",
        driver=drivers.run_dropout_backward, needs=("dropout_forward",), check=check_dropout_gradient,
    ),
]  # fmt: skip

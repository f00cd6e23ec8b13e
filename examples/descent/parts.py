"""The parts, and the inputs that they are graded on."""

from collections.abc import Iterator

import numpy as np

from grader.course.authoring import Case, Part, Rng, sizes
from grader.course.checks import FiniteDifferences

from .drivers import run_descent
from .reference import compute_cost


def generate_file_cases(rng: Rng) -> Iterator[Case]:
    target_name, *feature_names = rng.permutation(["distance", "stops", "climb", "minutes"]).tolist()
    for names in (feature_names[:1], feature_names, feature_names[::-1]):
        yield Case("trips.csv", names, target_name)


def generate_model_cases(rng: Rng) -> Iterator[Case]:
    trips = np.loadtxt("trips.csv", delimiter=",", skiprows=1)
    for max_row_count in (4, 10, 40):
        m, n = sizes(rng, (3, max_row_count), (2, 3))
        rows = rng.permutation(trips)[:m]
        yield Case(rows[:, :n], rows[:, 3], rng.uniform(-1, 1, n).round(2), round(rng.uniform(3, 6), 1))


def generate_descent_cases(rng: Rng) -> Iterator[Case]:
    # The last case has many small steps, so that a loop that stops early fails on every seed.
    for n, alpha, num_iters in ((2, 0.3, 3), (3, 0.1, int(rng.integers(5, 12))), (2, 5e-7, 3000)):
        X, y, w = (rng.uniform(0.4, 0.8, shape).round(2) for shape in ((4, n), 4, n))
        yield Case(X, y, w, round(rng.uniform(0.3, 0.8), 2), alpha, num_iters)


TITLE = "Gradient Descent"
PARTS = [
    Part(1, "Loading", 15, "load_data", generate_file_cases, returns="X, y"),
    Part(2, "Cost", 20, "compute_cost", generate_model_cases, returns="J"),
    Part(
        3, "Gradient", 25, "compute_gradient", generate_model_cases, returns="dj_dw, dj_db", atol=1e-4,
        check=(FiniteDifferences("dj_dw", compute_cost, 2), FiniteDifferences("dj_db", compute_cost, 3)),
    ),
    Part(
        4, "Descent", 40, "gradient_descent", generate_descent_cases, returns="w, b, J_history, callers_w",
        driver=run_descent, atol=1e-6,
    ),
]  # fmt: skip

"""The parts, and the inputs that they are graded on."""

from collections.abc import Iterator

import numpy as np

from grader.course.authoring import Case, Part, Rng

from .drivers import run_bisect, run_rk4_step


def generate_bisect_cases(rng: Rng) -> Iterator[Case]:
    c, low, high = rng.uniform([3, -2, 3], [9, 1, 6]).round(2).tolist()  # The root is between 1.2 and 2.
    yield Case(0.01, c, low, high)
    yield Case(3.0, -c, -high, -low)
    yield Case(-3.0, c, low, high, edge="f is decreasing")
    yield Case(0.001, c, high, high + 1, raises=ValueError, edge="f is positive at both ends")
    yield Case(3.0, c, low - 1, low, raises=ValueError, edge="f is negative at both ends")


def generate_rk4_cases(rng: Rng) -> Iterator[Case]:
    for n in (2, 3, 6):
        t, h = rng.uniform([0.2, 0.3], [3, 0.8]).round(2).tolist()
        yield Case(rng.normal(size=(n, n)).round(1), t, rng.normal(size=n).round(1), h)


def generate_solve_cases(rng: Rng) -> Iterator[Case]:
    for n in (2, 8, 4):
        A = rng.integers(1, 4, (n, n)) + 4 * n * np.eye(n, dtype=int)  # A dominant diagonal keeps A well conditioned.
        b = rng.integers(1, 30, n)
        yield Case(A / 100, b / 10)
    yield Case(A, b, edge="A and b hold integers")
    yield Case(np.triu(A)[::-1] / 10, b / 10, edge="rows must be swapped")
    yield Case(-np.triu(A)[::-1] / 10 - 1e-20, b / 10, edge="rows must be swapped")
    yield Case(A[[0, 1, 2, 0]] / 10, b / 10, raises=ValueError, edge="A is singular")


TITLE = "Numerical Methods"
PARTS = [
    Part(1, "Bisection", 30, "bisect", generate_bisect_cases, returns="root", driver=run_bisect, rtol=0, atol=1e-8),
    Part(2, "Runge-Kutta Step", 30, "rk4_step", generate_rk4_cases, returns="y_next", driver=run_rk4_step, atol=1e-5),
    Part(3, "Elimination", 40, "solve", generate_solve_cases, returns="x", atol=1e-5, forbid=("numpy.linalg", "scipy")),
]

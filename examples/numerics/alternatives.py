"""Correct answers in other styles."""

import math
from typing import Any

import numpy as np


def bisect(f: Any, a: float, b: float, tolerance: float = 1e-6) -> float:
    if np.sign(f(a)) == np.sign(f(b)):
        raise ValueError
    for _ in range(math.ceil(math.log2((b - a) / tolerance))):
        c = a + (b - a) / 2
        a, b = (c, b) if np.sign(f(c)) == np.sign(f(a)) else (a, c)
    return (a + b) / 2


def rk4_step(f: Any, t: float, y: Any, h: float) -> Any:
    slopes = [f(t, y)]
    for fraction in (0.5, 0.5, 1):
        slopes.append(f(t + fraction * h, y + fraction * h * slopes[-1]))
    y += h * np.average(slopes, axis=0, weights=[1, 2, 2, 1])
    return y


def solve(A: Any, b: Any) -> Any:
    rows = [[*map(float, row), float(value)] for row, value in zip(A, b)]
    for k in range(len(rows)):
        rows[k:] = sorted(rows[k:], key=lambda row: -abs(row[k]))
        if abs(rows[k][k]) < 1e-12:
            raise np.linalg.LinAlgError("singular matrix")  # A subclass of ValueError, which `forbid` allows.
        pivot_row = [value / rows[k][k] for value in rows[k]]
        rows = [[value - row[k] * pivot for value, pivot in zip(row, pivot_row)] for row in rows]
        rows[k] = pivot_row
    return [row[-1] for row in rows]

"""Each driver builds a function from a case's numbers, and passes it to the student's solver."""

from typing import Any

import numpy as np


def run_bisect(solution: Any, a: float, c: float, low: float, high: float) -> Any:
    return solution.bisect(lambda x: a * (x**3 + x - c), low, high, tolerance=1e-10)


def run_rk4_step(solution: Any, A: np.ndarray, t: float, y: np.ndarray, h: float) -> Any:
    return solution.rk4_step(lambda t, y: A @ np.sin(y) + np.sin(3 * t), t, y, h)

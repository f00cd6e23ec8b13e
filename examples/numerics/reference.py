"""The reference solutions."""

from collections.abc import Callable

import numpy as np


def bisect(f: Callable[[float], float], low: float, high: float, tolerance: float = 1e-6) -> float:
    """Return a number within `tolerance` of a root of the continuous function f, where low < root < high.

    Raise ValueError if f(low) and f(high) have the same sign.
    """
    if f(low) * f(high) > 0:
        raise ValueError("f(low) and f(high) have the same sign")
    while high - low > tolerance:
        middle = (low + high) / 2
        if f(low) * f(middle) <= 0:
            high = middle
        else:
            low = middle
    return low


def rk4_step(f: Callable[[float, np.ndarray], np.ndarray], t: float, y: np.ndarray, h: float) -> np.ndarray:
    """Return the state at time t + h after one classical Runge-Kutta step of y' = f(t, y). y has shape (n,)."""
    k1 = f(t, y)
    k2 = f(t + h / 2, y + h / 2 * k1)
    k3 = f(t + h / 2, y + h / 2 * k2)
    k4 = f(t + h, y + h * k3)
    return y + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)


def solve(A: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return the x with A @ x = b, by Gaussian elimination with partial pivoting.

    A has shape (n, n), and b has shape (n,). Both may hold integers.
    Raise ValueError if A is singular, which means that a pivot's magnitude is below 1e-12.
    """
    n = len(b)
    M = np.column_stack([A, b]).astype(float)
    for k in range(n):
        pivot_index = k + int(np.argmax(np.abs(M[k:, k])))
        M[[k, pivot_index]] = M[[pivot_index, k]]
        if abs(M[k, k]) < 1e-12:
            raise ValueError("A is singular")
        M[k + 1 :] -= np.outer(M[k + 1 :, k] / M[k, k], M[k])
    x = np.zeros(n)
    for k in reversed(range(n)):
        x[k] = (M[k, n] - M[k, :n] @ x) / M[k, k]
    return x

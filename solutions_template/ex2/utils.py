"""Helpers provided for ex2. None of the graded functions needs them."""

import numpy as np


def mapFeature(X1: np.ndarray | float, X2: np.ndarray | float, degree: int = 6) -> np.ndarray:
    """Expand two features a and b into all their products up to `degree`: 1, a, b, a^2, ab, b^2, a^3 and so on.

    Two vectors of m values give a matrix of m rows, with the ones in front. Two numbers give one such row, flat.
    """
    a, b = np.asarray(X1, dtype=float), np.asarray(X2, dtype=float)
    products = [a ** (total - j) * b**j for total in range(degree + 1) for j in range(total + 1)]
    return np.column_stack(products) if a.ndim else np.array(products)

"""The reference solutions."""

from typing import Any, Self

import numpy as np


class KNearestNeighbors:
    """A classifier that takes a vote among the k nearest training rows."""

    def __init__(self, k: int) -> None:
        # PROVIDED
        self.k = k

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Store the rows X, of shape (m, n), and their labels y, which are integers from 0. Return self."""
        self.X_train, self.y_train = X, y
        return self

    def compute_distances(self, X: np.ndarray) -> np.ndarray:
        """Return the Euclidean distance from each row of X to each training row, in shape (len(X), m)."""
        return np.sqrt(np.sum((X[:, None] - self.X_train) ** 2, axis=2))

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return the most common label among each row's k nearest training rows. The smallest label wins a tie."""
        nearest_indices = np.argsort(self.compute_distances(X), axis=1)[:, : self.k]
        return np.array([np.bincount(labels).argmax() for labels in self.y_train[nearest_indices]])


def affine_forward(x: np.ndarray, w: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, Any]:
    """Return x @ w + b, and a cache for `affine_backward`. The shapes are (m, n), (n, k) and (k,)."""
    return x @ w + b, (x, w)


def affine_backward(dout: np.ndarray, cache: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return dx, dw and db, in the shapes of x, w and b. dout has shape (m, k)."""
    x, w = cache
    return dout @ w.T, x.T @ dout, dout.sum(axis=0)


def dropout_forward(
    x: np.ndarray, keep_probability: float, rng: np.random.Generator, *, training: bool = True
) -> tuple[np.ndarray, Any]:
    """Return the output, and a cache for `dropout_backward`.

    In training, keep each element independently with `keep_probability`, and divide it by that probability. Set the
    others to 0. Outside training, the output equals x, and the cache is not used.
    """
    if not training:
        return x, None
    mask = (rng.random(x.shape) < keep_probability) / keep_probability
    return x * mask, mask


def dropout_backward(dout: np.ndarray, cache: Any) -> Any:
    """Return dx for the forward pass, in training, that returned `cache`."""
    return dout * cache

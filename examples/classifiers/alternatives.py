"""Correct answers in other styles, with other caches and other random draws."""

from collections import Counter
from typing import Any, Self

import numpy as np


class KNearestNeighbors:
    def __init__(self, k: int) -> None:
        self.neighbor_count = k

    def fit(self, X: Any, y: Any) -> Self:
        self.rows, self.labels = X, y
        return self

    def compute_distances(self, X: Any) -> Any:
        return np.sqrt((X**2).sum(1, keepdims=True) - 2 * X @ self.rows.T + (self.rows**2).sum(1))

    def predict(self, X: Any) -> Any:
        return [self._vote(distances) for distances in self.compute_distances(X)]

    def _vote(self, distances: Any) -> Any:
        counts = Counter(self.labels[distances.argsort()[: self.neighbor_count]])
        return max(sorted(counts), key=counts.__getitem__)


def affine_forward(x: Any, w: Any, b: Any) -> Any:
    return np.einsum("mn,nk->mk", x, w) + b, lambda dout: (dout.dot(w.T), x.T.dot(dout), sum(dout))


def affine_backward(dout: Any, cache: Any) -> Any:
    return cache(dout)


def dropout_forward(x: Any, keep_probability: float, rng: Any, *, training: bool = True) -> Any:
    is_kept = rng.binomial(1, keep_probability, x.shape) == 1
    out = np.where(is_kept, x / keep_probability, 0) if training else x.copy()
    return out, {"is_kept": is_kept, "probability": keep_probability}


def dropout_backward(dout: Any, cache: Any) -> Any:
    return np.where(cache["is_kept"], dout / cache["probability"], 0)

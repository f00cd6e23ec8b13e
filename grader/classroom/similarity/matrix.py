"""A sparse matrix of weighted features, whose row products give the similarity of two submissions."""

import numpy as np
from scipy import sparse

from grader.course.authoring import Array

MAX_FEATURE_FREQUENCY = 200  # A feature in this many rows has weight 0, which also keeps the products sparse.
SMOOTHING_WEIGHT = 15  # Added to the denominator, so that a match of only one or two statements scores low.


class FeatureMatrix:
    """One row per submission and one column per distinct feature key."""

    def __init__(self, keys_by_row: list[Array]) -> None:
        self._keys, frequencies = np.unique(np.concatenate(keys_by_row), return_counts=True)
        # Inverse document frequency: equal for features in one row and in two, and 0 from about half of the rows.
        cutoff_frequency = min(len(keys_by_row) / 2 + 2, MAX_FEATURE_FREQUENCY)
        self._weights = np.log(cutoff_frequency / np.maximum(frequencies, 2)).clip(0)

        is_shared = (frequencies > 1) & (self._weights > 0)  # Other columns add nothing to a product of two rows.
        self._row_weights = np.zeros(len(keys_by_row))
        columns_by_row = []
        for row_index, keys in enumerate(keys_by_row):
            columns = np.searchsorted(self._keys, keys).astype(np.int32)
            self._row_weights[row_index] = self._weights[columns].sum()
            columns_by_row.append(columns[is_shared[columns]])
        column_indices = np.concatenate(columns_by_row)
        row_offsets = np.cumsum([0, *map(len, columns_by_row)])
        # With square roots as entries, the product of two rows is the total weight of their common features.
        self._matrix = sparse.csr_matrix(
            (np.sqrt(self._weights)[column_indices], column_indices, row_offsets),
            shape=(len(keys_by_row), len(self._keys)),
        )
        self._transposed_matrix = self._matrix.T.tocsr()

    def compute_similarities(self, rows: slice) -> Array:
        """Return the similarity, from 0 to 1, of each of `rows` to every row."""
        shared_weights = (self._matrix[rows] @ self._transposed_matrix).toarray()
        mean_weights = np.sqrt(np.outer(self._row_weights[rows], self._row_weights))
        similarities: Array = shared_weights / (mean_weights + SMOOTHING_WEIGHT)
        return similarities

    def get_weights(self, keys: Array) -> Array:
        """Return the weight of each of `keys`, or 0 for a key that no row has."""
        weights = np.zeros(len(keys))
        columns = np.searchsorted(self._keys, keys)
        is_present = columns < np.searchsorted(self._keys, keys, side="right")
        weights[is_present] = self._weights[columns[is_present]]
        return weights

import numpy as np

from localWeights import localWeights


def localRegression(queries: np.ndarray, X: np.ndarray, y: np.ndarray, tau: float) -> np.ndarray:
    """Predict at each query point with a separate linear fit: locally weighted regression.

    For each query, let W be the diagonal matrix of its localWeights. Find the theta for which

        (X^T W X) theta = X^T W y

    and predict query . theta. The matrix on the left is always invertible. np.linalg.solve solves such a system.

    Parameters
    ----------
    queries : shape (k, n)
        One point per row, and the first column is already all ones. k can be 1.
    X : shape (m, n)
        One example per row, and the first column is already all ones.
    y : shape (m,)
    tau : a number above 0

    Returns
    -------
    predictions : shape (k,)
    """
    # YOUR CODE HERE
    raise NotImplementedError

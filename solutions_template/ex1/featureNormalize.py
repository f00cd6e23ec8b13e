import numpy as np


def featureNormalize(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Shift and scale each feature to have mean 0 and standard deviation 1.

        X_norm_ij = (X_ij - mu_j) / sigma_j

    The standard deviation may use the divisor m or m - 1, so long as the sigma that you return is the one you used.

    Parameters
    ----------
    X : shape (m, n), floats
        One example per row, with no column of ones. No column is constant. n can be 1, or more than m.

    Returns
    -------
    X_norm : shape (m, n)
    mu : shape (n,)
        The mean of each column of X.
    sigma : shape (n,)
        The standard deviation of each column of X.
    """
    # YOUR CODE HERE
    raise NotImplementedError

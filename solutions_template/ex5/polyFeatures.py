import numpy as np


def polyFeatures(X: np.ndarray, p: int) -> np.ndarray:
    """Turn one feature into p of them: its powers from 1 to p.

    Parameters
    ----------
    X : shape (m,) or (m, 1)
        One value per example. It is enough to handle one of the two shapes; X.ravel() makes both flat.
    p : an integer, 1 or more

    Returns
    -------
    X_poly : shape (m, p)
        Row i is x_i, x_i^2, ..., x_i^p. There is no column of ones, and no scaling.

    >>> polyFeatures(np.array([2.0, -3.0]), 3).tolist()
    [[2.0, 4.0, 8.0], [-3.0, 9.0, -27.0]]
    """
    # YOUR CODE HERE
    raise NotImplementedError

import numpy as np


def softmax(Z: np.ndarray) -> np.ndarray:
    """Turn each row of scores into probabilities that add up to 1.

        P_ik = e^(Z_ik) / (sum over j of e^(Z_ij))

    Scores can range from -2000 to 2000, and one row can be far from another. e^2000 overflows, and e^-2000
    underflows to 0. To avoid both, note that subtracting one number from a whole row does not change its probabilities.

    Parameters
    ----------
    Z : shape (m, K)
        One row per example, one column per class.

    Returns
    -------
    P : shape (m, K)

    >>> softmax(np.array([[0.0, 1.0], [1000.0, 1000.0]])).round(2).tolist()
    [[0.27, 0.73], [0.5, 0.5]]
    """
    # YOUR CODE HERE
    raise NotImplementedError

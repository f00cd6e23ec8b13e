import numpy as np


def predictOneVsAll(all_theta: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Give each example the class whose classifier finds it most probable.

    The most probable class wins, even if several probabilities are above 0.5, or none is. There are no ties.

    Parameters
    ----------
    all_theta : shape (K, n + 1)
        Row c is the classifier for class c, with its intercept first.
    X : shape (m, n)
        One example per row, WITHOUT a column of ones. m can be 1.

    Returns
    -------
    p : shape (m,)
        Classes from 0 to K - 1.

    >>> predictOneVsAll(np.array([[1.0, -1.0], [-1.0, 1.0]]), np.array([[0.0], [3.0]])).tolist()
    [0, 1]
    """
    # YOUR CODE HERE
    raise NotImplementedError

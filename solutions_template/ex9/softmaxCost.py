import numpy as np

from softmax import softmax


def softmaxCost(Theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    """Compute the cost of softmax regression, and its gradient.

        P       = softmax of the scores, where example i scores x_i . Theta[k] for class k
        Y_ik    = 1 if y_i is k, and 0 otherwise
        J       = -(1/m) * sum over i and k of Y_ik * log(P_ik)
        grad_kj = (1/m) * sum over i of (P_ik - Y_ik) * X_ij

    The two are scored separately, so you can return zeros for grad while you work on J.

    Parameters
    ----------
    Theta : shape (K, n)
        One row of parameters per class.
    X : shape (m, n)
        One example per row, and the first column is already all ones.
    y : shape (m,)
        Integers from 0 to K - 1. Some classes may have no example.

    Returns
    -------
    J : a number
    grad : shape (K, n)
    """
    # YOUR CODE HERE
    raise NotImplementedError

import numpy as np

import utils
from linearRegCostFunction import linearRegCostFunction


def learningCurve(
    X: np.ndarray, y: np.ndarray, Xval: np.ndarray, yval: np.ndarray, lambda_: float = 0.0
) -> tuple[np.ndarray, np.ndarray]:
    """Measure how the errors change as the training set grows.

    For each size from 1 to m, fit theta with the penalty lambda_ to that many leading rows of X and y. Then
    measure its error on those same rows, and on the whole validation set. An error is the cost with no penalty: half
    of the mean squared residual.

    To fit theta to some rows A and their targets b, call utils.trainLinearReg(linearRegCostFunction, A, b, lambda_).

    Parameters
    ----------
    X : shape (m, n)
        The training examples, with the column of ones already in front.
    y : shape (m,)
    Xval : shape (k, n)
        The validation examples, also with their ones. k can be more or less than m.
    yval : shape (k,)
    lambda_ : a number

    Returns
    -------
    error_train, error_val : each of shape (m,)
        Index 0 is for one training example, and index m - 1 for all of them.
    """
    # YOUR CODE HERE
    raise NotImplementedError

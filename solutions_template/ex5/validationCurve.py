import numpy as np

import utils
from linearRegCostFunction import linearRegCostFunction


def validationCurve(
    X: np.ndarray, y: np.ndarray, Xval: np.ndarray, yval: np.ndarray
) -> tuple[list[float], np.ndarray, np.ndarray]:
    """Measure how the errors change as the penalty grows.

    For each lambda_ in lambda_vec, fit theta to the whole training set with that penalty. Then measure its error on the
    training set and on the validation set. An error is the cost with no penalty: half of the mean squared residual.

    To fit theta, call utils.trainLinearReg(linearRegCostFunction, X, y, lambda_).

    Parameters
    ----------
    X : shape (m, n)
        The training examples, with the column of ones already in front.
    y : shape (m,)
    Xval : shape (k, n)
        The validation examples, also with their ones. k can be more or less than m.
    yval : shape (k,)

    Returns
    -------
    lambda_vec : the ten values below, in that order
    error_train, error_val : each of shape (10,)
        Index i is for lambda_vec[i].
    """
    lambda_vec = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
    # YOUR CODE HERE
    raise NotImplementedError

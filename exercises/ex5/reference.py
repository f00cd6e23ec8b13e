"""The reference solutions to ex5. The stubs take their signatures and docstrings from here."""

import numpy as np

from . import utils


def linearRegCostFunction(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, lambda_: float = 0.0
) -> tuple[float, np.ndarray]:
    """Compute the cost of linear regression with a penalty on large weights, and its gradient.

        h_i    = x_i . theta, where x_i is row i of X
        J      = 1/(2m) * sum over i of (h_i - y_i)^2  +  lambda_/(2m) * sum over j >= 1 of theta_j^2
        grad_j = (1/m) * sum over i of (h_i - y_i) * X_ij  +  (lambda_/m) * theta_j

    The intercept, theta[0], is not penalised: grad[0] has no lambda_ term. J and grad are scored separately, so you
    can return zeros for grad while you work on J.

    Parameters
    ----------
    X : shape (m, n)
        One example per row, with the column of ones already in front. m can be smaller than n, and can be 1.
    y : shape (m,)
    theta : shape (n,)
    lambda_ : a number
        The strength of the penalty. It can be 0.

    Returns
    -------
    J : a number
    grad : shape (n,)
    """
    m = y.size
    errors = X @ theta - y
    J = np.sum(errors**2) / (2 * m) + lambda_ / (2 * m) * np.sum(theta[1:] ** 2)
    grad = X.T @ errors / m
    grad[1:] += lambda_ / m * theta[1:]
    return J, grad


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
    m = y.size
    error_train = np.zeros(m)
    error_val = np.zeros(m)
    for i in range(1, m + 1):
        theta = utils.trainLinearReg(linearRegCostFunction, X[:i], y[:i], lambda_)
        error_train[i - 1] = linearRegCostFunction(X[:i], y[:i], theta, 0)[0]
        error_val[i - 1] = linearRegCostFunction(Xval, yval, theta, 0)[0]
    return error_train, error_val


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
    X_poly = np.reshape(X, (-1, 1)) ** np.arange(1, p + 1)
    return X_poly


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
    error_train = np.zeros(len(lambda_vec))
    error_val = np.zeros(len(lambda_vec))
    for i, lambda_ in enumerate(lambda_vec):
        theta = utils.trainLinearReg(linearRegCostFunction, X, y, lambda_)
        error_train[i] = linearRegCostFunction(X, y, theta, 0)[0]
        error_val[i] = linearRegCostFunction(Xval, yval, theta, 0)[0]
    return lambda_vec, error_train, error_val

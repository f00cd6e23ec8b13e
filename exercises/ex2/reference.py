"""The reference solutions to ex2. The stubs take their signatures and docstrings from here."""

import numpy as np


def sigmoid(z: np.ndarray | float) -> np.ndarray:
    """Apply the sigmoid function element-wise, which maps every entry of z into the range from 0 to 1.

        g(z) = 1 / (1 + e^(-z))

    Parameters
    ----------
    z : a number, or an array of any shape
        It may hold integers. Entries can range from -500 to 500.

    Returns
    -------
    g : floats in the shape of z

    >>> float(sigmoid(0))
    0.5
    """
    g: np.ndarray = 1 / (1 + np.exp(-np.asarray(z)))
    return g


def costFunction(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    """Compute the cost of logistic regression, and its gradient.

        h_i    = sigmoid(x_i . theta), where x_i is row i of X
        J      = -(1/m) * sum over i of [y_i * log(h_i) + (1 - y_i) * log(1 - h_i)]
        grad_j = (1/m) * sum over i of (h_i - y_i) * X_ij

    The two are scored separately, so you can return zeros for grad while you work on J.

    Parameters
    ----------
    theta : shape (n,)
    X : shape (m, n)
        One example per row, with the column of ones already in front. m can be smaller than n.
    y : shape (m,)
        Each label is 0.0 or 1.0. They can all be the same.

    Returns
    -------
    J : a number
    grad : shape (n,)
    """
    m = y.size
    h = sigmoid(X @ theta)
    J = -(y @ np.log(h) + (1 - y) @ np.log(1 - h)) / m
    grad = X.T @ (h - y) / m
    return J, grad


def predict(theta: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Label each example 1 if its probability is 0.5 or more, and 0 otherwise.

    The probability of example i is sigmoid(x_i . theta). A probability of exactly 0.5 gets the label 1.

    Parameters
    ----------
    theta : shape (n,)
    X : shape (m, n)
        One example per row, with the column of ones already in front.

    Returns
    -------
    p : shape (m,)
        The labels, as integers, floats or booleans.
    """
    p = sigmoid(X @ theta) >= 0.5
    return p.astype(int)


def costFunctionReg(theta: np.ndarray, X: np.ndarray, y: np.ndarray, lambda_: float) -> tuple[float, np.ndarray]:
    """Compute the cost and gradient of costFunction, with a penalty on large weights.

        J      = the unregularized cost + lambda_ / (2m) * sum over j >= 1 of theta_j^2
        grad_j = the unregularized grad_j + (lambda_ / m) * theta_j, for j >= 1

    The intercept, theta[0], is not penalised: grad[0] is the same as without a penalty.

    Parameters
    ----------
    theta : shape (n,)
    X : shape (m, n)
        One example per row, with the column of ones already in front.
    y : shape (m,)
        Each label is 0.0 or 1.0.
    lambda_ : a number
        The strength of the penalty. It can be 0.

    Returns
    -------
    J : a number
    grad : shape (n,)
    """
    m = y.size
    h = sigmoid(X @ theta)
    penalty = lambda_ / (2 * m) * np.sum(theta[1:] ** 2)
    J = -(y @ np.log(h) + (1 - y) @ np.log(1 - h)) / m + penalty
    grad = X.T @ (h - y) / m
    grad[1:] += lambda_ / m * theta[1:]
    return J, grad

"""The reference solutions to ex1. The stubs take their signatures and docstrings from here."""

import numpy as np


def warmUpExercise() -> np.ndarray:
    """Return the 5 x 5 identity matrix: ones on the diagonal, and zeros everywhere else.

    NumPy has a function that builds it. This part is here for you to try out editing a file and grading it.

    Returns
    -------
    A : shape (5, 5)
    """
    A = np.eye(5)
    return A


def computeCost(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """Measure how badly a straight line fits the examples.

        h_i = theta_0 + theta_1 * x_i, the line's prediction for example i
        J   = 1/(2m) * sum over i of (h_i - y_i)^2

    Parameters
    ----------
    X : shape (m, 2)
        One example per row. Column 0 is all ones, and column 1 holds the feature x.
    y : shape (m,)
        The values to predict.
    theta : shape (2,)
        The line's intercept and slope.

    Returns
    -------
    J : a number

    >>> float(computeCost(np.array([[1.0, 1.0], [1.0, 2.0]]), np.array([1.0, 5.0]), np.array([0.0, 1.0])))
    2.25
    """
    m = y.size
    errors = X @ theta - y
    J: float = np.sum(errors**2) / (2 * m)
    return J


def gradientDescent(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, alpha: float, num_iters: int
) -> tuple[np.ndarray, list[float]]:
    """Fit a straight line by taking exactly num_iters steps of gradient descent on its cost.

    One step is, for j = 0 and j = 1:

        theta_j := theta_j - (alpha / m) * sum over i of (h_i - y_i) * X_ij

    Here h_i is the prediction for example i, as in computeCost(X, y, theta). The update is simultaneous: both new
    entries come from the predictions of the old theta.

    Parameters
    ----------
    X : shape (m, 2)
        One example per row. Column 0 is all ones, and column 1 holds the feature.
    y : shape (m,)
    theta : shape (2,), floats
        The initial value. Do not modify the caller's array.
    alpha : a number
        The learning rate.
    num_iters : an integer, 1 or more

    Returns
    -------
    theta : shape (2,)
        The value after the last step.
    J_history : a list or array of num_iters numbers
        One cost per step, taken just after the step. Taking every one just before its step is accepted too.
    """
    m = y.size
    J_history = []
    for _ in range(num_iters):
        errors = X @ theta - y
        theta = theta - alpha / m * (X.T @ errors)
        J_history.append(computeCost(X, y, theta))
    return theta, J_history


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
    mu = X.mean(axis=0)
    sigma = X.std(axis=0)
    X_norm = (X - mu) / sigma
    return X_norm, mu, sigma


def computeCostMulti(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """Compute the cost of linear regression with any number of features.

        h_i = x_i . theta, where x_i is row i of X
        J   = 1/(2m) * sum over i of (h_i - y_i)^2

    Parameters
    ----------
    X : shape (m, n)
        One example per row, with the column of ones already in front. n is 2 or more, and can be more than m.
    y : shape (m,)
    theta : shape (n,)

    Returns
    -------
    J : a number
    """
    m = y.size
    errors = X @ theta - y
    J: float = np.sum(errors**2) / (2 * m)
    return J


def gradientDescentMulti(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, alpha: float, num_iters: int
) -> tuple[np.ndarray, list[float]]:
    """Take exactly num_iters steps of gradient descent, with any number of features.

    One step is, for every j at once, with h_i = x_i . theta from the old theta:

        theta_j := theta_j - (alpha / m) * sum over i of (h_i - y_i) * X_ij

    Parameters
    ----------
    X : shape (m, n)
        One example per row, with the column of ones already in front. n is 2 or more, and can be more than m.
    y : shape (m,)
    theta : shape (n,), floats
        The initial value. Do not modify the caller's array.
    alpha : a number
    num_iters : an integer, 1 or more

    Returns
    -------
    theta : shape (n,)
    J_history : a list or array of num_iters numbers
        One cost from computeCostMulti per step: all taken just after their steps, or all just before.
    """
    m = y.size
    J_history = []
    for _ in range(num_iters):
        errors = X @ theta - y
        theta = theta - alpha / m * (X.T @ errors)
        J_history.append(computeCostMulti(X, y, theta))
    return theta, J_history


def normalEqn(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Find the theta of lowest cost directly, from the normal equations.

        (X^T X) theta = X^T y

    X^T is the transpose of X, and the products are matrix products. np.linalg can solve and invert.

    Parameters
    ----------
    X : shape (m, n)
        One example per row, with the column of ones already in front. m is more than n, and X^T X has an inverse.
    y : shape (m,)

    Returns
    -------
    theta : shape (n,)
    """
    theta = np.linalg.solve(X.T @ X, X.T @ y)
    return theta

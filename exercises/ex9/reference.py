"""Reference solutions for ex9. The stubs are generated from these signatures and docstrings."""

import numpy as np


def rSquared(y: np.ndarray, predictions: np.ndarray) -> float:
    """Measure how much of the variation in y the predictions explain.

        residual = sum over i of (y_i - predictions_i)^2
        total    = sum over i of (y_i - the mean of y)^2
        r2       = 1 - residual / total

    A perfect fit scores 1, and always predicting the mean scores 0. Anything worse scores below 0.

    Parameters
    ----------
    y : shape (m,)
        The true values. They are never all the same.
    predictions : shape (m,)
        They can come from any model, not only a least-squares fit.

    Returns
    -------
    r2 : a number

    >>> float(rSquared(np.array([1.0, 3.0, 5.0]), np.array([2.0, 3.0, 4.0])))
    0.75
    """
    residual = np.sum((y - predictions) ** 2)
    total = np.sum((y - y.mean()) ** 2)
    r2: float = 1 - residual / total
    return r2


def lmsEpoch(theta: np.ndarray, X: np.ndarray, y: np.ndarray, alpha: float, order: np.ndarray) -> np.ndarray:
    """Run one epoch of stochastic gradient descent for linear regression: the least mean squares (LMS) rule.

    Visit the examples order[0], order[1], ... in turn. At example i, whose features x_i are row i of X:

        theta := theta + alpha * (y_i - x_i . theta) * x_i

    Each update starts from the result of the one before. Nothing is divided by m.

    Parameters
    ----------
    theta : shape (n,)
        The initial parameters.
    X : shape (m, n)
        One example per row, and the first column is already all ones.
    y : shape (m,)
    alpha : a number
        The learning rate.
    order : shape (m,)
        The integers 0 to m - 1, already shuffled.

    Returns
    -------
    theta : shape (n,)
        The parameters after the last update.
    """
    for i in order:
        error = y[i] - X[i] @ theta
        theta = theta + alpha * error * X[i]
    return theta


def localWeights(query: np.ndarray, X: np.ndarray, tau: float) -> np.ndarray:
    """Weight each example by how close it is to the query point.

        w_i = exp(-||x_i - query||^2 / (2 * tau^2))

    ||v||^2 is the sum of the squares of v's entries. The weights need not add up to 1.

    Parameters
    ----------
    query : shape (n,)
        A point in the same format as a row of X, with a leading 1.
    X : shape (m, n)
        One example per row, and the first column is already all ones.
    tau : a number above 0
        The bandwidth: roughly the distance within which an example has a significant weight.

    Returns
    -------
    w : shape (m,)

    >>> localWeights(np.array([1.0, 3.0]), np.array([[1.0, 3.0], [1.0, 5.0]]), 2.0).round(2).tolist()
    [1.0, 0.61]
    """
    squared_distances = np.sum((X - query) ** 2, axis=1)
    w: np.ndarray = np.exp(-squared_distances / (2 * tau**2))
    return w


def localRegression(queries: np.ndarray, X: np.ndarray, y: np.ndarray, tau: float) -> np.ndarray:
    """Predict at each query point with a separate linear fit: locally weighted regression.

    For each query, let W be the diagonal matrix of its localWeights. Find the theta for which

        (X^T W X) theta = X^T W y

    and predict query . theta. The matrix on the left is always invertible. np.linalg.solve solves such a system.

    Parameters
    ----------
    queries : shape (k, n)
        One point per row, and the first column is already all ones. k can be 1.
    X : shape (m, n)
        One example per row, and the first column is already all ones.
    y : shape (m,)
    tau : a number above 0

    Returns
    -------
    predictions : shape (k,)
    """
    predictions = []
    for query in queries:
        w = localWeights(query, X, tau)
        theta = np.linalg.solve((X.T * w) @ X, (X.T * w) @ y)
        predictions.append(query @ theta)
    return np.array(predictions)


def logisticHessian(theta: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Compute the Hessian of the cost of logistic regression: the matrix of its second derivatives.

        h_i  = 1 / (1 + e^(-x_i . theta))
        H_jk = (1/m) * sum over i of h_i * (1 - h_i) * X_ij * X_ik

    The second derivatives do not depend on the labels, so there is no y.

    Parameters
    ----------
    theta : shape (n,)
    X : shape (m, n)
        One example per row, and the first column is already all ones. m can be smaller than n.

    Returns
    -------
    H : shape (n, n)
    """
    m = len(X)
    h = 1 / (1 + np.exp(-X @ theta))
    sigmoid_derivatives = h * (1 - h)
    H: np.ndarray = (X.T * sigmoid_derivatives) @ X / m
    return H


def newtonsMethod(theta: np.ndarray, X: np.ndarray, y: np.ndarray, num_iters: int) -> np.ndarray:
    """Fit logistic regression by taking exactly num_iters steps of Newton's method.

    Each step recomputes h, the gradient and H at the current theta:

        h_i    = 1 / (1 + e^(-x_i . theta))
        grad_j = (1/m) * sum over i of (h_i - y_i) * X_ij
        H      = logisticHessian(theta, X)
        theta := theta - H^(-1) grad

    There is no learning rate. H is always invertible.

    Parameters
    ----------
    theta : shape (n,)
        The initial parameters.
    X : shape (m, n)
        One example per row, and the first column is already all ones.
    y : shape (m,)
        Each label is 0.0 or 1.0.
    num_iters : an integer, 1 or more

    Returns
    -------
    theta : shape (n,)
        The parameters after the last step.
    """
    m = y.size
    for _ in range(num_iters):
        h = 1 / (1 + np.exp(-X @ theta))
        grad = X.T @ (h - y) / m
        H = logisticHessian(theta, X)
        theta = theta - np.linalg.solve(H, grad)
    return theta


def perceptronEpoch(
    theta: np.ndarray, X: np.ndarray, y: np.ndarray, alpha: float, order: np.ndarray
) -> tuple[np.ndarray, int]:
    """Run one epoch of the perceptron, and count the examples that it misclassifies during the epoch.

    Visit the examples order[0], order[1], ... in turn. At example i:

        h      = 1 if x_i . theta >= 0, and 0 otherwise
        theta := theta + alpha * (y_i - h) * x_i

    A score of exactly 0 predicts 1. A correct prediction changes nothing.

    Parameters
    ----------
    theta : shape (n,)
        The initial parameters.
    X : shape (m, n)
        One example per row, and the first column is already all ones.
    y : shape (m,)
        Each label is 0.0 or 1.0.
    alpha : a number
        The learning rate.
    order : shape (m,)
        The integers 0 to m - 1, already shuffled.

    Returns
    -------
    theta : shape (n,)
        The parameters at the end of the epoch.
    errors : an integer
        How many times h differed from y_i, at the moment when the example was visited.
    """
    errors = 0
    for i in order:
        h = int(X[i] @ theta >= 0)
        errors += int(h != y[i])
        theta = theta + alpha * (y[i] - h) * X[i]
    return theta, errors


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
    exponentials = np.exp(Z - Z.max(axis=1, keepdims=True))
    P: np.ndarray = exponentials / exponentials.sum(axis=1, keepdims=True)
    return P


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
    m = y.size
    P = softmax(X @ Theta.T)
    Y = np.eye(len(Theta))[y]
    J = -np.sum(Y * np.log(P)) / m
    grad = (P - Y).T @ X / m
    return J, grad

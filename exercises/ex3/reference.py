"""The reference solutions to ex3. The stubs take their signatures and docstrings from here."""

import numpy as np

from . import utils


def lrCostFunction(theta: np.ndarray, X: np.ndarray, y: np.ndarray, lambda_: float) -> tuple[float, np.ndarray]:
    """Compute the cost and gradient of regularised logistic regression.

        h    = utils.sigmoid of each example's score, x_i . theta
        J    = the mean of -y_i * log(h_i) - (1 - y_i) * log(1 - h_i),
               plus lambda_ / (2m) * sum over j >= 1 of theta_j^2
        grad = the mean of (h_i - y_i) * x_i, plus (lambda_ / m) * theta_j in each entry j >= 1

    theta[0] is not penalised. Training calls this hundreds of times, so prefer matrix products to loops.

    Parameters
    ----------
    theta : shape (n,)
    X : shape (m, n)
        One example per row. Its first column is already the ones. There can be fewer rows than columns.
    y : shape (m,)
        0 and 1, or False and True. NumPy will not negate booleans, so convert them to numbers first.
    lambda_ : a number, 0 or more

    Returns
    -------
    J : a number
    grad : shape (n,)
    """
    m = len(y)
    y = y.astype(float)
    h = utils.sigmoid(X @ theta)
    losses = -y * np.log(h) - (1 - y) * np.log(1 - h)
    penalised_theta = np.append(0, theta[1:])
    J = losses.mean() + lambda_ / (2 * m) * (penalised_theta @ penalised_theta)
    grad = (h - y) @ X / m + lambda_ / m * penalised_theta
    return J, grad


def oneVsAll(X: np.ndarray, y: np.ndarray, num_labels: int, lambda_: float) -> np.ndarray:
    """Train one logistic classifier per class, to distinguish that class from all the others.

    Classifier c is the theta that minimises lrCostFunction when the examples of class c are labelled 1 and the rest 0.
    Any optimiser passes if it brings each weight to within 0.02 of the optimum. With SciPy, starting from zeros:

        from scipy import optimize
        result = optimize.minimize(f, start, args=(a, b), jac=True, method="CG", options={"maxiter": 50})

    This minimises f(theta, a, b) over the 1-D array theta, and leaves the answer in result.x. jac=True says that f
    returns its gradient too.

    Parameters
    ----------
    X : shape (m, n)
        One example per row, WITHOUT a column of ones: put one in front.
    y : shape (m,)
        Integers from 0 to num_labels - 1, in any order. Each class has at least one example.
    num_labels : the number of classes
    lambda_ : the strength of the penalty, above 0

    Returns
    -------
    all_theta : shape (num_labels, n + 1)
        Row c is classifier c, with its intercept first.
    """
    A = np.insert(X, 0, 1, axis=1)
    all_theta = np.zeros((num_labels, A.shape[1]))
    penalty_hessian = np.diag(np.append(0, np.full(A.shape[1] - 1, lambda_)))
    for c, theta in enumerate(all_theta):
        # Newton's method reaches the exact minimum, which other optimisers are measured against.
        for _ in range(30):
            h = utils.sigmoid(A @ theta)
            hessian = (A.T * (h * (1 - h)) @ A + penalty_hessian) / len(A)
            step = np.linalg.solve(hessian, lrCostFunction(theta, A, y == c, lambda_)[1])
            theta -= step
            if abs(step).max() < 1e-4:
                break
    return all_theta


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
    scores = np.insert(X, 0, 1, axis=1) @ all_theta.T
    p: np.ndarray = scores.argmax(axis=1)
    return p


def predict(Theta1: np.ndarray, Theta2: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Classify each example with a trained network that has one hidden layer.

    For one example x, with g standing for utils.sigmoid:

        hidden = g(Theta1 times [1, x])
        output = g(Theta2 times [1, hidden])

    Its class is the index of the largest output, however small that is. There are no ties.

    Parameters
    ----------
    Theta1 : shape (hidden units, n + 1)
    Theta2 : shape (K, hidden units + 1)
        A row holds one unit's weights, with its bias first.
    X : shape (m, n), or (n,) for a single example
        WITHOUT a column of ones.

    Returns
    -------
    p : shape (m,)
        Classes from 0 to K - 1.
    """
    X = np.atleast_2d(X)  # A single example becomes a matrix with one row.
    # YOUR CODE HERE
    z2 = np.insert(X, 0, 1, axis=1) @ Theta1.T
    a2 = np.insert(utils.sigmoid(z2), 0, 1, axis=1)
    scores = a2 @ Theta2.T
    p: np.ndarray = scores.argmax(axis=1)
    return p

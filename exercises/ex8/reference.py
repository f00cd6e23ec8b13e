"""The reference solutions to ex8. The stubs take their signatures and docstrings from here."""

import numpy as np


def estimateGaussian(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fit a Gaussian to each feature: find its mean and its variance.

        mu_j     = (1/m) * sum over i of X_ij
        sigma2_j = (1/m) * sum over i of (X_ij - mu_j)^2

    The variance divides by m, not by m - 1.

    Parameters
    ----------
    X : shape (m, n)
        One example per row, with no column of ones. m can be smaller than n, and n can be 1.

    Returns
    -------
    mu : shape (n,)
    sigma2 : shape (n,)

    >>> estimateGaussian(np.array([[1.0, 10.0], [3.0, 20.0]]))
    (array([ 2., 15.]), array([ 1., 25.]))
    """
    m, n = X.shape
    mu = X.sum(axis=0) / m
    sigma2 = np.sum((X - mu) ** 2, axis=0) / m
    return mu, sigma2


def selectThreshold(yval: np.ndarray, pval: np.ndarray) -> tuple[float, float]:
    """Find the threshold epsilon that best separates anomalies from normal examples, measured by the F1 score.

    An example is flagged when its density is below epsilon. One whose density equals epsilon is not flagged, so if it
    is an anomaly it is a false negative.

        tp = anomalies that are flagged      precision = tp / (tp + fp)
        fp = normal examples flagged         recall    = tp / (tp + fn)
        fn = anomalies that are not flagged  F1        = 2 * precision * recall / (precision + recall)

    A threshold that flags no anomaly has an F1 of 0, although the formula gives 0/0.

    Try 1000 evenly spaced thresholds, from 1.01 times the smallest density to the largest. Any other search passes if
    it finds as good a threshold.

    Parameters
    ----------
    yval : shape (m,)
        1 for an anomaly and 0 for a normal example. There are some of each.
    pval : shape (m,)
        The density of each example. Densities can be tiny or above 1, and some can be equal. The lowest need not
        belong to an anomaly, and the highest may.

    Returns
    -------
    bestEpsilon : a threshold with the highest F1
    bestF1 : the F1 of that threshold

    >>> epsilon, F1 = selectThreshold(np.array([1, 0, 1, 0]), np.array([0.1, 0.2, 0.3, 0.4]))
    >>> bool(0.3 < epsilon <= 0.4), round(float(F1), 3)
    (True, 0.8)
    """
    thresholds = np.linspace(1.01 * pval.min(), pval.max(), 1000)
    flagged = pval < thresholds[:, None]
    tp = np.sum(flagged & (yval == 1), axis=1)
    fp = np.sum(flagged & (yval == 0), axis=1)
    fn = np.sum(~flagged & (yval == 1), axis=1)
    with np.errstate(invalid="ignore"):
        precision = tp / (tp + fp)
        recall = tp / (tp + fn)
        F1 = np.nan_to_num(2 * precision * recall / (precision + recall))
    best_index = np.argmax(F1)
    return thresholds[best_index], F1[best_index]


def cofiCostFunc(
    params: np.ndarray,
    Y: np.ndarray,
    R: np.ndarray,
    num_users: int,
    num_movies: int,
    num_features: int,
    lambda_: float = 0.0,
) -> tuple[float, np.ndarray]:
    """Compute the cost of collaborative filtering, and its gradient.

    Row i of X holds the features of movie i, and row j of Theta the preferences of user j. Only given ratings count:

        e_ij = (row i of X) . (row j of Theta) - Y_ij if user j rated movie i, and otherwise 0

        J             = (1/2) * sum of all e_ij^2 + (lambda_/2) * (sum of all X_ik^2 + sum of all Theta_jk^2)
        X_grad_ik     = sum over j of e_ij * Theta_jk + lambda_ * X_ik
        Theta_grad_jk = sum over i of e_ij * X_ik     + lambda_ * Theta_jk

    Nothing is averaged, and there is no intercept: every entry is penalised. The cost and the gradient are scored
    separately, first with lambda_ = 0, so you can return zeros for grad while you work on J.

    Parameters
    ----------
    params : shape ((num_movies + num_users) * num_features,)
        X and then Theta, each laid out row by row. The code below unpacks them.
    Y : shape (num_movies, num_users)
        The ratings, with 0 where none was given. A real rating can be 0 or negative too, once the mean is subtracted.
    R : shape (num_movies, num_users)
        True where a rating was given. A movie or a user may have none.
    num_users, num_movies, num_features : integers
    lambda_ : a number, 0 or more

    Returns
    -------
    J : a number
    grad : the shape of params
        X_grad and then Theta_grad, each laid out row by row.
    """
    X = params[: num_movies * num_features].reshape(num_movies, num_features)
    Theta = params[num_movies * num_features :].reshape(num_users, num_features)

    # YOUR CODE HERE
    errors = (X @ Theta.T - Y) * R
    J = np.sum(errors**2) / 2 + lambda_ / 2 * (np.sum(X**2) + np.sum(Theta**2))
    X_grad = errors @ Theta + lambda_ * X
    Theta_grad = errors.T @ X + lambda_ * Theta
    grad = np.concatenate([X_grad.ravel(), Theta_grad.ravel()])
    return J, grad

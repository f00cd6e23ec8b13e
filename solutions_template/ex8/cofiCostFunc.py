import numpy as np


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
    raise NotImplementedError

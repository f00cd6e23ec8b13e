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
    # YOUR CODE HERE
    raise NotImplementedError

import numpy as np

import utils
from lrCostFunction import lrCostFunction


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
    # YOUR CODE HERE
    raise NotImplementedError

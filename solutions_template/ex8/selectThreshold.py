import numpy as np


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
    # YOUR CODE HERE
    raise NotImplementedError

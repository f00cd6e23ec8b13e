import numpy as np

from gaussianDensity import gaussianDensity


def mixtureEStep(X: np.ndarray, phi: np.ndarray, mu: np.ndarray, Sigma: np.ndarray) -> np.ndarray:
    """Compute, by Bayes' rule, the probability that each example came from each component.

        W_ik = phi_k * p_k(x_i) / (sum over components l of phi_l * p_l(x_i))

    p_k is the density of component k: gaussianDensity(X, mu[k], Sigma[k]) gives it for all the examples. No example is
    so far from the means that all its densities underflow to 0.

    Parameters
    ----------
    X : shape (m, n)
        One example per row. n can be 1.
    phi : shape (K,)
        The mixing weight of each component. The weights are positive and sum to 1. K can be 1.
    mu : shape (K, n)
    Sigma : shape (K, n, n)
        The mean and the covariance matrix of each component.

    Returns
    -------
    W : shape (m, K)
        The responsibilities. Each row sums to 1.

    >>> mixtureEStep(np.array([[0.0], [1]]), np.array([0.2, 0.8]), np.array([[-1.0], [1]]), np.ones((2, 1, 1))).round(2)
    array([[0.2 , 0.8 ],
           [0.03, 0.97]])
    """
    # YOUR CODE HERE
    raise NotImplementedError

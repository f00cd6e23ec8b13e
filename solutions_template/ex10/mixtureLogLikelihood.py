import numpy as np

from gaussianDensity import gaussianDensity


def mixtureLogLikelihood(X: np.ndarray, phi: np.ndarray, mu: np.ndarray, Sigma: np.ndarray) -> float:
    """Measure how well a mixture of K Gaussians explains the examples.

        L = sum over examples i of log(sum over components k of phi_k * p_k(x_i))

    p_k is the density of component k: gaussianDensity(X, mu[k], Sigma[k]) gives it for all the examples. The logarithm
    is the natural logarithm. No example is so far from the means that all its densities underflow to 0.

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
    L : a number
    """
    # YOUR CODE HERE
    raise NotImplementedError

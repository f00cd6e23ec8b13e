import numpy as np


def mixtureMStep(X: np.ndarray, W: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Fit each component to all the examples, each weighted by the component's responsibility for it.

        N_k     = sum over i of W_ik
        phi_k   = N_k / m
        mu_k    = (1 / N_k) * sum over i of W_ik * x_i
        Sigma_k = (1 / N_k) * sum over i of W_ik * (x_i - mu_k) (x_i - mu_k)^T

    The last product is an outer product: an n by n matrix. Add nothing to its diagonal. Sigma is scored separately,
    so you can return zeros for it while you work on phi and mu.

    Parameters
    ----------
    X : shape (m, n)
        One example per row. n can be 1.
    W : shape (m, K)
        The responsibilities. Each row sums to 1, and no column is all zeros. K can be 1.

    Returns
    -------
    phi : shape (K,)
    mu : shape (K, n)
    Sigma : shape (K, n, n)
    """
    # YOUR CODE HERE
    raise NotImplementedError

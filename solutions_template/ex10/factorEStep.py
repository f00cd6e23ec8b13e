import numpy as np


def factorEStep(X: np.ndarray, Lambda: np.ndarray, psi: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Infer the k latent factors z of each example, in the model x = Lambda z + noise.

        C    = Lambda Lambda^T + Psi      (n by n; Psi is the diagonal matrix with psi on its diagonal)
        B    = Lambda^T C^-1              (k by n)
        Ez_i = B x_i                      (the mean of z, given x_i)
        V    = I - B Lambda               (the covariance of z, given any example; I is the k by k identity)

    Parameters
    ----------
    X : shape (m, n)
        One example per row, already centred. m can be smaller than n.
    Lambda : shape (n, k)
        The loadings: column j says how factor j affects each feature. k can be 1.
    psi : shape (n,)
        The variance of each feature's own noise. All are positive.

    Returns
    -------
    Ez : shape (m, k)
        Row i is Ez_i.
    V : shape (k, k)
    """
    # YOUR CODE HERE
    raise NotImplementedError

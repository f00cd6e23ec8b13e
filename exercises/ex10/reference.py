"""Reference solutions for ex10. The stubs are generated from these signatures and docstrings."""

import numpy as np


def pairwiseDistances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Measure the Euclidean distance from every row of A to every row of B.

        D_ij = sqrt(sum over features f of (A_if - B_jf)^2)

    Parameters
    ----------
    A : shape (a, n)
    B : shape (b, n)
        One point per row. Any of a, b and n can be 1. A point can be in both, and is then at distance 0 from itself.
        Coordinates can be in the thousands.

    Returns
    -------
    D : shape (a, b)

    >>> pairwiseDistances(np.array([[0.0, 0], [3, 0]]), np.array([[3.0, 4], [0, 0], [3, 0]])).tolist()
    [[5.0, 0.0, 3.0], [4.0, 3.0, 0.0]]
    """
    differences = A[:, None] - B
    D: np.ndarray = np.sqrt(np.sum(differences**2, axis=2))
    return D


def singleLinkage(A: np.ndarray, B: np.ndarray) -> float:
    """Measure the distance between two clusters by their closest pair: one point from A and one from B.

    You can call pairwiseDistances(A, B).

    Parameters
    ----------
    A : shape (a, n)
    B : shape (b, n)
        One point per row. A cluster can be a single point, and the two can have a point in common.
        Coordinates can be in the thousands.

    Returns
    -------
    gap : a number
        The smallest of the a * b Euclidean distances.

    >>> float(singleLinkage(np.array([[0.0], [1]]), np.array([[3.0], [5], [13]])))
    2.0
    """
    D = pairwiseDistances(A, B)
    gap: float = D.min()
    return gap


def completeLinkage(A: np.ndarray, B: np.ndarray) -> float:
    """Measure the distance between two clusters by their farthest pair: one point from A and one from B.

    You can call pairwiseDistances(A, B).

    Parameters
    ----------
    A : shape (a, n)
    B : shape (b, n)
        One point per row. A cluster can be a single point, and the two can have a point in common.
        Coordinates can be in the thousands.

    Returns
    -------
    gap : a number
        The largest of the a * b Euclidean distances.

    >>> float(completeLinkage(np.array([[0.0], [1]]), np.array([[3.0], [5], [13]])))
    13.0
    """
    D = pairwiseDistances(A, B)
    gap: float = D.max()
    return gap


def averageLinkage(A: np.ndarray, B: np.ndarray) -> float:
    """Measure the distance between two clusters by all their pairs: one point from A and one from B.

    You can call pairwiseDistances(A, B).

    Parameters
    ----------
    A : shape (a, n)
    B : shape (b, n)
        One point per row. A cluster can be a single point, and the two can have a point in common.
        Coordinates can be in the thousands.

    Returns
    -------
    gap : a number
        The mean of the a * b Euclidean distances.

    >>> float(averageLinkage(np.array([[0.0], [1]]), np.array([[3.0], [5], [13]])))
    6.5
    """
    D = pairwiseDistances(A, B)
    gap: float = D.mean()
    return gap


def agglomerate(X: np.ndarray, K: int, method: str) -> tuple[np.ndarray, np.ndarray]:
    """Start with each example as a cluster of its own, and merge the two closest clusters until K are left.

    The closest two are those with the smallest distance, as measured on their examples by singleLinkage,
    completeLinkage or averageLinkage. It is fine to recompute every distance before each merge. No tie for the
    smallest distance is tested.

    Parameters
    ----------
    X : shape (m, n)
        One example per row. Two examples can be identical, and then merge first. Coordinates can be in the thousands.
    K : an integer
        The number of clusters to stop at, from 1 to m - 1.
    method : "single", "complete" or "average"

    Returns
    -------
    labels : integers, shape (m,)
        Two examples have the same label exactly when they end in the same cluster. Any numbering is accepted.
    heights : shape (m - K,)
        The distance between the two clusters of each merge, in the order of merging.

    >>> labels, heights = agglomerate(np.array([[0.0], [10], [1], [4]]), 2, "complete")
    >>> [bool(label == labels[0]) for label in labels], [float(height) for height in heights]
    ([True, False, True, True], [1.0, 4.0])
    """
    measure_linkage = {"single": singleLinkage, "complete": completeLinkage, "average": averageLinkage}[method]
    m = len(X)
    labels, heights = np.arange(m), []  # A cluster's label is the index of its first example.
    cluster_distances = pairwiseDistances(X, X)
    np.fill_diagonal(cluster_distances, np.inf)
    for _ in range(m - K):
        i, j = sorted(divmod(int(cluster_distances.argmin()), m))
        heights.append(cluster_distances[i, j])
        labels[labels == j] = i
        for other_label in set(labels.tolist()) - {i}:
            distance = measure_linkage(X[labels == i], X[labels == other_label])
            cluster_distances[i, other_label] = cluster_distances[other_label, i] = distance
        cluster_distances[j] = cluster_distances[:, j] = np.inf
    return np.unique(labels, return_inverse=True)[1], np.array(heights)


def gaussianDensity(X: np.ndarray, mu: np.ndarray, Sigma: np.ndarray) -> np.ndarray:
    """Evaluate the density of a multivariate Gaussian at each example.

        q_i = (x_i - mu)^T Sigma^-1 (x_i - mu)
        p_i = exp(-q_i / 2) / sqrt((2 pi)^n * det(Sigma))

    Sigma^-1 is the matrix inverse. np.linalg has inv, solve and det.

    Parameters
    ----------
    X : shape (m, n)
        One example per row. m and n can be 1.
    mu : shape (n,)
        The mean.
    Sigma : shape (n, n)
        The covariance matrix: symmetric and positive definite, so it has an inverse.

    Returns
    -------
    p : shape (m,)

    >>> gaussianDensity(np.array([[0.0, 0], [1, 1], [1, -1]]), np.zeros(2), np.array([[2.0, 1], [1, 2]])).round(3)
    array([0.092, 0.066, 0.034])
    """
    m, n = X.shape
    X_centred = X - mu
    q = np.sum(X_centred @ np.linalg.inv(Sigma) * X_centred, axis=1)
    p: np.ndarray = np.exp(-q / 2) / np.sqrt((2 * np.pi) ** n * np.linalg.det(Sigma))
    return p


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
    p = np.column_stack([gaussianDensity(X, mu[k], Sigma[k]) for k in range(len(phi))])
    joint_densities = phi * p
    L: float = np.sum(np.log(joint_densities.sum(axis=1)))
    return L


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
    p = np.column_stack([gaussianDensity(X, mu[k], Sigma[k]) for k in range(len(phi))])
    joint_densities = phi * p
    W: np.ndarray = joint_densities / joint_densities.sum(axis=1, keepdims=True)
    return W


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
    m, n = X.shape
    K = W.shape[1]
    N = W.sum(axis=0)
    phi = N / m
    mu = W.T @ X / N[:, None]
    Sigma = np.zeros((K, n, n))
    for k in range(K):
        X_centred = X - mu[k]
        Sigma[k] = (W[:, k] * X_centred.T) @ X_centred / N[k]
    return phi, mu, Sigma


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
    n, k = Lambda.shape
    C = Lambda @ Lambda.T + np.diag(psi)
    B = Lambda.T @ np.linalg.inv(C)
    Ez = X @ B.T
    V = np.eye(k) - B @ Lambda
    return Ez, V


def factorMStep(X: np.ndarray, Ez: np.ndarray, V: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fit the loadings and the noise to the examples and their inferred factors.

        P      = (1/m) * sum over i of x_i Ez_i^T           (n by k)
        Q      = (1/m) * sum over i of (Ez_i Ez_i^T + V)    (k by k)
        Lambda = P Q^-1
        psi    = the diagonal of [(1/m) * sum over i of x_i x_i^T  -  Lambda P^T]

    x_i and Ez_i are row i of X and of Ez, written as column vectors, so their products are outer products.

    Parameters
    ----------
    X : shape (m, n)
        One example per row, already centred. m can be smaller than n.
    Ez : shape (m, k)
    V : shape (k, k)
        As factorEStep returns them. k can be 1.

    Returns
    -------
    Lambda : shape (n, k)
    psi : shape (n,)
    """
    m = len(X)
    P = X.T @ Ez / m
    Q = Ez.T @ Ez / m + V
    Lambda = P @ np.linalg.inv(Q)
    psi = np.diag(X.T @ X / m - Lambda @ P.T)
    return Lambda, psi

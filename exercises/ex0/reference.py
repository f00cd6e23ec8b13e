"""The reference solutions to ex0. The stubs take their signatures and docstrings from here."""

import numpy as np


def scaleMatrix(c: float, A: np.ndarray) -> np.ndarray:
    """Multiply the matrix A by the scalar c.

        B_ij = c * A_ij

    Parameters
    ----------
    c : a number
    A : shape (m, n)
        It may hold integers, even when c is a fraction.

    Returns
    -------
    B : shape (m, n)

    >>> scaleMatrix(0.5, np.array([[2, 4], [6, 3]])).tolist()
    [[1.0, 2.0], [3.0, 1.5]]
    """
    B = c * A
    return B


def dotProduct(u: np.ndarray, v: np.ndarray) -> float:
    """Compute the dot product of two vectors, also called their scalar product.

        s = sum over i of u_i * v_i

    Parameters
    ----------
    u, v : shape (n,)

    Returns
    -------
    s : a number

    >>> float(dotProduct(np.array([1, 2, 3]), np.array([4, 0, -1])))
    1.0
    """
    s: float = np.sum(u * v)
    return s


def productShape(shapeA: tuple[int, int], shapeB: tuple[int, int]) -> tuple[int, int]:
    """Find the shape of the matrix product AB from the shapes of A and B, or (0, 0) if there is no such product.

    The dimension rule: AB exists only when A has as many columns as B has rows. Then it has a row for each row of A,
    and a column for each column of B. A size of 1 is no exception, and neither matrix may be transposed to fit.

    Parameters
    ----------
    shapeA, shapeB : pairs of (rows, columns)
        Every size is 1 or more.

    Returns
    -------
    shape : a pair of (rows, columns)

    >>> productShape((2, 3), (3, 5))
    (2, 5)
    >>> productShape((3, 5), (2, 3))
    (0, 0)
    """
    rowsA, columnsA = shapeA
    rowsB, columnsB = shapeB
    return (rowsA, columnsB) if columnsA == rowsB else (0, 0)


def matrixProduct(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Compute the matrix product AB. Entry (i, j) is the dot product of row i of A and column j of B.

        C_ij = sum over k of A_ik * B_kj

    NumPy has an operator for this, and it passes. You will learn more by writing the loops once, with the help of
    your productShape and dotProduct.

    Parameters
    ----------
    A : shape (m, n)
    B : shape (n, p)
        The shapes are always compatible. Any of m, n and p can be 1.

    Returns
    -------
    C : shape (m, p)

    >>> matrixProduct(np.array([[1.0, 2.0], [0.0, 3.0]]), np.array([[4.0], [5.0]])).tolist()
    [[14.0], [15.0]]
    """
    C: np.ndarray = A @ B
    return C


def matrixTrace(A: np.ndarray) -> float:
    """Sum the main diagonal of a square matrix, which runs from the top left to the bottom right.

        t = sum over i of A_ii

    Parameters
    ----------
    A : shape (n, n)
        n can be 1.

    Returns
    -------
    t : a number

    >>> float(matrixTrace(np.array([[1, 7], [9, 3]])))
    4.0
    """
    t: float = np.sum(np.diag(A))
    return t


def runningFrequencies(throws: np.ndarray, sides: int) -> np.ndarray:
    """After each throw of a die, find the fraction of the throws so far that showed each face.

        F[i, k] = (how many of the first i + 1 throws show the face k + 1) / (i + 1)

    Faces are numbered from 1 and columns from 0, so the face 1 is in column 0. Every row sums to 1.

    Parameters
    ----------
    throws : shape (m,)
        Integers from 1 to sides. A face may never occur, and then its column is all zeros.
    sides : an integer
        How many faces the die has. It is not always 6.

    Returns
    -------
    F : shape (m, sides)

    >>> runningFrequencies(np.array([3, 1]), 4).tolist()
    [[0.0, 0.0, 1.0, 0.0], [0.5, 0.0, 0.5, 0.0]]
    """
    m = len(throws)
    one_hot = throws[:, None] == np.arange(1, sides + 1)
    counts = np.cumsum(one_hot, axis=0)
    F: np.ndarray = counts / np.arange(1, m + 1)[:, None]
    return F


def neuron(theta: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Compute the output of one neuron for each row of X.

        z_i = theta[0] + theta[1] * X[i, 0] + ... + theta[n] * X[i, n - 1]
        a_i = 1 / (1 + e^(-z_i))

    Parameters
    ----------
    theta : shape (n + 1,)
        The bias, then one weight for each input.
    X : shape (m, n)
        One example per row, without a column of ones. It may hold integers, and n can be 1.

    Returns
    -------
    a : shape (m,)
        Numbers between 0 and 1. Do not round them.

    >>> neuron(np.array([-2.0, 1.0]), np.array([[2], [3]])).round(2).tolist()
    [0.5, 0.73]
    """
    z = theta[0] + X @ theta[1:]
    a: np.ndarray = 1 / (1 + np.exp(-z))
    return a


def andWeights() -> np.ndarray:
    """Choose weights with which a neuron computes x1 AND x2.

        x1 x2 | AND
         0  0 |  0
         0  1 |  0
         1  0 |  0
         1  1 |  1

    An output of 0.5 or more is read as 1, and a smaller one as 0. Any weights that work pass.

    Returns
    -------
    theta : shape (3,)
        The bias, the weight of x1 and the weight of x2.
    """
    return np.array([-15.0, 10.0, 10.0])


def orWeights() -> np.ndarray:
    """Choose weights with which a neuron computes x1 OR x2.

        x1 x2 | OR
         0  0 |  0
         0  1 |  1
         1  0 |  1
         1  1 |  1

    An output of 0.5 or more is read as 1, and a smaller one as 0. Any weights that work pass.

    Returns
    -------
    theta : shape (3,)
        The bias, the weight of x1 and the weight of x2.
    """
    return np.array([-5.0, 10.0, 10.0])


def notWeights() -> np.ndarray:
    """Choose weights with which a neuron with one input computes NOT x.

        x | NOT
        0 |  1
        1 |  0

    An output of 0.5 or more is read as 1, and a smaller one as 0. Any weights that work pass.

    Returns
    -------
    theta : shape (2,)
        The bias and the weight of x.
    """
    return np.array([5.0, -10.0])


def forwardPropagate(Theta1: np.ndarray, Theta2: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Run each row of X through a network with a hidden layer of h neurons and an output layer of k neurons.

    Each row of Theta1 and of Theta2 is the theta of one neuron, bias first. The inputs of a hidden neuron are a row of
    X. The inputs of an output neuron are the outputs of the h hidden neurons. Nothing is rounded, in either layer.

    Parameters
    ----------
    Theta1 : shape (h, n + 1)
    Theta2 : shape (k, h + 1)
        k can be 1.
    X : shape (m, n)
        One example per row, without a column of ones. It may hold integers.

    Returns
    -------
    outputs : shape (m, k)
        outputs[i, j] is what output neuron j gives for example i.
    """
    z1 = Theta1[:, 0] + X @ Theta1[:, 1:].T
    hidden = 1 / (1 + np.exp(-z1))
    z2 = Theta2[:, 0] + hidden @ Theta2[:, 1:].T
    outputs: np.ndarray = 1 / (1 + np.exp(-z2))
    return outputs


def xnorWeights() -> tuple[np.ndarray, np.ndarray]:
    """Choose weights with which forwardPropagate computes x1 XNOR x2, using two hidden neurons.

        x1 x2 | XNOR
         0  0 |  1
         0  1 |  0
         1  0 |  0
         1  1 |  1

    A final output of 0.5 or more is read as 1, and a smaller one as 0. Any weights that work pass. The hidden outputs
    are not rounded, so a hidden neuron acts as a clean gate only if its weights are large. You may build on andWeights
    and orWeights.

    Returns
    -------
    Theta1 : shape (2, 3)
        One row per hidden neuron: its bias, the weight of x1 and the weight of x2.
    Theta2 : shape (1, 3)
        The output neuron: its bias, and the weights of the two hidden neurons.
    """
    and_weights = [-15.0, 10.0, 10.0]
    nor_weights = [5.0, -10.0, -10.0]
    or_weights = [-5.0, 10.0, 10.0]
    return np.array([and_weights, nor_weights]), np.array([or_weights])

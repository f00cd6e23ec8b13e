"""Correct solutions to ex0 in other styles. A function `name_style` is another implementation of `name`."""

import math
from typing import Any

import numpy as np


def scaleMatrix(c: float, A: Any) -> Any:
    return [[c * entry for entry in row] for row in A]


def dotProduct(u: Any, v: Any) -> Any:
    return math.fsum(a * b for a, b in zip(u, v))


def dotProduct_as_matrices(u: Any, v: Any) -> Any:
    return u[None, :] @ v[:, None]


def productShape(shapeA: Any, shapeB: Any) -> Any:
    try:
        return (np.zeros(shapeA) @ np.zeros(shapeB)).shape
    except ValueError:
        return 0, 0


def productShape_array(shapeA: Any, shapeB: Any) -> Any:
    return np.array([shapeA[0], shapeB[1]]) * (shapeA[1] == shapeB[0])


def matrixProduct(A: Any, B: Any) -> Any:
    C = np.zeros(productShape(A.shape, B.shape))
    for i, j in np.ndindex(C.shape):
        C[i, j] = dotProduct(A[i], B[:, j])
    return C


def matrixProduct_outer_products(A: Any, B: Any) -> Any:
    return sum(np.outer(column, row) for column, row in zip(A.T, B))


def matrixTrace(A: Any) -> Any:
    return sum(row[i] for i, row in enumerate(A))


def matrixTrace_eigenvalues(A: Any) -> Any:
    return np.linalg.eigvals(A).sum().real


def runningFrequencies(throws: Any, sides: int) -> Any:
    counts, rows = [0] * sides, []
    for throw_count, face in enumerate(throws, start=1):
        counts[face - 1] += 1
        rows.append([count / throw_count for count in counts])
    return rows


def runningFrequencies_in_place(throws: Any, sides: int) -> Any:
    throws -= 1
    return np.array([np.bincount(throws[:i], minlength=sides) / i for i in range(1, len(throws) + 1)])


def neuron(theta: Any, X: Any) -> Any:
    return [1 / (1 + math.exp(-sum(w * x for w, x in zip(theta, [1, *row])))) for row in X]


def neuron_column(theta: Any, X: Any) -> Any:
    return 0.5 + 0.5 * np.tanh(np.insert(X, 0, 1, axis=1) @ theta[:, None] / 2)


def andWeights() -> Any:
    return [-30, 20, 20]


def andWeights_on_the_boundary() -> Any:
    return -2, 1, 1


def andWeights_asymmetric() -> Any:
    return np.array([[-0.75], [0.1], [0.7]])


def orWeights() -> Any:
    return [-10, 20, 20]


def orWeights_near_overflow() -> Any:
    return np.array([-1e300, 2e300, 3e300])


def notWeights() -> Any:
    return [10, -20]


def notWeights_no_bias() -> Any:
    return 0, -1


def forwardPropagate(Theta1: Any, Theta2: Any, X: Any) -> Any:
    for layer in (Theta1, Theta2):
        X = np.column_stack([neuron(theta, X) for theta in layer])
    return X


def xnorWeights() -> Any:
    return [andWeights(), orWeights()], [10, 20, -20]


def xnorWeights_negated_xor() -> Any:
    return np.array([[-4, 8, -8], [-4, -8, 8]]), np.array([[1, -2, -2]])

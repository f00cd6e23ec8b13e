"""The original course's assignments, for `grader serve --classic`: their protocol identifiers and expected outputs.

The original clients call a student's functions on fixed inputs and send the outputs. Each generator here yields one
check of those outputs per part. The inputs follow this course's conventions; the outputs follow Octave's, as in every
client.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy import cos, e, sin

from .inputs import add_intercept_column

type OutputCheck = Callable[[np.ndarray], bool]
PRINT_TOLERANCE = 2e-5  # Clients send five decimal places, and the last digit may differ.


def flatten_outputs(*values: Any) -> np.ndarray:
    """Concatenate `values` as a client prints them, with matrices in column-major order."""
    return np.concatenate([np.ravel(value, order="F") for value in values]).astype(float)


def expect_values(*values: Any, tolerance: float = PRINT_TOLERANCE) -> OutputCheck:
    expected = flatten_outputs(*values)
    return lambda actual: actual.shape == expected.shape and bool(np.all(np.abs(actual - expected) <= tolerance))


def expect_any(*checks: OutputCheck) -> OutputCheck:
    return lambda actual: any(check(actual) for check in checks)


def count_from_one(n: int) -> np.ndarray:
    return np.arange(1, n + 1)


def build_matrix(row_count: int, column_count: int, compute_entry: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Return the matrix of compute_entry(1), compute_entry(2), ... in column-major order."""
    return compute_entry(count_from_one(row_count * column_count)).reshape(column_count, row_count).T


def unroll_matrices(*matrices: np.ndarray) -> np.ndarray:
    return np.concatenate([matrix.ravel() for matrix in matrices])


def split_into_matrices(vector: np.ndarray, A: np.ndarray, B: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Invert unroll_matrices(A, B): return matrices with the shapes of `A` and `B`."""
    return vector[: A.size].reshape(A.shape), vector[A.size :].reshape(B.shape)


def build_logistic_inputs() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    X = add_intercept_column(np.c_[e * sin(count_from_one(20)), e**0.5 * cos(count_from_one(20))])
    return np.array([0.25, 0.5, -0.5]), X, (sin(1 + X[:, 1]) > 0).astype(float)


def build_layer_weights() -> tuple[np.ndarray, np.ndarray]:
    return build_matrix(4, 3, lambda k: sin(2 * k - 1)), build_matrix(4, 5, lambda k: cos(2 * k - 1))


def generate_ex1_checks(reference: Any) -> Iterator[OutputCheck]:
    x = e + e**2 * count_from_one(20) / 10
    X1, y1, theta1 = add_intercept_column(x), x + sin(1) + cos(x), np.array([0.5, -0.5])
    X2, y2, theta2 = np.c_[X1, x**0.5, x**0.25], y1**0.5 + y1, count_from_one(4) / 10
    yield expect_values(reference.warmUpExercise())
    yield expect_values(reference.computeCost(X1, y1, theta1))
    yield expect_values(reference.gradientDescent(X1, y1, theta1, 0.01, 10)[0])
    X_norm = reference.featureNormalize(X2[:, 1:])[0]
    yield expect_any(*(expect_values(X_norm / X_norm.std(axis=0, ddof=ddof)) for ddof in (0, 1)))
    yield expect_values(reference.computeCostMulti(X2, y2, theta2))
    yield expect_values(reference.gradientDescentMulti(X2, y2, -theta2, 0.01, 10)[0])
    yield expect_values(reference.normalEqn(X2, y2), tolerance=1e-3)  # The matrix is close to singular.


def generate_ex2_checks(reference: Any) -> Iterator[OutputCheck]:
    theta, X, y = build_logistic_inputs()
    yield expect_values(reference.sigmoid(X))
    yield from map(expect_values, reference.costFunction(theta, X, y))
    yield expect_values(reference.predict(theta, X))
    yield from map(expect_values, reference.costFunctionReg(theta, X, y, 0.1))


def generate_ex3_checks(reference: Any) -> Iterator[OutputCheck]:
    unit_square = np.array([[1.0, 1], [1, 2], [2, 1], [2, 2]])
    X = np.vstack([-unit_square, unit_square, unit_square * [-1, 1], unit_square[:2] * [1, -1], -unit_square[2:]])
    Theta1, Theta2 = build_layer_weights()
    yield expect_values(*reference.lrCostFunction(*build_logistic_inputs(), 0.1))
    yield expect_values(
        reference.oneVsAll(X, np.arange(16) // 4, 4, 0.1), tolerance=1e-2
    )  # Optimisers stop at different points.
    yield expect_values(reference.predictOneVsAll(Theta1, X) + 1)
    yield expect_values(reference.predict(Theta1, Theta2, X) + 1)


def generate_ex4_checks(reference: Any) -> Iterator[OutputCheck]:
    X, y = build_matrix(16, 2, sin) / 5, count_from_one(16) % 4
    results = [
        reference.nnCostFunction(unroll_matrices(*build_layer_weights()), 2, 4, 4, X, y, lambda_)
        for lambda_ in (0.0, 1.5)
    ]
    yield from (expect_values(J) for J, _ in results)
    yield expect_values(reference.sigmoidGradient(3 * build_matrix(3, 10, sin)))
    yield from (expect_values(J, *split_into_matrices(grad, *build_layer_weights())) for J, grad in results)


def generate_ex5_checks(reference: Any) -> Iterator[OutputCheck]:
    u = 1.5 * np.arange(10)
    X, y = add_intercept_column(np.c_[sin(u + 1), cos(u + 1)]), sin(3 * count_from_one(10) - 2)
    Xval, yval = add_intercept_column(np.c_[sin(u), cos(u)]), sin(count_from_one(10))
    yield from map(expect_values, reference.linearRegCostFunction(X, y, count_from_one(3) / 10, 0.5))
    yield expect_values(*reference.learningCurve(X, y, Xval, yval, 1.0), tolerance=1e-4)
    yield expect_values(reference.polyFeatures(X[1].reshape(3, 1), 8))
    yield expect_values(*reference.validationCurve(X, y, Xval, yval), tolerance=1e-4)


def generate_ex6_checks(reference: Any) -> Iterator[OutputCheck]:
    yield expect_values(reference.gaussianKernel(sin(count_from_one(10)), cos(count_from_one(10)), 2))
    # These two depend on the original course's data set and vocabulary, which are not bundled.
    yield expect_any(expect_values(0.3, 0.1), expect_values(1, 0.1), expect_values(3, 0.1))
    yield expect_values(1666, 1350, 900, 1196, 1666)
    yield expect_values(
        reference.emailFeatures(2 * np.abs(np.round(1863 * sin(count_from_one(10)))).astype(int).tolist())
    )


def generate_ex7_checks(reference: Any) -> Iterator[OutputCheck]:
    X, Z = build_matrix(15, 11, sin), build_matrix(11, 11, cos)
    yield expect_values(reference.findClosestCentroids(X, Z[:5]) + 1)
    yield expect_values(reference.computeCentroids(X, count_from_one(15) % 3, 3))
    # X has rank 2, so only two columns of U are unique, and those only up to sign.
    U, S = reference.pca(X)
    check_unique_values = expect_values(np.abs(U[:, :2]), np.diag(S))
    yield (
        lambda actual: (
            actual.size == 2 * U.size and check_unique_values(np.abs(np.r_[actual[: 2 * len(U)], actual[U.size :]]))
        )
    )
    yield expect_values(reference.projectData(X, Z, 5))
    yield expect_values(reference.recoverData(X[:, :5], Z, 5))


def generate_ex8_checks(reference: Any) -> Iterator[OutputCheck]:
    X, Theta, ratings = build_matrix(4, 5, sin), build_matrix(3, 5, cos), build_matrix(4, 3, lambda k: sin(2 * k - 1))
    R = ratings > 0.5
    yield expect_values(*reference.estimateGaussian(X))
    # Any threshold that flags the same examples is accepted.
    pval = flatten_outputs(np.abs(ratings), 0.001, 1)
    epsilon, F1 = reference.selectThreshold(flatten_outputs(R, 1, 0), pval)
    min_epsilon, max_epsilon = (
        pval[pval < epsilon].max() - PRINT_TOLERANCE / 4,
        pval[pval >= epsilon].min() + PRINT_TOLERANCE / 4,
    )
    yield lambda actual: expect_values(F1)(actual[1:]) and bool(min_epsilon <= actual[0] <= max_epsilon)
    for lambda_ in (0.0, 1.5):
        J, grad = reference.cofiCostFunc(unroll_matrices(X, Theta), ratings * R, R, 3, 4, 5, lambda_)
        yield expect_values(J)
        yield expect_values(*split_into_matrices(grad, X, Theta))


class Assignment(NamedTuple):
    """How the original clients identify an exercise, and the checks of their outputs."""

    generate_checks: Callable[[Any], Iterator[OutputCheck]]
    slug: str  # The assignment's name in the original protocol.
    key: str  # Its name in the 2021 protocol.
    part_keys: list[str]  # The parts' names in the 2021 protocol.


ASSIGNMENTS = {
    "ex1": Assignment(
        generate_checks=generate_ex1_checks,
        slug="linear-regression",
        key="UkTlA-FyRRKV5ooohuwU6A",
        part_keys=["DCRbJ", "BGa4S", "b65eO", "BbS8u", "FBlE2", "RZAZC", "7m5Eu"],
    ),
    "ex2": Assignment(
        generate_checks=generate_ex2_checks,
        slug="logistic-regression",
        key="JvOPouj-S-ys8KjYcPYqrg",
        part_keys=["sFxIn", "yvXBE", "HerlY", "9fxV6", "OddeL", "aUo3H"],
    ),
    "ex3": Assignment(
        generate_checks=generate_ex3_checks,
        slug="multi-class-classification-and-neural-networks",
        key="2KZRbGlpQnyzVI8Ki4uXjw",
        part_keys=["jzAIf", "LjDnh", "3yxcY", "yNspP"],
    ),
    "ex4": Assignment(
        generate_checks=generate_ex4_checks,
        slug="neural-network-learning",
        key="xolSVXukR72JH37bfzo0pg",
        part_keys=["aAiP2", "8ajiz", "rXsEO", "TvZch", "pfIYT"],
    ),
    "ex5": Assignment(
        generate_checks=generate_ex5_checks,
        slug="regularized-linear-regression-and-bias-variance",
        key="-wEfetVmQgG3j-mtasztYg",
        part_keys=["a6bvf", "x4FhA", "n3zWY", "lLaa4", "gyJbG"],
    ),
    "ex6": Assignment(
        generate_checks=generate_ex6_checks,
        slug="support-vector-machines",
        key="xHfBJWXxTdKXrUG7dHTQ3g",
        part_keys=["drOLk", "JYt9Q", "UHwLk", "RIiFh"],
    ),
    "ex7": Assignment(
        generate_checks=generate_ex7_checks,
        slug="k-means-clustering-and-pca",
        key="rGGTuM9gQoaikOnlhLII1A",
        part_keys=["7yN0U", "G1WGM", "ixOMV", "AFoJK", "vf9EL"],
    ),
    "ex8": Assignment(
        generate_checks=generate_ex8_checks,
        slug="anomaly-detection-and-recommender-systems",
        key="gkyVYM98RcWlmQ9s84QNKA",
        part_keys=["WGzrg", "80Tcg", "KDzSh", "wZud3", "BP3th", "YF0u1"],
    ),
}

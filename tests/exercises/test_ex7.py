"""The ex7 reference against the original course's figures and scikit-learn, and the check for pca."""

import numpy as np
import pytest
from scipy.io import loadmat
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

from exercises.ex7 import reference, utils

K_MEANS_STEPS = reference.findClosestCentroids, reference.computeCentroids


def test_k_means_reproduces_the_original_vectors(load_classic_vector):
    assignment_vector, centroid_vector = load_classic_vector("ex7", 1), load_classic_vector("ex7", 2)
    assert (reference.findClosestCentroids(*assignment_vector.args) + 1).tolist() == assignment_vector.output.tolist()
    X, idx, K = centroid_vector.args
    assert reference.computeCentroids(X, idx - 1, K).ravel("F") == pytest.approx(centroid_vector.output, abs=1e-5)


def test_pca_reproduces_the_original_vector_where_it_is_unique(load_classic_vector):
    vector = load_classic_vector("ex7", 3)
    U, S = reference.pca(*vector.args)
    # The matrix has rank 2, so only two components are determined.
    assert abs(U[:, :2]).ravel("F") == pytest.approx(vector.output[:22], abs=1e-5)
    assert np.diag(S).ravel() == pytest.approx(vector.output[121:], abs=1e-5)


@pytest.mark.parametrize("part, function", [(4, reference.projectData), (5, reference.recoverData)])
def test_projections_reproduce_the_original_vectors(load_classic_vector, part, function):
    vector = load_classic_vector("ex7", part)
    assert function(*vector.args).ravel("F") == pytest.approx(vector.output, abs=1e-5)


def test_k_means_matches_published_figures(classic_directory):
    X = loadmat(classic_directory / "data" / "ex7data2.mat")["X"]
    centroids, idx = utils.runkMeans(X, [[3, 3], [6, 2], [8, 5]], *K_MEANS_STEPS, 1)
    assert idx[:3].tolist() == [0, 2, 1]
    assert centroids.ravel() == pytest.approx([2.428301, 3.157924, 5.813503, 2.633656, 7.119387, 3.616684], abs=1e-6)


def test_pca_matches_published_figures(classic_directory):
    X = utils.featureNormalize(loadmat(classic_directory / "data" / "ex7data1.mat")["X"])[0]
    U, S = reference.pca(X)
    U *= -np.sign(U[0])
    Z = reference.projectData(X, U, 1)
    actual_figures = [*U[:, 0], *S, Z[0, 0], *reference.recoverData(Z, U, 1)[0]]
    assert actual_figures == pytest.approx(
        [-0.707107, -0.707107, 1.70082, 0.25918, 1.481274, -1.047419, -1.047419], abs=1e-6
    )


def test_k_means_agrees_with_scikit_learn():
    X = np.random.default_rng(0).normal(size=(80, 3))
    centroids, idx = utils.runkMeans(X, X[:4], *K_MEANS_STEPS, 50)
    sklearn_model = KMeans(4, init=X[:4], n_init=1, tol=0).fit(X)
    assert idx.tolist() == sklearn_model.labels_.tolist()
    assert centroids == pytest.approx(sklearn_model.cluster_centers_)


def test_pca_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    X = utils.featureNormalize(rng.normal(size=(40, 5)) @ rng.normal(size=(5, 5)))[0]
    U, S = reference.pca(X)
    sklearn_model = PCA(2).fit(X)
    assert S[:2] * 40 / 39 == pytest.approx(sklearn_model.explained_variance_)
    X_rec = reference.recoverData(reference.projectData(X, U, 2), U, 2)
    assert X_rec == pytest.approx(sklearn_model.inverse_transform(sklearn_model.transform(X)))


def test_centroid_without_examples_is_unchanged():
    centroids, idx = utils.runkMeans(np.array([[0.0], [1], [8]]), [[0], [99], [9]], *K_MEANS_STEPS)
    assert (centroids.ravel().tolist(), idx.tolist()) == ([0.5, 99, 8], [0, 0, 2])


def test_featureNormalize_divides_by_m_minus_one_and_handles_constant_column():
    X_norm, mu, sigma = utils.featureNormalize(np.array([[1, 7], [3, 7], [5, 7]]))
    assert (X_norm.tolist(), mu.tolist(), sigma.tolist()) == ([[-1, 0], [0, 0], [1, 0]], [3, 7], [2, 1])


def test_starter_code_of_notebook_port_has_status_missing(grade_source):
    source = """import numpy as np
def findClosestCentroids(X, centroids): return np.zeros(len(X), int)
def computeCentroids(X, idx, K): return np.zeros((K, X.shape[1]))
def pca(X): return np.zeros(X.shape[1]), np.zeros(X.shape[1])
def projectData(X, U, K): return np.zeros((len(X), K))
def recoverData(Z, U, K): return np.zeros((len(Z), len(U)))
"""
    assert {part.status for part in grade_source("ex7", source).parts} == {"missing"}


@pytest.mark.parametrize(
    "return_expression, expected_status",
    [
        ("U * (-1) ** np.arange(len(U)), S", "passed"),
        ("U * (-1) ** np.arange(len(U))[:, None], S", "wrong"),
        ("2 * U, S", "wrong"),
        ("np.full_like(U, 1e308), S", "wrong"),
    ],
)
def test_only_whole_columns_of_U_may_change_sign(grade_source, return_expression, expected_status):
    source = "import numpy as np\ndef pca(X):\n    U, S, _ = np.linalg.svd(X.T @ X / len(X))\n"
    source += f"    return {return_expression}"
    assert grade_source("ex7", source, part_numbers=[3]).parts[0].status == expected_status


def test_feedback_reports_wrong_eigenvalues_and_ignores_flipped_signs(grade_source):
    source = "import numpy as np\ndef pca(X):\n    U, S, _ = np.linalg.svd(X.T @ X)\n    return -U, S"
    part = grade_source("ex7", source, part_numbers=[3]).parts[0]
    assert part.feedback.startswith("Expected S[0]")
    assert part.mistake in ("covariance-not-averaged", "constant-factor")

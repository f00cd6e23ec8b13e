"""Compare the reference solutions of ex10 with SciPy and scikit-learn, and test the check of cluster labels."""

import inspect

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist
from scipy.stats import multivariate_normal
from sklearn.decomposition import FactorAnalysis
from sklearn.mixture import GaussianMixture

from exercises.ex10 import parts, reference


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def build_comembership_matrix(labels):
    return np.equal.outer(labels, labels).tolist()


def test_distances_and_linkages_match_scipy(rng):
    A, B = rng.normal(size=(5, 3)), rng.normal(size=(7, 3))
    D = cdist(A, B)
    assert reference.pairwiseDistances(A, B) == pytest.approx(D)
    linkage_distances = [getattr(reference, name)(A, B) for name in parts.LINKAGE_FUNCTIONS]
    assert linkage_distances == pytest.approx([D.min(), D.max(), D.mean()])


@pytest.mark.parametrize("K", [1, 4, 24])
@pytest.mark.parametrize("method", parts.LINKAGE_METHODS)
def test_agglomerate_matches_scipy(rng, method, K):
    X = rng.normal(size=(25, 3))
    linkage_matrix = hierarchy.linkage(X, method)
    labels, heights = reference.agglomerate(X, K, method)
    assert heights == pytest.approx(linkage_matrix[: 25 - K, 2])
    assert build_comembership_matrix(labels) == build_comembership_matrix(
        hierarchy.fcluster(linkage_matrix, K, "maxclust")
    )


def test_linkage_sensitive_points_distinguish_all_linkages_without_ties():
    linkage_matrices = [
        hierarchy.linkage(parts.LINKAGE_SENSITIVE_POINTS, method) for method in (*parts.LINKAGE_METHODS, "centroid")
    ]
    assert (
        len(
            {
                str(build_comembership_matrix(hierarchy.cut_tree(linkage_matrix, 3).ravel()))
                for linkage_matrix in linkage_matrices
            }
        )
        == 4
    )
    assert np.diff(np.sort(pdist(parts.LINKAGE_SENSITIVE_POINTS))).min() > 0.01


@pytest.mark.parametrize(
    "labels_expression, expected_status",
    [
        ("100 - 7 * labels", "passed"),
        ("np.minimum(labels, 1)", "wrong"),
        ("np.arange(len(X))", "wrong"),
        ("np.sort(labels)", "wrong"),
        ("np.full(len(X), 1e308)", "wrong"),
    ],
)
def test_labels_pass_only_if_they_describe_expected_partition(grade_source, labels_expression, expected_status):
    source = f"""{inspect.getsource(reference)}
reference_agglomerate = agglomerate
def agglomerate(X, K, method):
    labels, heights = reference_agglomerate(X, K, method)
    return {labels_expression}, heights
"""
    assert [part.status for part in grade_source("ex10", source, part_numbers=[5, 6]).parts] == [
        "passed",
        expected_status,
    ]


def test_density_matches_scipy(rng):
    cases = list(parts.generate_density_cases(rng))
    assert cases
    for case in cases:
        X, mu, Sigma = case.args
        assert reference.gaussianDensity(X, mu, Sigma) == pytest.approx(multivariate_normal(mu, Sigma).pdf(X))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_mixture_em_iteration_matches_scikit_learn(rng):
    X, phi, mu, Sigma = list(parts.generate_mixture_cases(rng))[2].args
    initial_parameters = {"weights_init": phi, "means_init": mu, "precisions_init": np.linalg.inv(Sigma)}
    sklearn_model = GaussianMixture(len(phi), max_iter=1, reg_covar=0, init_params="random", **initial_parameters).fit(
        X
    )
    parameters = reference.mixtureMStep(X, reference.mixtureEStep(X, phi, mu, Sigma))
    for actual, expected in zip(
        parameters, (sklearn_model.weights_, sklearn_model.means_, sklearn_model.covariances_), strict=True
    ):
        assert actual == pytest.approx(expected)
    assert reference.mixtureEStep(X, *parameters) == pytest.approx(sklearn_model.predict_proba(X))
    assert reference.mixtureLogLikelihood(X, *parameters) == pytest.approx(sklearn_model.score_samples(X).sum())


def test_factor_em_increases_likelihood_and_converges_to_scikit_learn_fit(rng):
    X = rng.normal(size=(300, 2)) @ rng.normal(size=(2, 7)) + rng.normal(size=(300, 7))
    X -= X.mean(axis=0)
    Lambda, psi, log_likelihoods = rng.normal(size=(7, 2)), np.ones(7), []
    for _ in range(400):
        Lambda, psi = reference.factorMStep(X, *reference.factorEStep(X, Lambda, psi))
        log_likelihoods.append(multivariate_normal(cov=Lambda @ Lambda.T + np.diag(psi)).logpdf(X).sum())
    sklearn_model = FactorAnalysis(2, tol=1e-10, svd_method="lapack").fit(X)
    assert np.diff(log_likelihoods).min() > -1e-8
    assert psi == pytest.approx(sklearn_model.noise_variance_, abs=1e-3)
    assert Lambda @ Lambda.T + np.diag(psi) == pytest.approx(sklearn_model.get_covariance(), abs=1e-3)
    Ez = reference.factorEStep(X, sklearn_model.components_.T, sklearn_model.noise_variance_)[0]
    assert Ez == pytest.approx(sklearn_model.transform(X))

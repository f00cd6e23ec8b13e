"""The demo of ex10: hierarchical clustering, a mixture of Gaussians and factor analysis."""

from typing import Any

import numpy as np

from grader.course.authoring import Array
from grader.learner.demo import Demo

LINKAGE_METHODS = ("single", "complete", "average")
CLUSTER_COLOURS = np.array([[0, 114, 178], [230, 159, 0], [0, 158, 115]]) / 255
SUBJECTS = ["reading", "essay", "history", "biology", "algebra", "geometry", "physics", "sport"]


def run(demo: Demo) -> None:
    show_dendrogram(demo)
    show_linkages(demo)
    show_gaussian_mixture(demo)
    show_factor_analysis(demo)


def cluster_examples(demo: Demo, X: Array, K: int, method: str) -> tuple[Array, Array]:
    """Call the student's agglomerate, and renumber the clusters from 0 in order of appearance."""
    labels, heights = demo.work.agglomerate(X.copy(), K, method)
    _, first_indices, cluster_indices = np.unique(np.ravel(labels), return_index=True, return_inverse=True)
    return first_indices.argsort().argsort()[cluster_indices], np.ravel(heights)


def show_dendrogram(demo: Demo) -> None:
    demo.step("The distance between two clusters")
    X = np.array([[1, 1], [2, 1], [1, 3], [5, 5], [6.5, 5], [8, 3], [7, 0.5]])
    point_names, A, B = "abcdefg", X[:3], X[3:]
    D = np.asarray(demo.work.pairwiseDistances(A.copy(), B.copy()))
    demo.say("From a to d, e, f and g: " + ", ".join(f"{distance:.2f}" for distance in D[0]))
    for method in LINKAGE_METHODS:
        distance = float(np.squeeze(getattr(demo.work, f"{method}Linkage")(A.copy(), B.copy())))
        demo.say(f"From abc to defg by {method} linkage: {distance:.2f}")

    demo.step("Merging, by average linkage")
    heights = cluster_examples(demo, X, 1, "average")[1]
    demo.say("Merge heights: " + ", ".join(f"{height:.2f}" for height in heights))
    label_history = [np.arange(len(X)), *(cluster_examples(demo, X, K, "average")[0] for K in range(len(X) - 1, 0, -1))]
    point_axes, dendrogram_axes = demo.subplots(1, 2, size=(8, 3.2))
    point_axes.scatter(*X.T, color=CLUSTER_COLOURS[0])
    for point_name, point in zip(point_names, X):
        point_axes.annotate(point_name, point, (5, 4), textcoords="offset points")
    point_axes.set(title="Seven points", xlabel="$x_1$", ylabel="$x_2$", aspect="equal", xlim=(0, 9), ylim=(0, 6))
    branch_tops = np.column_stack([np.arange(len(X)), np.zeros(len(X))])  # The top of each point's branch so far.
    for old_labels, new_labels, height in zip(label_history, label_history[1:], heights):
        is_merged = np.bincount(new_labels)[new_labels] > np.bincount(old_labels)[old_labels]
        (x1, y1), (x2, y2) = np.unique(branch_tops[is_merged], axis=0)
        dendrogram_axes.plot([x1, x1, x2, x2], [y1, height, height, y2], color=CLUSTER_COLOURS[0])
        branch_tops[is_merged] = (x1 + x2) / 2, height
    dendrogram_axes.set(
        title="Their dendrogram", ylabel="Merge height", xticks=range(len(X)), xticklabels=point_names, ylim=(0, None)
    )
    demo.show("dendrogram")


def show_linkages(demo: Demo) -> None:
    demo.step("Three linkages on two shapes")
    datasets = {"Arcs": demo.load("two_arcs.csv"), "Blobs": demo.load("bridged_blobs.csv")}
    for axes_row, (dataset_name, X) in zip(
        demo.subplots(2, 3, size=(8, 3.6), sharex=True, sharey=True), datasets.items()
    ):
        size_summaries = []
        for axes, method in zip(axes_row, LINKAGE_METHODS):
            labels = cluster_examples(demo, X, 2, method)[0]
            for k, marker in enumerate("o^"):
                axes.scatter(*X[labels == k].T, s=18, color=CLUSTER_COLOURS[k], marker=marker)
            axes.set(title=f"{dataset_name}, {method}", aspect="equal", xticks=[], yticks=[])
            size_summaries.append(f"{method} {' + '.join(map(str, np.bincount(labels)))}")
        demo.say(f"{dataset_name}: {', '.join(size_summaries)}")
    demo.show("linkages")


def show_gaussian_mixture(demo: Demo) -> None:
    demo.step("A mixture of three Gaussians, fitted by EM")
    X = demo.load("three_gaussians.csv")
    single_gaussian_log_likelihood = np.log(
        demo.work.gaussianDensity(X.copy(), X.mean(axis=0), np.cov(X.T, bias=True))
    ).sum()
    demo.say(f"The best single Gaussian has the log-likelihood {single_gaussian_log_likelihood:.1f}.")
    parameters: list[Array] = [np.full(3, 1 / 3), np.array([[-3.0, 1], [3, 4], [1, -3]]), np.array([np.eye(2)] * 3)]
    iteration_states, log_likelihoods = [], []
    for _ in range(26):
        log_likelihoods.append(float(np.squeeze(demo.work.mixtureLogLikelihood(X.copy(), *map(np.copy, parameters)))))
        W = np.asarray(demo.work.mixtureEStep(X.copy(), *map(np.copy, parameters)))
        iteration_states.append((W, *parameters))
        fitted_parameters = demo.work.mixtureMStep(X.copy(), W.copy())
        parameters = [np.reshape(fitted, previous.shape) for fitted, previous in zip(fitted_parameters, parameters)]
    demo.say(
        f"The mixture starts at {log_likelihoods[0]:.1f}, and after 25 iterations reaches {log_likelihoods[-1]:.1f}."
    )
    demo.say("Its mixing weights are " + ", ".join(f"{weight:.2f}" for weight in parameters[0]) + ".")
    *scatter_axes, likelihood_axes = demo.subplots(2, 2, size=(7, 5.6)).flat
    for axes, iteration_count in zip(scatter_axes, (0, 3, 25)):
        W, _, mu, Sigma = iteration_states[iteration_count]
        axes.scatter(*X.T, s=9, c=(W @ CLUSTER_COLOURS).clip(0, 1))
        for mean, covariance in zip(mu, Sigma):
            plot_covariance_ellipse(axes, mean, covariance)
        axes.set(
            title=f"After {iteration_count} iterations", xlabel="$x_1$", ylabel="$x_2$", xlim=(-6, 6), ylim=(-5.2, 6.2)
        )
    likelihood_axes.plot(range(1, len(log_likelihoods)), log_likelihoods[1:], color=CLUSTER_COLOURS[0], label="mixture")
    likelihood_axes.axhline(single_gaussian_log_likelihood, color="black", ls=":", label="one Gaussian")
    likelihood_axes.set(title="EM never lowers the likelihood", xlabel="Iterations", ylabel="Log-likelihood")
    likelihood_axes.legend()
    demo.show("mixture")


def plot_covariance_ellipse(axes: Any, mean: Array, covariance: Array) -> None:
    """Plot the contour that is two standard deviations from the mean."""
    angles = np.linspace(0, 2 * np.pi, 80)
    eigenvalues, eigenvectors = np.linalg.eigh(covariance)
    outline = mean + 2 * np.column_stack([np.cos(angles), np.sin(angles)]) * np.sqrt(eigenvalues) @ eigenvectors.T
    axes.plot(*outline.T, color="black", lw=1)


def show_factor_analysis(demo: Demo) -> None:
    demo.step("Two factors behind the marks in eight subjects")
    X = demo.load("school_marks.csv")
    X -= X.mean(axis=0)
    observed_covariance = X.T @ X / len(X)
    Lambda, psi = observed_covariance[:, [0, 4]] / 10, observed_covariance.diagonal().copy()
    for _ in range(100):
        Ez, V = demo.work.factorEStep(X.copy(), Lambda, psi)
        Lambda, psi = demo.work.factorMStep(X.copy(), np.asarray(Ez), np.asarray(V))
        Lambda, psi = np.array(Lambda), np.ravel(psi).copy()
    shared_covariance = Lambda @ Lambda.T
    relative_error = np.linalg.norm(shared_covariance + np.diag(psi) - observed_covariance) / np.linalg.norm(
        observed_covariance
    )
    demo.say(f"After 100 iterations the model's covariance is within {relative_error:.1%} of the observed one.")
    explained_fractions = 1 - psi / observed_covariance.diagonal()
    demo.say(
        f"The factors explain {explained_fractions[0]:.0%} of the variance in reading, "
        f"and {explained_fractions[-1]:.0%} in sport."
    )
    all_axes = demo.subplots(1, 3, size=(9, 3.7), sharey=True)
    titles = ["Observed covariance", r"Shared: $\Lambda\Lambda^T$", r"Each subject's own: $\Psi$"]
    for axes, title, matrix in zip(all_axes, titles, (observed_covariance, shared_covariance, np.diag(psi))):
        image = axes.imshow(matrix, cmap="Blues", vmin=0, vmax=observed_covariance.max())
        axes.set_xticks(range(len(SUBJECTS)), SUBJECTS, rotation=90)
        axes.set(title=title, yticks=range(len(SUBJECTS)), yticklabels=SUBJECTS)
    axes.figure.colorbar(image, ax=all_axes, label="Covariance of the marks")
    demo.show("factors")

"""The ex7 demo: k-means on points and on a photograph, then PCA on points and on images."""

from math import isqrt

import numpy as np

from grader.course.authoring import Array
from grader.learner.demo import Demo

from . import utils

PLOT_COLOURS = ("#0072B2", "#E69F00", "#009E73")


def run(demo: Demo) -> None:
    show_k_means(demo)
    compress_photograph(demo)
    show_pca_on_points(demo)
    show_pca_on_images(demo)


def format_vector(values: Array) -> str:
    return f"({', '.join(f'{value:.6f}' for value in np.ravel(values))})"


def assign_clusters(demo: Demo, X: Array, centroids: Array) -> Array:
    return np.ravel(demo.work.findClosestCentroids(X.copy(), centroids.copy())).astype(int)


def run_k_means(demo: Demo, X: Array, centroids: Array, iteration_count: int) -> Array:
    centroids, _ = utils.runkMeans(
        X, centroids, demo.work.findClosestCentroids, demo.work.computeCentroids, iteration_count
    )
    return centroids


def compute_distortion(demo: Demo, X: Array, centroids: Array) -> float:
    return float(np.mean(np.sum((X - centroids[assign_clusters(demo, X, centroids)]) ** 2, axis=1)))


def show_k_means(demo: Demo) -> None:
    demo.step("k-means, one iteration at a time")
    X = demo.load("three_clusters.npz", "ex7data2.mat")["X"]
    centroid_history = [np.array([[3.0, 3], [6, 2], [8, 5]])]
    initial_idx = assign_clusters(demo, X, centroid_history[0])
    demo.say(f"The first three examples are closest to the centroids {initial_idx[:3].tolist()}.")
    for _ in range(10):
        centroid_history.append(run_k_means(demo, X, centroid_history[-1], 1))
    for k, centroid in enumerate(centroid_history[1]):
        demo.say(f"Centroid {k} moves to {format_vector(centroid)}.")
    initial_distortion = compute_distortion(demo, X, centroid_history[0])
    final_distortion = compute_distortion(demo, X, centroid_history[-1])
    demo.say(f"In 10 iterations the distortion falls from {initial_distortion:.3f} to {final_distortion:.3f}.")
    for axes, iteration_count in zip(demo.subplots(1, 3, size=(9, 3), sharey=True), (0, 2, 10)):
        idx = assign_clusters(demo, X, centroid_history[iteration_count])
        for k, (colour, marker) in enumerate(zip(PLOT_COLOURS, "o^s")):
            axes.scatter(*X[idx == k].T, s=9, color=colour, marker=marker)
            axes.plot(*np.array(centroid_history)[: iteration_count + 1, k].T, ".-", color="black", lw=1)
        axes.scatter(*centroid_history[iteration_count].T, s=90, marker="X", color="black", edgecolor="white", zorder=3)
        axes.set(title=f"After {iteration_count} iterations", xlabel="$x_1$", ylabel="$x_2$", aspect="equal")
        axes.label_outer()
    demo.show("k-means")


def compress_photograph(demo: Demo) -> None:
    demo.step("A photograph in 16 colours")
    photograph = demo.load("pagoda.npz", "bird_small.mat")["A"] / 255
    pixels = photograph.reshape(-1, 3)
    # A sample gives an equally good palette, and keeps the run time short for solutions that loop over the examples.
    pixel_sample = np.random.RandomState(0).permutation(pixels)[:1000]
    palette = run_k_means(demo, pixel_sample, pixel_sample[:16], 10)
    compressed_image = palette[assign_clusters(demo, pixels, palette)].reshape(photograph.shape)
    demo.say(f"It took {24 * len(pixels):,} bits, and now takes {4 * len(pixels) + 24 * len(palette):,}.")
    mean_error = 255 * np.abs(compressed_image - photograph).mean()
    demo.say(f"The mean absolute error of a colour value is {mean_error:.0f} out of 255.")
    titles = [f"{len(np.unique(pixels, axis=0)):,} colours", "16 colours"]
    for axes, title, image in zip(demo.subplots(1, 2, size=(5.6, 3.1)), titles, (photograph, compressed_image)):
        axes.imshow(image.clip(0, 1), interpolation="nearest")
        axes.set(title=title, xticks=[], yticks=[])
    demo.show("photograph")


def compute_components(demo: Demo, X: Array) -> tuple[Array, Array]:
    U, S = demo.work.pca(X.copy())
    return np.asarray(U), np.ravel(S)


def project_examples(demo: Demo, X: Array, U: Array, K: int) -> Array:
    return np.array(demo.work.projectData(X.copy(), U.copy(), K)).reshape(len(X), K)


def recover_examples(demo: Demo, Z: Array, U: Array) -> Array:
    return np.array(demo.work.recoverData(Z.copy(), U.copy(), Z.shape[1]))


def show_pca_on_points(demo: Demo) -> None:
    demo.step("PCA, from two features to one")
    X = utils.featureNormalize(demo.load("correlated_pair.npz", "ex7data1.mat")["X"])[0]
    U, S = compute_components(demo, X)
    U = U * np.where(U[0] > 0, -1, 1)  # Either sign is correct, so normalise it for printing.
    demo.say(f"The first component is {format_vector(U[:, 0])}, or its negative.")
    demo.say(f"The variances along the components are {format_vector(S)}.")
    Z = project_examples(demo, X, U, 1)
    demo.say(f"The first example is projected to {Z[0, 0]:.6f}.")
    X_rec = recover_examples(demo, Z, U)
    demo.say(f"It is recovered as {format_vector(X_rec[0])}.")
    component_axes, projection_axes = demo.subplots(1, 2, size=(7, 3.6), sharex=True, sharey=True)
    for j, arrow_end in enumerate((2 * U * np.sqrt(S)).T):
        component_axes.arrow(0, 0, *arrow_end, width=0.03, color="black", length_includes_head=True, zorder=3)
        component_axes.annotate(f"$u_{j}$", arrow_end, (-14, 6), textcoords="offset points")
    projection_axes.plot(*np.stack([X, X_rec]).transpose(2, 0, 1), color="grey", lw=0.6, zorder=0)
    projection_axes.scatter(*X_rec.T, s=12, marker="s", color=PLOT_COLOURS[1], label="recovered")
    for axes, title in [(component_axes, "The two components"), (projection_axes, "Keeping only the first")]:
        axes.scatter(*X.T, s=14, color=PLOT_COLOURS[0], label="example")
        axes.set(title=title, xlabel="$x_1$, normalised", ylabel="$x_2$, normalised", aspect="equal")
        axes.label_outer()
    projection_axes.legend()
    demo.show("pca")


def show_pca_on_images(demo: Demo) -> None:
    has_faces = demo.has_original("ex7faces.mat")
    demo.step(f"PCA on {'faces' if has_faces else 'handwritten digits'}")
    X = demo.load("digits.npz", "ex7faces.mat")["X"]
    mean, side_length = X.mean(axis=0), isqrt(X.shape[1])
    U, S = compute_components(demo, X - mean)
    retained_variance = np.cumsum(S) / S.sum()
    images_by_title = {"First components": U[:, :10].T, "Examples": X[:10]}
    for K in (100, 20) if has_faces else (20, 5):
        demo.say(f"{K} of the {len(S)} components keep {retained_variance[K - 1]:.1%} of the variance.")
        Z = project_examples(demo, X[:10] - mean, U, K)
        images_by_title[f"From {K} components"] = mean + recover_examples(demo, Z, U)
    for axes, (title, images) in zip(demo.subplots(4, 1, size=(6.4, 4)), images_by_title.items()):
        square_images = images.reshape(-1, side_length, side_length)
        if has_faces:
            square_images = square_images.transpose(0, 2, 1)  # The faces are stored in column-major order.
        tiled_image = np.hstack(list(square_images))
        if images is images_by_title["First components"]:
            axes.imshow(tiled_image, cmap="RdBu", vmin=-np.abs(tiled_image).max(), vmax=np.abs(tiled_image).max())
        else:
            axes.imshow(tiled_image, cmap="gray" if has_faces else "gray_r", vmin=X[:10].min(), vmax=X[:10].max())
        axes.set(title=title, xticks=[], yticks=[])
    demo.show("pictures")

"""The ex8 demo: detect faulty servers, and recommend movies."""

from collections.abc import Callable
from textwrap import shorten

import numpy as np
from scipy.optimize import minimize

from grader.course.authoring import Array
from grader.learner.demo import Demo

from ..plotting import BLUE, ORANGE

RED = "#D55E00"
ORIGINAL_MOVIE_FILENAMES = ["ex8_movies.mat", "ex8_movieParams.mat", "movie_ids.txt"]
NEW_USER_RATINGS = {0: 5, 5: 5, 10: 4, 15: 5, 1: 1, 6: 2, 11: 1, 2: 3, 3: 4, 4: 2}  # Movie index -> stars.
FEATURE_COUNT = 10
LAMBDA = 10.0
MIN_RATING_COUNT = 20  # The mean of fewer ratings is unreliable.


def run(demo: Demo) -> None:
    show_two_feature_anomalies(demo)
    demo.step("Eleven features")
    dataset = demo.load("servers_11_features.npz", "ex8data2.mat")
    choose_threshold(demo, dataset, fit_gaussian(demo, dataset["X"]))

    # Ratings, features and titles share their row indices, so the demo uses either all of the original files or none.
    has_originals = all(map(demo.has_original, ORIGINAL_MOVIE_FILENAMES))
    ratings_filename, params_filename, titles_filename = ORIGINAL_MOVIE_FILENAMES if has_originals else ("", "", "")
    ratings = demo.load("movie_ratings.npz", ratings_filename)
    Y, R = ratings["Y"], ratings["R"] > 0
    check_cost_and_gradient(demo, Y, R, demo.load("movie_ratings.npz", params_filename))
    title_lines = demo.path("movie_titles.txt", titles_filename).read_text(encoding="latin-1").splitlines()
    recommend_movies(demo, Y, R, [line.partition(" ")[2] for line in title_lines])


def fit_gaussian(demo: Demo, X: Array) -> Callable[[Array], Array]:
    """Return the density function of the Gaussian that the student's estimateGaussian fits to X."""
    mu, sigma2 = map(np.ravel, demo.work.estimateGaussian(X.copy()))
    demo.say(f"The first feature has mean {mu[0]:.2f} and variance {sigma2[0]:.2f}.")
    normalizing_constants = np.sqrt(2 * np.pi * sigma2)

    def compute_density(points: Array) -> Array:
        exponents = -((points - mu) ** 2) / (2 * sigma2)
        factors = np.exp(exponents) / normalizing_constants
        densities: Array = np.prod(factors, axis=-1)
        return densities

    return compute_density


def choose_threshold(demo: Demo, dataset: dict[str, Array], compute_density: Callable[[Array], Array]) -> float:
    yval, pval = dataset["yval"].astype(int), compute_density(dataset["Xval"])
    epsilon, F1 = map(np.squeeze, demo.work.selectThreshold(yval, pval))
    demo.say(f"The best threshold is {epsilon:.2e}, with an F1 of {F1:.6f} on the validation set.")
    demo.say(f"It flags {np.sum(compute_density(dataset['X']) < epsilon)} of the {len(dataset['X'])} servers.")
    return float(epsilon)


def show_two_feature_anomalies(demo: Demo) -> None:
    demo.step("Servers, by latency and throughput")
    dataset = demo.load("servers_2_features.npz", "ex8data1.mat")
    X = dataset["X"]
    compute_density = fit_gaussian(demo, X)
    epsilon = choose_threshold(demo, dataset, compute_density)
    x1_grid, x2_grid = np.meshgrid(*np.linspace(X.min(0) - 3, X.max(0) + 3, 150).T)
    densities = compute_density(np.dstack([x1_grid, x2_grid]))
    axes = demo.subplots()
    axes.contour(x1_grid, x2_grid, densities, 10.0 ** np.arange(-11, 0, 3), colors="silver", linewidths=0.8)
    axes.contour(x1_grid, x2_grid, densities, [epsilon], colors=RED, linestyles="dashed")
    axes.scatter(*X.T, s=8, color=BLUE, label="Servers")
    axes.scatter(*X[compute_density(X) < epsilon].T, s=110, facecolors="none", edgecolors=RED, label="Flagged")
    axes.plot([], [], "--", color=RED, label="Density = epsilon")
    axes.set(title="Contours of the fitted density", xlabel="Latency (ms)", ylabel="Throughput (MB/s)")
    axes.legend(loc="lower right", fontsize="small")
    demo.show("anomalies")


def compute_cost(demo: Demo, params: Array, Y: Array, R: Array, lambda_: float) -> tuple[float, Array]:
    num_movies, num_users = Y.shape
    num_features = len(params) // (num_movies + num_users)
    J, grad = demo.work.cofiCostFunc(params.copy(), Y.copy(), R.copy(), num_users, num_movies, num_features, lambda_)
    return float(np.squeeze(J)), np.ravel(grad)


def check_cost_and_gradient(demo: Demo, Y: Array, R: Array, pretrained_params: dict[str, Array]) -> None:
    demo.step("The cost of collaborative filtering, on 5 movies, 4 users and 3 features")
    params = np.append(pretrained_params["X"][:5, :3], pretrained_params["Theta"][:4, :3])
    Y, R = Y[:5, :4], R[:5, :4]
    for lambda_ in (0.0, 1.5):
        J, grad = compute_cost(demo, params, Y, R, lambda_)
        numerical_gradient = []
        for perturbation in 1e-4 * np.eye(len(params)):
            J_plus, _ = compute_cost(demo, params + perturbation, Y, R, lambda_)
            J_minus, _ = compute_cost(demo, params - perturbation, Y, R, lambda_)
            numerical_gradient.append((J_plus - J_minus) / 2e-4)
        comparison = "agrees" if np.allclose(grad, numerical_gradient, atol=1e-5) else "does not agree"
        demo.say(
            f"With lambda = {lambda_:g} the cost is {J:.2f}, and the gradient {comparison} with finite differences."
        )


def recommend_movies(demo: Demo, Y: Array, R: Array, titles: list[str]) -> None:
    demo.step("Recommendations for a new user")
    new_ratings = np.array([NEW_USER_RATINGS.get(movie_index, 0) for movie_index in range(len(Y))])
    for movie_index, rating in NEW_USER_RATINGS.items():
        demo.say(f"Rated {rating}: {titles[movie_index]}")
    Y, R = np.column_stack([new_ratings, Y]), np.column_stack([new_ratings > 0, R])
    mean_ratings = Y.sum(1) / R.sum(1).clip(1)
    centred_ratings = np.where(R, Y - mean_ratings[:, None], 0)
    initial_params = np.random.default_rng(0).normal(0, 0.1, sum(Y.shape) * FEATURE_COUNT)
    trained_params = minimize(
        lambda params: compute_cost(demo, params, centred_ratings, R, LAMBDA),
        initial_params,
        jac=True,
        method="L-BFGS-B",
        options={"maxfun": 100},
    ).x
    X, Theta = np.split(trained_params.reshape(-1, FEATURE_COUNT), [len(Y)])
    predicted_ratings = mean_ratings + X @ Theta[0]
    is_candidate = (new_ratings == 0) & (R.sum(1) >= MIN_RATING_COUNT)
    top_indices = [movie_index for movie_index in np.argsort(-predicted_ratings) if is_candidate[movie_index]][:6]
    for movie_index in top_indices:
        demo.say(f"Predicted {predicted_ratings[movie_index]:.1f}: {titles[movie_index]}")

    bar_order = top_indices[::-1]  # barh draws from the bottom up.
    bar_labels = [shorten(titles[movie_index], 45) for movie_index in bar_order]
    axes = demo.subplots(size=(7.5, 3.2))
    axes.barh(bar_labels, predicted_ratings[bar_order], color=BLUE, label="Predicted for the new user")
    axes.plot(mean_ratings[bar_order], bar_labels, "D", color=ORANGE, label="Mean over all users")
    axes.set(title="Top recommendations", xlabel="Stars")
    axes.figure.legend(loc="outside lower center", ncols=2, fontsize="small")
    demo.show("recommendations")

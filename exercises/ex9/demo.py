"""The demo of ex9: linear models fitted to sales, exam admissions and handwritten digits."""

from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from grader.course.authoring import Array
from grader.learner.demo import Demo

from ..plotting import BLUE, ORANGE, plot_decision_boundary, plot_examples, plot_image, tile_images


def run(demo: Demo) -> None:
    rng = np.random.RandomState(0)  # RandomState draws the same numbers in every NumPy version.
    sales = split_examples(demo.load("seasonal_sales.csv"))
    show_stochastic_descent(demo, *sales, rng)
    show_local_regression(demo, *sales)
    X, y = split_examples(demo.load("admissions.csv", "ex2data1.txt"))
    show_newtons_method(demo, X, y)
    show_perceptron(demo, X, y, rng)
    show_softmax_regression(demo)


def split_examples(table: Array) -> tuple[Array, Array]:
    """Return X and y, where y is the last column of `table` and X is the other columns after a column of ones."""
    return np.insert(table[:, :-1], 0, 1, axis=1), table[:, -1]


def compute_r_squared(demo: Demo, y: Array, predictions: Any) -> float:
    return float(np.squeeze(demo.work.rSquared(y.copy(), np.ravel(predictions))))


def compute_logistic_cost(theta: Array, X: Array, y: Array) -> float:
    return float(np.logaddexp(0, (1 - 2 * y) * (X @ theta)).mean())


def show_stochastic_descent(demo: Demo, X: Array, y: Array, rng: np.random.RandomState) -> None:
    demo.step("A straight line through two years of sales")
    least_squares_r2 = compute_r_squared(demo, y, X @ np.linalg.lstsq(X, y, rcond=None)[0])
    demo.say(f"The least-squares line has R squared {least_squares_r2:.3f}.")
    alpha, stochastic_theta, batch_theta, r2_history = 0.02, np.zeros(2), np.zeros(2), []
    for _ in range(100):
        order = rng.permutation(len(y))
        stochastic_theta = np.ravel(demo.work.lmsEpoch(stochastic_theta, X.copy(), y.copy(), alpha, order))
        batch_theta += 0.3 * X.T @ (y - X @ batch_theta) / len(y)
        r2_history.append([compute_r_squared(demo, y, X @ theta) for theta in (stochastic_theta, batch_theta)])
    demo.say(f"After 3 epochs: {r2_history[2][0]:.3f} with LMS, {r2_history[2][1]:.3f} with batch descent.")
    axes = demo.subplots(size=(6, 3.4))
    labels = (f"LMS, alpha {alpha}", "batch, alpha 0.3")
    for r2_values, line_style, label in zip(np.transpose(r2_history), ("-", "--"), labels):
        axes.plot(np.arange(1, len(r2_history) + 1), r2_values, line_style, label=label)
    axes.axhline(least_squares_r2, color="black", ls=":", lw=1, label="least squares")
    axes.set(title="Stochastic and batch descent", xlabel="Epochs", ylabel="R squared", xscale="log")
    axes.set_ylim(0.4, 0.67)
    axes.legend()
    demo.show("stochastic")


def show_local_regression(demo: Demo, X: Array, y: Array) -> None:
    demo.step("Locally weighted regression")
    train_rows, test_rows = slice(0, 100), slice(100, None)
    w = np.ravel(demo.work.localWeights(np.ones(2), X[train_rows].copy(), 0.1))
    demo.say(f"With tau = 0.1, {np.sum(w > 0.5)} of the {len(w)} training days have a weight over 0.5 at year 1.")

    def predict_sales(queries: Array, tau: float) -> Array:
        return np.ravel(demo.work.localRegression(queries.copy(), X[train_rows].copy(), y[train_rows].copy(), tau))

    years = np.linspace(X[train_rows, 1].min(), X[train_rows, 1].max(), 200)
    curves = {tau: predict_sales(np.column_stack([np.ones_like(years), years]), tau) for tau in (0.015, 0.07, 0.7)}
    for axes, (tau, curve) in zip(demo.subplots(1, 3, size=(9, 3), sharey=True), curves.items()):
        train_r2, test_r2 = (
            compute_r_squared(demo, y[rows], predict_sales(X[rows], tau)) for rows in (train_rows, test_rows)
        )
        demo.say(f"tau = {tau}: R squared {train_r2:.2f} on the training days, {test_r2:.2f} on the others.")
        axes.plot(X[train_rows, 1], y[train_rows], ".", color="grey", ms=4)
        axes.plot(years, curve, color=BLUE)
        axes.set(title=f"tau = {tau}", xlabel="Years since opening", ylabel="Daily sales", ylim=(15, 95))
        axes.label_outer()
    demo.show("local")


def show_newtons_method(demo: Demo, X: Array, y: Array) -> None:
    demo.step("Newton's method on exam admissions")
    eigenvalues = np.linalg.eigvalsh(demo.work.logisticHessian(np.zeros(3), X.copy()))
    demo.say(f"At theta = 0 the Hessian's eigenvalues range from {eigenvalues[0]:.2g} to {eigenvalues[-1]:.0f}.")
    newton_thetas = [np.zeros(3)]
    for _ in range(8):
        newton_thetas.append(np.ravel(demo.work.newtonsMethod(newton_thetas[-1].copy(), X.copy(), y.copy(), 1)))
    # The learning rate of gradient descent is 1 / the largest eigenvalue, so that it does not diverge.
    descent_thetas = [np.zeros(3)]
    for _ in range(1000):
        descent_thetas.append(descent_thetas[-1] - X.T @ (expit(X @ descent_thetas[-1]) - y) / len(y) / eigenvalues[-1])
    newton_costs = [compute_logistic_cost(theta, X, y) for theta in newton_thetas]
    descent_costs = [compute_logistic_cost(theta, X, y) for theta in descent_thetas]
    demo.say(f"Cost after 8 Newton steps: {newton_costs[-1]:.3f}. After 1000 gradient steps: {descent_costs[-1]:.3f}.")
    demo.say("theta = " + ", ".join(f"{value:.3f}" for value in newton_thetas[-1]))
    cost_axes, boundary_axes = demo.subplots(1, 2, size=(9, 3.8))
    cost_axes.plot(newton_costs, "o-", color=BLUE, label="Newton's method")
    cost_axes.plot(descent_costs, "--", color=ORANGE, label="gradient descent")
    cost_axes.set(title="Cost", xlabel="Steps", ylabel="J", xscale="symlog", xlim=(0, 1000))
    cost_axes.legend()
    plot_examples(boundary_axes, X[:, 1:], y, ("not admitted", "admitted"))
    plot_decision_boundary(boundary_axes, lambda scores: newton_thetas[-1][0] + scores @ newton_thetas[-1][1:])
    boundary_axes.set(title="The boundary after 8 steps", xlabel="Exam 1", ylabel="Exam 2")
    boundary_axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    demo.show("newton")


def show_perceptron(demo: Demo, X: Array, y: Array, rng: np.random.RandomState) -> None:
    demo.step("The perceptron")
    X_scaled = X.copy()
    X_scaled[:, 1:] = (X[:, 1:] - X[:, 1:].mean(axis=0)) / X[:, 1:].std(axis=0)
    # The applicants whose total score is on their label's side of the threshold, by a margin, are linearly separable.
    total_scores = X_scaled[:, 1:].sum(axis=1)
    is_separable = (2 * y - 1) * (total_scores - np.quantile(total_scores, 1 - y.mean())) > 0.1
    error_counts: dict[str, list[int]] = {}
    subsets = {"Separable subset": np.flatnonzero(is_separable), "All applicants": np.arange(len(y))}
    for subset_name, rows in subsets.items():
        theta, error_counts[subset_name] = np.zeros(3), []
        for _ in range(30):
            order = rng.permutation(len(rows))
            theta, errors = demo.work.perceptronEpoch(np.ravel(theta), X_scaled[rows], y[rows], 1.0, order)
            error_counts[subset_name].append(int(np.squeeze(errors)))
        demo.say(
            f"{subset_name}: {error_counts[subset_name][0]} errors in the first epoch, "
            f"{error_counts[subset_name][-1]} in the 30th."
        )
    axes = demo.subplots(size=(6, 3.4))
    for (subset_name, errors), line_style in zip(error_counts.items(), ("o-", "s--")):
        axes.plot(range(1, len(errors) + 1), errors, line_style, ms=4, label=subset_name)
    axes.set(title="The perceptron converges only if a line separates the classes", xlabel="Epoch", ylabel="Errors")
    axes.locator_params(integer=True)
    axes.legend()
    demo.show("perceptron")


def show_softmax_regression(demo: Demo) -> None:
    demo.step("Softmax regression on handwritten digits")
    probabilities = np.ravel(demo.work.softmax(np.array([[1001.0, 1002, 1003]])))
    demo.say(
        "The scores 1001, 1002, 1003 become " + ", ".join(f"{probability:.3f}" for probability in probabilities) + "."
    )
    dataset = demo.load("digits.npz")
    X, y = split_examples(np.column_stack([dataset["X"] / 16, dataset["y"]]))
    labels, is_train = y.astype(int), np.arange(len(y)) % 3 == 0

    def compute_regularized_cost(flat_theta: Array) -> tuple[float, Array]:
        """Add a small L2 penalty to the student's cost, because the weights diverge on separable data."""
        J, grad = demo.work.softmaxCost(flat_theta.reshape(10, -1).copy(), X[is_train], labels[is_train])
        return float(np.squeeze(J)) + 0.002 * flat_theta @ flat_theta / 2, np.ravel(grad) + 0.002 * flat_theta

    initial_theta = np.zeros(10 * X.shape[1])
    demo.say(
        "With Theta = 0 all classes are equally likely, "
        f"and the cost is log(10) = {compute_regularized_cost(initial_theta)[0]:.3f}."
    )
    solution = minimize(compute_regularized_cost, initial_theta, jac=True, method="L-BFGS-B", options={"maxfun": 30})
    Theta = solution.x.reshape(10, -1)
    is_correct = (X[~is_train] @ Theta.T).argmax(axis=1) == labels[~is_train]
    demo.say(
        f"Trained on {is_train.sum()} digits, "
        f"it classifies {is_correct.mean():.0%} of the other {len(is_correct)} correctly."
    )
    title = "Weights for 0 to 4 and 5 to 9: red counts for the digit, blue against"
    plot_image(demo.subplots(size=(6, 2.8)), tile_images(Theta[:, 1:], 8, column_count=5), title, signed=True)
    demo.show("digits")

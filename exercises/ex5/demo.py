"""The ex5 demo: fit a reservoir's outflow with high bias, with high variance, and with a validated lambda_."""

from contextlib import suppress
from typing import Any

import numpy as np

from grader.course.authoring import Array
from grader.learner.demo import Demo, DemoAbortedError

from ..plotting import BLUE, ORANGE
from . import utils

POLYNOMIAL_DEGREE = 8
PLOTTED_WATER_LEVELS = np.linspace(-55, 50, 200)


def run(demo: Demo) -> None:
    dataset = demo.load("reservoir.npz", "ex5data1.mat")
    dataset["Xplot"] = PLOTTED_WATER_LEVELS
    water_levels = {name: values for name, values in dataset.items() if name.startswith("X")}
    linear_features = {name: np.insert(x[:, None], 0, 1, axis=1) for name, x in water_levels.items()}

    demo.step("The cost and its gradient")
    X, y = linear_features["X"].copy(), dataset["y"].copy()
    J, grad = map(np.ravel, demo.work.linearRegCostFunction(X, y, np.ones(2), 1.0))
    demo.say(f"At theta = (1, 1) with lambda_ = 1 the cost is {J[0]:.6f}.")
    demo.say(f"The gradient is ({grad[0]:.6f}, {grad[1]:.6f}).")

    demo.step("A straight line has high bias")
    plot_fit_and_learning_curve(demo, demo.subplots(1, 2, size=(9, 3.4)), dataset, linear_features, "A line", 0.0)
    demo.show("bias")

    demo.step("A polynomial has high variance, until it is penalised")
    powers = {name: compute_powers(demo, x) for name, x in water_levels.items()}
    _, mu, sigma = utils.featureNormalize(powers["X"])
    polynomial_features = {name: np.insert((X_poly - mu) / sigma, 0, 1, axis=1) for name, X_poly in powers.items()}
    for axes_pair, lambda_ in zip(demo.subplots(2, 2, size=(9, 6.4)), [0.0, 1.0]):
        plot_fit_and_learning_curve(
            demo, axes_pair, dataset, polynomial_features, f"Degree {POLYNOMIAL_DEGREE}", lambda_
        )
    demo.show("variance")
    choose_lambda(demo, dataset, polynomial_features)


def compute_powers(demo: Demo, x: Array) -> Array:
    """Call polyFeatures with `x` as a column and, if that fails, as a flat vector: it may accept only one shape."""
    with suppress(DemoAbortedError, ValueError):
        X_poly = np.array(demo.work.polyFeatures(x[:, None].copy(), POLYNOMIAL_DEGREE), float).squeeze()
        if X_poly.shape[1:] == (POLYNOMIAL_DEGREE,):
            return X_poly
    return np.array(demo.work.polyFeatures(x.copy(), POLYNOMIAL_DEGREE), float).squeeze()


def copy_curve_arguments(dataset: dict[str, Array], features: dict[str, Array]) -> list[Array]:
    """Return copies of X, y, Xval and yval."""
    return [array.copy() for array in (features["X"], dataset["y"], features["Xval"], dataset["yval"])]


def plot_errors(axes: Any, x_values: Array, error_train: Array, error_val: Array) -> None:
    axes.plot(x_values, error_train, "o-", color=BLUE, markersize=4, label="Training")
    axes.plot(x_values, error_val, "s--", color=ORANGE, markersize=4, label="Validation")
    axes.set_ylabel("Error")
    axes.legend()


def plot_fit_and_learning_curve(
    demo: Demo, axes_pair: Any, dataset: dict[str, Array], features: dict[str, Array], model_name: str, lambda_: float
) -> None:
    fit_axes, curve_axes = axes_pair
    title = f"{model_name}, lambda_ = {lambda_:g}"
    theta = utils.trainLinearReg(demo.work.linearRegCostFunction, features["X"].copy(), dataset["y"].copy(), lambda_)
    fit_axes.scatter(dataset["X"], dataset["y"], s=22, color=BLUE, label="Training examples")
    fit_axes.plot(PLOTTED_WATER_LEVELS, features["Xplot"] @ theta, color="black", label="Fit")
    fit_axes.set(title=title, xlabel="Change in water level", ylabel="Water flowing out", ylim=(-15, 55))
    fit_axes.legend(loc="upper center")
    error_train, error_val = map(np.ravel, demo.work.learningCurve(*copy_curve_arguments(dataset, features), lambda_))
    demo.say(f"{title}: training error {error_train[-1]:.2f}, validation error {error_val[-1]:.2f}.")
    plot_errors(curve_axes, np.arange(1, len(error_train) + 1), error_train, error_val)
    curve_axes.set(title="Its learning curve", xlabel="Training examples", yscale="symlog", ylim=(-0.3, 1e5))


def choose_lambda(demo: Demo, dataset: dict[str, Array], features: dict[str, Array]) -> None:
    demo.step("Choosing lambda_")
    curve_arguments = copy_curve_arguments(dataset, features)
    lambda_vec, error_train, error_val = map(np.ravel, demo.work.validationCurve(*curve_arguments))
    best_lambda = float(lambda_vec[error_val.argmin()])
    demo.say(f"The validation error is lowest, {error_val.min():.4f}, at lambda_ = {best_lambda:g}.")
    X, y = features["X"].copy(), dataset["y"].copy()
    theta = utils.trainLinearReg(demo.work.linearRegCostFunction, X, y, best_lambda)
    test_error = demo.work.linearRegCostFunction(features["Xtest"], dataset["ytest"], theta, 0.0)[0]
    demo.say(f"With that lambda_, the test error is {np.ravel(test_error)[0]:.4f}.")
    axes = demo.subplots()
    plot_errors(axes, np.arange(len(lambda_vec)), error_train, error_val)
    axes.set_xticks(range(len(lambda_vec)), [f"{lambda_:g}" for lambda_ in lambda_vec])
    axes.set(title="The validation curve", xlabel="lambda_")
    demo.show("validation")

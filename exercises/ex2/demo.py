"""The demo of ex2: a straight boundary for admissions, then a curved one for microchips."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import minimize

from grader.course.authoring import Array
from grader.learner.demo import Demo

from .. import plotting
from .utils import mapFeature

type Objective = Callable[[Array], tuple[float, Array]]


def run(demo: Demo) -> None:
    demo.step("The sigmoid")
    demo.say(f"At -5, 0 and 5 it is {format_values(demo.work.sigmoid(np.array([-5.0, 0, 5])))}.")
    classify_applicants(demo, demo.load("admissions.csv", "ex2data1.txt"))
    classify_microchips(demo, demo.load("microchips.csv", "ex2data2.txt"))


def format_values(values: Any, decimal_places: int = 4) -> str:
    return ", ".join(f"{value:.{decimal_places}f}" for value in np.ravel(values))


def create_objective(cost_function: Callable[..., Any], X: Array, y: Array, *lambda_: float) -> Objective:
    """Adapt the student's `cost_function` for scipy.optimize, passing copies in case it mutates its arguments."""

    def evaluate_cost(theta: Array) -> tuple[float, Array]:
        J, grad = cost_function(theta.copy(), X.copy(), y.copy(), *lambda_)
        return float(np.squeeze(J)), np.ravel(grad).astype(float)

    return evaluate_cost


def minimize_cost(objective: Objective, X: Array) -> Array:
    """Return the optimal theta. Rescaling keeps the scores small, as log(1 - h) is infinite once h rounds to 1."""
    feature_scales = np.abs(X).max(axis=0)

    def evaluate_scaled_cost(scaled_theta: Array) -> tuple[float, Array]:
        J, grad = objective(scaled_theta / feature_scales)
        return J, grad / feature_scales

    result = minimize(evaluate_scaled_cost, np.zeros(X.shape[1]), jac=True, method="BFGS", options={"gtol": 1e-8})
    return np.asarray(result.x / feature_scales)


def compute_accuracy(demo: Demo, theta: Array, X: Array, y: Array) -> float:
    return float(np.mean(np.ravel(demo.work.predict(theta.copy(), X.copy())) == y))


def classify_applicants(demo: Demo, dataset: Array) -> None:
    exam_scores, y = dataset[:, :2], dataset[:, 2]
    X = np.insert(exam_scores, 0, 1, axis=1)
    demo.step("The cost and its gradient")
    objective = create_objective(demo.work.costFunction, X, y)
    for name, theta in [("0", np.zeros(3)), ("(-24, 0.2, 0.2)", np.array([-24, 0.2, 0.2]))]:
        J, grad = objective(theta)
        demo.say(f"At theta = {name} the cost is {J:.3f} and the gradient is ({format_values(grad)}).")

    demo.step("Who is admitted?")
    theta = minimize_cost(objective, X)
    demo.say(f"The lowest cost is {objective(theta)[0]:.3f}, at theta = ({format_values(theta, 3)}).")
    axes = demo.subplots(size=(6, 4.6))
    plotting.plot_examples(axes, exam_scores, y, ("Not admitted", "Admitted"))
    plotting.plot_decision_boundary(axes, lambda points: theta[0] + points @ theta[1:])
    axes.set(title="The line on which the probability is 0.5", xlabel="Exam 1 score", ylabel="Exam 2 score")
    axes.figure.legend(loc="outside lower center", ncols=2)
    demo.show("admissions")
    probability = demo.work.sigmoid(np.array([theta @ [1, 45, 85]]))
    demo.say(f"Scores of 45 and 85 are admitted with probability {format_values(probability, 3)}.")
    demo.say(f"{compute_accuracy(demo, theta, X, y):.1%} of the applicants are labelled correctly.")


def classify_microchips(demo: Demo, dataset: Array) -> None:
    test_results, y = dataset[:, :2], dataset[:, 2]
    X = mapFeature(*test_results.T)
    demo.step("The penalty, on 28 polynomial features")
    for weight, lambda_ in [(0.0, 1.0), (1.0, 10.0)]:
        J, grad = create_objective(demo.work.costFunctionReg, X, y, lambda_)(np.full(X.shape[1], weight))
        demo.say(f"With every weight {weight:g} and lambda_ = {lambda_:g} the cost is {J:.3f}.")
        demo.say(f"The gradient starts {format_values(grad[:5])}.")

    demo.step("Which microchips pass?")
    axes_row = demo.subplots(1, 3, size=(11, 4), sharey=True)
    for axes, lambda_ in zip(axes_row, [0.0001, 1.0, 100.0]):
        theta = minimize_cost(create_objective(demo.work.costFunctionReg, X, y, lambda_), X)
        accuracy = compute_accuracy(demo, theta, X, y)
        demo.say(f"With lambda_ = {lambda_:g}, {accuracy:.1%} of the chips are labelled correctly.")
        plot_polynomial_boundary(axes, test_results, y, theta)
        axes.set(title=f"lambda_ = {lambda_:g}", xlabel="Test 1")
    axes_row[0].set_ylabel("Test 2")
    axes.figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    demo.show("microchips")


def plot_polynomial_boundary(axes: Any, test_results: Array, y: Array, theta: Array) -> None:
    plotting.plot_examples(axes, test_results, y, ("Rejected", "Accepted"))
    plotting.plot_decision_boundary(axes, lambda points: mapFeature(*points.T) @ theta)

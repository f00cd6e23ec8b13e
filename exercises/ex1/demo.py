"""The demo of ex1: a line through a market stall's profits, then house prices from two features."""

from typing import Any

import numpy as np

from grader.course.authoring import Array
from grader.learner.demo import Demo

from ..plotting import BLUE, ORANGE


def run(demo: Demo) -> None:
    demo.step("Warming up")
    for row in np.squeeze(demo.work.warmUpExercise()):
        demo.say(" ".join(f"{entry:g}" for entry in row))
    fit_stall_profits(demo, demo.load("stall_profits.csv", "ex1data1.txt"))
    fit_house_prices(demo, demo.load("house_prices.csv", "ex1data2.txt"))


def to_float(value: Any) -> float:
    return float(np.squeeze(value))


def fit_stall_profits(demo: Demo, dataset: Array) -> None:
    population, y = dataset.T
    X = np.insert(dataset[:, :1], 0, 1, axis=1)

    def compute_cost(intercept: float, slope: float) -> float:
        return to_float(demo.work.computeCost(X.copy(), y.copy(), np.array([intercept, slope], float)))

    demo.step("The cost of a line")
    demo.say(f"At theta = (0, 0) the cost is {compute_cost(0, 0):.2f}.")
    demo.say(f"At theta = (-1, 2) the cost is {compute_cost(-1, 2):.2f}.")

    demo.step("Gradient descent")
    theta_history = [np.zeros(2)]
    for step_count in [1, 9, 90, *[100] * 14]:
        outputs = demo.work.gradientDescent(X.copy(), y.copy(), theta_history[-1].copy(), 0.01, step_count)
        theta_history.append(np.ravel(outputs[0]))
    theta = theta_history[-1]
    final_cost = compute_cost(*theta)
    demo.say(f"After 1500 steps, theta = ({theta[0]:.4f}, {theta[1]:.4f}) and the cost is {final_cost:.2f}.")
    for town_population in (35_000, 70_000):
        profit = theta @ [10_000, town_population]
        demo.say(f"In a town of {town_population:,} people, expect a profit of {profit:,.0f}.")

    fit_axes, cost_axes = demo.subplots(1, 2, size=(10, 4))
    fit_axes.scatter(population, y, s=18, color=BLUE, label="Towns")
    fit_axes.plot(np.sort(population), theta[0] + theta[1] * np.sort(population), color=ORANGE, label="Your line")
    fit_axes.set(title="The fit", xlabel="Population (10,000s)", ylabel="Profit (10,000s)")
    fit_axes.legend()
    intercepts, slopes = np.linspace(-10, 6, 60), np.linspace(-1, 3, 60)
    costs = [[compute_cost(intercept, slope) for intercept in intercepts] for slope in slopes]
    contours = cost_axes.contour(intercepts, slopes, costs, np.min(costs) + np.geomspace(0.15, 300, 9), colors="0.6")
    cost_axes.clabel(contours, fmt="%.3g", fontsize=8)
    cost_axes.plot(*np.transpose(theta_history), ".-", color=BLUE, label="Path from (0, 0)")
    cost_axes.plot(*theta, "*", color=ORANGE, markersize=13, label="After 1500 steps")
    cost_axes.set(title="Contours of the cost", xlabel="Intercept, theta[0]", ylabel="Slope, theta[1]")
    cost_axes.legend(framealpha=1)
    demo.show("line")


def fit_house_prices(demo: Demo, dataset: Array) -> None:
    features, y, query_features = dataset[:, :2], dataset[:, 2], np.array([1650, 3])
    demo.step("Scaling the features (optional from here on)")
    X_norm, mu, sigma = map(np.squeeze, demo.work.featureNormalize(features.copy()))
    demo.say(f"Floor area has mean {mu[0]:.2f} and standard deviation {sigma[0]:.2f}.")
    demo.say(f"Bedrooms have mean {mu[1]:.4f} and standard deviation {sigma[1]:.4f}.")
    demo.say("With the divisor m - 1, the deviations are {:.2f} and {:.4f}.".format(*features.std(axis=0, ddof=1)))

    demo.step("Choosing a learning rate")
    X = np.insert(X_norm, 0, 1, axis=1)
    initial_cost = to_float(demo.work.computeCostMulti(X.copy(), y.copy(), np.zeros(3)))
    demo.say(f"At theta = 0 the cost is {initial_cost:.4g}.")
    axes = demo.subplots()
    for alpha, line_style in [(0.01, ":"), (0.03, "-."), (0.1, "--"), (0.3, "-")]:
        theta, J_history = map(np.ravel, demo.work.gradientDescentMulti(X.copy(), y.copy(), np.zeros(3), alpha, 400))
        axes.plot(np.arange(1, 101), J_history[:100], line_style, color=BLUE, label=f"alpha = {alpha}")
    axes.set(title="The cost, step by step", xlabel="Step", ylabel="Cost", yscale="log")
    axes.legend()
    demo.show("learning-rates")
    price = theta @ [1, *(query_features - mu) / sigma]
    demo.say(f"Gradient descent prices 1650 square feet with 3 bedrooms at {price:,.0f}.")

    demo.step("The normal equations")
    theta = np.ravel(demo.work.normalEqn(np.insert(features, 0, 1, axis=1), y.copy()))
    demo.say("On the unscaled features, theta = ({:.2f}, {:.2f}, {:.2f}).".format(*theta))
    demo.say(f"The normal equations price the same house at {theta @ [1, *query_features]:,.0f}.")

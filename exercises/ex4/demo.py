"""The ex4 demo: check a network's cost and gradient, then train it on handwritten digits."""

from typing import Any

import numpy as np
from scipy.optimize import minimize

from grader.course.authoring import Array
from grader.learner.demo import Demo

from ..digits import DigitDataset
from ..plotting import BLUE, plot_image
from . import utils

HIDDEN_LAYER_SIZE = 25
LABEL_COUNT = 10


def run(demo: Demo) -> None:
    demo.step("The cost of a network that is already trained")
    digits = DigitDataset(demo, "ex4data1.mat")
    input_size = digits.X.shape[1]

    def compute_cost(params: Array, lambda_: float, rows: Any = digits.training_mask) -> tuple[float, Array]:
        J, grad = demo.work.nnCostFunction(
            params.copy(), input_size, HIDDEN_LAYER_SIZE, LABEL_COUNT, digits.X[rows], digits.y[rows], lambda_
        )
        return float(np.squeeze(J)), np.ravel(grad)

    pretrained_params = np.append(*digits.load_network("ex4weights.mat", "ex3weights.mat"))
    for lambda_ in (0.0, 1.0, 3.0):
        demo.say(f"Cost with lambda = {lambda_:g}: {compute_cost(pretrained_params, lambda_)[0]:.6f}")

    demo.step("The derivative of the sigmoid")
    derivatives = np.ravel(demo.work.sigmoidGradient(np.array([-1, -0.5, 0, 0.5, 1])))
    demo.say(f"At -1, -0.5, 0, 0.5 and 1: {', '.join(f'{derivative:.4f}' for derivative in derivatives)}")

    demo.step("Backpropagation against finite differences")
    for lambda_ in (0.0, 3.0):
        relative_difference = utils.checkNNGradients(demo.work.nnCostFunction, lambda_, verbose=False)
        demo.say(f"Relative difference with lambda = {lambda_:g}: {relative_difference:.1e}")
        if not relative_difference < 1e-4:
            demo.say("It should be below 1e-9. Training is skipped until grad is the gradient of J.")
            demo.say("Run `python submit.py ex4` to see where they differ.")
            return

    demo.step("Training from small random weights, with lambda = 1")
    cost_history = []

    def compute_and_record_cost(params: Array) -> tuple[float, Array]:
        J, grad = compute_cost(params, 1.0)
        cost_history.append(J)
        return J, grad

    initial_params = np.random.default_rng(4).uniform(-0.12, 0.12, pretrained_params.size)
    params = minimize(compute_and_record_cost, initial_params, jac=True, method="L-BFGS-B", options={"maxiter": 50}).x
    # For one example, the gradient of the output biases is the outputs minus the target. That keeps the forward pass,
    # which the student must write, out of this file.
    output_biases = slice(-LABEL_COUNT * (HIDDEN_LAYER_SIZE + 1), None, HIDDEN_LAYER_SIZE + 1)
    output_errors = [compute_cost(params, 0.0, [i])[1][output_biases] for i in range(len(digits.y))]
    digits.report_accuracy("Your network", (output_errors + np.eye(LABEL_COUNT)[digits.y]).argmax(axis=1))

    cost_axes, weight_axes = demo.subplots(1, 2, size=(8, 3.6))
    cost_axes.plot(range(1, len(cost_history) + 1), np.minimum.accumulate(cost_history), color=BLUE)
    cost_axes.set(xlabel="Calls to nnCostFunction", ylabel="Lowest cost so far", title="Training", ylim=(0, None))
    Theta1 = params[: HIDDEN_LAYER_SIZE * (input_size + 1)].reshape(HIDDEN_LAYER_SIZE, -1)
    weight_image = digits.tile_rows(Theta1[:, 1:], 5)
    plot_image(weight_axes, weight_image, "Hidden units' weights: red above 0, blue below", signed=True)
    demo.show("training")

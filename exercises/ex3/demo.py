"""The demo of ex3: handwritten digits, classified by ten logistic classifiers and then by a network."""

import numpy as np

from grader.learner.demo import Demo

from ..digits import DigitDataset
from ..plotting import plot_image


def run(demo: Demo) -> None:
    demo.step("The data")
    digits = DigitDataset(demo, "ex3data1.mat")
    sample_rows = digits.X[:: len(digits.X) // 49][:50]
    plot_image(demo.subplots(size=(5, 2.9)), digits.tile_rows(sample_rows), "Some of the digits")
    demo.show("digits")

    demo.step("Regularised logistic regression, on a small example")
    X = np.column_stack([np.ones(5), np.arange(1, 16).reshape(3, 5).T / 10])
    J, grad = demo.work.lrCostFunction(np.array([-2.0, -1, 1, 2]), X, np.array([1, 0, 1, 0, 1]), 3.0)
    demo.say(f"Cost: {np.squeeze(J):.6f}")
    demo.say(f"Gradient: {', '.join(f'{derivative:.6f}' for derivative in np.ravel(grad))}")

    demo.step("One classifier per digit, with lambda = 0.1")
    training_mask = digits.training_mask
    all_theta = np.reshape(demo.work.oneVsAll(digits.X[training_mask], digits.y[training_mask], 10, 0.1), (10, -1))
    title = "The weights for 0 to 9: ink on red counts for the digit, on blue against"
    plot_image(demo.subplots(size=(6, 2.7)), digits.tile_rows(all_theta[:, 1:], 5), title, signed=True)
    demo.show("classifiers")
    digits.report_accuracy("One-vs-all", np.ravel(demo.work.predictOneVsAll(all_theta, digits.X.copy())))

    demo.step("A network that is already trained")
    p = np.ravel(demo.work.predict(*digits.load_network("ex3weights.mat", "ex4weights.mat"), digits.X.copy()))
    digits.report_accuracy("Network", p)
    misclassified_indices = np.flatnonzero(p != digits.y)[-12:]
    axes_grid = demo.subplots(2, 6, size=(7, 2.8)).ravel()
    for axes in axes_grid:
        axes.set_axis_off()
    for axes, i in zip(axes_grid, misclassified_indices):
        plot_image(axes, digits.tile_rows(digits.X[[i]], 1), f"{digits.y[i]} read as {p[i]:.0f}")
    demo.show("misread")

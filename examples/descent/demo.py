"""Fit the model with the student's functions."""

import numpy as np

from grader.learner.demo import Demo


def run(demo: Demo) -> None:
    work = demo.work
    demo.step("Fitting the duration of a trip")
    X, y = work.load_data("trips.csv", ["distance", "stops", "climb"], "minutes")
    w, b, J_history = work.gradient_descent(X, y, np.zeros(3), 0, work.compute_cost, work.compute_gradient, 0.02, 2000)
    demo.say(f"minutes = {w[0]:.1f} * distance + {w[1]:.1f} * stops + {w[2]:.1f} * climb + {b:.1f}")

    axes = demo.subplots()
    axes.loglog(range(1, len(J_history) + 1), J_history)
    axes.set(xlabel="Step", ylabel="Cost")
    demo.show("cost")

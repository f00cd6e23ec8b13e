"""The demo of ex0: matrices transform a shape, a die's frequencies converge, and neurons act as logic gates."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from grader.course.authoring import Array
from grader.learner.demo import Demo

from ..plotting import BLUE, ORANGE

FLAG_VERTICES = np.array([[0, 0, 1.2, 0], [0, 2, 1.6, 1.2]])  # One vertex per column.


def run(demo: Demo) -> None:
    show_matrix_operations(demo)
    show_running_frequencies(demo)
    show_logic_gates(demo)
    show_xnor_network(demo)


def show_matrix_operations(demo: Demo) -> None:
    solution = demo.work
    demo.step("Scalars and vectors")
    scaled_vertices = np.asarray(solution.scaleMatrix(2.0, FLAG_VERTICES.copy()))
    demo.say(
        f"Scaled by 2, the flag's tip moves from {FLAG_VERTICES[:, 2].tolist()} to {scaled_vertices[:, 2].tolist()}."
    )
    total_price = solution.dotProduct(np.array([3.0, 2.0, 1.0]), np.array([0.5, 1.25, 4.0]))
    demo.say(f"3 apples at 0.50, 2 loaves at 1.25 and 1 cheese at 4.00 cost {np.squeeze(total_price):.2f}.")

    demo.step("Matrix products")
    for shapes in [((2, 2), (2, 4)), ((2, 4), (2, 2))]:
        row_count, column_count = np.ravel(solution.productShape(*shapes)).astype(int)
        shape_text = f"({row_count}, {column_count})" if row_count else "no such product"
        demo.say(f"{shapes[0]} times {shapes[1]}: {shape_text}")
    rotation, stretch = np.array([[0.0, -1], [1, 0]]), np.array([[2.0, 0], [0, 1]])
    transforms = {
        "Stretch, then turn": np.asarray(solution.matrixProduct(rotation.copy(), stretch.copy())),
        "Turn, then stretch": np.asarray(solution.matrixProduct(stretch.copy(), rotation.copy())),
    }
    for axes, (title, transform) in zip(demo.subplots(1, 2, size=(8, 3), sharey=True), transforms.items()):
        axes.plot(*FLAG_VERTICES, "--", color="grey", label="before")
        transformed_vertices = np.asarray(solution.matrixProduct(transform.copy(), FLAG_VERTICES.copy()))
        axes.plot(*transformed_vertices, color=BLUE, lw=2, label="after")
        axes.set(title=title, xlabel="x", ylabel="y", xlim=(-4.5, 1.5), ylim=(-0.5, 3), aspect="equal")
        axes.legend(loc="upper left")
    demo.show("products")

    demo.step("The trace")
    A, B = np.array([[1.0, 2, 3], [4, 5, 6]]), np.array([[1.0, 0], [2, 1], [0, 3]])
    for name, square_matrix in [("AB", A @ B), ("BA", B @ A)]:
        trace = np.squeeze(solution.matrixTrace(square_matrix))
        demo.say(f"{name} has the shape {square_matrix.shape} and the trace {trace:g}.")


def show_running_frequencies(demo: Demo) -> None:
    demo.step("A fair die and a loaded one")
    rng = np.random.RandomState(0)  # Its stream is the same in every version of NumPy.
    probabilities_by_die = {"Fair": np.full(6, 1 / 6), "Loaded": np.array([3, 3, 3, 3, 3, 5]) / 20}
    frequencies_by_die = {
        name: np.asarray(demo.work.runningFrequencies(rng.choice(6, 2000, p=p) + 1, 6))
        for name, p in probabilities_by_die.items()
    }
    for axes, (name, F) in zip(demo.subplots(1, 2, size=(8, 3.4), sharey=True), frequencies_by_die.items()):
        demo.say(f"{name} die, fraction of sixes: {F[19, 5]:.3f} after 20 throws, {F[-1, 5]:.3f} after {len(F)}.")
        throw_numbers = np.arange(1, len(F) + 1)
        other_face_lines = axes.plot(throw_numbers, F[:, :5], color=BLUE, lw=0.7)
        six_lines = axes.plot(throw_numbers, F[:, 5], color=ORANGE, lw=2)
        fair_line = axes.axhline(1 / 6, color="black", ls="--", lw=1)
        axes.set(title=f"{name} die", xlabel="Throws", xscale="log", xlim=(5, len(F)), ylim=(0, 0.55))
        axes.set_ylabel("Share of the throws so far")
        axes.label_outer()
        axes.legend(
            [other_face_lines[0], six_lines[0], fair_line], ["faces 1 to 5", "face 6", "1/6"], loc="upper right"
        )
    demo.show("dice")


def show_logic_gates(demo: Demo) -> None:
    demo.step("One neuron as a logic gate")
    activation = np.squeeze(evaluate_neuron(demo, np.array([-2.0, 1]), np.array([[3.0]])))
    demo.say(f"With theta = [-2, 1], the input 3 gives {activation:.3f}.")
    output_functions: dict[str, Callable[[Array], Any]] = {}
    for name in ("AND", "OR", "NOT"):
        theta = np.ravel(getattr(demo.work, f"{name.lower()}Weights")()).astype(float)
        output_functions[name] = partial(evaluate_neuron, demo, theta)
        print_truth_table(demo, name, output_functions[name], input_count=len(theta) - 1)
    plot_outputs(demo, "gates", {name: output_functions[name] for name in ("AND", "OR")})


def show_xnor_network(demo: Demo) -> None:
    demo.step("XNOR by forward propagation")
    forward_propagate = demo.work.forwardPropagate
    constant_output = np.squeeze(forward_propagate(np.zeros((2, 3)), np.ones((1, 3)), np.ones((1, 2))))
    demo.say(f"With Theta1 all zeros and Theta2 all ones, any input gives {constant_output:.3f}.")
    Theta1, Theta2 = (np.array(Theta, float).reshape(-1, 3) for Theta in demo.work.xnorWeights())
    output_functions: dict[str, Callable[[Array], Any]] = {
        "Hidden neuron 1": partial(evaluate_neuron, demo, Theta1[0]),
        "Hidden neuron 2": partial(evaluate_neuron, demo, Theta1[1]),
        "XNOR": lambda X: forward_propagate(Theta1.copy(), Theta2.copy(), X),
    }
    for name, compute_output in output_functions.items():
        print_truth_table(demo, name, compute_output, input_count=2)
    plot_outputs(demo, "xnor", output_functions)


def evaluate_neuron(demo: Demo, theta: Array, X: Array) -> Any:
    return demo.work.neuron(theta.copy(), X)


def print_truth_table(demo: Demo, name: str, compute_output: Callable[[Array], Any], input_count: int) -> None:
    input_rows = list(product((0, 1), repeat=input_count))
    output_bits = np.ravel(compute_output(np.array(input_rows, float))) >= 0.5
    entries = [f"{''.join(map(str, row))} -> {int(bit)}" for row, bit in zip(input_rows, output_bits)]
    demo.say(f"{name}: {', '.join(entries)}")


def plot_outputs(demo: Demo, figure_name: str, output_functions: dict[str, Callable[[Array], Any]]) -> None:
    """Plot each function's output over the plane of the two inputs, and label its value at the four corners."""
    x1, x2 = np.meshgrid(*[np.linspace(-0.25, 1.25, 60)] * 2)
    corners = np.array(list(product((0.0, 1.0), repeat=2)))
    axes_row = demo.subplots(1, len(output_functions), size=(2.6 * len(output_functions) + 1, 2.9))
    for axes, (name, compute_output) in zip(axes_row, output_functions.items()):
        activations = np.reshape(compute_output(np.column_stack([x1.ravel(), x2.ravel()])), x1.shape)
        contours = axes.contourf(x1, x2, activations, np.linspace(0, 1, 11), cmap="cividis")
        for corner, value in zip(corners, np.ravel(compute_output(corners.copy()))):
            axes.text(*corner, int(value >= 0.5), ha="center", va="center", bbox={"boxstyle": "circle", "fc": "white"})
        axes.set(title=name, xlabel="x1", ylabel="x2", xticks=[0, 1], yticks=[0, 1], aspect="equal")
    axes.figure.colorbar(contours, ax=axes_row, label="Output", ticks=[0, 0.5, 1])
    demo.show(figure_name)

"""Any weights that give the expected truth table pass. `case.facts` holds its outputs, for inputs in binary order."""

import math
from collections.abc import Callable, Sequence
from itertools import product

from grader.course.authoring import Array, Case

GATE_NAMES: dict[tuple[int, ...], str] = {
    (0, 0, 0, 1): "AND",
    (0, 1, 1, 1): "OR",
    (1, 1, 1, 0): "NAND",
    (1, 0, 0, 0): "NOR",
    (0, 1, 1, 0): "XOR",
    (1, 0, 0, 1): "XNOR",
}


def check_gate_weights(case: Case, actual: dict[str, Array]) -> str | None:
    theta = actual["theta"].ravel().tolist()
    return _compare_truth_table(case.facts, lambda bits: _compute_activation(theta, bits))


def check_network_weights(case: Case, actual: dict[str, Array]) -> str | None:
    hidden_thetas = actual["Theta1"].tolist()
    output_theta = actual["Theta2"].ravel().tolist()

    def compute_output(bits: Sequence[int]) -> float:
        return _compute_activation(output_theta, [_compute_activation(theta, bits) for theta in hidden_thetas])

    return _compare_truth_table(case.facts, compute_output)


def _compute_activation(theta: Sequence[float], inputs: Sequence[float]) -> float:
    # The sigmoid is written with tanh, so that no weight is large enough to overflow.
    return (1 + math.tanh(sum(w * x for w, x in zip(theta, (1, *inputs))) / 2)) / 2


def _compare_truth_table(expected_table: Sequence[int], compute_output: Callable[[Sequence[int]], float]) -> str | None:
    """Describe the first input on which `compute_output` disagrees with `expected_table`, or return None."""
    input_rows = list(product((0, 1), repeat=len(expected_table) // 2))
    actual_table = tuple(int(compute_output(bits) >= 0.5) for bits in input_rows)
    for bits, actual, expected in zip(input_rows, actual_table, expected_table):
        if actual != expected:
            input_text = f"x1 = {bits[0]} and x2 = {bits[1]}" if len(bits) == 2 else f"x = {bits[0]}"
            message = (
                f"For {input_text} the output is {compute_output(bits):.4g}, which is read as {actual}, "
                f"but it should be {expected}."
            )
            if len(set(actual_table)) == 1:
                return f"{message} These weights give {actual} for every input."
            if actual_table in GATE_NAMES:
                return f"{message} These weights compute {GATE_NAMES[actual_table]}."
            return message
    return None

"""The parts of ex4 and their case generators."""

from collections.abc import Iterator

import numpy as np

from grader.course.authoring import Array, Case, Part, Rng, sizes

from ..inputs import draw_weights

# The ranges of the numbers of examples, inputs, hidden units and classes, then the range of lambda_.
NETWORK_RANGES = [
    (((5, 5), (2, 2), (3, 3), (4, 4)), (2.2, 2.9)),
    (((9, 14), (6, 8), (4, 5), (2, 2)), (0.3, 0.8)),
    (((15, 25), (3, 5), (7, 10), (3, 6)), (4.1, 9.9)),
    (((40, 60), (14, 20), (3, 8), (11, 13)), (20, 35)),
]
ABSENT_CLASSES_BY_EDGE = {
    "the highest class is absent from y": [-1],
    "class 0 and a class in the middle are absent from y": [0, 2],
}


def draw_layer_weights(rng: Rng, unit_count: int, input_count: int) -> Array:
    """Draw biases large enough to change the penalty, and weights small enough for a clipped logarithm."""
    input_weights = draw_weights(rng, unit_count, input_count, high=1.6) / np.sqrt(input_count)
    return np.column_stack([draw_weights(rng, unit_count, low=0.5, high=1.5), input_weights.round(2)])


def draw_network_arguments(
    rng: Rng, m: int, n: int, hidden_size: int, K: int, absent_classes: list[int]
) -> tuple[object, ...]:
    """Return the arguments of nnCostFunction, except lambda_, for m examples, n inputs and K classes."""
    present_classes = np.delete(np.arange(K), absent_classes)
    y = rng.permutation(np.append(present_classes, rng.choice(present_classes, m - len(present_classes))))
    nn_params = np.append(draw_layer_weights(rng, hidden_size, n), draw_layer_weights(rng, K, hidden_size))
    return nn_params, n, hidden_size, K, draw_weights(rng, m, n, low=0.2), y


def generate_regularized_cases(rng: Rng) -> Iterator[Case]:
    for size_ranges, lambda_range in NETWORK_RANGES:
        m, n, hidden_size, K = sizes(rng, *size_ranges)
        yield Case(*draw_network_arguments(rng, m, n, hidden_size, K, []), round(rng.uniform(*lambda_range), 1))
    for edge, absent_classes in ABSENT_CLASSES_BY_EDGE.items():
        m, n, hidden_size, K = sizes(rng, (6, 9), (2, 4), (2, 4), (5, 5))
        arguments = draw_network_arguments(rng, m, n, hidden_size, K, absent_classes)
        yield Case(*arguments, round(rng.uniform(1.2, 1.9), 1), edge=edge)


def generate_unregularized_cases(rng: Rng) -> Iterator[Case]:
    for case in generate_regularized_cases(rng):
        yield Case(*case.args[:-1], 0.0, edge=case.edge)


def generate_sigmoid_gradient_cases(rng: Rng) -> Iterator[Case]:
    yield Case(draw_weights(rng, 3))
    yield Case(draw_weights(rng, *sizes(rng, (2, 4), (2, 5)), high=5))
    yield Case(draw_weights(rng, *sizes(rng, (6, 15), (2, 9)), low=0.01, high=9))
    yield Case(np.array([-30, -1, 0, 1, 30]) * rng.uniform(0.8, 1))


TITLE = "Neural Networks Learning"
COST_PART = Part(
    1, "Feedforward and Cost Function", 30, "nnCostFunction", generate_unregularized_cases, "J, grad", "J", atol=1e-5
)
GRADIENT_PART = COST_PART._replace(judged="grad", needs=("sigmoidGradient",), gradient_of="nn_params", atol=1e-6)
PARTS = [
    COST_PART,
    COST_PART._replace(number=2, name="Regularized Cost Function", points=15, cases=generate_regularized_cases),
    Part(3, "Sigmoid Gradient", 5, "sigmoidGradient", generate_sigmoid_gradient_cases, "g", atol=1e-6),
    GRADIENT_PART._replace(number=4, name="Neural Network Gradient (Backpropagation)", points=40),
    GRADIENT_PART._replace(number=5, name="Regularized Gradient", points=10, cases=generate_regularized_cases),
]

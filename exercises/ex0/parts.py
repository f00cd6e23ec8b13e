"""The parts of ex0, and the generators of their test cases."""

from collections.abc import Callable, Iterator

import numpy as np

from grader.course.authoring import Array, Case, Part, Rng, sizes

from ..inputs import draw_weights
from . import checks

# Ranges for three sizes. The first are small, because a failure shows the smallest case that fails.
SIZE_RANGES = [
    ((2, 2), (3, 3), (4, 4)),
    ((5, 9), (2, 4), (2, 6)),
    ((2, 4), (6, 12), (5, 9)),
    ((13, 25), (5, 12), (2, 9)),
]


def draw_integer_values(rng: Rng, *shape: int) -> Array:
    """Draw integer-valued floats, which a student can check by hand."""
    return draw_weights(rng, *shape, low=2, high=9).round()


def generate_scale_cases(rng: Rng) -> Iterator[Case]:
    yield Case(float(rng.integers(3, 6)), draw_integer_values(rng, 2, 3))
    for size_ranges, sign in zip(SIZE_RANGES[1:], (-1, 1, -1)):
        yield Case(sign * round(rng.uniform(1.2, 9), 2), draw_weights(rng, *sizes(rng, *size_ranges[:2]), high=9))
    yield Case(round(rng.uniform(0.2, 0.8), 2), draw_weights(rng, 4, 4))
    odd_integers = 2 * rng.integers(1, 9, (3, 2)) + 1
    yield Case(int(rng.integers(1, 4)) + 0.5, odd_integers, edge="A holds integers and c is a fraction")


def generate_dot_product_cases(rng: Rng) -> Iterator[Case]:
    yield Case(draw_integer_values(rng, 3), draw_integer_values(rng, 3))
    for n in sizes(rng, (2, 2), (4, 9), (10, 30), (31, 90)):
        yield Case(draw_weights(rng, n, high=5), draw_weights(rng, n, high=5))
    u, v = np.abs(draw_weights(rng, 2, 5))
    yield Case(u, -v)


def generate_shape_cases(rng: Rng) -> Iterator[Case]:
    a, b, c, d = sizes(rng, *[(2, 9)] * 4)
    yield Case((a, b), (b, c))
    yield Case((a, b), (c, d))
    yield Case((a, c), (b, d))
    yield Case((b, c), (a, b))
    yield Case((c, d), (c, d))
    yield Case((a, b), (a, d))
    yield Case((d, a), (c, a))
    a, b, c = sizes(rng, *[(10, 500)] * 3)
    yield Case((a, b), (b, a))
    yield Case((c, c), (c, b))
    for shapes in [((1, a), (a, 1)), ((b, 1), (1, c)), ((a, 1), (b, c)), ((a, b), (1, c))]:
        yield Case(*shapes, edge="one of the sizes is 1")


def generate_product_cases(rng: Rng) -> Iterator[Case]:
    yield Case(draw_integer_values(rng, 2, 3), draw_integer_values(rng, 3, 2))
    # With square matrices a transposed or reversed product does not raise, so it can be diagnosed.
    for m, n, p in [*(sizes(rng, *size_ranges) for size_ranges in SIZE_RANGES[1:]), (4, 4, 4)]:
        yield Case(draw_weights(rng, m, n), draw_weights(rng, n, p))
    for m, n, p in [(1, 4, 3), (3, 1, 5), (4, 3, 1)]:
        yield Case(draw_weights(rng, m, n), draw_weights(rng, n, p), edge="a matrix has only one row or one column")


def generate_trace_cases(rng: Rng) -> Iterator[Case]:
    yield Case(draw_integer_values(rng, 3, 3))
    for n in sizes(rng, (2, 2), (4, 6), (7, 15)):
        yield Case(draw_weights(rng, n, n, high=9))
    yield Case(-np.abs(draw_weights(rng, 4, 4, high=9)))
    yield Case(draw_weights(rng, 1, 1), edge="A is 1 by 1")


def draw_throws(rng: Rng, m: int, faces: Array) -> Array:
    """Draw `m` throws in which each of `faces` occurs at least once."""
    return rng.permutation(np.concatenate([faces, rng.choice(faces, m - len(faces))]))


def generate_frequency_cases(rng: Rng) -> Iterator[Case]:
    for size_ranges in [((4, 4), (3, 3)), ((8, 15), (6, 6)), ((5, 12), (2, 2)), ((60, 120), (8, 20))]:
        m, sides = sizes(rng, *size_ranges)
        yield Case(draw_throws(rng, m, np.arange(1, sides + 1)), sides)
    for faces in ([1, 2, 3, 4], [2, 3, 6]):
        yield Case(draw_throws(rng, 5, np.array(faces)), 6, edge="a face never occurs")


def generate_neuron_cases(rng: Rng) -> Iterator[Case]:
    for size_ranges in SIZE_RANGES:
        m, n = sizes(rng, *size_ranges[:2])
        yield Case(draw_weights(rng, n + 1, high=1.5), draw_weights(rng, m, n, low=0.1, high=1))
    yield Case(draw_weights(rng, 2), draw_weights(rng, 5, 1), edge="there is only one input")
    yield Case(draw_weights(rng, 3), rng.permutation([[0, 0], [0, 1], [1, 0], [1, 1]]), edge="X holds integers")


def generate_network_cases(rng: Rng) -> Iterator[Case]:
    def draw_layers(n: int, h: int, k: int) -> tuple[Array, Array]:
        return draw_weights(rng, h, n + 1, high=1.5), draw_weights(rng, k, h + 1, high=1.5)

    yield Case(*draw_layers(1, 3, 2), draw_weights(rng, 4, 1))
    for size_ranges in SIZE_RANGES[1:]:
        m, n, h, k = sizes(rng, *size_ranges, (2, 7))
        yield Case(*draw_layers(n, h, k), draw_weights(rng, m, n, low=0.1, high=1))
    yield Case(*draw_layers(3, 2, 1), draw_weights(rng, 5, 3), edge="there is only one output neuron")
    yield Case(*draw_layers(2, 5, 3), rng.permutation([[0, 0], [0, 1], [1, 0], [1, 1]]), edge="X holds integers")


def create_truth_table_generator(*expected_outputs: int) -> Callable[[Rng], list[Case]]:
    return lambda rng: [Case(facts=expected_outputs)]


TITLE = "Matrices and Neurons"
PARTS = [
    Part(1, "Scalar Times Matrix", 5, "scaleMatrix", generate_scale_cases, "B"),
    Part(2, "Dot Product", 5, "dotProduct", generate_dot_product_cases, "s", atol=1e-4),
    Part(3, "Dimension Rule", 10, "productShape", generate_shape_cases, "shape"),
    Part(
        4,
        "Matrix Product",
        10,
        "matrixProduct",
        generate_product_cases,
        "C",
        needs=("dotProduct", "productShape"),
        atol=2e-5,
    ),
    Part(5, "Trace", 5, "matrixTrace", generate_trace_cases, "t", atol=2e-5),
    Part(6, "Running Frequencies", 15, "runningFrequencies", generate_frequency_cases, "F"),
    Part(7, "Neuron", 10, "neuron", generate_neuron_cases, "a"),
    Part(
        8,
        "Weights for AND",
        5,
        "andWeights",
        create_truth_table_generator(0, 0, 0, 1),
        "theta",
        check=checks.check_gate_weights,
    ),
    Part(
        9,
        "Weights for OR",
        5,
        "orWeights",
        create_truth_table_generator(0, 1, 1, 1),
        "theta",
        check=checks.check_gate_weights,
    ),
    Part(
        10,
        "Weights for NOT",
        5,
        "notWeights",
        create_truth_table_generator(1, 0),
        "theta",
        check=checks.check_gate_weights,
    ),
    Part(11, "Forward Propagation", 15, "forwardPropagate", generate_network_cases, "outputs", needs=("neuron",)),
    Part(
        12,
        "Weights for XNOR",
        10,
        "xnorWeights",
        create_truth_table_generator(1, 0, 0, 1),
        "Theta1, Theta2",
        needs=("andWeights", "orWeights"),
        check=checks.check_network_weights,
    ),
]

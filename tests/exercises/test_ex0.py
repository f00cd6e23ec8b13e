"""Tests of ex0's references against independent implementations, and of its checks on weights."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import blas, eigvals
from scipy.special import expit
from sklearn.neural_network import MLPClassifier

from exercises.ex0 import checks, parts, reference
from grader.course.authoring import Case
from tests.support.cases import draw_arguments

BINARY_INPUTS = np.array(list(product((0, 1), repeat=2)))


def test_products_agree_with_blas():
    for c, A in draw_arguments(parts.generate_scale_cases):
        assert reference.scaleMatrix(c, A) == pytest.approx(blas.dgemm(c, A, np.eye(A.shape[1])))
    for u, v in draw_arguments(parts.generate_dot_product_cases):
        assert reference.dotProduct(u, v) == pytest.approx(blas.ddot(u, v))
    for A, B in draw_arguments(parts.generate_product_cases):
        assert reference.matrixProduct(A, B) == pytest.approx(blas.dgemm(1, A, B))


def test_product_shape_agrees_with_numpy():
    for a, b, c, d in product((1, 2, 3), repeat=4):
        try:
            expected_shape = (np.ones((a, b)) @ np.ones((c, d))).shape
        except ValueError:
            expected_shape = (0, 0)
        assert reference.productShape((a, b), (c, d)) == expected_shape


def test_trace_equals_sum_of_eigenvalues():
    for (A,) in draw_arguments(parts.generate_trace_cases):
        assert reference.matrixTrace(A) == pytest.approx(eigvals(A).sum())


def test_running_frequencies_agree_with_counting():
    for throws, sides in draw_arguments(parts.generate_frequency_cases):
        frequencies = reference.runningFrequencies(throws, sides)
        assert frequencies.shape == (len(throws), sides)
        for i, row in enumerate(frequencies, start=1):
            counts = Counter(throws[:i])
            assert row.tolist() == [counts[face] / i for face in range(1, sides + 1)]


def test_neuron_agrees_with_scipy():
    for theta, X in draw_arguments(parts.generate_neuron_cases):
        assert reference.neuron(theta, X) == pytest.approx(expit(np.insert(X, 0, 1, axis=1) @ theta))


def test_forward_propagation_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(9, 2))
    network = MLPClassifier((5,), "logistic", random_state=0).partial_fit(X, np.eye(9, 3), classes=range(3))
    Theta1, Theta2 = (np.column_stack([b, W.T]) for b, W in zip(network.intercepts_, network.coefs_))
    assert reference.forwardPropagate(Theta1, Theta2, X) == pytest.approx(network.predict_proba(X))


def test_reference_weights_produce_their_truth_tables():
    x1, x2 = BINARY_INPUTS.T
    assert reference.neuron(reference.andWeights(), BINARY_INPUTS) == pytest.approx(x1 & x2, abs=0.01)
    assert reference.neuron(reference.orWeights(), BINARY_INPUTS) == pytest.approx(x1 | x2, abs=0.01)
    assert reference.neuron(reference.notWeights(), BINARY_INPUTS[:, :1]) == pytest.approx(1 - x1, abs=0.01)
    assert reference.forwardPropagate(*reference.xnorWeights(), BINARY_INPUTS).ravel() == pytest.approx(
        1 - (x1 ^ x2), abs=0.01
    )


def test_gate_check_accepts_exactly_the_correct_weights():
    for bias, w1, w2 in product(range(-4, 5), repeat=3):
        actual = {"theta": np.array([bias, w1, w2], float)}
        is_and = max(bias, bias + w1, bias + w2) < 0 <= bias + w1 + w2
        is_or = bias < 0 <= min(bias + w1, bias + w2, bias + w1 + w2)
        assert (checks.check_gate_weights(Case(facts=(0, 0, 0, 1)), actual) is None) == is_and
        assert (checks.check_gate_weights(Case(facts=(0, 1, 1, 1)), actual) is None) == is_or


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=9, max_size=9))
def test_network_check_accepts_exactly_one_truth_table_for_any_finite_weights(weights):
    actual = {"Theta1": np.reshape(weights[:6], (2, 3)), "Theta2": np.reshape(weights[6:], (1, 3))}
    messages = [
        checks.check_network_weights(Case(facts=truth_table), actual) for truth_table in product((0, 1), repeat=4)
    ]
    assert messages.count(None) == 1


def test_feedback_names_the_gate_that_incorrect_weights_compute(grade_source):
    (part,) = grade_source("ex0", "def andWeights():\n    return [-1, 3, 7]", part_numbers=(8,)).parts
    assert part.status == "wrong"
    assert "For x1 = 0 and x2 = 1" in part.feedback
    assert "compute OR" in part.feedback

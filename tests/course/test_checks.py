"""The ready-made checks."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.course.authoring import Case, Part
from grader.course.checks import (
    FiniteDifferences,
    SameDistribution,
    SameSubspace,
    UpToRelabeling,
    UpToRowOrder,
    UpToScale,
    UpToSign,
)
from grader.engine.comparison.mismatch import find_mismatch
from tests.support.strategies import PROPERTY_SETTINGS

SEEDS = st.integers(0, 2**32)


def compare_output(check, actual, expected):
    case = Case()
    case.expected = {"A": expected}
    return find_mismatch(Part(1, "part", 1, "f", list, "A", check=check), ["A"], case, actual)


@pytest.mark.parametrize(
    ("check", "transform"),
    [
        (UpToSign("A"), lambda A, rng: A * rng.choice([-1, 1], 3)),
        (UpToSign("A", axis=1), lambda A, rng: A * rng.choice([-1, 1], (6, 1))),
        (UpToSign("A", axis=None), lambda A, rng: -A),
        (UpToScale("A"), lambda A, rng: A * rng.choice([-1e200, 1e-200, 3], 3)),
        (UpToScale("A", axis=None, positive=True), lambda A, rng: A * rng.uniform(0.1, 9)),
        (UpToRowOrder("A"), lambda A, rng: rng.permutation(A)),
        (SameSubspace("A"), lambda A, rng: A @ (rng.normal(size=(3, 3)) + 5 * np.eye(3))),
        (SameSubspace("A", orthonormal=True), lambda A, rng: np.linalg.qr(A).Q),
    ],
)
@given(seed=SEEDS)
@PROPERTY_SETTINGS
def test_equivalent_matrix_passes_and_any_changed_element_fails(check, transform, seed):
    rng = np.random.default_rng(seed)
    expected = rng.normal(size=(6, 3))
    assert compare_output(check, transform(expected, rng), expected) is None
    for value in (expected[2, 1] + 0.5, np.nan, np.inf):
        changed = expected.copy()
        changed[2, 1] = value
        assert compare_output(check, changed, expected).message
    assert compare_output(check, np.zeros((6, 3)), expected).message


@pytest.mark.parametrize(
    ("check", "actual", "expected", "message"),
    [
        (UpToSign("A"), [[1, 2], [1, 2]], [[1, 2], [1, -2]], "A[:, 1] should be (2, -2) or its negative, not (2, 2)."),
        (UpToSign("A"), [1j, 2j], [1 + 0j, 2], None),
        (UpToSign("A"), [2, 4], [1, 2], "A should be (1, 2) or its negative, not (2, 4)."),
        (UpToScale("A", positive=True), [-1, -2], [1, 2], "A should be a positive multiple of (1, 2), not (-1, -2)."),
        (UpToRowOrder("A"), [[1 + 1e-9, 2], [1, 3]], [[1, 2], [1 + 1e-9, 3]], None),
        (UpToRowOrder("A"), [1, 2, 2], [2, 1, 1], "The elements of A may be in any order, but 1 is missing."),
        (UpToRowOrder("A"), [1 - 2j, 1 + 2j], [1 + 2j, 1 - 2j], None),
        (UpToRelabeling("A"), [7, 3, 7], [0, 1, 0], None),
        (UpToRelabeling("A"), [7, 3, 3], [0, 1, 0], "A[0] and A[2] belong in one group, but are 7 and 3."),
        (UpToRelabeling("A"), [7, 7, 7], [0, 1, 0], "A[0] and A[1] belong in different groups, but both are 7."),
        (
            SameSubspace("A"),
            [[1, 2], [0, 0]],
            [[1, 0], [0, 1]],
            "The columns of A should span 2 dimensions, but span 1.",
        ),
    ],
)
def test_message_names_the_difference(check, actual, expected, message):
    mismatch = compare_output(check, np.array(actual) + 0.0, np.array(expected) + 0.0)
    assert (mismatch and mismatch.message) == message


def test_every_check_of_an_output_applies():
    checks, expected = (UpToScale("A"), UpToSign("A")), np.array([1.0, 2.0])
    assert compare_output(checks, -expected, expected) is None
    assert compare_output(checks, 2 * expected, expected).message == "A should be (1, 2) or its negative, not (2, 4)."


def test_outputs_without_a_check_are_still_compared():
    case = Case()
    case.expected = {"U": np.ones(2), "S": np.ones(2)}
    part = Part(1, "part", 1, "f", list, "U, S", check=UpToSign("U"))
    assert find_mismatch(part, ["U", "S"], case, [-np.ones(2), np.ones(2)]) is None
    assert str(find_mismatch(part, ["U", "S"], case, [np.ones(2), -np.ones(2)]).output) == "S"


def test_false_rejections_stay_below_the_stated_rate():
    rng, check = np.random.default_rng(0), SameDistribution("A", false_rejection_rate=0.05)
    rejection_count = sum(bool(compare_output(check, *rng.normal(size=(2, 100)))) for _ in range(1000))
    assert 0 < rejection_count <= 50


def test_distribution_check_separates_dropout_rates_and_ignores_rounding():
    rng, check = np.random.default_rng(0), SameDistribution("A")
    expected, correct, incorrect = ((rng.random(10_000) < rate) / 0.7 for rate in (0.7, 0.7, 0.6))
    assert compare_output(check, correct.astype(np.float32).astype(float), expected) is None
    assert (
        "about 30% of the values should be at most 0, but 40% are" in compare_output(check, incorrect, expected).message
    )


def test_multivariate_check_notices_a_missing_correlation():
    rng, check = np.random.default_rng(0), SameDistribution("A", multivariate=True)
    expected, correct = rng.multivariate_normal([0, 0], [[1, -0.8], [-0.8, 1]], size=(2, 5000))
    assert compare_output(check, correct, expected) is None
    assert compare_output(check, rng.normal(size=(5000, 2)), expected).message.startswith(
        "A[:, 0] + A[:, 1] has the wrong"
    )


def test_finite_differences_replace_a_wrong_gradient_except_at_a_kink():
    check = FiniteDifferences("grads", lambda scale, p: scale * np.sum(p["W"] ** 3) + np.abs(p["b"]).sum(), 1)
    case = Case(2.0, {"W": np.array([[1.0, -2.0]]), "b": np.array([1e-5, -3.0])})
    gradient = check.compute_expected(case, {"W": np.zeros((1, 2)), "b": np.array([1.0, 0.0])})
    np.testing.assert_allclose(gradient["W"], [[6, 24]], rtol=1e-8)
    np.testing.assert_allclose(gradient["b"], [1, -1], rtol=1e-8)

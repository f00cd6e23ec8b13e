"""Tests of ex2 against the original course's published values, and on typical student submissions."""

import numpy as np
import pytest

from exercises.ex2 import reference, utils


@pytest.mark.parametrize(
    ("part", "function", "output_index"),
    [(1, "sigmoid", ...), (2, "costFunction", 0), (3, "costFunction", 1), (4, "predict", ...)]
    + [(5, "costFunctionReg", 0), (6, "costFunctionReg", 1)],
)
def test_reference_matches_original_test_vectors(load_classic_vector, part, function, output_index):
    vector = load_classic_vector("ex2", part)
    assert np.ravel(getattr(reference, function)(*vector.args)[output_index], "F") == pytest.approx(
        vector.output, abs=1e-5
    )


def test_demo_prints_published_values(classic_directory, course, run_grader):
    reference_path = course.find_exercise("ex2").directory / "reference.py"
    stdout = run_grader(
        "submit", "ex2", "--demo", "--solutions", reference_path, "--data", classic_directory / "data", "--out", "f"
    ).stdout
    published_values = [
        *("0.693", "-0.1000, -12.0092, -11.2628", "0.218", "0.0429, 2.5662, 2.6468"),
        *("0.203", "-25.161, 0.206, 0.201", "0.776", "89.0%"),
        *("0.0085, 0.0188, 0.0001, 0.0503, 0.0115", "3.165", "0.3460, 0.1614, 0.1948, 0.2269, 0.0922", "83.1%"),
    ]
    assert [value for value in published_values if value not in stdout] == []


def test_mapFeature_accepts_scalars_and_vectors():
    assert utils.mapFeature(2, 3, degree=2).tolist() == [1, 2, 3, 4, 6, 9]
    assert utils.mapFeature(np.array([2, 0]), np.array([3, 5]), 2).tolist() == [[1, 2, 3, 4, 6, 9], [1, 0, 5, 0, 0, 25]]
    assert utils.mapFeature(np.ones(3), np.ones(3)).shape == (3, 28)


@pytest.mark.parametrize(
    ("old_text", "new_text", "expected_failures"),
    [
        ("sigmoid(X @ theta) >= 0.5", "np.round(sigmoid(X @ theta))", {4: ("wrong", "boundary-to-zero")}),
        ("X.T @ (h - y) / m\n    return", "np.zeros(theta.shape)\n    return", {3: ("missing", "not-computed")}),
        ("p.astype(int)", "p.astype(float)", {}),
    ],
)
def test_edited_reference_fails_only_the_expected_parts(grade_edited_reference, old_text, new_text, expected_failures):
    parts = grade_edited_reference("ex2", old_text, new_text).parts
    assert len(parts) == 6
    assert {part.number: (part.status, part.mistake) for part in parts if part.status != "passed"} == expected_failures

"""The ex4 reference against the original course's figures, its gradient check, and the scoring of each stage."""

import numpy as np
import pytest
from scipy.io import loadmat, savemat

from exercises.ex4 import parts, reference, utils
from tests.support.cases import draw_cases


def convert_to_row_major(params, input_size, hidden_size, label_count):
    """Convert parameters from Octave's column-major order to row-major order."""
    Theta1_flat, Theta2_flat = np.split(params, [hidden_size * (input_size + 1)])
    return np.append(Theta1_flat.reshape(-1, hidden_size).T, Theta2_flat.reshape(-1, label_count).T)


@pytest.mark.parametrize("part", [1, 2, 4, 5])
def test_cost_and_gradient_match_original_vectors(load_classic_vector, part):
    vector = load_classic_vector("ex4", part)
    params, *layer_sizes, X, y, lambda_ = vector.args
    J, grad = reference.nnCostFunction(convert_to_row_major(params, *layer_sizes), *layer_sizes, X, y - 1, lambda_)
    assert abs(J - vector.output[0]) < 1e-5
    if part > 2:
        assert grad == pytest.approx(convert_to_row_major(vector.output[1:], *layer_sizes), abs=1e-5)


def test_sigmoid_gradient_matches_original_vector(load_classic_vector):
    vector = load_classic_vector("ex4", 3)
    assert reference.sigmoidGradient(*vector.args).ravel("F") == pytest.approx(vector.output, abs=1e-5)


def test_demo_prints_published_penalty_for_original_file_layout(classic_directory, course, run_grader, tmp_path):
    rng = np.random.default_rng(0)
    weights = loadmat(classic_directory / "data" / "ex4weights.mat")
    savemat(tmp_path / "ex4weights.mat", {name: weights[name] for name in ("Theta1", "Theta2")})
    savemat(tmp_path / "ex4data1.mat", {"X": rng.random((50, 400)), "y": np.arange(50)[:, None] % 10 + 1})
    reference_path = course.find_exercise("ex4").directory / "reference.py"
    process = run_grader(
        "submit", "ex4", "--demo", "--solutions", reference_path, "--data", tmp_path, "--out", tmp_path
    )
    costs = [float(line.split()[-1]) for line in process.stdout.splitlines() if "Cost with" in line]
    assert (costs[1] - costs[0]) * 50 / 5000 == pytest.approx(0.0961407, abs=1e-7)


def test_gradient_matches_finite_differences():
    cases = draw_cases(parts.generate_regularized_cases)
    assert cases
    for case in cases:
        params, *other_args = case.args
        numerical_gradient = utils.computeNumericalGradient(
            lambda theta, args=other_args: reference.nnCostFunction(theta, *args), params
        )
        assert reference.nnCostFunction(*case.args)[1] == pytest.approx(numerical_gradient, abs=1e-7)


@pytest.mark.parametrize("lambda_", [0, 3])
def test_gradient_check_distinguishes_correct_from_doubled_gradient(lambda_, capsys):
    def compute_doubled_gradient(*args):
        J, grad = reference.nnCostFunction(*args)
        return J, 2 * grad

    assert utils.checkNNGradients(reference.nnCostFunction, lambda_) < 1e-9
    assert "Relative difference" in capsys.readouterr().out
    assert utils.checkNNGradients(compute_doubled_gradient, lambda_, verbose=False) == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("original", "replacement", "expected_scores"),
    [
        ("np.append(grad1, grad2)", "np.zeros(nn_params.size)", [30, 15, 5, 0, 0]),
        ("return J,", "return 0,", [0, 0, 5, 40, 10]),
        ("m = len(X)", "m, lambda_ = len(X), 0", [30, 0, 5, 40, 0]),
        ("np.eye(num_labels)", "np.eye(y.max() + 1)", [0, 0, 5, 0, 0]),
        ("np.eye(num_labels)", "np.eye(len(set(y)))", [0, 0, 5, 0, 0]),
    ],
)
def test_each_stage_is_scored_independently(grade_edited_reference, original, replacement, expected_scores):
    assert [part.score for part in grade_edited_reference("ex4", original, replacement).parts] == expected_scores

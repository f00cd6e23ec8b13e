"""Submissions for which a plausible cause is false, and the true cause that each must get."""

import json

import pytest

from grader.engine.submission.notebook import extract_notebook_code
from grader.views.table import get_status_label
from tests.support.samples import CORRECT_SOURCES, ZERO_STUBS, build_module_source, build_notebook

ONE_FEATURE_COST = """
import numpy as np
import utils
def linearRegCostFunction(X, y, theta, lambda_=0.0):
    e, t = X @ theta - y, np.r_[0, theta[1:]]
    g = np.r_[e.sum(), np.full(len(t) - 1, np.sum(e @ X[:, 1:]))]
    return (e @ e + lambda_ * t @ t) / (2 * len(y)), (g + lambda_ * t) / len(y)
"""
CORRECT_LINEAR_COST = """
import numpy as np
import utils
def linearRegCostFunction(X, y, theta, lambda_=0.0):
    e, t, k = X @ theta - y, np.r_[0, theta[1:]], 1 / len(y)
    return k * (e @ e + lambda_ * t @ t) / 2, k * (X.T @ e + lambda_ * t)
"""
PENALIZED_CURVE = """
def learningCurve(X, y, Xval, yval, lambda_=0):
    rows, cost = [], linearRegCostFunction
    for k in range(1, len(y) + 1):
        w = utils.trainLinearReg(cost, X[:k], y[:k], lambda_)
        rows.append([cost(X[:k], y[:k], w, lambda_)[0], cost(Xval, yval, w, lambda_)[0]])
    return tuple(np.transpose(rows))
"""
EMPTY_SLICE_CURVE = """
def validationCurve(X, y, Xval, yval):
    grid, rows = [0, .001, .003, .01, .03, .1, .3, 1, 3, 10], []
    for k, strength in enumerate(grid):
        w = utils.trainLinearReg(linearRegCostFunction, X[:k], y[:k], strength)
        rows.append([linearRegCostFunction(X[:k], y[:k], w)[0], linearRegCostFunction(Xval, yval, w)[0]])
    return grid, *np.transpose(rows)
"""
ONE_VS_ALL = """
import numpy as np
from scipy.optimize import minimize
from utils import sigmoid
def lrCostFunction(theta, X, y, lambda_):
    h, t, y = sigmoid(X @ theta), np.r_[0, theta[1:]], y * 1.0
    J = -np.sum(y * np.log(h) + (1 - y) * np.log(1 - h)) + lambda_ * t @ t / 2
    grad = (X.T @ (h - y) + lambda_ * t) / len(y)
    return J / len(y), grad
def oneVsAll(X, y, K, lambda_):
    X = np.c_[np.ones(len(X)), X]
    start = np.zeros(X.shape[1])
    return [minimize(lrCostFunction, start, (X, y == k, lambda_), jac=True, method="CG").x for k in range(K)]
"""
UNWRITTEN_GRADIENT = """
def costFunctionReg(theta, X, y, lambda_):
    grad = np.zeros(theta.shape)
    h = sigmoid(X @ theta)
    J = -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))
    for w in theta[1:]:
        J += lambda_ * w * w / (2 * len(y))
    '''
    grad[0] = still to do
    '''
    return J, grad
"""
LABELS_FROM_ONE = """
import numpy as np
from utils import sigmoid
def predict(Theta1, Theta2, X):
    H = sigmoid(np.c_[np.ones(len(X)), X] @ Theta1.T)
    return (np.c_[np.ones(len(H)), H] @ Theta2.T).argmax(axis=1) + 1
"""
NORMALIZED_ROWS = """
import numpy as np
def featureNormalize(X):
    Z, n = X.copy(), X.shape[1]
    mu, sigma = np.zeros(n), np.zeros(n)
    for j in range(n):
        mu[j], sigma[j] = Z[j].mean(), Z[j].std()
        Z[j] = (Z[j] - mu[j]) / sigma[j]
    return Z, mu, sigma
"""
ALIASED_THETA = """
import numpy as np
def gradientDescent(X, y, theta, alpha, num_iters):
    new, costs = theta.copy(), []
    for _ in range(num_iters):
        for j in range(len(theta)):
            new[j] -= alpha * np.mean((X @ theta - y) * X[:, j])
        theta = new
        costs.append(np.mean((X @ theta - y) ** 2) / 2)
    return theta, costs
"""


@pytest.fixture
def grade_part(grade_source):
    """A function that returns the result of one part."""
    return lambda exercise_name, part_number, source: grade_source(exercise_name, source, 1, [part_number]).parts[0]


def edit_source(function_name, old_text, new_text):
    assert old_text in CORRECT_SOURCES[function_name]
    return build_module_source(**{function_name: CORRECT_SOURCES[function_name].replace(old_text, new_text)})


def get_located_line(result, source):
    return source.split("\n")[result.location.line - 1].strip()


@pytest.mark.parametrize("argument", ["h - 1", "-h"])
def test_nan_matches_no_known_mistake_and_names_its_line(grade_part, argument):
    result = grade_part("ex2", 2, edit_source("costFunction", "log(1 - h)", f"log({argument})"))
    assert result.mistake == "nan"
    assert "ex2.py, line 8" in result.feedback
    assert "invalid value encountered in log" in result.feedback


def test_labels_match_no_arithmetic_relation(grade_part):
    source = edit_source("predict", "return X @ theta >= 0", "h = sigmoid(X @ theta)\n    p = h >= 0.4\n    return p")
    result = grade_part("ex2", 4, source)
    assert get_located_line(result, source) == "p = h >= 0.4"
    assert "check the constant `0.4`" in result.feedback
    assert result.status == "wrong"
    assert result.mistake not in ("reciprocal", "squared", "square-root", "absolute-value", "rounded", "truncated")


@pytest.mark.parametrize("constant", [1e-3, 1e-5])
def test_small_error_is_not_a_factor_of_one(grade_part, constant):
    source = edit_source("costFunction", "np.log(h)", f"np.log(h + {constant})")
    result = grade_part("ex2", 2, source)
    assert f"np.log(h + {constant})" in get_located_line(result, source)
    assert f"{constant}`" in result.feedback
    assert result.status == "wrong"
    assert result.mistake != "constant-factor"


def test_stub_line_above_an_answer_is_to_be_deleted(grade_part):
    result = grade_part("ex2", 4, edit_source("predict", "    return", "    raise NotImplementedError\n    return"))
    assert (result.status, result.mistake) == ("error", "stub-line-left")
    assert "Delete that line (ex2.py, line 13)" in result.feedback


def test_not_implemented_error_from_a_library_is_not_a_stub_line(grade_part):
    statements = "    import scipy.sparse\n    X = scipy.sparse.csr_array(X) + 1\n    return"
    result = grade_part("ex2", 4, edit_source("predict", "    return", statements))
    assert (result.status, result.mistake) == ("error", None)
    assert "NotImplementedError" in result.feedback


def test_stub_line_below_written_code_is_not_unwritten(grade_part):
    source = edit_source("predict", "return X @ theta >= 0", "p = X @ theta >= 0\n    raise NotImplementedError")
    result = grade_part("ex2", 4, source)
    assert (result.status, result.mistake) == ("error", "stub-line-left")


@pytest.mark.parametrize("code", ["import numpy as np", ZERO_STUBS[2], "def predict(theta, X):\n    pass"])
def test_answer_in_a_markdown_cell_must_become_a_code_cell(grade_part, code):
    cells = [
        {"cell_type": "code", "source": f"import numpy as np\n{code}"},
        {"cell_type": "markdown", "source": CORRECT_SOURCES["predict"]},
    ]
    result = grade_part("ex2", 4, {"ex2.ipynb": extract_notebook_code(json.dumps({"cells": cells}))})
    assert result.mistake == "markdown-cell"
    assert "Make it a code cell" in result.feedback
    assert get_status_label(result) == "Not found"
    assert "Not written yet" not in result.feedback


def test_code_block_in_a_handout_does_not_change_the_stored_source():
    cells = [{"cell_type": "markdown", "source": "For example:\n```python\ndef predict(theta, X):\n    pass\n```"}]
    assert extract_notebook_code(json.dumps({"cells": cells})) == "# %% cell 1\n\n"


@pytest.mark.parametrize(
    "body", ["pass", "...", "'''To do.'''", "return", "m = len(X)\n    p = np.zeros(m)\n    return p"]
)
def test_function_without_computation_is_not_written(grade_part, body):
    result = grade_part("ex2", 4, edit_source("predict", "return X @ theta >= 0", body))
    assert result.status == "missing"
    assert result.feedback.startswith("Not written yet")


def test_assignment_inside_a_string_is_not_written(grade_part):
    result = grade_part("ex2", 6, build_module_source(costFunctionReg=UNWRITTEN_GRADIENT))
    assert (result.status, result.mistake) == ("missing", "not-computed")


@pytest.mark.parametrize(
    ("body", "expected_mistake"),
    [
        ("return 0 * (X @ theta)", "all-zeros"),
        ("labels = X @ theta >= 0\n    p = np.zeros(len(X))\n    return p", "result-unused"),
        ("p = np.zeros(len(X))\n    np.multiply(X @ theta, 0, out=p)\n    return p", "all-zeros"),
    ],
)
def test_zeros_from_written_code_are_wrong(grade_part, body, expected_mistake):
    result = grade_part("ex2", 4, edit_source("predict", "return X @ theta >= 0", body))
    assert (result.status, result.mistake) == ("wrong", expected_mistake)


def test_computed_gradient_that_is_not_returned_is_wrong(grade_part):
    result = grade_part("ex2", 3, edit_source("costFunction", "return J, grad", "return J"))
    assert result.status == "wrong"
    assert "must return J, grad" in result.feedback


def test_column_gradient_is_blamed_for_an_error_in_scipy(grade_source):
    cost, one_vs_all = grade_source("ex3", ONE_VS_ALL.replace("), grad", "), grad[:, None]"), 1, [1, 2]).parts
    assert cost.passed
    assert one_vs_all.mistake == "result-not-flat"


def test_column_starting_point_must_be_flat(grade_part):
    result = grade_part("ex3", 2, ONE_VS_ALL.replace("np.zeros(X.shape[1])", "np.zeros((X.shape[1], 1))"))
    assert "np.zeros(n + 1)" in result.feedback


def test_returning_only_theta_must_return_two_values(grade_part, course):
    source = course.find_exercise("ex1").read_source("reference").replace("return theta, J_history", "return theta")
    result = grade_part("ex1", 3, source)
    assert "returned one value. The function must return 2 values" in result.feedback


@pytest.mark.parametrize("expression", ["(X.T @ X)^-1 @ X.T @ y", "((X.T @ X)^-1) @ X.T @ y"])
def test_caret_is_not_an_inverse(grade_part, expression):
    result = grade_part("ex1", 7, f"def normalEqn(X, y):\n    return {expression}\n")
    assert "`^` is not a power or an inverse" in result.feedback


def test_file_named_like_a_standard_module_clashes(grade_part):
    files = {
        "predict.py": "import random\ndef predict(theta, X):\n    return random.classify(X @ theta)\n",
        "random.py": "def classify(scores):\n    return scores >= 0\n",
    }
    assert grade_part("ex2", 4, files).mistake == "module-name-clash"


def test_index_past_a_tuple_gets_no_array_advice(grade_part):
    result = grade_part("ex2", 4, edit_source("predict", "X @ theta >= 0", "(theta, X)[2]"))
    assert result.mistake == "index-past-end"
    assert "array" not in result.feedback


def test_own_exception_message_matches_no_pattern(grade_part):
    result = grade_part("ex2", 4, edit_source("predict", "return X @ theta >= 0", "raise ValueError('not aligned')"))
    assert (result.status, result.mistake) == ("error", None)


def test_quoted_text_in_a_syntax_error_is_not_octave(grade_part):
    result = grade_part("ex2", 4, edit_source("predict", "X @ theta >= 0", "1./2 'label'"))
    assert result.mistake == "syntax-error"


def test_truncated_output_is_marked(grade_part):
    result = grade_part("ex2", 4, edit_source("predict", "return X", "print('x' * 3000)\n    return -X"))
    assert result.printed.endswith("x [... output truncated]")


def test_prerequisite_that_was_correct_on_the_calls_is_not_blamed(grade_source):
    gradient, curve = grade_source("ex5", ONE_FEATURE_COST + PENALIZED_CURVE, 1, [2, 3]).parts
    assert not gradient.passed
    assert curve.mistake == "penalty-in-errors"


def test_prerequisite_that_was_wrong_on_the_calls_is_blamed(grade_part):
    assert grade_part("ex3", 2, ONE_VS_ALL.replace("np.r_[0, theta[1:]]", "theta")).mistake == "prerequisite"


def test_failing_prerequisite_is_not_blamed_for_the_callers_exception(grade_part):
    source = build_module_source(
        sigmoid="def sigmoid(z):\n    return 2 / (1 + np.exp(-z))\n",
        costFunction=CORRECT_SOURCES["costFunction"].replace("sigmoid(X @ theta)", "sigmoid('scores')"),
    )
    result = grade_part("ex2", 2, source)
    assert result.status == "error"
    assert result.mistake != "prerequisite"


def test_empty_training_set_is_traced_to_the_calling_line(grade_part):
    result = grade_part("ex5", 5, CORRECT_LINEAR_COST + EMPTY_SLICE_CURVE)
    assert (result.mistake, result.location.line) == ("empty-argument", 11)
    assert "called from ex5.py, line 11: `w = utils.trainLinearReg(" in result.feedback


def test_crash_on_an_edge_case_does_not_hide_the_known_mistake(grade_part):
    result = grade_part("ex3", 4, LABELS_FROM_ONE)
    assert result.mistake == "labels-from-1"
    assert "It also fails when" in result.feedback


def test_normalizing_rows_is_named(grade_part):
    assert "Rows are normalized, not columns" in grade_part("ex1", 4, NORMALIZED_ROWS).feedback


def test_aliased_theta_is_named(grade_part):
    assert "From the second step on, the update is not simultaneous" in grade_part("ex1", 3, ALIASED_THETA).feedback


def test_fixed_size_in_a_helper_is_located(grade_part):
    helper = "def copy_rows(X):\n    return X + np.zeros((len(X), 57))\n"
    result = grade_part("ex2", 4, edit_source("predict", "X @ theta", "copy_rows(X) @ theta") + helper)
    assert result.mistake == "size-fixed"
    assert "57 does not follow the input" in result.feedback


def test_starter_code_that_only_loads_data_is_not_written(grade_part):
    source = "def processEmail(email_contents, verbose=True):\n    vocabList = utils.getVocabList()\n    return []\n"
    assert grade_part("ex6", 3, source).status == "missing"


def test_library_call_does_not_make_starter_code_written(grade_part):
    body = "np.set_printoptions(precision=3)\n    p = np.zeros(len(X))\n    return np.ravel(p)"
    assert grade_part("ex2", 4, edit_source("predict", "return X @ theta >= 0", body)).status == "missing"


@pytest.mark.parametrize(
    "body",
    [
        "return compute_scores(X, theta) >= 0",
        "scores = compute_scores(X, theta)\n    return np.log(scores) >= 0",
        "def multiply(A, b):\n        scores = A @ b\n    return multiply(X, theta) >= 0",
    ],
)
def test_helper_without_return_value_is_located(grade_part, body):
    source = edit_source("predict", "return X @ theta >= 0", body) + "def compute_scores(A, b):\n    scores = A @ b\n"
    result = grade_part("ex2", 4, source)
    assert result.mistake == "none-used"
    assert get_located_line(result, source) == "scores = A @ b"


def test_helper_whose_result_is_replaced_is_not_blamed_for_none(grade_part):
    body = "scores = log_shape(X)\n    scores = {}.get(0)\n    return scores >= 0"
    source = edit_source("predict", "return X @ theta >= 0", body) + "def log_shape(A):\n    print(A.shape)\n"
    result = grade_part("ex2", 4, source)
    assert result.mistake == "none-used"
    assert "log_shape" not in result.feedback


def test_omitted_entries_are_listed_before_an_ignored_parameter(grade_source, course):
    source = course.find_exercise("ex4").read_source("reference")
    source = source.replace("(grad1, grad2)", "(grad1[:, 1:], grad2[:, 1:])").replace("lambda_ / m * W", "0 * W")
    gradient, regularized_gradient = grade_source("ex4", source, 1, [4, 5]).parts
    assert gradient.mistake == "entry-missing"
    assert "indices 0, 3, 6, 9, 13, 17, 21 are omitted" in gradient.feedback
    assert regularized_gradient.mistake == "prerequisite"


def test_short_vector_with_wrong_values_has_no_omitted_entries(grade_part, course):
    source = course.find_exercise("ex4").read_source("reference")
    result = grade_part("ex4", 4, source.replace("(grad1, grad2)", "(grad1[:, 1:], 2 * grad2[:, 1:])"))
    assert result.status == "wrong"
    assert result.mistake != "entry-missing"


def test_mutated_argument_does_not_hide_a_known_mistake(grade_part):
    cost = CORRECT_LINEAR_COST.replace("    return", "    theta[0] = 0\n    return")
    result = grade_part("ex5", 3, cost + PENALIZED_CURVE)
    assert result.mistake == "penalty-in-errors"
    assert "linearRegCostFunction changes theta in place" in result.feedback


@pytest.mark.parametrize("value", ["np.float64(0.7)", "undefined_model(45, 85)"])
def test_variable_is_not_mistaken_for_the_function(grade_part, value):
    files = {"a.ipynb": extract_notebook_code(build_notebook("import numpy as np", f"predict = {value}"))}
    assert grade_part("ex2", 4, files).mistake == "not-a-function"

    files["b.ipynb"] = extract_notebook_code(build_notebook("def predict(theta, X):\n    return X @ theta > 0"))
    result = grade_part("ex2", 4, files)
    assert (result.file, result.mistake) == ("b.ipynb", "boundary-to-zero")

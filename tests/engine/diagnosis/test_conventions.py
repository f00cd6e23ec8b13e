"""Conventions that are named by experiment."""

import shutil

import pytest

from grader.course.catalog import Course
from grader.engine.grading import grade_submission
from grader.engine.runner.session import WorkerSession
from grader.engine.submission.collector import Submission
from grader.engine.submission.notebook import extract_notebook_code
from tests.support.samples import CORRECT_SOURCES, build_module_source, build_notebook

IMPORTS = "import numpy as np\nimport utils\n"
SIGMOID = "def sigmoid(z):\n    return 1 / (1 + np.exp(-np.asarray(z)))\n"
COST_BODY = "    h = sigmoid(X @ theta)\n    return -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))\n"
GRADIENT = "def gradient(theta, X, y):\n    return (sigmoid(X @ theta) - y) @ X / len(y)\n"
BORROWING_COST = "def computeCost(X, y, theta):\n    return np.sum((X @ theta - y) ** 2) / (2 * m)"
REORDERED_COST = """def linearRegCostFunction(theta, X, y, lambda_):
    e = sum(X[:, j] * theta[j] for j in range(len(theta))) - y
    t = np.r_[0, theta[1:]]
    return (e @ e + lambda_ * t @ t) / (2 * len(y)), (X.T @ e + lambda_ * t) / len(y)
"""
COLUMN_COST = """def costFunction(theta, X, y):
    h = sigmoid(X @ theta.reshape(-1, 1))
    J = -(y.T @ np.log(h) + (1 - y).T @ np.log(1 - h)) / len(y)
    return J, (X.T @ (h - y)).ravel() / len(y)
"""
MUTATING_COST = """def linearRegCostFunction(X, y, theta, lambda_=0.0):
    e = X @ theta - y
    theta[0] = 0
    return (e @ e + lambda_ * theta @ theta) / (2 * len(y)), (X.T @ e + lambda_ * theta) / len(y)
def learningCurve(X, y, Xval, yval, lambda_=0):
    rows = []
    for k in range(1, len(y) + 1):
        w = utils.trainLinearReg(linearRegCostFunction, X[:k], y[:k], lambda_)
        rows.append([linearRegCostFunction(X[:k], y[:k], w, 0)[0], linearRegCostFunction(Xval, yval, w, 0)[0]])
    return tuple(np.transpose(rows))
"""
CHANGED_UTILS = """import numpy as np
def sigmoid(z, slope=False):
    s = 1 / (1 + np.exp(-z))
    return s * (1 - s) if slope else s
"""


def build_notebook_files(*cell_sources):
    return {"exercise.ipynb": extract_notebook_code(build_notebook(IMPORTS, *cell_sources))}


@pytest.fixture(scope="module")
def grade_part(tmp_path_factory, course, launcher):
    """A function that grades one part in a copy of the course without any mistakes.py."""
    directory = tmp_path_factory.mktemp("conventions") / "course"
    shutil.copytree(course.directory, directory, ignore=shutil.ignore_patterns("mistakes.py", "__pycache__"))
    plain_course = Course(directory)

    def grade_part(exercise_name, part_number, source, seed=1):
        files = {"work.py": IMPORTS + source} if isinstance(source, str) else source
        exercise = plain_course.find_exercise(exercise_name)
        return grade_submission(exercise, Submission(files), seed, launcher, [part_number]).parts[0]

    return grade_part


CONVENTIONS = {
    "notebook global that does not load": (
        "ex1",
        2,
        build_notebook_files("table = np.loadtxt('Data/points.txt')\nm = len(table)", BORROWING_COST),
        "global-variable",
        "computeCost uses the notebook variable `m`; take it from the arguments.",
    ),
    "global with a stale value": ("ex1", 2, f"m = 97\n{BORROWING_COST}", "global-variable", "global variable `m`"),
    "two globals": (
        "ex1",
        2,
        "m = 97\ny = np.ones(97)\n" + BORROWING_COST.replace("X, y,", "X, target,"),
        "global-variable",
        "variables `y` and `m`; take them",
    ),
    "argument order": (
        "ex5",
        1,
        REORDERED_COST,
        "argument-order",
        "Your parameters are (theta, X, y, lambda_); they must be (X, y, theta, lambda_). Apart from that",
    ),
    "argument order with own parameter names": (
        "ex2",
        4,
        "def predict(data, weights):\n    return data @ weights >= 0",
        "argument-order",
        "Your parameters are (data, weights); they must be (theta, X).",
    ),
    "argument order and a second mistake": (
        "ex5",
        1,
        REORDERED_COST.replace("2 * len(y)", "len(y)"),
        "argument-order",
        "That is not the only difference.",
    ),
    "argument order and no gradient": (
        "ex2",
        3,
        f"{SIGMOID}def costFunction(X, y, theta):\n{COST_BODY}",
        "argument-order",
        "Then J is correct, but the function must return J, grad.",
    ),
    "column y": ("ex2", 3, SIGMOID + COLUMN_COST, "column-vectors", "needs y as a column"),
    "column labels from 1": (
        "ex7",
        2,
        "def computeCentroids(X, idx, K):\n    return [X[idx[:, 0] == k].mean(axis=0) for k in range(1, K + 1)]",
        "column-vectors",
        "counts the values in idx from 1",
    ),
    "returned labels from 1": (
        "ex7",
        1,
        "def findClosestCentroids(X, C):\n    return ((X[:, None] - C) ** 2).sum(axis=2).argmin(axis=1) + 1",
        "labels-from-1",
        "counts the values in idx from 1",
    ),
    "labels from 1 and a crash on an edge case": (
        "ex3",
        4,
        "def predict(Theta1, Theta2, X):\n    H = utils.sigmoid(np.c_[np.ones(len(X)), X] @ Theta1.T)\n"
        "    return (np.c_[np.ones(len(X)), H] @ Theta2.T).argmax(axis=1) + 1",
        "labels-from-1",
        "They start at 0 here. It also fails when",
    ),
    "gradient in its own function": (
        "ex2",
        3,
        f"{SIGMOID}{GRADIENT}def costFunction(theta, X, y):\n{COST_BODY}",
        "outputs-separate",
        "Your function gradient computes the expected grad",
    ),
    "print statement": (
        "ex1",
        1,
        "def warmUpExercise():\n    print 'starting'\n    return np.eye(5)\n",
        "python-2",
        "This is Python 2: print needs parentheses.",
    ),
    "xrange": (
        "ex2",
        4,
        "def predict(theta, X):\n    return [X[i] @ theta >= 0 for i in xrange(len(X))]",
        "python-2",
        "xrange is now range",
    ),
    "changed helper": (
        "ex4",
        3,
        build_notebook_files("def sigmoidGradient(z):\n    return utils.sigmoid(z, slope=True)")
        | {"utils.py": CHANGED_UTILS},
        "helper-changed",
        "The course's sigmoid is used in place of the one in your utils.py.",
    ),
    "callee changes theta": (
        "ex5",
        3,
        MUTATING_COST,
        "argument-mutated",
        "linearRegCostFunction changes theta in place",
    ),
    "own name": (
        "ex2",
        2,
        f"{SIGMOID}def cost(theta, X, y):\n{COST_BODY}",
        "name-mismatch",
        "Your function cost computes the expected J, but the graded function must be named costFunction",
    ),
    "snake_case name and argument order": (
        "ex5",
        2,
        REORDERED_COST.replace("linearRegCostFunction", "linear_reg_cost_function"),
        "name-mismatch",
        "the name must be linearRegCostFunction. Your parameters are (theta, X, y, lambda_)",
    ),
    "own name beside the stub": (
        "ex2",
        4,
        "def predict(theta, X):\n    raise NotImplementedError\ndef classify(theta, X):\n    return X @ theta >= 0",
        "name-mismatch",
        "Your function classify computes the expected values",
    ),
}


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("convention", CONVENTIONS)
def test_convention_is_named_and_earns_no_points(grade_part, convention, seed):
    exercise_name, part_number, source, expected_mistake, expected_text = CONVENTIONS[convention]

    result = grade_part(exercise_name, part_number, source, seed)

    assert (result.mistake, result.score) == (expected_mistake, 0), result.feedback
    assert expected_text in result.feedback


@pytest.mark.parametrize(
    ("exercise_name", "part_number", "source"),
    [
        pytest.param("ex0", 4, "def matrixProduct(A, B):\n    return B @ A", id="operands swapped in the body"),
        pytest.param("ex1", 2, BORROWING_COST, id="name that is never assigned"),
        pytest.param("ex1", 2, "TWO = 3\n" + BORROWING_COST.replace("2 * m", "TWO * len(y)"), id="wrong constant"),
        pytest.param("ex5", 3, MUTATING_COST.replace("yval, w, 0", "yval, w / 2, 0"), id="mutation is not the cause"),
        pytest.param("ex2", 2, f"{SIGMOID}def cost(theta, X, y):\n{COST_BODY.replace('-np', 'np')}", id="wrong cost"),
        pytest.param("ex2", 4, "def predict(theta, X):\n    return X @ theta >= 0 +  # no xrange", id="not Python 2"),
        pytest.param(
            "ex4",
            3,
            {"work.py": f"{IMPORTS}def sigmoidGradient(z):\n    return utils.sigmoid(z)", "utils.py": CHANGED_UTILS},
            id="changed helper is not the cause",
        ),
    ],
)
def test_unconfirmed_convention_is_not_named(grade_part, exercise_name, part_number, source):
    result = grade_part(exercise_name, part_number, source)

    assert not result.passed
    assert result.mistake not in {convention[3] for convention in CONVENTIONS.values()}, result.feedback


def test_note_lists_found_and_required_names(grade_source):
    report = grade_source("ex2", f"{IMPORTS}{SIGMOID}def cost(theta, X, y):\n{COST_BODY}")

    assert report.notes == [
        "Functions are graded by name. Not found: costFunction, predict, costFunctionReg. "
        "Found under other names: cost."
    ]


def test_script_entry_point_is_not_called(grade_source, tmp_path):
    marker_path = tmp_path / "called"

    report = grade_source("ex1", f"def main():\n    open({str(marker_path)!r}, 'w').close()\n    return 0\n")

    assert report.parts[0].status == "missing"
    assert not marker_path.exists()


def test_hanging_experiment_runs_once_and_changes_no_score(grade_source, tmp_path):
    log_path = tmp_path / "calls"
    hanging_function = (
        f"def cost(a, b, c):\n    open({str(log_path)!r}, 'a').write('x')\n    while True: pass\n    return 0"
    )

    report = grade_source("ex2", IMPORTS + CORRECT_SOURCES["sigmoid"] + hanging_function)

    assert [part.status for part in report.parts] == ["passed"] + ["missing"] * 5
    assert log_path.read_text() == "x"


def test_correct_submission_runs_no_experiment(grade_source, monkeypatch):
    requests, send_request = [], WorkerSession.send_request

    def record_request(session, request, **options):
        requests.append(request)
        return send_request(session, request, **options)

    monkeypatch.setattr(WorkerSession, "send_request", record_request)

    report = grade_source("ex2", build_module_source() + GRADIENT)

    assert report.score == report.max_score
    assert len(requests) == len(CORRECT_SOURCES)


def test_kit_names_a_convention(offline_kit_directory, run_submit_script, tmp_path):
    (tmp_path / "work.py").write_text(IMPORTS + REORDERED_COST)

    result = run_submit_script(offline_kit_directory, "ex5", "--solutions", str(tmp_path / "work.py"))

    assert "Your parameters are (theta, X, y, lambda_)" in " ".join(result.stdout.split())

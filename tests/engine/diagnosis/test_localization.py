"""Fault localization, on an exercise that has no known mistakes, live and from a kit's recording."""

import time
from contextlib import closing

import pytest

from grader.course.catalog import Course
from grader.engine.answer_key.recording import record_exercise
from grader.engine.diagnosis.localization.messages import EDIT_MESSAGES
from grader.engine.grading import grade_submission
from grader.engine.grading.sandboxed_grader import SandboxedGrader
from grader.engine.mutation import EditKind
from grader.engine.submission.collector import Submission
from grader.engine.submission.notebook import extract_notebook_code
from grader.report import SourceLocation, Status
from tests.support.samples import build_module_source, build_notebook, write_files

REFERENCE = '''
import numpy as np


def cost(x, y):
    """Return the mean squared error."""
    m = len(x)
    errors = x - y
    J = np.sum(errors**2) / m
    return J


class Centerer:
    """Subtracts the training mean."""

    def fit(self, X):
        """Remember the column means, and return self."""
        self.mean = X.mean(axis=0)
        return self

    def transform(self, X):
        """Return X minus the means."""
        return X - self.mean
'''
DRIVERS = "def run_centerer(solution, X, Z):\n    return solution.Centerer().fit(X).transform(Z)\n"
PARTS = """
from grader.course.authoring import Case, Part

from .drivers import run_centerer


def cost_cases(rng):
    for m in (3, 4, 5, 7):
        yield Case(rng.normal(size=m), rng.normal(size=m))


def centerer_cases(rng):
    for m in (4, 5, 6):
        yield Case(rng.normal(size=(m, 3)), rng.normal(size=(2, 3)))


TITLE = "Errors"
PARTS = [
    Part(1, "Cost", 50, "cost", cost_cases, returns="J"),
    Part(2, "Centering", 50, "Centerer", centerer_cases, returns="Z", driver=run_centerer),
]
"""


def create_exercise(directory, files):
    write_files(directory / "hw1", files)
    return Course(directory).find_exercise("hw1")


@pytest.fixture(scope="module")
def live_exercise(tmp_path_factory):
    files = {"README.md": "# Errors\n", "reference.py": REFERENCE, "drivers.py": DRIVERS, "parts.py": PARTS}
    return create_exercise(tmp_path_factory.mktemp("live"), files)


@pytest.fixture(scope="module")
def recorded_exercise(live_exercise, tmp_path_factory):
    files = record_exercise(live_exercise, seed=1) | {"drivers.py": DRIVERS}
    return create_exercise(tmp_path_factory.mktemp("recorded"), files)


@pytest.fixture(params=["live_exercise", "recorded_exercise"])
def exercise(request):
    return request.getfixturevalue(request.param)


def build_cost(*lines):
    """The first of `lines` is line 3."""
    return "import numpy as np\ndef cost(x, y):\n" + "".join(f"    {line}\n" for line in lines)


def grade_part(exercise, launcher, source, part_number=1):
    files = source if isinstance(source, dict) else {"work.py": source}
    return grade_submission(exercise, Submission(files), 1, launcher, [part_number]).parts[0]


def test_hard_coded_size_is_located_without_its_repair(exercise, any_launcher):
    result = grade_part(exercise, any_launcher, build_cost("n = 20", "d = x - y", "return np.sum(d**2) / n"))

    assert (result.status, result.score, result.location) == (Status.WRONG, 0, SourceLocation("work.py", 3))
    assert result.feedback.endswith("Line 3: the constant `20` should depend on the input.")
    assert "len(" not in result.feedback


def test_fault_is_located_in_helper_in_another_file(exercise, launcher):
    files = {
        "work.py": "from tools import subtract\n" + build_cost("return np.mean(subtract(x, y) ** 2)"),
        "tools.py": "def subtract(a, b):\n    return a + b\n",
    }

    assert grade_part(exercise, launcher, files).location == SourceLocation("tools.py", 2)


def test_fault_is_located_in_method_behind_driver(exercise, launcher):
    result = grade_part(exercise, launcher, REFERENCE.replace("X.mean(", "X.sum("), part_number=2)

    assert result.location == SourceLocation("work.py", 18)
    assert "check which function `X.sum(axis=0)` calls" in result.feedback


def test_notebook_location_is_within_its_cell(exercise, launcher):
    notebook = build_notebook("import numpy as np", "def cost(x, y):\n    return np.mean((x + y) ** 2)")

    result = grade_part(exercise, launcher, {"hw1.ipynb": extract_notebook_code(notebook)})

    assert result.to_dict()["location"] == {"file": "hw1.ipynb", "line": 2, "cell": 2}


def test_no_line_is_named_when_passing_edits_disagree(recorded_exercise, launcher):
    source = build_cost("total = -np.sum((x - y) ** 2)", "count = -len(x)", "return -total / count")

    result = grade_part(recorded_exercise, launcher, source)

    assert (result.status, result.location) == (Status.WRONG, None)


def test_intermediate_values_locate_what_no_single_edit_repairs(live_exercise, launcher):
    source = build_cost("n = x.size", "d = x - y", "loss = np.max(np.tanh(d)) + n", "return loss")

    result = grade_part(live_exercise, launcher, source)

    assert result.location == SourceLocation("work.py", 5)
    assert "The first values of n and d are right. Line 5: the values first go wrong" in result.feedback


def test_print_statement_is_not_a_suspect(live_exercise, launcher):
    source = build_cost("J = 0", "print(J, x.shape)", "J = np.max(np.tanh(x - y)) + x.size", "return J")

    assert grade_part(live_exercise, launcher, source).location == SourceLocation("work.py", 5)


def test_copy_of_argument_is_not_a_suspect(live_exercise, launcher):
    source = build_cost("errors = x.copy()", "errors = np.tanh(errors) * y + 3", "return np.mean(errors**2)")

    assert grade_part(live_exercise, launcher, source).location == SourceLocation("work.py", 4)


def test_correct_partial_update_is_not_blamed(live_exercise, launcher):
    updates = ["errors[:1] -= y[:1]", "errors[1:] = np.tanh(errors[1:]) * y[1:] + 3"]
    source = build_cost("errors = x.copy()", *updates, "return np.mean(errors**2)")

    result = grade_part(live_exercise, launcher, source)

    assert (result.status, result.location) == (Status.WRONG, None)


def test_removal_of_raising_code_is_not_suggested(live_exercise, launcher):
    source = build_cost("J = np.mean((x - y) ** 2)", "gradient = np.ones((9, 9)) @ np.ones(11)", "return J")

    result = grade_part(live_exercise, launcher, source)

    assert result.location == SourceLocation("work.py", 4)
    assert "belongs there" not in result.feedback


def test_kit_makes_no_claim_about_intermediate_values(recorded_exercise, launcher):
    source = build_cost("n = x.size", "d = x - y", "loss = np.max(np.tanh(d)) + n", "return loss")

    result = grade_part(recorded_exercise, launcher, source)

    assert result.location is None
    assert "are right" not in result.feedback


def test_edits_that_hang_or_print_do_not_stop_search(recorded_exercise, launcher):
    loop = ["while i < len(x):", "    print('step')", "    total += (x[0 + i] + y[i]) ** 2", "    i += 1"]
    source = build_cost("total, i = 0, 0", *loop, "return total / len(x)")

    result = grade_part(recorded_exercise, launcher, source)

    assert result.location == SourceLocation("work.py", 6)
    assert result.printed.count("step") == 3 + 4 + 5 + 7


@pytest.mark.parametrize("statement", ["os._exit(1)", "os.abort()", "time.sleep(60)", "sum(range(10**12))"])
def test_edit_that_crashes_or_blocks_worker_leaves_verdict(recorded_exercise, launcher, statement):
    source = "import os, time\n" + build_cost(f"if len(x) < 0: {statement}", "return np.mean((x + y) ** 2)")
    start_time = time.monotonic()

    result = grade_part(recorded_exercise, launcher, source)

    assert (result.status, result.score) == (Status.WRONG, 0)
    assert time.monotonic() - start_time < 30


@pytest.mark.parametrize("line", ["return undefined_name(x)", "return (x - y"])
def test_exception_and_syntax_error_are_located(live_exercise, launcher, line):
    result = grade_part(live_exercise, launcher, build_cost("m = len(x)", line))

    assert (result.status, result.location) == (Status.ERROR, SourceLocation("work.py", 4))


@pytest.mark.parametrize("statement", ["os.remove(PATH)", "open(PATH, 'w').close()", "os.truncate(PATH, 0)"])
def test_edit_cannot_change_file_without_sandbox(recorded_exercise, launcher, tmp_path, statement):
    path = write_files(tmp_path, {"notes.txt": "kept"}) / "notes.txt"
    source = build_cost(f"if len(x) < 0: {statement}", "return np.mean((x + y) ** 2)")

    result = grade_part(recorded_exercise, launcher, f"import os; PATH = {str(path)!r}\n{source}")

    assert result.location == SourceLocation("work.py", 5)
    assert path.read_text() == "kept"


def test_code_that_can_call_c_functions_is_not_edited(recorded_exercise, launcher):
    source = "import ctypes\n" + build_cost("d = x + y", "return np.mean(d**2)")

    assert grade_part(recorded_exercise, launcher, source).location is None


def test_known_mistake_is_located_in_sandbox(course):
    source = build_module_source(predict="def predict(theta, X):\n    p = X @ theta < 0\n    return p\n")

    with closing(SandboxedGrader(course)) as grader:
        result = grader.grade("ex2", Submission({"work.py": source}), 1).parts[3]

    assert result.mistake == "labels-swapped"
    assert source.split("\n")[result.location.line - 1].strip() == "p = X @ theta < 0"


def test_worker_has_no_search_code_while_verdicts_are_decided(course):
    probe = "import sys; print([m for m in sys.modules if 'mutation' in m or 'worker.search' in m], end='')"
    source = build_module_source(predict=f"def predict(theta, X):\n    {probe}\n    raise ValueError\n")

    with closing(SandboxedGrader(course)) as grader:
        result = grader.grade("ex2", Submission({"work.py": source}), 1).parts[3]

    assert set(result.printed) == set("[]")


def test_every_kind_of_edit_has_message():
    assert EDIT_MESSAGES.keys() == set(EditKind)

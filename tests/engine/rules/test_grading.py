import subprocess
import sys

import pytest

from grader.course.catalog import Course
from grader.course.stubs import generate_stubs
from grader.engine.answer_key.recording import record_exercise
from grader.engine.grading import grade_submission
from grader.engine.submission.collector import Submission
from grader.engine.submission.notebook import extract_notebook_code
from grader.report import Status
from tests.support.samples import build_notebook, write_files

LOOPING_DOUBLE = "import numpy as np\ndef double(X, verbose=False):\n    return np.array([2 * x for x in X])\n"
MODEL = """
class Model:
    def fit(self, X):
        self.X = X
        return self

    def predict(self, X, loop_count=0):
        if loop_count == 0:
            return self.add_no_loops(X)
        return self.add_two_loops(X)

    def add_no_loops(self, X):
        return X + self.X.mean()

    def add_two_loops(self, X):
        return [[value + self.X.mean() for value in row] for row in X]
"""


@pytest.fixture(params=["live", "recorded"])
def grade_files(request, exercise, launcher, tmp_path):
    if request.param == "recorded":
        public_files = {f"{name}.py": exercise.read_source(name) for name in ("drivers", "utils")}
        write_files(tmp_path / "hw1", record_exercise(exercise, seed=1) | public_files)
        exercise = Course(tmp_path).find_exercise("hw1")
    return lambda files, *numbers: grade_submission(exercise, Submission(files), 1, launcher, numbers).parts


def test_broken_rule_in_a_notebook_names_its_cell(grade_files):
    notebook = extract_notebook_code(build_notebook("%matplotlib inline\nplot((", LOOPING_DOUBLE))
    ruled_part, other_part = grade_files({"hw1.ipynb": notebook}, 1, 4)
    assert (ruled_part.score, ruled_part.status, ruled_part.mistake) == (0, Status.WRONG, "loop-depth")
    assert "hw1.ipynb, code cell 2, line 3" in ruled_part.feedback
    assert other_part.passed


def test_each_part_counts_only_the_methods_that_its_driver_reaches(grade_files):
    assert [part.mistake or part.status for part in grade_files({"hw1.py": MODEL}, 2, 3)] == ["passed", "passed"]
    files = {"hw1.py": MODEL.replace("self.add_no_loops", "self.add_two_loops")}
    assert [part.mistake or part.status for part in grade_files(files, 2, 3)] == ["loop-depth", "passed"]


def test_definition_that_keeps_the_rule_wins(grade_files):
    [part] = grade_files({"double.py": LOOPING_DOUBLE, "new.py": "def double(X, verbose=False):\n    return X + X"}, 1)
    assert (part.status, part.file) == (Status.PASSED, "new.py")


def test_stubs_break_no_rule(grade_files, exercise):
    assert [part.status for part in grade_files(generate_stubs(exercise))] == [Status.MISSING] * 4


def test_exercise_without_rules_does_not_import_the_analysis():
    script = """
import sys
from grader.course.catalog import Course
from grader.engine.grading import grade_submission
from grader.engine.runner.launchers import create_local_launcher
from grader.engine.submission.collector import Submission
exercise = Course().find_exercise("ex2")
report = grade_submission(exercise, Submission({"a.py": exercise.read_source("reference")}), 1, create_local_launcher())
print(report.score, "grader.engine.rules" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["100", "False"]

import pytest

from grader.course.catalog import Course
from tests.support.samples import write_files

REFERENCE = '''
class Model:
    """A model."""

    def fit(self, X):
        """Remember X."""
        self.X = X
        return self

    def predict(self, X, loop_count=0):
        """Return X plus the mean of the training set."""
        return X + self.X.mean()


def double(X, verbose=False):
    """Return 2 X."""
    return 2 * X
'''
DRIVERS = """
import numpy as np

def run_vectorized(solution, X):
    model = solution.Model().fit(X)
    for _ in range(2):
        result = model.predict(X)
    return result

def run_loops(solution, X):
    return solution.Model().fit(X).predict(X, loop_count=2)

def run_with_callbacks(solution, X):
    return solution.double(X, np.linalg.norm)
"""
PARTS = """
from grader.course.authoring import Case, Part

from .drivers import run_loops, run_vectorized, run_with_callbacks

def draw_cases(rng):
    yield Case(rng.normal(size=(3, 3)))

FORBID = ("numpy.linalg", "scipy", "sklearn", "sorted")
TITLE = "Rules"
PARTS = [
    Part(1, "Double", 25, "double", draw_cases, returns="Y", forbid=FORBID, max_loop_depth=0),
    Part(2, "Vectorized", 25, "Model", draw_cases, returns="Y", driver=run_vectorized, forbid=FORBID, max_loop_depth=0),
    Part(3, "Loops", 25, "Model", draw_cases, returns="Y", driver=run_loops, max_loop_depth=2),
    Part(4, "Callback", 25, "double", draw_cases, returns="Y", driver=run_with_callbacks, forbid=FORBID),
]
"""
UTILS = """
import numpy as np

def normalize(X):
    return [row / np.linalg.norm(row) for row in X]
"""


@pytest.fixture(scope="session")
def exercise(tmp_path_factory):
    directory = tmp_path_factory.mktemp("course")
    files = {"reference.py": REFERENCE, "drivers.py": DRIVERS, "parts.py": PARTS, "utils.py": UTILS}
    write_files(directory / "hw1", files | {"README.md": "# Rules\n"})
    return Course(directory).find_exercise("hw1")

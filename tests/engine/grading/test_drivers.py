"""Classes, drivers, keyword arguments, expected exceptions and structured values, live and from a kit's recording."""

import pytest

from grader.course.catalog import Course
from grader.course.stubs import generate_stubs
from grader.engine.answer_key.recording import record_exercise
from grader.engine.grading import grade_submission
from grader.engine.submission.collector import Submission
from grader.engine.submission.notebook import extract_notebook_code
from grader.report import Status
from tests.support.samples import build_notebook, write_files

REFERENCE = '''
import numpy as np
import pandas as pd
import scipy.sparse


class Centerer:
    """Subtracts the training mean."""

    def fit(self, X):
        """Remember the column means, and return self."""
        self.mean = X.mean(axis=0)
        return self

    def transform(self, X):
        """Return X minus the means."""
        return X - self.mean


def scale(x, factor=1.0):
    """Multiply x by factor in place. Raise ValueError if factor is 0."""
    if factor == 0:
        raise ValueError("factor is 0")
    x *= factor


def summarize(name, x):
    """Return a nested summary."""
    return {
        "name": name.upper(),
        "grads": {"W1": np.outer(x, x)},
        "flags": x > 0,
        "root": complex(0, x[0]),
        "limits": [np.inf, np.nan],
        "missing": None,
        "letters": set(name),
    }


def tabulate(frame, matrix):
    """Return the totals by city, and twice the matrix."""
    return frame.groupby("city")["count"].sum(), 2 * matrix
'''
DRIVERS = """
def run_centerer(solution, X, X_test):
    return solution.Centerer().fit(X).transform(X_test)


def run_scale(solution, x, **options):
    solution.scale(x, **options)
    return x
"""
PARTS = """
import pandas as pd
import scipy.sparse

from grader.course.authoring import Case, Part

from .drivers import run_centerer, run_scale


def centerer_cases(rng):
    for row_count in (4, 5, 6):
        yield Case(rng.normal(size=(row_count, 3)), rng.normal(size=(2, 3)))


def scale_cases(rng):
    yield Case(rng.normal(size=3), kwargs={"factor": 0}, raises=ValueError, edge="factor is 0")
    yield Case(rng.normal(size=3), kwargs={"factor": rng.uniform(2, 3)})
    yield Case(rng.normal(size=4))


def summary_cases(rng):
    yield Case("ada", rng.uniform(1, 2, size=3))


def table_cases(rng):
    frame = pd.DataFrame({"city": ["Oslo", "Lima", "Oslo"], "count": rng.integers(1, 9, size=3)})
    yield Case(frame, scipy.sparse.random_array((3000, 4000), density=1e-5, rng=rng, format="csr"))


TITLE = "Structures"
PARTS = [
    Part(1, "Centering", 25, "Centerer", centerer_cases, returns="Z", driver=run_centerer),
    Part(2, "Scaling", 25, "scale", scale_cases, returns="x", driver=run_scale),
    Part(3, "Summary", 25, "summarize", summary_cases, returns="summary"),
    Part(4, "Table", 25, "tabulate", table_cases, returns="totals, doubled"),
]
"""
MISTAKES = """
from grader.course.authoring import Mistake

MISTAKES = {"Centerer": [Mistake("test-mean", "Use the training mean.", {"X - self.mean": "X - X.mean(axis=0)"})]}
"""
FILES = {
    "README.md": "# Structures\n",
    "reference.py": REFERENCE,
    "drivers.py": DRIVERS,
    "parts.py": PARTS,
    "mistakes.py": MISTAKES,
}


def create_exercise(directory, files):
    write_files(directory / "hw1", files)
    return Course(directory).find_exercise("hw1")


@pytest.fixture(scope="module")
def live_exercise(tmp_path_factory):
    return create_exercise(tmp_path_factory.mktemp("live"), FILES)


@pytest.fixture(scope="module", params=["live", "recorded"])
def exercise(request, live_exercise, tmp_path_factory):
    if request.param == "live":
        return live_exercise
    files = record_exercise(live_exercise, seed=1) | {"drivers.py": DRIVERS}
    return create_exercise(tmp_path_factory.mktemp("recorded"), files)


@pytest.fixture
def grade_part(exercise, launcher):
    def grade_part(part_number, old_text, new_text):
        assert old_text in REFERENCE
        source = REFERENCE.replace(old_text, new_text)
        if part_number != 4:  # Importing these libraries takes most of the time.
            source = source.replace("import pandas as pd\nimport scipy.sparse", "\n")
        [part] = grade_submission(exercise, Submission({"hw1.py": source}), 1, launcher, [part_number]).parts
        return part

    return grade_part


def test_reference_in_a_notebook_gets_full_marks(exercise, launcher):
    submission = Submission({"hw1.ipynb": extract_notebook_code(build_notebook(*REFERENCE.split("\n\n\n")))})
    assert grade_submission(exercise, submission, 1, launcher).score == 100


def test_stubs_are_not_attempted(live_exercise, launcher):
    stubs = generate_stubs(live_exercise)
    assert '"""Return X minus the means."""' in stubs["Centerer.py"]
    assert "self.mean" not in stubs["Centerer.py"]
    report = grade_submission(live_exercise, Submission(stubs), 1, launcher, [1, 2, 3])
    assert [part.status for part in report.parts] == [Status.MISSING] * 3


def test_known_mistake_in_a_method_is_named(grade_part):
    assert grade_part(1, "X - self.mean", "X - np.mean(X, 0)").mistake == "test-mean"


@pytest.mark.parametrize(
    ("part_number", "old_text", "new_text", "expected_feedback"),
    [
        (1, "return self\n", "return None\n", "'NoneType' object has no attribute 'transform'"),
        (1, "X - self.mean", "X - self.means", "line 17"),
        (2, "x *= factor", "x = x * factor", "Expected x[0]"),
        (2, 'raise ValueError("factor is 0")', "return", "ValueError"),
        (2, "raise ValueError", "raise KeyError", "KeyError"),
        (2, "x, factor=1.0", "x, f=1.0, *, factor_=0", "factor"),
        (3, "np.outer(x, x)", "np.outer(x, x) + np.eye(3, k=2)", 'Expected summary["grads"]["W1"][0, 2] ='),
        (3, "name.upper()", "name", """summary["name"] should be 'ADA', but is 'ada'."""),
        (3, "x > 0", "x < 0", 'Expected summary["flags"][0] = True, got False'),
        (3, "complex(0, x[0])", "complex(0, -x[0])", 'summary["root"]'),
        (3, "[np.inf, np.nan]", "[np.inf, 0]", 'summary["limits"][1] = nan, got 0'),
        (3, '"missing": None,', "", 'summary has no key "missing"'),
        (3, "set(name)", "set(name[:1])", 'summary["letters"] should contain "d"'),
        (4, "2 * matrix", "3 * matrix", "Expected doubled["),
        (4, '"city")', '"city", sort=False)', "totals should have the row labels"),
    ],
)
def test_wrong_answer_fails_with_its_cause(grade_part, part_number, old_text, new_text, expected_feedback):
    part = grade_part(part_number, old_text, new_text)
    assert part.status in (Status.WRONG, Status.ERROR)
    assert expected_feedback in part.feedback


def test_long_method_chain_is_quoted_with_its_last_call(grade_part):
    chain = 'X - self.mean.astype("float64").astype("float64").astype("float64").astype("float64").round()'
    feedback = grade_part(1, "X - self.mean", chain).feedback
    assert " ... " in feedback
    assert ".round()`" in feedback


def test_subclass_of_the_expected_exception_passes(grade_part):
    assert grade_part(2, "raise ValueError", "raise np.linalg.LinAlgError").status is Status.PASSED


def test_driver_that_fails_on_the_reference_is_the_authors_error(tmp_path, launcher):
    exercise = create_exercise(tmp_path, FILES | {"drivers.py": DRIVERS.replace(".transform(", ".apply(")})
    report = grade_submission(exercise, Submission({"hw1.py": REFERENCE}), 1, launcher, [1])
    assert report.has_grader_error
    assert "drivers.py" in report.parts[0].feedback

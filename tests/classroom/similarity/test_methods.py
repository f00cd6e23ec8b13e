import pytest

from grader.classroom.similarity.features import FeatureExtractor, FeatureKind
from grader.classroom.similarity.ranking import SimilarityIndex
from grader.course.catalog import Course
from grader.course.stubs import generate_stubs
from tests.support.samples import write_files

ORIGINAL = '''
class Scaler:
    """Standardizes columns."""

    def fit(self, X):
        """Remember the statistics, and return self."""
        self.mean = X.sum(axis=0) / len(X)
        self.spread = self._measure(X - self.mean)
        return self

    def transform(self, X):
        """Return the standardized X."""
        return (X - self.mean) / self.spread

    def _measure(self, Z):
        return (Z * Z).mean(axis=0) ** 0.5
'''
DISGUISED = """
class Scaler:
    def deviation(this, values):
        return (values * values).mean(axis=0) ** 0.5

    def transform(this, data):
        return (data - this.mu) / this.sigma

    def fit(this, data):
        this.mu = data.sum(axis=0) / len(data)
        this.sigma = this.deviation(data - this.mu)
        return this
"""
INDEPENDENT = """
class Scaler:
    def fit(self, X):
        self.data = X.copy()
        return self

    def transform(self, X):
        return np.divide(X - np.mean(self.data, 0), np.std(self.data, 0))
"""
PARTS = """
from grader.course.authoring import Case, Part
from .drivers import run_scaler

TITLE = "Scaling"
PARTS = [Part(1, "Scaler", 100, "Scaler", lambda rng: [Case(rng.random((4, 3)))], returns="Z", driver=run_scaler)]
"""
DRIVERS = "def run_scaler(solution, X):\n    return solution.Scaler().fit(X).transform(X)\n"


@pytest.fixture(scope="module")
def exercise(tmp_path_factory):
    directory = tmp_path_factory.mktemp("course")
    files = {"README.md": "# Scaling\n", "reference.py": ORIGINAL, "parts.py": PARTS, "drivers.py": DRIVERS}
    write_files(directory / "hw1", files)
    return Course(directory).find_exercise("hw1")


@pytest.mark.parametrize("kind", FeatureKind)
def test_features_ignore_the_names_and_order_of_members(exercise, kind):
    original, disguised, independent = (
        set(FeatureExtractor(exercise).analyze_submission({"a.py": source})["Scaler"].features[kind])
        for source in (ORIGINAL, DISGUISED, INDEPENDENT)
    )
    assert original == disguised != independent


def test_disguised_class_ranks_first_and_starter_code_is_ignored(exercise):
    submissions = {"ada": {"a.py": ORIGINAL}, "bo": {"a.py": INDEPENDENT}, "cy": {"a.py": DISGUISED}}
    submissions |= dict.fromkeys(["di", "ed"], generate_stubs(exercise))
    pairs = SimilarityIndex(exercise, submissions.items()).rank_student_pairs()
    assert (pairs[0].first_student, pairs[0].second_student, pairs[0].is_identical) == ("ada", "cy", True)
    assert not {"di", "ed"} & {*(pair.first_student, pair.second_student) for pair in pairs}

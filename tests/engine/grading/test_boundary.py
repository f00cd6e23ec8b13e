"""Outputs near a tolerance's boundary are decided on fixed cases, so resubmitting cannot change their verdict."""

import json

import pytest

from grader.course.catalog import Course
from grader.engine.answer_key import build_answer_key
from grader.engine.comparison.boundary import FIXED_SEED, select_tolerances
from grader.engine.grading import grade_submission
from grader.engine.submission.collector import Submission
from tests.support.samples import write_files

SEEDS = range(12)
REFERENCE_SOURCE = '''
def first(x):
    """Return x."""
    return x


def second(x):
    """Return x."""
    return x
'''
PARTS_SOURCE = """
from grader.course.authoring import Case, Part

def generate_cases(rng):
    yield Case(float(rng.uniform(1, 3)))

TITLE = "Identity"
PARTS = [
    Part(1, "First", 50, "first", generate_cases, "y", rtol=0, atol=1e-3),
    Part(2, "Second", 50, "second", generate_cases, "y", rtol=0, atol=1e-3),
]
"""


@pytest.fixture(scope="module")
def exercise(tmp_path_factory):
    directory = tmp_path_factory.mktemp("course")
    write_files(directory, {"lab/reference.py": REFERENCE_SOURCE, "lab/parts.py": PARTS_SOURCE})
    return Course(directory).find_exercise("lab")


def get_input(exercise, seed):
    return build_answer_key(exercise, seed)[0].cases[0].args[0]


def build_source(exercise, error_on_fixed_case):
    """The error of `first` is proportional to its input, so it exceeds the tolerance on some seeds only."""
    return f"def first(x):\n    return x + {error_on_fixed_case / get_input(exercise, FIXED_SEED)} * x\n"


@pytest.mark.parametrize(("error_on_fixed_case", "expected_score"), [(0.99e-3, 50), (1.01e-3, 0)])
def test_borderline_answer_has_one_score_on_all_seeds(exercise, launcher, error_on_fixed_case, expected_score):
    errors = [error_on_fixed_case * get_input(exercise, seed) / get_input(exercise, FIXED_SEED) for seed in SEEDS]
    assert min(errors) < 1e-3 < max(errors)
    submission = Submission({"lab.py": build_source(exercise, error_on_fixed_case)})
    assert {grade_submission(exercise, submission, seed, launcher).score for seed in SEEDS} == {expected_score}


def test_answer_that_only_passes_the_fixed_cases_fails(exercise, launcher):
    submission = Submission({"lab.py": f"def first(x):\n    return {get_input(exercise, FIXED_SEED)}\n"})
    assert grade_submission(exercise, submission, 0, launcher).score == 0


def test_exact_definition_is_selected_over_one_that_fails_the_fixed_cases(exercise, launcher):
    submission = Submission({"a.py": build_source(exercise, 1.01e-3), "b.py": "def first(x):\n    return x\n"})
    assert {grade_submission(exercise, submission, seed, launcher).score for seed in SEEDS} == {50}


def test_report_explains_the_failure_without_the_fixed_inputs(exercise, launcher):
    fixed_input = get_input(exercise, FIXED_SEED)
    seed = min(SEEDS, key=lambda seed: get_input(exercise, seed))
    source = f"""
inputs = []
def first(x):
    inputs.append(x)
    print(inputs)
    return x + {1.01e-3 / fixed_input} * x
def second(x):
    print(x, inputs)
"""
    report = grade_submission(exercise, Submission({"lab.py": source}), seed, launcher)
    assert "Part 1 is so close to its tolerance" in report.notes[0]
    assert str(get_input(exercise, seed)) in report.parts[0].printed
    assert str(fixed_input)[:6] not in json.dumps(report)


@pytest.mark.parametrize("error", [0, 0.9e-4, 1.1e-2])
def test_clear_answer_does_not_run_the_fixed_cases(exercise, error):
    part = select_tolerances(exercise.parts[0], lambda part: error <= part.atol, lambda: pytest.fail("called"))
    assert (error <= part.atol) == (error <= 1e-3)

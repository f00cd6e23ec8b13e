"""The Gradescope autograder, run in Gradescope's directory layout."""

import os
import sys
from pathlib import Path

import pytest

from grader.distribution.bundle import write_zip
from grader.distribution.gradescope import generate_autograder_files
from grader.distribution.gradescope_runner import GRADER_ERROR_MESSAGE
from tests.support.packaging import (
    SAMPLE_SUBMISSIONS,
    Autograder,
    assert_package_is_self_contained,
    find_pyenv_python,
    run_checked,
)
from tests.support.programs import requires_sandbox
from tests.support.samples import build_function_files, build_predict_source

pytestmark = requires_sandbox

GRADESCOPE_PYTHON_VERSION = "3.10"
# Reusing the outer quotes inside an f-string needs Python 3.12, and `lazy import` needs Python 3.15.
CURRENT_SYNTAX_SOURCE = """
lazy import math

def predict(theta, X):
    options = {"threshold": math.log(1)}
    return X @ theta >= float(f"{options["threshold"]}")
"""


@pytest.fixture
def autograder(tmp_path, run_grader):
    """The autograder for ex2, before `setup.sh` has run."""
    assert run_grader("gradescope", "ex2", "-o", "autograder.zip").returncode == 0
    return Autograder(tmp_path / "autograder.zip", tmp_path / "autograder")


def test_empty_upload_scores_zero_without_a_grader_error(autograder):
    autograder.link_current_environment()

    results = autograder.grade_files({})

    assert results["score"] == 0
    assert results["output"] != GRADER_ERROR_MESSAGE


@pytest.mark.parametrize(
    ("relative_path", "mode"), [("source/exercises/ex2/reference.py", "r"), ("results/results.json", "w")]
)
def test_student_code_cannot_open_source_or_results(autograder, relative_path, mode):
    autograder.link_current_environment()
    open_statement = f"open('{autograder.root_directory / relative_path}', '{mode}')"

    results = autograder.grade_files(build_function_files(predict=build_predict_source(open_statement)))

    assert (results["score"], results["output_format"]) == (95, "text")
    assert "PermissionError" in results["tests"][3]["output"]


def test_error_in_the_course_is_reported_as_a_grader_error(autograder):
    autograder.link_current_environment()
    (autograder.source_directory / "exercises/ex2/parts.py").write_text("undefined_name")

    assert autograder.grade_files(build_function_files())["output"] == GRADER_ERROR_MESSAGE


def test_run_script_does_not_fall_back_to_a_python_on_the_path(autograder):
    search_path = f"{Path(sys.executable).parent}:{os.defpath}"  # This Python could grade the submission.

    assert autograder.grade_files(build_function_files(), search_path)["output"] == GRADER_ERROR_MESSAGE


def test_requirements_have_version_bounds(autograder):
    requirements = (autograder.source_directory / "requirements.txt").read_text().split()

    bounded_names = {requirement.partition(">=")[0] for requirement in requirements if ">=" in requirement}
    assert {"numpy", "scipy", "matplotlib", "scikit-learn", "py-landlock", "pyseccomp"} <= bounded_names


@pytest.fixture(scope="module")
def setup_directory(tmp_path_factory, course):
    """The root directory after `setup.sh`, run with Gradescope's Python version as `python3` if pyenv has it."""
    base_directory = tmp_path_factory.mktemp("gradescope")
    write_zip(generate_autograder_files(course.find_exercise("ex2")), base_directory / "autograder.zip")
    autograder = Autograder(base_directory / "autograder.zip", base_directory / "autograder")
    bin_directory = base_directory / "bin"
    bin_directory.mkdir()
    current_python_path = Path(sys.executable).resolve()
    (bin_directory / "python3").symlink_to(find_pyenv_python(GRADESCOPE_PYTHON_VERSION) or current_python_path)
    # uv finds this interpreter, so the test needs only a package index, and downloads no Python.
    (bin_directory / "python3.15").symlink_to(current_python_path)
    environment = {**os.environ, "PATH": f"{bin_directory}:{os.defpath}", "UV_PYTHON_DOWNLOADS": "never"}
    run_checked("bash", autograder.source_directory / "setup.sh", cwd=base_directory, env=environment, umask=0o077)
    return autograder.root_directory


@pytest.fixture
def install_autograder(setup_directory, course, tmp_path):
    """A function that returns an exercise's autograder, with the environment that `setup.sh` installed."""

    def install_autograder(exercise_name):
        zip_path = tmp_path / f"{exercise_name}.zip"
        write_zip(generate_autograder_files(course.find_exercise(exercise_name)), zip_path)
        return Autograder(zip_path, setup_directory)

    return install_autograder


def test_every_module_imports_after_setup(setup_directory):
    assert_package_is_self_contained(setup_directory / "venv/bin/python", setup_directory / "source")


def test_every_reference_scores_100_after_setup(install_autograder, course):
    scores = {}
    for exercise in course.exercises:
        reference_files = {"solution.py": exercise.read_source("reference")}
        scores[exercise.name] = install_autograder(exercise.name).grade_files(reference_files)["score"]

    assert scores == {f"ex{number}": 100 for number in range(13)}


def test_current_syntax_scores_100_after_setup(install_autograder):
    assert install_autograder("ex2").grade_files(build_function_files(predict=CURRENT_SYNTAX_SOURCE))["score"] == 100


def test_sample_submissions_get_their_scores_and_diagnosis_after_setup(install_autograder):
    autograder = install_autograder("ex2")

    results = {student: autograder.grade_files(files) for student, (files, _) in SAMPLE_SUBMISSIONS.items()}

    expected_scores = {student: score for student, (_, score) in SAMPLE_SUBMISSIONS.items()}
    assert {student: result["score"] for student, result in results.items()} == expected_scores
    assert results["intercept"]["tests"][4]["extra_data"]["mistake"] == "intercept-penalised"


def test_student_code_runs_as_another_user_without_landlock_after_setup(install_autograder, setup_directory):
    if os.geteuid() != 0:
        pytest.skip("only root can sandbox without Landlock")
    autograder = install_autograder("ex2")
    # At start-up, each interpreter of the environment makes landlock_create_ruleset fail as on an older kernel.
    [site_packages_directory] = setup_directory.glob("venv/lib/*/site-packages")
    startup_path = site_packages_directory / "sitecustomize.py"
    startup_path.write_text("""
import errno, pyseccomp
LANDLOCK_CREATE_RULESET = 444
syscall_filter = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
syscall_filter.add_rule(pyseccomp.ERRNO(errno.ENOSYS), LANDLOCK_CREATE_RULESET)
syscall_filter.load()
""")
    student_code = "import os, fractions, scipy.special, sklearn.linear_model; assert os.getuid() != 0"
    try:
        results = autograder.grade_files(build_function_files(predict=build_predict_source(student_code)))
    finally:
        startup_path.unlink()

    assert results["score"] == 100, results

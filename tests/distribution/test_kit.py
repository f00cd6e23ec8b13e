"""The class kit that `grader release` writes."""

import json
import os
import re
import subprocess
import sys
import zipfile

import pytest

from benchmarks.serving import enroll_students
from grader.author.scaffold import scaffold_exercise
from grader.course.catalog import Course
from grader.course.reference_source import split_function_source
from grader.distribution.kit import PRACTICE_SEED
from grader.engine.answer_key.mutants import apply_mutation, get_declared_mistakes
from grader.engine.comparison.boundary import FIXED_SEED
from grader.engine.grading import generate_seed, grade_submission
from grader.engine.submission.collector import Submission
from tests.support.packaging import PENALIZED_INTERCEPT_SOURCE, assert_package_is_self_contained, run_checked
from tests.support.samples import build_function_files, write_files

PRIVATE_FILENAMES = {"reference.py", "parts.py", "mistakes.py", "alternatives.py", "inputs.py", "classic.py"}


def list_kit_files(kit_directory):
    return [path for path in kit_directory.rglob("*") if path.is_file() and "__pycache__" not in path.parts]


def test_kit_contains_no_private_module_or_archive(offline_kit_directory):
    paths = list_kit_files(offline_kit_directory)

    assert offline_kit_directory / "exercises/ex2/demo.py" in paths
    assert {path.name for path in paths} & PRIVATE_FILENAMES == set()
    assert {path.suffix for path in paths} & {".pyc", ".whl", ".zip"} == set()


def test_kit_contains_no_reference_function_body(offline_kit_directory, course):
    text_paths = [path for path in list_kit_files(offline_kit_directory) if path.suffix in (".py", ".md")]
    for exercise in course.exercises:
        exercise_text = "".join(path.read_text(encoding="utf-8") for path in text_paths if exercise.name in path.parts)
        for function_name in exercise.function_names:
            _, function_body = split_function_source(exercise, function_name)
            answer_source = function_body.rpartition("# YOUR CODE HERE")[2].strip()
            assert f"def {function_name}(" in exercise_text
            assert answer_source not in exercise_text, function_name


def test_kit_contains_only_learner_packages(offline_kit_directory):
    package_names = {path.parent.name for path in offline_kit_directory.glob("grader/*/__init__.py")}

    assert package_names == {"common", "course", "views", "engine", "learner", "cli"}
    assert list(offline_kit_directory.glob("grader/cli/*/*.py")) == []


@pytest.mark.skipif(sys.platform != "linux", reason="the sandbox modules import only on Linux")
def test_every_kit_module_imports_with_only_the_kit_requirements(offline_kit_directory, tmp_path):
    uv_command = [sys.executable, "-m", "uv"]
    python_path = tmp_path / "bin/python"
    run_checked(*uv_command, "venv", "--no-project", "--python", sys.executable, tmp_path)
    run_checked(
        *uv_command, "pip", "install", "--python", python_path, "-r", offline_kit_directory / "requirements.txt"
    )

    assert_package_is_self_contained(python_path, offline_kit_directory)


def test_kit_grades_and_diagnoses_offline(offline_kit_directory, run_submit_script, tmp_path):
    write_files(tmp_path, build_function_files(costFunctionReg=PENALIZED_INTERCEPT_SOURCE))

    report = json.loads(
        run_submit_script(offline_kit_directory, "ex2", "--local", "--json", "--solutions", tmp_path).stdout
    )

    assert (report["score"], report["parts"][4]["mistake"]) == (85, "intercept-penalised")
    assert "other inputs" in report["notes"][-1]


def test_pytest_fails_each_stub_in_a_kit(offline_kit_directory):
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-k", "ex2-"], cwd=offline_kit_directory, capture_output=True, text=True
    )

    assert "6 failed" in result.stdout
    assert "Not written yet" in result.stdout


def test_every_recorded_exercise_passes_alternatives_and_diagnoses_a_mistake(offline_kit_directory, course, launcher):
    kit_course = Course(offline_kit_directory / "exercises")
    assert kit_course.exercise_names == course.exercise_names

    for exercise, recorded_exercise in zip(course.exercises, kit_course.exercises, strict=True):
        correct_submission = Submission({"solution.py": exercise.read_source("alternatives")})
        assert grade_submission(recorded_exercise, correct_submission, 0, launcher).score == 100, exercise.name

        function_name, [*_, mistake] = list(get_declared_mistakes(exercise).items())[-1]
        mutant_source = f"{exercise.read_source('reference')}\n{apply_mutation(exercise, function_name, mistake)}"
        report = grade_submission(recorded_exercise, Submission({"solution.py": mutant_source}), 0, launcher)
        assert mistake.name in [part.mistake for part in report.parts], exercise.name


@pytest.fixture
def release_private_course(run_grader, tmp_path):
    """A function that runs `grader release` on a new course in `tmp_path`/course."""
    scaffold_exercise(tmp_path / "course", "lab")
    return lambda *arguments: run_grader("release", *arguments, "--course", "course")


def test_release_writes_a_zip_with_the_server_url(release_private_course, tmp_path):
    assert release_private_course("kit.zip", "--server", "https://grader.example.org/").returncode == 0

    with zipfile.ZipFile(tmp_path / "kit.zip") as archive:
        assert "kit/solutions/lab/rowMeans.py" in archive.namelist()
        assert json.loads(archive.read("kit/class.json")) == {"version": 1, "server": "https://grader.example.org"}


def test_release_rejects_a_nonempty_destination(release_private_course):
    assert "already exists" in release_private_course("course").stderr


def test_release_rejects_a_remote_http_server(release_private_course):
    assert "plain HTTP" in release_private_course("kit", "--server", "http://grader.example.org").stderr


def test_release_rejects_a_demo_that_imports_the_reference(release_private_course, tmp_path):
    write_files(tmp_path, {"course/lab/demo.py": "from .reference import rowMeans"})

    assert "reference.py contains answers" in release_private_course("kit").stderr
    assert not (tmp_path / "kit").exists()


def test_kit_of_named_exercises_has_nothing_of_the_others(run_grader, tmp_path, course):
    assert run_grader("release", "kit", "ex2", "1").returncode == 0

    kit_directory = tmp_path / "kit"
    paths = [path for path in list_kit_files(kit_directory) if not path.is_relative_to(kit_directory / "grader")]
    text = " ".join([*map(str, paths), *(path.read_text() for path in paths if path.suffix not in (".bin", ".png"))])
    assert set(re.findall(r"\bex\d+\b", text)) == {"ex1", "ex2"}
    assert "digits" not in {path.stem for path in paths}
    assert "digits.npz" not in text
    assert (kit_directory / "data/admissions.csv").is_file()


def test_release_rejects_an_import_from_an_exercise_that_is_not_released(release_private_course, tmp_path):
    scaffold_exercise(tmp_path / "course", "exam")
    write_files(tmp_path, {"course/exam/utils.py": "", "course/lab/demo.py": "from ..exam import utils"})

    assert "exam is not in this kit" in release_private_course("kit", "lab").stderr
    assert not (tmp_path / "kit").exists()


def test_release_rejects_a_missing_gradebook_instead_of_releasing_everything(release_private_course, tmp_path):
    assert release_private_course("kit", "--db", "typo.db").returncode == 2
    assert not (tmp_path / "kit").exists()


def test_release_needs_a_name_while_no_exercise_is_open(release_private_course, run_grader, tmp_path):
    enroll_students(tmp_path / "gradebook.db", 1)
    assert run_grader("assign", "lab", "--opens", "2090-01-01", "--course", "course").returncode == 0

    assert "No exercise is open yet" in release_private_course("kit").stderr
    assert "lab is not open yet" in release_private_course("kit", "lab").stderr


def test_practice_seed_is_never_a_grading_seed(monkeypatch):
    monkeypatch.setattr(os, "urandom", lambda size: b"\xff" * size)

    assert max(generate_seed(), FIXED_SEED) < PRACTICE_SEED

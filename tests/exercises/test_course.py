"""Checks that apply to every exercise of the built-in course."""

import doctest
import json
import re

import numpy as np
import pytest

from grader.author.verify import verify_exercise
from grader.course.catalog import Course

COURSE = Course()
for_each_exercise = pytest.mark.parametrize("exercise", COURSE.exercises, ids=COURSE.exercise_names)


def read_handout(exercise):
    return (exercise.directory / "README.md").read_text(encoding="utf-8")


def find_code_blocks(exercise, language):
    return re.findall(rf"```{language}\n(.*?)```", read_handout(exercise), re.S)


def run_doctests(exercise):
    """Run the examples in the docstrings and the handout, and return the `DocTestRunner`."""
    namespace = {**vars(exercise.import_module("reference")), "np": np, "utils": exercise.import_module("utils")}
    docstrings = [namespace[function_name].__doc__ for function_name in exercise.function_names]
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    for text in [*docstrings, "\n".join(find_code_blocks(exercise, "pycon"))]:
        runner.run(doctest.DocTestParser().get_doctest(text, dict(namespace), exercise.name, None, None))
    return runner


@for_each_exercise
def test_exercise_passes_verification(exercise, launcher):
    assert verify_exercise(exercise, launcher, range(2)) == []


@for_each_exercise
def test_exercise_has_100_points_and_mistakes_for_each_function(exercise):
    assert exercise.max_score == 100
    assert set(exercise.import_module("mistakes").MISTAKES) == set(exercise.function_names)


def test_classic_parts_match_the_original_course(classic_directory):
    originals = json.loads((classic_directory / "parts.json").read_text())["exercises"]
    assert len(originals) == 8
    for name, original in originals.items():
        actual_parts = [
            (part.number, part.name, part.function, part.points) for part in COURSE.find_exercise(name).parts
        ]
        assert actual_parts == [
            (part["number"], part["name"], part["function"], part["points"]) for part in original["parts"]
        ]


def test_doctest_examples_are_attempted_and_pass():
    runners = {exercise.name: run_doctests(exercise) for exercise in COURSE.exercises}
    assert [name for name, runner in runners.items() if runner.failures] == []
    assert [name for name, runner in runners.items() if not runner.tries] == []


@for_each_exercise
def test_handout_figures_exist(exercise):
    figure_paths = re.findall(r"\]\((figures/\S+)\)", read_handout(exercise))
    assert figure_paths
    assert [path for path in figure_paths if not (exercise.directory / path).exists()] == []


@for_each_exercise
def test_demo_in_a_kit_prints_the_output_in_the_handout(exercise, offline_kit_directory, run_submit_script, tmp_path):
    options = ["--demo", "--solutions", exercise.directory / "reference.py", "--out", tmp_path]
    result = run_submit_script(offline_kit_directory, exercise.name, *options)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "stops here" not in result.stdout
    assert list(tmp_path.glob("*.png"))
    expected_lines = [line.strip() for block in find_code_blocks(exercise, "text") for line in block.splitlines()]
    assert expected_lines
    assert [line for line in expected_lines if line not in result.stdout] == []


def test_data_files_are_credited_and_total_under_5_mb():
    data_paths = [path for path in COURSE.data_directory.glob("*.*") if path.suffix not in (".py", ".md")]
    assert data_paths
    readme_text = (COURSE.data_directory / "README.md").read_text(encoding="utf-8")
    assert [path.name for path in data_paths if path.name not in readme_text] == []
    assert sum(path.stat().st_size for path in data_paths) < 5e6

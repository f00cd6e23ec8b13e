"""Fixtures that tests of several packages share."""

import json
import os
import sys
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from grader.common.paths import PACKAGE_DIRECTORY
from grader.course.catalog import Course
from grader.engine.grading import grade_submission
from grader.engine.runner.fork import ForkLauncher
from grader.engine.runner.spawn import SpawnLauncher
from grader.engine.submission.collector import Submission
from tests.support.programs import run_python

pytest_plugins = ["tests.support.postgres_fixtures", "tests.support.server_fixtures"]

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def course():
    return Course()


@pytest.fixture(scope="session")
def launcher():
    with closing(ForkLauncher() if sys.platform == "linux" else SpawnLauncher(warm=True)) as launcher:
        yield launcher


@pytest.fixture(scope="session")
def grade_source(course, launcher):
    """A function that grades `source`, which is one module's text or a dict of path -> text."""

    def grade_source(exercise_name, source, seed=1, part_numbers=(), launcher=launcher):
        files = {f"{exercise_name}.py": source} if isinstance(source, str) else source
        return grade_submission(course.find_exercise(exercise_name), Submission(files), seed, launcher, part_numbers)

    return grade_source


@pytest.fixture(scope="session")
def grade_edited_reference(course, grade_source):
    """A function that grades an exercise's reference with `old_text` replaced by `new_text`."""

    def grade_edited_reference(exercise_name, old_text, new_text):
        source = course.find_exercise(exercise_name).read_source("reference")
        assert old_text in source
        return grade_source(exercise_name, source.replace(old_text, new_text))

    return grade_edited_reference


@pytest.fixture
def run_grader(tmp_path):
    """A function that runs `grader ...` in a subprocess, by default in `tmp_path`."""
    return lambda *arguments, cwd=tmp_path, **options: run_python("-m", "grader", *arguments, cwd=cwd, **options)


@pytest.fixture(scope="session")
def run_submit_script():
    """A function that runs `python submit.py ...` in `directory`."""
    return lambda directory, *arguments, **options: run_python("submit.py", *arguments, cwd=directory, **options)


@pytest.fixture(scope="session")
def offline_kit_directory(tmp_path_factory):
    """A class kit without a server."""
    output_directory = tmp_path_factory.mktemp("released")
    result = run_python("-m", "grader", "release", "kit", cwd=output_directory)
    assert result.returncode == 0, result.stderr
    return output_directory / "kit"


@pytest.fixture(scope="session")
def classic_directory():
    """The original course's files, which this repository does not distribute."""
    directory = PACKAGE_DIRECTORY.parents[1] / "shared" / "classic"
    if not directory.is_dir():
        pytest.skip("the original course's files are not beside this checkout")
    return directory


@pytest.fixture(scope="session")
def load_classic_vector(classic_directory):
    """A function that returns a part's fixed `args`, in Octave's conventions, and the original client's `output`."""
    vectors_by_exercise = json.loads((classic_directory / "vectors.json").read_text())["exercises"]

    def load_classic_vector(exercise_name, part_number):
        vector = vectors_by_exercise[exercise_name][part_number - 1]
        values = [argument.get("value") for argument in vector["args"]]
        args = [np.array(value) if isinstance(value, list) else value for value in values]
        return SimpleNamespace(args=args, output=np.array(vector["output"].split(), float))

    return load_classic_vector

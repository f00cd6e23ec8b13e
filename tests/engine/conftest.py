"""Fixtures for tests of the engine."""

from contextlib import closing

import pytest

from grader.course.catalog import Course
from grader.engine.grading import grade_submission
from grader.engine.runner.spawn import SpawnLauncher
from grader.learner.workspace import read_solutions
from tests.support.samples import write_files


@pytest.fixture
def grade_files(tmp_path, course, launcher):
    """A function that writes `files` to `tmp_path`, and grades what is collected from `path` in it."""

    def grade_files(files, exercise_name="ex2", path=""):
        exercise = course.find_exercise(exercise_name)
        return grade_submission(exercise, read_solutions(write_files(tmp_path, files) / path, exercise), 1, launcher)

    return grade_files


@pytest.fixture(scope="module", params=["default", "spawn"])
def any_launcher(request, launcher):
    if request.param == "default":
        yield launcher
    else:
        with closing(SpawnLauncher(warm=True)) as spawn_launcher:
            yield spawn_launcher


@pytest.fixture(scope="module")
def short_timeout_exercise():
    """ex2 with a timeout of 1 second for each part."""
    exercise = Course().find_exercise("ex2")
    exercise.declaration = exercise.declaration._replace(parts=[part._replace(seconds=1) for part in exercise.parts])
    return exercise

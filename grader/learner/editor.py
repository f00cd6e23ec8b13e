"""The pytest adapter: one test per part, for the test pane of an editor."""

from collections.abc import Callable
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest

from grader.course.catalog import Course, Exercise
from grader.engine.runner.launchers import create_local_launcher
from grader.learner.practice import PracticeGrader, PracticeOptions
from grader.learner.workspace import find_solutions_path
from grader.report import Report
from grader.views.table import format_part_details


def part_tests(test_file_path: str, course_directory: str | None = None) -> Callable[..., None]:
    """Return a parametrized test function for the workspace that contains `test_file_path`.

    The `test_exercises.py` of every workspace calls this function by name.
    """
    parts_by_test_id = {
        f"{exercise.name}-{part.number}-{part.function}": (exercise, part_index)
        for exercise in Course(course_directory).exercises
        for part_index, part in enumerate(exercise.parts)
    }

    @cache
    def grade_exercise(exercise: Exercise) -> Report:
        solutions_path = find_solutions_path(Path(test_file_path).parent, exercise)
        with closing(create_local_launcher()) as launcher:
            return PracticeGrader(exercise, solutions_path, launcher, PracticeOptions()).grade_solutions()

    @pytest.mark.parametrize("test_id", parts_by_test_id)
    def test_part(test_id: str) -> None:
        exercise, part_index = parts_by_test_id[test_id]
        report = grade_exercise(exercise)
        part_result = report.parts[part_index]
        if not part_result.passed:
            pytest.fail("\n".join([format_part_details(part_result).lstrip(), *report.notes]), pytrace=False)

    return test_part

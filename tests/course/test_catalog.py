"""The discovery and lookup of exercises."""

import pytest

from grader.course.catalog import DECLARATION_FILENAME, Course
from grader.errors import GraderError
from tests.support.samples import write_files


@pytest.mark.parametrize("query", ["ex2", "EX2", "2", "solutions/ex2/", "solutions\\ex2"])
def test_exercise_is_found_by_name_number_or_path(course, query):
    assert course.find_exercise(query).name == "ex2"


def test_unknown_exercise_gets_a_suggestion(course):
    with pytest.raises(GraderError, match="Did you mean ex2"):
        course.find_exercise("exercise02")


def test_directory_that_is_not_a_course_is_rejected(course, tmp_path):
    with pytest.raises(GraderError, match="contains no exercise"):
        Course(tmp_path)
    with pytest.raises(GraderError, match="is one exercise"):
        Course(course.directory / "ex2")


@pytest.mark.parametrize("contents", [b"", b"\xff", b"[]", b'{"title": "Lab", "parts": [{}]}'])
def test_damaged_kit_declaration_is_reported(tmp_path, contents):
    exercise = Course(write_files(tmp_path, {f"lab1/{DECLARATION_FILENAME}": contents})).find_exercise("lab1")
    with pytest.raises(GraderError, match="practice.json is damaged. Get a new copy of the kit."):
        _ = exercise.parts

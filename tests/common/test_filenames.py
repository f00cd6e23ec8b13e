"""The exercise names and copy numbers in file names."""

import pytest

from grader.common.filenames import find_exercise_names, parse_filename


@pytest.mark.parametrize(
    ("path", "expected_names"),
    [
        ("Exercise2/a.py", {"ex2"}),
        ("machine-learning-ex3/ex3/a.py", {"ex3"}),
        ("ex1-ex8/EX_02.py", {"ex2"}),
        ("ex12/a.py", {"ex12"}),
        ("alex3/index2.py", set()),
        ("exercise2-Copy1.ipynb", {"ex2"}),
    ],
)
def test_exercise_names_are_found_in_path(course, path, expected_names):
    assert find_exercise_names(path, course.exercise_names) == expected_names


@pytest.mark.parametrize(("path", "copy_number"), [("a/Pca.py", 0), ("pca (2).py", 2), ("pca-3.py", 3)])
def test_filename_is_split_into_stem_and_copy_number(path, copy_number):
    assert parse_filename(path) == ("pca", copy_number)

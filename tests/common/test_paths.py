"""The locations of the checkout, the built-in course and the solutions."""

from pathlib import Path

import pytest

from grader.common import paths
from tests.support.samples import write_files


@pytest.fixture
def package_directory(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "PACKAGE_DIRECTORY", tmp_path / "grader")
    return tmp_path / "grader"


def test_checkout_is_found():
    assert paths.find_checkout() == Path(__file__).parents[2]


@pytest.mark.parametrize("files", [{}, {"setup.cfg": "[metadata]\nname = another-project\n"}])
def test_directory_without_our_setup_file_is_not_a_checkout(package_directory, files):
    write_files(package_directory.parent, files)
    assert paths.find_checkout() is None


def test_builtin_course_is_beside_the_package_unless_installed_inside_it(package_directory):
    assert paths.get_builtin_course_directory() == package_directory.parent / "exercises"
    (package_directory / "exercises").mkdir(parents=True)
    assert paths.get_builtin_course_directory() == package_directory / "exercises"


@pytest.mark.parametrize(
    ("existing_names", "expected_name"),
    [
        ([], "solutions"),
        (["solutions"], "solutions"),
        (["solutions_template"], "solutions_template"),
        (["solutions", "solutions_template"], "solutions"),
    ],
)
def test_template_is_the_default_only_without_a_solutions_directory(tmp_path, existing_names, expected_name):
    for name in existing_names:
        (tmp_path / name).mkdir()
    assert paths.get_default_solutions_directory(tmp_path) == tmp_path / expected_name

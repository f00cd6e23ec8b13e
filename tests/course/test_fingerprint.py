"""A fingerprint changes with the code that decides scores, and with nothing else."""

import shutil

import pytest

from grader.course.fingerprint import get_fingerprint


@pytest.mark.parametrize(
    ("path", "appended_text", "expects_change"),
    [
        ("ex2/reference.py", "EPSILON = 1", True),
        ("ex2/parts.py", "PARTS.pop()", True),
        ("ex2/utils.py", "EPSILON = 1", True),
        ("ex2/checks.py", "EPSILON = 1", True),
        ("inputs.py", "EPSILON = 1", True),
        ("ex2/reference.py", "\n\n# A comment.", False),
        ("ex2/README.md", "More text.", False),
        ("ex2/mistakes.py", "EPSILON = 1", False),
        ("ex3/reference.py", "EPSILON = 1", False),
    ],
)
def test_fingerprint_follows_only_the_grading_code(course, tmp_path, path, appended_text, expects_change):
    for name in ("ex2", "ex3"):
        shutil.copytree(course.directory / name, tmp_path / name, ignore=shutil.ignore_patterns("*.png"))
    shutil.copy(course.directory / "inputs.py", tmp_path)
    original_fingerprint = get_fingerprint(tmp_path / "ex2")
    assert original_fingerprint == course.find_exercise("ex2").fingerprint
    with (tmp_path / path).open("a") as file:
        file.write(appended_text)
    assert (get_fingerprint(tmp_path / "ex2") != original_fingerprint) == expects_change

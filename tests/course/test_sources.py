"""A course runs the source that it first read, whatever happens to its files."""

import os

import pytest

from grader.course.catalog import Course, load_exercise
from grader.errors import GraderError
from tests.support.samples import write_files

COURSE_FILES = {
    "lab/parts.py": "from grader.course.authoring import *\nTITLE = 'Lab'\nPARTS = [Part(1, '', 1, 'f', list, 'x')]\n",
    "lab/reference.py": "def get_value():\n    from ..library.values import VALUE\n    return VALUE\n",
    "library/values.py": "VALUE = 1\n",
    "other/parts.py": "",
    "submissions/ada/lab.py": "",
}


def get_value(exercise):
    return exercise.import_module("reference").get_value()


def test_edit_with_the_same_size_and_time_does_not_run_stale_bytecode(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.dont_write_bytecode", False)
    first = Course(write_files(tmp_path, COURSE_FILES)).find_exercise("lab")
    first_result = first.fingerprint, get_value(first)
    path = tmp_path / "library/values.py"
    stat = path.stat()
    assert list(tmp_path.glob("library/__pycache__/values.*.pyc"))
    path.write_text("VALUE = 2\n")
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))

    second = Course(tmp_path).find_exercise("lab")

    assert (first_result[1], get_value(second)) == (1, 2)
    assert second.fingerprint != first_result[0]


def test_module_imported_after_an_edit_is_the_one_that_was_fingerprinted(tmp_path):
    exercise = Course(write_files(tmp_path, COURSE_FILES)).find_exercise("lab")
    fingerprint = exercise.fingerprint
    write_files(tmp_path, {"library/values.py": "VALUE = 2\n", "lab/utils.py": "ADDED = True"})

    copy = load_exercise(tmp_path, exercise.snapshot)

    assert (get_value(exercise), exercise.utils_source) == (1, None)
    assert (get_value(copy), copy.utils_source, copy.fingerprint) == (1, None, fingerprint)


def test_snapshot_holds_only_importable_directories_and_needs_no_files(tmp_path):
    exercise = Course(write_files(tmp_path / "course", COURSE_FILES)).find_exercise("lab")

    assert list(dict(exercise.snapshot.sources)) == ["lab/parts.py", "lab/reference.py", "library/values.py"]
    assert get_value(load_exercise(tmp_path / "absent", exercise.snapshot)) == 1
    assert not (tmp_path / "absent").exists()


def test_error_in_a_snapshot_names_the_authors_file(tmp_path):
    exercise = Course(write_files(tmp_path, {"lab/parts.py": "\n1 / 0"})).find_exercise("lab")

    with pytest.raises(GraderError, match=r"ZeroDivisionError.*\(lab/parts.py, line 2\)"):
        _ = load_exercise(tmp_path, exercise.snapshot).parts

"""An exercise's `files/` directory, and the libraries that it needs."""

import json
from contextlib import closing

import pytest

from grader.course.catalog import Course, load_exercise
from grader.distribution.gradescope import generate_autograder_files
from grader.engine.grading import grade_submission
from grader.engine.runner.launchers import create_launcher
from grader.engine.submission.collector import Submission
from grader.errors import GraderError
from tests.support.programs import requires_sandbox
from tests.support.samples import write_files

REFERENCE = '''
import numpy as np

OFFSET = np.loadtxt("files/extra/offset.txt")


def project(w):
    """Return the training rows times w, plus the offset, with either sign."""
    return np.loadtxt("train.csv", delimiter=",") @ w + OFFSET
'''
PARTS = """
from grader.course.authoring import Case, Part
from grader.course.checks import UpToSign

from . import reference


def cases(rng):
    for _ in range(3):
        yield Case(rng.normal(size=2))


TITLE = "Data"
PARTS = [Part(1, "Projection", 100, "project", cases, returns="z", check=UpToSign("z"))]
"""
FILES = {"reference.py": REFERENCE, "parts.py": PARTS, "files/train.csv": "1,2\n3,5\n", "files/extra/offset.txt": "4"}


@pytest.fixture
def course_directory(tmp_path):
    write_files(tmp_path / "course/hw1", FILES)
    return tmp_path / "course"


@requires_sandbox
def test_snapshot_keeps_its_data_after_an_edit_and_the_fingerprint_changes(course_directory):
    [original] = Course(course_directory).exercises
    exercise = load_exercise(course_directory, original.snapshot)
    write_files(course_directory / "hw1", {"files/train.csv": "0,0\n0,1\n"})
    assert exercise.fingerprint == original.fingerprint != Course(course_directory).exercises[0].fingerprint
    literal_source = REFERENCE.replace('np.loadtxt("train.csv", delimiter=",")', "np.array([[1, 2], [3, 5]])")
    with closing(create_launcher(hidden_paths=[str(course_directory)])) as launcher:
        for source in (REFERENCE, literal_source):
            assert grade_submission(exercise, Submission({"hw1.py": source}), 1, launcher).score == 100


def test_kit_has_the_data_and_names_a_file_that_it_omits(course_directory, tmp_path, run_grader, run_submit_script):
    write_files(course_directory / "hw1", {"test.csv": "1,2\n"})
    result = run_grader("release", "kit", "--course", course_directory)
    assert "test.csv is not in the kit. If students need it, move it into" in result.stderr
    assert (tmp_path / "kit/solutions/hw1/train.csv").read_text() == FILES["files/train.csv"]
    write_files(tmp_path / "kit/solutions/hw1", {"project.py": REFERENCE.replace("@ w +", "@ -w -")})
    assert json.loads(run_submit_script(tmp_path / "kit", "hw1", "--json").stdout)["score"] == 100


def test_autograder_has_the_data_and_the_libraries_of_the_exercise(course_directory):
    write_files(course_directory / "hw1", {"utils.py": "import pandas\n"})
    files = generate_autograder_files(Course(course_directory).exercises[0])
    assert files["exercises/hw1/files/extra/offset.txt"] == b"4"
    assert b"\npandas>=" in files["requirements.txt"]


def test_private_data_that_a_module_names_is_fingerprinted_and_packaged(course_directory):
    def load_after_writing(files):
        write_files(course_directory / "hw1", files)
        return load_exercise(course_directory, Course(course_directory).exercises[0].snapshot)

    first = load_after_writing({"parts.py": f'{PARTS}\nHIDDEN = "hidden.csv"', "hidden.csv": "1", "notes.txt": "a"})
    assert load_after_writing({"notes.txt": "b"}).fingerprint == first.fingerprint
    assert load_after_writing({"hidden.csv": "2"}).fingerprint != first.fingerprint
    assert generate_autograder_files(Course(course_directory).exercises[0])["exercises/hw1/hidden.csv"] == b"2"


def test_oversized_data_is_refused(course_directory):
    with open(course_directory / "hw1/files/images.bin", "wb") as file:
        file.truncate(17 << 20)
    with pytest.raises(GraderError, match=r"17\.0 MB in total\. The limits are 200 files and 16 MB"):
        _ = Course(course_directory).exercises[0].parts

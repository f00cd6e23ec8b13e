"""Grading from a class kit's recorded answer key."""

import zlib
from pathlib import Path

import pytest

from grader.course.catalog import Course
from grader.engine.answer_key.recording import record_exercise
from grader.engine.grading import diagnosis_guard, grade_submission
from grader.engine.submission.collector import Submission
from tests.support.samples import build_function_files, write_files

INCORRECT_FILES = build_function_files(predict="def predict(theta, X): return X @ theta < 0")


@pytest.fixture
def recorded_exercise(course, tmp_path):
    write_files(tmp_path / "ex2", record_exercise(course.find_exercise("ex2"), seed=1))
    return Course(tmp_path).find_exercise("ex2")


def test_recording_gives_the_same_results_as_the_reference(recorded_exercise, grade_source, launcher):
    report = grade_submission(recorded_exercise, Submission(INCORRECT_FILES), 1, launcher)
    assert report.score == 95
    assert report.parts == grade_source("ex2", INCORRECT_FILES, seed=1).parts


damage_each_way = pytest.mark.parametrize(
    "damage_file",
    [
        pytest.param(Path.unlink, id="deleted"),
        pytest.param(lambda path: path.write_bytes(path.read_bytes()[:-20]), id="truncated"),
        pytest.param(lambda path: path.write_bytes(zlib.compress(b"not a frame")), id="malformed"),
    ],
)


@damage_each_way
def test_damaged_diagnoses_are_logged_and_leave_the_score(
    recorded_exercise, launcher, damage_file, caplog, monkeypatch
):
    monkeypatch.setattr(diagnosis_guard, "_logged_errors", set())
    damage_file(recorded_exercise.directory / "practice-diagnoses.bin")
    assert grade_submission(recorded_exercise, Submission(INCORRECT_FILES), 1, launcher).score == 95
    assert "practice-diagnoses.bin is missing or damaged. Get a new copy of the kit." in caplog.text


@damage_each_way
def test_damaged_cases_are_named_in_the_report(recorded_exercise, launcher, damage_file):
    damage_file(recorded_exercise.directory / "practice-cases.bin")
    report = grade_submission(recorded_exercise, Submission(INCORRECT_FILES), 1, launcher)
    assert report.has_grader_error
    assert "practice-cases.bin is missing or damaged. Get a new copy of the kit." in report.parts[3].feedback

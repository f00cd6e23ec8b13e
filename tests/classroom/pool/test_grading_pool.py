"""The pool of grading processes."""

import multiprocessing
import shutil

from benchmarks.misbehaving import find_unexpected_scores
from grader.author.scaffold import scaffold_exercise
from grader.classroom.pool.grading_pool import GradingPool
from grader.course.catalog import Course
from grader.engine.submission.collector import Submission
from tests.support.programs import requires_sandbox
from tests.support.samples import build_function_files

pytestmark = requires_sandbox


def test_all_submissions_are_graded_after_a_process_is_killed(course):
    existing_processes = set(multiprocessing.active_children())
    with GradingPool(course, jobs=1) as pool:
        results = pool.stream((index, "ex2", Submission(build_function_files()), 1) for index in range(12))
        first_result = next(results)
        [process] = set(multiprocessing.active_children()) - existing_processes
        process.kill()
        assert sorted((index, report.score) for index, report in [first_result, *results]) == [
            (index, 100) for index in range(12)
        ]


def test_replacement_process_grades_with_the_version_that_the_run_started_with(tmp_path):
    scaffold_exercise(tmp_path, "lab")
    course = Course(tmp_path)
    job = None, "lab", Submission({"lab.py": course.find_exercise("lab").read_source("reference")}), 1
    existing_processes = set(multiprocessing.active_children())
    with GradingPool(course, jobs=1) as pool:
        [(_, first_report)] = pool.stream([job])
        shutil.rmtree(tmp_path / "lab")
        [process] = set(multiprocessing.active_children()) - existing_processes
        process.kill()
        [(_, second_report)] = pool.stream([job])

    assert (second_report.score, second_report.fingerprint) == (100, first_report.fingerprint)


def test_misbehaving_submissions_get_their_expected_scores(tmp_path):
    assert find_unexpected_scores(tmp_path, 20) == {}

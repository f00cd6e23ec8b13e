"""The statuses and warnings in a report."""

from grader.engine.grading import grade_submission
from grader.engine.runner.spawn import SpawnLauncher
from grader.engine.submission.collector import Submission
from tests.support.reports import get_statuses
from tests.support.samples import (
    CORRECT_SOURCES,
    IMPORT_CELL,
    ZERO_STUBS,
    build_function_files,
    build_module_source,
    build_notebook,
)


def test_zero_stubs_and_deleted_functions_have_status_missing(grade_files):
    assert get_statuses(grade_files({"a.ipynb": build_notebook(IMPORT_CELL, *ZERO_STUBS[:3])})) == ["missing"] * 6


def test_cost_passes_while_gradient_is_unimplemented(grade_files):
    for return_statement in ("return J, np.zeros(theta.shape)", "return J, None", "return J"):
        report = grade_files(
            {
                "ex2.py": build_module_source(
                    costFunction=CORRECT_SOURCES["costFunction"].partition("grad =")[0] + return_statement
                )
            }
        )
        assert get_statuses(report)[1:3] == ["passed", "missing"]
        assert "not written yet" in report.parts[2].feedback.lower()


def test_mutated_argument_gets_a_warning_and_full_score(grade_source):
    report = grade_source(
        "ex2",
        build_module_source(
            costFunctionReg=CORRECT_SOURCES["costFunctionReg"].replace("    J =", "    theta[0] = 0\n    J =")
        ),
    )
    assert report.score == 100
    assert "theta in place" in report.parts[4].warning


def test_launcher_failure_is_a_grader_error(course):
    class FailingLauncher(SpawnLauncher):
        def __init__(self):
            pass

        def start_worker(self, files):
            raise OSError("no more processes")

    report = grade_submission(course.find_exercise("ex2"), Submission(build_function_files()), 1, FailingLauncher())
    assert report.has_grader_error
    assert set(get_statuses(report)) == {"grader_error"}

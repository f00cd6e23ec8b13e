"""An exception, crash or timeout fails only the parts that it affects, with either launcher."""

import pytest

from grader.engine.grading import grade_submission
from grader.engine.submission.collector import Submission
from tests.support.reports import get_statuses
from tests.support.samples import CORRECT_SOURCES, build_function_files, build_predict_source


@pytest.mark.parametrize(
    ("code", "expected_status", "expected_text"),
    [
        ("raise ValueError('no')", "error", "ValueError: no, at predict.py, line 3"),
        ("x = = 1", "error", "SyntaxError: invalid syntax, at predict.py, line 3"),
        ("input()", "error", "waited for input (EOFError), at predict.py, line 3"),
        ("import sys; sys.exit(0)", "error", "sys.exit, at predict.py, line 3"),
        ("import os; os._exit(0)", "error", "os._exit, at predict.py, line 3"),
        ("raise KeyboardInterrupt", "error", "KeyboardInterrupt"),
        ("predict(theta, X)", "error", "The recursion does not end"),
        ("import os; os.abort()", "error", "Python stopped while predict"),
        ("while True: pass", "timeout", "predict.py, line 3"),
        ("import time; time.sleep(100)", "timeout", "predict.py, line 3"),
        ("while True: print('x' * 50)", "limit", "kept printing"),
        ("while True:\n    try:\n        while True: pass\n    except BaseException: pass", "timeout", "predict.py"),
        (
            "import os\nfor fd in range(3, 20):\n    try: os.write(fd, bytes(64))\n    except OSError: pass",
            "error",
            "corrupted its own response",
        ),
    ],
)
def test_misbehaving_function_fails_only_its_own_part(
    short_timeout_exercise, any_launcher, code, expected_status, expected_text
):
    report = grade_submission(
        short_timeout_exercise, Submission(build_function_files(predict=build_predict_source(code))), 1, any_launcher
    )
    assert get_statuses(report) == ["passed"] * 3 + [expected_status] + ["passed"] * 2
    assert expected_text in report.parts[3].feedback
    assert "grader/" not in report.parts[3].feedback


def test_loop_that_holds_the_gil_reaches_the_hard_timeout(short_timeout_exercise, any_launcher):
    code = "import itertools; sum(itertools.repeat(1))"
    report = grade_submission(
        short_timeout_exercise, Submission(build_function_files(predict=build_predict_source(code))), 1, any_launcher
    )
    assert (report.score, report.parts[3].status) == (95, "timeout")


def test_total_time_may_exceed_the_timeout_of_one_call(short_timeout_exercise, launcher):
    report = grade_submission(
        short_timeout_exercise,
        Submission(build_function_files(predict=build_predict_source("import time; time.sleep(0.13)"))),
        1,
        launcher,
    )
    assert report.score == 100


def test_infinite_loop_at_import_fails_only_that_file(short_timeout_exercise, launcher):
    report = grade_submission(
        short_timeout_exercise,
        Submission(build_function_files(predict="while True: pass\n" + CORRECT_SOURCES["predict"])),
        1,
        launcher,
    )
    assert (report.score, report.parts[3].status) == (95, "timeout")

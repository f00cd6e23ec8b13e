"""`python submit.py` and `grader submit`, run as subprocesses."""

import json
import os
from xml.etree import ElementTree

import pytest

from tests.support.packaging import PENALIZED_INTERCEPT_SOURCE, create_workspace
from tests.support.samples import build_function_files, build_module_source, write_files


@pytest.fixture
def workspace(tmp_path, course):
    return create_workspace(tmp_path, course)


def test_stubs_score_zero_and_name_the_next_step(workspace, run_submit_script):
    result = run_submit_script(workspace, "ex2")

    assert result.returncode == 0
    assert result.stdout.count("Not written yet") == 6
    assert " 0 / 100" in result.stdout
    assert f"Next: write part 1, in {os.path.join('solutions', 'ex2', 'sigmoid.py')}" in result.stdout


def test_table_and_junit_report_failures_on_a_non_unicode_console(workspace, run_submit_script):
    raising_source = "def predict(t, X): print('\u03b8'); 1 / 0"
    write_files(
        workspace / "solutions/ex2",
        build_function_files(costFunctionReg=PENALIZED_INTERCEPT_SOURCE, predict=raising_source),
    )

    result = run_submit_script(
        workspace, "ex2", "--junit", "out.xml", env={"PYTHONIOENCODING": "cp1252", "GRADER_START": "spawn"}
    )

    assert "==                            Sigmoid Function |   5 /   5 | Nice work!" in result.stdout
    for expected_text in ("80 / 100", "theta[0]", "expected", " got ", "\\u03b8"):
        assert expected_text in result.stdout
    assert "\x1b" not in result.stdout
    junit_counts = ElementTree.parse(workspace / "out.xml").getroot().attrib
    assert junit_counts == {"tests": "6", "failures": "1", "errors": "1"}


def test_seed_and_part_replay_a_json_report(tmp_path, run_grader):
    write_files(tmp_path, {"solution.py": build_module_source(costFunctionReg=PENALIZED_INTERCEPT_SOURCE)})
    options = ["--solutions", "solution.py", "--json"]
    report = json.loads(run_grader("submit", "EX2", *options).stdout)
    assert (report["version"], report["student"], report["score"], report["max_score"]) == (1, None, 85, 100)
    assert report["parts"][4]["mistake"] == "intercept-penalised"

    replay_result = run_grader("submit", "2", *options, "--seed", report["seed"], "--part", 5, "--fail-under", 1)

    assert replay_result.returncode == 1
    assert json.loads(replay_result.stdout)["parts"] == [report["parts"][4]]


def test_grading_one_part_keeps_the_progress_of_other_parts(workspace, run_submit_script):
    write_files(workspace / "solutions/ex2", build_function_files(predict=""))
    assert run_submit_script(workspace, "ex2/").returncode == 0
    assert run_submit_script(workspace, "ex2", "--part", "1", "--solutions", "solutions").returncode == 0

    stdout = run_submit_script(workspace).stdout

    assert " 95 / 100" in stdout
    assert f"Next: write predict in {os.path.join('solutions', 'ex2', 'predict.py')}," in stdout


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["xe2"], "Did you mean ex2?"),
        (["ex2", "--solutions", ".", "--part", "9"], "no part 9"),
        (["ex2", "--solutions", "x"], "does not exist"),
        (["ex2"], "grader init"),
        (["--watch"], "Name an exercise"),
        (["--seed", "0"], "Name an exercise"),
        (["--fail-under", "0"], "Name an exercise"),
        (["ex2", "--out", "figures"], "require --demo"),
    ],
)
def test_invalid_arguments_print_an_error_without_a_traceback(run_grader, arguments, expected_message):
    result = run_grader("submit", *arguments)

    assert (result.returncode, result.stdout) == (2, "")
    assert expected_message in result.stderr
    assert "Traceback" not in result.stderr

"""A workspace's `test_exercises.py`."""

import subprocess
import sys

from tests.support.packaging import PENALIZED_INTERCEPT_SOURCE, create_workspace
from tests.support.samples import build_function_files, write_files


def test_pytest_runs_one_test_per_part_and_shows_feedback(tmp_path, course):
    workspace = create_workspace(tmp_path, course)
    write_files(workspace / "solutions/ex2", build_function_files(costFunctionReg=PENALIZED_INTERCEPT_SOURCE))

    command = [sys.executable, "-m", "pytest", "-k", "ex2-"]
    stdout = subprocess.run(command, cwd=workspace, capture_output=True, text=True).stdout

    assert "1 failed, 5 passed" in stdout
    assert "penalty on theta[0]" in " ".join(stdout.split())

"""The shutdown of the local pool."""

import os
import signal
import subprocess
import sys
import time

import pytest

from tests.support.programs import requires_sandbox
from tests.support.samples import build_function_files, build_predict_source, write_files


@requires_sandbox
@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_interrupted_grade_command_leaves_no_scratch_directory(tmp_path, start_method):
    predict_source = build_predict_source("import time\nopen('started', 'w').close()\ntime.sleep(60)")
    for index in range(8):
        write_files(tmp_path / "class" / f"student{index}", build_function_files(predict=predict_source))
    temporary_directory = tmp_path / "tmp"
    temporary_directory.mkdir()
    command = [sys.executable, "-m", "grader", "grade", "ex2", "class", "--jobs", "3"]
    with subprocess.Popen(
        command + (["--no-sandbox"] if start_method == "spawn" else []),
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(temporary_directory), "GRADER_START": start_method},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        while not any(temporary_directory.glob("*/started")):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGINT)
        _, error_output = process.communicate(timeout=60)
    assert error_output.strip() == "Aborted!"
    assert list(temporary_directory.iterdir()) == []

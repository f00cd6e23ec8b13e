"""`python submit.py --watch`."""

import json
import os
import subprocess
import sys
import time

from tests.support.packaging import create_workspace
from tests.support.samples import build_function_files, write_files


def test_each_save_is_graded_and_a_truncated_file_is_not(tmp_path, course):
    workspace = create_workspace(tmp_path, course)
    sigmoid_source = build_function_files()["sigmoid.py"]
    command = [sys.executable, "submit.py", "ex2", "--watch", "--json"]
    with subprocess.Popen(command, cwd=workspace, stdout=subprocess.PIPE) as process:

        def read_next_score():
            return json.loads(process.stdout.readline())["score"]

        try:
            assert read_next_score() == 0
            write_files(workspace / "solutions/ex2", {"sigmoid.py": sigmoid_source})
            assert read_next_score() == 5
            with open(workspace / "solutions/ex2/sigmoid.py", "w") as truncated_file:
                os.utime(truncated_file.name, (0, 0))  # A file can be truncated before its modification time changes.
                time.sleep(0.03)
                truncated_file.write(sigmoid_source + "\n")
            assert read_next_score() == 5
        finally:
            process.terminate()

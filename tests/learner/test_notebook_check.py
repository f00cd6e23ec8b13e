"""`grader.check` in an IPython session."""

import os
import sys

import pytest

from tests.support.packaging import run_checked
from tests.support.samples import CORRECT_SOURCES


@pytest.mark.parametrize("store_history", [True, False])
def test_check_grades_the_latest_valid_definitions(tmp_path, store_history):
    cells = [
        "import numpy as np, grader",
        "def sigmoid(z): return z",
        CORRECT_SOURCES["sigmoid"],
        CORRECT_SOURCES["predict"],
        "def predict(:",
        "print('score', grader.check('ex2').score)",
    ]
    driver_source = f"""
from IPython import InteractiveShell
for cell in {cells!r}:
    InteractiveShell.instance().run_cell(cell, store_history={store_history})
"""
    environment = {**os.environ, "IPYTHONDIR": str(tmp_path)}

    stdout = run_checked(sys.executable, "-c", driver_source, cwd=tmp_path, env=environment)

    assert "Nice work!" in stdout
    assert "score 10" in stdout.splitlines()

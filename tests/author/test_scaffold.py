"""The exercise that `grader new` creates."""

import json

from tests.support.samples import write_files


def test_new_exercise_verifies_and_grades_without_edits(tmp_path, run_grader, run_submit_script):
    assert run_grader("new", "lab1", "--course", "mine").returncode == 0
    assert run_grader("new", "LAB1", "--course", "mine").returncode == 2
    assert run_grader("verify", "--course", "mine").stdout.startswith("lab1: ok\n")
    run_grader("init", "work", "--course", "mine")
    write_files(tmp_path / "work/solutions/lab1", {"rowMeans.py": "def rowMeans(X): return X.sum(1) / X.shape[1]"})
    assert json.loads(run_submit_script(tmp_path / "work", "1", "--json").stdout)["score"] == 100

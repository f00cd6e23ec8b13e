"""The workspace that `grader init` writes."""

import subprocess
import sys

from tests.support.packaging import create_workspace
from tests.support.samples import write_files


def test_init_and_stubs_do_not_overwrite_an_edited_file(tmp_path, run_grader):
    assert run_grader("init", "workspace").returncode == 0
    workspace = write_files(tmp_path / "workspace", {"solutions/ex2/sigmoid.py": "edited"})

    assert "Wrote 0 files" in run_grader("init", workspace).stdout
    assert "sigmoid.py has been edited" in run_grader("stubs", workspace / "solutions", "ex2").stdout
    assert (workspace / "solutions/ex2/sigmoid.py").read_text() == "edited"


def test_stub_with_local_imports_runs_as_a_script(tmp_path, course):
    workspace = create_workspace(tmp_path, course)

    assert subprocess.run([sys.executable, workspace / "solutions/ex4/nnCostFunction.py"]).returncode == 0


def test_submit_script_falls_back_to_the_python_that_created_it(tmp_path, course):
    workspace = create_workspace(tmp_path, course)

    # With -S and -E, this interpreter cannot import the package.
    result = subprocess.run([sys.executable, "-S", "-E", "submit.py"], cwd=workspace, capture_output=True, text=True)

    assert result.returncode == 0
    assert "Next: write" in result.stdout

"""`python submit.py --demo`."""

from tests.support.packaging import create_workspace
from tests.support.samples import build_function_files, build_predict_source, write_files


def test_demo_reports_a_not_implemented_error_from_a_library(tmp_path, course, run_submit_script):
    workspace = create_workspace(tmp_path, course)
    source = "import scipy.sparse\ndef costFunction(theta, X, y):\n    return scipy.sparse.csr_array(X) + 1\n"
    write_files(workspace / "solutions/ex2", build_function_files(costFunction=source))

    result = run_submit_script(workspace, "ex2", "--demo", env={"MPLBACKEND": "Agg"})

    assert "costFunction raised NotImplementedError" in result.stdout


def test_demo_saves_figures_without_a_display_and_stops_at_a_missing_function(tmp_path, course, run_submit_script):
    workspace = create_workspace(tmp_path, course)
    write_files(workspace / "solutions/ex2", build_function_files(costFunctionReg=""))

    result = run_submit_script(workspace, "ex2", "--demo", env={"MPLBACKEND": "Agg"})

    assert result.returncode == 0
    assert "costFunctionReg is not written yet" in result.stdout
    assert list((workspace / "figures/ex2").glob("*.png"))


def test_demo_reports_the_location_of_an_exception(tmp_path, run_grader):
    write_files(tmp_path / "solutions/ex2", build_function_files(predict=build_predict_source("1 / 0")))

    result = run_grader("submit", "ex2", "--demo", "--out", "figures")

    assert result.returncode == 0
    assert "predict raised ZeroDivisionError: division by zero at predict.py, line 3" in result.stdout

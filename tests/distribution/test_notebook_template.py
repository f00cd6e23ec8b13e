"""The starter notebooks."""

import json
import subprocess
import sys

import nbformat
import pytest

from grader.course.catalog import Course
from grader.distribution.workspace_template import generate_workspace_files
from grader.engine.submission.attempted_functions import explain_missing_attempt
from grader.engine.submission.collector import Submission
from grader.engine.submission.notebook import extract_notebook_code
from grader.learner.progress import get_file_to_edit
from tests.support.packaging import find_pyenv_python
from tests.support.samples import write_files


@pytest.fixture(scope="module")
def kit_files(course):
    return generate_workspace_files(course.exercises, is_kit=True, server_url="https://a.example", has_notebooks=True)


def read_notebook(files, name):
    return nbformat.reads(files[f"solutions/{name}/{name}.ipynb"].decode(), as_version=4)


def list_code_cells(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def test_each_notebook_is_valid_has_a_check_after_each_stub_and_is_no_attempt(kit_files, course):
    for exercise in course.exercises:
        notebook = read_notebook(kit_files, exercise.name)
        nbformat.validate(notebook)
        cells = list_code_cells(notebook)
        for name in exercise.function_names:
            stub = cells[cells.index(f'grader.check("{exercise.name}", function="{name}")') - 1]
            assert f"def {name}(" in stub or f"class {name}" in stub
            assert kit_files[f"solutions/{exercise.name}/{name}.py"].decode().rstrip().endswith(stub)
        assert "](figures/" not in notebook.cells[0].source
        submission = Submission({"a.ipynb": extract_notebook_code(nbformat.writes(notebook))})
        assert explain_missing_attempt(submission, exercise), exercise.name


@pytest.mark.parametrize(("body", "status"), [("1 / (1 + np.exp(-z))", "passed"), ("1 / (1 + np.exp(z))", "wrong")])
def test_edited_notebook_is_preferred_to_the_untouched_stub(kit_files, grade_source, body, status):
    notebook_text = kit_files["solutions/ex2/ex2.ipynb"].decode()
    files = {
        "sigmoid.py": kit_files["solutions/ex2/sigmoid.py"].decode(),
        "ex2.ipynb": extract_notebook_code(notebook_text.replace("raise NotImplementedError", f"return {body}", 1)),
    }
    files["costFunction.py"] = kit_files["solutions/ex2/costFunction.py"].decode()

    report = grade_source("ex2", files)

    assert (report.parts[0].status, report.parts[0].file, report.notes) == (status, "ex2.ipynb", [])
    assert get_file_to_edit(report, report.parts[1]) == "ex2.ipynb"


@pytest.mark.parametrize("python_version", ["3.12", None], ids=["older-python", "no-grader"])
def test_notebook_that_cannot_use_the_grader_says_to_upload_it(kit_files, tmp_path, python_version):
    python_path = find_pyenv_python(python_version) if python_version else sys.executable
    if python_path is None:
        pytest.skip(f"pyenv has no Python {python_version}")
    setup_cell, _, _, check_cell, *_ = list_code_cells(read_notebook(kit_files, "ex2"))
    script = f"{setup_cell}\n{check_cell}\ngrader.submit('ex2')"

    output = subprocess.check_output([python_path, "-I", "-S", "-c", script], cwd=tmp_path, text=True)

    assert output.count("upload it on the class page, at https://a.example.") == 3


def test_init_writes_a_notebook_with_a_class_for_a_private_course(run_grader, tmp_path):
    reference = (
        'class Counter:\n    """Counts."""\n\n    def add(self, x):\n        """Add 1."""\n        return x + 1\n'
    )
    parts = (
        "from grader.course.authoring import Case, Part\nfrom .drivers import run\nTITLE = 'Lab'\n"
        "PARTS = [Part(1, 'Add', 100, 'Counter', lambda rng: [Case(rng.normal())], returns='y', driver=run)]"
    )
    drivers = "def run(solution, x):\n    return solution.Counter().add(x)"
    write_files(tmp_path / "course/lab", {"reference.py": reference, "parts.py": parts, "drivers.py": drivers})
    assert Course(tmp_path / "course").exercise_names == ("lab",)

    assert run_grader("init", "work", "--notebooks", "--course", "course").returncode == 0

    path = tmp_path / "work/solutions/lab/lab.ipynb"
    assert f"course={str(tmp_path / 'course')!a}" in list_code_cells(nbformat.read(path, as_version=4))[-1]
    path.write_text(path.read_text().replace("raise NotImplementedError", "return 1 + x"))
    result = run_grader("submit", "lab", "--json", "--course", "../course", cwd=tmp_path / "work")
    assert json.loads(result.stdout)["score"] == 100

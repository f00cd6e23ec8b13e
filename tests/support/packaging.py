"""Helpers for tests of workspaces, class kits and Gradescope autograders."""

import ast
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from grader.distribution.bundle import write_missing_files
from grader.distribution.workspace_template import generate_workspace_files
from tests.support.samples import (
    CORRECT_SOURCES,
    build_function_files,
    build_module_source,
    build_notebook,
    build_predict_source,
    write_files,
)

# A `costFunctionReg` with the mistake "intercept-penalised", which costs 15 points.
PENALIZED_INTERCEPT_SOURCE = CORRECT_SOURCES["costFunctionReg"].replace("rest @ rest", "theta @ theta")
# Student id -> (files, expected score on ex2).
SAMPLE_SUBMISSIONS = {
    "correct": (build_function_files(), 100),
    "intercept": (build_function_files(costFunctionReg=PENALIZED_INTERCEPT_SOURCE), 85),
    "crash": (build_function_files(predict=build_predict_source("import os; os.abort()")), 95),
    "notebook": ({"Exercise2/exercise2.ipynb": build_notebook("%matplotlib inline", build_module_source())}, 100),
    "empty": ({"notes.txt": ""}, 0),
}
_IMPORT_MODULES_SCRIPT = """
import importlib, importlib.util, sys
assert importlib.util.find_spec("grader") is None, "another copy of the package is installed"
sys.path.insert(0, sys.argv[1])
for module_name in sys.argv[2:]:
    importlib.import_module(module_name)
"""


def create_workspace(directory, course):
    """Write the files of `grader init` to `directory`, and return it."""
    write_missing_files(generate_workspace_files(course.exercises), directory)
    return directory


def run_checked(*command, **run_options):
    """Run `command`, assert that it succeeds, and return its standard output."""
    result = subprocess.run(command, capture_output=True, text=True, timeout=900, **run_options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def find_pyenv_python(version):
    """Return the path of pyenv's interpreter for a `version` such as "3.10", or None."""
    pyenv_directory = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    return min(pyenv_directory.glob(f"versions/{version}.*/bin/python3"), default=None)


def assert_package_is_self_contained(python_path, root_directory):
    """Assert that `python_path` imports each module in `root_directory`/grader, and that none is left out."""
    module_paths = list((root_directory / "grader").rglob("*.py"))
    module_names = {
        ".".join(path.relative_to(root_directory).with_suffix("").parts).removesuffix(".__init__")
        for path in module_paths
    }
    assert {"grader.bootstrap", "grader.engine.worker.main", "grader.learner.client"} <= module_names
    run_checked(python_path, "-I", "-c", _IMPORT_MODULES_SCRIPT, root_directory, *sorted(module_names))

    # Importing a module does not execute its lazy or function-level imports.
    imported_names = {
        node.module
        for path in module_paths
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("grader.")
    }
    assert imported_names - module_names == set()


class Autograder:
    """An autograder zip, extracted in Gradescope's directory layout."""

    def __init__(self, zip_path, root_directory):
        self.root_directory = root_directory
        self.source_directory = root_directory / "source"
        shutil.unpack_archive(zip_path, self.source_directory)
        shutil.copy(self.source_directory / "run_autograder", root_directory)

    def link_current_environment(self):
        """Use the tests' own virtual environment, instead of running `setup.sh`."""
        (self.root_directory / "venv").symlink_to(sys.prefix)

    def grade_files(self, files, search_path=os.defpath):
        """Run `run_autograder` on `files`, with `search_path` as PATH, and return the parsed `results.json`."""
        submission_directory = self.root_directory / "submission"
        shutil.rmtree(submission_directory, ignore_errors=True)
        submission_directory.mkdir()
        write_files(submission_directory, files)
        subprocess.run(["bash", "run_autograder"], cwd=self.root_directory, env={"PATH": search_path}, timeout=240)
        return json.loads((self.root_directory / "results/results.json").read_text())

"""The entry points: on unsupported Pythons, without third-party libraries, and beside a student's modules."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from grader import bootstrap
from grader.common.paths import PACKAGE_DIRECTORY
from tests.support.packaging import create_workspace, find_pyenv_python, run_checked
from tests.support.programs import run_python
from tests.support.samples import build_function_files, write_files

CHECKOUT_DIRECTORY = PACKAGE_DIRECTORY.parent


@pytest.mark.parametrize("python_version", ["3.8", "3.12"])
@pytest.mark.parametrize(
    "arguments",
    [["submit.py", "ex2"], ["-m", "grader", "--help"], ["-c", "import grader; grader.check('ex2')"]],
    ids=["script", "module", "check"],
)
def test_unsupported_python_gets_version_message(python_version, arguments):
    python_path = find_pyenv_python(python_version)
    if python_path is None:
        pytest.skip(f"pyenv has no Python {python_version}")

    result = subprocess.run([python_path, "-B", *arguments], cwd=CHECKOUT_DIRECTORY, capture_output=True, text=True)

    assert (result.returncode, result.stderr) == (1, "This needs Python 3.15 or later.\n")


def test_missing_libraries_are_detected_with_only_the_standard_library(tmp_path):
    write_files(tmp_path, {"class.json": "{}"})
    code = f"from grader import bootstrap; print(*bootstrap._find_missing_modules({str(tmp_path)!r}))"

    stdout = run_checked(sys.executable, "-S", "-E", "-c", code, cwd=CHECKOUT_DIRECTORY)

    assert stdout.split() == ["numpy", "scipy", "click", "requests"]


def test_first_run_installs_only_what_it_needs_and_shows_its_steps(tmp_path, offline_kit_directory):
    kit_directory = shutil.copytree(offline_kit_directory, tmp_path / "kit")
    write_files(kit_directory / "solutions/ex2", build_function_files())
    run_checked(sys.executable, "-m", "venv", tmp_path / "empty")

    result = run_python("submit.py", "ex2", cwd=kit_directory, python_path=tmp_path / "empty/bin/python")

    assert "100 / 100" in result.stdout
    assert "[2/3] Installing numpy, scipy, click" in result.stderr
    [site_directory] = kit_directory.glob(".venv/lib/*/site-packages")
    assert list(site_directory.glob("scipy/optimize/__pycache__/_minimize.*"))
    assert not (site_directory / "matplotlib").exists()


def test_ctrl_c_of_watch_mode_under_the_windows_restart_prints_no_traceback(tmp_path, course):
    """Windows has no exec, so the first process waits for the second, and Ctrl-C reaches both."""
    workspace = create_workspace(tmp_path, course)
    python_name = "Scripts\\python.exe"
    write_files(workspace / ".venv", {".ready": "", python_name: f'#!/bin/sh\nexec "{sys.executable}" "$@"'})
    (workspace / ".venv" / python_name).chmod(0o700)
    code = (
        "import os, signal, sys, types; from grader import bootstrap\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "bootstrap.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'})\n"
        "bootstrap.submit(sys.argv.pop(1))"
    )
    command = [sys.executable, "-S", "-c", code, workspace / "submit.py", "ex2", "--watch"]
    with subprocess.Popen(
        command, cwd=CHECKOUT_DIRECTORY, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, process_group=0
    ) as process:
        assert any("Ctrl-C" in line for line in process.stdout)
        os.killpg(process.pid, signal.SIGINT)
        output, _ = process.communicate(timeout=30)

    assert (process.returncode, output.strip()) == (0, "")


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_student_files_do_not_shadow_the_standard_library(tmp_path, course, run_submit_script, start_method):
    workspace = create_workspace(tmp_path, course)
    write_files(workspace / "solutions/ex2", build_function_files())
    shadowing_paths = ["random.py", "json.py", "typing.py", "pathlib.py", "subprocess.py", "solutions/ex2/json.py"]
    write_files(workspace, dict.fromkeys(shadowing_paths, "raise SystemExit(9)"))

    result = run_submit_script(workspace, "ex2", env={"GRADER_START": start_method})

    assert result.returncode == 0
    assert "100 / 100" in result.stdout
    assert os.path.join("solutions", "ex2") in result.stdout


@pytest.mark.parametrize(("minimum_version", "expected"), [("2.0", []), ("99.0", ["numpy"])])
def test_updated_requirements_find_a_library_that_is_too_old(tmp_path, minimum_version, expected):
    write_files(tmp_path, {"requirements.txt": "mine", "updates/requirements.txt": f"numpy>={minimum_version}\n"})
    assert bootstrap._find_outdated_modules(str(tmp_path)) == []

    write_files(tmp_path, {bootstrap.REQUIREMENTS_MARKER_PATH: ""})

    assert bootstrap._find_outdated_modules(str(tmp_path)) == expected

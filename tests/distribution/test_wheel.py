"""The package as an installed wheel, without its source checkout."""

import json
import shutil
import site
import sys
import zipfile

import pytest

from grader.common.paths import PACKAGE_DIRECTORY
from grader.distribution.gradescope import generate_autograder_files
from tests.support.packaging import run_checked
from tests.support.programs import requires_sandbox
from tests.support.samples import build_function_files, build_module_source, build_predict_source, write_files

pytestmark = requires_sandbox


@pytest.fixture(scope="module")
def wheel_path(tmp_path_factory):
    source_directory, output_directory = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("dist")
    for directory_name in ("grader", "exercises", "data"):
        shutil.copytree(PACKAGE_DIRECTORY.parent / directory_name, source_directory / directory_name)
    for filename in ("setup.cfg", "pyproject.toml", "README.md"):
        shutil.copy(PACKAGE_DIRECTORY.parent / filename, source_directory)
    build_options = ["--wheel", "--no-isolation", "--outdir", output_directory]
    run_checked(sys.executable, "-m", "build", *build_options, source_directory, cwd=output_directory)
    shutil.rmtree(source_directory)
    [wheel_path] = output_directory.glob("*.whl")
    return wheel_path


@pytest.fixture(scope="module")
def venv_directory(tmp_path_factory, wheel_path):
    """A virtual environment that has the wheel installed, and shares the tests' third-party libraries."""
    venv_directory = tmp_path_factory.mktemp("venv")
    run_checked(sys.executable, "-m", "venv", "--without-pip", venv_directory)
    run_checked(sys.executable, "-m", "uv", "pip", "install", "--no-deps", "--python", venv_directory, wheel_path)
    [site_packages_directory] = venv_directory.glob("lib/*/site-packages")
    (site_packages_directory / "libraries.pth").write_text(site.getsitepackages()[0])
    return venv_directory


def test_wheel_contains_one_top_level_package_and_no_bytecode(wheel_path):
    with zipfile.ZipFile(wheel_path) as archive:
        member_names = archive.namelist()

    assert {name.partition("/")[0] for name in member_names if ".dist-info" not in name} == {"grader"}
    assert [name for name in member_names if name.endswith(".pyc")] == []


def test_installed_package_creates_a_working_workspace(venv_directory, tmp_path, run_submit_script):
    run_checked(venv_directory / "bin/grader", "init", ".", cwd=tmp_path)
    write_files(tmp_path / "solutions/ex2", build_function_files())
    python_path = venv_directory / "bin/python"

    assert "100 / 100" in run_submit_script(tmp_path, "ex2", python_path=python_path).stdout
    assert "Saved" in run_submit_script(tmp_path, "ex2", "--demo", "--out", "figures", python_path=python_path).stdout
    assert "numpy>=" in (tmp_path / "requirements.txt").read_text()


def test_installed_package_builds_the_same_autograder_as_a_checkout(venv_directory, tmp_path, course):
    run_checked(venv_directory / "bin/grader", "gradescope", "ex2", "-o", "autograder.zip", cwd=tmp_path)

    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        actual_files = {name: archive.read(name) for name in archive.namelist()}
    assert actual_files == generate_autograder_files(course.find_exercise("ex2"))


def test_sandbox_hides_the_installed_references(venv_directory, tmp_path):
    [reference_path] = venv_directory.glob("lib/*/site-packages/grader/exercises/ex2/reference.py")
    reading_source = build_module_source(predict=build_predict_source(f"open({str(reference_path)!r})"))
    write_files(tmp_path / "class", {"a/ex2.py": reading_source, "b/ex2.py": build_module_source()})

    stdout = run_checked(venv_directory / "bin/grader", "grade", "ex2", "class", "--json", cwd=tmp_path)

    reading_report, correct_report = map(json.loads, stdout.splitlines())
    assert "PermissionError" in reading_report["parts"][3]["feedback"]
    assert correct_report["score"] == 100

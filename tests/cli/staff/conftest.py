"""Fixtures for tests of the staff commands."""

import shutil
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from grader.cli import Commands
from tests.support.gradebook import CANVAS_EXPORT, SIGMOID_SOURCE
from tests.support.staff import staff_fixture  # noqa: F401


@pytest.fixture
def invoke_command(tmp_path, monkeypatch):
    """Run `grader ...` in this process and in `tmp_path`. Commands that grade need a process of their own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GRADER_DB", raising=False)

    def invoke_command(*arguments):
        result = CliRunner().invoke(Commands(), list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    return invoke_command


@pytest.fixture(scope="session")
def graded_download(course, tmp_path_factory):
    """The `directory` and process `result` of grading a Canvas download with no roster."""
    directory = tmp_path_factory.mktemp("graded")
    reference_source = course.find_exercise("ex2").read_source("reference")
    with zipfile.ZipFile(directory / "submissions.zip", "w") as archive:
        archive.writestr("exampleada_101_1_ex2.py", reference_source)
        archive.writestr("11_LATE_102_2_sigmoid-1.py", SIGMOID_SOURCE)
        archive.writestr("brokendi_104_3_ex2.zip", "not a zip")
        archive.writestr("strangered_105_4_ex2.py", reference_source)
        archive.writestr("readme.txt", "hello")
    command = [sys.executable, "-m", "grader", "grade", "ex2", "submissions.zip", "--json", "--junit", "junit.xml"]
    result = subprocess.run(command, cwd=directory, capture_output=True, text=True)
    return SimpleNamespace(directory=directory, result=result)


@pytest.fixture
def graded_class(graded_download, invoke_command, tmp_path):
    """Copy `graded_download` into `tmp_path`, and import CANVAS_EXPORT as the roster from canvas.csv."""
    shutil.copytree(graded_download.directory, tmp_path, dirs_exist_ok=True)
    (tmp_path / "canvas.csv").write_text(CANVAS_EXPORT, encoding="utf-8")
    assert "strangered_105" in invoke_command("roster", "import", "canvas.csv").stderr

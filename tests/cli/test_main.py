"""The options of the `grader` command itself."""

import sys

import grader
from grader.cli import COMMANDS
from tests.support.packaging import run_checked


def test_version_option_prints_package_version(run_grader):
    result = run_grader("--version")

    assert (result.returncode, result.stdout) == (0, f"grader {grader.__version__}\n")


def test_help_lists_every_command_without_importing_any(tmp_path):
    code = """
import atexit, sys
from grader.cli import main
atexit.register(lambda: print([name for name in sys.modules if name.startswith(("grader.cli.", "numpy"))]))
main(["--help"])
"""
    *help_lines, imported_modules = run_checked(sys.executable, "-c", code, cwd=tmp_path).splitlines()

    command_lines = help_lines[help_lines.index("Commands:") + 1 :]
    assert [line.split()[0] for line in command_lines if not line.startswith("   ")] == list(COMMANDS)
    assert imported_modules == "[]"

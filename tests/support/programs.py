"""Helpers for tests that run other programs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

requires_sandbox = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")
requires_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root on Linux")


def require_program(description, *candidates):
    """Return the path of the first installed program in `candidates`. If none is, skip the test, or fail it in CI."""
    for candidate in candidates:
        if path := shutil.which(candidate):
            return Path(path)
    if os.environ.get("CI") == "true":
        pytest.fail(f"{description} is required when CI=true")
    pytest.skip(f"{description} is not installed")


def run_python(*arguments, cwd, env=None, input="", python_path=sys.executable):
    """Run Python with the variables in `env`, and without this process's GRADER_* and PYTHON* variables."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("GRADER_", "PYTHON"))}
    environment |= {name: str(value) for name, value in (env or {}).items()}
    command = [python_path, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=environment, input=input, capture_output=True, text=True, timeout=240)

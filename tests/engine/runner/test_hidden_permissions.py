"""Permissions that are removed to hide a path are always restored."""

import stat
import subprocess
import sys
from contextlib import ExitStack

import pytest

pytest.importorskip("fcntl")

from grader.engine.runner import hidden_permissions
from grader.engine.runner.hidden_permissions import remove_world_permissions
from grader.errors import InternalError

KILLED_PROCESS_SCRIPT = """
import os, pathlib, sys
from grader.engine.runner import hidden_permissions
hidden_permissions.RECORD_DIRECTORY = pathlib.Path(sys.argv[1])
with hidden_permissions.remove_world_permissions(sys.argv[2:]):
    os._exit(0)
"""


@pytest.fixture
def download_path(tmp_path, monkeypatch):
    monkeypatch.setattr(hidden_permissions, "RECORD_DIRECTORY", tmp_path / "records")
    path = tmp_path / "download"
    path.mkdir()
    path.chmod(0o755)
    return path


def get_mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_last_holder_restores_the_mode_even_after_an_interrupt(download_path, caplog):
    with ExitStack() as second_holder:
        with pytest.raises(KeyboardInterrupt), remove_world_permissions([str(download_path)]):
            second_holder.enter_context(remove_world_permissions([str(download_path)]))
            raise KeyboardInterrupt
        assert get_mode(download_path) == 0o750
    assert get_mode(download_path) == 0o755
    assert caplog.text.count(str(download_path)) == 1


def test_next_run_restores_the_mode_after_a_killed_process(download_path):
    arguments = [hidden_permissions.RECORD_DIRECTORY, download_path]
    subprocess.run([sys.executable, "-c", KILLED_PROCESS_SCRIPT, *arguments], check=True)
    assert get_mode(download_path) == 0o750
    with remove_world_permissions([]):
        pass
    assert get_mode(download_path) == 0o755


def test_record_directory_that_others_can_write_is_refused(download_path):
    hidden_permissions.RECORD_DIRECTORY.mkdir()
    hidden_permissions.RECORD_DIRECTORY.chmod(0o777)
    with pytest.raises(InternalError, match="another user"), remove_world_permissions([str(download_path)]):
        pass
    assert get_mode(download_path) == 0o755

"""Atomic replacement of a file."""

import os
import stat
from pathlib import Path

import pytest

from grader.common.atomic_write import open_atomically, write_atomically
from tests.support.samples import write_files

requires_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX file modes, symlinks and devices")


@pytest.fixture
def existing_path(tmp_path):
    return write_files(tmp_path, {"grades.csv": "old"}) / "grades.csv"


def test_text_replaces_the_file_as_utf8(existing_path):
    write_atomically(existing_path, "Zo\xeb\n")
    assert existing_path.read_bytes() == b"Zo\xc3\xab\n"
    assert list(existing_path.parent.iterdir()) == [existing_path]


@pytest.mark.parametrize("exception_type", [OSError, KeyboardInterrupt])
def test_failure_keeps_old_contents_and_leaves_no_temporary_file(existing_path, exception_type):
    with pytest.raises(exception_type), open_atomically(existing_path) as file:
        file.write(b"partial")
        file.flush()
        raise exception_type
    assert existing_path.read_text() == "old"
    assert list(existing_path.parent.iterdir()) == [existing_path]


def test_error_names_the_target_path(tmp_path):
    path = tmp_path / "missing" / "grades.csv"
    with pytest.raises(FileNotFoundError) as raised:
        write_atomically(path, "new")
    assert raised.value.filename == str(path)


@requires_posix
def test_existing_file_keeps_its_mode(existing_path):
    existing_path.chmod(0o640)
    write_atomically(existing_path, "new")
    assert (existing_path.read_text(), stat.S_IMODE(existing_path.stat().st_mode)) == ("new", 0o640)


@requires_posix
def test_new_file_gets_the_requested_mode(tmp_path):
    write_atomically(tmp_path / "token", "secret", mode=0o600)
    assert stat.S_IMODE((tmp_path / "token").stat().st_mode) == 0o600


@requires_posix
def test_symlink_is_kept_and_its_target_is_replaced(existing_path):
    link_path = existing_path.with_name("link.csv")
    link_path.symlink_to(existing_path.name)
    write_atomically(link_path, "new")
    assert link_path.is_symlink()
    assert existing_path.read_text() == "new"


@requires_posix
def test_device_is_written_directly():
    with open_atomically(Path(os.devnull)) as file:
        # Asserted inside the block, so that a regression cannot replace the device with a regular file.
        assert stat.S_ISCHR(os.fstat(file.fileno()).st_mode)
        assert file.write(b"new") == 3

"""Temporary removal of the permissions for "others", which hides paths from workers where there is no Landlock.

Each hidden path has a record of the removed bits. Every process that needs the path hidden holds a shared lock on the
record, and whichever finds a record unlocked restores the path. That includes the records of a killed process.
"""

import fcntl
import hashlib
import json
import logging
import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from grader.common.escaping import escape_to_single_line
from grader.errors import InternalError

# Not under TMPDIR, because all processes must agree on it. It also outlasts a reboot.
RECORD_DIRECTORY = Path("/var/tmp/grader-permissions")
_SHARED_DIRECTORIES = ("/", "/home", "/usr", "/var", "/opt", "/srv")


@contextmanager
def remove_world_permissions(hidden_paths: list[str]) -> Iterator[None]:
    """Hide `hidden_paths` from other user ids, until the last process that hides them leaves this context."""
    with ExitStack() as stack:
        stack.callback(_restore_unlocked_records)
        with _lock_record_directory():
            changed_paths = []
            for path in filter(_can_hide, map(os.path.realpath, hidden_paths)):
                record_path = RECORD_DIRECTORY / hashlib.sha256(os.fsencode(path)).hexdigest()
                record_file = stack.enter_context(record_path.open("a"))
                fcntl.flock(record_file, fcntl.LOCK_SH)
                if _hide_path(path, record_file):
                    changed_paths.append(path)
        if changed_paths:
            logging.getLogger(__name__).warning(
                'This kernel has no Landlock, so until grading ends "others" have no permissions on: %s',
                escape_to_single_line(", ".join(changed_paths)),
            )
        yield


def _can_hide(path: str) -> bool:
    """A directory that the whole system uses stays readable, so the sandbox probe will fail."""
    return os.path.exists(path) and not os.stat(path).st_mode & stat.S_ISVTX and path not in _SHARED_DIRECTORIES


def _hide_path(path: str, record_file: TextIO) -> bool:
    """Return whether the mode of `path` had to change."""
    status = os.stat(path)
    if removed_bits := status.st_mode & stat.S_IRWXO:
        record_file.truncate(0)
        json.dump({"path": path, "inode": status.st_ino, "removed_bits": removed_bits}, record_file)
        record_file.flush()
        os.chmod(path, stat.S_IMODE(status.st_mode) & ~stat.S_IRWXO)
    return bool(removed_bits)


def _restore_unlocked_records() -> None:
    with _lock_record_directory():
        for record_path in RECORD_DIRECTORY.iterdir():
            with record_path.open() as record_file:
                try:
                    fcntl.flock(record_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    continue
                # The record is empty if nothing was removed, and the path may be gone or read-only.
                with suppress(json.JSONDecodeError, OSError):
                    _restore_path(**json.load(record_file))
            record_path.unlink()


def _restore_path(path: str, inode: int, removed_bits: int) -> None:
    status = os.lstat(path)
    if status.st_ino == inode and not stat.S_ISLNK(status.st_mode):
        os.chmod(path, stat.S_IMODE(status.st_mode) | removed_bits)


@contextmanager
def _lock_record_directory() -> Iterator[None]:
    RECORD_DIRECTORY.mkdir(0o700, parents=True, exist_ok=True)
    descriptor = os.open(RECORD_DIRECTORY, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        status = os.fstat(descriptor)
        if status.st_uid != os.geteuid() or status.st_mode & (stat.S_IRWXG | stat.S_IRWXO):
            raise InternalError(f"another user can access {RECORD_DIRECTORY}, so it must be deleted")
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)

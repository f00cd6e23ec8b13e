"""Replacement of a file in one step, so that a failed or interrupted write leaves the previous contents."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def open_atomically(path: Path, *, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Yield a temporary file that replaces `path` if the block succeeds.

    An existing file keeps its permissions, and a new file gets `mode` less the umask.
    """
    if path.exists() and not path.is_file():  # A device or a pipe, such as /dev/stdout, cannot be replaced.
        with path.open("wb") as file:
            yield file
        return
    target = path.resolve()
    temporary_path = target.with_name(f".grader-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary_path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if target.exists():
                temporary_path.chmod(stat.S_IMODE(target.stat().st_mode))
            yield file
        temporary_path.replace(target)
    except OSError as error:
        if error.filename in (None, str(temporary_path)):
            error.filename = str(path)
        raise
    finally:
        temporary_path.unlink(missing_ok=True)


def write_atomically(path: Path, contents: bytes | str, *, mode: int = 0o666) -> None:
    """Replace `path` with `contents`. Text is encoded as UTF-8."""
    with open_atomically(path, mode=mode) as file:
        file.write(contents.encode() if isinstance(contents, str) else contents)

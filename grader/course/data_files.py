"""An exercise's `files/` directory: public data that graded code, references and generators read by relative path."""

import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from pathlib import Path
lazy import shutil
lazy import tempfile
lazy import weakref

from grader.errors import GraderError

DATA_DIRECTORY_NAME = "files"
# The files are copied for each submission, and count towards its disk quota.
_MAX_TOTAL_BYTES = 16 << 20
_MAX_FILE_COUNT = 200
_NON_PRIVATE_DIRECTORIES = (DATA_DIRECTORY_NAME, "figures", "__pycache__")

_working_directory_lock = threading.RLock()


def list_data_paths(exercise_directory: Path) -> list[Path]:
    """Hidden files, such as .DS_Store, are left out."""
    directory = exercise_directory / DATA_DIRECTORY_NAME
    if not directory.is_dir():
        return []
    paths = [
        path
        for path in sorted(directory.rglob("*"))
        if path.is_file()
        and not any(name.startswith((".", "__pycache__")) for name in path.relative_to(directory).parts)
    ]
    total_bytes = sum(path.stat().st_size for path in paths)
    if len(paths) > _MAX_FILE_COUNT or total_bytes > _MAX_TOTAL_BYTES:
        raise GraderError(
            f"{directory} has {len(paths):,} files of {total_bytes / 2**20:.1f} MB in total. The limits are "
            f"{_MAX_FILE_COUNT} files and {_MAX_TOTAL_BYTES >> 20} MB. Use a sample, or a format such as .npz."
        )
    return paths


def list_private_data_paths(exercise_directory: Path, source: bytes) -> list[Path]:
    """Return the exercise's other data files whose names occur in `source`, which may therefore open them."""
    paths = []
    for directory, subdirectory_names, filenames in exercise_directory.walk():
        subdirectory_names[:] = [n for n in subdirectory_names if n not in _NON_PRIVATE_DIRECTORIES and n[0] != "."]
        paths += [directory / n for n in filenames if not n.endswith((".py", ".md")) and os.fsencode(n) in source]
    return sorted(paths)


def write_data_files(data_files: Mapping[str, bytes], output_directory: str) -> None:
    """Make each file readable both as `train.csv` and as `files/train.csv`, by any user."""
    for relative_path, contents in data_files.items():
        for path in (Path(relative_path), Path(DATA_DIRECTORY_NAME, relative_path)):
            for parent in reversed(path.parents[:-1]):
                Path(output_directory, parent).mkdir(exist_ok=True)
                Path(output_directory, parent).chmod(0o755)
            Path(output_directory, path).write_bytes(contents)
            Path(output_directory, path).chmod(0o644)


class DataDirectory:
    """A temporary copy of one version of the files, so that a later edit cannot change the expected outputs."""

    def __init__(self, data_files: Mapping[str, bytes]) -> None:
        self._path = tempfile.mkdtemp(prefix="grader-data-")
        weakref.finalize(self, shutil.rmtree, self._path, ignore_errors=True)
        write_data_files(data_files, self._path)

    @contextmanager
    def enter(self) -> Iterator[None]:
        with _working_directory_lock, chdir(self._path):
            yield

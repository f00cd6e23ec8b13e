"""The check that precedes the work of every option that writes a file.

An existing file is replaced only if its contents show that it is an earlier output of the same kind. That protects
rosters, solutions, other gradebooks and unrelated files, none of which the command has been told about.
"""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from grader.errors import GraderError

_HEADER_BYTES = 4096
_SQLITE_SIGNATURE = b"SQLite format 3\0"
_SQLITE_SIDECAR_SUFFIXES = ("-wal", "-shm", "-journal")
_SOURCE_SUFFIXES = (".py", ".ipynb")


class OutputKind(NamedTuple):
    description: str  # Such as "a JUnit report".
    is_earlier_output: Callable[[Path], bool]


def read_header(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEADER_BYTES)


JUNIT_REPORT = OutputKind(
    "a JUnit report", lambda path: read_header(path).startswith(b'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites')
)


def validate_output_file(
    path: Path,
    kind: OutputKind,
    *,
    database_path: Path | None = None,
    input_paths: Iterable[Path] = (),
    creates_parents: bool = False,
) -> None:
    """Raise GraderError unless a file of `kind` can be written to `path` without loss.

    `database_path` is the SQLite gradebook, which may not exist yet. `input_paths` are files or directories.
    """
    if path.is_dir():
        raise GraderError(f"{path} is a directory. Specify a file name.")
    if path.exists() and not path.is_file():  # A device or a pipe, such as /dev/stdout.
        return
    _validate_not_gradebook(path, database_path)
    if any(_is_part_of_input(path, input_path) for input_path in input_paths):
        raise GraderError(f"{path} is an input of this command, and would be lost. Specify another path.")
    if _resolve_path(path).suffix.lower() in _SOURCE_SUFFIXES:
        raise GraderError(f"{path} has the name of a source file. Specify another path for {kind.description}.")
    if path.exists() and path.stat().st_size and not kind.is_earlier_output(path):
        raise GraderError(
            f"{path} exists and is not {kind.description} from the grader, so its contents would be lost. "
            "Specify another path, or delete the file."
        )
    _validate_writable(path, _resolve_path(path).parent, may_be_missing=creates_parents)


def validate_output_directory(path: Path, *, database_path: Path | None = None) -> None:
    """Raise GraderError unless files can be created in `path`, which need not exist. Each file needs its own check."""
    _validate_not_gradebook(path, database_path)
    _validate_writable(path, _resolve_path(path), may_be_missing=True)


def _validate_not_gradebook(path: Path, database_path: Path | None) -> None:
    target = _resolve_path(path)
    if database_path:
        for suffix in ("", *_SQLITE_SIDECAR_SUFFIXES):
            if _is_same_path(target, Path(f"{database_path}{suffix}")):
                raise GraderError(f"{path} is a file of the gradebook itself. Specify another path.")
    # A sidecar file exists only while its database is open, so it is recognized by its name.
    stem, hyphen, suffix = target.name.rpartition("-")
    main_path = target.parent / stem if hyphen + suffix.lower() in _SQLITE_SIDECAR_SUFFIXES else target
    if any(file.is_file() and read_header(file).startswith(_SQLITE_SIGNATURE) for file in (target, main_path)):
        raise GraderError(f"{path} is a file of a gradebook or another database. Specify another path.")


def _is_part_of_input(path: Path, input_path: Path) -> bool:
    if not (path.exists() and input_path.exists()):
        return False
    # The top level is exempt, so that `grade ex2 . --junit report.xml` can be repeated.
    return path.samefile(input_path) or any(map(input_path.samefile, _resolve_path(path).parent.parents))


def _is_same_path(first_path: Path, second_path: Path) -> bool:
    if first_path.exists() and second_path.exists():
        return first_path.samefile(second_path)
    return str(first_path).casefold() == str(second_path).casefold()  # The file system may ignore case.


def _validate_writable(path: Path, directory: Path, *, may_be_missing: bool) -> None:
    if may_be_missing:
        directory = next(filter(Path.exists, (directory, *directory.parents)), directory)
    if not directory.is_dir():
        problem = "is not a directory" if directory.exists() else "does not exist"
        raise GraderError(f"{path} cannot be written, because {directory} {problem}. Specify another path.")
    if not os.access(directory, os.W_OK):
        raise GraderError(f"{path} cannot be written, because {directory} is read-only. Specify another path.")


def _resolve_path(path: Path) -> Path:
    return Path(os.path.realpath(path))

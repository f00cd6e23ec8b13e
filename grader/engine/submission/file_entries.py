"""A uniform view of submitted files, whether they are on disk, in an archive or in an upload."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from grader.errors import GraderError

MAX_ENTRIES = 20_000
MAX_DEPTH = 30
_IGNORED_NAMES = {"__macosx", "__pycache__", "node_modules", "site-packages", "venv", "thumbs.db", "desktop.ini"}


class FileEntry(NamedTuple):
    path: str  # Relative, with forward slashes.
    size: int
    read: Callable[[], bytes]


class ReadError:
    """The `read` of an entry that must not be read. Calling it raises GraderError with `reason`."""

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def __call__(self) -> bytes:
        raise GraderError(self.reason)


LINK_ERROR = ReadError("it is a link or a special file; submit the file itself")


def is_ignored_name(name: str) -> bool:
    """Whether a file or directory with this name was created by a tool, not by the student."""
    return name.startswith(".") or name.lower() in _IGNORED_NAMES


def is_ignored_path(path: str) -> bool:
    return any(map(is_ignored_name, path.split("/")))


def list_files(root: str | os.PathLike[str], *, follow_links: bool = False) -> list[FileEntry]:
    """List one file, or a directory's files at any depth. Special files and unfollowed links get `LINK_ERROR`."""
    if not os.path.isdir(root):
        filename = os.path.basename(root)
        if not os.path.isfile(root) or (not follow_links and os.path.islink(root)):
            return [FileEntry(filename, 0, LINK_ERROR)]
        return [FileEntry(filename, os.path.getsize(root), partial(_read_file, os.fspath(root)))]
    entries = []
    for entry in _walk_directory(os.fspath(root), "", follow_links=follow_links):
        entries.append(entry)
        if len(entries) > MAX_ENTRIES:
            raise GraderError(f"{root} contains over {MAX_ENTRIES:,} files. Pass a directory with only the solutions.")
    return entries


def create_file_entry(directory_entry: os.DirEntry[str], path: str, *, follow_links: bool = False) -> FileEntry:
    if not directory_entry.is_file(follow_symlinks=follow_links):
        return FileEntry(path, 0, LINK_ERROR)
    return FileEntry(path, directory_entry.stat().st_size, partial(_read_file, directory_entry.path))


def _walk_directory(directory: str, path_prefix: str, *, follow_links: bool) -> Iterator[FileEntry]:
    if path_prefix.count("/") > MAX_DEPTH:
        raise GraderError(f"{directory} is over {MAX_DEPTH} directories deep. Move the files nearer the top.")
    with os.scandir(directory) as listing:
        children = sorted((child for child in listing if not is_ignored_name(child.name)), key=lambda child: child.name)
    if path_prefix and any(child.name == "pyvenv.cfg" for child in children):
        return
    for child in children:
        if child.is_dir(follow_symlinks=follow_links):
            yield from _walk_directory(child.path, f"{path_prefix}{child.name}/", follow_links=follow_links)
        else:
            yield create_file_entry(child, path_prefix + child.name, follow_links=follow_links)


def _read_file(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()

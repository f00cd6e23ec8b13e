"""A lazily listed tree that presents directories and zip archives in the same way."""

import os
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from grader.engine.submission.archive import (
    is_path_traversal,
    is_zip_filename,
    list_nested_zip_entries,
    list_zip_entries,
)
from grader.engine.submission.file_entries import FileEntry, ReadError, create_file_entry, list_files

PATH_TRAVERSAL_ERROR = ReadError("its path leads out of the zip")


class TreeNode(NamedTuple):
    name: str
    file: FileEntry | None  # None for a directory.
    list_entries: Callable[[], list[FileEntry]]  # A directory's files at any depth, or the file itself.
    list_children: Callable[[], list[TreeNode]] | None  # None unless the node is a directory or a zip archive.

    @property
    def is_container(self) -> bool:
        return self.list_children is not None

    @property
    def read_error(self) -> ReadError | None:
        return self.file.read if self.file and isinstance(self.file.read, ReadError) else None

    def list_entries_as(self, name: str) -> list[FileEntry]:
        """Return the entries with the paths that they would have if this node were called `name`.

        An empty `name` leaves the paths unchanged.
        """
        if not name:
            return self.list_entries()
        if self.file:
            return [FileEntry(name, self.file.size, self.file.read)]
        return [FileEntry(f"{name}/{entry.path}", entry.size, entry.read) for entry in self.list_entries()]


def create_root_node(path: str | os.PathLike[str]) -> TreeNode:
    """Return the node for `path`. It is the only symbolic link that is followed, because the instructor chose it."""
    absolute_path = os.path.abspath(path)
    if os.path.isdir(absolute_path):
        return _create_directory_node(os.path.basename(absolute_path), absolute_path)
    return _create_file_node(list_files(absolute_path, follow_links=True)[0], absolute_path)


def _create_directory_node(name: str, disk_path: str) -> TreeNode:
    return TreeNode(name, None, partial(list_files, disk_path), partial(_list_directory_nodes, disk_path))


def _create_file_node(entry: FileEntry, disk_path: str | None = None) -> TreeNode:
    """Return the node for `entry`. `disk_path` is None for a member of an archive."""

    def list_children() -> list[TreeNode]:
        return _list_archive_nodes(list_zip_entries(disk_path) if disk_path else list_nested_zip_entries(entry))

    is_readable_zip = is_zip_filename(entry.path) and not isinstance(entry.read, ReadError)
    return TreeNode(entry.path, entry, lambda: [entry], list_children if is_readable_zip else None)


def _list_directory_nodes(disk_path: str) -> list[TreeNode]:
    with os.scandir(disk_path) as directory_entries:
        return [
            _create_directory_node(entry.name, entry.path)
            if entry.is_dir(follow_symlinks=False)
            else _create_file_node(create_file_entry(entry, entry.name), entry.path)
            for entry in sorted(directory_entries, key=lambda entry: entry.name)
        ]


def _list_archive_nodes(entries: list[FileEntry]) -> list[TreeNode]:
    """Group the archive members in `entries` by the first component of their paths."""
    nodes = []
    entries_by_directory: dict[str, list[FileEntry]] = {}
    for entry in entries:
        first_component, separator, subpath = entry.path.partition("/")
        if is_path_traversal(first_component + separator):
            nodes.append(_create_file_node(FileEntry(entry.path, 0, PATH_TRAVERSAL_ERROR)))
        elif separator:
            directory_entries = entries_by_directory.setdefault(first_component, [])
            if subpath:
                directory_entries.append(FileEntry(subpath, entry.size, entry.read))
        elif first_component:
            nodes.append(_create_file_node(entry))
    for name, directory_entries in entries_by_directory.items():
        nodes.append(TreeNode(name, None, directory_entries.copy, partial(_list_archive_nodes, directory_entries)))
    return sorted(nodes, key=lambda node: node.name)

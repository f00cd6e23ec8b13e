"""A course's source files, each read at most once, and the importer that runs exactly what was read.

An edit therefore cannot reach a course that is in use, and a fingerprint always describes the code that runs.
"""

import itertools
import os
import re
import sys
import zlib
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple
lazy import hashlib

from grader.course.data_files import DATA_DIRECTORY_NAME, list_data_paths, list_private_data_paths

GRADING_MODULES = ("reference.py", "parts.py", "checks.py", "utils.py", "drivers.py")
_RELATIVE_IMPORT_PATTERN = rb"(?:from +|import_module\(\s*f?['\"])\.(?:[^\n(]*\([^)]*\)|.*)"
_package_numbers = itertools.count()

type FileReader = Callable[[Path], bytes | None]


def read_from_disk(path: Path) -> bytes | None:
    """Return None if `path` is not a file."""
    try:
        return path.read_bytes()
    except FileNotFoundError, NotADirectoryError, IsADirectoryError:
        return None


class ExerciseSnapshot(NamedTuple):
    """One version of an exercise's modules and data files. It is held only in memory, and only by trusted code."""

    exercise_name: str
    sources: tuple[tuple[str, bytes], ...]  # (POSIX path relative to the course, contents)
    private_data_digests: tuple[tuple[str, str], ...] = ()  # These files are read from the disk.


class CourseSources:
    """The files in `directory` or, if `snapshot` is given, its files as if they were in `directory`."""

    def __init__(self, directory: Path, snapshot: ExerciseSnapshot | None = None) -> None:
        self.directory = directory
        self.is_snapshot = snapshot is not None
        self._contents: dict[Path, bytes | None] = {}
        self._digests_by_exercise: dict[str, dict[str, str]] = {}
        if snapshot:
            self._digests_by_exercise[snapshot.exercise_name] = dict(snapshot.private_data_digests)
            self._contents = {directory / relative_path: source for relative_path, source in snapshot.sources}
        self._modules_by_directory: dict[str, dict[str, bytes]] = {}
        self._data_files_by_exercise: dict[str, dict[str, bytes]] = {}
        self.package_name = f"_course_{next(_package_numbers)}"  # Two versions never share a module.

    def read_file(self, path: Path) -> bytes | None:
        """Return what `path` contained when it was first read, or None if it did not exist."""
        if path in self._contents or self.is_snapshot:
            return self._contents.get(path)
        return self._contents.setdefault(path, read_from_disk(path))

    def has_directory(self, directory: Path) -> bool:
        return any(self._contents[path] is not None for path in self._list_known_paths(directory))

    def create_snapshot(self, exercise_name: str) -> ExerciseSnapshot:
        """Include the course's top-level modules, the exercise, and each directory that they import from."""
        sources = self._read_modules("")
        included_names: set[str] = set()
        pending_names = {exercise_name}
        while pending_names:
            for name in pending_names:
                sources |= self._read_modules(name)
            included_names |= pending_names
            import_statements = b" ".join(re.findall(_RELATIVE_IMPORT_PATTERN, b"\n".join(sources.values())))
            pending_names = set(re.findall(r"\w+", import_statements.decode(errors="replace"))) - included_names
        data_prefix = f"{exercise_name}/{DATA_DIRECTORY_NAME}/"
        sources |= {data_prefix + path: contents for path, contents in self.read_data_files(exercise_name).items()}
        digests = self.get_private_data_digests(exercise_name)
        return ExerciseSnapshot(exercise_name, tuple(sorted(sources.items())), tuple(digests.items()))

    def get_private_data_digests(self, exercise_name: str) -> dict[str, str]:
        """Return the SHA-256 of each file outside `files/` that the exercise's modules name, by relative path."""
        if exercise_name not in self._digests_by_exercise:
            directory = self.directory / exercise_name
            source = b"".join(self.read_file(directory / name) or b"" for name in GRADING_MODULES)
            self._digests_by_exercise[exercise_name] = {
                path.relative_to(directory).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
                for path in list_private_data_paths(directory, source)
            }
        return self._digests_by_exercise[exercise_name]

    def read_data_files(self, exercise_name: str) -> dict[str, bytes]:
        """Return the exercise's `files/`, by POSIX path relative to that directory."""
        if exercise_name not in self._data_files_by_exercise:
            directory = self.directory / exercise_name / DATA_DIRECTORY_NAME
            paths = self._list_known_paths(directory) if self.is_snapshot else list_data_paths(directory.parent)
            self._data_files_by_exercise[exercise_name] = {
                path.relative_to(directory).as_posix(): contents
                for path in sorted(paths)
                if (contents := self.read_file(path)) is not None
            }
        return self._data_files_by_exercise[exercise_name]

    def register_package(self) -> None:
        """Make the course importable as `package_name`."""
        if self.package_name not in sys.modules:
            package = ModuleType(self.package_name)
            package.__path__ = [str(self.directory)]
            _finder.sources_by_package[self.package_name] = self
            sys.modules.setdefault(self.package_name, package)
        if _finder not in sys.meta_path:
            sys.meta_path.insert(0, _finder)

    def _read_modules(self, directory_name: str) -> dict[str, bytes]:
        """Return the modules under `directory_name` or, if it is empty, those at the course's top level."""
        if directory_name not in self._modules_by_directory:
            directory = self.directory / directory_name
            # A file that was read earlier is included even if it has since been deleted.
            if directory_name:
                paths = {*directory.rglob("*.py"), *self._list_known_paths(directory)}
            else:
                paths = {*directory.glob("*.py"), *(path for path in self._contents.copy() if path.parent == directory)}
            self._modules_by_directory[directory_name] = {
                path.relative_to(self.directory).as_posix(): contents
                for path in paths
                # Editors create hidden lock files, such as .#parts.py.
                if not path.name.startswith(".") and (contents := self.read_file(path)) is not None
            }
        return dict(self._modules_by_directory[directory_name])

    def _list_known_paths(self, directory: Path) -> list[Path]:
        prefix = f"{directory}{os.sep}"
        return [path for path in self._contents.copy() if str(path).startswith(prefix)]


class _CourseLoader(SourceFileLoader):
    def __init__(self, module_name: str, path: Path, source: bytes, *, use_bytecode: bool) -> None:
        super().__init__(module_name, str(path))
        self._source = source
        self._use_bytecode = use_bytecode

    def get_data(self, path: str) -> bytes:
        return self._source if path == self.path else super().get_data(path)

    def path_stats(self, path: str) -> Mapping[str, Any]:
        """Validate bytecode by a checksum. The modification time misses a second edit within one second."""
        if not self._use_bytecode:
            raise OSError  # This tells the base class neither to read nor to write bytecode.
        return {"mtime": zlib.crc32(self._source), "size": len(self._source)}


class _CourseFinder:
    def __init__(self) -> None:
        self.sources_by_package: dict[str, CourseSources] = {}

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        package_name, *segments = name.split(".")
        sources = self.sources_by_package.get(package_name)
        if sources is None or not segments:
            return None
        location = sources.directory.joinpath(*segments)
        for module_path in (location / "__init__.py", location.with_name(f"{location.name}.py")):
            if (source := sources.read_file(module_path)) is not None:
                loader = _CourseLoader(name, module_path, source, use_bytecode=not sources.is_snapshot)
                return spec_from_file_location(name, module_path, loader=loader)  # type: ignore[arg-type]
        spec = PathFinder.find_spec(name, path)
        if spec and not isinstance(spec.loader, SourceFileLoader):  # A directory, or a compiled extension.
            return spec
        if sources.has_directory(location):  # It has since been removed from the disk.
            return ModuleSpec(name, loader=None, is_package=True)
        raise ModuleNotFoundError(f"The course has no module {'.'.join(segments)}", name=name)


_finder = _CourseFinder()

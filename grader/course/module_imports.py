"""The relative imports between a course's modules."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.course.sources import FileReader, read_from_disk


def find_import_closure(module_paths: Iterable[Path], read_file: FileReader = read_from_disk) -> set[Path]:
    """Return those of `module_paths` that exist, and every module that they reach through relative imports."""
    visited_paths: set[Path] = set()
    pending_paths = list(module_paths)
    while pending_paths:
        path = pending_paths.pop()
        if path not in visited_paths and (source := read_file(path)) is not None:
            visited_paths.add(path)
            pending_paths += _find_relative_imports(path, source)
    return visited_paths


def _find_relative_imports(module_path: Path, source: bytes) -> Iterator[Path]:
    """Yield each path that a relative import in `module_path` could refer to. Some of them do not exist."""
    for node in ast.walk(ast.parse(source, module_path)):
        if isinstance(node, ast.ImportFrom) and node.level:
            import_target = module_path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for target in (import_target, *(import_target / alias.name for alias in node.names)):
                yield target.with_name(f"{target.name}.py")
                yield target / "__init__.py"

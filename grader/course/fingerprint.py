"""An exercise's fingerprint: a hash of the code and data that decide its scores.

It covers the modules below and the course modules that they import. Comments, docstrings, layout, handouts, known
mistakes and other exercises cannot change a score, so they do not change the fingerprint.
"""

import json
import os
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
lazy import ast
lazy import hashlib

from grader.common.atomic_write import write_atomically
from grader.course.sources import GRADING_MODULES, FileReader, read_from_disk
lazy from grader.course.module_imports import find_import_closure

_CACHE_PATH = "__pycache__/fingerprint.json"
_FINGERPRINT_LENGTH = 16


def get_fingerprint(exercise_directory: Path, read_file: FileReader = read_from_disk) -> str:
    """The result is cached beside the bytecode, because parsing the modules would slow every learner's check."""
    cache_path = exercise_directory / _CACHE_PATH
    with suppress(OSError, ValueError, LookupError, TypeError):
        cache = json.loads(cache_path.read_bytes())
        cached_paths = [*GRADING_MODULES, *cache["checksums"]]
        if cache["checksums"] == _compute_checksums(exercise_directory, cached_paths, read_file):
            return str(cache["fingerprint"])

    module_paths = find_import_closure((exercise_directory / filename for filename in GRADING_MODULES), read_file)
    paths = {Path(os.path.relpath(path, exercise_directory)).as_posix(): path for path in module_paths}
    checksums = _compute_checksums(exercise_directory, [*GRADING_MODULES, *paths], read_file)
    normalized_sources = {name: _normalize_source(paths[name], read_file) for name in sorted(paths)}
    fingerprint = hashlib.sha256(json.dumps(normalized_sources).encode()).hexdigest()[:_FINGERPRINT_LENGTH]
    with suppress(OSError):  # An installed course may be read-only.
        cache_path.parent.mkdir(exist_ok=True)
        write_atomically(cache_path, json.dumps({"checksums": checksums, "fingerprint": fingerprint}))
    return fingerprint


def add_data_files(fingerprint: str, data_files: Mapping[str, bytes], private_data_digests: Mapping[str, str]) -> str:
    """Return the fingerprint of an exercise whose code has `fingerprint`."""
    if not data_files and not private_data_digests:
        return fingerprint
    digests = {path: hashlib.sha256(contents).hexdigest() for path, contents in data_files.items()}
    document = json.dumps([fingerprint, digests, private_data_digests], sort_keys=True)
    return hashlib.sha256(document.encode()).hexdigest()[:_FINGERPRINT_LENGTH]


def _compute_checksums(directory: Path, relative_paths: list[str], read_file: FileReader) -> dict[str, int | None]:
    sources = {name: read_file(Path(os.path.normpath(directory / name))) for name in relative_paths}
    return {name: None if source is None else zlib.crc32(source) for name, source in sources.items()}


def _normalize_source(path: Path, read_file: FileReader) -> str:
    tree = ast.parse(read_file(path) or b"", path)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node) is not None:
            del node.body[0]
    return ast.unparse(tree)

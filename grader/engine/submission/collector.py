"""Selection of the source files that may contain one exercise, from all the files that a student submitted."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from grader.common.escaping import escape_to_single_line
from grader.common.filenames import find_exercise_names, parse_filename
from grader.common.paths import TEMPLATE_DIRECTORY_NAME
from grader.course.catalog import Exercise
from grader.engine.submission.file_entries import FileEntry, is_ignored_path
from grader.engine.submission.source_text import read_source
from grader.errors import GraderError
lazy from grader.engine.submission.misnamed_sources import find_misnamed_sources

MAX_FILES = 500
MAX_CODE_BYTES = 4_000_000  # A notebook's saved outputs do not count.
_SOURCE_SUFFIXES = (".py", ".ipynb", ".py.txt")
_CLONE_MARKERS = ("submit.py", "grader/__init__.py")
_PROJECT_PATHS = ("exercises/", "grader/", "tests/", "benchmarks/", "build/", "data/", "submit.py", "conftest.py")


class Submission(NamedTuple):
    """One student's source for one exercise. Nothing else of theirs is graded, stored or uploaded."""

    files: dict[str, str]  # Path -> source, the most likely file first. A notebook is reduced to its code cells.
    notes: tuple[str, ...] = ()  # Which files were skipped, and why.


class ScanResult(NamedTuple):
    files: dict[str, str]
    read_errors: list[str]  # One sentence for each source file that could not be read.
    hints: list[str]  # Sentences about files that are readable, but are not graded.


def collect_sources(
    entries: Iterable[FileEntry], exercise: Exercise, *, skip_exercise_filter: bool = False
) -> Submission:
    """Read the entries that may contain `exercise`. Raise GraderError if they exceed a limit of this module.

    With `skip_exercise_filter`, a file is read even if its path refers to another exercise.
    """
    scan = scan_sources(entries, exercise, skip_exercise_filter=skip_exercise_filter)
    return Submission(scan.files, (*scan.read_errors, *scan.hints))


def scan_sources(entries: Iterable[FileEntry], exercise: Exercise, *, skip_exercise_filter: bool = False) -> ScanResult:
    student_entries = _exclude_project_files([entry for entry in entries if not is_ignored_path(entry.path)])
    student_entries.sort(key=lambda entry: _rank_path(entry.path, exercise))
    source_entries = [entry for entry in student_entries if entry.path.lower().endswith(_SOURCE_SUFFIXES)]
    selected_entries = [entry for entry in source_entries if skip_exercise_filter or _may_contain(entry.path, exercise)]
    if len(selected_entries) > MAX_FILES:
        raise GraderError(f"There are over {MAX_FILES} source files. Submit only the files for {exercise.name}.")

    files: dict[str, str] = {}
    read_errors, code_size = [], 0
    for entry in selected_entries:
        try:
            source = read_source(entry)
        except (GraderError, OSError) as error:
            read_errors.append(format_read_error(entry.path, getattr(error, "strerror", None) or str(error)))
            continue
        code_size = _check_code_size(code_size + len(source))
        if source != exercise.utils_source:
            files[escape_to_single_line(entry.path)] = source
    if len(selected_entries) < len(student_entries):
        selected_paths = {entry.path for entry in selected_entries}
        other_entries = [entry for entry in student_entries if entry.path not in selected_paths]
        for path, source in islice(find_misnamed_sources(other_entries, dict(files), exercise), MAX_FILES - len(files)):
            code_size = _check_code_size(code_size + len(source))
            files[escape_to_single_line(path)] = source
    return ScanResult(files, read_errors, _list_hints(student_entries, source_entries, files, exercise))


def _check_code_size(code_size: int) -> int:
    if code_size > MAX_CODE_BYTES:
        raise GraderError(f"There is over {MAX_CODE_BYTES // 10**6} MB of code. Submit only the exercise's files.")
    return code_size


def format_read_error(path: str, reason: str) -> str:
    return f"{escape_to_single_line(path)} was not read: {reason}."


def _may_contain(path: str, exercise: Exercise) -> bool:
    exercise_names = find_exercise_names(path, exercise.course.exercise_names)
    return not exercise_names or exercise.name in exercise_names


def _rank_path(path: str, exercise: Exercise) -> tuple[bool, bool, int, list[int], str]:
    """Order by: refers to an exercise, is outside the template, is less deep, is a later copy."""
    components = path.split("/")
    negated_copy_numbers = [-parse_filename(name if "." in name else f"{name}.").copy_number for name in components]
    names_no_exercise = not find_exercise_names(path, exercise.course.exercise_names)
    return names_no_exercise, f"{TEMPLATE_DIRECTORY_NAME}/" in path, len(components), negated_copy_numbers, path


def _exclude_project_files(entries: list[FileEntry]) -> list[FileEntry]:
    """A clone of a course contains its references and tests, which are not the student's work."""
    paths = {entry.path for entry in entries}
    clone_roots = [
        path.removesuffix(marker) for path in paths for marker in _CLONE_MARKERS if f"/{path}".endswith(f"/{marker}")
    ]
    reference_directories = [path.removesuffix("reference.py") for path in paths if path.endswith("/reference.py")]
    excluded_prefixes = (
        *(root + project_path for root in clone_roots for project_path in _PROJECT_PATHS),
        *(directory for directory in reference_directories if directory + "parts.py" in paths),
    )
    return [entry for entry in entries if not entry.path.startswith(excluded_prefixes)]


def _list_hints(
    entries: list[FileEntry], source_entries: list[FileEntry], files: dict[str, str], exercise: Exercise
) -> list[str]:
    """Explain work that is present, but in a language or a directory that is not graded."""
    missing_stems = set(map(str.lower, exercise.function_names)) - {parse_filename(path).stem for path in files}
    for entry in entries:
        if entry.path.lower().endswith(".m") and parse_filename(entry.path).stem in missing_stems:
            path = escape_to_single_line(entry.path)
            return [f"{path} is Octave or MATLAB code. This course is graded in Python: write .py files."]
    if source_entries and not files and not any(exercise.name in entry.path for entry in source_entries):
        path = escape_to_single_line(source_entries[0].path)
        return [f"Nothing for {exercise.name} was found, only files such as {path}."]
    return []

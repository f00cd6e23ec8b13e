"""Locating and reading the solutions in a learner's workspace."""

import os
import re
from pathlib import Path

from grader.common.paths import get_default_solutions_directory
from grader.course.catalog import Exercise
from grader.engine.submission.collector import Submission, collect_sources
from grader.engine.submission.file_entries import list_files
from grader.errors import GraderError
lazy from grader.engine.submission.archive import read_submission


def find_solutions_path(workspace_directory: Path, exercise: Exercise, explicit_path: Path | None = None) -> Path:
    """Return the file or directory to grade: `explicit_path` or the default, narrowed to `exercise` if possible."""
    solutions_path = explicit_path or get_default_solutions_directory(workspace_directory)
    if explicit_path is None and not solutions_path.is_dir():
        raise GraderError(
            f"{workspace_directory} has no solutions directory. Create one with `grader init DIR`, or pass --solutions."
        )
    if not solutions_path.exists():
        raise GraderError(f"{solutions_path} does not exist. Pass a directory or a file to --solutions.")
    exercise_directory = solutions_path / exercise.name
    if not exercise_directory.is_dir():
        return solutions_path
    # A module or notebook beside the exercise's directory may also contain solutions.
    has_top_level_sources = any(path.suffix in (".py", ".ipynb") for path in solutions_path.iterdir())
    return solutions_path if has_top_level_sources else exercise_directory


def read_solutions(solutions_path: Path, exercise: Exercise) -> Submission:
    """Read a directory, a zip archive, or a single file together with the sibling modules that it imports."""
    entries = list_files(solutions_path, follow_links=True)
    if solutions_path.is_dir():
        return collect_sources(entries, exercise)
    if solutions_path.suffix.lower() == ".zip":
        return read_submission(entries, exercise)
    submission = collect_sources(entries, exercise, skip_exercise_filter=True)
    imported_sources = read_imported_modules(solutions_path.parent, submission.files, exercise)
    return submission._replace(files=submission.files | imported_sources)


def read_imported_modules(directory: Path, sources: dict[str, str], exercise: Exercise) -> dict[str, str]:
    """Return the source of each module in `directory` that `sources` import, directly or transitively, by file name."""
    imported_sources: dict[str, str] = {}
    pending_sources = list(sources.values())
    while pending_sources:
        import_lines = re.findall(r"^[ \t]*(?:from|import|%run) .*", pending_sources.pop(), re.MULTILINE)
        candidate_filenames = {f"{identifier}.py" for identifier in re.findall(r"\w+", " ".join(import_lines))}
        entries = [
            *list_files(directory / filename, follow_links=True)
            for filename in sorted(candidate_filenames - {*sources, *imported_sources})
            if os.path.isfile(directory / filename)
        ]
        new_sources = collect_sources(entries, exercise, skip_exercise_filter=True).files
        imported_sources |= new_sources
        pending_sources += new_sources.values()
    return imported_sources


def format_path(path: Path) -> str:
    """Return `path` relative to the current directory if it is inside it, and unchanged otherwise."""
    current_directory = Path.cwd()
    return str(path.relative_to(current_directory) if path.is_relative_to(current_directory) else path)


def format_no_sources_message(display_path: str, exercise: Exercise) -> str:
    return f"{display_path} contains no Python file or notebook for {exercise.name}."

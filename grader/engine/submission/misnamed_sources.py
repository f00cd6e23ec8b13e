"""Recognition, by content, of an exercise's source in a file with another extension or another exercise's name."""

import posixpath
from collections.abc import Iterator
from functools import cache

from grader.common.filenames import find_exercise_names
from grader.course.catalog import Exercise
from grader.engine.submission.file_entries import FileEntry
from grader.engine.submission.function_search import find_attempted_functions, find_defined_names
from grader.engine.submission.source_text import read_source
from grader.errors import GraderError

MAX_SEARCHED_BYTES = 100_000_000
# Data, images and rendered documents. Code in a document is a copy for reading, and may be incomplete.
_NON_SOURCE_SUFFIXES = (
    *(".csv", ".mat", ".npy", ".npz", ".pkl", ".xlsx", ".png", ".jpg", ".jpeg", ".gif", ".svg"),
    *(".m", ".pyc", ".pdf", ".html", ".htm", ".md", ".docx", ".rtf", ".tex"),
)


def find_misnamed_sources(
    entries: list[FileEntry], selected_files: dict[str, str], exercise: Exercise
) -> Iterator[tuple[str, str]]:
    """Yield the path and source of each of `entries` that defines a function of `exercise`."""

    @cache
    def is_complete() -> bool:
        return find_attempted_functions(selected_files, exercise) == set(exercise.function_names)

    remaining_bytes = MAX_SEARCHED_BYTES
    for entry in entries:
        if entry.path.lower().endswith(_NON_SOURCE_SUFFIXES) or entry.size > remaining_bytes:
            continue
        # A whole course's notebooks are slow to read, so another exercise's directory is the last resort.
        if _list_other_exercises(posixpath.dirname(entry.path), exercise) and is_complete():
            continue
        remaining_bytes -= entry.size
        try:
            source = read_source(entry)
        except GraderError, OSError:
            continue
        function_names = find_defined_names(source).intersection(exercise.function_names)
        for other_exercise in _list_other_exercises(entry.path, exercise) if function_names else ():
            function_names -= _list_own_names(other_exercise)
        if function_names:
            yield entry.path, source


def _list_other_exercises(path: str, exercise: Exercise) -> list[Exercise]:
    """Return the exercises that `path` refers to, unless `exercise` is one of them."""
    names = find_exercise_names(path, exercise.course.exercise_names)
    return [] if exercise.name in names else [other for other in exercise.course.exercises if other.name in names]


def _list_own_names(exercise: Exercise) -> set[str]:
    """Return the functions that are expected in work for `exercise`, such as `predict` and `sigmoid` for ex3."""
    try:
        return {*exercise.function_names, *find_defined_names(exercise.utils_source or "")}
    except GraderError:  # A half-written exercise must not affect the others.
        return set()

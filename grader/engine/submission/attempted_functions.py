"""Submissions that attempt only some of an exercise's functions, or none of them."""

import re
from collections.abc import Iterable

from grader.common.filenames import parse_filename
from grader.course.catalog import Exercise
from grader.engine.submission.collector import MAX_CODE_BYTES, MAX_FILES, Submission
from grader.engine.submission.function_search import find_attempted_functions, find_attempts_in_file, find_defined_names
from grader.errors import GraderError

_EARLIER_ATTEMPT_DIRECTORY = "earlier/"
_MAX_NOTES_IN_REASON = 3


def explain_missing_attempt(submission: Submission, exercise: Exercise) -> str | None:
    """Return why `submission` is not an attempt at `exercise`, or None if it may be one."""
    if not submission.files:
        notes = " ".join(submission.notes[:_MAX_NOTES_IN_REASON])
        return notes or f"There is no .py or .ipynb file for {exercise.name}."
    attempted_functions = find_attempted_functions(submission.files, exercise)
    if other_exercise := _find_intended_exercise(submission.files, attempted_functions, exercise):
        return f"These files contain work for {other_exercise.name}, not for {exercise.name}."
    if not attempted_functions:
        return (
            f"No function of {exercise.name} ({', '.join(exercise.function_names)}) has been written in "
            f"{', '.join(list(submission.files)[:5])}."
        )
    return None


def complete_from_earlier(
    submission: Submission, earlier_submissions: Iterable[Submission], exercise: Exercise
) -> Submission:
    """Add the files of `earlier_submissions`, newest first, that attempt a function that `submission` does not."""
    files, notes = dict(submission.files), list(submission.notes)
    missing_functions = set(exercise.function_names) - find_attempted_functions(files, exercise)
    for earlier in earlier_submissions if missing_functions else ():
        for path, source in earlier.files.items():
            if functions := find_attempts_in_file(path, source, exercise) & missing_functions:
                free_path = _find_free_path(path, files, exercise)
                files[free_path] = source
                notes.append(f"{free_path} is from an earlier attempt.")
                missing_functions -= functions
        files |= _find_imported_helpers(files, earlier.files, exercise)
        if not missing_functions:
            break
    if len(files) > MAX_FILES or sum(map(len, files.values())) > MAX_CODE_BYTES:
        return submission
    return Submission(files, tuple(notes))


def _find_free_path(path: str, files: dict[str, str], exercise: Exercise) -> str:
    """An untouched stub in `files` is replaced, and a file with work in it keeps its path."""
    while path in files and find_attempts_in_file(path, files[path], exercise):
        path = _EARLIER_ATTEMPT_DIRECTORY + path
    return path


def _find_imported_helpers(files: dict[str, str], earlier_files: dict[str, str], exercise: Exercise) -> dict[str, str]:
    """Return the earlier files without a graded function that `files` import and do not include."""
    import_lines = re.findall(r"^[ \t]*(?:from|import) .*", "\n".join(files.values()), re.M)
    missing_stems = set(re.findall(r"\w+", " ".join(import_lines).lower())) - {parse_filename(p).stem for p in files}
    return {
        path: source
        for path, source in earlier_files.items()
        if parse_filename(path).stem in missing_stems and not find_attempts_in_file(path, source, exercise)
    }


def _find_intended_exercise(
    files: dict[str, str], attempted_functions: set[str], exercise: Exercise
) -> Exercise | None:
    """Return another exercise that has all of `attempted_functions` too, and other functions that `files` define."""
    if len(attempted_functions) > len(exercise.function_names) / 2:
        return None
    other_names = {*find_defined_names(source) for source in files.values()} - set(exercise.function_names)
    # A student may copy a provided helper, such as sigmoid, that another exercise grades.
    other_names -= find_defined_names(exercise.utils_source or "")
    for other_exercise in exercise.course.exercises if other_names else ():
        try:
            function_names = set(other_exercise.function_names)
        except GraderError:  # A half-written exercise must not affect this one.
            continue
        if function_names & other_names and attempted_functions <= function_names:
            return other_exercise
    return None

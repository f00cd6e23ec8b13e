"""Refusal of an exercise whose reference fails, or whose stub or a constant passes.

Every command that gives marks or distributes an exercise calls `validate_exercise` first.
"""

import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, suppress

import numpy as np

from grader import __version__
from grader.common.atomic_write import write_atomically
from grader.course.catalog import Exercise
from grader.engine.answer_key import build_answer_key
from grader.engine.answer_key.case_groups import CaseGroup
from grader.engine.answer_key.validation import check_answer_key, refuse_on_error
from grader.engine.comparison.mismatch import find_mismatch
from grader.engine.grading import grade_submission
from grader.engine.protocol.values import PlainData
from grader.engine.runner.process import Launcher
from grader.engine.submission.collector import Submission
from grader.errors import GraderError
lazy from grader.course.stubs import generate_stubs
lazy from grader.engine.runner.launchers import create_local_launcher

_SEED = 0  # Fixed, so that all commands and servers accept the same versions.
_CACHE_PATH = "__pycache__/validated.txt"

type LauncherOpener = Callable[[], AbstractContextManager[Launcher]]


def validate_exercise(
    exercise: Exercise, seed: int = _SEED, open_launcher: LauncherOpener = lambda: closing(create_local_launcher())
) -> None:
    """Raise GraderError unless `exercise` is fit to give marks.

    The answer key of `seed` is always built, because a library or data file may have changed. The other checks run once
    for each version. Only success is remembered: a failure may have had a temporary cause.
    """
    with refuse_on_error(exercise):
        check_answer_key(exercise, seed)
        cache_path, version_key = exercise.directory / _CACHE_PATH, _compute_version_key(exercise)
        with suppress(OSError):
            if cache_path.read_bytes() == version_key.encode():
                return
        with open_launcher() as launcher:
            if problem := next(_find_problems(exercise, launcher), None):
                raise GraderError(problem)
        with suppress(OSError):  # An installed course may be read-only.
            cache_path.parent.mkdir(exist_ok=True)
            write_atomically(cache_path, version_key)


def find_passing_constants(group: CaseGroup) -> Iterator[str]:
    """Yield a problem for each part that passes with the same result for every case."""
    if not any(case.has_arguments for case in group.cases):
        return
    group.compute_expected_outputs()
    answers: list[list[PlainData]] = [list(case.expected.values()) for case in group.cases if not case.raises]
    # Answers that are all within `atol` of 0 need not be within `atol` of each other.
    answers += [list(map(_replace_with_zeros, answer)) for answer in answers[:1]]
    constants = [answer if len(answer) > 1 else answer[0] for answer in answers]
    for part in group.parts:
        for constant in constants:
            if not any(find_mismatch(part, part.judged_names, case, constant) for case in group.cases):
                fix = "make its `check` stricter" if part.custom_check else "lower its `atol` and `rtol`"
                yield f"a constant passes part {part.number}: give it cases whose answers differ, or {fix}"
                break


def _replace_with_zeros(value: PlainData) -> PlainData:
    match value:
        case np.ndarray():
            return np.zeros_like(value)
        case list():
            return list(map(_replace_with_zeros, value))
        case dict() if type(value) is dict:
            return {key: _replace_with_zeros(item) for key, item in value.items()}
    return value


def _compute_version_key(exercise: Exercise) -> str:
    # A comment marks where a stub's starter code ends, and the fingerprint ignores comments.
    reference_checksum = zlib.crc32(exercise.read_source("reference").encode())
    return f"{exercise.fingerprint} {reference_checksum} {__version__} {sys.implementation.cache_tag} {np.__version__}"


def _find_problems(exercise: Exercise, launcher: Launcher) -> Iterator[str]:
    reference = Submission({"reference.py": exercise.read_source("reference")})
    for result in grade_submission(exercise, reference, _SEED, launcher).parts:
        if not result.passed:
            yield f"{exercise.name}/reference.py does not pass part {result.number} as a submission: {result.feedback}"
    for group in build_answer_key(exercise, _SEED):
        yield from find_passing_constants(group)
    try:
        stubs = generate_stubs(exercise)
    except GraderError:  # No student has a stub that cannot be generated.
        return
    for result in grade_submission(exercise, Submission(stubs), _SEED, launcher).parts:
        if result.passed:
            yield (
                f"the untouched stub passes part {result.number}: move `# YOUR CODE HERE` above the solution in "
                f"{result.function}, or add a case that its starter code fails"
            )

"""Decide whether a version of an exercise may grade students.

The checks run in a separate process, because a half-written exercise may crash or never return.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple

from grader.common.subprocess_map import map_in_subprocess
from grader.course.catalog import Exercise, load_exercise
from grader.course.sources import ExerciseSnapshot
from grader.engine.grading.exercise_gate import validate_exercise
from grader.engine.runner.launchers import create_launcher
from grader.engine.runner.process import Launcher
from grader.errors import GraderError
lazy from grader.classroom.submissions.classic_grading import load_exercise_assignments


class CheckOptions(NamedTuple):
    check_classic: bool = False
    timeout_seconds: float = 120  # For each exercise.


def check_snapshots(
    course_directory: Path, snapshots: Iterable[ExerciseSnapshot], options: CheckOptions
) -> Generator[tuple[ExerciseSnapshot, str | None]]:
    """Yield each of `snapshots` with the reason why it cannot grade, or with None if it can."""

    def describe_crash(snapshot: ExerciseSnapshot) -> str | None:
        reason = f"its code crashed the process, or did not finish in {options.timeout_seconds:g} s"
        return f"{snapshot.exercise_name} cannot grade: {reason}."

    open_checker = partial(_open_checker, course_directory, options)
    return map_in_subprocess(open_checker, snapshots, options.timeout_seconds, describe_crash)


@contextmanager
def _open_checker(course_directory: Path, options: CheckOptions) -> Iterator[Callable[[ExerciseSnapshot], str | None]]:
    with closing(create_launcher()) as launcher:
        yield lambda snapshot: _find_problem(load_exercise(course_directory, snapshot), launcher, options)


def _find_problem(exercise: Exercise, launcher: Launcher, options: CheckOptions) -> str | None:
    try:
        validate_exercise(exercise, open_launcher=lambda: nullcontext(launcher))
        # Grading imports these two only for a wrong answer.
        exercise.import_module("mistakes")
        exercise.course.import_module("ports")
        if options.check_classic:
            load_exercise_assignments(exercise)
    except GraderError as error:
        return str(error)
    except Exception as error:
        return f"{exercise.name} cannot grade: {exercise.course.format_course_error(error)}."
    return None

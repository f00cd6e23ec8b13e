"""Containment of errors in the explanation of a verdict. They are logged, and never change a score."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
lazy import logging

from grader.common.escaping import escape_to_single_line
from grader.course.catalog import Exercise

_logged_errors: set[tuple[str, type[Exception]]] = set()  # A class run would repeat one error for many students.
_propagates_errors = ContextVar("propagates_errors", default=False)


@contextmanager
def propagate_diagnosis_errors() -> Iterator[None]:
    """Disable the guard, so that `grader verify` sees these errors as internal errors."""
    with _propagates_errors.set(True):  # noqa: FBT003
        yield


@contextmanager
def guard_diagnosis(exercise: Exercise) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if _propagates_errors.get():
            raise
        if (exercise.name, type(error)) not in _logged_errors:
            _logged_errors.add((exercise.name, type(error)))
            logging.getLogger(__name__).warning(
                "A failure in %s could not be explained, so its feedback names no cause. Scores are not affected. %s",
                exercise.name,
                escape_to_single_line(exercise.course.format_course_error(error)),
            )

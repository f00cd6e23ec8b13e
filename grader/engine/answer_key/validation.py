"""The checks of an exercise that need no worker, so that an error in it is reported once and not per submission."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from grader.course.authoring import Part
from grader.course.catalog import Exercise
from grader.engine.answer_key import build_answer_key
from grader.engine.answer_key.case_groups import CaseGroup
from grader.engine.protocol import codec
from grader.errors import GraderError


@contextmanager
def refuse_on_error(exercise: Exercise) -> Iterator[None]:
    """Raise any error in the block as a GraderError that names the exercise and the author's file."""
    try:
        with np.errstate(all="ignore"):
            yield
    except Exception as error:
        cause = str(error) if isinstance(error, GraderError) else exercise.course.format_course_error(error)
        raise GraderError(
            f"{exercise.name} cannot grade: {cause.rstrip('.')}. Correct it, then run `grader verify {exercise.name}`."
        ) from error


def check_answer_key(exercise: Exercise, seed: int) -> None:
    """Raise an exception unless the generators, references and checks work for `seed`."""
    if exercise.utils_source:
        compile(exercise.utils_source, exercise.directory / "utils.py", "exec")
    for group in build_answer_key(exercise, seed):
        for part in group.parts:
            _check_part(exercise, part)
        _check_arguments(group)
        group.compute_expected_outputs()
        for part in group.parts:
            for case in group.cases:
                if part.custom_check and not case.raises and (message := part.custom_check(case, case.expected)):
                    raise GraderError(
                        f"in {exercise.name}/checks.py, part {part.number}'s check rejects the reference: {message}"
                    )


def check_plain_data(group: CaseGroup, case_index: int, field: str, value: object) -> None:
    """Raise GraderError if `value`, which is `field` of a case, cannot be sent to a worker or recorded in a kit."""
    try:
        codec.encode_frame(value)
    except TypeError as error:
        raise GraderError(
            f"in {group.exercise.name}/parts.py, the cases of {group.function_name}: {field} of case {case_index + 1} "
            f"must be plain data ({error}). Pass numbers, text, arrays or containers, and build any function, "
            "generator or other object from them in a `driver`"
        ) from None


def _check_part(exercise: Exercise, part: Part) -> None:
    prefix = f"in {exercise.name}/parts.py, part {part.number}"
    if unknown_names := set(part.judged_names) - set(part.return_names):
        raise GraderError(f"{prefix} judges {min(unknown_names)} (`judged`), which is not in its `returns`")
    if unknown_names := {check.output for check in part.output_checks} - set(part.return_names):
        raise GraderError(f"{prefix} has a `check` of {min(unknown_names)!r}, which is not in its `returns`")
    if not part.driver and isinstance(getattr(exercise.import_module("reference"), part.function, None), type):
        raise GraderError(
            f"{prefix} has the class {part.function} as its `function`, but no `driver`. "
            "Set `driver` to a function in drivers.py that creates an instance and returns its results"
        )
    _check_signature(part.cases, 1, f"{prefix}: `cases` must take one argument, `rng`")
    if part.custom_check:
        _check_signature(part.custom_check, 2, f"{prefix}: `check` must take two arguments, `case` and `outputs`")


def _check_signature(function: object, argument_count: int, message: str) -> None:
    try:
        inspect.signature(function).bind(*range(argument_count))  # type: ignore[arg-type]
    except TypeError:
        raise GraderError(message) from None


def _check_arguments(group: CaseGroup) -> None:
    """Check that every call can be sent to a worker, and fits the signature of the reference or the driver."""
    cases = group.cases
    try:
        _ = group.default_request
    except TypeError:
        for case_index, case in enumerate(cases):
            fields = {f"argument {index + 1}": value for index, value in enumerate(case.args)}
            for field, value in (fields | {"`kwargs`": case.kwargs, "`or_args`": case.or_args}).items():
                check_plain_data(group, case_index, field, value)
        raise

    callee = group.driver or getattr(group.exercise.import_module("reference"), group.function_name, None)
    if not inspect.isfunction(callee):
        return
    signature = inspect.signature(callee, follow_wrapped=False)
    leading_arguments = ["solution"] if group.driver else []
    for case_index, case in enumerate(cases):
        for field, args in {"the arguments": case.args, "`or_args`": case.or_args or case.args}.items():
            try:
                signature.bind(*leading_arguments, *args, **case.kwargs)
            except TypeError as error:
                hint = ". A driver takes `solution` before the case's arguments" if group.driver else ""
                raise GraderError(
                    f"in {group.exercise.name}/parts.py, {field} of case {case_index + 1} must fit "
                    f"{callee.__name__}({', '.join(signature.parameters)}): {error}{hint}"
                ) from None

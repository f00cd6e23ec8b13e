"""Comparison of one call's outcome with what its case expects."""

from collections.abc import Sequence
from typing import Any

from grader.course.authoring import Case, Part
from grader.engine.comparison.output_path import OutputPath
from grader.engine.comparison.structure import Mismatch, MismatchKind, conform_value
from grader.engine.protocol.response import CallError, Outcome
from grader.engine.protocol.values import PlainData, unpack_outputs


def find_mismatch(part: Part, output_names: Sequence[str], case: Case, outcome: Outcome) -> Mismatch | None:
    """Return the first difference between `outcome` and `case.expected` in `output_names`, or None if they match."""
    if case.raises:
        return _compare_exception(case, outcome)
    if isinstance(outcome, CallError):
        return Mismatch(MismatchKind.EXCEPTION)
    outputs = unpack_outputs(outcome, list(case.expected))
    if outputs is None:
        return Mismatch(MismatchKind.OUTPUT_COUNT)

    actual_outputs = {}
    for name in output_names:
        if name not in outputs or (outputs[name] is None and case.expected[name] is not None):
            return Mismatch(MismatchKind.MISSING, OutputPath(name))
        actual = _conform_output(outputs[name], case.expected[name], part, OutputPath(name))
        if isinstance(actual, Mismatch):
            return actual
        actual_outputs[name] = actual
    return _run_custom_check(part, case, actual_outputs)


def _conform_output(actual: PlainData, expected: Any, part: Part, path: OutputPath) -> Any:
    checks = [check for check in part.output_checks if check.output == path.name and not check.is_recorded]
    if not checks:
        return conform_value(actual, expected, part, path)
    array = conform_value(actual, expected, part._replace(check=_accept_outputs), path)
    if isinstance(array, Mismatch):
        if array.kind is MismatchKind.VALUE:
            return Mismatch(MismatchKind.CUSTOM_CHECK, path, f"{path} has values that are not finite real numbers.")
        return array
    for check in checks:
        if message := check.describe_mismatch(array, expected + 0.0, part.rtol, part.atol):
            return Mismatch(MismatchKind.CUSTOM_CHECK, path, message)
    return array


def _accept_outputs(case: Case, outputs: dict[str, Any]) -> None:
    """A custom check that limits a comparison to types and shapes."""


def _compare_exception(case: Case, outcome: Outcome) -> Mismatch | None:
    if not isinstance(outcome, CallError):
        return Mismatch(MismatchKind.NO_EXCEPTION)
    # An untouched stub must not pass because NotImplementedError is a RuntimeError.
    is_stub = outcome.is_exception(NotImplementedError) and NotImplementedError.__name__ not in case.exception_names
    if is_stub or set(case.exception_names).isdisjoint((outcome.exception_name, *outcome.base_names)):
        return Mismatch(MismatchKind.EXCEPTION)
    return None


def _run_custom_check(part: Part, case: Case, actual_outputs: dict[str, Any]) -> Mismatch | None:
    if (check := part.custom_check) is None:
        return None
    try:
        # For an output that this part does not grade, the check receives the reference's value.
        message = check(case, case.expected | actual_outputs)
    except Exception:
        # If the check also raises on the reference's outputs, the error is the author's, and it propagates.
        check(case, case.expected)
        message = "The values are not a possible answer."
    if not message:
        return None
    unchecked_part, paths = part._replace(check=None), list(map(OutputPath, actual_outputs))
    differing_paths = (
        path
        for path in paths
        if isinstance(
            conform_value(actual_outputs[path.name], case.expected[path.name], unchecked_part, path), Mismatch
        )
    )
    return Mismatch(MismatchKind.CUSTOM_CHECK, next(differing_paths, paths[0]), message)

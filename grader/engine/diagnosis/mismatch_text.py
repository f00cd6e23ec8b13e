"""The description of a wrong result, and the example case that shows it."""

from typing import Any

import numpy as np

from grader.course.authoring import Array
from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.comparison.output_path import OutputPath
from grader.engine.comparison.structure import MismatchKind
from grader.engine.comparison.tolerance import align_shape, mark_valid_elements
from grader.engine.comparison.value_format import describe_value, format_value
from grader.engine.diagnosis.shape_rules import returns_single_array
from grader.engine.protocol.response import CallError
from grader.engine.protocol.values import PlainData, to_numeric_array

_MAX_EXAMPLE_CHARACTERS = 1500


def describe_mismatch(evaluation: PartEvaluation) -> str:
    mismatch, outcome, function_name = evaluation.example_mismatch, evaluation.example_outcome, evaluation.part.function
    if mismatch.kind is MismatchKind.NO_EXCEPTION:
        return f"{function_name} returned instead of raising an exception."
    if outcome is None and evaluation.part.driver:
        return f"The code that tests {function_name} got None from it."
    if outcome is None:
        return f"{function_name} returned None."
    if mismatch.output is None or returns_single_array(evaluation):
        return f"{function_name} returned {f'{len(outcome)} values' if type(outcome) is list else 'one value'}."
    if mismatch.message:
        return mismatch.message
    path, expected = mismatch.output, mismatch.output.find_value(evaluation.example_case.expected)
    actual = evaluation.get_array(outcome, path)
    if not isinstance(expected, np.ndarray):
        return f"{path} is missing."
    if actual is None:
        return f"{path} should be numbers, but {_describe_non_numeric(evaluation.get_output(outcome, path))}."
    if (aligned_array := align_shape(actual, expected)) is None:
        expected_form = f"have the shape {expected.shape}" if expected.ndim else "be one number"
        actual_form = f"has the shape {actual.shape}" if actual.ndim else "is one number"
        return f"{path} should {expected_form}, but {actual_form}."
    return _describe_wrong_value(evaluation, path, aligned_array, expected)


def build_example(evaluation: PartEvaluation) -> dict[str, str]:
    """The keys "expected" and "got" are part of the report's JSON format."""
    example = {name: format_value(value) for name, value in _get_named_arguments(evaluation).items()}
    example["expected"], actual_text = _format_example_outputs(evaluation)
    if actual_text is not None:
        example["got"] = actual_text
    return {label: text[:_MAX_EXAMPLE_CHARACTERS] for label, text in example.items()}


def _get_named_arguments(evaluation: PartEvaluation) -> dict[str, Any]:
    case = evaluation.example_case
    return dict(zip(evaluation.group.parameter_names, case.args)) | case.kwargs


def _describe_non_numeric(output: PlainData) -> str:
    if type(output) is not list:
        return f"is {describe_value(output)}"
    for item in output:
        if to_numeric_array(item) is None:
            return f"holds {describe_value(item)}"
    return "is a ragged list, whose items differ in shape"


def _describe_wrong_value(evaluation: PartEvaluation, path: OutputPath, actual: Array, expected: Array) -> str:
    index = _find_first_wrong_index(evaluation, actual, expected)
    subject = f"{path}{list(index)}" if index else str(path)
    values = [expected[index], _match_booleans(actual, expected)[index]]
    digits = 4 if f"{values[0]:.4g}" != f"{values[1]:.4g}" else 8
    expected_text, actual_text = (str(value) if value.dtype == bool else f"{value:.{digits}g}" for value in values)
    arguments = _get_named_arguments(evaluation).items()
    scalars = ", ".join(f"{name} = {value:g}" for name, value in arguments if isinstance(value, float))
    return f"Expected {subject} = {expected_text}, got {actual_text}{f' ({scalars})' if scalars else ''}."


def _match_booleans(actual: Array, expected: Array) -> Array:
    """Show zeros and ones as booleans where booleans are expected."""
    return actual != 0 if expected.dtype == bool and np.isin(actual, (0, 1)).all() else actual


def _find_first_wrong_index(evaluation: PartEvaluation, actual: Array, expected: Array) -> tuple[int, ...]:
    is_wrong = ~mark_valid_elements(actual, expected, evaluation.part)
    return tuple(map(int, np.unravel_index(is_wrong.argmax(), is_wrong.shape)))


def _format_example_outputs(evaluation: PartEvaluation) -> tuple[str, str | None]:
    """Return the expected and the actual output as text. There is no actual output after an exception."""
    case, outcome, mismatch = evaluation.example_case, evaluation.example_outcome, evaluation.example_mismatch
    paths = [mismatch.output] if mismatch.output else list(map(OutputPath, evaluation.graded_outputs))
    expected, actual = paths[0].find_value(case.expected), evaluation.get_array(outcome, paths[0])
    if actual is not None and isinstance(expected, np.ndarray) and mismatch.kind is MismatchKind.VALUE:
        actual = actual.reshape(expected.shape)
        index = _find_first_wrong_index(evaluation, actual, expected)
        return format_value(expected, index), format_value(_match_booleans(actual, expected), index)
    expected_text = "\n".join(format_value(path.find_value(case.expected)) for path in paths)
    if case.raises:
        expected_text = " or ".join(case.exception_names)
    if isinstance(outcome, CallError):
        return expected_text, None
    output = evaluation.get_output(outcome, mismatch.output) if mismatch.output else None
    if isinstance(expected, np.ndarray) and mismatch.output and actual is not None:
        output = actual
    return expected_text, format_value(outcome if output is None else output)

"""Diagnosis of a result with the wrong form: no value, the wrong number of values, the wrong type or shape."""

import ast
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from grader.course.authoring import Array
from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.comparison.output_path import OutputPath
from grader.engine.comparison.structure import MismatchKind
from grader.engine.comparison.tolerance import align_shape, is_within_tolerance
from grader.engine.diagnosis.result import Diagnosis
from grader.engine.diagnosis.source_search import find_top_level_definition
from grader.engine.protocol.response import CallError, Outcome
from grader.engine.protocol.values import to_numeric_array

_MAX_PERMUTED_OUTPUTS = 4
_MAX_LISTED_INDICES = 8
_MATCH_TOLERANCE = 1e-7
_MAX_MATCHED_SIZE = 500  # Matching entries by value takes quadratic memory.
_MIN_MATCHED_VALUES = 5  # Fewer distinct values could be among the expected ones by chance.
_REDUCTIONS = [partial(reduce, axis=axis) for axis in (None, 0, -1) for reduce in (np.sum, np.mean)]
# What each function removes from an array.
_TRIMMERS = {
    "first entry or row": itemgetter(np.s_[1:]),
    "last entry or row": itemgetter(np.s_[:-1]),
    "first column": itemgetter(np.s_[:, 1:]),
    "last column": itemgetter(np.s_[:, :-1]),
}

type _Transform = Callable[[Any], Any]


class _ArrayPair(NamedTuple):
    case_index: int
    actual: Array
    expected: Array


def diagnose_form(evaluation: PartEvaluation, files: dict[str, str]) -> Iterator[Diagnosis]:
    if not evaluation.part.driver:  # With a driver, the return statement is the driver's.
        yield from _diagnose_none_result(evaluation, files)
        yield from _diagnose_return_statement(evaluation)
    mismatch = evaluation.example_mismatch
    if mismatch.output and mismatch.kind is MismatchKind.TYPE and not evaluation.fails_only_edge_cases:
        advice = f"Check what is assigned to {mismatch.output}. The docstring says which numbers it holds."
        output = evaluation.get_output(evaluation.example_outcome, mismatch.output)
        if type(output) is list and all(to_numeric_array(item) is not None for item in output):
            advice += " To make one vector from several arrays, ravel each and join them with np.concatenate."
        yield Diagnosis("not-numbers", advice)
    if mismatch.output and mismatch.kind is MismatchKind.SHAPE:
        yield from _diagnose_shape(evaluation, mismatch.output)


def returns_single_array(evaluation: PartEvaluation) -> bool:
    """Whether a function with several outputs returns one array, whose rows were then taken for those outputs."""
    output_names, outcomes = evaluation.group.output_names, evaluation.outcomes
    if len(output_names) == 1 or evaluation.part.driver or evaluation.example_mismatch.kind is not MismatchKind.SHAPE:
        return False
    return all(isinstance(outcome, np.ndarray | CallError) for outcome in outcomes)


def _diagnose_none_result(evaluation: PartEvaluation, files: dict[str, str]) -> Iterator[Diagnosis]:
    if not all(outcome is None for outcome in evaluation.outcomes):
        return
    function = find_top_level_definition(files.get(evaluation.graded_file or "", ""), evaluation.part.function)
    if isinstance(function, ast.FunctionDef):
        last_statement, return_list = function.body[-1], ", ".join(evaluation.group.output_names)
        if not (isinstance(last_statement, ast.Return) and last_statement.value):
            advice = f"End the function with `return {return_list}`, at the indentation of its body."
            yield Diagnosis("no-return", advice)


def _diagnose_return_statement(evaluation: PartEvaluation) -> Iterator[Diagnosis]:
    output_count, return_list = len(evaluation.group.output_names), ", ".join(evaluation.group.output_names)
    mismatch = evaluation.example_mismatch
    fails_uniformly = all(other == mismatch for other in evaluation.mismatches)
    if _passes_when_reordered(evaluation):
        yield Diagnosis("returns-swapped", f"The values are correct but in the wrong order. Return {return_list}.")
    if mismatch.kind is MismatchKind.MISSING and evaluation.example_outcome is not None and fails_uniformly:
        advice = f"{mismatch.output} is missing: the function must return {return_list}."
        yield Diagnosis("return-missing", advice)
    if (mismatch.kind is MismatchKind.OUTPUT_COUNT and fails_uniformly) or returns_single_array(evaluation):
        yield Diagnosis("return-count", f"The function must return {output_count} values: {return_list}.")
    if output_count == 1 and (results := _get_short_lists(evaluation)):
        for index in range(min(map(len, results))):
            if _passes_all_cases(evaluation, [result[index] for result in results]):
                yield Diagnosis("return-count", f"The answer is one of several values. Return only {return_list}.")


def _get_short_lists(evaluation: PartEvaluation) -> list[list[Any]]:
    """Return the outcomes if every one is a list of a few values, and otherwise an empty list."""
    results = [o for o in evaluation.outcomes if type(o) is list and 1 < len(o) <= _MAX_PERMUTED_OUTPUTS]
    return results if len(results) == len(evaluation.outcomes) else []


def _passes_when_reordered(evaluation: PartEvaluation) -> bool:
    output_count, results = len(evaluation.group.output_names), _get_short_lists(evaluation)
    if not results or any(len(result) != output_count for result in results):
        return False
    return any(
        _passes_all_cases(evaluation, [[result[index] for index in order] for result in results])
        for order in permutations(range(output_count))
    )


def _passes_all_cases(evaluation: PartEvaluation, outcomes: Sequence[Outcome]) -> bool:
    return not any(evaluation.compare_outcome(index, outcome) for index, outcome in enumerate(outcomes))


def _diagnose_shape(evaluation: PartEvaluation, output: OutputPath) -> Iterator[Diagnosis]:
    name, pairs = str(output), []
    for index in evaluation.failing_indices:
        # A wrong shape often raises later, as in a loop's second iteration. The other cases still show the shape.
        if isinstance(evaluation.outcomes[index], CallError):
            continue
        actual = evaluation.get_array(evaluation.outcomes[index], output)
        if actual is None or (expected := evaluation.get_expected_array(index, output)) is None:
            return
        pairs.append(_ArrayPair(index, actual.squeeze(), expected.squeeze()))

    if all(actual.ndim == 2 > expected.ndim and actual.shape[0] == actual.shape[1] for _, actual, expected in pairs):
        yield Diagnosis(
            "broadcast",
            f"{name} is a square matrix. Combining a column of shape (k, 1) with a flat (k,) array gives (k, k), "
            "as does an outer product, or `*` where `@` belongs.",
        )
    # Zeros and NaN are equal under many transforms.
    has_evidence = any(pair.actual.any() and np.isfinite(pair.actual).all() for pair in pairs)
    if has_evidence and len(pairs) + len(evaluation.crashed_edge_indices) == len(evaluation.failing_indices):
        yield from _diagnose_transform(evaluation, name, pairs)
        yield from _diagnose_omitted_entries(evaluation, name, pairs)
    if not evaluation.fails_only_edge_cases:
        yield from _diagnose_axes(evaluation, name, pairs)


def _diagnose_transform(evaluation: PartEvaluation, name: str, pairs: list[_ArrayPair]) -> Iterator[Diagnosis]:
    """Find a transform of the actual or the expected array that makes the two equal in every failing case."""

    def are_equal(transform_actual: _Transform = np.asarray, transform_expected: _Transform = np.asarray) -> bool:
        for pair in pairs:
            if not pair.actual.size:  # np.mean would warn on the instructor's terminal.
                return False
            try:
                expected = np.asarray(transform_expected(pair.expected))
                actual = align_shape(np.asarray(transform_actual(pair.actual)), expected)
            except IndexError, ValueError:
                return False
            if actual is None or not actual.size or not is_within_tolerance(actual, expected, evaluation.part).all():
                return False
        return True

    if are_equal(transform_actual=np.transpose):
        yield Diagnosis("transposed", f"The values are correct, but {name} is transposed: swap its rows and columns.")
    if are_equal(transform_expected=np.ravel) or are_equal(transform_actual=np.ravel):
        yield Diagnosis("reshaped", f"The values are correct and in order. Give {name} the shape in the docstring.")
    if any(are_equal(transform_actual=reduce) for reduce in _REDUCTIONS):
        yield Diagnosis("not-summed", f"{name} holds the separate terms. Combine them with a sum or a mean.")
    if any(are_equal(transform_expected=reduce) for reduce in _REDUCTIONS):
        yield Diagnosis("summed", f"The entries of {name} are merged by a sum or mean that needs an axis, or is extra.")
    yield from _diagnose_trimmed_end(name, are_equal)


def _diagnose_trimmed_end(name: str, are_equal: Callable[..., bool]) -> Iterator[Diagnosis]:
    for description, trim in _TRIMMERS.items():
        if are_equal(transform_actual=trim):
            yield Diagnosis("extra-entry", f"{name} is correct except for an extra {description}.")
        if are_equal(transform_expected=trim):
            yield Diagnosis("entry-missing", f"{name} lacks its {description}.")


def _diagnose_omitted_entries(evaluation: PartEvaluation, name: str, pairs: list[_ArrayPair]) -> Iterator[Diagnosis]:
    """Recognize a vector that is too short, and holds only expected values in every failing case."""
    omitted_indices = {}
    for case_index, actual, expected in pairs:
        if not (actual.ndim == expected.ndim == 1 and actual.size < expected.size <= _MAX_MATCHED_SIZE):
            return
        # Rows are the actual entries, and columns the expected ones.
        matches = np.isclose(actual[:, None], expected, rtol=_MATCH_TOLERANCE, atol=0)
        omitted_indices[case_index] = np.flatnonzero(~matches.any(axis=0))
        if not matches.any(axis=1).all():
            return
    indices = omitted_indices.get(evaluation.example_case_index, np.empty(0))
    if len(indices) and any(len(np.unique(pair.actual)) >= _MIN_MATCHED_VALUES for pair in pairs):
        listing = ", ".join(map(str, indices[:_MAX_LISTED_INDICES]))
        suffix = " and others" if len(indices) > _MAX_LISTED_INDICES else ""
        advice = (
            f"Every value in {name} belongs to the answer, but those for the indices {listing}{suffix} are omitted."
        )
        yield Diagnosis("entry-missing", advice)


def _diagnose_axes(evaluation: PartEvaluation, name: str, pairs: list[_ArrayPair]) -> Iterator[Diagnosis]:
    if all(pair.actual.ndim > pair.expected.ndim for pair in pairs):
        advice = f"{name} has too many axes."
        yield Diagnosis("extra-axis", advice)
    if all(pair.actual.ndim < pair.expected.ndim for pair in pairs):
        yield Diagnosis("axis-lost", f"{name} has too few axes.")
    if len(pairs) < 2 or not all(pair.actual.ndim == pair.expected.ndim == 1 for pair in pairs):
        return
    argument_lists = [evaluation.cases[pair.case_index].args for pair in pairs]
    for index, parameter_name in enumerate(evaluation.group.parameter_names):
        shapes = [
            getattr(arguments[index], "shape", ()) if index < len(arguments) else () for arguments in argument_lists
        ]
        lengths = [{len(pair.actual), len(pair.expected)} for pair in pairs]
        if all(len(shape) == 2 and set(shape) == both_lengths for shape, both_lengths in zip(shapes, lengths)):
            advice = f"The length of {name} follows the wrong axis of {parameter_name}: rows and columns are swapped."
            yield Diagnosis("wrong-axis", advice)

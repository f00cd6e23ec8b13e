"""Comparison of a student's intermediate values with the reference's, which never leave the trusted process."""

import ast
import math
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from grader.course.authoring import Array
from grader.course.catalog import Exercise
from grader.course.reference_source import parse_reference
from grader.engine.answer_key.case_groups import CaseGroup
from grader.engine.comparison.tolerance import align_shape
from grader.engine.diagnosis.localization.search_client import Trace
from grader.engine.protocol.values import PlainData, to_numeric_array
from grader.engine.worker.search.tracing import (
    ITERATION_COUNT,
    StatementValues,
    TracedStatement,
    list_statements,
    trace_call,
)

_RELATIVE_TOLERANCE = 1e-9
_ABSOLUTE_TOLERANCE = 1e-12

type _Series = list[Array | None]  # One sample of one variable at one statement, in each traced call.


class ValueComparison(NamedTuple):
    """Statements are identified by their index in the trace."""

    correct_names: dict[int, list[str]]  # For each statement that computes only values that the reference has too.
    initializers: set[int]  # These start a variable as zeros, infinite, empty or an argument, and prove nothing.
    differing_names: dict[int, str]  # The reference has a variable of this name, whose value the student never has.


def compare_values(trace: Trace, group: CaseGroup, case_indices: Sequence[int], sample_index: int) -> ValueComparison:
    """In a kit, which has no reference, no statement is found to be correct or to differ."""
    comparison = ValueComparison({}, set(), {})
    if len(trace.values_by_call) != len(case_indices):
        return comparison
    reference = [] if group.exercise.is_recorded else _get_reference_series(group, tuple(case_indices), sample_index)
    student = [_list_series(trace.values_by_call, index, sample_index) for index in range(len(trace.statements))]
    reproduced_names = {
        name
        for name, expected in reference
        if any(_are_equal(actual, expected) for variables in student for actual in variables.values())
    }
    unreproduced_names = {name for name, _ in reference} - reproduced_names - {ITERATION_COUNT}
    arguments = [
        list(map(to_numeric_array, values)) for values in zip(*(group.cases[index].args for index in case_indices))
    ]
    for index, variables in enumerate(student):
        if not variables:
            continue
        is_allocation = _is_initializer(trace, index) and all(map(_is_blank, variables.values()))
        if is_allocation or _is_argument_copy(trace, index, variables, arguments):
            comparison.initializers.add(index)
        elif differing_names := sorted(unreproduced_names.intersection(variables)):
            if not _is_partial_update(trace, index):
                comparison.differing_names[index] = differing_names[0]
        elif trace.statements[index].is_loop:
            if _has_reference_values(variables, reference):
                comparison.correct_names[index] = []
        elif _has_reference_values(variables, reference) and not _is_duplicate(variables, student[:index], reference):
            comparison.correct_names[index] = list(variables)
    return comparison


def _is_initializer(trace: Trace, index: int) -> bool:
    """Whether the statement creates variables that later statements update."""
    statement = trace.statements[index]
    existing_names = {*other.writes for other in trace.statements[:index]}.union(*statement.reads)
    updated_names = {*other.writes for other in trace.statements[index + 1 :]}
    return (
        not statement.is_loop and existing_names.isdisjoint(statement.writes) and updated_names >= {*statement.writes}
    )


def _is_argument_copy(trace: Trace, index: int, variables: dict[str, _Series], arguments: list[_Series]) -> bool:
    """Whether the statement only copies an argument, as `theta = theta.copy()` does, for later statements to update."""
    updated_names = {*other.writes for other in trace.statements[index + 1 :]}
    return (
        updated_names.issuperset(trace.statements[index].writes)
        and all(values[index].execution_count == 1 for values in trace.values_by_call)
        and all(any(_are_equal(series, argument) for argument in arguments) for series in variables.values())
    )


def _is_partial_update(trace: Trace, index: int) -> bool:
    """Whether the statement updates a variable that its block updates again, as `theta[0] -= ...` before `theta[1]`.

    The reference need not have the value in between.
    """
    statement = trace.statements[index]
    later_statements = (
        other for other in trace.statements[index + 1 :] if other.parent_index == statement.parent_index
    )
    updated_names = {*other.writes for other in later_statements}
    return not updated_names.intersection(statement.writes).isdisjoint(statement.reads[0])


def _is_duplicate(
    variables: dict[str, _Series], earlier_variables: list[dict[str, _Series]], reference: list[tuple[str, _Series]]
) -> bool:
    """A value that the student has more often than the reference does may be a copy that lacks its next step."""
    earlier_series = [*other.values() for other in earlier_variables]
    for series in variables.values():
        earlier_count = sum(_are_equal(series, other) for other in earlier_series)
        if earlier_count and earlier_count >= sum(_are_equal(series, expected) for _, expected in reference):
            return True
    return False


@lru_cache(64)
def _get_reference_series(
    group: CaseGroup, case_indices: tuple[int, ...], sample_index: int
) -> list[tuple[str, _Series]]:
    statements = _list_reference_statements(group.exercise)
    definition = getattr(group.exercise.import_module("reference"), group.function_name)
    traces = [trace_call(statements, partial(group.run_variant, definition, index)) for index in case_indices]
    complete_traces = [trace for trace in traces if trace is not None]
    if len(complete_traces) < len(traces):
        return []
    variables = [*_list_series(complete_traces, index, sample_index).items() for index in range(len(statements))]
    return [
        (name, series) for name, series in variables if not _is_blank(series) and any(a is not None for a in series)
    ]


@cache
def _list_reference_statements(exercise: Exercise) -> list[TracedStatement]:
    path = str(getattr(exercise.import_module("reference"), "__file__", ""))
    nodes = parse_reference(exercise).body
    return list_statements((path, node) for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef))


def _list_series(
    values_by_call: list[list[StatementValues]], statement_index: int, sample_index: int
) -> dict[str, _Series]:
    calls: list[dict[str, PlainData]] = [values[statement_index].samples[sample_index] for values in values_by_call]
    names = dict.fromkeys([*values for values in calls])
    return {name: [to_numeric_array(values.get(name)) for values in calls] for name in names}


def _has_reference_values(variables: dict[str, _Series], reference: list[tuple[str, _Series]]) -> bool:
    """A loop variable that starts at 0 matches nothing, so such a loop is judged by its number of iterations."""

    def has_match(name: str) -> bool:
        # With `n, m = X.shape` in the wrong order, each value is one of the reference's, under the other name.
        namesakes = [series for other_name, series in reference if other_name == name]
        if not namesakes and name != ITERATION_COUNT:
            namesakes = [series for other_name, series in reference if other_name != ITERATION_COUNT]
        return any(_are_equal(variables[name], expected) for expected in namesakes)

    is_loop = ITERATION_COUNT in variables
    return all(has_match(name) for name, series in variables.items() if not (is_loop and _is_blank(series)))


def _is_blank(series: _Series) -> bool:
    arrays = [array for array in series if array is not None]
    return bool(arrays) and all(((array == 0) | (abs(array) == math.inf)).all() for array in arrays)


def _are_equal(actual: _Series, expected: _Series) -> bool:
    return any(array is not None for array in actual) and all(map(_are_arrays_equal, actual, expected))


def _are_arrays_equal(actual: Array | None, expected: Array | None) -> bool:
    """NaN and infinity equal nothing, because too many formulas produce them."""
    if actual is None or expected is None:
        return actual is expected
    if actual.size != expected.size or (aligned := align_shape(actual, expected)) is None:
        return False
    return bool((abs(aligned - expected) < _ABSOLUTE_TOLERANCE + _RELATIVE_TOLERANCE * abs(expected)).all())

"""The search for a way to call a function, and to read its result, with which it passes the part's cases."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, permutations, product
from typing import Any, NamedTuple

import numpy as np

from grader.engine.comparison.mismatch import find_mismatch
from grader.engine.diagnosis.conventions.experiment import Experiment, FunctionDescription
from grader.engine.protocol.response import CallError, Outcome
from grader.engine.protocol.values import Call, to_numeric_array

_MAX_ORDERS = 24
_MAX_PERMUTED_ARGUMENTS = 8
_MAX_CALLS = 64


class CallAdaptation(NamedTuple):
    """Each field holds indices into a case's positional arguments."""

    order: tuple[int, ...]  # The argument that each of the student's parameters receives.
    columns: tuple[int, ...] = ()  # These vectors are passed with the shape (k, 1).
    labels: tuple[int, ...] = ()  # These labels are passed counted from 1.

    def apply(self, call: Call) -> Call:
        args = list(call.args)
        for index, value in enumerate(args):  # An edge case may have fewer arguments, or a scalar for a vector.
            if index in self.labels and (_is_vector(value) or type(value) is list):
                args[index] = [label + 1 for label in value] if type(value) is list else value + 1
            if index in self.columns and _is_vector(value):
                args[index] = args[index][:, None]
        return Call((*(args[index] for index in self.order if index < len(args)),), call.kwargs)


class Reading(NamedTuple):
    """An interpretation of a result."""

    only_output: str = ""  # The result is this output alone, of the several that are required.
    label_output: str = ""  # This output is counted from 1.


class Adaptation(NamedTuple):
    call: CallAdaptation
    reading: Reading


def find_adaptation(experiment: Experiment, function_name: str, readings: Sequence[Reading]) -> Adaptation | None:
    """Return the simplest adaptation with which `function_name` passes."""
    description = experiment.describe_function(function_name)
    if not description or not experiment.case_indices:
        return None
    calls = experiment.get_calls()
    candidates = list_call_adaptations(experiment, description)
    first_outcomes = experiment.call_function(function_name, [candidate.apply(calls[0]) for candidate in candidates])
    for (candidate, first_outcome), reading in product(zip(candidates, first_outcomes), readings):
        if matches_reading(experiment, reading, experiment.case_indices[0], first_outcome):
            outcomes = experiment.call_function(function_name, list(map(candidate.apply, calls)))
            if experiment.confirms(outcomes, partial(matches_reading, experiment, reading)):
                return Adaptation(candidate, reading)
    return None


def list_readings(experiment: Experiment) -> list[Reading]:
    """Return the readings of a complete result, then those of a single output."""
    evaluation = experiment.evaluation
    cases = [evaluation.cases[index] for index in experiment.case_indices]
    label_outputs = [name for name in evaluation.graded_outputs if _are_labels([case.expected[name] for case in cases])]
    output_names = evaluation.group.output_names
    return [
        Reading(),
        *(Reading(label_output=name) for name in label_outputs),
        *(Reading(only_output=name) for name in output_names if len(output_names) > 1),
    ]


def matches_reading(experiment: Experiment, reading: Reading, case_index: int, outcome: Outcome) -> bool:
    evaluation = experiment.evaluation
    output_names, compared_names = evaluation.group.output_names, evaluation.graded_outputs
    if isinstance(outcome, CallError):
        return False
    if reading.only_output:
        if evaluation.part.check:  # A check may accept any value of an output that it does not read.
            return False
        compared_names = [reading.only_output]
        outcome = [outcome if name == reading.only_output else None for name in output_names]
    elif reading.label_output:
        outputs = {name: evaluation.get_output(outcome, name) for name in output_names}
        if (labels := to_numeric_array(outputs[reading.label_output])) is None:
            return False
        outputs[reading.label_output] = labels - 1
        outcome = list(outputs.values()) if len(outputs) > 1 else labels - 1
    return find_mismatch(evaluation.part, compared_names, evaluation.cases[case_index], outcome) is None


def match_parameters(experiment: Experiment, parameters: Sequence[str]) -> list[int | None]:
    """Return for each of `parameters` the index of the required parameter with that name, if there is one."""
    required_names = experiment.evaluation.group.parameter_names
    indices = {normalize_name(name): index for index, name in enumerate(required_names)}
    if len(indices) < len(required_names):  # Some differ only in case, as X and x do.
        return [required_names.index(name) if name in required_names else None for name in parameters]
    return [indices.get(normalize_name(name)) for name in parameters]


def normalize_name(name: str) -> str:
    return name.replace("_", "").lower()


def list_call_adaptations(experiment: Experiment, description: FunctionDescription) -> list[CallAdaptation]:
    """Return the adaptations to try, the simplest first."""
    arguments = list(zip(*(call.args for call in experiment.get_calls())))  # For each index, its value in every case.
    vectors = [index for index, values in enumerate(arguments) if all(map(_is_vector, values))]
    labels = tuple(index for index, values in enumerate(arguments) if _are_labels(values))
    column_sets = dict.fromkeys([(), *((index,) for index in vectors), tuple(vectors)])
    orders = list(islice(_generate_orders(experiment, description), _MAX_ORDERS))
    combinations = islice(product(dict.fromkeys([(), labels]), column_sets, orders), _MAX_CALLS)
    return [CallAdaptation(order, column_set, label_set) for label_set, column_set, order in combinations]


def _generate_orders(experiment: Experiment, description: FunctionDescription) -> Iterator[tuple[int, ...]]:
    """A parameter with a required name receives that argument, so a fault in the body is never called an order."""
    argument_count = max(len(call.args) for call in experiment.get_calls())
    if len(description.required_parameters) > argument_count:
        return
    matches = match_parameters(experiment, description.parameters[:argument_count])
    matches = [index if index is not None and index < argument_count else None for index in matches]
    free_indices = [index for index in range(argument_count) if index not in matches]
    if len(free_indices) > _MAX_PERMUTED_ARGUMENTS:
        yield tuple(range(argument_count))
        return
    for selection in map(iter, permutations(free_indices, matches.count(None))):
        yield tuple(next(selection) if index is None else index for index in matches)


def _is_vector(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 1


def _are_labels(values: Sequence[Any]) -> bool:
    """Whether every value is a vector of whole numbers from 0. Only 0 and 1 would be truth values."""
    if not all(_is_vector(value) or type(value) is list for value in values):
        return False
    items = [*value for value in values]
    if not items or not all(isinstance(item, int | float | np.integer) and item >= 0 for item in items):
        return False
    return all(item % 1 == 0 for item in items) and max(items) > 1

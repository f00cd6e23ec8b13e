"""Diagnosis of a function that expects another argument order, column vectors, or labels from 1."""

from collections.abc import Iterator

from grader.engine.diagnosis.conventions.adaptation import (
    Adaptation,
    find_adaptation,
    list_call_adaptations,
    list_readings,
    match_parameters,
    matches_reading,
)
from grader.engine.diagnosis.conventions.experiment import Experiment
from grader.engine.diagnosis.result import Diagnosis
from grader.engine.protocol.response import CallError


def diagnose_calling_convention(experiment: Experiment) -> Iterator[Diagnosis]:
    adaptation = find_adaptation(experiment, experiment.function_name, list_readings(experiment))
    if not adaptation:
        yield from _diagnose_order_by_names(experiment)
        return
    differences = list(describe_differences(experiment, experiment.function_name, adaptation))
    if not differences:
        return
    sentences = [*(difference.advice for difference in differences), _describe_remainder(experiment, adaptation)]
    yield Diagnosis(differences[0].mistake_id, " ".join(sentences))


def describe_differences(experiment: Experiment, function_name: str, adaptation: Adaptation) -> Iterator[Diagnosis]:
    required_names, call = experiment.evaluation.group.parameter_names, adaptation.call
    argument_count = max(len(original.args) for original in experiment.get_calls())
    if call.order != tuple(range(argument_count)):
        yield _describe_order(experiment, function_name, call.order)
    if call.columns:
        names = " and ".join(required_names[index] for index in call.columns)
        advice = (
            f"Your code needs {names} as a column, but a vector here is flat, with the shape (k,): it has no second "
            "index, and a column minus a flat vector is a square matrix. Keep every vector flat."
        )
        yield Diagnosis("column-vectors", advice)
    label_names = [*(required_names[index] for index in call.labels), *filter(None, [adaptation.reading.label_output])]
    if label_names:
        advice = f"Your code counts the values in {' and '.join(label_names)} from 1. They start at 0 here."
        yield Diagnosis("labels-from-1", advice)


def _describe_order(experiment: Experiment, function_name: str, order: tuple[int, ...]) -> Diagnosis:
    required_names = experiment.evaluation.group.parameter_names
    description = experiment.describe_function(function_name)
    parameters = description.parameters if description else []
    advice = f"Your parameters are ({', '.join(parameters)}); they must be ({', '.join(required_names)})."
    return Diagnosis("signature" if list(order) == sorted(order) else "argument-order", advice)


def _diagnose_order_by_names(experiment: Experiment) -> Iterator[Diagnosis]:
    """With a second mistake nothing passes. The order is still confirmed if matching the names ends an exception."""
    description = experiment.describe_function(experiment.function_name)
    if not description or not experiment.evaluation.error:
        return
    if all(match in (None, index) for index, match in enumerate(match_parameters(experiment, description.parameters))):
        return
    candidates, failed_call = list_call_adaptations(experiment, description), experiment.get_calls()[0]
    outcomes = experiment.call_function(experiment.function_name, [call.apply(failed_call) for call in candidates])
    for candidate, outcome in zip(candidates, outcomes):
        if not isinstance(outcome, CallError):
            diagnosis = _describe_order(experiment, experiment.function_name, candidate.order)
            yield diagnosis._replace(advice=f"{diagnosis.advice} That is not the only difference.")


def _describe_remainder(experiment: Experiment, adaptation: Adaptation) -> str:
    """Say what still fails with `adaptation`, which passes the ordinary cases."""
    evaluation, reading = experiment.evaluation, adaptation.reading
    if reading.only_output:
        required_outputs = ", ".join(evaluation.group.output_names)
        return f"Then {reading.only_output} is correct, but the function must return {required_outputs}."
    indices = [index for index, case in enumerate(evaluation.cases) if not case.raises]
    calls = [adaptation.call.apply(evaluation.group.calls[index]) for index in indices]
    outcomes = experiment.call_function(experiment.function_name, calls)
    failing_edges = [
        evaluation.cases[index].edge
        for index, outcome in zip(indices, outcomes)
        if not matches_reading(experiment, reading, index, outcome)
    ]
    if not failing_edges:
        return "Apart from that, it computes the expected values."
    if all(failing_edges):
        return f"It also fails when {' or '.join(dict.fromkeys(failing_edges))}."
    return "It also raises an exception on some inputs."

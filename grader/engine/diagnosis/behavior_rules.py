"""Diagnosis from a function's behavior: on which cases it fails, and which arguments it responds to."""

from collections.abc import Iterator

import numpy as np

from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.comparison.output_path import OutputPath
from grader.engine.comparison.structure import MismatchKind
from grader.engine.comparison.tolerance import is_within_tolerance
from grader.engine.diagnosis.case_variables import compute_case_variables
from grader.engine.diagnosis.mutant_matching import are_outcomes_equal
from grader.engine.diagnosis.result import Diagnosis
from grader.engine.protocol.response import CallError
from grader.engine.protocol.values import Call

_FINITE_DIFFERENCE_STEP = 1e-5
_MAX_GRADIENT_SIZE = 200


def diagnose_constant_output(evaluation: PartEvaluation) -> Iterator[Diagnosis]:
    first_outcome, *other_outcomes = evaluation.outcomes
    arrays = [evaluation.get_array(first_outcome, name) for name in evaluation.graded_outputs]
    is_finite = all(array is not None and np.isfinite(array).all() for array in arrays)
    if not (is_finite and other_outcomes and evaluation.cases[0].has_arguments):
        return
    if all(are_outcomes_equal(evaluation, first_outcome, other, evaluation.graded_outputs) for other in other_outcomes):
        yield Diagnosis("constant-answer", "It returns the same value for every input. Compute it from the arguments.")


def diagnose_failure_condition(evaluation: PartEvaluation) -> Iterator[Diagnosis]:
    """When some cases pass, state what distinguishes them from the failing cases."""
    if evaluation.fails_only_edge_cases:
        edges = " or ".join(dict.fromkeys(evaluation.cases[index].edge for index in evaluation.failing_indices))
        yield Diagnosis("edge-case", f"It fails only when {edges}. The docstring says what should happen then.")
    is_failing = np.array([mismatch is not None for mismatch in evaluation.mismatches])
    for label, values in compute_case_variables(evaluation.group).items():
        passing_values = set(values[~is_failing])
        # Every case has its own sizes, so one passing case is evidence only if a parameter is 0 or 1 in it.
        is_special_value = passing_values <= {0, 1} and label in evaluation.group.parameter_names
        is_significant = ((~is_failing).sum() > 1 or is_special_value) and is_failing.sum() > 1
        if len(passing_values) == 1 and is_significant and passing_values.isdisjoint(values[is_failing]):
            advice = f"Of the inputs tried, it passes only those where {label} is {passing_values.pop():g}."
            yield Diagnosis("one-value-only", advice)


def diagnose_ignored_parameter(evaluation: PartEvaluation, output: OutputPath) -> Iterator[Diagnosis]:
    """A parameter is ignored if changing it should change the output, and never does."""
    perturbations = [
        perturbation
        for perturbation in evaluation.group.perturbations
        if not output.keys
        and output.name in perturbation.affected_outputs
        and not isinstance(evaluation.outcomes[perturbation.case_index], CallError)
    ]
    if not perturbations:
        return
    changes_by_parameter: dict[str, list[bool]] = {}
    for perturbation, outcome in zip(perturbations, evaluation.run_probe([p.call for p in perturbations])):
        before = evaluation.get_array(evaluation.outcomes[perturbation.case_index], output)
        after = evaluation.get_array(outcome, output)
        has_changed = before is None or after is None or not np.array_equal(before, after)
        changes_by_parameter.setdefault(perturbation.parameter_name, []).append(has_changed)
    ignored = [
        parameter
        for parameter, changes in changes_by_parameter.items()
        if len(changes) > 1 and not any(changes) and _ignores_other_values(evaluation, parameter, output)
    ]
    if ignored:
        yield Diagnosis("parameter-ignored", f"Changing {' or '.join(ignored)} should change {output}, and does not.")


def _ignores_other_values(evaluation: PartEvaluation, parameter_name: str, output: OutputPath) -> bool:
    """A perturbation only reorders an array, which does not change its sum or size. So replace the values too."""
    index, case = evaluation.group.parameter_names.index(parameter_name), evaluation.example_case
    if index >= len(case.args) or not isinstance(value := case.args[index], np.ndarray):
        return True
    replacements = [np.zeros_like(value), np.ones_like(value)]
    outcomes = evaluation.run_probe(
        [Call((*case.args[:index], other, *case.args[index + 1 :]), case.kwargs) for other in replacements]
    )
    return bool(outcomes) and all(
        are_outcomes_equal(evaluation, evaluation.example_outcome, outcome, [output.name]) for outcome in outcomes
    )


def diagnose_gradient(evaluation: PartEvaluation) -> Iterator[Diagnosis]:
    """Compare the gradient with finite differences of the student's own cost."""
    parameter_name, mismatch = evaluation.part.gradient_of, evaluation.example_mismatch
    if not parameter_name or not mismatch.output or mismatch.kind is not MismatchKind.VALUE:
        return
    cost_name, name, arguments = evaluation.group.output_names[0], mismatch.output, evaluation.example_case.args
    index = evaluation.group.parameter_names.index(parameter_name)
    if name.name == cost_name or index >= len(arguments):
        return
    point, gradient = arguments[index], evaluation.get_array(evaluation.example_outcome, name)
    if gradient is None or gradient.size != point.size or point.size > _MAX_GRADIENT_SIZE:
        return

    directions = np.eye(point.size) * _FINITE_DIFFERENCE_STEP
    steps = [sign * direction.reshape(point.shape) for direction in directions for sign in (1, -1)]
    outcomes = evaluation.run_probe(
        [
            Call((*arguments[:index], point + step, *arguments[index + 1 :]), evaluation.example_case.kwargs)
            for step in steps
        ]
    )
    cost_arrays = (evaluation.get_array(outcome, cost_name) for outcome in outcomes)
    costs = [array.item() for array in cost_arrays if array is not None and array.size == 1]
    if len(costs) != len(steps) or not any(costs) or not np.isfinite(costs).all():
        return

    numerical_gradient = (np.array(costs[::2]) - costs[1::2]) / (2 * _FINITE_DIFFERENCE_STEP)
    loose_part = evaluation.part._replace(rtol=1e-3, atol=1e-4)
    wrong_indices = np.flatnonzero(~is_within_tolerance(gradient.ravel(), numerical_gradient, loose_part))
    expected_gradient = evaluation.get_expected_array(evaluation.example_case_index, name)
    if not len(wrong_indices):
        # Finite differences are too imprecise to attribute a small error to the cost.
        if (
            expected_gradient is None
            or is_within_tolerance(numerical_gradient, expected_gradient.ravel(), loose_part).all()
        ):
            return
        advice = f"{name} is the true gradient of your own {cost_name}, so they share a mistake. Fix {cost_name} first."
        yield Diagnosis("cost-wrong", advice)
    else:
        advice = (
            f"{name} is not the derivative of your own {cost_name}: changing {parameter_name}[{wrong_indices[0]}] "
            f"changes {cost_name} at the rate {numerical_gradient[wrong_indices[0]]:.4g}. "
            f"{len(wrong_indices)} of its {point.size} entries disagree."
        )
        yield Diagnosis("gradient-disagrees-with-cost", advice)

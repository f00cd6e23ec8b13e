"""The order of the diagnosis rules. A false cause is worse than none, so a rule must explain every case."""

from collections.abc import Iterator

from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.comparison.structure import MismatchKind
from grader.engine.diagnosis import behavior_rules, prerequisites, shape_rules, value_rules
from grader.engine.diagnosis.exception_rules import diagnose_exception
from grader.engine.diagnosis.mutant_matching import find_matching_mutant
from grader.engine.diagnosis.result import Diagnosis
from grader.engine.diagnosis.source_search import diagnose_missing_function
from grader.engine.diagnosis.unwritten import diagnose_unwritten
from grader.engine.protocol.response import CallError


def diagnose_failure(
    evaluation: PartEvaluation, failed_dependencies: list[PartEvaluation], files: dict[str, str]
) -> Diagnosis | None:
    if evaluation.is_function_missing:
        return diagnose_missing_function(evaluation.part.function, files)
    if unwritten := diagnose_unwritten(evaluation, files):
        return unwritten
    if evaluation.cases[-1].raises:
        if evaluation.failing_indices and evaluation.example_case.raises:
            return _diagnose_expected_exception(evaluation)
        evaluation = evaluation.select_value_cases()
    return next(_generate_diagnoses(evaluation, failed_dependencies, files), None)


def _generate_diagnoses(
    evaluation: PartEvaluation, failed_dependencies: list[PartEvaluation], files: dict[str, str]
) -> Iterator[Diagnosis]:
    """Yield diagnoses from the most certain to the least. Only the first is used, so later rules rarely run."""
    # A wrong callee can imitate any mistake in its caller.
    if prerequisite := prerequisites.diagnose_callees(evaluation, failed_dependencies):
        yield prerequisite
    if known_mistake := find_matching_mutant(evaluation):
        yield known_mistake
    if evaluation.error:
        yield from _diagnose_error(evaluation, evaluation.error, files)
        return
    yield from _diagnose_outputs(evaluation, failed_dependencies, files)
    yield from prerequisites.diagnose_earlier_part(evaluation, failed_dependencies)


def _diagnose_expected_exception(evaluation: PartEvaluation) -> Diagnosis | None:
    """Explain a part that fails only cases that expect an exception."""
    if known_mistake := find_matching_mutant(evaluation):
        return known_mistake
    mistake_id = "wrong-exception" if evaluation.error else "exception-missing"
    condition = f"when {edge}" if (edge := evaluation.example_case.edge) else "for this input"
    return Diagnosis(mistake_id, f"It must raise {' or '.join(evaluation.example_case.exception_names)} {condition}.")


def _diagnose_error(evaluation: PartEvaluation, error: CallError, files: dict[str, str]) -> Iterator[Diagnosis]:
    if not error.ends_worker and evaluation.failing_indices:
        yield from prerequisites.diagnose_unflattened_result(evaluation)
    cause = diagnose_exception(evaluation, error, files)
    condition = next(behavior_rules.diagnose_failure_condition(evaluation), None) if evaluation.outcomes else None
    if cause and condition:
        yield cause._replace(advice=f"{cause.advice} {condition.advice}")
    yield from filter(None, (cause, condition))


def _diagnose_outputs(
    evaluation: PartEvaluation, failed_dependencies: list[PartEvaluation], files: dict[str, str]
) -> Iterator[Diagnosis]:
    output = evaluation.example_mismatch.output
    if output and output.name in evaluation.zero_output_names:
        is_empty = not any(getattr(evaluation.get_array(o, output), "size", 0) for o in evaluation.outcomes)
        yield Diagnosis("all-zeros", f"{output} is {'empty' if is_empty else 'zero'} for every input.")
    yield from behavior_rules.diagnose_constant_output(evaluation)
    yield from shape_rules.diagnose_form(evaluation, files)
    if output:
        yield from value_rules.diagnose_values(evaluation, output, files)
    yield from prerequisites.diagnose_unflattened_result(evaluation)
    # An ignored parameter may be a second fault, but an earlier part's wrong shape must be fixed first.
    if evaluation.example_mismatch.kind is MismatchKind.SHAPE:
        yield from prerequisites.diagnose_earlier_part(evaluation, failed_dependencies)
    if output and not evaluation.fails_only_edge_cases:
        yield from behavior_rules.diagnose_ignored_parameter(evaluation, output)
    yield from behavior_rules.diagnose_failure_condition(evaluation)
    yield from behavior_rules.diagnose_gradient(evaluation)

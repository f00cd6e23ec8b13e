"""Recognition of a known mistake: the student's outcomes equal those of its mutant in every case."""

from collections.abc import Container, Iterator
from copy import copy

import numpy as np

from grader.course.authoring import Array
from grader.engine.answer_key import build_answer_key
from grader.engine.answer_key.case_groups import Mutant
from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.comparison.mismatch import find_mismatch
from grader.engine.comparison.output_path import OutputPath
from grader.engine.comparison.structure import Mismatch, MismatchKind, conform_value
from grader.engine.comparison.tolerance import align_shape, is_within_tolerance
from grader.engine.diagnosis.result import Diagnosis
from grader.engine.protocol.containers import Opaque
from grader.engine.protocol.response import CallError, CallResponse, Outcome
from grader.engine.protocol.values import to_expected_value

_CONFIRMATION_SEEDS = (101, 102, 103)  # Constant, so that a class run computes their answer keys once.


def find_matching_mutant(evaluation: PartEvaluation) -> Diagnosis | None:
    """Return the known mistake whose outcomes equal the student's, if those outcomes can identify a mistake."""
    if all(isinstance(outcome, CallError) for outcome in evaluation.outcomes):
        return None
    mutant = _select_mutant(evaluation, ignored_indices=())
    if not mutant and evaluation.ignored_indices:
        mutant = _select_mutant(evaluation, evaluation.ignored_indices)
    return Diagnosis(mutant.mistake_id, mutant.advice) if mutant else None


def find_starter_code(evaluation: PartEvaluation) -> Diagnosis | None:
    """Return the starter code whose outcomes equal the student's. The caller confirms it from the syntax tree."""
    for mutant in evaluation.group.mutants:
        if mutant.is_starter_code and matches_mutant(evaluation, mutant, evaluation.graded_outputs, ()):
            return Diagnosis(mutant.mistake_id, mutant.advice, is_unattempted=True)
    return None


def _has_distinctive_outcomes(evaluation: PartEvaluation) -> bool:
    """Many formulas give NaN, infinity, only zeros or an exception, so these identify no mistake.

    The exception is a failure on edge cases alone: each was designed to expose one kind of mistake.
    """
    if evaluation.fails_only_edge_cases or (evaluation.failing_indices and evaluation.example_case.raises):
        return True
    for case_index in set(evaluation.failing_indices) - evaluation.ignored_indices:
        outcome = evaluation.outcomes[case_index]
        for name in () if isinstance(outcome, CallError) else evaluation.graded_outputs:
            if name not in evaluation.zero_output_names and _has_finite_error(evaluation, case_index, name):
                return True
    return False


def _has_same_error_messages(evaluation: PartEvaluation, mutant: Mutant) -> bool:
    """A message names the operation and its operands, so it identifies a mistake where the exception's type cannot."""
    pairs = ((evaluation.outcomes[index], mutant.get_outcome(index)) for index in evaluation.failing_indices)
    return all(isinstance(a, CallError) and isinstance(b, CallError) and a.message == b.message for a, b in pairs)


def _has_finite_error(evaluation: PartEvaluation, case_index: int, name: str) -> bool:
    actual = evaluation.get_array(evaluation.outcomes[case_index], name)
    expected = evaluation.get_expected_array(case_index, OutputPath(name))
    if actual is None or expected is None:
        return True
    if (aligned := align_shape(actual, expected)) is None:
        return bool(np.isfinite(actual).any())
    return bool((np.isfinite(aligned) & ~is_within_tolerance(aligned, expected, evaluation.part)).any())


def _select_mutant(evaluation: PartEvaluation, ignored_indices: Container[int]) -> Mutant | None:
    """Of several matching mutants, prefer one that also matches the outputs that this part does not grade."""
    all_outputs, best_match = evaluation.group.output_names, None
    for mutant_index, mutant in enumerate(evaluation.group.mutants):
        if not matches_mutant(evaluation, mutant, evaluation.graded_outputs, ignored_indices):
            continue
        if not (_has_distinctive_outcomes(evaluation) or _has_same_error_messages(evaluation, mutant)):
            continue
        if _has_discrete_outputs(evaluation) and not _matches_on_other_inputs(evaluation, mutant_index):
            continue
        if evaluation.graded_outputs == all_outputs or matches_mutant(evaluation, mutant, all_outputs, ignored_indices):
            return mutant
        best_match = best_match or mutant
    return best_match


def matches_mutant(
    evaluation: PartEvaluation, mutant: Mutant, output_names: list[str], ignored_indices: Container[int]
) -> bool:
    # The failing cases come first, because they reject most mutants.
    case_indices = sorted(range(len(evaluation.cases)), key=lambda index: not evaluation.mismatches[index])
    return all(
        index in ignored_indices or _matches_outcome(evaluation, index, mutant.get_outcome(index), output_names)
        for index in case_indices
    )


def _has_discrete_outputs(evaluation: PartEvaluation) -> bool:
    """Two different mistakes can give the same labels or indices on a few cases."""

    def list_arrays() -> Iterator[Array | None]:
        for index in evaluation.failing_indices:
            yield from (evaluation.get_array(evaluation.outcomes[index], name) for name in evaluation.graded_outputs)

    return all(array is None or np.array_equal(array, array.round()) for array in list_arrays())


def _matches_on_other_inputs(evaluation: PartEvaluation, mutant_index: int) -> bool:
    exercise, part = evaluation.group.exercise, evaluation.part
    for seed in () if exercise.is_recorded else _CONFIRMATION_SEEDS:
        group = next(g for g in build_answer_key(exercise, seed) if g.parts == evaluation.group.parts)
        if not (outcomes := evaluation.run_probe(group.calls)):
            return True  # The probe timed out, which refutes nothing.
        group.compute_expected_outputs()
        response = CallResponse(outcomes=outcomes)
        other = PartEvaluation(part, group, response, evaluation.graded_outputs, evaluation.run_probe)
        if not matches_mutant(other, group.mutants[mutant_index], other.graded_outputs, other.crashed_edge_indices):
            return False
    return True


def are_outcomes_equal(evaluation: PartEvaluation, first: Outcome, second: Outcome, output_names: list[str]) -> bool:
    """Compare `output_names` within tolerance. NaN equals NaN, and an exception equals one of the same type."""
    if isinstance(first, CallError) or isinstance(second, CallError):
        return isinstance(first, CallError) and isinstance(second, CallError) and first.has_same_type(second)
    part = evaluation.part._replace(check=None) if evaluation.part.check else evaluation.part
    for name in output_names:
        first_output, second_output = evaluation.get_output(first, name), evaluation.get_output(second, name)
        if first_output is None and second_output is None:  # Neither has this output, so compare the whole results.
            first_output, second_output = first, second
        if isinstance(first_output, Opaque) and isinstance(second_output, Opaque):
            if first_output.description != second_output.description:
                return False
        elif isinstance(
            conform_value(first_output, to_expected_value(second_output), part, OutputPath(name)), Mismatch
        ):
            return False
    return True


def _matches_outcome(
    evaluation: PartEvaluation, case_index: int, mutant_outcome: Outcome, output_names: list[str]
) -> bool:
    """Whether the student's outcome equals `mutant_outcome`, up to the differences that the part's check allows."""
    student_outcome, case = evaluation.outcomes[case_index], evaluation.cases[case_index]
    if are_outcomes_equal(evaluation, student_outcome, mutant_outcome, output_names):
        return True
    if not evaluation.part.check or output_names != evaluation.graded_outputs:
        return False
    mismatches = evaluation.mismatches[case_index], evaluation.compare_outcome(case_index, mutant_outcome)
    if not all(mismatch and mismatch.kind is MismatchKind.CUSTOM_CHECK for mismatch in mismatches):
        return not any(mismatches)
    # Both fail the check. Test whether it accepts the student's outputs when the mutant's are the expected ones.
    mutant_outputs = {
        name: conform_value(
            evaluation.get_output(mutant_outcome, name), case.expected[name], evaluation.part, OutputPath(name)
        )
        for name in output_names
    }
    if all(getattr(output, "size", 0) == 1 for output in mutant_outputs.values()):
        return False  # Two scalars may merely be equally wrong.
    mutant_case = copy(case)
    mutant_case.expected = case.expected | mutant_outputs
    return not find_mismatch(evaluation.part, output_names, mutant_case, student_outcome)

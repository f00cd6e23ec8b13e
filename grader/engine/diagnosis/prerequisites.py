"""Whether a graded function that a part calls is the cause of its failure, judged on the calls that the part made."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from types import FrameType
from typing import Any

import numpy as np

from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.comparison.tolerance import align_shape
from grader.engine.diagnosis.mutant_matching import are_outcomes_equal
from grader.engine.diagnosis.result import PREREQUISITE_MISTAKE_ID, Diagnosis
from grader.engine.protocol.instrumentation import Instrumentation, InstrumentationKind
from grader.engine.protocol.response import CallError
from grader.engine.protocol.values import Call, PlainData, to_numeric_array

_RECORDED_CASE_COUNT = 4
_MAX_CALLS_PER_CASE = 16
_MAX_ARGUMENT_SIZE = 10_000
_MAGNITUDE_MARGIN = 20  # How far a recorded argument may be outside the range of the callee's own cases.
_REFERENCE_TIMEOUT_SECONDS = 0.5


class _Verdict(Enum):
    CORRECT = auto()
    WRONG = auto()
    UNKNOWN = auto()


def diagnose_callees(evaluation: PartEvaluation, failed_dependencies: list[PartEvaluation]) -> Diagnosis | None:
    """Blame a callee that is confirmed to be wrong. If one may be wrong, say so, since no other cause is certain.

    If the example case fails although its calls were correct, this sets `evaluation.inherited_failure_indices`.
    """
    callees = [other for other in failed_dependencies if other.part.function != evaluation.part.function]
    undecided_callee, inherited_indices = None, set[int]()
    for callee in callees:
        verdicts = _judge_callee(evaluation, callee)
        if evaluation.failing_indices and verdicts.get(evaluation.example_case_index) is _Verdict.CORRECT:
            inherited_indices |= {i for i in evaluation.failing_indices if verdicts.get(i) is not _Verdict.CORRECT}
        elif _Verdict.WRONG in verdicts.values():
            advice = f"It calls {callee.part.function}, which does not pass part {callee.part.number} yet."
            return Diagnosis(PREREQUISITE_MISTAKE_ID, f"{advice} Fix that first.")
        elif not evaluation.error and not callee.fails_only_edge_cases:
            undecided_callee = undecided_callee or callee
    if not undecided_callee:
        evaluation.inherited_failure_indices = inherited_indices
        return None
    name, number = undecided_callee.part.function, undecided_callee.part.number
    return Diagnosis(None, f"It calls {name}, which fails part {number} on some inputs. The cause may be in either.")


def diagnose_earlier_part(evaluation: PartEvaluation, failed_dependencies: list[PartEvaluation]) -> Iterator[Diagnosis]:
    """An earlier part of the same function explains this one if neither passes any ordinary case."""
    for earlier in failed_dependencies:
        if earlier.part.function == evaluation.part.function and all(map(_fails_every_case, (earlier, evaluation))):
            advice = f"This builds on part {earlier.part.number}, which fails too. Fix that first."
            yield Diagnosis(PREREQUISITE_MISTAKE_ID, advice)


def diagnose_unflattened_result(evaluation: PartEvaluation) -> Iterator[Diagnosis]:
    """A callee passes with an (n, 1) result, which its caller may not accept. Confirm that by flattening it."""
    called_names = {name for _, name in evaluation.response.reachable_functions}
    calls = [Call(case.args, case.kwargs) for case in evaluation.cases]
    for name in filter(called_names.__contains__, evaluation.part.needs):
        instrumentation = Instrumentation(InstrumentationKind.FLATTEN_RESULTS, name)
        outcomes = evaluation.run_probe([calls[evaluation.example_case_index]], instrumentation)
        if outcomes and not evaluation.compare_outcome(evaluation.example_case_index, outcomes[0]):
            advice = (
                f"{name} returns a 2-D array, such as an (n, 1) gradient, and the code here needs it flat. "
                "This input passes if it is flattened: use .ravel()."
            )
            yield Diagnosis("result-not-flat", advice)


def _judge_callee(evaluation: PartEvaluation, callee: PartEvaluation) -> dict[int, _Verdict]:
    """Return case index -> the verdict on the calls of `callee` in that case. A case that is absent is undecided."""
    error = evaluation.error
    blaming_verdicts = dict.fromkeys(range(len(evaluation.cases)), _Verdict.WRONG)
    has_same_error = callee.is_function_missing or (error and callee.error and _is_same_error(error, callee.error))
    if has_same_error and evaluation.is_error_caused_by(callee):
        return blaming_verdicts
    if callee.is_function_missing or not evaluation.failing_indices or (error and error.ends_worker):
        return {}
    # Calls cannot be compared in a kit, which has no reference. A callee that is wrong on every input needs none.
    can_explain_failure = not error or (not callee.error and not callee.example_mismatch.is_numeric)
    is_always_wrong = can_explain_failure and _fails_every_case(callee)
    if callee.part.driver:  # A driver's calls cannot be replayed one at a time.
        return blaming_verdicts if is_always_wrong else {}
    verdicts = {}
    records_by_case = _record_calls(evaluation, callee.part.function)
    with _limit_time(_REFERENCE_TIMEOUT_SECONDS):
        for index, records in records_by_case.items():
            call_verdicts = {_judge_call(callee, record, ignore_values=error is not None) for record in records}
            if _Verdict.WRONG in call_verdicts or (_Verdict.UNKNOWN in call_verdicts and is_always_wrong):
                verdicts[index] = _Verdict.WRONG
            elif _Verdict.UNKNOWN not in call_verdicts:
                verdicts[index] = _Verdict.CORRECT
    return verdicts


def _is_same_error(first: CallError, second: CallError) -> bool:
    """A timeout is reported at whichever line of a loop was running."""
    return first.has_same_type(second) and (first.ends_worker or first.frames[-1:] == second.frames[-1:])


def _fails_every_case(evaluation: PartEvaluation) -> bool:
    """Edge cases are excluded."""
    return all(mismatch or case.edge for case, mismatch in zip(evaluation.cases, evaluation.mismatches)) and (
        not evaluation.fails_only_edge_cases
    )


def _record_calls(evaluation: PartEvaluation, function_name: str) -> dict[int, list[dict[Any, PlainData]]]:
    """Return case index -> the calls of `function_name`, for the first few failing cases."""
    indices = list(dict.fromkeys([evaluation.example_case_index, *evaluation.failing_indices]))[:_RECORDED_CASE_COUNT]
    calls = [Call(evaluation.cases[index].args, evaluation.cases[index].kwargs) for index in indices]
    outcomes = evaluation.run_probe(calls, Instrumentation(InstrumentationKind.RECORD_CALLS, function_name))
    records_by_case = {}
    for index, outcome in zip(indices, outcomes):
        if isinstance(outcome, dict):
            records = outcome.get("calls")  # An empty list arrives as an array.
            records = records[:_MAX_CALLS_PER_CASE] if type(records) is list else []
            records_by_case[index] = [record for record in records if isinstance(record, dict)]
    return records_by_case


def _judge_call(callee: PartEvaluation, record: dict[Any, PlainData], *, ignore_values: bool) -> _Verdict:
    """With `ignore_values`, finite values of the correct shape are accepted: they do not explain an exception."""
    call = _restore_call(callee, record.get("args"))
    if call is None or callee.group.exercise.is_recorded:
        return _Verdict.UNKNOWN
    expected = callee.group.run_reference(call)
    expected_arrays = {name: callee.get_array(expected, name) for name in callee.graded_outputs}
    if isinstance(expected, CallError) or any(a is not None and np.isnan(a).any() for a in expected_arrays.values()):
        return _Verdict.UNKNOWN
    result = record.get("result")
    if record.get("raised"):
        return _Verdict.WRONG
    if are_outcomes_equal(callee, result, expected, callee.graded_outputs):
        return _Verdict.CORRECT
    for name, expected_array in expected_arrays.items():
        actual = callee.get_array(result, name)
        if expected_array is not None and (actual is None or align_shape(actual, expected_array) is None):
            return _Verdict.WRONG
    # A custom check may accept values that differ from the reference's.
    return _Verdict.UNKNOWN if ignore_values or callee.part.check else _Verdict.WRONG


def _restore_call(callee: PartEvaluation, arguments: PlainData) -> Call | None:
    """Student code chose `arguments`, so the reference gets them only if they resemble those of the callee's cases."""
    if not isinstance(arguments, dict):
        return None
    restored_arguments = []
    for index, value in enumerate(arguments.values()):
        examples = [case.args[index] for case in callee.cases if index < len(case.args) and not case.raises]
        if (argument := _restore_argument(value, examples)) is None:
            return None
        restored_arguments.append(argument)
    return Call(tuple(restored_arguments), {})


def _restore_argument(value: PlainData, examples: list[Any]) -> Any:
    array = to_numeric_array(value)
    arrays = [np.asarray(example) for example in examples if isinstance(example, np.ndarray | np.number | int | float)]
    if array is None or np.iscomplexobj(array) or not 0 < array.size <= _MAX_ARGUMENT_SIZE:
        return None
    if array.ndim not in {example.ndim for example in arrays}:
        return None
    # A reference may need memory that is quadratic in the length of an axis.
    if max(array.shape, default=0) > _MAGNITUDE_MARGIN * max([1, *(*example.shape for example in arrays)]):
        return None
    magnitudes = np.concatenate([abs(example.astype(complex)).ravel() for example in arrays])
    if not abs(array).max() <= _MAGNITUDE_MARGIN * magnitudes.max(initial=1):
        return None
    # A tiny step or tolerance could cost the reference as much as a huge size.
    min_magnitude = magnitudes[magnitudes > 0].min(initial=1) / _MAGNITUDE_MARGIN
    if not any(example.ndim for example in arrays) and 0 < abs(array) < min_magnitude:
        return None
    if all(example.dtype.kind in "biu" for example in arrays) and (array % 1 == 0).all():
        array = array.astype(int)
    return array if array.ndim else array.item()


@contextmanager
def _limit_time(timeout_seconds: float) -> Iterator[None]:
    """Raise TimeoutError in any reference that still runs after `timeout_seconds`. It works in any thread."""
    deadline = time.monotonic() + timeout_seconds

    def check_deadline(frame: FrameType, event: str, argument: object) -> Any:
        if not frame.f_code.co_filename.endswith("reference.py"):
            return None
        if time.monotonic() > deadline:
            raise TimeoutError
        return check_deadline

    previous_function = sys.gettrace()
    sys.settrace(check_deadline)
    try:
        yield
    finally:
        sys.settrace(previous_function)

"""Diagnosis of wrong values without a known mistake: one relation between actual and expected holds in every case."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from grader.course.authoring import Array, Part
from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.comparison.output_path import OutputPath
from grader.engine.comparison.tolerance import align_shape, is_within_tolerance
from grader.engine.diagnosis.case_variables import compute_case_variables
from grader.engine.diagnosis.result import Diagnosis
from grader.engine.diagnosis.source_search import format_frame
from grader.engine.protocol.instrumentation import Instrumentation, InstrumentationKind
from grader.engine.protocol.response import CallError
from grader.engine.protocol.values import Call

_MIN_RATIO_COUNT = 3  # Fewer ratios could fit a formula by chance.
_MIN_DISTINCT_VALUES = 3  # On 0/1 labels, many relations are the same function.
_MIN_FACTOR_DEVIATION = 0.01  # Any small error resembles a factor near 1.
_RATIO_TOLERANCE = 1e-4
_EXACT_TOLERANCE = 1e-7
_CONSTANT_FACTORS = {1: "", 2: "2 * ", 0.5: "0.5 * ", 4: "4 * "}

type _ArrayPairs = dict[int, tuple[Array, Array]]  # Case index -> the actual and the expected output.


class _Relation(NamedTuple):
    mistake_id: str
    transform: Callable[[Any], Any]  # Maps the expected output to the actual one.
    advice: str  # `{}` is the output's name.
    is_exact: bool = False


_RELATIONS = [
    _Relation(
        "sign-flipped",
        np.negative,
        "The sign of {} is flipped, and its magnitude is correct.",
    ),
    _Relation("squared", np.square, "{} is the square of the answer."),
    _Relation("square-root", np.sqrt, "{} is the square root of the answer."),
    _Relation("absolute-value", np.abs, "{} is the absolute value of the answer."),
    _Relation("reciprocal", lambda value: 1 / value, "{} is the reciprocal of the answer."),
    _Relation("truncated", np.trunc, "{} is the answer truncated to integers. Use floats.", is_exact=True),
    _Relation("reversed", np.flip, "{} is in reverse order."),
    *(
        _Relation(
            "rounded",
            partial(np.round, decimals=decimals),
            "{} is rounded. Return it at full precision.",
            is_exact=True,
        )
        for decimals in range(5)
    ),
]
_LABEL_RELATIONS = [
    _Relation("complement", lambda value: 1 - value, "{} is always 1 minus the answer."),
    _Relation("off-by-one", lambda value: value + 1, "Every value of {} is 1 too high."),
    _Relation("off-by-one", lambda value: value - 1, "Every value of {} is 1 too low."),
]


def diagnose_values(evaluation: PartEvaluation, output: OutputPath, files: dict[str, str]) -> Iterator[Diagnosis]:
    name, part = str(output), evaluation.part
    actual = evaluation.get_array(evaluation.example_outcome, output)
    expected = evaluation.get_expected_array(evaluation.example_case_index, output)
    if actual is not None and expected is not None and np.isfinite(expected).all() and not np.isfinite(actual).all():
        yield _diagnose_non_finite(evaluation, name, actual, files)
    pairs = _pair_arrays(evaluation, output)
    wrong_pairs = [pair for pair in pairs.values() if not is_within_tolerance(*pair, part).all()]
    if len(wrong_pairs) < 2:  # One wrong number fits any relation.
        return
    values = np.concatenate([actual.ravel() for actual, _ in wrong_pairs])
    has_varied_values = len(np.unique(values)) >= _MIN_DISTINCT_VALUES
    if has_varied_values:
        yield from _match_relations(_RELATIONS, name, pairs, part)
    yield from _diagnose_factor(evaluation, name, pairs)
    yield from _match_relations(_LABEL_RELATIONS, name, pairs, part)
    sorted_pairs = {i: (np.sort(actual, None), np.sort(expected, None)) for i, (actual, expected) in pairs.items()}
    if has_varied_values and _holds_for_all(np.asarray, sorted_pairs, part):
        yield Diagnosis("wrong-order", f"{name} has the correct values in the wrong order.")
    yield from _diagnose_positions(evaluation, name, pairs)


def _pair_arrays(evaluation: PartEvaluation, output: OutputPath) -> _ArrayPairs:
    """Return no pairs unless `output` has the expected shape and real, finite values in every case."""
    pairs = {}
    for case_index, outcome in enumerate(evaluation.outcomes):
        if case_index in evaluation.ignored_indices:
            continue
        actual, expected = evaluation.get_array(outcome, output), evaluation.get_expected_array(case_index, output)
        if actual is None or expected is None or (actual := align_shape(actual, expected)) is None:
            return {}
        if any(np.iscomplexobj(array) or not np.isfinite(array).all() for array in (actual, expected)):
            return {}
        pairs[case_index] = actual, expected
    return pairs


def _holds_for_all(transform: Callable[[Any], Any], pairs: _ArrayPairs, part: Part) -> bool:
    return all(is_within_tolerance(actual, transform(expected), part).all() for actual, expected in pairs.values())


def _match_relations(relations: list[_Relation], name: str, pairs: _ArrayPairs, part: Part) -> Iterator[Diagnosis]:
    # A loose tolerance, as for an optimizer's result, would let any small error pass for rounding.
    strict_part = part._replace(rtol=_EXACT_TOLERANCE, atol=0)
    for relation in relations:
        if _holds_for_all(relation.transform, pairs, strict_part if relation.is_exact else part):
            yield Diagnosis(relation.mistake_id, relation.advice.format(name))


def _diagnose_non_finite(evaluation: PartEvaluation, name: str, actual: Array, files: dict[str, str]) -> Diagnosis:
    """Run the example again with floating-point errors raised, to find the first operation that causes one."""
    is_nan = np.isnan(actual).any()
    indices = np.argwhere(np.atleast_1d(np.isnan(actual) if is_nan else np.isinf(actual)))
    subject = name if len(indices) == actual.size else f"{name}{indices[0].tolist()}"
    advice, case = f"{subject} is {'NaN' if is_nan else 'infinite'}.", evaluation.example_case
    instrumentation = Instrumentation(InstrumentationKind.RAISE_FLOAT_ERRORS)
    for error in evaluation.run_probe([Call(case.args, case.kwargs)], instrumentation):
        if isinstance(error, CallError) and error.is_exception(FloatingPointError) and error.frames:
            location = format_frame(error.frames[-1], files)
            advice += f" The first value that is not finite arises at {location} ({error.message[:100]})."
    return Diagnosis("nan" if is_nan else "infinite", advice)


def _diagnose_factor(evaluation: PartEvaluation, name: str, pairs: _ArrayPairs) -> Iterator[Diagnosis]:
    ratios_by_case = _compute_ratios(pairs, evaluation.part)
    if len(ratios_by_case) < _MIN_RATIO_COUNT or not all(ratios_by_case.values()):
        return
    ratios = np.array(list(ratios_by_case.values()))
    if (
        ratios[0]
        and abs(ratios[0] - 1) > _MIN_FACTOR_DEVIATION
        and np.allclose(ratios, ratios[0], rtol=_RATIO_TOLERANCE, atol=0)
    ):
        factor = f"{ratios[0]:.4g} times" if abs(ratios[0]) > 1 else f"1/{1 / ratios[0]:.4g} of"
        yield Diagnosis("constant-factor", f"{name} is always {factor} the answer.")
    case_indices = list(ratios_by_case)
    variables = {label: values[case_indices] for label, values in compute_case_variables(evaluation.group).items()}
    for formula, values in _generate_factor_formulas(variables):
        for verb, factors in (("multiplied", values), ("divided", 1 / values)):
            if (abs(ratios - factors) <= _RATIO_TOLERANCE * abs(ratios)).all():
                advice = f"{name} is always the answer {verb} by {formula}."
                yield Diagnosis("constant-factor", advice)


def _compute_ratios(pairs: _ArrayPairs, part: Part) -> dict[int, float]:
    """Return case index -> actual / expected, or nothing unless actual is a multiple of expected in every case."""
    ratios = {}
    for case_index, (actual, expected) in pairs.items():
        squared_norm = np.vdot(expected, expected)
        ratio = np.vdot(actual, expected) / squared_norm if squared_norm else 1.0
        if not is_within_tolerance(actual, ratio * expected, part).all():
            return {}
        if squared_norm and abs(expected).max() > 1e3 * part.atol:  # Otherwise the ratio is only noise.
            ratios[case_index] = ratio
    return ratios


def _generate_factor_formulas(variables: dict[str, Array]) -> Iterator[tuple[str, Array]]:
    """Yield simple formulas in the case variables, each with its value in every case."""
    formulas = [
        (label if power == 1 else f"({label})^{power}", values**power)
        for label, values in variables.items()
        for power in (1, 2, 0.5)
    ]
    formulas += [
        (f"{numerator} / {denominator}", variables[numerator] / variables[denominator])
        for numerator in variables
        for denominator in variables
        if numerator != denominator
    ]
    formulas += [(f"{label} / ({label} - 1)", values / (values - 1)) for label, values in variables.items()]
    for formula, values in formulas:
        for constant, prefix in _CONSTANT_FACTORS.items():
            yield prefix + formula, constant * values


def _diagnose_positions(evaluation: PartEvaluation, name: str, pairs: _ArrayPairs) -> Iterator[Diagnosis]:
    """Recognize errors that are confined to, or absent from, the first or last entry, row or column."""
    error_masks = [
        ~is_within_tolerance(actual, expected, evaluation.part)
        for actual, expected in pairs.values()
        if expected.squeeze().ndim
    ]
    fails_most_cases = len(evaluation.failing_indices) >= len(pairs) / 2
    if not fails_most_cases or len(error_masks) < 2 or len({mask.ndim for mask in error_masks}) > 1:
        return
    for axis, unit in enumerate(["entry"] if error_masks[0].ndim == 1 else ["row", "column"]):
        # For each case, whether each entry, row or column contains an error.
        flags: list[Any] = [np.moveaxis(mask, axis, 0).reshape(mask.shape[axis], -1).any(1) for mask in error_masks]
        if sum(map(len, flags)) < 4 * len(flags) - 2:  # With so few positions, a pattern could be chance.
            continue
        ends = (("first", 0, np.s_[1:]), ("last", -1, np.s_[:-1]))
        for end, _, others in ends:
            if not any(is_wrong[others].any() for is_wrong in flags):
                advice = f"Only the {end} {unit} of {name} is wrong."
                yield Diagnosis(f"{end}-{unit}-wrong", advice)
        for end, index, others in ends:
            if all(not is_wrong[index] and (is_wrong[others].all() or not is_wrong.any()) for is_wrong in flags):
                advice = f"Only the {end} {unit} of {name} is correct."
                yield Diagnosis(f"only-{end}-right", advice)

"""The statements that can make an output wrong: its backward slice, cut at the values that are known to be correct."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from grader.engine.diagnosis.localization.search_client import Trace
from grader.engine.diagnosis.localization.value_comparison import ValueComparison


class Suspects(NamedTuple):
    statement_indices: list[int]
    correct_names: list[str]  # The correct variables that those statements read.


def find_suspects(trace: Trace, comparison: ValueComparison, output_index: int, output_count: int) -> Suspects:
    """`output_count` is 0 if a driver makes the outputs, which can then depend on any statement."""
    roots, plain_returns = {}, set()
    for index, statement in enumerate(trace.statements):
        if not output_count and (statement.is_return or any(name.startswith("self.") for name in statement.writes)):
            roots[index] = [*names for names in statement.reads]
        elif statement.is_return and statement.writes == [trace.function_name]:
            has_all_outputs = len(statement.reads) == output_count
            roots[index] = statement.reads[output_index] if has_all_outputs else [*names for names in statement.reads]
            if has_all_outputs and not statement.are_computed[output_index]:
                plain_returns.add(index)
    reached = _slice_backward(trace, comparison, roots)
    suspects = _select_suspects(trace, comparison, reached - plain_returns)
    if not suspects:  # The output is wrong, so one of the values that seem correct is not.
        return Suspects([], [])

    # The first variable that differs from the reference's narrows the slice to its own inputs.
    if first_differing := [index for index in suspects if index in comparison.differing_names][:1]:
        roots = {index: trace.statements[index].reads[0] for index in first_differing}
        reached = _slice_backward(trace, comparison, roots)
        suspects = [index for index in _select_suspects(trace, comparison, reached) if index <= first_differing[0]]
    correct_names = [*comparison.correct_names.get(index, ()) for index in sorted(reached)]
    suspect_names = {name.partition(".")[2] for index in suspects for name in trace.statements[index].writes}
    return Suspects(suspects, [name for name in dict.fromkeys(correct_names) if name not in suspect_names])


def _slice_backward(trace: Trace, comparison: ValueComparison, roots: dict[int, list[str]]) -> set[int]:
    reached = set(roots)
    pending = list(roots.items())
    while pending:
        reader_index, read_names = pending.pop()
        for index in _find_sources(trace, reader_index, set(read_names)):
            if index not in reached:
                reached.add(index)
                # The inputs of a correct value are correct, but its enclosing loop may run too few times.
                is_cut = index in comparison.correct_names and not _is_repeated(trace, index)
                pending.append((index, [] if is_cut else [*names for names in trace.statements[index].reads]))
    return reached


def _find_sources(trace: Trace, reader_index: int, read_names: Collection[str]) -> Iterable[int]:
    reader = trace.statements[reader_index]
    for index, statement in enumerate(trace.statements):
        can_precede = index < reader_index or statement.is_return or _is_repeated(trace, index)
        is_attribute = any(name.startswith("self.") for name in statement.writes)
        is_read = any(name in read_names for name in statement.writes)
        if index == reader.parent_index or (is_read and (can_precede or is_attribute)):
            yield index


def _select_suspects(trace: Trace, comparison: ValueComparison, reached: set[int]) -> list[int]:
    return [
        index
        for index in sorted(reached - comparison.correct_names.keys() - comparison.initializers)
        if any(trace.statements[index].are_computed)
    ]


def _is_repeated(trace: Trace, index: int) -> bool:
    return any(values[index].execution_count > 1 for values in trace.values_by_call)

"""The comparison of one part's outcomes with its cases. It decides the verdict, and is the input of the diagnosis."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Protocol

from grader.course.authoring import Array, Case, Part
from grader.engine.answer_key.case_groups import CaseGroup
from grader.engine.comparison.mismatch import find_mismatch
from grader.engine.comparison.output_path import OutputPath
from grader.engine.comparison.structure import Mismatch, MismatchKind
from grader.engine.protocol.instrumentation import Instrumentation
from grader.engine.protocol.response import CallError, CallResponse, Outcome
from grader.engine.protocol.values import Call, PlainData, to_numeric_array, unpack_outputs


class Probe(Protocol):
    """Calls the student's function on more arguments. It returns no outcomes if those calls do not complete."""

    def __call__(
        self, calls: Sequence[Call], instrumentation: Instrumentation | None = None
    ) -> tuple[Outcome, ...]: ...


class PartEvaluation:
    def __init__(
        self, part: Part, group: CaseGroup, response: CallResponse, graded_outputs: list[str], run_probe: Probe
    ) -> None:
        self.part = part
        self.group = group
        self.cases = group.cases
        self.response = response
        self.graded_outputs = graded_outputs
        self.run_probe = run_probe
        self.outcomes = list(response.outcomes[: len(self.cases)])
        self.mismatches = [self.compare_outcome(index, outcome) for index, outcome in enumerate(self.outcomes)]
        alternative_indices = (index for index, case in enumerate(self.cases) if case.or_args)
        for index, outcome in zip(alternative_indices, response.outcomes[len(self.cases) :]):
            mismatch = self.compare_outcome(index, outcome)
            if _rank_severity(mismatch) < _rank_severity(self.mismatches[index]):
                self.outcomes[index], self.mismatches[index] = outcome, mismatch
        self.failing_indices = [index for index, mismatch in enumerate(self.mismatches) if mismatch]
        self.inherited_failure_indices: set[int] = set()  # The cases in which a callee may have been wrong.

    @property
    def passed(self) -> bool:
        return bool(self.outcomes) and not self.failing_indices and not self.response.fatal_error

    @property
    def is_function_missing(self) -> bool:
        return not self.outcomes and not self.response.fatal_error

    @property
    def graded_file(self) -> str | None:
        return next(iter(self.response.candidate_files), None)

    @cached_property
    def example_case_index(self) -> int:
        """The smallest failing case. An edge case is chosen only if no ordinary case fails."""
        return min(self.failing_indices, key=lambda index: _rank_example(self.cases[index]))

    @property
    def example_case(self) -> Case:
        return self.cases[self.example_case_index]

    @property
    def example_outcome(self) -> Outcome:
        return self.outcomes[self.example_case_index]

    @property
    def example_mismatch(self) -> Mismatch:
        mismatch = self.mismatches[self.example_case_index]
        assert mismatch
        return mismatch

    @property
    def error(self) -> CallError | None:
        """The error that prevented the calls from completing, or else the exception in the example case."""
        outcome = self.response.fatal_error or (self.example_outcome if self.failing_indices else None)
        return outcome if isinstance(outcome, CallError) else None

    @property
    def fails_only_edge_cases(self) -> bool:
        return bool(self.failing_indices) and all(self.cases[index].edge for index in self.failing_indices)

    @property
    def crashed_edge_indices(self) -> list[int]:
        """The edge cases that raise, if an ordinary case fails too. They must not hide the cause of that failure."""
        if self.fails_only_edge_cases or self.error:
            return []
        return [i for i in self.failing_indices if self.cases[i].edge and isinstance(self.outcomes[i], CallError)]

    @property
    def ignored_indices(self) -> set[int]:
        """The failing cases that have another cause than the example case, which a diagnosis need not explain."""
        return self.inherited_failure_indices.union(self.crashed_edge_indices)

    @cached_property
    def zero_output_names(self) -> list[str]:
        """The graded outputs that are empty or zero in every case that returns, if most cases do."""
        results = [outcome for outcome in self.outcomes if not isinstance(outcome, CallError)]

        def is_always_zero(name: str) -> bool:
            arrays = (self.get_array(result, name) for result in results)
            return all(array is not None and not array.any() for array in arrays)

        return list(filter(is_always_zero, self.graded_outputs)) if len(results) > len(self.outcomes) / 2 else []

    def compare_outcome(self, case_index: int, outcome: Outcome) -> Mismatch | None:
        return find_mismatch(self.part, self.graded_outputs, self.cases[case_index], outcome)

    def is_error_caused_by(self, other: PartEvaluation) -> bool:
        """Whether `error` came from the function of `other`: as it ran, as it loaded, or because it is missing."""
        error, other_error, other_function = self.error, other.error, other.part.function
        if not error:
            return False
        has_same_location = other_error and error.frames and error.frames[-1:] == other_error.frames[-1:]
        if other_error and has_same_location and error.has_same_type(other_error):
            return True
        if other.is_function_missing and other_function in error.message:
            return True
        return any(frame.function_name == other_function for frame in error.frames)

    def get_output(self, outcome: Outcome, path: OutputPath | str) -> PlainData:
        """Return the value at `path` in `outcome`, or None if there is none. A string is an output's name."""
        outputs = None if isinstance(outcome, CallError) else unpack_outputs(outcome, self.group.output_names)
        if outputs is None:
            return None
        return outputs.get(path) if isinstance(path, str) else path.find_value(outputs)

    def get_array(self, outcome: Outcome, path: OutputPath | str) -> Array | None:
        """Return the value at `path` in `outcome`, or None unless it is numeric."""
        return to_numeric_array(self.get_output(outcome, path))

    def get_expected_array(self, case_index: int, path: OutputPath) -> Array | None:
        return to_numeric_array(path.find_value(self.cases[case_index].expected))

    def select_value_cases(self) -> PartEvaluation:
        """Return this evaluation without the cases that expect an exception, which are always last."""
        case_count = sum(not case.raises for case in self.cases)
        evaluation = copy(self)
        evaluation.cases, evaluation.outcomes = self.cases[:case_count], self.outcomes[:case_count]
        evaluation.mismatches = self.mismatches[:case_count]
        evaluation.failing_indices = [index for index in self.failing_indices if index < case_count]
        return evaluation


def _rank_severity(mismatch: Mismatch | None) -> int:
    """Order from a match, through wrong values and a wrong form, to an exception."""
    if mismatch is None:
        return 0
    if mismatch.is_numeric:
        return 1
    return 3 if mismatch.kind is MismatchKind.EXCEPTION else 2


def _rank_example(case: Case) -> tuple[bool, bool, int]:
    size = sum(len(value) if isinstance(value, str | list) else getattr(value, "size", 1) for value in case.args)
    return bool(case.raises), bool(case.edge), size

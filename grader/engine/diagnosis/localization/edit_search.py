"""The search for single edits that make failing parts pass. A worker runs each edit, and it is judged here."""

from collections.abc import Iterator, Sequence
from itertools import batched, groupby
from typing import NamedTuple

from grader.course.authoring import Case, Part
from grader.engine.answer_key import build_answer_key
from grader.engine.comparison.boundary import FIXED_SEED
from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.comparison.mismatch import find_mismatch
from grader.engine.diagnosis.localization.search_client import EditSite, SearchClient
from grader.engine.protocol.response import Outcome
from grader.engine.protocol.values import Call

_CONFIRMATION_SEED = FIXED_SEED + 1  # It decides no score, and one answer key for it serves a whole class.
_BATCH_SIZE = 150
_CASES_PER_ROUND = 4
_MAX_CONFIRMATION_CASES = 8


class Repair(NamedTuple):
    site: EditSite
    part_numbers: frozenset[int]  # The failing parts that pass with this edit.


class EditSearch:
    """The search for the parts that share one function and one list of cases."""

    def __init__(self, client: SearchClient, evaluations: list[PartEvaluation]) -> None:
        self._client = client
        self._evaluations = evaluations
        self._failures = [evaluation for evaluation in evaluations if not evaluation.passed]
        self._group = evaluations[0].group
        self._cases = dict(enumerate(self._group.cases))  # By the index of the call in the worker.
        self._confirmation_indices: list[int] | None = None
        # An evaluation's own part may have scaled tolerances.
        self._parts: dict[int, Part] = {part.number: part for part in self._group.parts}

    def generate_repairs(self, sites: Sequence[EditSite]) -> Iterator[list[Repair]]:
        """Yield the confirmed repairs of each cost, in the order of `sites`, until one repairs every part."""
        failed_numbers = frozenset(evaluation.part.number for evaluation in self._failures)
        for _, same_cost_sites in groupby(sites, key=lambda site: site.cost):
            repairs = [
                *self._test_edits([Repair(site, failed_numbers) for site in batch])
                for batch in batched(same_cost_sites, _BATCH_SIZE, strict=False)
            ]
            yield repairs
            if any(repair.part_numbers == failed_numbers for repair in repairs):
                return

    def _test_edits(self, repairs: list[Repair]) -> list[Repair]:
        """Each round runs only the edits that passed the earlier rounds. The first rejects nearly all of them."""
        first_indices = sorted({select_failing_indices(evaluation)[0] for evaluation in self._failures})
        failing_indices = {*evaluation.failing_indices for evaluation in self._failures}
        # The student's code may accept only the `or_args` of a case, which the search does not call.
        other_indices = [i for i, case in enumerate(self._group.cases) if i not in first_indices and not case.or_args]
        other_indices.sort(key=lambda index: index not in failing_indices)
        for indices in (first_indices, *batched(other_indices, _CASES_PER_ROUND, strict=False)):
            repairs = self._run_round(repairs, indices)
        return self._run_round(repairs, self._get_confirmation_indices()) if repairs else []

    def _run_round(self, repairs: list[Repair], call_indices: Sequence[int]) -> list[Repair]:
        if not repairs or not call_indices:
            return repairs
        rows = self._client.run_edits([repair.site for repair in repairs], call_indices)
        survivors = []
        for repair, outcomes in zip(repairs, rows):
            results = list(zip(call_indices, outcomes))
            repaired_numbers = frozenset(
                evaluation.part.number
                for evaluation in self._failures
                if evaluation.part.number in repair.part_numbers and self._passes_cases(evaluation, results)
            )
            if repaired_numbers and all(self._passes_cases(e, results) for e in self._evaluations if e.passed):
                survivors.append(Repair(repair.site, repaired_numbers))
        return survivors

    def _passes_cases(self, evaluation: PartEvaluation, results: list[tuple[int, Outcome]]) -> bool:
        part = self._parts[evaluation.part.number]
        return not any(
            find_mismatch(part, evaluation.graded_outputs, self._cases[index], outcome) for index, outcome in results
        )

    def _get_confirmation_indices(self) -> list[int]:
        """A kit has no other inputs than its recorded cases."""
        if self._confirmation_indices is None:
            cases = [] if self._group.exercise.is_recorded else self._draw_confirmation_cases()
            self._client.add_calls([Call(case.args, case.kwargs) for case in cases])
            self._confirmation_indices = [len(self._group.calls) + offset for offset in range(len(cases))]
            self._cases.update(zip(self._confirmation_indices, cases))
        return self._confirmation_indices

    def _draw_confirmation_cases(self) -> list[Case]:
        groups = build_answer_key(self._group.exercise, _CONFIRMATION_SEED)
        group = next(group for group in groups if group.parts == self._group.parts)
        group.compute_expected_outputs()
        return [case for case in group.cases if not case.or_args][:_MAX_CONFIRMATION_CASES]


def select_failing_indices(evaluation: PartEvaluation) -> list[int]:
    """Return the failing cases, with edge cases and the smallest case last: many edits pass those by coincidence."""
    return sorted(
        evaluation.failing_indices,
        key=lambda index: (bool(evaluation.cases[index].edge), index == evaluation.example_case_index),
    )

"""The location of each failed part's fault, from a traceback, a repairing edit or the intermediate values."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from grader.common.escaping import abbreviate_code
from grader.engine.answer_key.case_groups import CaseGroup
from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.diagnosis.localization.edit_search import EditSearch, Repair, select_failing_indices
from grader.engine.diagnosis.localization.messages import EDIT_MESSAGES, describe_correct_variables
from grader.engine.diagnosis.localization.ranking import list_lines, order_sites, select_site
from grader.engine.diagnosis.localization.search_client import EditSite, SearchAbortedError, SearchClient, Trace
from grader.engine.diagnosis.localization.slicing import Suspects, find_suspects
from grader.engine.diagnosis.localization.value_comparison import ValueComparison, compare_values
from grader.engine.diagnosis.result import PREREQUISITE_MISTAKE_ID
from grader.engine.mutation import EditKind
from grader.engine.protocol.request import CallRequest
from grader.engine.runner.session import WorkerSession
from grader.engine.submission.notebook import get_source_location
from grader.engine.worker.search.tracing import SAMPLE_COUNT
from grader.report import PartResult, SourceLocation, Status

_TRACED_CASE_COUNT = 2
_MAX_EDITS = 500
_MAX_EDITS_FOR_ONE_SUSPECT = 60  # The line is already known, and an edit only adds the kind of problem.
_MAX_EDITS_FOR_KNOWN_MISTAKE = 80  # Its advice is already specific.
_MAX_STATEMENTS_FOR_KNOWN_MISTAKE = 10  # In a longer function, even listing the edits takes too long.
_MAX_LINE_CHARACTERS = 100
# No small edit repairs these, and the traceback shows their line.
_UNSEARCHED_EXCEPTIONS = (SyntaxError, ImportError, NotImplementedError, OSError, SystemExit, MemoryError, EOFError)
# These causes are confirmed, and are not in a statement of the function.
_UNSEARCHED_MISTAKE_IDS = frozenset(
    {PREREQUISITE_MISTAKE_ID, "signature", "argument-order", "argument-mutated", "global-variable", "helper-changed"}
    | {"column-vectors", "python-2", "outputs-separate", "return-missing", "name-mismatch"}
)
_REMOVAL_KINDS = frozenset({EditKind.REMOVE_OPERAND, EditKind.REMOVE_CALL, EditKind.REMOVE_STATEMENT})


class _Finding(NamedTuple):
    location: SourceLocation | None
    text: str


class FaultLocator:
    """Adds locations to the results of one submission. It changes no score, status or mistake id."""

    def __init__(
        self, session: WorkerSession, files: dict[str, str], create_request: Callable[[CaseGroup], CallRequest]
    ) -> None:
        self._client = SearchClient(session, files)
        self._files = files
        self._create_request = create_request

    def locate_faults(self, evaluations: list[PartEvaluation], results: list[PartResult]) -> list[PartResult]:
        failed_functions = {result.function for result in results if not result.passed}
        correct_functions = [[r.file or "", r.function] for r in results if r.function not in failed_functions]
        members_by_group: dict[CaseGroup, list[PartEvaluation]] = {}
        for evaluation, result in zip(evaluations, results):
            if evaluation.passed or _is_searchable(evaluation, result):
                members_by_group.setdefault(evaluation.group, []).append(evaluation)

        results_by_number = {r.number: self._locate_error(evaluation, r) for evaluation, r in zip(evaluations, results)}
        for group, members in members_by_group.items():
            failed_results = [results_by_number[member.part.number] for member in members if not member.passed]
            if not failed_results:
                continue
            known_ids = {mutant.mistake_id for mutant in group.mutants}
            is_explained = all(result.mistake in known_ids for result in failed_results)
            # A part's custom check may warn about the outputs of an edit.
            with suppress(SearchAbortedError), warnings.catch_warnings(action="ignore"):
                findings = self._search_group(members, correct_functions, is_explained=is_explained)
                for number, (location, text) in findings.items():
                    result = results_by_number[number]
                    feedback = result.feedback if result.mistake in known_ids else f"{result.feedback} {text}".strip()
                    results_by_number[number] = result._replace(location=location or result.location, feedback=feedback)
        return list(results_by_number.values())

    def _locate_error(self, evaluation: PartEvaluation, result: PartResult) -> PartResult:
        error = evaluation.error
        if result.status in (Status.PASSED, Status.MISSING) or result.location or not error or not error.frames:
            return result
        return result._replace(location=self._get_location(error.frames[-1].path, error.frames[-1].line_number))

    def _search_group(
        self, evaluations: list[PartEvaluation], correct_functions: list[list[str]], *, is_explained: bool
    ) -> dict[int, _Finding]:
        """Return the findings by part number, for the parts that share one function and one list of cases."""
        group = evaluations[0].group
        failures = [evaluation for evaluation in evaluations if not evaluation.passed]
        traced_indices = select_failing_indices(failures[0])[:_TRACED_CASE_COUNT]
        request = self._create_request(group)._replace(calls=group.calls)
        trace = self._client.start_search(request.encode(), correct_functions, traced_indices)
        for sample_index in range(SAMPLE_COUNT):  # A loop's first iteration may be right, and a later one wrong.
            comparison = compare_values(trace, group, traced_indices, sample_index)
            suspects = {e.part.number: _find_part_suspects(e, trace, comparison) for e in failures}
            if any(item.statement_indices for item in suspects.values()):
                break
        findings = {number: self._describe_suspects(trace, item) for number, item in suspects.items()}

        is_located = all(finding.location for finding in findings.values())
        max_edit_count = _MAX_EDITS_FOR_ONE_SUSPECT if is_located else _MAX_EDITS
        if is_explained:
            if is_located or len(trace.statements) > _MAX_STATEMENTS_FOR_KNOWN_MISTAKE:
                return findings
            max_edit_count = _MAX_EDITS_FOR_KNOWN_MISTAKE
        suspect_lines = list_lines(trace, [*item.statement_indices for item in suspects.values()])
        with suppress(SearchAbortedError):  # What was found before that is still valid.
            sites = self._client.list_edits([number for _, number in suspect_lines] or None)
            sites = order_sites(sites, suspect_lines, list_lines(trace, comparison.correct_names), max_edit_count)
            repairs: list[Repair] = []
            for new_repairs in EditSearch(self._client, evaluations).generate_repairs(sites):
                repairs += new_repairs
                for failure in failures:
                    number = failure.part.number
                    if any(number in repair.part_numbers for repair in new_repairs):
                        site = select_site(repairs, number)
                        findings[number] = self._describe_site(site, failure) if site else _Finding(None, "")
        return findings

    def _describe_site(self, site: EditSite, evaluation: PartEvaluation) -> _Finding:
        kind, expression = self._client.describe_edit(site)
        location = self._get_location(site.path, site.line_number)
        frames = evaluation.error.frames if evaluation.error else ()
        # Removing the code that raises ends any exception, even if another part needs that code.
        if kind in _REMOVAL_KINDS and any((f.path, f.line_number) == (site.path, site.line_number) for f in frames):
            return _Finding(location, "")
        return _Finding(location, f"{_format_line(location)}: {EDIT_MESSAGES[kind].format(expression)}.")

    def _describe_suspects(self, trace: Trace, suspects: Suspects) -> _Finding:
        text = describe_correct_variables(suspects.correct_names)
        lines = {(trace.statements[i].path, trace.statements[i].line_number) for i in suspects.statement_indices}
        if len(lines) != 1:
            return _Finding(None, text)
        [(path, line_number)] = lines
        location = self._get_location(path, line_number)
        source_line = abbreviate_code(self._files[path].split("\n")[line_number - 1], _MAX_LINE_CHARACTERS)
        problem = f"the values first go wrong in `{source_line}`, or a step is missing there"
        return _Finding(location, f"{text} {_format_line(location)}: {problem}.".strip())

    def _get_location(self, path: str, line_number: int) -> SourceLocation:
        return get_source_location(path, self._files[path], line_number)


def _is_searchable(evaluation: PartEvaluation, result: PartResult) -> bool:
    if result.status not in (Status.WRONG, Status.ERROR) or result.mistake in _UNSEARCHED_MISTAKE_IDS:
        return False
    if result.location or not evaluation.failing_indices or evaluation.response.fatal_error:
        return False
    if evaluation.group.hides_expected_outputs:  # A search would tell which of many guesses is the solution.
        return False
    error = evaluation.error
    names = {error.exception_name, *error.base_names} if error else set()
    return names.isdisjoint(exception.__name__ for exception in _UNSEARCHED_EXCEPTIONS)


def _find_part_suspects(evaluation: PartEvaluation, trace: Trace, comparison: ValueComparison) -> Suspects:
    output, output_names = evaluation.example_mismatch.output, evaluation.group.output_names
    if not output or not trace.values_by_call:
        return Suspects([], [])
    if not evaluation.example_mismatch.is_numeric:  # An array of zeros can have the wrong shape.
        comparison = comparison._replace(initializers=set())
    output_count = 0 if evaluation.group.driver else len(output_names)
    return find_suspects(trace, comparison, output_names.index(output.name), output_count)


def _format_line(location: SourceLocation) -> str:
    return f"Line {location.line}" if location.cell is None else f"Code cell {location.cell}, line {location.line}"

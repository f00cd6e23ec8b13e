"""Reruns of a failed part with other calls, another function or edited files. They are judged in this process."""

import marshal
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.protocol.request import DRIVERS_FILENAME, CallRequest, DriverSpec
from grader.engine.protocol.response import CallError, CallResponse, Outcome
from grader.engine.protocol.values import Call
from grader.engine.runner.session import WorkerSession

_MAX_NAME_CHARACTERS = 60


class ExperimentAbortedError(Exception):
    """An experiment timed out or crashed its worker, so the next ones would probably do so too."""


class FunctionDescription(NamedTuple):
    parameters: list[str]
    required_parameters: list[str]
    global_variables: list[str]  # The globals that it or its callees read, other than functions and modules.
    mentioned_names: list[str]


class Experiment:
    def __init__(
        self, evaluation: PartEvaluation, files: dict[str, str], session: WorkerSession, request: CallRequest
    ) -> None:
        """`request` is the one that calls the graded definition of the part's function."""
        self.evaluation = evaluation
        self.files = files
        self.function_name = evaluation.part.function
        self._session = session
        self._request = request
        self._descriptions: dict[str, FunctionDescription | None] = {}

    @cached_property
    def case_indices(self) -> list[int]:
        """The ordinary cases. One that failed comes first, because it rejects most hypotheses."""
        indices = [index for index, case in enumerate(self.evaluation.cases) if not (case.edge or case.raises)]
        failing_indices = self.evaluation.failing_indices
        example_index = self.evaluation.example_case_index if failing_indices else 0
        return sorted(indices, key=lambda index: (index not in failing_indices, index != example_index))

    @property
    def is_callable(self) -> bool:
        return bool(self.evaluation.outcomes) and not self.evaluation.response.fatal_error

    @property
    def has_ordinary_failure(self) -> bool:
        return not set(self.case_indices).isdisjoint(self.evaluation.failing_indices)

    def get_calls(self) -> list[Call]:
        """Return one call for each of `case_indices`."""
        return [self.evaluation.group.calls[index] for index in self.case_indices]

    def call_function(self, function_name: str, calls: Sequence[Call]) -> tuple[Outcome, ...]:
        """Return no outcomes if `function_name` does not load."""
        request = self._request._replace(function_name=function_name, calls=calls)
        if function_name != self.function_name:
            request = request._replace(candidate_index=0)
        return _require_completion(self._session.send_request(request.encode())).outcomes

    def run_probe(
        self, probe_name: str, argument_lists: Sequence[tuple[Any, ...]], function_name: str = ""
    ) -> tuple[Outcome, ...]:
        """Call a function of probes.py once for each of `argument_lists`."""
        function_name = function_name or self.function_name
        request = self._request._replace(
            function_name=function_name,
            calls=[Call((function_name, *arguments), {}) for arguments in argument_lists],
            candidate_index=self._request.candidate_index if function_name == self.function_name else 0,
            driver=DriverSpec(probe_name, _compile_probes(), {}),
        )
        return _require_completion(self._session.send_request(request.encode())).outcomes

    def run_edited(self, files: dict[str, str], utils_source: str | None) -> CallResponse:
        """Run the ordinary cases in a new worker."""
        with closing(self._session.replace_sources(files, utils_source)) as session:
            return _require_completion(session.send_request(self._request._replace(calls=self.get_calls()).encode()))

    def describe_function(self, function_name: str) -> FunctionDescription | None:
        """Return None unless it loads as a plain function."""
        if function_name not in self._descriptions:
            record = next(iter(self.run_probe("describe_function", [()], function_name)), None)
            self._descriptions[function_name] = None
            if isinstance(record, dict) and record:
                fields = (parse_names(record.get(field)) for field in FunctionDescription._fields)
                self._descriptions[function_name] = FunctionDescription(*fields)
        return self._descriptions[function_name]

    def confirms(self, outcomes: Sequence[Outcome], is_correct: Callable[[int, Outcome], bool] | None = None) -> bool:
        """Whether the ordinary cases pass, apart from a minority that raise the same exception as before.

        `is_correct` takes a case's index and its outcome, and replaces the part's own comparison.
        """
        is_correct = is_correct or self.is_correct
        if not outcomes or not is_correct(self.case_indices[0], outcomes[0]):
            return False
        failures = [pair for pair in zip(self.case_indices, outcomes) if not is_correct(*pair)]
        return len(failures) < len(outcomes) / 2 and all(self._is_same_exception(*pair) for pair in failures)

    def is_correct(self, case_index: int, outcome: Outcome) -> bool:
        return self.evaluation.compare_outcome(case_index, outcome) is None

    def _is_same_exception(self, case_index: int, outcome: Outcome) -> bool:
        original = self.evaluation.outcomes[case_index] if self.evaluation.outcomes else None
        if not (isinstance(original, CallError) and isinstance(outcome, CallError)):
            return False
        return outcome.has_same_type(original) and outcome.frames == original.frames


def parse_names(text: object) -> list[str]:
    """Return the identifiers in a probe's result, which student code can forge."""
    names = text.split() if isinstance(text, str) else []
    return [name for name in names if name.isidentifier() and len(name) <= _MAX_NAME_CHARACTERS]


def _require_completion(response: CallResponse) -> CallResponse:
    if response.fatal_error and response.fatal_error.ends_worker:
        raise ExperimentAbortedError
    return response


@cache
def _compile_probes() -> bytes:
    source = Path(__file__).with_name("probes.py").read_text(encoding="utf-8")
    return marshal.dumps(compile(source, DRIVERS_FILENAME, "exec"))

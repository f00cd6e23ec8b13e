"""The trusted process's side of `worker/search/commands.py`. Student code can forge every response."""

import marshal
import time
from collections.abc import Callable, Sequence
from functools import cache
from importlib.machinery import SourceFileLoader
from itertools import batched, islice
from typing import Any, NamedTuple

import numpy as np

from grader.common.escaping import abbreviate_code
from grader.common.paths import PACKAGE_DIRECTORY
from grader.engine.mutation import EditKind
from grader.engine.protocol.request import EncodedRequest, ExtensionRequest
from grader.engine.protocol.response import Outcome, parse_outcomes
from grader.engine.protocol.values import Call, normalize_result
from grader.engine.runner.session import WorkerSession
from grader.engine.worker.search.tracing import SAMPLE_COUNT, StatementValues, TracedStatement

# For one submission, in both processes. The rest of a second is for noticing a timeout and ending the worker.
SEARCH_BUDGET_SECONDS = 0.85
_MAX_EXPRESSION_CHARACTERS = 80
_MAX_STATEMENTS = 300
_MAX_EDITS = 20_000
_MAX_VARIABLES = 50  # In one statement.
# The files that a worker needs for a search, in grader/engine/, each after those that it imports.
_WORKER_FILES = (
    *("mutation/edit", "mutation/scope", "mutation/expression_operators", "mutation/insertion_operators"),
    *("mutation/statement_operators", "mutation/traversal", "mutation/__init__"),
    *("worker/search/definitions", "worker/search/jump_limit", "worker/search/tracing"),
    *("worker/search/side_effects", "worker/search/commands"),
)
_PARSE_ERRORS = (ValueError, LookupError, TypeError, AttributeError, OverflowError)


class SearchAbortedError(Exception):
    """The budget is spent, or the worker crashed or sent an invalid response."""


class EditSite(NamedTuple):
    edit_index: int
    path: str
    line_number: int
    cost: int


class Trace(NamedTuple):
    function_name: str
    statements: list[TracedStatement]
    values_by_call: list[list[StatementValues]]


class SearchClient:
    def __init__(self, session: WorkerSession, files: dict[str, str]) -> None:
        self._session = session
        self._line_counts = {path: source.count("\n") + 1 for path, source in files.items()}
        self._start_seconds = time.thread_time()
        self._worker_seconds = 0.0

    @property
    def remaining_seconds(self) -> float:
        return SEARCH_BUDGET_SECONDS - self._worker_seconds - (time.thread_time() - self._start_seconds)

    def start_search(
        self, request: EncodedRequest, correct_functions: list[list[str]], traced_indices: list[int]
    ) -> Trace:
        """`correct_functions` has the path and name of each function that passes its parts, and is not edited."""
        frame = np.frombuffer(request.frame, np.uint8)
        arguments = {"frame": frame, "correct_functions": correct_functions, "traced_indices": traced_indices}
        return self._call_command("start_search", arguments, self._parse_trace, _marshal_worker_modules())

    def list_edits(self, insertion_lines: list[int] | None) -> list[EditSite]:
        def parse_sites(records: Any) -> list[EditSite]:
            return [
                EditSite(index, path, self._validate_line(path, line_number), int(cost))
                for index, (path, line_number, cost) in enumerate(records[:_MAX_EDITS])
            ]

        return self._call_command("list_edits", {"insertion_lines": insertion_lines}, parse_sites)

    def describe_edit(self, site: EditSite) -> tuple[EditKind, str]:
        def parse_description(record: Any) -> tuple[EditKind, str]:
            return EditKind(record[0]), abbreviate_code(str.strip(record[1]), _MAX_EXPRESSION_CHARACTERS)

        return self._call_command("describe_edit", {"edit_index": site.edit_index}, parse_description)

    def add_calls(self, calls: Sequence[Call]) -> None:
        arguments = {"args": [call.args for call in calls], "kwargs": [call.kwargs for call in calls]}
        self._call_command("add_calls", arguments, bool)

    def run_edits(self, sites: Sequence[EditSite], call_indices: Sequence[int]) -> list[Sequence[Outcome]]:
        """Return the outcomes of each of `sites`, on each of `call_indices`."""

        def parse_rows(record: Any) -> list[Sequence[Outcome]]:
            outcomes = parse_outcomes(record)
            if len(outcomes) != len(sites) * len(call_indices):
                raise ValueError("the worker reached its timeout")
            return list(batched(outcomes, len(call_indices), strict=True))

        arguments = {
            "edit_indices": [site.edit_index for site in sites],
            "call_indices": list(call_indices),
            "timeout_seconds": self.remaining_seconds,
        }
        return self._call_command("run_edits", arguments, parse_rows)

    def _call_command[T](
        self, name: str, arguments: dict[str, Any], parse_response: Callable[[Any], T], modules: bytes = b""
    ) -> T:
        if self.remaining_seconds <= 0:
            raise SearchAbortedError
        request = ExtensionRequest(f"grader.engine.worker.search.commands:{name}", arguments, modules)
        response, used_seconds = self._session.call_extension(request, self.remaining_seconds)
        self._worker_seconds += used_seconds
        if response is None:
            raise SearchAbortedError
        try:
            return parse_response(response)
        except _PARSE_ERRORS:
            raise SearchAbortedError from None

    def _validate_line(self, path: str, line_number: int) -> int:
        if not 0 < line_number <= self._line_counts[path]:
            raise ValueError(f"{path} has no line {line_number}")
        return int(line_number)

    def _parse_trace(self, record: Any) -> Trace:
        if len(record["statements"]) > _MAX_STATEMENTS:
            raise ValueError(f"over {_MAX_STATEMENTS} statements")
        statements = [self._parse_statement(TracedStatement(*fields)) for fields in record["statements"]]
        values_by_call = [
            [_parse_values(*fields) for fields, _ in zip(trace, statements, strict=True)]
            for trace in record["traces"][:_MAX_VARIABLES]
        ]
        return Trace(str(record["function_name"]), statements, values_by_call)

    def _parse_statement(self, statement: TracedStatement) -> TracedStatement:
        return statement._replace(
            line_number=self._validate_line(statement.path, statement.line_number),
            last_line_number=self._validate_line(statement.path, statement.last_line_number),
            writes=list(map(str, statement.writes)),
            reads=[list(map(str, names)) for names in statement.reads],
            are_computed=[bool(flag) for flag, _ in zip(statement.are_computed, statement.reads, strict=True)],
            parent_index=int(statement.parent_index),
        )


def _parse_values(execution_count: Any, records: Any) -> StatementValues:
    samples = [
        {str(name): normalize_result(value) for name, value in islice(records[index].items(), _MAX_VARIABLES)}
        for index in range(SAMPLE_COUNT)
    ]
    return StatementValues(int(execution_count), samples)


@cache
def _marshal_worker_modules() -> bytes:
    modules = {}
    for filename in _WORKER_FILES:
        name = f"grader.engine.{filename.removesuffix('/__init__').replace('/', '.')}"
        modules[name] = SourceFileLoader(name, str(PACKAGE_DIRECTORY / "engine" / f"{filename}.py")).get_code(name)
    return marshal.dumps(modules)

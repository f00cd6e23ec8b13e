"""The analysis of one submission, from the calls that a part makes."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress

from grader.engine.answer_key.case_groups import CaseGroup
from grader.engine.protocol.values import Call
from grader.engine.rules.budget import Budget, BudgetExceededError
from grader.engine.rules.modules import ModuleIndex, SourceModule
from grader.engine.rules.trace import Trace
from grader.engine.rules.tracer import Tracer
from grader.engine.rules.values import UNKNOWN, Arguments, Constant, Namespace, Values, wrap_value


def trace_calls(
    files: dict[str, str],
    graded_files: Sequence[tuple[CaseGroup, str]],
    preferred_paths: Sequence[str] = (),
    is_complete: Callable[[Trace], bool] | None = None,
) -> Trace:
    """Trace what each group's calls reach from its function in the given file. At a limit, return the partial trace."""
    budget = Budget()
    utils_source = graded_files[0][0].exercise.utils_source if graded_files else None
    tracer = Tracer(ModuleIndex(files, utils_source, preferred_paths, budget), budget)
    with warnings.catch_warnings(action="ignore"), suppress(BudgetExceededError, RecursionError, SyntaxError):
        for group, path in graded_files:
            if module := tracer.modules.sources.get(path):
                _trace_group(tracer, group, module)
            if is_complete and is_complete(tracer.trace):
                break
    return tracer.trace


def _trace_group(tracer: Tracer, group: CaseGroup, module: SourceModule) -> None:
    callees = tracer.resolve_global(module, group.function_name)
    leading_arguments: tuple[Values, ...] = ()
    if group.driver:
        # The driver's calls to `needs` are unknown here: those functions are subject to their own parts' rules.
        leading_arguments = (wrap_value(Namespace({group.function_name: callees})),)
        drivers = SourceModule("drivers.py", group.exercise.read_source("drivers"), tracer.budget, is_provided=True)
        callees = tracer.resolve_global(drivers, group.driver.__name__)
    for arguments in _abstract_calls(group.calls, leading_arguments):
        tracer.call_values(callees, arguments, None)


def _abstract_calls(calls: Sequence[Call], leading_arguments: tuple[Values, ...]) -> list[Arguments]:
    """An argument that is the same in every call is an option, such as `num_loops=0`. Any other is data."""
    samples: dict[object, Values] = {}  # By position or keyword.
    for call in calls:
        for key, value in (*enumerate(call.args), *call.kwargs.items()):
            values = wrap_value(Constant(value)) if isinstance(value, int | str | None) else UNKNOWN
            samples[key] = values if samples.get(key, values) == values else UNKNOWN
    signatures = dict.fromkeys((len(call.args), tuple(call.kwargs)) for call in calls)
    return [
        Arguments(
            (*leading_arguments, *(samples[index] for index in range(positional_count))),
            tuple((name, samples[name]) for name in keyword_names),
        )
        for positional_count, keyword_names in signatures
    ]

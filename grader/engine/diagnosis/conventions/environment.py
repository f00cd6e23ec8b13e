"""Diagnosis of a function that depends on its surroundings: a global variable, a callee's side effect, or utils.py."""

from collections.abc import Iterator
from itertools import islice, product
from typing import Any, NamedTuple

from grader.common.filenames import parse_filename
from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.diagnosis.conventions.experiment import Experiment, parse_names
from grader.engine.diagnosis.conventions.names import list_function_names
from grader.engine.diagnosis.mutant_matching import find_matching_mutant
from grader.engine.diagnosis.result import Diagnosis
from grader.engine.protocol.response import CallError, CallResponse, Outcome
from grader.engine.protocol.values import Call
from grader.engine.submission.notebook import CELL_MARKER

_MAX_GLOBALS = 4
_MAX_BINDINGS = 100
_MAX_SUSPECTS = 3


class _ValueSource(NamedTuple):
    """An argument, or its length along `axis`."""

    argument_index: int
    axis: int | None

    def get_value(self, call: Call) -> Any:
        argument = call.args[self.argument_index]
        return argument if self.axis is None else argument.shape[self.axis]


type _Binding = dict[str, _ValueSource]


def diagnose_borrowed_globals(experiment: Experiment) -> Iterator[Diagnosis]:
    """Bind the function's global variables to values from each case's arguments."""
    description, error = experiment.describe_function(experiment.function_name), experiment.evaluation.error
    is_load_error = bool(error and error.frames and error.frames[0].function_name == "<module>")
    # A name that the file never assigns is a typo, not a borrowed variable.
    if not description or (error and error.is_exception(NameError) and not is_load_error):
        return
    bindings = list(islice(_generate_bindings(experiment, description.global_variables[:_MAX_GLOBALS]), _MAX_BINDINGS))
    if not bindings:
        return
    calls = experiment.get_calls()
    first_outcomes = _call_with_globals(experiment, [(binding, calls[0]) for binding in bindings])
    for binding, first_outcome in zip(bindings, first_outcomes):
        if experiment.is_correct(experiment.case_indices[0], first_outcome) and experiment.confirms(
            _call_with_globals(experiment, [(binding, call) for call in calls])
        ):
            pronoun = "it" if len(binding) == 1 else "them"
            advice = f"{_describe_globals(experiment, binding)}; take {pronoun} from the arguments."
            yield Diagnosis("global-variable", advice)
    # With a second mistake nothing passes, but a binding that ends the error still shows what caused it.
    for binding, first_outcome in zip(bindings, first_outcomes):
        if is_load_error and not isinstance(first_outcome, CallError):
            advice = f"{_describe_globals(experiment, binding)}, which needs that line. Use only its arguments."
            yield Diagnosis("global-variable", advice)


def diagnose_mutated_argument(experiment: Experiment) -> Iterator[Diagnosis]:
    """Give copies to a callee that changes an array in place."""
    if not experiment.evaluation.response.reachable_functions:
        return
    calls = experiment.get_calls()
    mutations = next(iter(experiment.run_probe("find_mutations", [tuple(calls[0])])), None)
    for key, value in islice(mutations.items(), _MAX_SUSPECTS) if isinstance(mutations, dict) else ():
        callee_name, parameters = "".join(parse_names(key)[:1]), parse_names(value)[:_MAX_GLOBALS]
        advice = (
            f"{callee_name} changes {' and '.join(parameters)} in place, so {experiment.function_name} continues "
            f"with the changed values. Work on a .copy() in {callee_name}."
        )
        if experiment.confirms(experiment.run_probe("call_with_copies", [(callee_name, *call) for call in calls])):
            yield Diagnosis("argument-mutated", advice)
        elif known_mistake := _match_mutant_with_copies(experiment, callee_name):
            yield known_mistake._replace(advice=f"{known_mistake.advice} Also, {advice}")


def _match_mutant_with_copies(experiment: Experiment, callee_name: str) -> Diagnosis | None:
    """Return the known mistake that remains when `callee_name` is given copies of its arguments."""
    evaluation = experiment.evaluation
    if any(case.raises for case in evaluation.cases):
        return None
    outcomes = experiment.run_probe("call_with_copies", [(callee_name, c.args, c.kwargs) for c in evaluation.cases])
    if len(outcomes) != len(evaluation.cases):
        return None
    response = CallResponse(outcomes=outcomes)
    other = PartEvaluation(evaluation.part, evaluation.group, response, evaluation.graded_outputs, evaluation.run_probe)
    return None if other.passed else find_matching_mutant(other)


def diagnose_changed_helper(experiment: Experiment) -> Iterator[Diagnosis]:
    """Use the student's version of a helper that the course's utils.py also defines."""
    course_source = experiment.evaluation.group.exercise.utils_source or ""
    own_sources = (source for path, source in experiment.files.items() if parse_filename(path).stem == "utils")
    own_names = {*list_function_names(source) for source in own_sources}
    shadowed_names = [name for name in list_function_names(course_source) if name in own_names]
    if shadowed_names and (description := experiment.describe_function(experiment.function_name)):
        shadowed_names = [name for name in shadowed_names if name in description.mentioned_names]
    for name in shadowed_names[:_MAX_SUSPECTS]:
        # The loader takes a name that the course's module lacks from the student's utils.py.
        if experiment.confirms(experiment.run_edited(experiment.files, f"{course_source}\ndel {name}\n").outcomes):
            advice = (
                f"The course's {name} is used in place of the one in your utils.py. Your code passes with your "
                "version, so give that another name, and call it by that name."
            )
            yield Diagnosis("helper-changed", advice)


def _generate_bindings(experiment: Experiment, names: list[str]) -> Iterator[_Binding]:
    """Yield bindings of one name, then of all `names`. A name that is also a required parameter gets that argument."""
    parameter_names = experiment.evaluation.group.parameter_names
    arguments = list(zip(*(call.args for call in experiment.get_calls())))
    varying_sources = _list_varying_sources(arguments)

    def list_sources(name: str) -> list[_ValueSource]:
        if name in parameter_names[: len(arguments)]:
            return [_ValueSource(parameter_names.index(name), axis=None)]
        return varying_sources

    for name in names:
        yield from ({name: source} for source in list_sources(name))
    if len(names) > 1:
        yield from (dict(zip(names, sources)) for sources in product(*map(list_sources, names)))


def _list_varying_sources(arguments: list[tuple[Any, ...]]) -> list[_ValueSource]:
    """`arguments` has each argument's value in every case. A number that never varies would also repair a constant."""
    sources = []
    sources_by_sizes: dict[tuple[int, ...], _ValueSource] = {}
    for index, values in enumerate(arguments):
        if not all(isinstance(value, int | float) and value == values[0] for value in values):
            sources.append(_ValueSource(index, axis=None))
        for axis in range(min(len(getattr(value, "shape", ())) for value in values)):
            sources_by_sizes.setdefault(tuple(value.shape[axis] for value in values), _ValueSource(index, axis))
    return [source for sizes, source in sources_by_sizes.items() if len(set(sizes)) > 1] + sources


def _call_with_globals(experiment: Experiment, trials: list[tuple[_Binding, Call]]) -> tuple[Outcome, ...]:
    argument_lists = [
        ({name: source.get_value(call) for name, source in binding.items()}, *call) for binding, call in trials
    ]
    return experiment.run_probe("call_with_globals", argument_lists)


def _describe_globals(experiment: Experiment, binding: _Binding) -> str:
    is_notebook = experiment.files.get(experiment.evaluation.graded_file or "", "").startswith(CELL_MARKER)
    noun = "variable" if len(binding) == 1 else "variables"
    names = " and ".join(f"`{name}`" for name in binding)
    return f"{experiment.function_name} uses the {'notebook' if is_notebook else 'global'} {noun} {names}"

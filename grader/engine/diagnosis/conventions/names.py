"""Diagnosis of finished work in a function that has another name than the graded one."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from grader.common.filenames import parse_filename
from grader.course.catalog import Exercise
from grader.engine.diagnosis.conventions.adaptation import (
    Reading,
    find_adaptation,
    list_readings,
    matches_reading,
    normalize_name,
)
from grader.engine.diagnosis.conventions.calling import describe_differences
from grader.engine.diagnosis.conventions.experiment import Experiment
from grader.engine.diagnosis.result import Diagnosis

_MAX_TRIED_FUNCTIONS = 6
_MAX_LISTED_FUNCTIONS = 10
_MAX_COMPARED_FUNCTIONS = 200
_DEFINITION = re.compile(r"^def (\w{1,60}) *\(.*(?:\n(?![^\s#)]).*)*", re.M)


def diagnose_other_name(experiment: Experiment) -> Iterator[Diagnosis]:
    evaluation, required_name = experiment.evaluation, experiment.function_name
    if evaluation.group.driver:
        return
    readings = [r for r in list_readings(experiment) if not r.only_output or r.only_output in evaluation.graded_outputs]
    readings.sort(key=lambda reading: not reading.only_output)  # A cost alone also passes as a complete result.
    for name in _select_candidates(experiment, required_name):
        if not (adaptation := find_adaptation(experiment, name, readings)):
            continue
        if only_output := adaptation.reading.only_output:
            required_outputs = ", ".join(evaluation.group.output_names)
            advice = (
                f"Your function {name} computes the expected {only_output}, but the graded function must be named "
                f"{required_name} and return {required_outputs}."
            )
        else:
            advice = f"Your function {name} computes the expected values, but the name must be {required_name}."
        differences = (difference.advice for difference in describe_differences(experiment, name, adaptation))
        yield Diagnosis("name-mismatch", " ".join([advice, *differences]))


def diagnose_separate_output(experiment: Experiment) -> Iterator[Diagnosis]:
    """Recognize a correct first output, such as a cost, that is returned without the others, such as its gradient."""
    evaluation = experiment.evaluation
    first_output, *other_outputs = evaluation.group.output_names
    reading = Reading(only_output=first_output)
    if not other_outputs or not all(
        matches_reading(experiment, reading, index, evaluation.outcomes[index]) for index in experiment.case_indices
    ):
        return
    requirement = f"it must return {', '.join(evaluation.group.output_names)} together"
    readings = [Reading(only_output=name) for name in other_outputs if name in evaluation.graded_outputs]
    for name in _select_candidates(experiment, f"{other_outputs[0]} {experiment.function_name}"):
        if adaptation := find_adaptation(experiment, name, readings):
            advice = (
                f"Your function {name} computes the expected {adaptation.reading.only_output}, and "
                f"{experiment.function_name} the expected {first_output}, but {requirement}."
            )
            yield Diagnosis("outputs-separate", advice)
    if first_output in evaluation.graded_outputs:
        yield Diagnosis("return-missing", f"{first_output} is correct, but {requirement}.")


def list_name_notes(exercise: Exercise, files: dict[str, str], missing_names: Sequence[str]) -> Iterator[str]:
    """If graded functions are missing, list the functions that `files` define in their place."""
    found_names = _list_ungraded_functions(exercise, files) if missing_names else []
    if found_names:
        yield (
            f"Functions are graded by name. Not found: {', '.join(missing_names)}. "
            f"Found under other names: {', '.join(found_names[:_MAX_LISTED_FUNCTIONS])}."
        )


def _select_candidates(experiment: Experiment, target_name: str) -> list[str]:
    """Return the functions to try, the most similar name first."""
    names = _list_ungraded_functions(experiment.evaluation.group.exercise, experiment.files)[:_MAX_COMPARED_FUNCTIONS]
    normalized_target = normalize_name(target_name)
    names.sort(key=lambda name: -SequenceMatcher(None, normalize_name(name), normalized_target).ratio())

    def takes_arguments(name: str) -> bool:
        """A function without parameters may be a script's `main`, which must not run."""
        description = experiment.describe_function(name)
        return bool(description and description.parameters)

    return [
        name
        for name in names[:_MAX_TRIED_FUNCTIONS]
        if normalize_name(name) == normalized_target or takes_arguments(name)
    ]


def _list_ungraded_functions(exercise: Exercise, files: dict[str, str]) -> list[str]:
    """Return the top-level functions that return a value, and are neither graded nor provided."""
    known_names = {*exercise.function_names, *list_function_names(exercise.utils_source or "")}
    sources = (source for path, source in files.items() if parse_filename(path).stem != "utils")
    definitions = (*_DEFINITION.finditer(source) for source in sources)
    names = (match[1] for match in definitions if "return " in match[0] and match[1].isidentifier())
    return [name for name in dict.fromkeys(names) if name not in known_names]


def list_function_names(source: str) -> list[str]:
    return [match[1] for match in _DEFINITION.finditer(source)]
